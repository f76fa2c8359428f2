"""Stator in DynamoDB Local's place."""

import os
import re
import socket
from pathlib import Path

import boto3
import pytest

from tests.server.raw_http import TABLE, error_of, fetch, succeed

JAVA_FLAGS = ("-Djava.library.path=./DynamoDBLocal_lib", "-Xmx1g", "-jar", "DynamoDBLocal.jar")


@pytest.fixture
def start_local(start_server, tmp_path):
    """Starts a server with those flags, in a working folder of its own."""
    prefix = (*JAVA_FLAGS, "-port", "0", "-host", "127.0.0.1")
    return lambda *flags: start_server(*flags, prefix=prefix, cwd=tmp_path)


def client_of(server, key="alice", region="local"):
    keys = {"aws_access_key_id": key, "aws_secret_access_key": "secret"}
    return boto3.client("dynamodb", endpoint_url=server.url, region_name=region, **keys)


def tables(*arguments):
    return client_of(*arguments).list_tables()["TableNames"]


def is_listening(address, port):
    try:
        socket.create_connection((address, port), timeout=30).close()
    except OSError:
        return False
    return True


def test_it_listens_on_loopback_alone_and_says_its_defaults(start_server, tmp_path):
    server = start_server(prefix=("-port", "0"), cwd=tmp_path)
    assert server.url == f"http://127.0.0.1:{server.port}"
    assert not is_listening("127.0.0.2", server.port)  # Every interface would include it.
    for fact in ["loopback only", "stator-data", "each access key"]:
        assert fact in server.stderr


def test_a_client_that_takes_localhost_for_ipv6_is_served(start_server):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    server = start_server(prefix=("-port", "0", "-inMemory"))
    assert fetch(f"http://[::1]:{server.port}").status == 200


@pytest.mark.parametrize("command", [(*JAVA_FLAGS, "-inMemory", "-port"), ("serve", "--port")])
def test_the_image_listens_on_every_interface_whatever_its_command(start_server, command):
    dockerfile = (Path(__file__).parents[2] / "scripts/release.d/Containerfile").read_text()
    env = {**os.environ, **dict(re.findall(r"^ENV (\w+)=(\S+)$", dockerfile, re.MULTILINE))}
    server = start_server(0, prefix=command, env=env)
    assert is_listening("127.0.0.2", server.port)
    assert "checks no credentials" in server.stderr
    told = start_server(0, "--host", "127.0.0.1", prefix=command, env=env)
    assert not is_listening("127.0.0.2", told.port)


CONTROL_CALLS = {
    "Reset": {},
    "Drop": {},
    "Fork": {"Name": "copy"},
    "Checkpoint": {},
    "Stats": {},
    "AdvanceClock": {"Seconds": 1},
    "FreezeClock": {},
    "UnfreezeClock": {},
    "InjectFault": {"Kind": "Throttle"},
    "ClearFaults": {},
    "SetReadLag": {"Seconds": 1},
}


def test_an_unsigned_control_call_is_refused_and_told_where_to_go(start_local):
    server = start_local("-inMemory")
    assert "-sharedDb" in error_of(server.url, "Stator.FreezeClock")
    client_of(server).create_table(**TABLE)
    succeed(server.url, "CreateTable", {**TABLE, "TableName": "unsigned"})
    for operation, body in CONTROL_CALLS.items():
        refusal = error_of(server.url, f"Stator.{operation}", body)
        assert refusal.endswith("at /db/alice_local, /unsigned"), operation
    assert tables(server) == ["things"]

    succeed(server.url + "/db/alice_local", "Stator.Reset")
    assert tables(server) == []
    assert succeed(server.url, "ListTables")["TableNames"] == ["unsigned"]
    succeed(server.url + "/unsigned", "Stator.Reset")
    assert succeed(server.url, "ListTables")["TableNames"] == []


def test_a_control_call_works_if_it_is_signed_or_the_database_is_shared(start_local):
    apart, shared = start_local("-inMemory"), start_local("-inMemory", "-sharedDb")
    signature = "AWS4-HMAC-SHA256 Credential=alice/20260101/local/dynamodb/aws4_request"
    for server, headers in [(apart, {"Authorization": signature}), (shared, {})]:
        client_of(server).create_table(**TABLE)
        reply = fetch(server.url, "POST", "", {"X-Amz-Target": "Stator.Reset", **headers})
        assert reply.status == 200
        assert tables(server) == []


