"""`stator serve --trigger`, against a stand-in for a local Lambda endpoint."""

import http.server
import json
import queue
import threading

import pytest

PATH = "/2015-03-31/functions/function/invocations"


@pytest.fixture
def function():
    """It gives each of `answers` in turn, and then succeeds. `events` holds what it was sent."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            event = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, body = server.answers.pop(0) if server.answers else (200, b"null")
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
            server.events.put((self.path, event["Records"]))

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answers, server.events = [], queue.Queue()
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield server
        server.shutdown()


def test_changes_are_posted_in_order_and_again_after_each_kind_of_failure(start_server, function):
    function.answers = [
        (502, b""),
        (200, b'{"errorType": "KeyError", "errorMessage": "x"}'),
        (200, b'{"batchItemFailures": [{"itemIdentifier": ""}]}'),
        (200, b"Task timed out after 3.00 seconds"),
    ]
    server = start_server("--trigger", f"Notes=http://127.0.0.1:{function.server_port}{PATH}")
    client = server.client()
    arn = client.create_table(
        TableName="Notes",
        AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "S"}],
        KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
        BillingMode="PAY_PER_REQUEST",
        StreamSpecification={"StreamEnabled": True, "StreamViewType": "KEYS_ONLY"},
    )["TableDescription"]["LatestStreamArn"]

    def next_event():
        path, [record] = function.events.get(timeout=30)
        assert (path, record["eventSourceARN"]) == (PATH, arn)
        return record["eventName"]

    client.put_item(TableName="Notes", Item={"id": {"S": "a"}})
    assert next_event() == "INSERT"
    client.delete_item(TableName="Notes", Key={"id": {"S": "a"}})
    assert [next_event() for _ in range(5)] == ["INSERT", "INSERT", "INSERT", "INSERT", "REMOVE"]
    assert "waits for a table Notes" in server.stderr
    assert server.stderr.count("will keep trying: it answered with status 502") == 1


@pytest.mark.parametrize(
    "flag", ["Notes", "Notes=127.0.0.1:9", "Notes=http://", "Notes=http://127.0.0.1:x/"]
)
def test_a_malformed_trigger_is_refused(run_stator, flag):
    done = run_stator("serve", "--port", "0", "--trigger", flag)
    assert done.returncode != 0
    assert "is not a table and a URL" in done.stderr
