"""Starts, grades and shows off a student's copy of the engine: see docs/course/README.md."""

import argparse
import fcntl
import json
import os
import re
import resource
import select
import shutil
import signal
import subprocess
import sys
import tarfile
import tempfile
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

ROOT = Path(__file__).resolve().parent.parent
ASSIGNMENTS: dict[str, Any] = json.loads((ROOT / "tests/course/assignments.json").read_text())
UNWRITTEN = "STATOR_UNWRITTEN()"
ENDPOINT = re.compile(r"https?://\S+")
# A line of backtrace_symbols: the file, and the offset in it.
FRAME = re.compile(r"^(.*?)(?:\((?:\+(0x\w+)|[^()]*)\))? ?\[0x\w+\]\n", re.MULTILINE)

# What a student's copy shows, and what else the grader inside it needs.
SHOWN = "LICENSE .clang-format include core index wal txn engine docs examples fuzz tests/course"
SHOWN += " tests/wal tests/index tests/engine/ops/items"
HIDDEN = "CMakeLists.txt CMakePresets.json cmake scripts tools"

LAUNCHER = """#!/bin/sh
# Runs the script of this name in the course's own source, which it first unpacks into build/.
set -e
copy=$(cd "$(dirname "$0")/.." && pwd)
if [ ! -d "$copy/build/stator" ]; then
  mkdir -p "$copy/build/unpacking"
  tar -xzf "$copy/.stator.tar.gz" -C "$copy/build/unpacking"
  mv "$copy/build/unpacking" "$copy/build/stator"
fi
exec "$copy/build/stator/scripts/$(basename "$0")" "$@"
"""
WELCOME = """# Build a storage engine

Start with [the course](docs/course/README.md). `scripts/course grade .` shows how far you are.
"""


def fail(message: str) -> NoReturn:
    sys.exit(f"scripts/course: {message}")


def code_only(source: str) -> str:
    """The same length of text, with comments and literals blanked."""
    not_code = r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])*'"""
    return re.sub(not_code, lambda found: " " * len(found[0]), source, flags=re.DOTALL)


def after_brackets(code: str, start: int) -> int:
    """The place after the bracket that closes the one at `start`."""
    depth = 0
    for at in range(start, len(code)):
        depth += (code[at] in "({") - (code[at] in ")}")
        if depth == 0:
            return at + 1
    return len(code)


def without_body(source: str, function: str, path: str) -> str:
    """`function` is a name. For an overloaded one, it goes on into the parameters."""
    code = code_only(source)
    bodies = []
    opening = re.escape(function if "(" in function else function + "(")
    for found in re.finditer(rf"(?<![\w:.>]){opening}", code):
        parameters_end = after_brackets(code, code.index("(", found.start()))
        if gap := re.match(r"\s*(const\s*)?(?=\{)", code[parameters_end:]):
            bodies.append((found.start(), parameters_end + gap.end()))
    if len(bodies) != 1:
        fail(
            f"{path} has {len(bodies)} definitions of {function}, and the course needs one. "
            "Bring tests/course/assignments.json and the assignment's page up to date."
        )
    [(name, start)] = bodies
    line = source[source.rfind("\n", 0, name) + 1 :]
    indent = " " * (len(line) - len(line.lstrip()))
    stub = f"{{\n{indent}  {UNWRITTEN};\n{indent}}}"
    return source[:start] + stub + source[after_brackets(code, start) :]


def starters() -> Iterator[tuple[str, str]]:
    """Each file that a student edits, and its text at the start."""
    for assignment in ASSIGNMENTS.values():
        for path, functions in assignment["files"].items():
            source = (ROOT / path).read_text()
            for function in functions:
                source = without_body(source, function, path)
            end = source.index("\n", source.rindex("\n#include ") + 1)
            note = f'\n\n#include "tests/course/unwritten.h"  // See {assignment["page"]}.'
            yield path, source[:end] + note + source[end:]


def files_under(names: str) -> list[Path]:
    found = [path for name in names.split() for path in [ROOT / name, *(ROOT / name).rglob("*")]]
    return sorted(path for path in found if path.is_file() and "__pycache__" not in path.parts)


