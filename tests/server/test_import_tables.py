"""Which table a file's items go to, and what becomes of bad records and repeated keys."""

import json
import resource
import signal
import subprocess
import time

import pytest

from tests.server.import_files import ORDERS, SCHEMA, Importer, items_at, lines, order, write_files
from tests.server.raw_http import succeed

A, B = order("a", 1), order("b", 2)
RETURNS = SCHEMA | {"TableName": "Returns"}
TEMPLATE = """
Parameters:
  Stage: {Type: String, Default: dev}
Resources:
  Orders:
    Type: AWS::DynamoDB::Table
    Properties:
      TableName: !Sub orders-${Stage}
      BillingMode: PAY_PER_REQUEST
      KeySchema: [{AttributeName: id, KeyType: HASH}]
      AttributeDefinitions: [{AttributeName: id, AttributeType: S}]
      TimeToLiveSpecification: {AttributeName: until, Enabled: true}
"""


@pytest.fixture
def remote(run_stator, tmp_path, url):
    return Importer(run_stator, tmp_path, url)


@pytest.fixture
def local(run_stator, tmp_path, start_server):
    return Importer(run_stator, tmp_path, start_server=start_server)


@pytest.fixture(params=["remote", "local"])
def importer(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(
    ("files", "flags", "tables"),
    [
        ({"seed.json": [A], "s.json": SCHEMA}, (), {"Orders": [A]}),
        ({"s.json": SCHEMA, "1.json": [A], "2.json": [B]}, (), {"Orders": [A, B]}),
        ({"s.json": SCHEMA, "seed.json": [A]}, ("--table", "Other"), {"Other": [A]}),
        ({"Sales.v2.json": [A]}, ("--key", "id:S,n:N"), {"Sales": [A]}),
        (
            {"s.json": SCHEMA, "t.json": RETURNS, "returns.json": [A]},
            (),
            {"Orders": [], "Returns": [A]},
        ),
        ({"s.json": SCHEMA, "t.json": RETURNS, "x.json": [A]}, ORDERS[:2], {"Orders": [A]}),
        ({"x.json": {"One": [A], "Two": [B]}}, ORDERS[2:], {"One": [A], "Two": [B]}),
        ({"x.json": {"One": [A], "Orders": [B]}}, ORDERS, {"Orders": [B]}),
        ({"x.json": []}, ORDERS, {"Orders": []}),
    ],
)
def test_items_find_their_table(remote, files, flags, tables):
    remote.succeed(files, *files, *flags)
    assert remote.tables() == tables


@pytest.mark.parametrize(
    ("files", "flags", "cause"),
    [
        ({"x.json": [A]}, (), "x.json: nothing says which table its items are for"),
        ({"x.json": [A]}, ORDERS[:2], "there is no table Orders. Load its schema"),
        ({"s.json": '{\n"TableName": "a"\n"KeySchema": []}'}, (), "line 3: the JSON breaks"),
        ({"x.json": [A]}, (*ORDERS, "--type", "x:N"), "it is for the columns of a CSV file"),
        ({"x.json": [A]}, ("--key", "id"), "each with its type"),
        ({"My Orders (1).json": [A]}, ORDERS[2:], "Give a name with --table"),
        ({"s.json": SCHEMA, "orders.json": [A], "users.json": [B]}, (), "users.json: nothing says"),
        ({"s.json": SCHEMA, "x.json": {"Orders": [A], "Two": [B]}}, (), "there is no table Two"),
        ({"x.json": {"One": [A], "Two": [B]}}, ORDERS, "several tables (One, Two)"),
        ({"s.json": SCHEMA, "t.json": RETURNS}, ("--table", "Other"), "only Orders, Returns"),
        ({"s.json": SCHEMA, "t.json": SCHEMA}, (), "Orders is also defined at s.json"),
        ({"s.json": SCHEMA, "orders.json": [A]}, ("--key", "id:S"), "is id:S,n:N, not id:S"),
        ({"s.yaml": "Resources:\n  Q: {Type: AWS::SQS::Queue}"}, (), "no DynamoDB table"),
    ],
)
def test_a_table_is_never_guessed_from_among_several(remote, files, flags, cause):
    assert cause in remote.refuse(files, *files, *flags)


def test_a_folder_holds_a_template_and_its_items(remote, client):
    files = {"app/template.yaml": TEMPLATE, "app/seed.csv": "id\na\n", "app/README.md": "Hello"}
    done = remote.succeed(files, "--param", "Stage=test", "app", "--param", "Stag=x")
    assert remote.tables() == {"orders-test": [{"id": {"S": "a"}}]}
    assert 'no file has a parameter named "Stag"' in done.stderr
    ttl = client.describe_time_to_live(TableName="orders-test")["TimeToLiveDescription"]
    assert ttl["AttributeName"] == "until"


@pytest.mark.parametrize(
    ("files", "note"),
    [
        ({"d/x.json": {"Users": [A]}}, 'took its items for Orders, though it names "Users"'),
        ({"d/1.json": [A], "d/2.json": [B]}, "2.json: took its items for Orders, the only table"),
        ({"d/feb.txt": "id,n", "d/notes.md": "", "d/old/x": ""}, "passed over d/feb.txt, d/old. "),
    ],
)
def test_what_was_guessed_or_passed_over_is_said(remote, files, note):
    assert note in remote.succeed({"d/s.json": SCHEMA, **files}, "d").stderr


def test_items_may_come_from_a_pipe(importer):
    importer.succeed({}, "-", *ORDERS, input=lines(A, B))
    assert importer.tables() == {"Orders": [A, B]}


def test_an_index_key_takes_its_type_and_is_checked(remote):
    index = {
        "IndexName": "ByRank",
        "KeySchema": [{"AttributeName": "rank", "KeyType": "HASH"}],
        "Projection": {"ProjectionType": "ALL"},
    }
    types = [*SCHEMA["AttributeDefinitions"], {"AttributeName": "rank", "AttributeType": "N"}]
    indexed = SCHEMA | {"GlobalSecondaryIndexes": [index], "AttributeDefinitions": types}
    remote.succeed({"s.json": indexed}, "s.json")
    remote.succeed({"orders.csv": "id,n,Rank\na,1,07\nb,2,\n"}, "orders.csv")
    assert remote.tables() == {"Orders": [A | {"rank": {"N": "7"}}, B]}
    assert "ByRank" in remote.refuse({"orders.json": [order("c", 3, rank="x")]}, "orders.json")
    remote.succeed({"orders.csv": "id (S),n (N),Rank (S)\nc,3,high\n"}, "orders.csv")
    assert remote.tables()["Orders"][-1] == order("c", 3, Rank="high")


@pytest.mark.parametrize("arguments", [("x.json", *ORDERS), ("schema.json", "orders.jsonl")])
def test_an_empty_json_file_is_a_table_with_no_items(importer, arguments):
    done = importer.succeed({"x.json": "", "orders.jsonl": "", "schema.json": SCHEMA}, *arguments)
    assert "the file is empty, so it adds no items" in done.stderr
    assert importer.tables() == {"Orders": []}


@pytest.mark.parametrize(
    ("files", "arguments"),
    [
        ({"model.json": ""}, ["model.json"]),
        ({"schema.json": SCHEMA, "x.json": ""}, ["schema.json", "x.json"]),
        ({"x.csv": ""}, ["x.csv", *ORDERS]),
        ({"dump/schema.json": SCHEMA, "dump/data/0001.json": ""}, ["dump"]),
    ],
)
def test_any_other_empty_file_is_refused(importer, files, arguments):
    assert "the file is empty" in importer.refuse(files, *arguments)


MIXED = lines(A) + '{"id": {"S": "cut\n' + lines(B, order("a", "1.0", x="y"), {"n": {"N": "1"}})


def test_every_bad_record_is_reported_and_nothing_is_written(importer):
    report = importer.refuse({"x.jsonl": MIXED}, "x.jsonl", *ORDERS).splitlines()
    assert report[0].startswith("stator: nothing was written, because of 3 bad records")
    assert report[1:] == [
        "x.jsonl, line 2: the text ends before its JSON is complete",
        'x.jsonl, line 4: duplicate key {id: "a", n: 1}, which line 1 also has',
        'x.jsonl, line 5: the key attribute "id" is missing',
    ]
    assert not (importer.folder / "x.jsonl.rejects.jsonl").exists()


def test_skip_bad_loads_the_rest_and_saves_the_rejects(importer):
    done = importer.succeed({"x.jsonl": MIXED}, "x.jsonl", *ORDERS, "--skip-bad")
    assert "skipped 3 bad records, saved in x.jsonl.rejects.jsonl" in done.stdout
    assert importer.tables() == {"Orders": [A, B]}
    saved = (importer.folder / "x.jsonl.rejects.jsonl").read_text().splitlines()
    rejects = [(each["file"], each["line"], each["record"]) for each in map(json.loads, saved)]
    assert rejects == [("x.jsonl", line, MIXED.splitlines()[line - 1]) for line in (2, 4, 5)]


@pytest.mark.parametrize(("path", "cause"), [("no/such", "No such file"), ("x", "is to be read")])
def test_nothing_is_skipped_unless_it_can_be_saved(remote, path, cause):
    assert cause in remote.refuse({"x": MIXED}, "x", *ORDERS, "--skip-bad", "--rejects", path)
    assert (remote.folder / "x").read_text() == MIXED


def test_a_files_text_cannot_steer_the_terminal(remote):
    report = remote.refuse({"x": 'id,n\na,"\x1b[2J\nb"\n'}, "x", *ORDERS)
    assert "\\u001b[2J\\u000ab" in report
    assert "\x1b" not in report


def test_an_exact_repeat_is_reported_and_kept_once(importer):
    done = importer.succeed({"1": [A], "2": lines(B, A)}, "1", "2", *ORDERS)
    assert '2, line 2: duplicate key {id: "a", n: 1}, which 1, line 2 also has' in done.stderr
    assert done.stdout == "loaded Orders: 2 items; 1 repeat left out\n"


def test_a_duplicate_is_found_however_far_apart(importer):
    rows = [f"k{n},1,{'x' * 400}\n" for n in range(3000)]
    text = "id,n,x\n" + "".join(rows) + "k0,1,other\nk2999,1,other\n"
    report = importer.refuse({"x": text}, "x", *ORDERS)
    assert "2 bad records" in report
    assert 'line 3002: duplicate key {id: "k0", n: 1}, which line 2 also has' in report


def test_a_stored_item_is_replaced_only_on_request(importer):
    importer.succeed({"x": [A, B]}, "x", *ORDERS)
    changed = [A, B | {"x": {"S": "new"}}, order("c", 3)]
    report = importer.refuse({"x": lines(*changed)}, "x", "--table", "Orders")
    assert 'line 2: Orders has a different item with the key {id: "b", n: 2}' in report

    twice = lines(*changed, order("a", 1, x="y"))
    assert "line 4: duplicate" in importer.refuse({"y": twice}, "y", *ORDERS, "--overwrite")
    done = importer.succeed({}, "x", "--table", "Orders", "--overwrite")
    assert done.stdout == "loaded Orders: 2 items, 1 in place of others; 1 already there\n"
    assert importer.tables() == {"Orders": changed}


MANY = [order(f"{n:04}", n, text="x" * 1000) for n in range(1200)]


def test_a_full_disk_leaves_a_data_folder_as_it_was(local):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    local.succeed({"x": [A]}, "x", *ORDERS)
    assert "File too large" in local.refuse({"x": MANY}, "x", *ORDERS, preexec_fn=limit_files)


def test_an_endpoints_passing_troubles_are_waited_out(remote):
    remote.succeed({"x": MANY[:150]}, "x", *ORDERS)
    for kind in ("Throttling", "PartialBatch", "InternalError"):
        for operation in ("BatchGetItem", "BatchWriteItem"):
            fault = {"Kind": kind, "Operation": operation, "Count": 1}
            succeed(remote.url, "Stator.InjectFault", fault)
    done = remote.succeed({"x": MANY[:300]}, "x", *ORDERS)
    assert done.stdout == "loaded Orders: 150 items; 150 already there\n"
    assert items_at(remote.url) == MANY[:300]


def start_slow_import(stator, client, url, folder):
    """Gives the process, once it has written something."""
    client.create_table(**SCHEMA)
    slow = {"Kind": "Latency", "Operation": "BatchWriteItem", "Seconds": 0.6}
    succeed(url, "Stator.InjectFault", slow)
    write_files(folder, {"orders": MANY})
    command = [stator, "import", folder / "orders", "--endpoint", url]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    while process.poll() is None and not client.scan(TableName="Orders", Limit=1)["Items"]:
        time.sleep(0.01)
    return process


def test_an_interrupted_import_resumes(stator, remote, client):
    process = start_slow_import(stator, client, remote.url, remote.folder)
    process.send_signal(signal.SIGINT)
    assert "Run the same command to finish it" in process.communicate()[1]
    assert process.returncode == -signal.SIGINT

    succeed(remote.url, "Stator.ClearFaults", {})
    assert "already there" in remote.succeed({}, "orders").stdout
    assert items_at(remote.url) == MANY


def test_a_failure_midway_says_that_the_import_is_incomplete(stator, remote, client):
    process = start_slow_import(stator, client, remote.url, remote.folder)
    client.delete_table(TableName="Orders")
    report = process.communicate()[1]
    assert process.returncode == 1
    assert "The import is incomplete: at least" in report
    assert "of 1,200 items were written" in report
