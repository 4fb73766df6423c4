"""The HTML report, in Chromium: on a phone's screen and as a PDF."""

import re
import shutil
import subprocess

import pytest

from habitstream.logs import read_logs
from tests.commands.conftest import CONVERSATIONS, REPAIR, rows, run
from tests.logs.samples import jsonl

MARKUP = '"><script>document.title = "ran"</script><img src=x>{{ 7 * 7 }}'
SAMPLE = [turn.text for turn in read_logs([CONVERSATIONS / "2-weekend.jsonl"])]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def report(browser, tmp_path):
    """Return a function that opens the report of a log."""
    path, requests = tmp_path / "report.html", []

    def show(log, *options):
        run("replay", *options, "--workers", 1, "-o", path, input=jsonl(log).encode())
        page.goto(path.as_uri())
        return page

    with browser.new_context(viewport={"width": 360, "height": 740}) as context:
        page = context.new_page()
        page.on("request", lambda request: requests.append(request.url))
        yield show
    assert {url.partition("#")[0] for url in requests} == {path.as_uri()}


def talk(user, turns, session="call-1"):
    texts = (SAMPLE[number % len(SAMPLE)] for number in range(turns))
    return [{"text": text, "user": user, "session": session, "id": f"{user}.{n}"} for n, text in enumerate(texts, 1)]


def crowd():
    return [turn for number in range(109) for turn in talk(f"customer-{number:08}", 13 if number % 20 == 0 else 5)]


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def test_it_opens_with_the_totals_and_the_settings(report, tmp_path):
    log = talk("a", 13) + talk("b", 13) + talk("b", 2, "call-2")
    (tmp_path / "words.txt").write_text("".join(f"商品{number}\n" for number in range(2_000)), encoding="utf-8")
    options = "--caution", 0.4, "--remove-fillers", "--protect-file", tmp_path / "words.txt"
    page, turns = report(log, *options), rows("replay", *options, input=jsonl(log))
    cuts = [cut["text"] for turn in turns for cut in turn["removed"]]
    share = len("".join(cuts)) / sum(len(turn["raw"]) for turn in turns)
    totals = ["2 speakers", "3 calls", "28 turns", f"{len(cuts)} cuts", f"{share:.2%} of characters cut"]
    assert texts(page, "#totals li") == totals
    settings = dict(zip(texts(page, "#settings dt"), texts(page, "#settings dd"), strict=True))
    assert (settings["Caution"], settings["Fillers"]) == ("0.4", "removed")
    assert settings["Protected words"].endswith("and 1,990 more, from words.txt")
    assert "Some cuts are wrong." in page.inner_text(".notice")
    assert texts(page, ".turns .said") == [turn["raw"] for turn in turns]
    assert texts(page, ".turns del") == cuts


def test_the_cuts_come_least_certain_first_and_lead_to_their_turns(report):
    log = [{"text": turn.text, "user": turn.user} for turn in read_logs([CONVERSATIONS])]
    log = [turn | {"session": f"call-{n // 4}", "id": f"t{n}"} for n, turn in enumerate(log)]
    cuts = [(cut, turn) for turn in rows("replay", input=jsonl(log)) for cut in turn["removed"]]
    cuts.sort(key=lambda pair: pair[0]["confidence"])
    page = report(log)
    assert len(cuts) > 3
    for (cut, turn), entry in zip(cuts, page.locator(".cuts li").all(), strict=True):
        assert float(entry.locator(".confidence").inner_text()) == pytest.approx(cut["confidence"], abs=0.011)
        assert (texts(entry, "del"), texts(entry, ".said")) == ([cut["text"]], [turn["raw"]])
        assert texts(entry, "a")[0].endswith(f"call call-{int(turn['id'][1:]) // 4} id {turn['id']}")
        entry.locator("a").click()
        assert texts(page, ":target .said") == [turn["raw"]]
        assert page.locator("nav").bounding_box()["height"] <= page.locator(":target").bounding_box()["y"] < 740


def test_a_cut_in_a_long_turn_shows_its_kind_its_pauses_and_only_its_context(report):
    before = "。".join(SAMPLE[:4]) + "。"
    page = report([{"text": f"{before}かしこかしこまりました", "pauses": [len(before) + 3]}])
    entry = page.locator(".cuts li").filter(has=page.locator("del", has_text="かしこ"))
    assert texts(entry, ".said") == [f"…{before[-40:]}かしこかしこまりました"]
    assert (entry.locator("del .pause").count(), texts(entry, ".source > span")) == (1, ["repair"])


def test_a_habit_leads_to_the_turn_at_which_it_emerged(report):
    log = talk("a", 13)
    phrases = (
        [habit["phrase"] for habit in rows("habits", input=jsonl(log[:n]))[0]["catchphrases"]] for n in range(1, 14)
    )
    emerged = next(number for number, found in enumerate(phrases, 1) if "やっぱり" in found)
    page = report(log)
    page.locator(".habits tr", has_text="やっぱり").get_by_role("link", name=f"turn {emerged}", exact=True).click()
    assert "+ habit: やっぱり" in texts(page, ":target mark")
    assert page.locator("svg path").count() >= page.locator(".habits tbody tr").count()
    assert set(texts(page, ".habits th.number")) <= set(texts(page, ".terms dt"))