def start(copy: Path) -> None:
    if copy.exists() and (not copy.is_dir() or any(copy.iterdir())):
        fail(f"{copy} is there already, and is not an empty folder. Nothing was changed.")
    written = dict(starters())
    written |= {"README.md": WELCOME, ".gitignore": "/build/\n"}
    written |= {"compile_flags.txt": "-xc++\n-std=c++20\n-I.\n-Iinclude\n"}
    written |= {"scripts/course": LAUNCHER, "scripts/tour": LAUNCHER}
    shown, hidden = files_under(SHOWN), files_under(HIDDEN)
    (copy / "scripts").mkdir(parents=True)
    with tarfile.open(copy / ".stator.tar.gz", "w:gz", compresslevel=6) as archive:
        for path in shown + hidden:
            archive.add(path, path.relative_to(ROOT))
    for path in shown:
        target = copy / path.relative_to(ROOT)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
    for name, text in written.items():
        (copy / name).write_text(text)
        if name.startswith("scripts/"):
            (copy / name).chmod(0o755)
    print(f"Made {copy}. Start with its docs/course/README.md.")


class Workshop:
    """The build folder. Only an assignment's own files ever come into it from a student's copy."""

    def __init__(self, build: Path) -> None:
        self.build = build
        self.folder = build / "tests/course"
        build.mkdir(parents=True, exist_ok=True)
        self.lock = (build / "course.lock").open("w")
        fcntl.flock(self.lock, fcntl.LOCK_EX)
        if not (self.folder / "cmake_install.cmake").exists():
            print("The first run builds the engine, which takes a few minutes.", file=sys.stderr)
            fresh = ["-GNinja", "-DCMAKE_UNITY_BUILD=ON", "-DSTATOR_BUILD_C=OFF"]
            options = [] if (build / "CMakeCache.txt").exists() else fresh
            if errors := self.cmake("-S", ROOT, "-B", build, "-DSTATOR_BUILD_COURSE=ON", *options):
                fail(errors)

    @staticmethod
    def cmake(*arguments: str | Path) -> str:
        """What went wrong, if anything did."""
        command = ["cmake", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode == 0:
            return ""
        noise = r"^(\[\d+/\d+\]|FAILED:|ninja:|.* -o tests/course/).*\n"
        return re.sub(noise, "", done.stdout + done.stderr, flags=re.MULTILINE) or done.stdout

    def make(self, target: str) -> str:
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))
        return self.cmake("--build", self.build, "--parallel", jobs, "--target", target)

    def take(self, name: str, copy: Path) -> str:
        """Brings in the files of one assignment, and says if one is missing."""
        for path in ASSIGNMENTS[name]["files"]:
            if not (copy / path).is_file():
                return f"There is no {copy / path}"
            # The compiler's messages, and a debugger's, then name the student's own file.
            place = json.dumps(str(copy / path), ensure_ascii=False)
            text = os.fsencode(f"#line 1 {place}\n") + (copy / path).read_bytes()
            target = self.folder / "work" / path
            if not target.exists() or target.read_bytes() != text:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(text)
        return ""


def limit_resources() -> None:
    for kind, most in {"DATA": 3 << 30, "FSIZE": 200 << 20, "CORE": 0}.items():
        resource.setrlimit(getattr(resource, f"RLIMIT_{kind}"), (most, most))


def calls_in(program: str, stack: list[tuple[str, str]]) -> list[str]:
    """The engine's functions among these frames, innermost first."""
    # A frame has the address to return to, which may be on the line after the call.
    addresses = [hex(int(offset, 16) - 1) for file, offset in stack if file == program and offset]
    command = ["addr2line", "--demangle", "--functions", "-e", program, "0", *addresses]
    lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    calls = []
    for function, place in zip(lines[::2], lines[1::2], strict=True):
        name = function.replace("(anonymous namespace)::", "").partition("(")[0]
        if re.fullmatch(r"stator::(?!course::|fuzz::)[\w:~]+", name):
            line = re.search(r"[\w.]+:[1-9]\d*", place)
            calls.append(f"  in {name.removeprefix('stator::')}" + (f", {line[0]}" if line else ""))
    return calls[:8]


