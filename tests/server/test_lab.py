"""`stator lab`, as its user meets it."""

import json

import pytest

WORKLOAD = """\
duration: 10s
table: {name: Things, key: [id]}
items:
  thing: {size: 100KB, attributes: {id: hot}}
requests:
  save: {put: thing, rate: 30}
"""


@pytest.fixture
def workload(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(WORKLOAD)
    return path


def test_alone_it_lists_the_built_in_workloads(run_stator):
    listed = [line.split()[0] for line in run_stator("lab").stdout.splitlines()[2:]]
    assert listed == ["audit", "counter", "customers", "payroll", "published", "zipf"]
    assert "ByAction" in run_stator("lab", "--show", "audit").stdout


@pytest.mark.parametrize("arguments", [("--show", "audit", "--json"), ("--only", "aws")])
def test_a_flag_that_would_do_nothing_is_refused(run_stator, arguments):
    result = run_stator("lab", *arguments)
    assert result.returncode != 0
    assert result.stdout == ""


def test_the_summary_asks_both_questions_and_ends_with_the_remedy(run_stator, workload):
    summary = run_stator("lab", workload, "--threads", 1, check=True).stdout
    assert summary.index("What would AWS do?") < summary.index("What does this engine do?")
    assert summary.endswith("Result  Now nothing is throttled.\n")


def test_the_json_and_the_page_hold_the_same_report(run_stator, workload, tmp_path):
    page = tmp_path / "page.html"
    output = run_stator("lab", workload, "--only", "aws", "--json", "--html", page, check=True)
    first, remedied = json.loads(output.stdout)["runs"]
    assert "engine" not in first
    assert first["aws"]["bottleneck"]["key"] == "hot"
    assert first["aws"]["bottleneck"]["reason"] == "TableWriteKeyRangeThroughputExceeded"
    [table] = first["aws"]["resources"]
    by_partition = [partition["writes"]["throttled"] for partition in table["partitions"]]
    assert sorted(by_partition) == [0, 0, 0, first["aws"]["total"]["throttled"]]
    assert remedied["aws"]["total"]["throttled"] == 0
    assert output.stdout in page.read_text()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_workload_saved_on_windows_gives_the_same_answer(run_stator, workload, encoding):
    expected = run_stator("lab", workload, "--only", "aws", check=True).stdout
    workload.write_text(WORKLOAD, encoding=encoding, newline="\r\n")
    assert run_stator("lab", workload, "--only", "aws").stdout == expected


def test_a_failure_names_its_cause_and_loses_nothing(run_stator, workload, tmp_path):
    for page, cause in [(workload, "would replace"), (tmp_path / "no" / "x", "cannot be written")]:
        result = run_stator("lab", workload, "--only", "aws", "--html", page)
        assert result.returncode == 1
        assert cause in result.stderr
    assert workload.read_text() == WORKLOAD
