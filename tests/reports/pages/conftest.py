"""The HTML pages are tried in headless Chromium."""

import os
import shutil
from itertools import count

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH, or named in $CHROMIUM")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page offline. It must ask for nothing, and raise no error and no alert."""
    context, troubles, numbers = browser.new_context(offline=True), [], count()

    def visit(html, fragment=""):
        (file := tmp_path / f"page{next(numbers)}.html").write_text(html, "ascii")
        page = context.new_page()
        for event in ("pageerror", "console", "dialog"):
            page.on(event, troubles.append)
        page.on(
            "request",
            lambda each: each.url.startswith(("blob:", file.as_uri())) or troubles.append(each),
        )
        page.goto(file.as_uri() + fragment)
        return page

    yield visit
    context.close()
    assert troubles == []
