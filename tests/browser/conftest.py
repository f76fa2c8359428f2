"""One headless Chromium, and a page in it that must not report an error."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def tab():
    """All the tests share it, since a new one takes longer than most of them do."""
    program = shutil.which("chromium") or shutil.which("google-chrome")
    assert program, "there is no chromium on PATH: run scripts/test browser"
    with sync_playwright() as playwright:
        flags = ["--disable-gpu"]
        yield playwright.chromium.launch(executable_path=program, args=flags).new_page()


@pytest.fixture
def page(tab):
    """A script error, a breach of the policy or a request to another host fails the test."""
    faults = []

    def on_console(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def on_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:")):
            faults.append(request.url)

    def on_error(error):
        faults.append(str(error))

    listeners = {"console": on_console, "request": on_request, "pageerror": on_error}
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1100, "height": 700})
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []
