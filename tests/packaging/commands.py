"""What the packaging tests have in common."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
PORTABLE = ROOT / "build/portable"
USE_INSTALLED = Path(__file__).parent / "use_installed.sh"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=1800, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def call_setup(function, *arguments):
    """Calls a function of scripts/setup.sh."""
    return run("bash", "-c", 'source scripts/setup.sh && "$@"', "-", function, *arguments, cwd=ROOT)


def conda(name, *packages):
    """A folder of conda-forge's packages, which later runs use again."""
    folder = PORTABLE / name
    if not folder.is_dir():
        call_setup("conda_install", folder, *packages)
    return folder


def assert_it_worked(output):
    """Checks what use_installed.sh printed."""
    assert re.search(r"^\d+ passed", output, re.MULTILINE)
    assert "the command served 28 items" in output
