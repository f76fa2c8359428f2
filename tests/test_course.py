"""A student's copy can be made from this source. The slow tests are in tests/course/."""

import json
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
ASSIGNMENTS = json.loads((ROOT / "tests/course/assignments.json").read_text())
each_assignment = pytest.mark.parametrize("name", ASSIGNMENTS)


def course(*arguments, root=ROOT):
    command = [sys.executable, root / "scripts/course.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course") / "my copy"
    done = course("start", folder)
    assert (done.returncode, done.stderr) == (0, "")
    return folder


@each_assignment
def test_just_the_listed_bodies_are_taken_out(copy, name):
    for path, functions in ASSIGNMENTS[name]["files"].items():
        starter = re.sub(r'\n#include "tests/course/.*\n', "", (copy / path).read_text())
        kept = re.split(r"\n +STATOR_UNWRITTEN\(\);\n *", starter)
        assert len(kept) == len(functions) + 1
        assert re.fullmatch(".+?".join(map(re.escape, kept)), (ROOT / path).read_text(), re.DOTALL)


@each_assignment
def test_the_page_has_every_stage_and_function(name):
    assignment = ASSIGNMENTS[name]
    page = (ROOT / assignment["page"]).read_text()
    stages = re.findall(r"^## Stage `(\w+)`: (\d+) points", page, re.MULTILINE)
    assert stages == [(stage, str(points)) for stage, points in assignment["stages"].items()]
    assert (sum(assignment["stages"].values()), stages[-1][0]) == (100, "fuzzer")
    for path, functions in assignment["files"].items():
        assert f"`{path}`" in page
        for function in functions:
            assert re.search(rf"[`:]{function.split('(')[0].split('::')[-1]}[`(]", page), function


@each_assignment
def test_the_page_names_only_what_the_engine_has(name):
    files = [
        file
        for top in ("core", "include", "index", "txn", "wal")
        for file in (ROOT / top).rglob("*.[ch]*")
    ]
    words = set(re.findall(r"\w+", " ".join(file.read_text() for file in files)))
    quoted = " ".join(re.findall(r"`([^`\n]+)`", (ROOT / ASSIGNMENTS[name]["page"]).read_text()))
    assert set(re.findall(r"\b(?:k?[A-Z][A-Za-z_]+|\w+_)\b", quoted)) - words == set()


def test_a_function_that_has_gone_is_named(copy, tmp_path):
    with tarfile.open(copy / ".stator.tar.gz") as archive:
        archive.extractall(tmp_path / "source", filter="data")
    tree = tmp_path / "source/index/btree.cc"
    tree.write_text(tree.read_text().replace("Repack", "Rebuild"))
    done = course("start", tmp_path / "copy", root=tmp_path / "source")
    assert done.returncode == 1
    assert "index/btree.cc has 0 definitions of Repack" in done.stderr
    assert not (tmp_path / "copy").exists()


def test_start_never_writes_over_a_students_work(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    done = course("start", tmp_path)
    assert (done.returncode, "Nothing was changed" in done.stderr) == (1, True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_a_copy_runs_the_course_by_itself_wherever_it_is_moved(copy, tmp_path):
    moved = shutil.copytree(copy, tmp_path / "moved copy")
    done = subprocess.run([moved / "scripts/course", "start", tmp_path / "again"], check=False)
    assert done.returncode == 0
    assert (tmp_path / "again/wal/log.cc").read_text() == (copy / "wal/log.cc").read_text()


@pytest.mark.parametrize(
    ("command", "chosen", "message"),
    [
        ("grade", ["trees"], "there is no trees. Choose from: btree "),
        ("grade", ["btree/plan"], "there is no btree/plan"),
        ("demo", [], "finish an assignment first"),
    ],
)
def test_a_mistake_is_explained(copy, command, chosen, message):
    done = course(command, copy, *chosen)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
