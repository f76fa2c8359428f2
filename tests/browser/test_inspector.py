"""The inspector, as a person uses it."""

import uuid
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.using import figures, follow, press, visit
from tests.server.inspector.asking import THINGS, key, make_things, put_all, thing
from tests.server.raw_http import succeed

EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = "<img src=x onerror=alert(1)>&amp;?#'\""
LONG_NUMBER = "12345678901234567890123456789012345678"


@pytest.fixture
def examples(start_server):
    return start_server("--load", EXAMPLES)


def test_a_design_is_seen_by_partition_through_an_index_and_as_entities(page, examples):
    page.goto(f"{examples.url}/ui/")
    follow(page, "Payroll")
    expect(page.locator(".grid tbody th .key")).to_have_count(3)
    follow(page, "Inverted")
    expect(page.locator(".grid thead")).to_contain_text("Partition keySK")
    follow(page, "METADATA")
    expect(page.locator(".sort")).to_have_text(["EMPLOYER#34", "EMPLOYER#71", "EMPLOYER#8"])
    page.reload()
    expect(page.locator(".sort")).to_have_count(3)
    follow(page, "Entities")
    expect(page.locator(".collection").first).to_contain_text("PAYRUN#{date}")


def test_pages_turn_by_keyboard(page, url):
    make_things(url, [thing("a", i) for i in range(250)])
    visit(page, url, "items", "&key=a")
    page.get_by_role("link", name="Next page").focus()
    for first in ["item#00100", "item#00200"]:
        page.keyboard.press("Enter")
        expect(page.locator(".sort").first).to_have_text(first)
    expect(page.locator(".pager")).to_contain_text("Page 3. Items 201 to 250 of 250.")
    expect(page.locator("#next")).to_be_focused()
    follow(page, "Previous page")
    expect(page.locator(".sort").first).to_have_text("item#00100")


def test_lists_and_screens_refresh_and_keep_the_focus_and_what_is_typed(page, url):
    make_things(url, [thing("a", "x", note="before")])
    visit(page, url, "items")
    for control, note in [(".sort button", "second"), ("tbody th a", "third")]:
        page.locator(control).first.focus()
        put_all(url, [thing("a", "x", note=note)])
        expect(page.locator(".grid")).to_contain_text(note)
        expect(page.locator(control).first).to_be_focused()

    page.get_by_label("pk").fill("half typed")
    make_things(url, TableName="Zebras")
    expect(page.get_by_role("link", name="Zebras")).to_be_visible()
    expect(page.get_by_label("pk")).to_have_value("half typed")


def test_an_item_opens_with_nested_values_indented_and_as_json(page, url):
    make_things(url, [thing("a", "x") | {"m": {"M": {"l": {"L": [{"B": "AQI="}, {"N": "1"}]}}}}])
    visit(page, url, "items")
    press(page, "x")
    dialog = page.get_by_role("dialog")
    indented = "{\n  l: [\n    binary(AQI=),\n    1\n  ]\n}"
    assert dialog.locator("td").last.text_content() == indented
    dialog.get_by_text("As DynamoDB's JSON").click()
    expect(dialog.get_by_text('{"B": "AQI="}')).to_be_visible()


def test_a_fork_shows_its_changes_against_its_parent(page, server, url):
    make_things(url, [thing("a", "edited", n=1), thing("a", "gone"), thing("a", "same")])
    name = uuid.uuid4().hex
    succeed(url, "Stator.Fork", {"Name": name})
    fork = f"{server.url}/db/{name}"
    visit(page, fork, "changes")
    expect(page.locator("main")).to_contain_text("No item differs")
    succeed(fork, "DeleteItem", {"TableName": "Things", "Key": thing("a", "gone")})
    put_all(fork, [thing("a", "edited", n=2)] + [thing("a", i) for i in range(100)])
    expect(page.locator(".pager")).to_contain_text("Items 1 to 100 of 102")
    expect(page.locator("tbody tr").nth(0)).to_have_text("changedThingsaeditedn12")
    expect(page.locator("tbody tr").nth(1)).to_have_text("deletedThingsagone")
    follow(page, "Next page")
    expect(page.locator("tbody .tag")).to_have_text(["added", "added"])


def test_fork_makes_a_copy_and_never_replaces_one(page, url):
    make_things(url, [thing("a", "x")])
    visit(page, url, "items", "&key=a")
    press(page, "Fork")
    page.get_by_label("Name").fill(url.rpartition("/")[2])
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("already")
    page.get_by_label("Name").fill(name := uuid.uuid4().hex)
    page.keyboard.press("Enter")
    expect(page.locator("#database")).to_have_value(name)
    expect(page.get_by_label("pk")).to_have_value("a")
    expect(page.locator(".sort")).to_have_text(["x"])


