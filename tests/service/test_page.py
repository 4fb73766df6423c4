"""The demo page at a phone's width, in Chromium and Firefox."""

import json
import signal
from contextlib import ExitStack

import pytest

from habitstream.server import make_token
from habitstream.server.pages import sample_conversations
from tests.service.browsers import PROGRAMS, expect, hurry, phone, type_turn, visit
from tests.service.running import SECRET, Server, eventually, habitstream
from tests.service.talk import HABIT, HABIT_TURNS, REPAIR, REPAIRED

FAKE_RECOGNITION = """
window.SpeechRecognition = class { start() { window.microphone = this; } abort() { this.onend(); } };
window.hear = (...results) => microphone.onresult({
  results: results.map(([transcript, isFinal, confidence]) => Object.assign([{ transcript, confidence }], { isFinal })),
});
"""
ON_ANDROID = "Object.defineProperty(navigator, 'userAgent', { value: 'Mozilla/5.0 (Linux; Android 14) Chrome/130' });"


@pytest.fixture(scope="module", params=PROGRAMS)
def context(request):
    with phone(request.param) as opened:
        yield opened


@pytest.fixture
def page(context):
    errors, requests = [], []
    with context.new_page() as page:
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        yield page
    assert [error for error in errors if "ws://" not in error.message] == []  # Firefox lists failed sockets too
    assert all(url.startswith(("http://127.0.0.1:", "ws://127.0.0.1:")) for url in requests)


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("recorded") / "turns.jsonl"


@pytest.fixture(scope="module")
def recording(log):
    with Server("--store", log.parent, "--record", log, "--remove-fillers") as running:
        yield running


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    with Server("--store", tmp_path_factory.mktemp("guarded"), "--secret", SECRET, "--max-connections", 17) as running:
        yield running


def play(page, server, name):
    """Play a sample to its end, and return its turns."""
    turns = [turn.text for turn in sample_conversations()[name]]
    hurry(page, 100)
    visit(page, server)
    page.click(f"#samples >> text={name}")
    expect(page.locator("#turns li")).to_have_text(turns)
    return turns


def expect_notice(page, text):
    expect(page.locator("#notice")).to_contain_text(text)
    notice, box = (page.locator(part).bounding_box() for part in ("#notice", "#text"))
    assert 0 <= box["y"] - (notice["y"] + notice["height"]) < 30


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


def test_the_clean_text_stands_alone_and_is_copied(page, server):
    visit(page, server)
    page.evaluate("() => { navigator.clipboard.writeText = async (text) => { window.copied = text; }; }")
    type_turn(page, REPAIR)
    page.fill("#text", "予約を、予約をしたいです")
    expect(page.locator("#clean")).to_have_text(f"{REPAIRED}\n予約をしたいです")
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("copied") == f"{REPAIRED}\n予約をしたいです"
    page.evaluate("delete Navigator.prototype.clipboard")
    page.click("#copy")
    expect(page.locator("#copy")).to_contain_text("Selected")
    assert page.evaluate("String(getSelection())").split() == [REPAIRED, "予約をしたいです"]


def test_the_switch_removes_fillers(page, server):
    visit(page, server)
    page.fill("#text", "えーと、明日です")
    expect(page.locator("#clean")).to_have_text("えーと、明日です")
    page.check("#fillers")
    expect(page.locator("#live del.filler")).to_have_text("えーと、")
    page.click("#pause")
    page.uncheck("#fillers")
    expect_notice(page, "from the next")
    page.click("#end")
    type_turn(page, "えーと、二名です")
    expect(page.locator("#clean")).to_have_text("明日です\nえーと、二名です")


def test_it_tells_of_a_service_that_records_and_removes_fillers(page, server, recording):
    visit(page, server)
    expect(page.locator("#keeping")).to_contain_text("No transcript is saved")
    expect(page.locator("#recording")).to_be_hidden()
    visit(page, recording)
    expect(page.locator("#recording")).to_be_visible()
    expect(page.locator("#keeping")).not_to_contain_text("No transcript")
    expect(page.locator("#fillers")).to_be_checked()


def test_too_long_a_turn_is_explained_and_kept(page, server):
    visit(page, server)
    page.focus("#text")
    page.evaluate("document.execCommand('insertText', false, '🙂' + '7'.repeat(10_000))")
    page.press("#text", "Enter")
    expect_notice(page, "limited to 10,000 characters, and this one has 10,001")
    expect(page.locator("#text")).to_have_value("🙂" + "7" * 10_000)
    page.press("#text", "Backspace")
    page.press("#text", "Enter")
    expect(page.locator("#turns li")).to_have_text("🙂" + "7" * 9_999)
    expect(page.locator("#notice")).to_be_hidden()


