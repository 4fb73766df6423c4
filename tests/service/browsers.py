"""Real browsers on the demo page."""

import shutil
from contextlib import contextmanager

import pytest

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=20_000)

PHONE = {"width": 360, "height": 740}
PROGRAMS = {"chromium": "chromium", "firefox": "firefox-esr"}


@contextmanager
def phone(engine):
    """Yield a context of the system's own browser, with a phone's screen."""
    if not (program := shutil.which(PROGRAMS[engine])):
        pytest.skip(f"{PROGRAMS[engine]} is not installed")
    options = {"channel": "moz-firefox"} if engine == "firefox" else {"args": ["--disable-quic"]}
    with playwright.sync_playwright() as driver, driver[engine].launch(executable_path=program, **options) as browser:
        try:
            context = browser.new_context(viewport=PHONE)
        except playwright.Error as error:
            if "unknown command" not in error.message:
                raise
            pytest.skip(f"this Playwright is too new for {PROGRAMS[engine]}: the ci extra names one that drives it")
        yield context


def visit(page, server, fragment=""):
    page.goto(f"http://127.0.0.1:{server.port}/{fragment}")


def type_turn(page, text):
    page.fill("#text", text)
    page.press("#text", "Enter")


def hurry(page, times):
    """Shorten the page's own waits."""
    page.add_init_script(f"const wait = setTimeout; window.setTimeout = (call, ms) => wait(call, ms / {times});")
