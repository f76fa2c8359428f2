"""The inspector's page as one file with the engine inside, as scripts/build-node leaves it."""

import functools
import http.server
import os
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.using import figures, follow, press, settle

ROOT = Path(__file__).parents[2]
FILE = ROOT / os.environ.get("STATOR_PLAYGROUND", "build/wasm/playground/index.html")


@pytest.fixture
def opened(page):
    """Opens an address afresh. The page must ask for nothing but itself."""
    asked = []

    def note(request):
        asked.append(request.url)

    def open_at(url):
        assert FILE.is_file(), f"there is no {FILE}: run scripts/build-node"
        page.goto("about:blank")
        page.goto(url)
        settle(page)
        return page

    page.on("request", note)
    yield open_at
    page.remove_listener("request", note)
    assert {url.rpartition("/")[2] for url in asked} <= {"index.html", ""}


@pytest.fixture
def playground(opened):
    return opened(f"{FILE.as_uri()}#items?table=Payroll")


def send(page, operation, request):
    press(page, "Send a request")
    page.get_by_label("Operation").fill(operation)
    page.get_by_label("Request, in").fill(request)
    press(page, "Send")


def test_it_opens_under_any_path_of_a_static_host_with_the_three_examples(opened, tmp_path):
    (tmp_path / "some course").symlink_to(FILE.parent)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.serve_forever, args=[0.05]).start()
        try:
            page = opened(f"http://127.0.0.1:{host.server_port}/some%20course/")
        finally:
            host.shutdown()
    expect(page.locator(".tables .name")).to_have_text(["Audit", "Customers", "Payroll"])


def test_the_screens_answer_from_a_disk_as_they_do_from_a_server(page, start_server):
    statement = "SELECT PK FROM Payroll.Inverted WHERE SK = 'METADATA'"

    def screens(url):
        page.goto(f"{url}#items?table=Payroll")
        settle(page)
        seen = []
        for screen in ["Entities", "B+tree", "Items"]:
            follow(page, screen)
            expect(page.locator(".tabs [aria-current]")).to_have_text(screen)
            seen.append(page.locator("main").inner_text())
        follow(page, "Query")
        follow(page, "PartiQL")
        page.get_by_label("PartiQL statement").fill(statement)
        page.keyboard.press("Control+Enter")
        expect(figures(page)).to_have_text(["Query", "Inverted", "3", "3", "0.5"])
        return seen

    server = start_server("--load", ROOT / "examples")
    assert screens(FILE.as_uri()) == screens(f"{server.url}/ui/")


def test_a_write_to_a_fork_shows_as_a_change_until_the_page_is_reloaded(playground):
    press(playground, "Fork")
    playground.get_by_label("Name").fill("trial")
    playground.keyboard.press("Enter")
    expect(playground.locator("#database")).to_have_value("trial")
    item = '{"PK": {"S": "新"}, "SK": {"S": "<b>"}}'
    send(playground, "PutItem", f'{{"TableName": "Payroll", "Item": {item}}}')
    expect(playground.get_by_label("The reply")).to_have_text("{}")
    press(playground, "Close")
    follow(playground, "Changes")
    expect(playground.locator("tbody tr")).to_have_text(["addedPayroll新<b>"])
    playground.reload()
    expect(playground.get_by_role("alert")).to_contain_text("no database named 'trial'")
    follow(playground, "Go to the start")
    expect(playground.locator(".tables .name")).to_have_count(3)


def test_sample_reads_show_as_heat_and_a_refusal_among_the_errors(playground):
    press(playground, "Send sample reads")
    expect(playground.locator(".heat-cards a").first).to_contain_text("501 requests")
    expect(playground.locator("tbody td:first-child")).to_have_count(3)
    send(playground, "Scan", '{"TableName": "Missing"}')
    expect(playground.get_by_role("alert")).to_contain_text("ResourceNotFoundException")
    press(playground, "Close")
    follow(playground, "Recent requests")
    follow(playground, "Errors")
    expect(playground.locator("tbody")).to_contain_text("ScanMissingResourceNotFoundException")


def test_a_file_loads_whole_or_not_at_all(playground):
    def load(text):
        file = {"name": "Towns.csv", "mimeType": "text/csv", "buffer": text.encode()}
        playground.get_by_label("A CSV").set_input_files(file)
        press(playground, "Load")

    press(playground, "Load a file")
    playground.get_by_label("Key").fill("code:N")
    load("code,name\n1,Oslo\nx,Lund\n")
    expect(playground.get_by_role("alert")).to_contain_text("Towns.csv, line 3")
    load("code,name\n2,京都\n")
    expect(playground.get_by_role("dialog")).to_contain_text("Towns.csv is loaded")
    press(playground, "Close")
    follow(playground, "Towns")
    expect(playground.locator(".grid tbody tr")).to_contain_text(["京都"])
    expect(playground.locator(".title")).to_contain_text("1 item")


def test_it_carries_the_licence_of_each_library_in_the_module(playground):
    press(playground, "Licences")
    names = sorted(file.stem for file in (ROOT / "bindings/node/dist/licenses").iterdir())
    expect(playground.locator("dialog summary")).to_have_text(names)
    playground.locator("summary", has_text="simdjson").click()
    expect(playground.locator("details[open] pre")).to_contain_text("Apache")
