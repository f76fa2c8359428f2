"""`stator export`: each format, the way back through `stator import`, and interruptions."""

import csv
import gzip
import io
import json
import stat
import subprocess
import threading
from decimal import Decimal

import pytest

from tests.server.raw_http import succeed
from tests.server.relay import Relay, post, refusal

LONG_NUMBER = "1234567890123456789012345678901234.5678"
ITEMS = [
    {
        "id": {"S": "every type"},
        "at": {"N": "-1"},
        "text": {"S": ' a, "b";\r\n\tc\\ é \U0001f6d2 '},
        "number": {"N": LONG_NUMBER},
        "bytes": {"B": "+/8A"},
        "flag": {"BOOL": False},
        "nothing": {"NULL": True},
        "list": {"L": [{"N": "0.1"}, {"L": []}, {"M": {}}]},
        "map": {"M": {'a"b': {"SS": ["x"]}}},
        "strings": {"SS": ["a", "b"]},
        "numbers": {"NS": ["1.5"]},
        "blobs": {"BS": ["AQ=="]},
    },
    {"id": {"S": "007"}, "at": {"N": "0"}, "text": {"S": ""}, "bytes": {"B": ""}},
    {"id": {"S": "mixed"}, "at": {"N": "2"}, "number": {"S": "12"}, "=a (N)": {"S": "name"}},
    *(
        {"id": {"S": f"{start}SUM(A1)"}, "at": {"N": "3"}}
        for start in ["=", "+", "-", "@", "\t", "\r", "'", "'="]
    ),
]

HIDDEN_FORMULAS = [
    {"id": {"S": f"{n}{text}"}, "at": {"N": "1"}, f"a{text}": {"SS": [text]}}
    for n, text in enumerate([";=1+1", "\t@A1", "\r\n-1", ';"+1"', ";'=1", "; a;'b;"])
]


def keys(partition, sort):
    return [
        {"AttributeName": partition, "KeyType": "HASH"},
        {"AttributeName": sort, "KeyType": "RANGE"},
    ]


TABLE = {
    "TableName": "Things",
    "KeySchema": keys("id", "at"),
    "AttributeDefinitions": [
        {"AttributeName": "id", "AttributeType": "S"},
        {"AttributeName": "at", "AttributeType": "N"},
    ],
    "BillingMode": "PAY_PER_REQUEST",
}


def fill(url, items, **changes):
    table = {**TABLE, **changes}
    succeed(url, "CreateTable", table)
    for item in items:
        succeed(url, "PutItem", {"TableName": table["TableName"], "Item": item})


def in_order(items):
    return sorted(items, key=lambda item: item["id"]["S"])


def scan(url, table="Things"):
    return in_order(succeed(url, "Scan", {"TableName": table})["Items"])


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def items_in(text):
    return in_order(json.loads(line)["Item"] for line in text.splitlines())


@pytest.fixture
def export(run_stator, url, tmp_path):
    def run(*arguments, succeeds=True, source=("--endpoint", url)):
        done = run_stator("export", *source, *arguments, cwd=tmp_path)
        assert done.returncode == (0 if succeeds else 1), done.stderr
        return done

    return run


def test_dynamodb_json_is_a_line_for_each_item(export, url):
    fill(url, ITEMS)
    done = export()
    assert items_in(done.stdout) == in_order(ITEMS)
    assert done.stderr == "exported Things: 11 items\n"


def test_a_data_folder_is_exported_and_compressed(export, start_server, tmp_path):
    server = start_server("--data-dir", tmp_path / "data")
    fill(server.url, ITEMS)
    server.stop()
    export("--table", "Things", "out.json.gz", source=("--data-dir", "data"))
    assert items_in(gzip.decompress((tmp_path / "out.json.gz").read_bytes())) == in_order(ITEMS)
    assert names_in(tmp_path) == ["data", "out.json.gz"]


