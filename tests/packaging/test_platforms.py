"""Other processors, systems and compilers. These build on what scripts/release has set up."""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.packaging.commands import PORTABLE, ROOT, conda, run

QEMU = ["qemu-aarch64", "-L", str(PORTABLE / "base-aarch64")]
# qemu ignores limits on memory, and advice about it.
NOT_UNDER_QEMU = "--gtest_filter=-*.TheDefaultLimitIsHalf*:OutOfMemory.AFullHeap*:HugePages.*"
JOBS = os.cpu_count()
OUR_TARGETS = ("stator_", "cp312-abi3")


def build(folder, *targets):
    run("cmake", "--build", folder, "--parallel", str(JOBS), "--target", *targets)


def pass_wire_cases(folder):
    command = [sys.executable, "-m", "pytest", "tests/server/test_cases.py"]
    run(*command, cwd=ROOT, env=os.environ | {"STATOR_BUILD": str(folder)})


@pytest.fixture(scope="module")
def newest():
    """The latest compiler and libraries, such as Homebrew's users get."""
    libraries = "cli11 icu libabseil libboost-devel libcurl libdeflate libmd mimalloc simdjson"
    others = "xxhash yaml-cpp zlib clangxx libcxx-devel actionlint"
    return conda("newest", *libraries.split(), *others.split())


@pytest.mark.parametrize("folder", ["core", "index", "wal", "txn", "engine", "wire", "tools"])
def test_the_cpp_tests_pass_on_aarch64(folder):
    build(PORTABLE / "aarch64", f"{folder}_test")
    program = PORTABLE / f"aarch64/tests/{folder}_test"
    fewer_crashes = os.environ | {"STATOR_CRASH_POINTS": "500"}
    output = run(*QEMU, program, "--gtest_brief=1", NOT_UNDER_QEMU, env=fewer_crashes)
    assert re.search(r"PASSED +\] [1-9]", output)


def test_the_wire_cases_pass_on_aarch64(tmp_path):
    program = shlex.join([*QEMU, str(PORTABLE / "aarch64/stator")])
    (tmp_path / "stator").write_text(f'#!/bin/sh\nexec {program} "$@"\n')
    (tmp_path / "stator").chmod(0o755)
    pass_wire_cases(tmp_path)


def test_the_wire_cases_pass_with_the_newest_clang_and_libraries(newest):
    folder = PORTABLE / "newest-build"
    options = [f"-DCMAKE_CXX_COMPILER={newest}/bin/clang++", f"-DCMAKE_PREFIX_PATH={newest}"]
    # As off Debian, where Chart.js comes from npm.
    options += ["-DCMAKE_IGNORE_PATH=/usr/share/javascript/chart.js", "-DCMAKE_UNITY_BUILD=ON"]
    run("cmake", "-S", ROOT, "-B", folder, "-GNinja", *options)
    build(folder, "stator_command", "stator_c")
    assert str(newest / "lib/libabsl_strings") in run("ldd", folder / "stator")
    pass_wire_cases(folder)


def check_every_source(compiler, newest, scratch):
    """Compiles the release's sources with another compiler, and the newest libraries' headers."""
    headers = scratch / "include"
    headers.mkdir()
    for name in ["absl", "boost", "CLI", "curl", "simdjson.h", "unicode", "xxhash.h", "yaml-cpp"]:
        (headers / name).symlink_to(newest / "include" / name)
    entries = json.loads((PORTABLE / "x86_64/compile_commands.json").read_text())
    jobs = {}
    for entry in entries:
        words = shlex.split(entry["command"])
        target = Path(words[words.index("-o") + 1]).parts[1]
        if target.startswith(OUR_TARGETS) and not target.startswith("stator_libraries"):
            flags = words[words.index("-target") + 2 : words.index("-o")]
            jobs[entry["file"]] = [flag for flag in flags if "semantic-interposition" not in flag]
    assert any("stator_engine" in source for source in jobs)
    jobs[str(ROOT / "bindings/c/c_abi.cc")] = jobs[str(ROOT / "tools/main.cc")]

    def check(source):
        output = scratch / f"{list(jobs).index(source)}.o"
        command = [*compiler, "-isystem", headers, *jobs[source], "-O0", "-c", source, "-o", output]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.returncode and f"{source}:\n{done.stderr}"

    with ThreadPoolExecutor(JOBS) as pool:
        failures = [failure for failure in pool.map(check, jobs) if failure]
    assert not failures, "\n".join(failures)


def test_every_source_compiles_for_macos_on_arm64(newest, tmp_path):
    zig = [sys.executable, "-m", "ziglang", "c++", "-target", "aarch64-macos.13.3"]
    check_every_source(zig, newest, tmp_path)


def test_every_source_compiles_with_the_newest_clang_and_libcxx(newest, tmp_path):
    clang = [newest / "bin/clang++", "-stdlib=libc++", "-fsyntax-only"]
    check_every_source(clang, newest, tmp_path)


def test_actionlint_accepts_the_workflow(newest):
    run(newest / "bin/actionlint", ROOT / ".github/workflows/release.yml")
