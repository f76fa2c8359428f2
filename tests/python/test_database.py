import gc
import math
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import boto3
import pytest
from boto3.dynamodb.conditions import Attr, Key
from botocore.config import Config
from botocore.exceptions import ClientError, ParamValidationError
from statordb import Database

from tests.python.tables import PAYROLL, create_table, table_names


@pytest.fixture
def database():
    made = Database()
    create_table(client=made.client())
    return made


@pytest.mark.usefixtures("no_aws_settings")
def test_needs_no_socket_and_no_settings(monkeypatch):
    monkeypatch.setenv("AWS_PROFILE", "missing")
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it connected"))
    client = Database().client()
    assert create_table(client=client)["TableArn"].startswith("arn:aws:dynamodb:us-east-1:")
    assert table_names(client) == ["Notes"]


def test_the_region_reaches_arns_clients_and_forks():
    client = Database(region="eu-west-2").fork().client()
    assert client.meta.region_name == "eu-west-2"
    assert ":eu-west-2:" in create_table(client=client)["TableArn"]


def test_a_resource_keeps_every_type(database):
    item = {"id": "é\0", "n": Decimal("1.5"), "b": b"\xff", "set": {"a"}, "m": {"l": [None, True]}}
    notes = database.resource().Table("Notes")
    notes.put_item(Item=item)
    assert notes.get_item(Key={"id": "é\0"})["Item"] == item


def test_batch_writer_paginators_and_waiters(database):
    with database.resource().Table("Notes").batch_writer() as batch:
        for number in range(60):
            batch.put_item({"id": str(number)})
    client = database.client()
    pages = client.get_paginator("scan").paginate(TableName="Notes", Limit=25)
    assert [page["Count"] for page in pages] == [25, 25, 10]

    once = {"TableName": "Notes", "WaiterConfig": {"MaxAttempts": 1}}
    client.get_waiter("table_exists").wait(**once)
    client.delete_table(TableName="Notes")
    client.get_waiter("table_not_exists").wait(**once)


def test_errors_are_botocores_own_exceptions(database):
    notes = database.resource().Table("Notes")
    with pytest.raises(notes.meta.client.exceptions.ConditionalCheckFailedException) as raised:
        notes.delete_item(Key={"id": "a"}, ConditionExpression=Attr("id").exists())
    assert raised.value.response["ResponseMetadata"]["HTTPStatusCode"] == 400
    with pytest.raises(ParamValidationError):
        database.client().get_item(TableName="Notes")


def test_a_config_is_honoured(database):
    client = database.client(config=Config(parameter_validation=False, region_name="eu-west-1"))
    assert client.meta.region_name == "eu-west-1"
    with pytest.raises(client.exceptions.ClientError, match="ValidationException"):
        client.get_item(TableName="Notes")


def test_the_streams_client_reads_changes():
    database = Database()
    stream = {"StreamEnabled": True, "StreamViewType": "KEYS_ONLY"}
    arn = create_table(client=database.client(), StreamSpecification=stream)["LatestStreamArn"]
    database.resource().Table("Notes").put_item(Item={"id": "a"})

    streams = database.client("dynamodbstreams")
    [shard] = streams.describe_stream(StreamArn=arn)["StreamDescription"]["Shards"]
    iterator = streams.get_shard_iterator(
        StreamArn=arn, ShardId=shard["ShardId"], ShardIteratorType="TRIM_HORIZON"
    )["ShardIterator"]
    [record] = streams.get_records(ShardIterator=iterator)["Records"]
    assert (record["eventName"], record["dynamodb"]["Keys"]) == ("INSERT", {"id": {"S": "a"}})


def test_another_service_is_refused():
    with pytest.raises(ValueError, match="not 's3'"):
        Database().client("s3")


def test_a_fork_is_independent_and_outlives_its_original():
    original = Database().load(PAYROLL)
    fork = original.fork().resource().Table("Payroll")
    fork.delete_item(Key={"PK": "EMPLOYER#71", "SK": "METADATA"})
    assert original.client().scan(TableName="Payroll")["Count"] == 28
    del original
    gc.collect()
    assert fork.scan()["Count"] == 27
    employee = Key("GSI1PK").eq("EMPLOYEE#9")
    assert fork.query(IndexName="ByEmployee", KeyConditionExpression=employee)["Count"] == 4


def test_a_faulty_model_loads_nothing(tmp_path):
    database = Database()
    with pytest.raises(FileNotFoundError):
        database.load(tmp_path / "missing.json")
    (tmp_path / "a.json").write_bytes(PAYROLL.read_bytes())
    (tmp_path / "b.json").write_text("{")
    with pytest.raises(ValueError, match=r"b\.json"):
        database.load(str(tmp_path))
    assert table_names(database.client()) == []