def run_stage(command: list[str], story: Path, seconds: float) -> tuple[str, str] | None:
    """None if it passes. Otherwise the reason in a line, and the account of what led to it."""
    with story.open("wb") as out:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=out, stderr=out, preexec_fn=limit_resources
        )
    hung = False
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        hung = True
        process.terminate()  # It prints where it is, and ends.
        try:
            process.wait(5)
        except subprocess.TimeoutExpired:
            process.kill()
    status = process.wait()
    with story.open("rb") as told:
        told.seek(max(0, story.stat().st_size - (1 << 20)))
        text = told.read().decode(errors="replace")
    if status == 0 and text.endswith("\nThe stage has passed.\n"):
        return None

    scene = text.rpartition("\f\n")[2]
    stack = re.findall(FRAME, scene)
    scene = re.sub(FRAME, "", scene)
    lines = [line[:600] for line in scene.splitlines() if line.strip()]
    account = "\n".join(lines if len(lines) <= 45 else [*lines[:2], "...", *lines[-42:]])
    if said := re.search(r"^(Wrong|Not written yet): .*", scene, re.MULTILINE):
        return said[0], account
    if hung:
        reason = f"It hung: no end in {seconds:g} s. Is it a loop, or a lock that is already held?"
    elif status == -signal.SIGXFSZ:
        reason = "It printed without end."
    elif status < 0:
        reason = f"It crashed: {signal.strsignal(-status)}."
    else:
        reason = "It called exit before the stage was over."
    return reason, "\n".join([account, reason, *calls_in(command[0], stack)])


def grade(copy: Path, chosen: list[str], build: Path, seconds: float) -> None:
    stages = [
        (name, stage, points)
        for name, assignment in ASSIGNMENTS.items()
        for stage, points in assignment["stages"].items()
        if not chosen or {name, f"{name}/{stage}"} & set(chosen)
    ]
    workshop = Workshop(build)
    if errors := workshop.make("course_stages"):
        fail(f"the course's own tests do not build:\n{errors}")
    earned = 0
    for name in dict.fromkeys(name for name, _, _ in stages):
        print(f"{name} ({ASSIGNMENTS[name]['page']})", flush=True)
        errors = workshop.take(name, copy) or workshop.make(f"course_{name}")
        first_failure = "\n".join(errors.splitlines()[:40])
        for stage, points in [each[1:] for each in stages if each[0] == name]:
            command = [str(workshop.folder / f"course_{name}"), name, stage]
            story = workshop.folder / f"{name}-{stage}.txt"
            limit = seconds * (4 if stage == "fuzzer" else 1)
            failure = ("It does not build.", "") if errors else run_stage(command, story, limit)
            got = 0 if failure else points
            earned += got
            reason = textwrap.shorten(failure[0].replace(f"{copy}/", ""), 80) if failure else "ok"
            print(f"  {stage:9} {got:2} of {points:2}  {reason}", flush=True)
            if failure and not first_failure and not reason.startswith("Not written yet"):
                first_failure = f"{name}/{stage}:\n\n{failure[1]}\n\nThe whole story: {story}"
                first_failure += f"\nTo debug it: gdb --args {' '.join(command)}"
        print(f"\n{textwrap.indent(first_failure, '    ')}\n" if first_failure else "")
    print(f"{earned} of {sum(points for _, _, points in stages)} points")