def test_the_id_shown_is_the_id_used_and_outlasts_a_reload(page, recording, log):
    earlier = len(log.read_text(encoding="utf-8").splitlines())
    visit(page, recording, "#user=+8190")
    type_turn(page, "はい")
    expect(page.locator("#turns li")).to_have_text("はい")
    for user in ["山田 a+b&c", ""]:
        page.fill("#user", user)
        page.click("#text")
        for _ in range(2):
            type_turn(page, "はい")
            expect(page.locator("#turns li")).to_have_text("はい")
            page.reload()
            expect(page.locator("#status")).to_have_text("Connected")
            expect(page.locator("#user")).to_have_value(user)

    def users():
        return [json.loads(line)["user"] for line in log.read_text(encoding="utf-8").split("\n")[earlier:-1]]

    eventually(lambda: len(users()) == 5)
    assert users() == ["+8190", "山田 a+b&c", "山田 a+b&c", None, None]


def test_words_of_an_open_turn_outlast_a_change_of_user(page, server):
    visit(page, server)
    page.fill("#text", "はい、かしこ、")
    page.click("#pause")
    page.fill("#text", "かしこまりました")
    page.fill("#user", "latecomer")
    page.click("#end")
    expect(page.locator("#turns li")).to_have_text(REPAIR)


def test_a_sample_plays_and_a_habit_emerges_with_its_reason_and_hint(page, server):
    play(page, server, "weekend")
    expect(page.locator("#turns del").first).to_be_visible()
    habit = page.locator("#habits li", has_text=HABIT)
    expect(habit).to_contain_text("Said 8 times, in 8 turns")
    expect(habit).to_contain_text("ther people")
    expect(page.locator("#hint")).to_contain_text(HABIT)
    expect(page.locator("#no-hint")).to_be_hidden()


def test_in_the_order_sample_items_stay_while_stutters_go(page, server):
    play(page, server, "order")
    assert page.locator("#turns del").all_text_contents() == ["ちゅうも、", "ポテ、", "ソースは、", "もちか、"]


def test_in_the_dialect_sample_an_ending_emerges_and_the_empty_hint_is_explained(page, server):
    play(page, server, "dialect")
    assert "ばい" in page.locator("#habits b").all_text_contents()
    assert "「ばい」 is too informal" in page.text_content("#no-hint")


def test_a_sample_pauses_resumes_and_stops_without_losing_a_word(page, server):
    first = sample_conversations()["hotel"][0].text
    page.add_init_script("window.timers = []; window.setTimeout = (call, ms) => ms < 1000 ? timers.push(call) : 0;")

    def tick(times):
        for _ in range(times):
            page.evaluate("timers.shift()()")

    visit(page, server)
    expect(page.locator("#no-hint")).to_contain_text("no catchphrase yet")
    page.click("#samples >> text=hotel")
    tick(1)
    page.click("button:text-is('Pause')")
    tick(5)
    page.click("button:text-is('Resume')")
    expect(page.locator("#live")).to_have_text(first[:2])
    tick(4)  # one of them is the pause after はい、
    expect(page.locator("#live")).to_have_text(first[:5])
    page.click("#samples >> text=hotel")
    expect(page.locator("#turns li")).to_have_text(first[:5])
    expect(page.locator("#pause")).to_have_text("Mark a pause")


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


@pytest.mark.parametrize(
    ("setup", "finals", "said"),
    [
        ("", [["明日の"], ["明日の7時"], ["明日の7時に2名"], ["明日の7時に2名"]], "明日の7時に2名"),
        (
            ON_ANDROID,
            [[""], ["あした", 0], ["明日の七", 0.9], ["明日の7時", 0.9], ["2名です", 0.9]],
            "明日の7時2名です",
        ),
    ],
    ids=["no interims", "android"],
)
def test_cumulative_finals_give_each_word_once(page, server, setup, finals, said):
    page.add_init_script(FAKE_RECOGNITION + setup)
    visit(page, server)
    page.click("#speak")
    results = [[text, True, *confidence] for text, *confidence in finals]
    page.evaluate("(all) => all.forEach((_, last) => hear(...all.slice(0, last + 1)))", results)
    expect(page.locator("#turns li")).to_have_text([said])
    page.evaluate("(all) => hear(...all)", [*results, [finals[-1][0] + "よろしく", True, 0.9]])
    page.click("#speak")
    expect(page.locator("#turns li")).to_have_text([said, "よろしく"])


