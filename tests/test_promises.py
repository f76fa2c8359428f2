"""Every test that docs/promises.md names exists."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
ROW = re.compile(r"^\| (?!Promise \|).*\|(.*)\|$", re.MULTILINE)


def missing_from(cell):
    """A quoted word with a slash is a path. Any other is a test in the last file named."""
    words = re.findall(r"`([^`]+)`", cell)
    missing = [] if words else [cell]
    source = ""
    for word in words:
        if "/" in word:
            path = ROOT / word
            source = path.read_text() if path.is_file() else ""
            found = path.exists()
        else:
            found = re.search(rf"^(def |TEST\w*\(\w+,\s*){re.escape(word)}\b", source, re.MULTILINE)
        if not found:
            missing.append(word)
    return missing


def test_every_promise_names_tests_that_exist():
    promises = (ROOT / "docs" / "promises.md").read_text()
    cells = ROW.findall(promises)
    assert len(cells) > 20
    assert [word for cell in cells for word in missing_from(cell)] == []


def test_a_wrong_name_is_caught():
    cell = "`tests/test_promises.py`: `missing_from`, `test_a_wrong`; `tests/gone.py`"
    assert missing_from(cell) == ["test_a_wrong", "tests/gone.py"]
