"""The build and the scripts on machines that lack something, or have another version of it."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from harness import conda_install

pytestmark = pytest.mark.unsanitized


def program(folder, name, script):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


# ---- The scripts, with stand-ins for the tools that install ----


@pytest.fixture
def tools(tmp_path):
    folder = tmp_path / "tools"
    program(folder, "apt-get", f'echo apt-get "$@" >>{tmp_path}/installed')
    program(folder, "pkg-config", '[ "$2" != libzip ]')
    return folder


@pytest.fixture
def venv(tmp_path):
    (tmp_path / "venv").mkdir()
    program(tmp_path / "venv/bin", "pip", f'echo pip "$@" >>{tmp_path}/installed')
    (tmp_path / "venv/bin/python").symlink_to(sys.executable)
    return tmp_path / "venv"


@pytest.fixture
def call(run, tools, venv, tmp_path):
    """Calls a function of setup.sh. Returns what it printed, and the installers' command lines."""

    def call(function, status, **env):
        script = f"set -euo pipefail; . scripts/lib/setup.sh; {function}"
        env = {"QUANTKERN_NO_INSTALL": "0", "QUANTKERN_VENV": str(venv), **env}
        said = run("bash", "-c", script, status=status, env={"PATH": f"{tools}:{os.environ['PATH']}", **env})
        log = tmp_path / "installed"
        return said, log.read_text() if log.exists() else ""

    return call


@pytest.mark.parametrize(("user", "no_install"), [(1000, "0"), (0, "1")])
def test_without_installing_one_command_is_given(call, tools, user, no_install):
    program(tools, "id", f"echo {user}")
    said, installed = call("install_packages run", 1, QUANTKERN_NO_INSTALL=no_install)
    assert re.fullmatch(r"[^\n]*sudo apt-get install [^\n]*libzip-dev[^\n]*\n", said)
    assert not installed


def test_root_installs_what_is_missing(call, tools):
    program(tools, "id", "echo 0")
    assert re.search("apt-get install .* libzip-dev", call("install_packages run", 1)[1])


@pytest.mark.parametrize("function", ["ensure_meson", "install_python_packages", "install_chart_packages"])
def test_pip_can_be_kept_from_installing(call, tools, function):
    program(tools, "meson", "exit 1")
    program(tools, "python3", "exit 1")
    said, installed = call(function, 1, QUANTKERN_NO_INSTALL="1")
    assert "QUANTKERN_NO_INSTALL" in said
    assert not installed


@pytest.mark.parametrize(("version", "replaced"), [("0.61.2", True), ("1.0.0", False), ("1.10.1", False)])
def test_an_old_meson_is_passed_over(call, tools, version, replaced):
    program(tools, "meson", f"echo {version}")
    assert ("meson==" in call("ensure_meson", 0)[1]) == replaced


@pytest.mark.parametrize(
    ("version", "function", "needed"),
    [("3.10", "install_python_packages", "3.11"), ("3.9", "install_chart_packages", "3.10")],
)
def test_an_old_python_is_named_before_pip_runs(call, venv, version, function, needed):
    (venv / "bin/python").unlink()
    for name in ["python", "python3"]:
        program(venv / "bin", name, f"echo {version}")
    said, installed = call(function, 1)
    assert f"need Python {needed} or later" in said
    assert not installed


# ---- Meson ----


def configure(run, folder, *options, **keywords):
    return run("meson", "setup", folder, "-Demulated=disabled", "-Dtests=disabled", *options, **keywords)


def targets(folder):
    listed = json.loads((folder / "meson-info/intro-targets.json").read_text())
    return {(target["name"], target["type"]) for target in listed}


@pytest.mark.slow
def test_a_peer_with_another_api_is_left_out(run, root, tmp_path):
    peers = tmp_path / "peers"
    (peers / "onednn/include").mkdir(parents=True)
    (peers / "onednn/include/dnnl.h").write_text("int dnnl_something_else(void);\n")
    (peers / "xnnpack").symlink_to(root / ".cache/peers/xnnpack")
    folder = f"-Dpeer_folder={peers}"
    said = configure(run, tmp_path / "build", folder)
    assert said.count("left out") == 1
    assert "the peer onednn is left out" in said
    modules = {name.split("-")[0] for name, kind in targets(tmp_path / "build") if kind == "shared module"}
    assert modules - {"_native"} == {"xnnpack", "gemmlowp"}
    assert (
        "onednn" in configure(run, tmp_path / "asked", folder, "-Dpeers=enabled", status=1).split("ERROR")[1]
    )

    shutil.rmtree(peers / "onednn")
    (peers / "onednn").symlink_to(root / ".cache/peers/onednn")  # as if the right version were installed
    assert "left out" not in configure(run, tmp_path / "build", "--reconfigure")


