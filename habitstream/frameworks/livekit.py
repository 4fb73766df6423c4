"""LiveKit Agents: hooks on an agent session, and around each of its agents."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeGuard

from livekit.agents import AgentSession, ConversationItemAddedEvent, UserInputTranscribedEvent
from livekit.agents.llm import ChatContext, ChatMessage

from habitstream.errors import InputError
from habitstream.frameworks.call import Call, guard
from habitstream.logs.recorder import Record
from habitstream.stream import HabitStream
from habitstream.update import Update

_HINT_ID = "habitstream.hint"


def attach(
    agent_session: AgentSession[Any],
    stream: HabitStream,
    user: str | int | None = None,
    *,
    mirror: bool = False,
    shadow: bool = False,
    on_turn: Callable[[Update], object] | None = None,
    record: Record = None,
    call_id: str | int | None = None,
) -> Call:
    """Clean and count each spoken turn, for every agent that the session runs. Call it before the session starts.

    The other arguments are those of the Pipecat adapter: `user` is whose habits these are, `mirror` gives the LLM the
    style hint, `shadow` changes nothing that the LLM reads, `on_turn` is called with each turn's update, and `record`
    is a `Recorder` or a path that gets each turn, under `call_id`.
    """
    if not isinstance(agent_session, AgentSession):
        raise InputError(f"Pass an AgentSession, not {type(agent_session).__name__}.")
    call = Call(stream, user, mirror=mirror, shadow=shadow, on_turn=on_turn, record=record, call_id=call_id)
    hooks = _Hooks(call, agent_session)
    agent_session.on("user_input_transcribed", hooks.transcribed)
    agent_session.on("speech_created", hooks.wrap_agent)
    agent_session.on("conversation_item_added", hooks.added)
    agent_session.on("close", hooks.closed)
    return call


class _Turn(NamedTuple):
    raw: str
    text: str


class _Hooks:
    def __init__(self, call: Call, agent_session: AgentSession[Any]) -> None:
        self._call, self._agent_session = call, agent_session
        self._own: dict[Any, tuple[Any, Any]] = {}  # each wrapped agent's own hooks
        self._counted: deque[_Turn] = deque(maxlen=4)  # but not yet in the history
        self._early: ChatMessage | None = None  # what the latest pre-emptive reply answers

    def transcribed(self, event: UserInputTranscribedEvent) -> None:
        self.wrap_agent()
        if event.is_final:
            self._call.hear(event.transcript)

    def added(self, event: ConversationItemAddedEvent) -> None:
        """Count a turn that passed `on_user_turn_completed` by, as at a hang-up or with `skip_reply`."""
        self.wrap_agent()
        if _is_spoken(message := event.item):
            with guard():
                if turn := self._find(message):
                    self._counted.remove(turn)
                _set_text(message, turn.text if turn else self._call.end_turn(_text(message)))

    def closed(self) -> None:
        self._call.end_turn(self._call.unclaimed())
        self._call.hang_up()
        for agent, own in self._own.items():  # an agent may go on to serve another user
            agent.on_user_turn_completed, agent.llm_node = own
        self._own.clear()

    def wrap_agent(self) -> None:
        """Wrap the current agent's own hooks, so that its class needs no change and a handoff is followed."""
        with guard(), suppress(RuntimeError):  # raised while there is no agent
            agent: Any = self._agent_session.current_agent
            if agent in self._own:
                return
            own_hook, own_node = self._own[agent] = agent.on_user_turn_completed, agent.llm_node

            async def on_user_turn_completed(turn_ctx: ChatContext, new_message: ChatMessage) -> None:
                raw = _text(new_message)
                _set_text(new_message, clean := self._call.end_turn(raw))
                await own_hook(turn_ctx, new_message=new_message)
                with guard():
                    self._completed(new_message, raw, clean)

            def llm_node(chat_ctx: ChatContext, *arguments: Any, **named: Any) -> Any:
                with guard():
                    self._prepare(chat_ctx)
                return own_node(chat_ctx, *arguments, **named)

            agent.on_user_turn_completed, agent.llm_node = on_user_turn_completed, llm_node

    def _completed(self, message: ChatMessage, raw: str, clean: str) -> None:
        self._counted.append(_Turn(raw, _text(message)))
        early, self._early = self._early, None
        if _text(message) != clean or clean == raw:
            return
        # LiveKit now drops its pre-emptive reply unless the message is still the raw transcript, and copies the message
        # to that reply's. That reply read clean text, so the message is raw for this one step of the event loop.
        _set_text(message, raw)
        for each in filter(None, (message, early)):
            asyncio.get_running_loop().call_soon(_set_text, each, clean)

    def _prepare(self, context: ChatContext) -> None:
        message = next((item for item in reversed(context.items) if _is_spoken(item)), None)
        known = (self._agent_session.history, self._agent_session.current_agent.chat_ctx)
        if message and not any(history.get_by_id(message.id) for history in known):
            turn = self._find(message)
            _set_text(message, turn.text if turn else self._call.peek(_text(message)))
            self._early = self._early if turn else message
        items = context.items
        items[:] = [item for item in items if item.id != _HINT_ID]
        if hint := self._call.hint():
            opening = (isinstance(item, ChatMessage) and item.role in ("system", "developer") for item in items)
            items.insert([*opening, False].index(False), ChatMessage(id=_HINT_ID, role="system", content=[hint]))

    def _find(self, message: ChatMessage) -> _Turn | None:
        return next((turn for turn in self._counted if _text(message) in turn), None)


def _is_spoken(item: object) -> TypeGuard[ChatMessage]:
    return isinstance(item, ChatMessage) and item.role == "user" and item.transcript_confidence is not None


def _text(message: ChatMessage) -> str:
    return message.text_content or ""


def _set_text(message: ChatMessage, text: str) -> None:
    if text != _text(message):
        message.content = [text, *(part for part in message.content if not isinstance(part, str))]
