"""Pipecat: hooks on the user's context aggregator."""

from collections.abc import Callable
from typing import Any

from pipecat.frames.frames import (
    CancelFrame,
    EndFrame,
    Frame,
    LLMContextFrame,
    LLMContextUserTurnFrame,
    StartFrame,
    TranscriptionFrame,
)
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMUserAggregator
from pipecat.processors.frame_processor import FrameProcessor

from habitstream.errors import InputError
from habitstream.frameworks.call import Call, guard
from habitstream.logs.recorder import Record
from habitstream.stream import HabitStream
from habitstream.update import Update


def attach(
    aggregator: LLMUserAggregator,
    stream: HabitStream,
    user: str | int | None = None,
    *,
    mirror: bool = False,
    shadow: bool = False,
    on_turn: Callable[[Update], object] | None = None,
    record: Record = None,
    call_id: str | int | None = None,
) -> Call:
    """Clean and count each turn that the aggregator writes to the LLM's context. Call it before the pipeline runs.

    Args:
        aggregator: The `user()` of an `LLMContextAggregatorPair`.
        stream: The models and profiles, which calls may share.
        user: Whose habits these are. None is anonymous.
        mirror: Give the LLM the style hint.
        shadow: Report and count, but change nothing that the LLM reads.
        on_turn: Called with each turn's update. It must not block.
        record: A `Recorder`, or the path of a log, to which each turn is added as it was said.
        call_id: The call's name in that log. The default is a random one.
    """
    if not isinstance(aggregator, LLMUserAggregator):
        raise InputError(f"Pass the user() of an LLMContextAggregatorPair, not {type(aggregator).__name__}.")
    call = Call(stream, user, mirror=mirror, shadow=shadow, on_turn=on_turn, record=record, call_id=call_id)
    hooks = _Hooks(call, shadow)
    # Hooks run in the aggregator's own step. A processor would add a queue, which an interruption empties.
    aggregator.add_event_handler("on_before_process_frame", hooks.arriving)
    aggregator.add_event_handler("on_before_push_frame", hooks.leaving)
    aggregator.add_event_handler("on_after_process_frame", hooks.processed)
    return call


class _Hooks:
    def __init__(self, call: Call, shadow: bool) -> None:
        self._call, self._shadow = call, shadow
        self._turn: LLMContextUserTurnFrame | None = None
        self._raw = ""
        self._hint: Any = {"role": "developer", "content": ""}

    def arriving(self, aggregator: LLMUserAggregator, frame: Frame) -> None:
        with guard():
            if isinstance(frame, TranscriptionFrame):
                self._call.hear(frame.text)
            elif isinstance(frame, StartFrame) and aggregator.previous and not self._shadow:
                aggregator.previous.add_event_handler("on_before_push_frame", _keep_final)

    def leaving(self, aggregator: LLMUserAggregator, frame: Frame) -> None:
        if isinstance(frame, LLMContextUserTurnFrame):
            with guard():
                self._clean_turn(aggregator.context, frame)
        elif isinstance(frame, LLMContextFrame):
            with guard():
                if frame.speculation and self._turn:
                    _mend(frame.context, self._raw, self._turn.text)
                self._place_hint(frame.context)

    def processed(self, aggregator: LLMUserAggregator, frame: Frame) -> None:
        if isinstance(frame, EndFrame | CancelFrame):
            self._call.hang_up()

    def _clean_turn(self, context: LLMContext, frame: LLMContextUserTurnFrame) -> None:
        if self._turn and frame.broadcast_sibling_id == self._turn.id:  # its twin, going the other way
            frame.text = self._turn.text
            return
        self._turn, self._raw = frame, frame.text
        if frame.speculation:
            frame.text = self._call.peek(frame.text)
        else:
            frame.text = self._call.end_turn(frame.text)
            _mend(context, self._raw, frame.text)

    def _place_hint(self, context: LLMContext) -> None:
        """Keep the hint, once, after the opening instructions. It stays there for the runs that follow a tool call."""
        if not (hint := self._call.hint()) and not self._hint["content"]:
            return
        messages = [message for message in context.messages if message != self._hint]
        if hint:
            self._hint = {"role": "developer", "content": hint}
            opening = (isinstance(m, dict) and m.get("role") in ("system", "developer") for m in messages)
            messages.insert([*opening, False].index(False), self._hint)
        context.set_messages(messages)


def _mend(context: LLMContext, raw: str, clean: str) -> None:
    message: Any = context.messages[-1]
    if message["content"].endswith(raw):  # a note on the user's tone may come first
        message["content"] = message["content"].removesuffix(raw) + clean


def _keep_final(processor: FrameProcessor, frame: Frame) -> None:
    """The interruption that a turn's first words cause would drop the finals queued behind them."""
    if isinstance(frame, TranscriptionFrame):
        frame.interruptible = False
