import re

import pytest
from driving import BROWSERS, require
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)  # Other tests share the cores.


@pytest.fixture(scope="module")
def browser():
    chromium = require(*BROWSERS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_page(browser):
    """Return a maker of pages. Any request that would leave this machine fails the test."""
    contexts, outside = [], []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    def make(width=1280, height=720, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        contexts[-1].route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), refuse)
        contexts[-1].set_default_timeout(90_000)
        return contexts[-1].new_page()

    yield make
    for context in contexts:
        context.close()
    assert outside == []