def test_a_missing_wrong_or_expired_token_says_what_to_do_and_a_new_link_sends_the_turn(page, guarded):
    visit(page, guarded, "#user=a")
    expect_notice(page, "needs a link with a token in it. Ask")
    type_turn(page, REPAIR)
    for token, advice in [(make_token(SECRET, "b"), "not valid"), (make_token(SECRET, "a", -5), "has expired. Ask")]:
        page.evaluate("(token) => { location.hash = `user=a&token=${token}`; }", token)
        expect_notice(page, advice)
        expect(page.locator("#waiting li")).to_have_text(REPAIR + "waiting")
    page.evaluate("(token) => { location.hash = `user=a&token=${token}`; }", make_token(SECRET, "a"))
    expect(page.locator("#turns li")).to_have_text(REPAIR)
    expect(page.locator("#waiting li")).to_have_count(0)
    expect(page.locator("#notice")).to_be_hidden()


def test_a_blocked_websocket_and_an_unusable_id_are_explained(page, server):
    page.add_init_script("window.WebSocket = class extends WebSocket { constructor(url) { super(url + 'x'); } };")
    visit(page, server)
    expect_notice(page, "a proxy or firewall stops its websocket")
    page.fill("#user", "x" * 1001)
    page.press("#user", "Enter")
    expect_notice(page, "user id is limited to 1,000 characters")


def test_a_full_service_says_so_and_lets_the_visitor_in_later(page, guarded):
    query = f"token={make_token(SECRET, None)}"
    eventually(lambda: '"connections": 0' in guarded.get("/health")[1])
    with ExitStack() as held:
        for _ in range(16):
            held.enter_context(guarded.connect(query))
        with guarded.connect(f"token={make_token(SECRET, None)}"):
            visit(page, guarded, f"#{query}")
            expect_notice(page, "The service is full")
        expect_notice(page, "too many tabs")
    expect(page.locator("#status")).to_have_text("Connected")


def test_a_turn_sent_to_a_frozen_service_waits_and_goes_to_its_own_user(page, tmp_path):
    hurry(page, 4)
    with Server("--store", tmp_path) as server:
        visit(page, server, "#user=a")
        expect(page.locator("#status")).to_have_text("Connected")
        server.process.send_signal(signal.SIGSTOP)
        try:
            type_turn(page, REPAIR)
            expect_notice(page, "not answering")
            expect(page.locator("#waiting li")).to_have_text(REPAIR + "waiting")
            page.fill("#user", "b")
            page.press("#user", "Enter")
            expect(page.locator("#waiting li")).to_have_text(REPAIR + "waiting, as a")
        finally:
            server.process.send_signal(signal.SIGCONT)
        expect(page.locator("#waiting li")).to_have_count(0)
        expect(page.locator("#status")).to_have_text("Connected")
        expect(page.locator("#turns li")).to_have_count(0)
    assert json.loads(habitstream("export", "a", "--store", tmp_path).stdout)["turns"] == 1


def test_over_a_restart_the_turn_and_switch_are_kept_and_anonymous_loss_is_explained(page, tmp_path):
    with Server("--store", tmp_path) as first:
        visit(page, first)
        page.check("#fillers")
        type_turn(page, HABIT_TURNS[0])
        page.fill("#text", "えーと、はい、かしこ、")
        page.click("#pause")
        expect(page.locator("#turns li")).to_have_count(1)
        first.process.kill()
    page.fill("#text", "かしこまりました")
    page.click("#pause")
    expect_notice(page, "cannot be reached")
    expect(page.locator("#waiting li")).to_have_text(f"えーと、{REPAIR}waiting, not ended")
    page.click("#end")
    expect(page.locator("#waiting li")).to_have_text(f"えーと、{REPAIR}waiting")
    expect(page.locator("#forgotten")).to_be_hidden()
    with Server("--store", tmp_path, "--idle-seconds", 1, port=first.port):
        expect(page.locator("#clean")).to_have_text(f"{HABIT_TURNS[0]}\n{REPAIRED}")
        expect(page.locator("#forgotten")).to_contain_text("counting has started again")
        page.fill("#user", "a")
        for text in HABIT_TURNS[:-1]:
            type_turn(page, text)
        expect(page.locator("#turns li")).to_have_count(11)
        expect(page.locator("#status")).to_contain_text("Idle")
        type_turn(page, HABIT_TURNS[-1])
        expect(page.locator("#habits li").first).to_contain_text("Said 12 times")
        expect(page.locator("#forgotten")).to_be_hidden()
