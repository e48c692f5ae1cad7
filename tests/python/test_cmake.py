"""CMakeLists.txt: the library inside a parent's CMake build."""

import json
import re
import shlex
import shutil
import sys

import pytest
from consumers import EXAMPLE_OUTPUT, defined_symbols, digest_program
from harness import on_x86, passes

pytestmark = [pytest.mark.unsanitized, pytest.mark.slow]
release = pytest.mark.release

OLDEST_CMAKE = "3.14.4.post1"


def configure(run, source, folder, *options, cmake="cmake", status=0):
    options = ["-GNinja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options]
    return run(cmake, "-S", source, "-B", folder, *options, status=status)


@pytest.fixture
def fetch(run, root, tmp_path):
    """Configures the parent. What it fetches is the last commit, and not the working tree."""

    def fetch(*options, cmake="cmake"):
        shutil.copy(root / "tests/consumers/fetch_content/CMakeLists.txt", tmp_path)
        shutil.copy(root / "examples/drop_in.c", tmp_path)
        where = [f"-DREPOSITORY={root.as_uri()}", "-DREVISION=" + run("git", "rev-parse", "HEAD").strip()]
        configure(
            run, tmp_path, tmp_path / "build", "-DCMAKE_BUILD_TYPE=Debug", *where, *options, cmake=cmake
        )
        return tmp_path / "build"

    return fetch


def compilations(folder, targets):
    """For each source and tier, the flags that decide what code comes out."""
    found = {}
    for entry in json.loads((folder / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        if re.search(targets, words[words.index("-o") + 1]):
            tier = next((word for word in words if word.startswith("-DQNT_TIER=")), None)
            last = {re.match(r"-O|-ffp-contract|.*", word)[0]: word for word in words}
            flags = {word for word in last.values() if re.match(r"-(O|m|ffp|falign|frename|fno-tree)", word)}
            found[re.search(r"(?:dispatch|quant|kernels)/[\w/]+\.c$", entry["file"])[0], tier] = flags
    return found


def test_it_compiles_what_meson_does(run, root, build, tmp_path):
    configure(run, root, tmp_path, "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS=-Os -ffp-contract=fast")
    in_meson = compilations(build, r"^(?:libquantkern\.so|kernels/libkernels_)")
    assert len(in_meson) > 100
    assert compilations(tmp_path, "") == in_meson


@on_x86
@pytest.mark.parametrize(
    ("options", "tier"),
    [
        pytest.param(["-DQUANTKERN_TIERS=sse4,neon", "-DQUANTKERN_C_FLAGS=-O0"], "sse4", id="quick"),
        pytest.param([], None, marks=release, id="default"),
    ],
)
def test_fetch_content(run, root, quantkern, fetch, tmp_path, options, tier):
    folder = fetch(*options)
    run("ninja", "-C", folder)
    assert run(folder / "consumer") == EXAMPLE_OUTPUT["drop_in.c"]
    output = run(digest_program(run, root, "cc", folder / "_deps/quantkern-build/libquantkern.a", tmp_path))
    assert passes(output)
    assert f"isa: {tier or json.loads(quantkern('cpu', '--json').stdout)['isa']}\n" in output


@on_x86
def test_tiers_follow_the_compiler_and_the_option(run, root, tmp_path):
    arm = ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc"]
    output = configure(run, root, tmp_path, *arm, "-DQUANTKERN_TIERS=avx2,neondot")
    assert "with the tiers scalar, neon, neondot\n" in output
    assert "no tier is named 'avx3'" in configure(run, root, tmp_path, "-DQUANTKERN_TIERS=avx3", status=1)


@release
def test_the_oldest_cmake_installs_a_shared_library(run, root, build, fetch, tmp_path):
    assert f"(VERSION {OLDEST_CMAKE[:4]}..." in (root / "CMakeLists.txt").read_text()
    run(sys.executable, "-m", "pip", "install", "-q", "--target", tmp_path / "old", f"cmake=={OLDEST_CMAKE}")
    cmake = tmp_path / "old/cmake/data/bin/cmake"
    cmake.chmod(0o755)
    prefix = tmp_path / "prefix"
    options = ["-DBUILD_SHARED_LIBS=ON", "-DQUANTKERN_INSTALL=ON", f"-DCMAKE_INSTALL_PREFIX={prefix}"]
    options += ["-DCMAKE_C_COMPILER=clang", "-DQUANTKERN_TIERS=scalar", "-DQUANTKERN_C_FLAGS=-O0"]
    run("ninja", "-C", fetch(*options, "-DCMAKE_C_FLAGS=-Ofast", cmake=cmake), "install")
    (library,) = prefix.glob("**/libquantkern.so")
    exported = defined_symbols(run, "--dynamic", library)
    assert exported == defined_symbols(run, "--dynamic", build / "libquantkern.so")

    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.14)
        project(consumer C)
        find_package(quantkern 0.1 REQUIRED)
        add_executable(consumer {root}/tests/consumers/self_test.c)
        target_link_libraries(consumer quantkern::quantkern m)""")
    configure(run, tmp_path, tmp_path / "user", f"-DCMAKE_PREFIX_PATH={prefix}", cmake=cmake)
    run("ninja", "-C", tmp_path / "user")
    assert run(tmp_path / "user/consumer").startswith("scalar: ")
