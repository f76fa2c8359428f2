"""Builds from source, as pip and CMake do them."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.packaging.commands import USE_INSTALLED, assert_it_worked, run


@pytest.fixture(scope="module")
def dist(clone, tmp_path_factory):
    """An sdist, and the wheel that is built from it."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, clone)
    return folder


@pytest.fixture(scope="module")
def wheel(dist):
    [path] = dist.glob("*.whl")
    return path


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_pip_installs_it_in_a_new_environment(source, clone, dist, wheel, tmp_path):
    what = {"wheel": wheel, "sdist": next(dist.glob("*.tar.gz")), "git": f"git+file://{clone}"}
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", what[source], "pytest")
    shutil.copytree(clone / "examples", tmp_path / "examples")
    assert_it_worked(run("sh", USE_INSTALLED, tmp_path / "venv", tmp_path))


def test_the_wheel_holds_only_the_package_and_no_mimalloc(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert [name for name in names if not name.startswith("statordb") or "mimalloc" in name] == []


def test_a_source_build_names_the_packages_that_it_lacks(clone, tmp_path):
    hidden = [f"-Ccmake.define.CMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("absl", "Boost")]
    command = [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, *hidden, clone]
    environment = os.environ | {"SKBUILD_BUILD_DIR": str(tmp_path)}
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, env=environment)
    assert done.returncode != 0
    assert "apt-get install libabsl-dev libboost1.81-dev\n" in done.stdout + done.stderr


def test_fetchcontent_builds_the_library_alone(clone, tmp_path):
    source = shutil.copytree(clone / "examples/testing/googletest", tmp_path / "source")
    absent = ["stator", "Boost", "CLI11", "mimalloc", "simdjson", "yaml-cpp"]
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in absent]
    options = [f"-DSTATOR_GIT={clone}", "-DCMAKE_UNITY_BUILD=ON", "-GNinja", *hidden]
    run("cmake", "-S", source, "-B", tmp_path, *options)
    run("cmake", "--build", tmp_path)
    assert "[  PASSED  ] 2 tests." in run(tmp_path / "stock_test")
    assert "mimalloc" not in run("ldd", tmp_path / "stock_test")
