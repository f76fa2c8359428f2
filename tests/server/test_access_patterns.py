"""What a server keeps of the requests that it has answered, and what `stator map` makes of it."""

import json

import pytest

from tests.server.raw_http import call, error_of, succeed

SHOP = {"TableName": "Shop"}


def strings(**values):
    return {name: {"S": value} for name, value in values.items()}


def values(**given):
    return {"ExpressionAttributeValues": {f":{n}": {"S": value} for n, value in given.items()}}


def key(order=1):
    return strings(PK="USER#1", SK=f"ORDER#{order}")


def make_shop(url):
    """Ten orders of one user, of which one is open."""

    def schema(*names):
        kinds = zip(names, ["HASH", "RANGE"], strict=False)
        return [{"AttributeName": name, "KeyType": kind} for name, kind in kinds]

    indexes = [
        {"IndexName": index, "KeySchema": schema(name), "Projection": {"ProjectionType": "ALL"}}
        for index, name in [("ByState", "phase"), ("BySK", "SK")]
    ]
    attributes = [{"AttributeName": n, "AttributeType": "S"} for n in ["PK", "SK", "phase"]]
    table = {"KeySchema": schema("PK", "SK"), "AttributeDefinitions": attributes}
    table |= {"BillingMode": "PAY_PER_REQUEST", "GlobalSecondaryIndexes": indexes}
    succeed(url, "CreateTable", SHOP | table)
    items = [key(n) | strings(phase="open" if n == 0 else "sent") for n in range(10)]
    puts = [{"PutRequest": {"Item": item}} for item in items]
    succeed(url, "BatchWriteItem", {"RequestItems": {"Shop": puts}})


@pytest.fixture
def shop(url):
    make_shop(url)
    return url


def seen(url):
    """Each pattern but the fixture's own, as one line."""
    lines = []
    for pattern in succeed(url, "Stator.Private.AccessPatterns")["AccessPatterns"]:
        shape = [pattern[n] for n in ["IndexName", "KeyCondition", "Filter"] if n in pattern]
        counts = "{Requests}x {ItemsRead}>{ItemsReturned}".format(**pattern)
        lines.append(
            " | ".join([pattern["Operation"], *shape, *["scan"] * pattern["Scan"], counts])
        )
    return [line for line in lines if line != "BatchWriteItem | 1x 0>0"]


def query(condition, **more):
    return "Query", SHOP | {"KeyConditionExpression": condition} | more


def statement(text, *parameters):
    given = {"Parameters": [{"S": each} for each in parameters]} if parameters else {}
    return "ExecuteStatement", {"Statement": text} | given


def legacy(operator, value):
    return {"ComparisonOperator": operator, "AttributeValueList": [{"S": value}]}


BY_KEY = "PK = USER#? AND SK = ORDER#?"
OPEN_ORDERS = query("PK = :u", FilterExpression="phase = :p", **values(u="USER#1", p="open"))
NESTED = "a.b[1] IN (:x, :y) AND NOT (size(c) > :x OR d BETWEEN :x AND :y) AND (e = :x OR f = :y)"
NESTED_SHAPE = "a.b[?] IN (?) AND NOT (size(c) > ? OR d BETWEEN ? AND ?) AND (e = ? OR f = ?)"
SELECT_ONE = "SELECT * FROM Shop WHERE PK = 'USER#1' AND SK = 'ORDER#{}'"

