import os
import warnings
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect

from benchmarks.browser import chromium, serve, settle

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    with ExitStack() as stack:
        try:
            launched = stack.enter_context(chromium())
        except Error:
            if os.environ.get("CI"):
                raise
            warnings.warn("NO CHROMIUM: THE BROWSER TESTS DID NOT RUN", stacklevel=1)
            pytest.skip("NO CHROMIUM: install it, or run `playwright install chromium`")
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    with serve() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens an address as a new visitor. Any console error, traceback or request to another host fails."""
    pages, faults = [], []

    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname != "127.0.0.1":
            faults.append(f"request to {request.url}")

    def note_console(message):
        # On a deep link, Streamlit looks for its server under the page's own address first.
        if message.type == "error" and "/_stcore/" not in message.location["url"]:
            faults.append(message.text)

    def open_page(address, **options):
        page = browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **options}).new_page()
        pages.append(page)
        page.on("request", note_request)
        page.on("console", note_console)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(address if "://" in address else server.url + address)
        settle(page)
        return page

    yield open_page
    for page in pages:
        faults.extend(page.get_by_test_id("stException").all_inner_texts())
        page.context.close()
    assert faults == []
