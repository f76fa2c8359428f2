"""These tests package the last commit or take dist/, and use the result far from the checkout."""

import subprocess
import tempfile
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    subprocess.run(["git", "clone", "-q", Path(__file__).parent.parent.parent, folder], check=True)
    return folder


@pytest.fixture(scope="session", autouse=True)
def _compile_once():
    """Each way of installing builds the same code, in a different temporary folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CMAKE_CXX_COMPILER_LAUNCHER", "ccache")
        patch.setenv("CCACHE_BASEDIR", tempfile.gettempdir())
        patch.setenv("SKBUILD_BUILD_DIR", "build/wheel")
        patch.delenv("PYTHONPATH", raising=False)
        yield