CASES = {
    "reads by key, found or not": (
        [("GetItem", SHOP | {"Key": key(n)}) for n in (1, 2, 99)],
        [f"GetItem | {BY_KEY} | 3x 2>2"],
    ),
    "keys with other labels": (
        [("GetItem", SHOP | {"Key": strings(PK="USER#1", SK=sk)}) for sk in ("CART#1", "ME")],
        [f"GetItem | PK = USER#? AND SK = {sk} | 1x 0>0" for sk in ("?", "CART#?")],
    ),
    "writes": (
        [("PutItem", SHOP | {"Item": key() | strings(note="x")})]
        + [(name, SHOP | {"Key": key()}) for name in ("UpdateItem", "DeleteItem")],
        [f"{verb}Item | {BY_KEY} | 1x 0>0" for verb in ("Delete", "Put", "Update")],
    ),
    "one query in three spellings": (
        [
            query("PK = :u AND begins_with(SK, :s)", **values(u="USER#1", s="ORDER#")),
            query(
                "begins_with(#s,:a) and #p=:b",
                ExpressionAttributeNames={"#p": "PK", "#s": "SK"},
                **values(a="ORDER#3", b="USER#1"),
            ),
            (
                "Query",
                SHOP
                | {
                    "KeyConditions": {
                        "PK": legacy("EQ", "USER#2"),
                        "SK": legacy("BEGINS_WITH", "ORDER#"),
                    }
                },
            ),
        ],
        ["Query | PK = USER#? AND begins_with(SK, ORDER#?) | 3x 11>11"],
    ),
    "one spelling of two filters": (
        [
            (
                "Scan",
                SHOP
                | {
                    "FilterExpression": "attribute_exists(#a)",
                    "ExpressionAttributeNames": {"#a": name},
                },
            )
            for name in ("gone", "phase")
        ],
        [
            "Scan | attribute_exists(gone) | scan | 1x 10>0",
            "Scan | attribute_exists(phase) | scan | 1x 10>10",
        ],
    ),
    "a filter": ([OPEN_ORDERS] * 2, ["Query | PK = USER#? | phase = ? | 2x 20>2"]),
    "a nested filter": (
        [
            (
                "Scan",
                SHOP | {"FilterExpression": NESTED} | values(x="1", y="2"),
            )
        ],
        [f"Scan | {NESTED_SHAPE} | scan | 1x 10>0"],
    ),
    "an index": (
        [query("phase = :p", IndexName="ByState", **values(p="sent"))],
        ["Query | ByState | phase = ? | 1x 9>9"],
    ),
    "a table named by its ARN": (
        [
            ("Scan", {"TableName": name})
            for name in ("Shop", "arn:aws:dynamodb:us-east-1:123456789012:table/Shop")
        ],
        ["Scan | scan | 2x 20>20"],
    ),
    "statements with literals or parameters": (
        [statement(SELECT_ONE.format(n)) for n in (1, 2)]
        + [statement("SELECT * FROM Shop WHERE PK = ? AND SK = ?", "USER#1", "ORDER#3")],
        [f"ExecuteStatement SELECT | {BY_KEY} | 3x 3>3"],
    ),
    "a SELECT's key and filter": (
        [statement("SELECT * FROM Shop WHERE phase = 'open' AND PK IN ['USER#1'] AND SK <> 'x'")],
        ["ExecuteStatement SELECT | PK IN (USER#?) | phase = ? AND SK <> ? | 1x 10>1"],
    ),
    "a SELECT that scans, and one of an index": (
        [
            statement(f"-- it's\nSELECT * FROM {source} WHERE phase = 'open'")
            for source in ("Shop", "Shop.ByState")
        ],
        [
            "ExecuteStatement SELECT | phase = ? | scan | 1x 10>1",
            "ExecuteStatement SELECT | ByState | phase = ? | 1x 1>1",
        ],
    ),
    "statements that write": (
        [
            statement("INSERT INTO Shop VALUE {'PK': 'USER#2', 'SK': 'ORDER#1'}"),
            statement("DELETE FROM Shop WHERE PK = 'USER#1' AND SK = 'ORDER#0' AND phase = 'open'"),
        ],
        [f"ExecuteStatement {verb} | {BY_KEY} | 1x 0>0" for verb in ("DELETE", "INSERT")],
    ),
    "batches": (
        [
            ("BatchGetItem", {"RequestItems": {"Shop": {"Keys": [key(1), key(2), key(99)]}}}),
            (
                "BatchExecuteStatement",
                {
                    "Statements": [
                        {"Statement": text}
                        for text in (SELECT_ONE.format(1), SELECT_ONE.format(2), "?")
                    ]
                },
            ),
        ],
        [f"BatchExecuteStatement SELECT | {BY_KEY} | 1x 2>2", "BatchGetItem | 1x 2>2"],
    ),
    "transactions": (
        [
            (
                "TransactGetItems",
                {"TransactItems": [{"Get": SHOP | {"Key": key(n)}} for n in (1, 99)]},
            ),
            (
                "TransactWriteItems",
                {
                    "TransactItems": [
                        {"Put": SHOP | {"Item": key(1)}},
                        {"Delete": SHOP | {"Key": key(2)}},
                    ]
                },
            ),
            ("ExecuteTransaction", {"TransactStatements": [{"Statement": SELECT_ONE.format(3)}]}),
        ],
        [
            f"ExecuteTransaction SELECT | {BY_KEY} | 1x 1>1",
            f"TransactGetItems | {BY_KEY} | 1x 1>1",
            f"TransactWriteItems Delete | {BY_KEY} | 1x 0>0",
            f"TransactWriteItems Put | {BY_KEY} | 1x 0>0",
        ],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_requests_are_counted_by_their_shape(shop, case):
    requests, expected = CASES[case]
    for operation, body in requests:
        succeed(shop, operation, body)
    assert seen(shop) == expected


def test_a_refused_request_is_no_pattern(shop):
    assert error_of(shop, *query("phase = :p", **values(p="open")))
    assert seen(shop) == []


def test_a_table_made_again_starts_afresh(shop):
    succeed(shop, "Scan", SHOP)
    succeed(shop, "DeleteTable", SHOP)
    make_shop(shop)
    assert seen(shop) == []


def findings(run_stator, url):
    done = run_stator("map", "--endpoint", url, "--json")
    assert done.returncode == 0, done.stderr
    return [(each["kind"], each.get("index")) for each in json.loads(done.stdout)["findings"]]


def test_scans_wasteful_filters_and_unused_indexes_are_flagged(run_stator, shop):
    assert findings(run_stator, shop) == []
    succeed(shop, *query("PK = :u", FilterExpression="phase = :p", **values(u="USER#1", p="sent")))
    assert findings(run_stator, shop) == [("unused_index", "ByState"), ("unused_index", "BySK")]
    succeed(shop, "Scan", SHOP | {"IndexName": "ByState"})
    assert findings(run_stator, shop) == [("scan", "ByState"), ("unused_index", "BySK")]
    for _ in range(2):
        succeed(shop, *OPEN_ORDERS)
    succeed(shop, *query("SK = :s", IndexName="BySK", **values(s="ORDER#1")))
    assert findings(run_stator, shop) == [("wasteful_filter", None), ("scan", "ByState")]


def test_mapping_leaves_no_trace_and_meets_no_fault(run_stator, start_server):
    url = start_server("--capacity", "aws").url
    make_shop(url)
    succeed(url, "Stator.FreezeClock")
    for operation in ("Scan", "DescribeTable", "ListTables"):
        fault = {"Kind": "InternalError", "Operation": operation, "Count": 1}
        succeed(url, "Stator.InjectFault", fault)
    reports = ("Stats", "Private.AccessPatterns")
    before = [succeed(url, f"Stator.{name}") for name in reports]

    assert json.loads(run_stator("map", "--endpoint", url, "--json").stdout)["items"] == 10

    assert [succeed(url, f"Stator.{name}") for name in reports] == before
    for operation, body in [("Scan", SHOP), ("DescribeTable", SHOP), ("ListTables", {})]:
        assert call(url, operation, body)[0] == 500


def test_only_reads_can_be_unobserved(shop):
    assert "UnknownOperation" in error_of(shop, "Stator.Private.PutItem", SHOP | {"Item": key()})
