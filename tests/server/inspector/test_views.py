"""Each view but the tree's, against what DynamoDB's own operations say."""

import json

import pytest

from tests.server.inspector.asking import ask, make_things, put_all, read, thing
from tests.server.raw_http import call, succeed

A = {"pk": {"S": "a"}}


def pages(url, **question):
    page = ask(url, "items", **question)
    yield page["partitions"]
    while "next" in page:
        page = ask(url, "items", **question, after=page["next"])
        yield page["partitions"]


def items_of(url, **question):
    shown = [partition for page in pages(url, **question) for partition in page]
    return [entry["item"] for partition in shown for entry in partition["items"]]


def test_tables_are_listed_with_their_indexes_and_counts(url):
    make_things(url, [thing("a", 1, rank=1), thing("a", 2)])
    answer = ask(url, "tables")
    assert {"", url.split("/")[-1]} <= set(answer["databases"])
    [table] = answer["tables"]
    assert [(index["name"], index["kind"], index["items"]) for index in table["indexes"]] == [
        ("", "table", 2),
        ("ByRank", "local", 1),
        ("ByColour", "global", 0),
    ]
    assert table["indexes"][1]["sort"] == [{"name": "rank", "type": "N"}]


@pytest.mark.parametrize("index", ["", "ByRank", "ByColour"])
def test_pages_of_partitions_hold_what_a_scan_gives(url, index):
    make_things(url, [thing(f"p{i // 2}", i, rank=i, colour=f"c{i}", x="y") for i in range(250)])
    scan = succeed(url, "Scan", {"TableName": "Things", "IndexName": index or None})
    assert items_of(url, index=index) == scan["Items"]
    assert len(list(pages(url, index=index))) == 3


def test_a_large_partition_is_previewed_and_then_paged_either_way(url):
    items = [thing("a", i) for i in range(200)]
    make_things(url, items)
    [[preview]] = pages(url)
    assert (preview["key"], preview["count"], len(preview["items"])) == (A, 200, 20)
    assert [len(page[0]["items"]) for page in pages(url, partition=A)] == [100, 100]
    assert items_of(url, partition=A) == items
    start = {"from": thing("a", 150)}
    assert items_of(url, partition=A, **start) == items[150:]
    assert items_of(url, partition=A, backward=True, **start) == items[150::-1]


def test_a_page_of_large_items_is_bounded(url):
    make_things(url, [thing("a", i, text="x" * 390_000) for i in range(4)])
    assert [len(page[0]["items"]) for page in pages(url, partition=A)] == [3, 1]


def test_a_query_tells_its_index_its_work_and_its_cost(url):
    make_things(url, [thing("a", i, rank=i, colour="red", odd=i % 2) for i in range(10)])
    facts = ["scan", "index", "read", "returned"]
    for text, expected in {
        "Things WHERE odd = 1": [True, "", 10, 5],
        "Things WHERE pk = 'a' AND sk < 'item#00004' AND odd = 1": [False, "", 4, 2],
        "Things.ByColour WHERE colour = 'red' AND rank > 6": [False, "ByColour", 3, 3],
    }.items():
        request = {"Statement": f"SELECT * FROM {text}", "ReturnConsumedCapacity": "TOTAL"}
        done = read(url, "ExecuteStatement", **request)
        assert [done[fact] for fact in facts] == expected
        assert json.loads(done["reply"]) == succeed(url, "ExecuteStatement", request)
    assert read(url, "Query", TableName="Things")["error"] == "ValidationException"


def test_a_statement_takes_its_parameters(url):
    make_things(url, [thing("a", 1), thing("b", 1)])
    request = {"Statement": "SELECT * FROM Things WHERE pk = ?", "Parameters": [{"S": "b"}]}
    done = read(url, "ExecuteStatement", **request)
    assert json.loads(done["reply"])["Items"] == [thing("b", 1)]


def test_recent_requests_come_newest_first_with_their_errors(url):
    make_things(url, [thing("a", 1)])
    succeed(url, "Scan", {"TableName": "Things"})
    _, refusal = call(url, "GetItem", {"TableName": "Things", "Key": A})
    failed, scan, *_ = ask(url, "requests")["requests"]
    assert (failed["operation"], failed["message"]) == ("GetItem", refusal["message"])
    assert (scan["operation"], scan["table"], scan["read"]) == ("Scan", "Things", 1)
    assert "error" not in scan


def test_heat_is_counted_by_index_key_and_shard(url):
    make_things(url)
    put_all(url, [thing("hot", i) for i in range(7)] + [thing("cold", 1, colour="red", rank=1)])
    succeed(url, "Scan", {"TableName": "Things"})
    shard_of = {each["key"]["pk"]["S"]: each["shard"] for each in ask(url, "items")["partitions"]}

    table, index = ask(url, "heat")["indexes"]
    assert (table["requests"], index["name"], index["requests"]) == (9, "ByColour", 1)
    assert [(hot["key"]["pk"]["S"], hot["shard"], hot["requests"]) for hot in table["keys"]] == [
        ("hot", shard_of["hot"], 7),
        ("cold", shard_of["cold"], 1),
    ]
    busy = {shard: requests for shard, requests in enumerate(table["shards"]) if requests}
    assert busy == {shard_of["hot"]: 7, shard_of["cold"]: 1}