def path_without_protoc(folder):
    folder.mkdir()
    for place in filter(os.path.isdir, os.environ["PATH"].split(":")):
        for tool in Path(place).absolute().iterdir():
            if not tool.name.startswith("protoc") and not (folder / tool.name).is_symlink():
                (folder / tool.name).symlink_to(tool)
    return folder


@pytest.mark.slow
def test_protoc_is_needed_only_for_the_command(run, tmp_path):
    tools = path_without_protoc(tmp_path / "tools")
    env = {"PATH": str(tools)}
    assert "the command is left out" in configure(run, tmp_path / "without", env=env)
    assert ("quantkern", "shared library") in targets(tmp_path / "without")
    assert ("quantkern", "executable") not in targets(tmp_path / "without")

    for name in ["protoc", "protoc-gen-c"]:
        (tools / name).symlink_to(shutil.which(name))
    configure(run, tmp_path / "with", "-Dbench=disabled", env=env)
    run("ninja", "-C", tmp_path / "with", "formats/mnn/compression.pb-c.c", env=env)
    assert "protobuf_c_message_unpack" in (tmp_path / "with/formats/mnn/compression.pb-c.c").read_text()


@pytest.mark.release
def test_the_oldest_meson_on_the_oldest_python(run, root, tmp_path):
    oldest = re.search("meson_version: '>=(.*)'", (root / "meson.build").read_text())[1]
    tools = tmp_path / "tools"
    conda_install(run, tools, "python=3.9", "pip")
    run(tools / "bin/python", "-m", "pip", "install", f"meson=={oldest}")
    run(tools / "bin/meson", "setup", tmp_path / "build", "--fatal-meson-warnings", "-Dauto_features=enabled")
    run("ninja", "-C", tmp_path / "build", "quantkern")
    run(tmp_path / "build/quantkern", "verify", "--filter", "dequantize")


# ---- Another release of Debian ----


def debian_13(run, folder):
    if not (folder / "etc/debian_version").exists():
        run("/usr/sbin/debootstrap", "--variant=minbase", "--include=ca-certificates", "trixie", folder)
    # It reaches the network as this machine does.
    for name in ["etc/hosts", "etc/resolv.conf"]:
        shutil.copy(f"/{name}", folder / name)
    shutil.copy("/etc/ssl/certs/ca-certificates.crt", folder / "etc/host-certificates.crt")
    return folder


@pytest.mark.release
def test_run_from_a_fresh_clone_on_debian_13(run, root, tmp_path):
    """The clone is of the last commit, not of the working tree."""
    assert os.geteuid() == 0, "debootstrap and chroot need root"
    system = debian_13(run, Path(os.environ.get("QUANTKERN_DEBIAN_ROOT", tmp_path / "system")).absolute())
    clone = system / "root/quantkern"
    shutil.rmtree(clone, ignore_errors=True)
    run("git", "clone", "--quiet", root.as_uri(), clone)

    tracked = next(clone.glob("results/*.json")).stem  # the name that could be written over
    environment = ["HOME=/root", "PATH=/usr/sbin:/usr/bin", "PIP_CERT=/etc/host-certificates.crt"]
    environment += [f"QUANTKERN_MACHINE={tracked}"]
    environment += [
        f"{name}={value}" for name, value in os.environ.items() if name.lower().endswith("_proxy")
    ]
    enter = ["unshare", "--pid", "--kill-child", "--mount-proc", f"--root={system}", "--wd=/root/quantkern"]
    said = run(*enter, "env", "-i", *environment, "./scripts/run")
    print(said)

    assert "warning:" not in said.split("== build:")[0]
    results = json.loads((clone / f"results/local/{tracked}.json").read_text())
    assert results["benchmarks"]
    assert {"gemmlowp", "xnnpack"} <= set(results["context"]["peers"])
    assert (clone / f"results/local/{tracked}.html").exists()
    assert run("git", "-C", clone, "status", "--porcelain") == ""
