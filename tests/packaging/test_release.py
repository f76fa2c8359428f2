"""Installs each file that scripts/release has put in dist/, and runs the payroll example on it.

The bare roots need an x86-64 machine, and root for chroot. aarch64 runs under qemu.
"""

import json
import os
import re
import shutil
import sys
import tarfile
import zipfile
from contextlib import closing

import pytest

from tests.conftest import Server
from tests.packaging.commands import (
    ROOT,
    USE_INSTALLED,
    assert_it_worked,
    call_setup,
    conda,
    run,
)

DIST = ROOT / "dist"
VERSION = re.search(r"project\(stator VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
MACHINES = {"x86_64": "amd64", "aarch64": "arm64"}
IMAGES = {"x86_64": f"stator-{VERSION}-image.tar", "aarch64": f"stator-{VERSION}-image-aarch64.tar"}
WHEEL_TAGS = ["cp310-cp310", "cp311-cp311", "cp312-abi3"]
PYTHONS = ["3.10", "3.11", "3.12", "3.13", "3.14", "3.15"]
IN_EVERY_BUILD = {"stator", "abseil", "icu", "libmd", "llvm", "simdjson", "xxhash", "yaml-cpp"}
IN_NATIVE_BUILDS = IN_EVERY_BUILD | {"chart.js", "cli11", "libdeflate", "mimalloc", "zlib"}
PLAIN_PATH = {"PATH": "/usr/sbin:/usr/bin:/bin"}


def wheel_for(tag, machine):
    return DIST / f"statordb-{VERSION}-{tag}-manylinux_2_28_{machine}.whl"


def notices(names):
    return {found[1] for name in names if (found := re.search(r"licenses/(.+)\.txt$", name))}


def assert_serves_payroll(*command):
    with closing(Server([*command, "--port", "0"])) as server:
        assert server.client().scan(TableName="Payroll")["Count"] == 28


def debian_root(folder, machine, *packages):
    """Only the named packages and what they depend on."""
    mirror, release = call_setup("debian_archive").split()
    options = [f"--architectures={MACHINES[machine]}", f"--include={','.join(packages)}"]
    source = f"deb {mirror} {release} main"
    run("mmdebstrap", "--mode=chrootless", "--variant=extract", *options, release, folder, source)
    return folder


def test_the_checksums_cover_every_file():
    checked = run("sha256sum", "--check", "SHA256SUMS", cwd=DIST).splitlines()
    files = [path.relative_to(DIST) for path in DIST.rglob("*") if path.is_file()]
    assert set(checked) == {f"{path}: OK" for path in files if path.name != "SHA256SUMS"}
    assert "playground/index.html: OK" in checked


@pytest.mark.parametrize("machine", MACHINES)
def test_the_program_needs_nothing_but_glibc_2_28(machine, tmp_path):
    name = f"stator-{VERSION}-linux-{machine}"
    run("tar", "-xf", DIST / f"{name}.tar.gz", "-C", tmp_path)
    assert notices(map(str, tmp_path.rglob("*"))) >= IN_NATIVE_BUILDS

    package = {"x86_64": "sysroot_linux-64=2.28", "aarch64": "sysroot_linux-aarch64=2.28"}[machine]
    sysroot = conda(f"glibc-{machine}", package) / f"{machine}-conda-linux-gnu/sysroot"
    (tmp_path / "lib64").mkdir()
    (tmp_path / "lib").symlink_to("lib64")
    for library in ["ld-linux-*", "libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0"]:
        shutil.copy(next(sysroot.glob(f"lib64/{library}")), tmp_path / "lib64")
    assert b"release version 2.28" in (tmp_path / "lib64/libc.so.6").read_bytes()

    if machine == "x86_64":
        enter, folder = ["chroot", tmp_path], f"/{name}"
    else:
        enter, folder = ["qemu-aarch64", "-L", tmp_path], tmp_path / name
    assert_serves_payroll(*enter, f"{folder}/stator", "serve", "--load", f"{folder}/examples")


@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize("tag", WHEEL_TAGS)
def test_auditwheel_accepts_the_wheel(tag, machine):
    wheel = wheel_for(tag, machine)
    report = " ".join(run(sys.executable, "-m", "auditwheel", "show", wheel).split())
    glibc = re.search(rf'consistent with .*? "manylinux_2_(\d+)_{machine}"', report)
    assert glibc, report
    assert int(glibc[1]) <= 28
    with zipfile.ZipFile(wheel) as archive:
        assert notices(archive.namelist()) >= IN_NATIVE_BUILDS | {"nanobind", "robin-map"}
        [module] = [name for name in archive.namelist() if name.endswith(".so")]
        assert b"mimalloc: " in archive.read(module)
        assert b"libicu" not in archive.read(module)


@pytest.mark.parametrize("python", PYTHONS)
def test_pip_finds_a_wheel_for_each_python(python, tmp_path):
    interpreter = conda(f"python{python}", f"python={python}") / "bin/python"
    run(interpreter, "-m", "venv", "--without-pip", tmp_path / "venv")
    pip = [interpreter, "-m", "pip", "--python", tmp_path / "venv/bin/python", "install"]
    run(*pip, "--no-compile", "boto3", "pytest")
    run(*pip, "--no-index", "--find-links", DIST, "statordb")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    assert_it_worked(run("sh", USE_INSTALLED, tmp_path / "venv", tmp_path))


def test_the_wheel_runs_in_a_root_that_has_only_python(tmp_path):
    root = debian_root(tmp_path / "root", "x86_64", "python3-venv", "dash")
    assert not [path for path in root.rglob("lib*") if re.search("absl|mimalloc|icu", path.name)]
    wheel = wheel_for("cp311-cp311", "x86_64")
    run(sys.executable, "-m", "pip", "download", "--dest", root / "wheels", wheel, "pytest")
    shutil.copytree(ROOT / "examples", root / "home/examples")
    shutil.copy(USE_INSTALLED, root)
    script = """
        python3 -m venv /venv
        /venv/bin/pip install --no-compile --no-index --find-links /wheels statordb pytest
        sh /use_installed.sh /venv /home
    """
    assert_it_worked(run("chroot", root, "sh", "-ec", script, env=os.environ | PLAIN_PATH))


def test_the_aarch64_wheel_runs_the_example(tmp_path):
    root = debian_root(tmp_path / "root", "aarch64", "python3")
    target = ["--platform=manylinux_2_28_aarch64", "--python-version=3.11", "--only-binary=:all:"]
    wheel = wheel_for("cp311-cp311", "aarch64")
    run(sys.executable, "-m", "pip", "install", "--target", tmp_path, *target, wheel, "pytest")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    python = ["qemu-aarch64", "-L", root, root / "usr/bin/python3.11"]
    output = run(*python, "-m", "pytest", "examples/testing/pytest/test_payroll.py", cwd=tmp_path)
    assert re.search(r"\d+ passed", output)


def unpack_image(machine, root):
    """Gives the image's settings."""
    with tarfile.open(DIST / IMAGES[machine]) as image:
        [manifest] = json.load(image.extractfile("manifest.json"))
        assert manifest["RepoTags"][0].endswith(f"stator:{VERSION}")
        for layer in manifest["Layers"]:
            with tarfile.open(fileobj=image.extractfile(layer)) as files:
                files.extractall(root, numeric_owner=True, filter="fully_trusted")
        settings = json.load(image.extractfile(manifest["Config"]))
    assert settings["architecture"] == MACHINES[machine]
    assert {path.stem for path in root.glob("usr/share/doc/stator/*")} >= IN_NATIVE_BUILDS
    return settings["config"]


def test_the_image_stands_in_for_dynamodb_local_in_a_compose_file(tmp_path):
    root = tmp_path / "root"
    image = unpack_image("x86_64", root)
    assert image["User"] == "1000:1000"
    shutil.copytree(ROOT / "examples", root / "examples")
    (root / "dev/null").touch()
    (root / "dev/null").chmod(0o666)
    enter = ["chroot", f"--userspec={image['User']}", root]
    enter += ["env", "-i", "-C", image["WorkingDir"], *image["Env"]]
    command = ["-jar", "DynamoDBLocal.jar", "-sharedDb", "-dbPath", "./data"]
    own_network = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]

    def start():
        return closing(Server([*own_network, *enter, *image["Entrypoint"], *command]))

    def inside(server, *command):
        return run("nsenter", f"--net=/proc/{server.process.pid}/ns/net", *enter, *command)

    with start() as server:
        assert "healthy" in inside(server, *image["Healthcheck"]["Test"][1:])
        status = "$(curl -s -o /dev/null -I -w '%{http_code}' http://127.0.0.1:8000)"
        inside(server, "sh", "-c", f'[ "{status}" == 400 ]')
        # Not 127.0.0.1, since a published port does not arrive there.
        endpoint = ["--endpoint", "http://127.0.0.2:8000"]
        keys = ["AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_REGION=us-east-1"]
        inside(server, *keys, "stator", "import", "/examples/payroll.json", *endpoint)
    with start() as server:
        export = ["stator", "export", "--table", "Payroll", "--format", "jsonl", *endpoint]
        items = inside(server, *keys, *export)
        assert len(items.splitlines()) == 28


def test_the_aarch64_image_serves(tmp_path):
    unpack_image("aarch64", tmp_path)
    program = ["qemu-aarch64", "-L", tmp_path, tmp_path / "usr/local/bin/stator"]
    assert_serves_payroll(*program, "serve", "--load", ROOT / "examples/payroll.json")


def test_npm_installs_the_package(tmp_path):
    package = DIST / f"statordb-{VERSION}.tgz"
    with tarfile.open(package) as archive:
        assert notices(archive.getnames()) >= IN_EVERY_BUILD | {"emscripten", "musl"}
    project = shutil.copytree(ROOT / "examples", tmp_path / "examples") / "testing/vitest"
    run("npm", "install", "--ignore-scripts", "--save-dev", package, cwd=project)
    output = run("npm", "test", cwd=project, env=os.environ | {"NO_COLOR": "1"})
    assert re.search(r"Tests +\d+ passed", output)
