"""A browser, and pages that cannot leave this machine."""

import re

import pytest
from driving import BROWSERS, PATIENCE, require
from playwright.sync_api import expect, sync_playwright

ANOTHER_MACHINE = re.compile(r"^https?://(?!127\.0\.0\.1[:/])")

expect.set_options(timeout=30_000)  # Other tests share the cores.


@pytest.fixture(scope="module")
def browser():
    # The shell is the same engine with no windows of its own to draw, which is a fifth quicker.
    chromium = require("chromium-headless-shell", *BROWSERS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_page(browser):
    """Return a maker of pages. Any request that would leave this machine fails the test."""
    contexts = []
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    def make(width=1280, height=720, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        contexts.append(context)
        context.route(ANOTHER_MACHINE, refuse)
        context.set_default_timeout(1000 * PATIENCE)
        return context.new_page()

    yield make
    for context in contexts:
        context.close()
    assert outside == []
