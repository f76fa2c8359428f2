"""Every link in the manual leads somewhere, and every source file that it names exists."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/**/*.md")),
    *sorted(ROOT.glob("examples/*.md")),
    ROOT / "examples/migrations/README.md",
]
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
SOURCE_NAME = re.compile(r"[\w./-]*\w\.(cc|h|cmake|py)")


def tree_paths(root):
    """Every file and folder, as /path/from/root."""
    paths = []
    for folder, folders, files in os.walk(root):
        folders[:] = set(folders) - {"build", ".git", ".venv", "node_modules"}
        paths += [f"/{Path(folder, name).relative_to(root)}" for name in folders + files]
    return paths


def anchors(page):
    """What GitHub makes of a page's headings."""
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text("utf-8")), re.MULTILINE)
    names = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return {*names, *(f"{name}-{n}" for name in names for n in range(1, names.count(name)))}


def broken_links(page):
    prose = re.sub(r"`[^`]*`", "", FENCED.sub("", page.read_text("utf-8")))
    for link in re.findall(r"\]\(([^)\s]+)", prose):
        if re.match(r"https?:", link):
            continue
        path, _, anchor = link.partition("#")
        target = page.parent / unquote(path) if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


def missing_files(page, root):
    """Of source files, and of any path under a top folder. A name may be the end of a path."""
    paths = tree_paths(root)
    text = page.read_text("utf-8")
    names = re.findall(r"`([\w./-]+)(?:::\w+)?`", FENCED.sub("", text))
    for name in names + re.findall(r"(?<![\w/])scripts/[\w.-]*\w", text):
        top, slash, _ = name.partition("/")
        is_ours = (slash and f"/{top}" in paths) or SOURCE_NAME.fullmatch(name)
        if is_ours and not any(path.endswith("/" + name.rstrip("/")) for path in paths):
            yield name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_file_names_are_real(page):
    assert [*broken_links(page), *missing_files(page, ROOT)] == []


def test_wrong_ones_are_caught(tmp_path):
    (tmp_path / "core").mkdir()
    (tmp_path / "core" / "blob.h").touch()
    (tmp_path / "scripts").mkdir()
    page = tmp_path / "page.md"
    page.write_text(
        "# A `good` one\n"
        "[a](#a-good-one) [b](core/blob.h) [c](https://example.com) `blob.h` `core/`\n"
        "[d](#bad) [e](gone.md) ![f](gone.png) [g](core/blob.h#L7)\n"
        "`lob.h` `index/blob.h` `core/gone/`\n```sh\nscripts/gone 1\n```\n"
    )
    assert list(broken_links(page)) == ["#bad", "gone.md", "gone.png", "core/blob.h#L7"]
    assert list(missing_files(page, tmp_path)) == [
        "lob.h",
        "index/blob.h",
        "core/gone/",
        "scripts/gone",
    ]