def test_each_key_and_region_has_its_own_tables_across_restarts(start_local):
    server = start_local()
    client_of(server, "a/../b", "local").create_table(**TABLE)
    assert server.stop() == 0
    server = start_local()
    assert tables(server, "a/../b", "local") == ["things"]
    assert tables(server, "a/../b", "localhost") == []
    assert tables(server, "a", "local") == []


def test_shared_db_is_one_database_and_in_memory_writes_nothing(start_local, tmp_path):
    server = start_local("-sharedDb", "-inMemory", "-disableTelemetry")
    client_of(server).create_table(**TABLE)
    assert tables(server, "bob", "eu-west-1") == ["things"]
    assert list(tmp_path.iterdir()) == []


def test_db_path_says_where_to_store(start_local, tmp_path):
    (tmp_path / "data").mkdir()
    start_local("-dbPath", "./data", "-optimizeDbBeforeStartup")
    assert [path.name for path in tmp_path.glob("*/*")] == ["stator-data"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-inMemory", "-dbPath", "."], "excludes"),
        (["-sharedDB"], "-sharedDB"),
        (["-host", ""], "empty"),
        (["-dbPath", ""], "empty"),
        (["-cors", "localhost:3000"], "not an origin"),
    ],
)
def test_a_bad_flag_is_refused(run_stator, tmp_path, flags, cause):
    run = run_stator("-port", 0, *flags, cwd=tmp_path)
    assert run.returncode != 0
    assert cause in run.stderr


def test_help_shows_the_flags_with_one_dash(run_stator):
    assert " -sharedDb" in run_stator("-help").stdout


def test_transient_statuses_can_be_delayed(start_local):
    url = start_local("-inMemory", "-sharedDb", "-delayTransientStatuses").url
    succeed(url, "Stator.FreezeClock")
    succeed(url, "CreateTable", TABLE)
    for status in ["CREATING", "ACTIVE"]:
        assert (
            succeed(url, "DescribeTable", {"TableName": "things"})["Table"]["TableStatus"] == status
        )
        succeed(url, "Stator.AdvanceClock", {"Seconds": 5})


def test_cors_lets_in_the_origins_given_and_no_others(start_local):
    url = start_local("-inMemory", "-cors", "http://a.example,http://b.example").url
    asking = {"Origin": "http://b.example", "Access-Control-Request-Headers": "x-amz-target"}
    preflight = fetch(url, "OPTIONS", headers=asking)
    assert preflight.status == 200
    assert preflight.headers["Access-Control-Allow-Headers"] == "x-amz-target"
    assert fetch(url, "POST", "", asking).headers["Access-Control-Allow-Origin"] == asking["Origin"]
    assert fetch(url, "OPTIONS", headers={"Origin": "http://c.example"}).status == 403


def test_a_db_file_is_named_and_left_as_it_is(start_local, tmp_path):
    files = [tmp_path / "shared-local-instance.db", tmp_path / "alice_local.db"]
    for file in files:
        file.write_bytes(b"SQLite format 3\0")
    server = start_local("-sharedDb")
    client_of(server).create_table(**TABLE)
    assert server.stop() == 0
    assert "stator copy --endpoint" in server.stderr
    for file in files:
        assert file.name in server.stderr
        assert file.read_bytes() == b"SQLite format 3\0"


def test_the_manual_s_command_moves_tables_over(url, run_stator, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/moving.md").read_text()
    command = re.search(r"^stator (copy \S+) \S+ (\S+) \S+$", manual, re.MULTILINE)
    index = {"IndexName": "again", "KeySchema": TABLE["KeySchema"]}
    index["Projection"] = {"ProjectionType": "ALL"}
    item = {"id": {"S": "a"}, "bytes": {"B": "AP8="}}
    succeed(url, "CreateTable", {**TABLE, "GlobalSecondaryIndexes": [index]})
    succeed(url, "PutItem", {"TableName": "things", "Item": item})
    assert (
        run_stator(*command[1].split(), url, command[2], url + "-new", cwd=tmp_path).returncode == 0
    )
    scan = succeed(url + "-new", "Scan", {"TableName": "things", "IndexName": "again"})
    assert scan["Items"] == [item]