@pytest.mark.parametrize(
    ("name", "items"),
    [(name, ITEMS) for name in ["out.json", "out.json.gz", "out.csv", "out.csv.gz"]]
    + [(name, []) for name in ["empty.json", "empty.json.gz", "empty.csv"]]
    + [("hidden.csv", HIDDEN_FORMULAS)],
)
def test_import_gives_the_same_items_back(export, run_stator, url, tmp_path, name, items):
    fill(url, items)
    fill(url, [], TableName="Again")
    export(name, "--table", "Things")
    done = run_stator("import", tmp_path / name, "--table", "Again", "--endpoint", url)
    assert done.returncode == 0, done.stderr
    assert scan(url, "Again") == in_order(items)


def test_an_empty_export_comes_through_a_pipe_only_if_that_is_allowed(export, run_stator, url):
    fill(url, [])
    piped = export().stdout
    arguments = ["import", "-", "--table", "Again", "--key", "id:S", "--endpoint", url]
    refused = run_stator(*arguments, input=piped)
    assert refused.returncode == 1
    assert "--allow-empty" in refused.stderr
    done = run_stator(*arguments, "--allow-empty", input=piped)
    assert done.returncode == 0, done.stderr
    assert scan(url, "Again") == []


def test_a_name_in_capitals_chooses_the_format_and_the_compression(export, url, tmp_path):
    fill(url, ITEMS[1:2])
    export("OUT.CSV.GZ")
    assert gzip.decompress((tmp_path / "OUT.CSV.GZ").read_bytes()).startswith("\ufeffid".encode())


def test_plain_json_keeps_every_digit_and_says_what_it_loses(export, url):
    fill(url, ITEMS[:1])
    done = export("--format", "jsonl")
    assert json.loads(done.stdout, parse_float=Decimal) == {
        "id": "every type",
        "at": -1,
        "text": ITEMS[0]["text"]["S"],
        "number": Decimal(LONG_NUMBER),
        "bytes": "+/8A",
        "flag": False,
        "nothing": None,
        "list": [Decimal("0.1"), [], {}],
        "map": {'a"b': ["x"]},
        "strings": ["a", "b"],
        "numbers": [Decimal("1.5")],
        "blobs": ["AQ=="],
    }
    assert "sets as lists" in done.stderr


def test_no_cell_of_csv_is_a_formula(export, url, tmp_path):
    fill(url, ITEMS)
    export("out.csv")
    text = (tmp_path / "out.csv").read_bytes().decode()
    assert text.startswith("\ufeffid (S),at (N),'=a (N) (S),")
    rows = list(csv.reader(io.StringIO(text[1:], newline="")))
    assert {"number (N)", "number (S)"} <= set(rows[0])
    assert [cell for row in rows for cell in row if cell.startswith(tuple("=+-@\t\r"))] == ["-1"]
    assert {"'=SUM(A1)", "''=SUM(A1)", "007"} <= {row[0] for row in rows}


@pytest.mark.parametrize("separator", ";\t")
def test_no_cell_is_a_formula_where_a_spreadsheet_splits_at_another_sign(export, url, separator):
    fill(
        url,
        [*HIDDEN_FORMULAS, {"id": {"S": "5+A1"}, "at": {"N": "-1"}}],
        KeySchema=keys("at", "id"),
    )
    rows = csv.reader(io.StringIO(export("--format=csv").stdout), delimiter=separator)
    assert [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))] == []


def test_a_guarded_negative_key_is_imported_as_a_number(export, run_stator, url, tmp_path):
    fill(url, ITEMS, KeySchema=keys("at", "id"))
    fill(url, [], TableName="Again")
    export("out.csv", "--table", "Things")
    done = run_stator("import", tmp_path / "out.csv", "--table", "Again", "--endpoint", url)
    assert scan(url, "Again") == in_order(ITEMS), done.stderr


def test_csv_says_which_numbers_a_spreadsheet_would_change(export, url):
    fill(url, [*ITEMS[:2], {"id": {"S": "0.5"}, "at": {"N": "1" + "0" * 20}}])
    assert "digits after the 15th, in 2 cells" in export("--format=csv").stderr


def test_no_file_of_a_data_folder_is_overwritten(export, start_server, tmp_path):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.glob("data/**/*") if path.is_file()}

    server = start_server("--data-dir", tmp_path / "data")
    for path in ["", "/db/named"]:
        fill(server.url + path, ITEMS)
        post(server.url + path, "Stator.Checkpoint", {})
    server.stop()
    before = contents()
    (tmp_path / "link").symlink_to(min(before))
    for target in [*before, "link", "data/new.json"]:
        refused = export(target, source=("--data-dir", "data"), succeeds=False)
        assert "it is in a data folder" in refused.stderr
    assert contents() == before


