import re
import shutil
import subprocess
from collections import Counter
from html.parser import HTMLParser

import pytest

from tests.commands.conftest import CONVERSATIONS, rows, run
from tests.logs.samples import jsonl

MARKUP = '"><script>document.title = "ran"</script><img src=x>'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = Counter(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    run("replay", CONVERSATIONS, "-", "-o", path, input=jsonl([{"user": MARKUP, "text": MARKUP}]))
    return path


def test_each_user_has_a_marked_transcript_and_each_habit_a_line(report):
    html = report.read_text(encoding="utf-8")
    page, turns = Page(html), rows("replay", CONVERSATIONS)
    assert all(turn["raw"] in page.text for turn in turns)
    assert re.findall("<del title[^>]*>([^<]*)", html) == [cut["text"] for turn in turns for cut in turn["removed"]]
    assert page.tags["section"] == len({turn["user"] for turn in turns}) + 1
    assert page.tags["path"] >= sum(len(row["catchphrases"]) for row in rows("habits", CONVERSATIONS)) > 0


def test_the_page_refers_to_nothing_outside_it(report):
    page = Page(report.read_text(encoding="utf-8"))
    assert all(value.startswith("#") for name, value in page.attributes if name in ("src", "href"))
    assert not re.search(r"url\(|@import", page.text)


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_in_a_browser_users_text_stays_text(report, tmp_path):
    options = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={tmp_path}"]
    browser = subprocess.run(["chromium", *options, "--dump-dom", report.as_uri()], capture_output=True, timeout=120)
    page = Page(browser.stdout.decode())
    assert page.text.count(MARKUP) == 3
    assert not page.tags["script"] + page.tags["img"]
