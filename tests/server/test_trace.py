"""Recording a trace with `stator serve --record`, and replaying one with `stator lab --trace`."""

import json
import random
import re
from decimal import Decimal
from pathlib import Path

import pytest

from tests.server.raw_http import call, succeed

ROOT = Path(__file__).parent.parent.parent


def table(name, index=None):
    """On demand, and keyed by id. The index is of the attribute `state`."""

    def key(*names):
        kinds = zip(names, ("HASH", "RANGE"), strict=False)
        return [{"AttributeName": each, "KeyType": kind} for each, kind in kinds]

    names = ["id", "state"] if index else ["id"]
    request = {
        "TableName": name,
        "KeySchema": key("id"),
        "AttributeDefinitions": [{"AttributeName": each, "AttributeType": "S"} for each in names],
        "BillingMode": "PAY_PER_REQUEST",
    }
    if index:
        everything = {"ProjectionType": "ALL"}
        request["GlobalSecondaryIndexes"] = [
            {"IndexName": index, "KeySchema": key("state", "id"), "Projection": everything}
        ]
    return request


def item(kilobytes=0, **strings):
    padding = {"pad": "x" * 1024 * kilobytes} if kilobytes else {}
    return {name: {"S": str(value)} for name, value in (strings | padding).items()}


def line(time, operation, request):
    return json.dumps({"time": time, "operation": operation, "request": request})


def put(time, **attributes):
    return line(time, "PutItem", {"TableName": "Orders", "Item": item(**attributes)})


ORDERS = line(0, "CreateTable", table("Orders", "ByState"))


@pytest.fixture
def trace(tmp_path):
    return tmp_path / "trace.jsonl"


@pytest.fixture
def replay(run_stator, trace):
    def run(*flags, lines=None):
        if lines:
            trace.write_text("\n".join(lines))
        result = run_stator("lab", "--trace", trace, "--json", *flags)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    return run


def mixed_request(dice):
    """Most change an indexed attribute of a large item, and the index cannot keep up."""
    key = item(id=dice.randrange(60))
    state = item(**{":state": dice.choice(["NEW", "NEW", "PAID"])})
    naming = {"ExpressionAttributeNames": {"#s": "state"}, "ExpressionAttributeValues": state}
    update = {"TableName": "Orders", "Key": key, "UpdateExpression": "SET #s = :state", **naming}
    order = {"TableName": "Orders", "Item": key | item(60, state="NEW", n=dice.randrange(2))}
    event = {"TableName": "Events", "Item": item(2, id=dice.random())}
    query = {"TableName": "Orders", "IndexName": "ByState", "KeyConditionExpression": "#s = :state"}
    batch = {"Events": [{"PutRequest": {"Item": event["Item"]}}, {"DeleteRequest": {"Key": key}}]}
    return dice.choice(
        [
            ("PutItem", order),
            ("PutItem", order),
            ("UpdateItem", update),
            ("UpdateItem", update | {"ConditionExpression": "#s <> :state"}),
            ("GetItem", {"TableName": "Orders", "Key": key, "ConsistentRead": True}),
            ("Query", query | naming | {"Limit": 2, "Select": "COUNT"}),
            ("Scan", {"TableName": "Events", "Select": "COUNT"}),
            ("BatchWriteItem", {"RequestItems": batch}),
            ("TransactWriteItems", {"TransactItems": [{"Put": event}, {"Update": update}]}),
        ]
    )


def test_the_lab_charges_and_throttles_what_the_server_does(start_server, trace, replay):
    url = start_server("--capacity", "aws", "--record", trace).url
    succeed(url, "Stator.FreezeClock")
    succeed(url, "CreateTable", table("Orders", "ByState"))
    succeed(url, "CreateTable", table("Events"))
    dice = random.Random(1)
    throttled = 0
    for _ in range(900):
        succeed(url, "Stator.AdvanceClock", {"Seconds": 0.01})
        operation, request = mixed_request(dice)
        throttled += "Throttling" in json.dumps(call(url, operation, request))
    asked = [each["Traffic"] for each in succeed(url, "Stator.Stats")["KeyStats"]]

    aws = replay()["runs"][0]["aws"]
    assert throttled > 100
    assert aws["total"]["throttled"] == throttled
    assert aws["total"]["admitted"] == 900 - throttled
    for lane in ("read", "write"):
        kinds = aws["requests"].values()
        units = sum(k[f"{lane}_units_each"] * (k["admitted"] + k["throttled"]) for k in kinds)
        assert units == pytest.approx(sum(t[f"{lane.title()}Units"] for t in asked), abs=0.1)
    assert aws["bottleneck"]["resource"] == "ByState"
    assert aws["bottleneck"]["key"] == "NEW"


def test_equal_steps_of_the_clock_are_equal_in_a_recording(start_server, trace):
    url = start_server("--record", trace).url
    succeed(url, "Stator.FreezeClock")
    succeed(url, "CreateTable", table("Events"))
    for _ in range(10):  # From each tenth of a microsecond.
        succeed(url, "Stator.AdvanceClock", {"Seconds": 1e-7})
        for _ in range(20):
            succeed(url, "Stator.AdvanceClock", {"Seconds": 0.01})
            succeed(url, "Scan", {"TableName": "Events"})
    _, *scans = trace.read_text().splitlines()
    times = [json.loads(each, parse_float=Decimal)["time"] for each in scans]
    steps = {times[n] - times[n - 1] for n in range(200) if n % 20}
    assert steps == {Decimal("0.01")}


