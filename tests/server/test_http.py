"""The server as HTTP clients meet it, well-behaved or not."""

import json
import resource
import socket
import struct
import time
import zlib
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.server.raw_http import TABLE, Socket, fetch, request_bytes, succeed

LIST = request_bytes("ListTables", {}, "/db/always-empty")
NO_TABLES = (200, {"TableNames": []})


def test_replies_have_a_checksum_and_their_own_request_id(url):
    replies = [
        fetch(url, "POST", "{}", {"X-Amz-Target": f"DynamoDB_20120810.{operation}"})
        for operation in ["ListTables", "GetItem"] * 20
    ]
    assert {reply.status for reply in replies} == {200, 400}
    for reply in replies:
        assert int(reply.headers["x-amz-crc32"]) == zlib.crc32(reply.data)
        assert reply.headers["Content-Type"] == "application/x-amz-json-1.0"
    assert len({reply.headers["x-amzn-RequestId"] for reply in replies}) == len(replies)


def test_health_checks_get_what_dynamodb_local_s_expect(server):
    assert fetch(server.url).status == 200
    assert fetch(server.url, "HEAD").status == 400


def test_a_reply_to_head_has_no_body(server):
    with Socket(server) as client:
        client.send(b"HEAD / HTTP/1.1\r\nConnection: close\r\n\r\n")
        assert client.input.read().endswith(b"\r\n\r\n")


def test_an_unknown_path_says_where_the_databases_are(server):
    reply = fetch(server.url + "/shell")
    assert reply.status == 404
    assert "/db/NAME" in json.loads(reply.data)["message"]


def test_pipelined_requests_are_answered_in_order(server):
    with Socket(server) as client:
        client.send((LIST + request_bytes("Nonsense", {})) * 200)
        assert [client.reply()[0] for _ in range(400)] == [200, 400] * 200


def test_a_request_may_come_a_byte_at_a_time_without_holding_up_others(start_server):
    server = start_server("--threads", 1)
    with Socket(server) as slow, Socket(server) as other:
        for byte in LIST:
            slow.send(bytes([byte]))
            other.send(LIST)
            assert other.reply() == NO_TABLES
        assert slow.reply() == NO_TABLES


def test_a_client_that_does_not_read_holds_up_nobody_and_loses_nothing(start_server):
    server = start_server("--threads", 1)
    item = {"id": {"S": "big"}, "text": {"S": "x" * 400_000}}
    succeed(server.url, "CreateTable", TABLE)
    succeed(server.url, "PutItem", {"TableName": "things", "Item": item})
    get = request_bytes("GetItem", {"TableName": "things", "Key": {"id": {"S": "big"}}})
    with Socket(server) as stalled, Socket(server) as other:
        stalled.send(get * 50)
        for _ in range(100):
            other.send(LIST)
            assert other.reply() == NO_TABLES
        assert all(stalled.reply() == (200, {"Item": item}) for _ in range(50))


def test_a_body_may_be_chunked(server):
    with Socket(server) as client:
        head = LIST.partition(b"Content-Length")[0] + b"Transfer-Encoding: chunked\r\n\r\n"
        client.send(head + b"1\r\n{\r\n1\r\n}\r\n0\r\n\r\n" + LIST)
        assert [client.reply(), client.reply()] == [NO_TABLES, NO_TABLES]


def test_a_trailer_does_not_pass_for_a_header(server):
    with Socket(server) as client:
        head = LIST.partition(b"Content-Length")[0] + b"Transfer-Encoding: chunked\r\n\r\n"
        client.send(head + b"2\r\n{}\r\n0\r\nX-Amz-Target: Stator.Reset\r\n\r\n")
        assert client.reply() == NO_TABLES


def test_a_client_that_expects_it_is_told_to_continue(server, url):
    request = request_bytes("ListTables", {}, urlsplit(url).path, "Expect: 100-continue\r\n")
    with Socket(server) as client:
        client.send(request[:-2])
        assert client.reply() == (100, None)
        client.send(request[-2:])
        assert client.reply() == NO_TABLES


def test_http_1_0_closes_unless_it_asks_not_to(server):
    old = LIST.replace(b"HTTP/1.1", b"HTTP/1.0")
    with Socket(server) as client:
        client.send(old.replace(b"Host:", b"Connection: keep-alive\r\nHost:") + old)
        assert [client.reply(), client.reply()] == [NO_TABLES, NO_TABLES]
        assert client.is_closed()


