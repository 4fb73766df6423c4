"""The whole of docs/trial.md: a shadow call in Pipecat, its log, the report, `evaluate`, and a call with it on."""

import re
from pathlib import Path

import pytest

pytest.importorskip("pipecat")

from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.turns.user_turn_strategies import ExternalUserTurnStrategies

from demo import pipecat_example as example
from tests.commands.conftest import rows, run
from tests.frameworks.conftest import offline  # noqa: F401
from tests.frameworks.contract import in_loop, said, until

PAGE = (Path(__file__).parents[2] / "docs" / "trial.md").read_text(encoding="utf-8")
SHADOW, ON = re.findall(r'```python title="tested elsewhere"\n(.*?)```', PAGE, re.DOTALL)
FINALS = [("はい、かしこ", "かしこまりました"), ("予約を、予約をしたいです",), ("二名です",)]


async def call(code, names):
    """Hold a call that the page's code is attached to, and return what the LLM read."""
    recogniser, llm = example.ScriptedRecogniser(), example.RecordingLLM()
    params = LLMUserAggregatorParams(user_turn_strategies=ExternalUserTurnStrategies())
    names["aggregators"] = pair = LLMContextAggregatorPair(LLMContext(), user_params=params)
    exec(code, names)
    async with example.running(recogniser, pair.user(), llm):
        for finals in FINALS:
            await recogniser.say(*finals)
            prompt = await llm.prompts.get()
    return said(prompt)


async def recorded(turns):
    await until(lambda: Path("calls.jsonl").read_bytes().count(b"\n") == turns)


@in_loop
async def test_from_shadow_to_on(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    assert await call(SHADOW, names) == [" ".join(finals) for finals in FINALS]
    await recorded(3)
    turns = rows("replay", "calls.jsonl")
    assert [turn["text"] for turn in turns] == ["はい、かしこまりました", "予約をしたいです", "二名です"]

    run("replay", "calls.jsonl", "-o", "report.html")
    report = Path("report.html").read_text(encoding="utf-8")
    cuts = report[report.index('<ol class="cuts">') : report.index('id="speakers"')]
    assert [f"id {turn['id']}" in cuts for turn in turns] == [True, True, False]
    assert f"call {names['call'].id}" in cuts

    run("replay", "calls.jsonl", "--brackets", "-o", "turns.csv")
    sheet = Path("turns.csv").read_text(encoding="utf-8")
    assert "はい、[かしこ|]かしこまりました" in sheet
    Path("turns.csv").write_text(sheet.replace("[予約を、]", "予約を、"), encoding="utf-8")  # say that it was meant
    assert rows("evaluate", "turns.csv") == [{"turns": 3, "repairs": 1, "found": 1, "harmed": 1}]

    Path("words.txt").write_text("予約\n", encoding="utf-8")
    steered = "--caution", "0.7", "--protect-file", "words.txt"
    assert rows("evaluate", "turns.csv", *steered) == [{"turns": 3, "repairs": 1, "found": 1, "harmed": 0}]

    live = await call(ON, names)
    assert live == ["はい、かしこまりました", "予約を、予約をしたいです", "二名です"]
    await recorded(6)
    assert [turn["text"] for turn in rows("replay", "calls.jsonl", *steered)[3:]] == live