def test_a_replay_is_the_same_whenever_its_trace_began(replay):
    # Each write leaves a debt that is paid off exactly as a later one comes.
    limited = table("Orders") | {"OnDemandThroughput": {"MaxWriteRequestUnits": 100}}

    def admitted(start):
        writes = [put(round(start + n / 100, 6), id=n, kilobytes=n % 7) for n in range(600)]
        report = replay(lines=[line(start, "CreateTable", limited), *writes])
        return report["runs"][0]["aws"]["total"]["admitted"]

    from_zero = admitted(0)
    assert from_zero < 600
    assert {admitted(1_772_357_400.000001 + n / 7) for n in range(3)} == {from_zero}


def test_a_recording_defines_loaded_tables_and_leaves_out_invalid_requests(start_server, trace):
    client = start_server("--load", ROOT / "examples/audit.json", "--record", trace).client()
    with pytest.raises(client.exceptions.ClientError):
        client.get_item(TableName="Audit", Key=item(wrong="key"))
    client.list_tables()
    client.scan(TableName="Audit")
    definition, scan = map(json.loads, trace.read_text().splitlines())
    assert definition["operation"] == "CreateTable"
    assert len(definition["request"]["GlobalSecondaryIndexes"]) == 3
    assert (scan["operation"], scan["request"]) == ("Scan", {"TableName": "Audit"})


def test_a_recording_replaces_no_other_kind_of_file(run_stator, trace):
    trace.write_text("my notes")
    assert "it is not a trace" in run_stator("serve", "--port", 0, "--record", trace).stderr
    assert trace.read_text() == "my notes"


def test_scaling_keeps_a_hot_key_hot_and_widens_the_rest(replay):
    def lines(state_of):
        return [ORDERS, *(put(n / 20, id=n, state=state_of(n)) for n in range(200))]

    assert replay(lines=lines(lambda _: "NEW"))["findings"] == []
    report = replay("--scale", 80)
    scaled, remedied = (run["aws"] for run in report["runs"])
    assert scaled["total"]["admitted"] + scaled["total"]["throttled"] == 200 * 80
    assert [(key["resource"], key["key"]) for key in scaled["hot_keys"]] == [("ByState", "NEW")]
    assert scaled["resources"][0]["writes"]["throttled"] == 0
    assert remedied["total"]["throttled"] == 0
    assert any("That finds 1 partition key." in note for note in report["notes"])
    assert replay("--scale", 80, lines=lines(lambda n: n))["findings"] == []


def test_the_report_says_which_key_was_hot_and_when(replay):
    def burst(start, key):
        return [put(start + n / 50, id=key, kilobytes=50) for n in range(200)]

    lines = [ORDERS, put(1000, id=0), *burst(1020, "early"), *burst(1060, "late")]
    hot = replay(lines=lines)["runs"][0]["aws"]["hot_keys"]
    assert [(key["key"], int(key["from_seconds"]), int(key["until_seconds"])) for key in hot] == [
        ("early", 20, 23),
        ("late", 60, 63),
    ]


def test_tables_and_items_come_from_files_that_import_reads(replay, tmp_path):
    orders = tmp_path / "orders.csv"
    orders.write_text(f"id,pad\na,{'x' * 9000}\n")
    get = line("2026-03-01 09:30:00", "GetItem", {"TableName": "Orders", "Key": item(id="a")})
    report = replay("--load", orders, "--table", "Orders", "--key", "id:S", lines=[get])
    assert report["runs"][0]["aws"]["requests"]["GetItem Orders"]["read_units"] == 1.5


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"time": 101, "operation": "Put', "one JSON object on each line"),
        ('{"operation": "Scan", "request": {}}', 'there is no "time"'),
        (line(1_772_357_400_000, "Scan", {}), "not milliseconds"),
        (line(1, "Scan", {}), "Sort the trace by time"),
        ('{"time": 101, "operation": "Scan"}', 'there is no "request"'),
        (line(101, "Skan", {}), 'no operation "Skan"'),
        (line(101, "Scan", {"TableName": "Other"}), "a table that is not defined"),
    ],
)
def test_a_bad_line_is_reported_with_its_number_and_cause(run_stator, trace, bad, cause):
    trace.write_text("\n".join([ORDERS, put(100, id=1), "", bad, put(102, id=2)]))
    result = run_stator("lab", "--trace", trace)
    assert (result.returncode, result.stdout) == (1, "")
    assert re.search(f"trace.jsonl, line 4: .*{cause}", result.stderr)


def test_a_request_that_dynamodb_refuses_is_left_out_and_named(replay):
    report = replay(lines=[ORDERS, put(0, id=1), put(20, wrong="key")])
    assert report["runs"][0]["aws"]["total"]["admitted"] == 1
    assert re.search("1 request.*line 3: .*Missing the key id", report["notes"][0])


def test_transactions_conflict_only_if_their_times_overlap(replay):
    def conflicts(gap):
        request = {"TransactItems": [{"Put": {"TableName": "Orders", "Item": item(id=1)}}]}
        lines = [line(n * gap, "TransactWriteItems", request) for n in range(10)]
        return replay(lines=[ORDERS, *lines])["runs"][0]["aws"]["total"]["conflicts"]

    assert [conflicts(gap) for gap in (0, 0.003, 0.01)] == [0, 5, 0]