def test_text_stays_text_and_numbers_keep_their_digits(page, url):
    item = thing(MARKUP, MARKUP, rank=int(LONG_NUMBER), **{MARKUP: MARKUP, "__proto__": "own"})
    make_things(url, [item, thing(MARKUP, "b")])
    succeed(url, "GetItem", {"TableName": "Things", "Key": thing(MARKUP, MARKUP)})
    visit(page, url, "items")
    follow(page, MARKUP)
    expect(page.get_by_label("pk")).to_have_value(MARKUP)
    press(page, MARKUP)
    expect(page.get_by_role("dialog").locator("td:last-child")).to_have_text(
        [MARKUP, MARKUP, MARKUP, "own", LONG_NUMBER]
    )
    page.keyboard.press("Escape")
    for screen in ["B+tree", "Heat", "Entities"]:
        follow(page, screen)
        expect(page.locator(".tabs [aria-current]")).to_have_text(screen)
        expect(page.locator("main")).to_contain_text("<img src=x")
        expect(page.locator("main img")).to_have_count(0)

    visit(page, url, "query", f"&run=1&where=rank&type=N&value={LONG_NUMBER}")
    expect(figures(page)).to_have_text(["Scan", "None", "2", "1", "0.5"])


def test_the_form_and_partiql_show_what_a_read_cost(page, examples):
    visit(page, examples.url, "query", "&table=Payroll")
    page.get_by_label("PK").fill("EMPLOYER#71")
    page.get_by_label("SK").fill("PAYRUN#")
    press(page, "Add a filter")
    page.keyboard.type("status")
    page.get_by_label("Value").fill("FINAL")
    page.keyboard.press("Enter")
    expect(figures(page)).to_have_text(["Query", "None", "3", "2", "0.5"])

    follow(page, "PartiQL")
    box = page.get_by_label("PartiQL statement")
    box.fill("SELECT PK FROM Payroll.Inverted WHERE SK = 'METADATA'")
    box.press("Control+Enter")
    expect(figures(page)).to_have_text(["Query", "Inverted", "3", "3", "0.5"])


def test_each_attribute_of_a_sort_key_has_its_own_test(page, url):
    schema = [*key("colour rank"), {"AttributeName": "sk", "KeyType": "RANGE"}]
    index = THINGS["GlobalSecondaryIndexes"][0] | {"KeySchema": schema}
    items = [thing("a", i, colour="red", rank=i % 2) for i in range(10)]
    make_things(url, items, GlobalSecondaryIndexes=[index])
    visit(page, url, "query", "&index=ByColour&key=red")
    page.get_by_label("rank").fill("1")
    page.get_by_label("sk").fill("item#00002")
    page.get_by_label("Test").last.select_option("between")
    page.get_by_label("Upper bound").last.fill("item#00006")
    page.keyboard.press("Enter")
    expect(page.locator(".sort")).to_have_text(["1item#00003", "1item#00005"])


def test_what_is_missing_is_named(page, start_server):
    server = start_server()
    page.goto(f"{server.url}/ui")
    expect(page.locator("main")).to_contain_text("This database has no tables")
    make_things(server.url)
    for fragment, words in {
        "items": "This table is empty",
        "items?db=gone": "no database named 'gone'",
        "items?table=Gone": "no table named 'Gone'",
        "tree?writes=[": "This link is damaged",
    }.items():
        page.goto(f"{server.url}/ui#{fragment}")
        expect(page.locator("main")).to_contain_text(words)
    assert server.stop() == 0
    expect(page.get_by_role("alert")).to_contain_text("Stator does not answer")


def test_every_screen_fits_a_phone_and_follows_the_theme(page, examples):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    visit(page, examples.url, "requests")
    follow(page, "Payroll")
    for screen in ["Entities", "Query", "Heat", "B+tree", "Items"]:
        follow(page, screen)
        expect(page.locator(".tabs [aria-current]")).to_have_text(screen)
        assert page.locator("body").evaluate("body => body.scrollWidth") == 360, screen

    dark = page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")
    press(page, "Theme: system")
    page.reload()
    expect(page.locator("#theme")).to_have_text("Theme: light")
    expect(page.locator("body")).not_to_have_css("background-color", dark)