@contextmanager
def serving(command: list[str]) -> Iterator[tuple[subprocess.Popen[str], str]]:
    """The server and its address. It ends as in a crash, with no chance to tidy up."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            ready = (
                server.stdout.readline() if select.select([server.stdout], [], [], 60)[0] else ""
            )
            if not ready.startswith("listening on "):
                fail("the server did not start on your code. Does every stage pass?")
            yield server, ready.split()[-1]
        finally:
            server.kill()


def run_example(url: str, setup: str, title: str, script: str, expected: str) -> None:
    print(f"\n## {title}\n\n{script}", flush=True)
    env = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    env |= {"AWS_CONFIG_FILE": os.devnull, "AWS_SHARED_CREDENTIALS_FILE": os.devnull}
    env |= {"AWS_EC2_METADATA_DISABLED": "true", "AWS_MAX_ATTEMPTS": "1", "no_proxy": "127.0.0.1"}
    command = ["bash", "-ec", ENDPOINT.sub(url, setup) + script]
    answer = subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True).stdout
    print(textwrap.indent(answer, "    "), end="")
    if answer.split() != expected.split():
        fail(f"the answer should have been:\n{expected}")


def demo(copy: Path, chosen: list[str], build: Path, port: int) -> None:
    def is_written(name: str) -> bool:
        files = [copy / path for path in ASSIGNMENTS[name]["files"]]
        texts = [
            file.read_text(errors="replace") if file.is_file() else UNWRITTEN for file in files
        ]
        return UNWRITTEN not in code_only("\n".join(texts))

    chosen = chosen or list(filter(is_written, ASSIGNMENTS))
    if not chosen:
        fail(f"finish an assignment first: each still has a {UNWRITTEN} in it.")
    print(f"Building the server with your {', '.join(chosen)}.")
    print("The first time, that takes a few minutes.", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        workshop = Workshop(build)
        missing = [workshop.take(name, copy if name in chosen else ROOT) for name in ASSIGNMENTS]
        if errors := "".join(missing) or workshop.make("course_demo"):
            fail(errors)
        program = shutil.copy(workshop.folder / "course_demo", scratch)
        workshop.lock.close()

        serve = [program, "serve", "--exit-with-parent", "--data-dir", f"{scratch}/data"]
        page = (ROOT / "examples/payroll.md").read_text()
        setup = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)[0]
        steps = re.findall(r"^## (.*?)\n.*?```sh\n(.*?)```\s*```text\n(.*?)```", page, re.S | re.M)
        with serving([*serve, f"--port={port}", f"--load={ROOT}/examples"]) as (_, url):
            for step in steps:
                run_example(url, setup, *step)
        with serving([*serve, f"--port={port}"]) as (server, url):
            run_example(url, setup, "The same, after kill -9 and recovery", *steps[-1][1:])
            print(f"\nThat was the AWS CLI, on your {', '.join(chosen)}. Ctrl-C stops the server.")
            print("To run such commands yourself, paste this in another terminal first:\n")
            print(ENDPOINT.sub(url, setup))
            print(
                f"The inspector draws it: {url}/ui/#tree?table=Payroll&key=EMPLOYER%2371&fanout=4",
                flush=True,
            )
            fail(f"the server ended, with status {server.wait()}.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/course", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    starter = commands.add_parser("start", help="write a student's copy into DIR")
    grader = commands.add_parser("grade", help="run the stages on DIR's code, and count points")
    shower = commands.add_parser("demo", help="serve the payroll example on DIR's code")
    for command in (starter, grader, shower):
        command.add_argument("copy", metavar="DIR", type=Path)
    for command in (grader, shower):
        command.add_argument("chosen", metavar="ASSIGNMENT", nargs="*", help=", ".join(ASSIGNMENTS))
        command.add_argument("--build", type=Path, default=ROOT / "build/course", metavar="FOLDER")
    grader.add_argument("--seconds", type=float, default=20, help="a stage's time limit (20)")
    shower.add_argument("--port", type=int, default=8000, help="8000 by default; 0 picks one")
    given = parser.parse_args()

    copy = given.copy.resolve()
    if given.command == "start":
        return start(copy)
    if (
        not (copy / "index").is_dir()
        and not (copy / "txn").is_dir()
        and not (copy / "wal").is_dir()
    ):
        fail(f"{copy} is not a student's copy. `scripts/course start DIR` makes one.")
    known = [*ASSIGNMENTS]
    if given.command == "grade":
        known += [
            f"{name}/{stage}" for name in ASSIGNMENTS for stage in ASSIGNMENTS[name]["stages"]
        ]
    if unknown := [name for name in given.chosen if name not in known]:
        fail(f"there is no {unknown[0]}. Choose from: {' '.join(known)}")
    if given.command == "grade":
        return grade(copy, given.chosen, given.build.resolve(), given.seconds)
    return demo(copy, given.chosen, given.build.resolve(), given.port)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        fail(str(error))
