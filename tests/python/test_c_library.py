"""libstator_c, called through ctypes as any language's foreign-function interface would."""

import ctypes
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from ctypes import POINTER, byref, c_char_p, c_void_p

import pytest

NOTES = {
    "TableName": "Notes",
    "AttributeDefinitions": [{"AttributeName": "id", "AttributeType": "S"}],
    "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}],
    "BillingMode": "PAY_PER_REQUEST",
}


@pytest.fixture(scope="module")
def c(build_folder):
    library = ctypes.CDLL(str(build_folder / "libstator_c.so"))
    library.stator_open.restype = library.stator_fork.restype = c_void_p
    library.stator_open.argtypes = [c_char_p, c_char_p, POINTER(c_char_p)]
    library.stator_fork.argtypes = library.stator_close.argtypes = [c_void_p]
    library.stator_call.argtypes = [c_void_p, c_char_p, c_char_p, POINTER(c_char_p)]
    return library


def call_with_bytes(c, database, target, request):
    reply = c_char_p()
    status = c.stator_call(database, target, request, byref(reply))
    parsed = json.loads(reply.value)
    c.stator_free(reply)
    return status, parsed


def call(c, database, operation, request):
    target = f"DynamoDB_20120810.{operation}".encode()
    return call_with_bytes(c, database, target, json.dumps(request).encode())


def test_it_exports_only_its_own_symbols_and_brings_no_allocator(build_folder):
    library = build_folder / "libstator_c.so"
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", "-j", library], text=True)
    assert symbols.split() == [f"stator_{n}" for n in ("call", "close", "fork", "free", "open")]
    assert b"mimalloc" not in subprocess.check_output(["ldd", library])


def test_a_fork_outlives_its_original_and_serves_many_threads(c):
    original = c.stator_open(None, None, None)
    assert call(c, original, "CreateTable", NOTES)[0] == 200
    fork = c.stator_fork(original)
    c.stator_close(original)

    def put_and_get(number):
        item = {"id": {"S": f"\0{number}"}}
        call(c, fork, "PutItem", {"TableName": "Notes", "Item": item})
        return call(c, fork, "GetItem", {"TableName": "Notes", "Key": item}) == (
            200,
            {"Item": item},
        )

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(put_and_get, range(500)))
    c.stator_close(fork)


def test_a_folder_keeps_its_data_and_is_opened_once_at_a_time(c, tmp_path):
    first, error = c.stator_open(bytes(tmp_path), None, None), c_char_p()
    call(c, first, "CreateTable", NOTES)
    assert c.stator_open(bytes(tmp_path), None, byref(error)) is None
    assert bytes(tmp_path) in error.value
    c.stator_free(error)
    c.stator_close(first)

    second = c.stator_open(bytes(tmp_path), None, byref(error))
    assert error.value is None
    assert call(c, second, "ListTables", {}) == (200, {"TableNames": ["Notes"]})
    c.stator_close(second)


def test_options_take_effect(c, tmp_path):
    database = c.stator_open(bytes(tmp_path), b'{"Region": "eu-west-2", "Sync": "never"}', None)
    _, created = call(c, database, "CreateTable", NOTES)
    c.stator_close(database)
    assert ":eu-west-2:" in created["TableDescription"]["TableArn"]


@pytest.mark.parametrize(
    ("options", "named"),
    [(b'{"Colour": 1}', b"Colour"), (b'{"Sync": "often"}', b"often"), (b"{", b"JSON")],
)
def test_bad_options_are_refused_before_the_folder_is_made(c, tmp_path, options, named):
    error = c_char_p()
    assert c.stator_open(bytes(tmp_path / "data"), options, byref(error)) is None
    assert named in error.value
    c.stator_free(error)
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("target", "request_", "named"),
    [
        (None, b"{}", "null target"),
        (b"Stator.Reset", None, "null request"),
        (b"\xff", b"{}", "UnknownOperationException"),
        (b"DynamoDB_20120810.ListTables", b"{", "SerializationException"),
    ],
)
def test_a_bad_call_gets_an_error_reply(c, target, request_, named):
    database = c.stator_open(None, None, None)
    status, reply = call_with_bytes(c, database, target, request_)
    c.stator_close(database)
    assert status == 400
    assert named in str(reply)


def test_a_null_database_is_harmless(c):
    assert c.stator_fork(None) is None
    c.stator_close(None)
    assert "null database" in call(c, None, "ListTables", {})[1]["message"]
