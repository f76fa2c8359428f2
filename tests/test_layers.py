"""A folder may include only from the layers below it, and only the libraries meant for it.

Within a layer, no sub-folder at any depth may be part of a circle of includes.
"""

import re
from collections import defaultdict
from pathlib import Path, PurePosixPath

import pytest

ROOT = Path(__file__).parent.parent

# A layer may also use whatever the things named here use. A file is in the longest that fits.
USES = {
    "include": [],
    "core": ["include", "system", "absl", "xxhash"],
    "index": ["core"],
    "wal": ["core"],
    "wal/redo": ["wal", "index"],
    "txn": ["index", "wal/redo"],
    "engine/errors": ["core"],
    "engine/expr": ["engine/errors"],
    "engine/ops": ["engine/expr", "txn"],
    "engine/storage": ["engine/ops"],
    "engine/sim": ["engine/storage"],
    "engine/wire": ["engine/sim", "simdjson"],
    "engine/tooling": ["engine/wire"],
    "tools": ["engine/tooling", "curl", "libdeflate", "boost", "CLI", "yaml-cpp"],
    "bindings": ["tools", "nanobind"],
}
# What the files under each folder may include from outside tools/, beside the public headers.
SEEN = {
    "tools/": [
        "core/",
        "engine/tooling/tooling.h",
        "engine/wire/",
        "wal/host.h",
        "wal/posix/file.h",
    ],
    "tools/inspector/": ["engine/tooling/inspection.h", "wal/redo/record.h"],
    "tools/lab/": ["engine/tooling/inspection.h"],
    "tools/storage/": ["engine/tooling/inspection.h", "engine/storage/", "index/check.h", "wal/"],
}
LIBRARIES = {
    "absl",
    "curl",
    "xxhash",
    "simdjson",
    "libdeflate",
    "boost",
    "CLI",
    "yaml-cpp",
    "nanobind",
}
NEVER = {"gtest", "gmock", "rapidcheck", "benchmark", "mimalloc"}
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"][^>"]+[>"])', re.MULTILINE)
TOP_FOLDERS = sorted({layer.split("/")[0] for layer in USES})
NAMED = {*TOP_FOLDERS, *LIBRARIES, *NEVER}


def allowed(layer):
    return {layer, "standard"}.union(*map(allowed, USES.get(layer, [])))


def layer_of(path):
    return max((layer for layer in USES if path.startswith(layer + "/")), key=len, default=None)


def provider(include):
    """The layer or library that an #include, with its quotes or brackets, takes from."""
    first = re.split(r"[/.]", include[1:-1])[0]
    if ".." in include:
        return "a relative path"
    if first == "stator":
        return "include"
    if include.startswith('"') or first in NAMED:
        return layer_of(include[1:-1]) or first
    return "standard" if re.fullmatch(r"<\w+>", include) else "system"


def includes(root):
    return [
        (file.relative_to(root).as_posix(), include)
        for folder in TOP_FOLDERS
        for file in sorted((root / folder).rglob("*"))
        if file.suffix in (".h", ".cc") and "node_modules" not in file.parts
        for include in INCLUDE.findall(file.read_text("utf-8"))
    ]


def violations(root):
    return [
        f"{file} includes {include}"
        for file, include in includes(root)
        if layer_of(file) is None or provider(include) not in allowed(layer_of(file))
    ]


def siblings(*paths):
    """Where two paths part ways: each side is a folder, or a header together with its source."""
    both = [PurePosixPath(path).with_suffix("").parts for path in paths]
    for depth, names in enumerate(zip(*both, strict=False), start=1):
        if names[0] != names[1]:
            return ["/".join(parts[:depth]) + "/" * (depth < len(parts)) for parts in both]
    return None


def folders_in_circles(root):
    """Those that lead back to themselves through the folders and files beside them."""
    uses = defaultdict(set)
    for file, include in includes(root):
        if sides := include.startswith('"') and siblings(file, include[1:-1]):
            uses[sides[0]].add(sides[1])

    def reached_from(start):
        reached = set()
        while more := set().union(*(uses.get(each, ()) for each in {start, *reached})) - reached:
            reached |= more
        return reached

    return sorted(each for each in uses if each.endswith("/") and each in reached_from(each))


def write(root, file, *included):
    (root / file).parent.mkdir(parents=True, exist_ok=True)
    (root / file).write_text("".join(f"#include {include}\n" for include in included))


def test_every_layer_includes_only_from_below():
    assert {layer_of(file) for file, _ in includes(ROOT)} >= USES.keys()
    assert violations(ROOT) == []


def test_each_tool_sees_only_what_it_needs():
    def may_see(file):
        return tuple(h for folder, seen in SEEN.items() if file.startswith(folder) for h in seen)

    assert [
        f"{file} includes {include}"
        for file, include in includes(ROOT)
        if file.startswith("tools/") and layer_of(include[1:-1]) not in ("tools", None)
        if not include[1:].startswith(may_see(file))
    ] == []


def reached_through(header):
    included = defaultdict(set)
    for file, include in includes(ROOT):
        included[file].add(include[1:-1])
    reached = {header}
    while more := set().union(*(included[each] for each in reached)) - reached:
        reached |= more
    return {layer_of(each) for each in reached}


def test_the_headers_for_tools_lead_to_no_store():
    assert not reached_through("engine/tooling/tooling.h") & {"index", "txn", "wal", "wal/redo"}
    assert reached_through("engine/tooling/inspection.h") & {"index", "txn"} == {"index"}


def test_no_folder_is_in_a_circle():
    assert folders_in_circles(ROOT) == []


@pytest.mark.parametrize(
    ("file", "include"),
    [
        ("core/a.cc", '"index/table.h"'),
        ("core/a.cc", "<index/table.h>"),
        ("core/a.cc", '"core/../index/table.h"'),
        ("core/a.cc", "<mimalloc.h>"),
        ("index/a.h", '"wal/log.h"'),
        ("wal/a.h", '"index/table.h"'),
        ("wal/a.h", '"wal/redo/record.h"'),
        ("wal/redo/a.h", '"txn/store.h"'),
        ("txn/a.cc", '"engine/expr/ast.h"'),
        ("engine/expr/a.cc", '"index/table.h"'),
        ("engine/ops/items/a.cc", '"engine/sim/faults.h"'),
        ("engine/sim/a.cc", "<simdjson.h>"),
        ("engine/wire/a.cc", "<boost/asio.hpp>"),
        ("tools/a.cc", '"tests/matchers.h"'),
        ("tools/a.cc", '"bindings/c/errors.h"'),
        ("include/stator/a.h", '"core/blob.h"'),
        ("include/stator/a.h", "<absl/strings/str_cat.h>"),
        ("include/stator/a.h", "<unistd.h>"),
    ],
)
def test_a_wrong_include_is_caught(tmp_path, file, include):
    write(tmp_path, file, "<string>", '"stator/b.h"', include)
    assert violations(tmp_path) == [f"{file} includes {include}"]


def test_a_file_in_no_layer_is_caught(tmp_path):
    write(tmp_path, "engine/loose.cc", "<string>")
    assert violations(tmp_path) == ["engine/loose.cc includes <string>"]


def test_a_circle_is_caught_at_any_depth_and_through_a_file(tmp_path):
    write(tmp_path, "tools/x/a/deep/one.cc", '"tools/x/b/two.h"')
    write(tmp_path, "tools/x/b/two.h", '"tools/x/loose.h"')
    assert folders_in_circles(tmp_path) == []
    write(tmp_path, "tools/x/loose.cc", '"tools/x/a/other.h"')
    assert folders_in_circles(tmp_path) == ["tools/x/a/", "tools/x/b/"]
