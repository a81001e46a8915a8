import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support import BILLING, chat


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the browser tests need `chromium` on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def open_page(browser, service):
    """Opens a path. Any script error, or anything that the content security policy stops, fails the test."""
    contexts, faults = [], []

    def open_page(path, **options):
        contexts.append(browser.new_context(base_url=service.url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def detected(space):
    space.add(chat("2025-03-03", "Tom: Good morning.", f"Right. {BILLING}"))
    return space.events()[0]


@pytest.fixture
def diary(space):
    days = [f"2020-{month:02}-{day:02}" for month in (1, 2) for day in (6, 7, 20)]
    notes = [
        space.record(f"Walked on {day}", kind="note", topic="Health", happened_at=day, author="Noor") for day in days
    ]
    space.dream()
    return notes