def test_a_habit_that_changes_its_spelling_still_shows_a_turn(report):
    things = ["海", "山", "映画", "料理", "音楽", "温泉", "電車", "野球"]
    spellings = ["けっこう"] * 8 + ["結構"] * 16
    page = report([{"text": f"{word}{things[n % 8]}が好きです"} for n, word in enumerate(spellings)])
    assert page.locator(".habits tr", has_text="結構").get_by_role("link").count() == 1


def test_a_habit_from_the_store_did_not_emerge_in_this_log(report, tmp_path):
    log, store = talk("a", 13), ("--store", tmp_path / "a.db")
    run("replay", *store, input=jsonl(log))
    page = report(log, *store)
    assert "13 turns" in texts(page, "#totals li")
    assert "before this log" in page.locator(".habits tr", has_text="やっぱり").inner_text()
    assert str(tmp_path) not in page.content()


def test_a_turn_logged_twice_counts_once(report):
    log = talk("a", 13)
    once = texts(report(log), "#totals, .cuts, .speakers, section")
    page = report([turn for turn in log for _ in range(2)])
    assert texts(page, "#totals, .cuts, .speakers, section") == once
    assert "13 turns again" in page.inner_text("body")


def test_calls_are_told_apart_even_if_they_overlap(report):
    page = report([{"text": text, "user": "a", "session": call} for text, call in zip("一二三", "xyx", strict=True)])
    assert texts(page, "h4") == ["Call x 2 turns", "Call y 1 turn"]
    assert [texts(call, ".said") for call in page.locator(".turns").all()] == [["一", "三"], ["二"]]


def test_a_turn_that_the_agent_steered_says_so(report):
    page = report([{"text": REPAIR}, {"text": REPAIR, "settings": {"caution": 1, "protect": ["卵", "そば"]}}])
    assert texts(page, ".turns mark") == ["caution: 1", "protected words: 2"]
    assert "1 cut" in texts(page, "#totals li")
    assert "changed these settings for 1 turn." in page.inner_text("body")


def test_an_empty_log_gets_a_message(report):
    assert "nothing to review" in report([]).inner_text(".notice")


def test_users_text_stays_text(report):
    labels = dict.fromkeys(("user", "session", "id"), MARKUP)
    page = report([labels | {"text": f"{REPAIR}。{MARKUP}\u202e"}], "--protect", "<b>")
    assert texts(page, "h3") == [MARKUP]
    assert texts(page, ".turns .said") == [f"{REPAIR}。{MARKUP}\\u202e"]
    assert texts(page, ".cuts a") == [f"{MARKUP} turn 1 call {MARKUP} id {MARKUP}"]
    assert page.locator("script, img, dd b").count() == 0


def test_on_a_phone_every_id_and_column_is_readable(report):
    page = report([*crowd(), {"text": "x" * 99 + REPAIR, "user": "u" * 99, "session": "s" * 99, "id": "i" * 99}])
    for width in 320, 390, 700:
        page.set_viewport_size({"width": width, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        boxes = page.locator("td, th, .said, .source span, figure").evaluate_all(
            "all => all.map(element => element.getBoundingClientRect().right)"
        )
        assert max(boxes) <= width
        lines = page.locator(".speakers a").evaluate_all("all => all.map(link => link.getClientRects().length)")
        assert lines[:109] == [1] * 109
    page.set_viewport_size({"width": 320, "height": 740})
    assert page.locator(".speakers td", has_text="やっぱり").first.is_visible()


def test_a_reload_keeps_the_place_and_the_top_is_a_tap_away(report):
    page = report(crowd())
    page.locator(".speakers a").nth(30).click()
    turn = page.locator("#user-70-turn-3")
    turn.evaluate("turn => turn.scrollIntoView()")
    place = turn.bounding_box()["y"]
    page.reload()
    page.wait_for_function(
        "([turn, y]) => Math.abs(turn.getBoundingClientRect().y - y) < 2", arg=[turn.element_handle(), place]
    )
    top = page.get_by_role("link", name="Top").bounding_box()
    page.mouse.click(top["x"] + 5, top["y"] + 5)
    assert top["y"] >= 0
    assert 0 <= page.locator("#totals").bounding_box()["y"] < 740


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler-utils is not installed")
def test_a_pdf_has_everything_in_order_and_plots_with_their_legends(report):
    log = talk("long", 301) + [turn for number in range(12) for turn in talk(f"short{number}", 13 + number)]
    page = report(log)
    pdf = subprocess.run(
        ["pdftotext", "-layout", "-", "-"], input=page.pdf(format="A4"), capture_output=True, check=True
    )
    sheets = pdf.stdout.decode().split("\f")
    _, _, transcripts = "".join(sheets).partition("Catchphrases")
    assert re.findall(r"id\s+(\w+\.\d+)", transcripts) == [turn["id"] for turn in log]
    assert re.sub(r"\s", "", transcripts).count(SAMPLE[1]) == sum(turn["text"] == SAMPLE[1] for turn in log)
    legends = [sheet.count("Score after each turn") for sheet in sheets]
    turn_axes = [len(re.findall(r"^ *0( +\d+){2,} *$", sheet, re.MULTILINE)) for sheet in sheets]
    assert legends == turn_axes
    assert sum(legends) == page.locator("figure").count() == 13