def test_load_adds_items_to_a_table_and_warns_of_a_repeat(tmp_path):
    seed = tmp_path / "seed.csv"
    seed.write_text("id,zip\n1,007\n1,007\n")
    with pytest.warns(UserWarning, match="line 3: duplicate key"):
        database = Database().load(seed, table="people", key="id:N")
    people = database.resource().Table("people")
    assert people.scan()["Items"] == [{"id": 1, "zip": "007"}]

    seed.write_text("id,zip\n1,008\n")
    with pytest.raises(ValueError, match="people has a different item"):
        database.load(seed, table="people")
    database.load(seed, table="people", overwrite=True)
    assert people.scan()["Items"] == [{"id": 1, "zip": "008"}]


def test_load_takes_a_templates_parameters(tmp_path):
    template = tmp_path / "template.yaml"
    template.write_text(
        "Parameters: {Name: {Type: String}}\n"
        "Resources:\n"
        "  T: {Type: AWS::Serverless::SimpleTable, Properties: {TableName: !Ref Name}}\n"
    )
    database = Database().load(template, parameters={"Name": "people"})
    assert table_names(database.client()) == ["people"]


def test_threads_share_a_client(database):
    client = database.client()
    update = {
        "TableName": "Notes",
        "Key": {"id": {"S": "a"}},
        "UpdateExpression": "ADD n :one",
        "ExpressionAttributeValues": {":one": {"N": "1"}},
        "ReturnValues": "UPDATED_NEW",
    }
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda _: client.update_item(**update), range(200))
    assert sorted(int(reply["Attributes"]["n"]["N"]) for reply in replies) == list(range(1, 201))


def test_the_engine_runs_without_the_gil():
    """With no switches on a timer, the other thread runs only if a call lets it."""
    native, go, ran = Database()._native, threading.Event(), []
    other = threading.Thread(target=lambda: go.wait() and ran.append(True))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        go.set()
        for _ in range(200_000):
            native.call("DynamoDB_20120810.ListTables", b"{}", math.nan, "", None)
            if ran:
                break
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_a_request_of_over_16_mb_is_refused(database):
    with pytest.raises(ClientError, match="Request size exceeded 16777216 bytes"):
        database.client().get_item(TableName="Notes", Key={"id": {"S": "x" * 2**24}})


def test_a_memory_limit_refuses_writes_in_forks_too():
    client = Database(max_memory=1).fork().client()
    with pytest.raises(ClientError, match="memory"):
        create_table(client=client) and client.put_item(TableName="Notes", Item={"id": {"S": "a"}})
    with pytest.raises(ValueError, match="max_memory"):
        Database(max_memory=-1)


def test_each_client_has_hooks_of_its_own(database):
    first, second, seen = database.client(), database.client(), []
    for event in ("before-sign", "before-send", "after-call"):
        first.meta.events.register(event, lambda event_name, **_: seen.append(event_name))
    second.list_tables()
    assert seen == []
    first.list_tables()
    assert seen == [
        f"{event}.dynamodb.ListTables" for event in ("before-sign", "before-send", "after-call")
    ]


@pytest.mark.parametrize("mode", ["legacy", "standard", "adaptive"])
def test_a_client_retries_as_the_environment_says(database, monkeypatch, mode):
    database.client()
    monkeypatch.setenv("AWS_RETRY_MODE", mode)
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "2")
    database.inject_fault("InternalError")
    with pytest.raises(ClientError) as raised:
        database.client().scan(TableName="Notes")
    assert raised.value.response["ResponseMetadata"]["RetryAttempts"] == 1


def test_a_reply_is_what_botocores_own_parser_makes_of_it(database):
    plain = {"n": {"N": "1"}, "m": {"M": {"l": {"L": [{"NULL": True}, {"SS": ["é"]}]}}}}
    with database.serve() as server:
        clients = [database.client(), boto3.client("dynamodb", endpoint_url=server.url)]
        for values in (plain, {"m": {"M": {"b": {"B": b"\xff"}}}}, {"bs": {"BS": [b"a"]}}):
            clients[0].put_item(TableName="Notes", Item={"id": {"S": "a"}, **values})
            ours, botocores = (
                client.scan(TableName="Notes", Limit=1, ReturnConsumedCapacity="INDEXES")
                | {"ResponseMetadata": None}
                for client in clients
            )
            assert ours == botocores
            assert ours["Items"] == [{"id": {"S": "a"}, **values}]


def test_a_files_encoding_is_detected(tmp_path):
    (tmp_path / "notes.csv").write_text("id\ncafé\n", encoding="utf-16-be")
    database = Database().load(tmp_path / "notes.csv", key="id:S")
    assert database.resource().Table("notes").scan()["Items"] == [{"id": "café"}]