@pytest.mark.parametrize("as_aws", [False, True])
def test_an_export_under_writes_is_a_snapshot_or_says_that_it_is_not(export, url, as_aws):
    def rewrite_all(operation, request):
        for item in ITEMS if operation == "Scan" else []:
            succeed(url, "PutItem", {"TableName": "Things", "Item": {**item, "new": {"N": "1"}}})

    fill(url, ITEMS)
    with Relay(url, rewrite_all, as_aws=as_aws) as relay:
        done = export(source=("--endpoint", relay.url))
    assert (items_in(done.stdout) != in_order(ITEMS)) == ("no snapshot" in done.stderr) == as_aws
    assert len(relay.requests("Release")) == (not as_aws)


def test_csv_says_what_a_spreadsheet_cannot_hold(export, url):
    fill(url, [{**ITEMS[1], "fits": {"S": "é" * 32767}, "long": {"S": "a" * 32768}}])
    assert "a spreadsheet will cut 1 cell of" in export("--format", "csv").stderr
    wide = {f"a{number}": {"NULL": True} for number in range(16384)}
    fill(url, [{**ITEMS[1], **wide}], TableName="Wide")
    assert "16,384 columns" in export("--format=csv", "--table=Wide", succeeds=False).stderr


def test_a_workbench_model_holds_all_tables_and_loads_again(export, start_server, url, tmp_path):
    units = {"ProvisionedThroughput": {"ReadCapacityUnits": 3, "WriteCapacityUnits": 4}}
    projection = {"ProjectionType": "INCLUDE", "NonKeyAttributes": ["text"]}
    index = {"IndexName": "ByTime", "KeySchema": keys("at", "id"), "Projection": projection}
    compound = [{**key, "KeyType": "HASH"} for key in keys("at", "id")]
    indexes = [index, {**index, "IndexName": "Compound", "KeySchema": compound}]
    fill(url, ITEMS, GlobalSecondaryIndexes=indexes)
    fill(url, ITEMS[1:2], TableName="Other", BillingMode="PROVISIONED", **units)
    said = export("model.json", "--format", "workbench").stderr
    assert "the index Compound of Things is left out" in said

    assert json.loads((tmp_path / "model.json").read_text())["DataModel"][0][
        "NonKeyAttributes"
    ] == [
        {"AttributeName": "bytes", "AttributeType": "B"},
        {"AttributeName": "text", "AttributeType": "S"},
    ]
    again = start_server("--load", tmp_path / "model.json")
    assert (scan(again.url), scan(again.url, "Other")) == (in_order(ITEMS), ITEMS[1:2])
    things, other = (
        again.client().describe_table(TableName=n)["Table"] for n in ["Things", "Other"]
    )
    (loaded,) = things["GlobalSecondaryIndexes"]
    assert index.items() <= loaded.items()
    assert units["ProvisionedThroughput"].items() <= other["ProvisionedThroughput"].items()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["out.json"], "Choose it with --table: Other, Things"),
        (["out.json", "--table", "Typo"], "Typo"),
        (["--table", "Things", "--resume"], "only an export to a file can be resumed"),
        (["--table", "Things", "none/out.json"], "No such file or directory"),
        (["--table", "Things", "out.xlsx"], "end the name in .csv"),
        (["--table", "Things", "."], ".: Is a directory"),
        (["--table", "Things", "/dev/full"], "/dev/full: No space left on device"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing(export, url, tmp_path, arguments, message):
    fill(url, ITEMS[:1])
    fill(url, [], TableName="Other")
    assert message in export(*arguments, succeeds=False).stderr
    assert names_in(tmp_path) == []


def test_a_replaced_file_keeps_its_link_and_its_privacy(export, url, tmp_path):
    fill(url, ITEMS[:1])
    (tmp_path / "private.json").touch(mode=0o600)
    (tmp_path / "link.json").symlink_to("private.json")
    export("link.json")
    assert items_in((tmp_path / "private.json").read_text()) == ITEMS[:1]
    assert stat.S_IMODE((tmp_path / "private.json").stat().st_mode) == 0o600


class RationedRelay(Relay):
    """Gives pages of two items. Scans beyond `scans_left` wait for `may_refuse`, and then fail."""

    def __init__(self, upstream, scans):
        super().__init__(upstream, self._ration)
        self.source = ("--endpoint", self.url)
        self.scans_left = scans
        self.ran_out = threading.Event()
        self.may_refuse = threading.Event()
        self.may_refuse.set()

    def _ration(self, operation, request):
        if operation != "Scan":
            return None
        if self.scans_left == 0:
            self.ran_out.set()
            self.may_refuse.wait()
            return refusal("AccessDeniedException")
        self.scans_left -= 1
        request["Limit"] = 2
        return None


MANY = [{"id": {"S": f"{n:02}"}, "at": {"N": "1"}, "pad": {"S": "x" * 9000}} for n in range(80)]


@pytest.fixture
def relay(url):
    """An endpoint with the items MANY, which stops answering scans half way."""
    fill(url, MANY)
    with RationedRelay(url, scans=24) as server:
        yield server


@pytest.mark.parametrize("form", ["dynamodb-json", "csv"])
def test_a_failed_export_keeps_the_old_file_and_is_resumed(export, relay, tmp_path, form):
    (tmp_path / "out").write_text("old")
    assert "--resume" in export("out", "--format", form, source=relay.source, succeeds=False).stderr
    assert (tmp_path / "out").read_text() == "old"
    other = export("out", "--format=jsonl", "--resume", source=relay.source, succeeds=False)
    assert "it is of another export" in other.stderr

    # Too few scans to start again, which takes over 40.
    relay.scans_left = 36
    done = export("out", "--format", form, "--resume", source=relay.source)
    assert "exported Things: 80 items" in done.stderr
    assert names_in(tmp_path) == ["out"]
    whole = export("--format", form).stdout
    assert sorted((tmp_path / "out").read_text().splitlines()) == sorted(whole.splitlines())


@pytest.mark.parametrize("is_dropped", [False, True])
def test_a_resumed_export_is_all_from_one_snapshot(export, relay, url, tmp_path, is_dropped):
    export("out", source=relay.source, succeeds=False)
    for item in MANY[1:]:
        succeed(
            url, "DeleteItem", {"TableName": "Things", "Key": {"id": item["id"], "at": item["at"]}}
        )
    if is_dropped:
        post(url, relay.headers[-1]["X-Amz-Target"].replace("Scan", "Release"), {})
    relay.scans_left = 100
    assert ("started again" in export("out", "--resume", source=relay.source).stderr) == is_dropped
    assert items_in((tmp_path / "out").read_text()) == (MANY[:1] if is_dropped else MANY)


def test_an_export_is_not_resumed_from_lines_that_were_cut(export, relay, tmp_path):
    export("out", source=relay.source, succeeds=False)
    (tmp_path / "out.partial").write_text("")
    refused = export("out", "--resume", source=relay.source, succeeds=False)
    assert "out.partial: it is shorter than the export left it" in refused.stderr


def test_a_killed_export_leaves_no_file_and_is_resumed(export, stator, relay, tmp_path):
    relay.may_refuse.clear()
    with subprocess.Popen([stator, "export", "out", *relay.source], cwd=tmp_path) as process:
        try:
            assert relay.ran_out.wait(30)
            assert "another export is writing it" in export("out", succeeds=False).stderr
        finally:
            process.kill()
            process.wait()
            relay.may_refuse.set()
    assert not (tmp_path / "out").exists()
    with (tmp_path / "out.partial").open("a") as partial:
        partial.write('{"Item": {"torn')

    relay.scans_left = 100
    assert "resumed Things after" in export("out", "--resume", source=relay.source).stderr
    assert items_in((tmp_path / "out").read_text()) == MANY


def test_a_failed_export_to_a_pipe_ends_inside_an_item(export, relay):
    last_line = export(source=relay.source, succeeds=False).stdout.splitlines()[-1]
    with pytest.raises(json.JSONDecodeError):
        json.loads(last_line)
