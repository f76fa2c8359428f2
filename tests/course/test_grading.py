"""The grader, on real builds. It uses the build folder that STATOR_BUILD names."""

import json
import re
import shutil
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ASSIGNMENTS = json.loads((ROOT / "tests/course/assignments.json").read_text())
COURSE = [sys.executable, ROOT / "scripts/course.py"]


@pytest.fixture
def copy(tmp_path):
    subprocess.run([*COURSE, "start", tmp_path / "my copy"], check=True)
    return tmp_path / "my copy"


@pytest.fixture
def grade(build_folder):
    def run(*arguments):
        command = [*COURSE, "grade", *arguments, "--build", build_folder]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout

    return run


def test_the_starter_earns_nothing_whatever_is_done_to_its_tests(grade, copy):
    shutil.rmtree(copy / "tests")
    report = grade(copy)
    stages = sum(len(assignment["stages"]) for assignment in ASSIGNMENTS.values())
    assert report.count("Not written yet") == stages, report
    assert report.endswith("\n0 of 400 points\n")


def test_each_way_of_failing_costs_one_stage_and_is_explained(grade, copy):
    source = (ROOT / "index/btree.cc").read_text()
    faults = """
      for (volatile int stuck = fanout; stuck == 5;) {}
      if (fanout == 6) *static_cast<volatile int*>(nullptr) = 0;
      if (fanout == 4 && root_ && root_->shared()) return {};
    """
    source = re.sub(r"Item BTree::Put\(.*\{", lambda found: found[0] + faults, source)
    source = re.sub(r"Item BTree::Erase\(.*\{", r"\g<0> if (fanout == 48) std::exit(0);", source)
    (copy / "index/btree.cc").write_text("#include <cstdlib>\n" + source)
    report = grade(copy, "btree", "--seconds=2")
    assert re.search(r"split +0 of 20  It hung", report), report
    assert re.search(r"\n +Put m\n +It hung.*\n +in BTree::Put, btree.cc:\d+", report)
    assert re.search(r"fill +0 of 10  It crashed: Segmentation fault", report)
    assert re.search(r"erase +0 of 20  It called exit", report)
    assert report.endswith("\n15 of 100 points\n")
    assert re.search(
        r"Put m\n +The tree is now:\n +\[a .*Wrong: Put", grade(copy, "btree/copy"), re.S
    )


def test_a_file_that_is_missing_or_does_not_compile_earns_nothing(grade, copy):
    (copy / "index/btree.cc").write_text("\nnonsense\n")
    (copy / "wal/frame.cc").unlink()
    report = grade(copy, "btree", "log")
    assert f"{copy}/index/btree.cc:2:1: error" in report
    assert f"There is no {copy}/wal/frame.cc" in report
    assert report.endswith("\n0 of 200 points\n")


def test_the_real_source_earns_everything(grade):
    report = grade(ROOT)
    assert report.endswith("\n400 of 400 points\n"), report


def test_the_demo_runs_the_payroll_example_and_serves_the_inspector(build_folder):
    command = [*COURSE, "demo", ROOT, "--port=0", "--build", build_folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            told = ""
            while "The inspector" not in told:
                line = demo.stdout.readline()
                assert line, told
                told += line
            with urllib.request.urlopen(told.split()[-1], timeout=30) as page:
                assert page.status == 200
        finally:
            demo.send_signal(signal.SIGINT)
    assert "7444.65" in told
    assert "EMPLOYER#34" in told.partition("after kill -9")[2]
