"""Nothing reaches AWS under the mock. The `outside` proxy fails a test that lets a request out."""

import asyncio
import os
import re
import socket
import ssl
import subprocess
import sys
import urllib.request
from unittest import mock

import boto3
import pytest
import requests
import responses
from botocore.awsrequest import AWSResponse
from botocore.config import Config
from botocore.exceptions import ProxyConnectionError
from botocore.stub import Stubber
from statordb import _guard, mock_dynamodb

ONCE = Config(retries={"total_max_attempts": 1})
PRINT_ENDPOINT = [sys.executable, "-c", "import os; print(os.getenv('AWS_ENDPOINT_URL'))"]


@pytest.fixture(autouse=True)
def _bound_for_aws(outside, monkeypatch):
    monkeypatch.delenv("AWS_ENDPOINT_URL")  # The proxy is still set.


def test_another_service_is_stopped_and_the_cures_are_named():
    earlier = boto3.client("s3")
    with mock_dynamodb():
        for client in (earlier, boto3.client("s3")):
            with pytest.raises(RuntimeError, match=r"PUT https://s3.*/b/k.*moto.*allow=\['s3'\]"):
                client.put_object(Bucket="b", Key="k", Body=b"")


@pytest.mark.usefixtures("no_aws_settings")
def test_with_no_keys_the_metadata_service_is_not_asked():
    with mock_dynamodb(), pytest.raises(RuntimeError, match=r"allow=\['sqs'\]"):
        boto3.client("sqs", "us-east-1").list_queues()


@pytest.mark.parametrize(
    "settings",
    [
        {"allow": ["kinesis"]},
        {"allow": "kinesis"},
        {"config": {"core": {"passthrough": {"services": ["kinesis"]}}}},
        {"config": {"core": {"passthrough": {"urls": [r"https://kinesis\..*"]}}}},
    ],
)
def test_an_allowed_service_passes_and_no_other(outside, settings):
    with mock_dynamodb(**settings), mock_dynamodb():
        with pytest.raises(ProxyConnectionError):
            boto3.client("kinesis", config=ONCE).list_streams()
        with pytest.raises(RuntimeError, match="sqs"):
            boto3.client("sqs").list_queues()
    assert outside.seen.pop().startswith("CONNECT kinesis.us-east-1.amazonaws.com:443")


def test_dynamodb_cannot_be_allowed():
    with pytest.raises(ValueError, match="outside the mock"):
        mock_dynamodb(allow=["dynamodb"])


def test_an_endpoint_that_the_user_gave_passes(outside):
    with mock_dynamodb():
        boto3.client("kinesis", endpoint_url="http://kinesis.test").list_streams()
    assert outside.seen.pop() == "Kinesis_20131202.ListStreams"


def test_what_something_else_mocks_passes():
    client = boto3.client("kinesis")
    reply = AWSResponse("", 200, {}, None)
    reply._content = b'{"StreamNames": ["patched"]}'
    with mock_dynamodb():
        with Stubber(client) as stubber:
            stubber.add_response("list_streams", {"StreamNames": ["a"], "HasMoreStreams": False})
            assert client.list_streams()["StreamNames"] == ["a"]
        with mock.patch("botocore.httpsession.URLLib3Session.send", return_value=reply):
            assert client.list_streams()["StreamNames"] == ["patched"]
        with responses.RequestsMock() as mocked:
            mocked.get("https://b.s3.amazonaws.com/k", body="mocked")
            assert requests.get("https://b.s3.amazonaws.com/k").text == "mocked"


def test_another_http_library_cannot_look_up_an_aws_host():
    def look_up(host):  # With a stand-in for the resolver, so that a fault asks no real one.
        return _guard._getaddrinfo(lambda *_: "looked up", host, 443)

    with mock_dynamodb():
        assert socket.getaddrinfo.__wrapped__
        assert look_up("example.test") == "looked up"
        with pytest.raises(RuntimeError, match=r"a connection to b\.s3\.amazonaws\.com"):
            look_up("b.s3.amazonaws.com")
        with mock_dynamodb(allow=["s3"]):
            assert look_up("b.s3.amazonaws.com") == "looked up"
    assert look_up("b.s3.amazonaws.com") == "looked up"


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_another_http_library_cannot_ask_a_proxy_for_an_aws_host(outside, monkeypatch, scheme):
    monkeypatch.setattr(_guard, "_AWS_HOST", re.compile(r"\.aws\.test$"))
    url = f"{scheme}://b.s3.aws.test/k"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({scheme: outside.url}))
    with mock_dynamodb():
        for get in (requests.get, opener.open):
            with pytest.raises(RuntimeError, match=r"a connection to b\.s3\.aws\.test"):
                get(url)
        with mock_dynamodb(allow=["s3"]), pytest.raises(OSError, match="403"):
            opener.open(url)
    assert "b.s3.aws.test" in outside.seen.pop()


def test_a_guarded_send_takes_its_keywords():
    context = ssl.create_default_context()
    idle = context.wrap_socket(socket.socket(), server_hostname="a.test")
    with idle, mock_dynamodb(), pytest.raises(BrokenPipeError):
        idle.send(data=b"x", flags=0)


def test_an_aws_host_cannot_be_reached_through_a_socks_or_an_https_proxy():
    host, context = "b.s3.amazonaws.com", ssl.create_default_context()
    client, proxy = socket.socketpair()
    to_proxy = context.wrap_bio(ssl.MemoryBIO(), ssl.MemoryBIO(), server_hostname="proxy.test")
    with client, proxy, mock_dynamodb():
        client.setblocking(False)
        for attempt in (
            lambda: client.send(memoryview(b"\5\1\0\3\x12" + host.encode() + b"\0P")),
            lambda: to_proxy.write(f"CONNECT {host}:443 HTTP/1.1\r\n".encode()),
            lambda: context.wrap_socket(client, server_hostname=host),
            lambda: context.wrap_bio(ssl.MemoryBIO(), ssl.MemoryBIO(), server_hostname=host),
        ):
            with pytest.raises(RuntimeError, match=f"a connection to {host},"):
                attempt()
        client.sendall(b"the first to arrive")
        assert proxy.recv(100) == b"the first to arrive"


def test_uvloop_cannot_look_up_an_aws_host(outside, monkeypatch):
    uvloop = pytest.importorskip("uvloop")
    monkeypatch.setattr(_guard, "_AWS_HOST", re.compile("localhost"))

    async def attempt():
        for reach in (asyncio.open_connection, asyncio.get_running_loop().getaddrinfo):
            with pytest.raises(RuntimeError, match="a connection to localhost"):
                await reach("localhost", outside.server_port)

    with mock_dynamodb():
        uvloop.run(attempt())


def test_a_subprocess_gets_a_dead_end_unless_it_is_given_an_endpoint(capfd):
    def endpoint(**options):
        return subprocess.check_output(PRINT_ENDPOINT, text=True, **options).strip()

    with mock_dynamodb():
        assert endpoint().startswith("http://127.0.0.1:0/under-mock_dynamodb")
        assert endpoint(env=os.environ.copy()) == endpoint(env=os.environb) == endpoint()
        assert endpoint(env=os.environ | {"AWS_ENDPOINT_URL": "http://given"}) == "http://given"
        os.system("echo $AWS_ENDPOINT_URL")
        assert capfd.readouterr().out.strip() == endpoint()
        assert "AWS_ENDPOINT_URL" not in os.environ
    assert endpoint() == "None"