def test_one_request_s_headers_do_not_reach_the_next(server):
    with Socket(server) as client:
        client.send(LIST + b"POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}")
        assert client.reply() == NO_TABLES
        assert client.reply()[1]["__type"].endswith("#UnknownOperationException")


POST = b"POST / HTTP/1.1\r\n"
TOO_MUCH = 16 * 2**20 + 1
REFUSED = {
    "not http": (b"hello there\r\n\r\n", 400, "not valid HTTP"),
    "tls": (b"\x16\x03\x01\x02\x00\x01\x00\x01\xfc\x03\x03", 400, "not valid HTTP"),
    "bad length": (POST + b"Content-Length: -1\r\n\r\n", 400, "not valid HTTP"),
    "one long header": (POST + b"A: " + b"a" * 100_000 + b"\r\n\r\n", 431, "headers exceed"),
    "just too many headers": (POST + b"A: a\r\n" * 5_500 + b"\r\n", 431, "headers exceed"),
    "many headers": (POST + b"A: a\r\n" * 100_000 + b"\r\n", 431, "headers exceed"),
    "promised body": (POST + b"Content-Length: 99999999999\r\n\r\n", 413, "size exceeded"),
    "sent body": (
        POST + b"Content-Length: %d\r\n\r\n" % TOO_MUCH + bytes(TOO_MUCH),
        413,
        "size exceeded",
    ),
    "chunked body": (
        POST + b"Transfer-Encoding: chunked\r\n\r\n" + (b"10000\r\n%s\r\n" % bytes(65536)) * 257,
        413,
        "size exceeded",
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_bad_http_is_refused_with_its_cause_and_the_server_goes_on(start_server, case):
    server = start_server("--threads", 1)
    server.cap_memory_and_time()
    request, status, cause = REFUSED[case]
    with Socket(server) as client:
        client.send(request)
        reply = client.reply()
        assert reply[0] == status
        assert cause in reply[1]["message"]
        assert client.is_closed()
    assert fetch(server.url).status == 200


def test_a_request_cut_short_is_not_run(server, url):
    with Socket(server) as client:
        whole = request_bytes("CreateTable", TABLE, urlsplit(url).path)
        client.send(whole.replace(b"Content-Length: ", b"Content-Length: 1"))
    assert succeed(url, "ListTables") == {"TableNames": []}


def test_running_out_of_file_descriptors_passes(start_server):
    def few_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))

    server = start_server("--threads", 1, preexec_fn=few_descriptors)
    with Socket(server) as early:
        early.send(LIST)
        assert early.reply() == NO_TABLES
        with ExitStack() as crowd:
            for _ in range(60):
                crowd.enter_context(Socket(server))
            early.send(LIST)
            assert early.reply() == NO_TABLES
    assert any(fetch(server.url).status == 200 for _ in range(1000))


@pytest.mark.parametrize(
    "request_text",
    [
        b"POST /db/\xff HTTP/1.1\r\n\r\n",
        b"POST /\xc3 HTTP/1.1\r\n\r\n",
        POST + b"X-Amz-Target: \xff.\xfe\r\n\r\n",
        POST + b"Host: \xff.\xfe\r\n\r\n",
        POST + b"Origin: \xff\r\n\r\n",
        LIST.replace(b"Length: 2", b"Length: 9").replace(b"{}", b'{"\xed\xa0\x80":1}'),
    ],
)
def test_invalid_utf_8_gets_an_error_that_is_valid_json(server, request_text):
    with Socket(server) as client:
        client.send(request_text + LIST)
        assert "__type" in client.reply()[1]
        assert client.reply() == NO_TABLES


def test_clients_that_vanish_at_any_point_leave_nothing_open(start_server):
    server = start_server("--threads", 1)
    succeed(server.url, "CreateTable", TABLE)
    item = {"id": {"S": "big"}, "text": {"S": "x" * 400_000}}
    succeed(server.url, "PutItem", {"TableName": "things", "Item": item})
    descriptors = Path(f"/proc/{server.process.pid}/fd")
    before = len(list(descriptors.iterdir()))
    scan = request_bytes("Scan", {"TableName": "things"})
    for sent in [b"", scan[:20], scan[:-1], scan, scan * 30] * 4:
        with Socket(server) as client:
            reset_on_close = struct.pack("ii", 1, 0)
            client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, reset_on_close)
            client.send(sent)
    assert succeed(server.url, "ListTables") == {"TableNames": ["things"]}
    deadline = time.monotonic() + 20
    while len(list(descriptors.iterdir())) > before:
        assert time.monotonic() < deadline
        time.sleep(0.01)
