"""The demo page, in Chromium."""

import json
import shutil

import pytest

from habitstream.server import make_token
from tests.service.running import SECRET, Server
from tests.service.talk import HABIT, HABIT_TURNS, REPAIR

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=20_000)
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")

FAKE_RECOGNITION = """
window.SpeechRecognition = class { start() { window.microphone = this; } abort() { this.onend(); } };
window.hear = (...pairs) => microphone.onresult({
  results: pairs.map(([transcript, isFinal]) => Object.assign([{ transcript }], { isFinal })),
});
"""


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-quic"])


@pytest.fixture
def page(browser):
    errors, requests = [], []
    with browser.new_context(viewport={"width": 360, "height": 740}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        yield page
    assert errors == []
    assert all(url.startswith("http://127.0.0.1:") for url in requests)


def visit(page, server, fragment=""):
    page.goto(f"http://127.0.0.1:{server.port}/{fragment}")


def type_turn(page, text):
    page.fill("#text", text)
    page.press("#text", "Enter")


def test_typing_shows_interim_stable_and_struck_text(page, server):
    visit(page, server)
    page.fill("#text", "🙂はい、かしこ、かしこまりました")
    expect(page.locator("#live del")).to_have_text("かしこ、")
    expect(page.locator("#live .interim")).to_have_text(["🙂はい、", "かしこまりました"])
    page.press("#text", "Enter")
    expect(page.locator("#turns .stable")).to_have_text(["🙂はい、", "かしこまりました"])
    expect(page.locator("#live")).to_be_hidden()


def test_text_stays_text_and_fits_a_phone(page, server):
    visit(page, server)
    text = "<img src=x onerror=alert(1)>" + "1234567890" * 20
    type_turn(page, text)
    expect(page.locator("#turns li")).to_have_text(text)
    assert page.locator("#turns img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_sample_plays_and_a_habit_emerges_with_its_reason_and_hint(page, server):
    sample = next(sample for sample in json.loads(server.get("/samples.json")[1]) if sample["name"] == "weekend")
    page.add_init_script("const wait = setTimeout; window.setTimeout = (call, ms) => wait(call, ms / 100);")
    visit(page, server)
    page.click("text=weekend")
    expect(page.locator("#turns li")).to_have_text([turn["text"] for turn in sample["turns"]])
    expect(page.locator("#turns del").first).to_be_visible()
    expect(page.locator("#habits li").first).to_contain_text(HABIT)
    expect(page.locator("#habits li").first).to_contain_text("in 100 turns")
    expect(page.locator("#hint")).to_contain_text(HABIT)


def test_speech_is_cleaned_across_finals(page, server):
    page.add_init_script(FAKE_RECOGNITION)
    visit(page, server)
    expect(page.locator("#speech-note")).to_contain_text("may send the audio")
    page.click("#speak")
    page.evaluate("hear(['はい、かし', false])")
    expect(page.locator("#live")).to_have_text("はい、かし")
    page.evaluate("hear(['はい、かしこ', true], [' かしこま', false])")
    page.evaluate("hear(['はい、かしこ', true], [' かしこまりました', true])")
    expect(page.locator("#turns .stable")).to_have_text(["はい、", "かしこまりました"])
    page.evaluate("microphone.onerror({ error: 'not-allowed' })")
    expect(page.locator("#notice")).to_contain_text("microphone is blocked")
    expect(page.locator("#speak")).to_have_attribute("aria-pressed", "false")


def test_without_speech_recognition_it_says_so(page, server):
    page.add_init_script("window.SpeechRecognition = window.webkitSpeechRecognition = undefined;")
    visit(page, server)
    expect(page.locator("#status")).to_have_text("Connected")
    expect(page.locator("#speak")).to_be_hidden()
    expect(page.locator("#speech-note")).to_contain_text("no speech recognition")


def test_with_a_token_it_reconnects_and_keeps_the_turn_and_the_profile(page, tmp_path):
    options = "--store", tmp_path, "--secret", SECRET
    with Server(*options) as first:
        visit(page, first, "#user=b&token=" + make_token(SECRET, "a"))
        expect(page.locator("#notice")).to_contain_text("this user's token")
        visit(page, first, "#user=a&token=" + make_token(SECRET, "a"))
        expect(page.locator("#status")).to_have_text("Connected")
        for text in HABIT_TURNS:
            type_turn(page, text)
        page.fill("#text", "はい、かしこ、")
        page.click("#pause")
        expect(page.locator("#turns li")).to_have_count(12)
        first.process.kill()
    expect(page.locator("#status")).to_have_text("Reconnecting")
    type_turn(page, "かしこまりました")
    with Server(*options, "--idle-seconds", 1, port=first.port):
        expect(page.locator("#turns li")).to_have_text([*HABIT_TURNS, REPAIR])
        expect(page.locator("#status")).to_contain_text("Idle")
        type_turn(page, HABIT)
        expect(page.locator("#habits li").first).to_contain_text("Said 13 times")
