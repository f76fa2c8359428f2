"""Starting and stopping `stator serve`."""

import os
import re
import resource
import select
import shutil
import signal
import subprocess
import time

import pytest

from tests.server.raw_http import TABLE, Socket, error_of, fetch, succeed


def test_every_command_has_help_with_an_example(run_stator):
    overview = run_stator("--help").stdout
    commands = re.findall(r"^  (\w+)  ", overview.partition("Subcommands:")[2], re.MULTILINE)
    assert "serve" in commands
    for text in [overview] + [run_stator(command, "--help").stdout for command in commands]:
        assert "Example" in text


def test_version(run_stator):
    assert re.fullmatch(r"stator \d+\.\d+\.\d+\n", run_stator("--version").stdout)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "serve"),
        (["srve"], "srve"),
        (["serve", "--port", "65536"], "--port"),
        (["serve", "--port", "0", "--threads", "0"], "--threads"),
        (["serve", "--port", "0", "--host", ""], "--host"),
        (["serve", "--port", "0", "--data-dir", ""], "--data-dir"),
        (["serve", "--port", "0", "--sync", "never"], "--data-dir"),
        (["serve", "--port", "0", "--capacity", "on"], "--capacity"),
        (["serve", "--port", "0", "--max-memory", "lots"], "'lots' is not a size"),
        (["serve", "--port", "0", "--max-memory", "512"], "the least is 1M"),
        (["serve", "--port", "0", "--max-memory", "nanG"], "out of range"),
        (["serve", "--port", "0", "--allow-origin", "localhost:3000"], "is not an origin"),
        (["serve", "--port", "0", "--allow-host", "http://a.example"], "is not a host name"),
        (["serve", "--port", "0", "--load", "no-such-model.json"], "no-such-model.json"),
    ],
)
def test_a_bad_command_line_fails_and_says_why(run_stator, arguments, cause):
    run = run_stator(*arguments)
    assert (run.returncode != 0, run.stdout) == (True, "")
    assert cause in run.stderr


def test_it_listens_on_loopback_and_says_nothing_more(start_server):
    server = start_server()
    assert server.url == f"http://127.0.0.1:{server.port}"
    assert server.stderr == ""


def test_another_host_gets_a_warning(start_server):
    assert "checks no credentials" in start_server("--host", "0.0.0.0").stderr


def test_a_taken_port_gets_a_plain_message_and_no_data_folder(start_server, run_stator, tmp_path):
    server = start_server()
    run = run_stator("serve", "--port", server.port, "--data-dir", tmp_path / "data")
    assert (run.returncode, run.stdout) == (1, "")
    assert f"port {server.port} is already in use" in run.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_cleanly_and_frees_the_port(start_server, how):
    server = start_server()
    with Socket(server) as idle:
        idle.send(b"POST / HT")
        succeed(server.url, "ListTables")
        assert server.stop(how) == 0
    assert start_server(prefix=("serve", "--port", str(server.port))).port == server.port


@pytest.mark.parametrize("follows", [True, False])
def test_it_stops_with_its_parent_only_if_asked(stator, follows):
    serve = [stator, "serve", "--port", "0", *(["--exit-with-parent"] if follows else [])]
    shell = ["sh", "-c", '"$@" & wait', "sh", *serve]
    with subprocess.Popen(
        shell, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as parent:
        try:
            succeed(parent.stdout.readline().split()[-1], "ListTables")
            parent.kill()
            # The pipe ends when the server, which shares it, has gone.
            assert (
                bool(select.select([parent.stdout], [], [], 30 if follows else 0.3)[0]) == follows
            )
        finally:
            os.killpg(parent.pid, signal.SIGKILL)


@pytest.mark.parametrize(("path", "other"), [("", "/db/x"), ("/db/x", "/db/y")])
def test_a_failed_folder_shows_in_health_checks_and_the_exit_status(
    start_server, tmp_path, path, other
):
    server = start_server("--data-dir", tmp_path)
    for each in [path, other]:
        succeed(server.url + each, "CreateTable", TABLE)
    assert (fetch(server.url).status, fetch(server.url, "HEAD").status) == (200, 400)

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (100_000, 100_000))
    item = {"id": {"S": "a"}, "text": {"S": "x" * 200_000}}
    assert error_of(server.url + path, "PutItem", {"TableName": "things", "Item": item})
    health = fetch(server.url)
    assert (health.status, fetch(server.url, "HEAD").status) == (503, 503)
    assert health.data.decode().startswith(f"unhealthy: {path or 'the default database'}: ")
    assert (fetch(server.url + path).status, fetch(server.url + other).status) == (503, 200)
    assert server.stop() == 1
    assert "File too large" in server.stderr.splitlines()[-1]


def test_a_deleted_folder_is_neither_healthy_nor_a_clean_stop(start_server, tmp_path):
    server = start_server("--data-dir", tmp_path / "data")
    succeed(server.url, "CreateTable", TABLE)
    shutil.rmtree(tmp_path / "data")
    assert fetch(server.url).status == 503
    assert server.stop() == 1


@pytest.mark.parametrize("noticed_by", ["a health check", "Stator.Checkpoint", "the stop"])
def test_a_deleted_checkpoint_is_written_again(start_server, tmp_path, noticed_by):
    server = start_server("--data-dir", tmp_path)
    succeed(server.url, "CreateTable", TABLE)
    succeed(server.url, "Stator.Checkpoint", {})
    [checkpoint] = tmp_path.glob("*.checkpoint")
    checkpoint.unlink()
    if noticed_by == "a health check":
        assert fetch(server.url).status == 200
    elif noticed_by == "Stator.Checkpoint":
        succeed(server.url, "Stator.Checkpoint", {})
    assert noticed_by == "the stop" or checkpoint.exists()
    assert server.stop() == 0
    assert start_server("--data-dir", tmp_path).client().list_tables()["TableNames"] == [
        TABLE["TableName"]
    ]


def test_an_idle_server_replaces_a_deleted_checkpoint_and_then_survives_a_kill(
    start_server, tmp_path
):
    server = start_server("--data-dir", tmp_path)
    succeed(server.url, "CreateTable", TABLE)
    succeed(server.url, "Stator.Checkpoint", {})
    [checkpoint] = tmp_path.glob("*.checkpoint")
    checkpoint.unlink()
    deadline = time.monotonic() + 30
    while not checkpoint.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    server.process.kill()
    server.process.wait()
    tables = start_server("--data-dir", tmp_path).client().list_tables()["TableNames"]
    assert tables == [TABLE["TableName"]]


def test_a_checkpoint_that_cannot_be_replaced_is_reported_as_a_loss(start_server, tmp_path):
    server = start_server("--data-dir", tmp_path)
    succeed(server.url, "CreateTable", TABLE)
    item = {TABLE["KeySchema"][0]["AttributeName"]: {"S": "a"}, "pad": {"S": "x" * 100_000}}
    succeed(server.url, "PutItem", {"TableName": TABLE["TableName"], "Item": item})
    succeed(server.url, "Stator.Checkpoint", {})
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (50_000, 50_000))
    [checkpoint] = tmp_path.glob("*.checkpoint")
    checkpoint.unlink()
    server.stop()
    assert "the data is only in memory" in server.stderr
    assert "still holds everything" not in server.stderr


def test_without_a_data_folder_it_writes_no_file(start_server, tmp_path):
    server = start_server(cwd=tmp_path)
    succeed(server.url, "CreateTable", TABLE)
    succeed(server.url + "/db/other", "CreateTable", TABLE)
    assert server.stop() == 0
    assert list(tmp_path.iterdir()) == []
