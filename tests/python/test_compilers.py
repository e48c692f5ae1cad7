"""Builds with one thing changed at a time from the default of gcc -O3, Debian's SIMDe and Linux."""

import re
import sys

import pytest
from consumers import WARNINGS, digest_program
from harness import conda_install, on_x86, passes
from lib.tiers import TIERS

pytestmark = pytest.mark.slow

ZIG = "0.17.1"


@pytest.mark.parametrize("name", ["clang", "gcc-O0", pytest.param("clang-O0", marks=pytest.mark.release)])
def test_same_digests(run, variant, name):
    assert passes(run(variant(name, "quantkern") / "quantkern", "verify"))


@pytest.mark.release
@pytest.mark.parametrize("version", ["0.7.2", "0.8.2"])
def test_other_simde(run, root, tmp_path, version):
    """The oldest and newest that are supported. They come from conda-forge, by way of micromamba."""
    prefix = root / ".cache" / f"simde-{version}"
    if not (prefix / "include/simde").exists():
        conda_install(run, prefix, "--no-deps", f"simde={version}")
    # 0.7.2 does not install this header, and the system's must not take its place.
    absent = tmp_path / "absent"
    (absent / "simde/wasm").mkdir(parents=True)
    (absent / "simde/wasm/simd128.h").write_text("#error not in this version\n")
    options = [
        "-Demulated=enabled",
        "-Dbench=disabled",
        "-Dpeers=disabled",
        f"-Dc_args=-isystem{prefix}/include -isystem{absent}",
    ]
    run("meson", "setup", tmp_path, *options)
    run("ninja", "-C", tmp_path, "quantkern")
    headers = run("ninja", "-C", tmp_path, "-t", "deps")
    assert f"{prefix}/include/simde/" in headers and "/usr/include/simde/" not in headers
    output = run(tmp_path / "quantkern", "verify", "--emulated")
    assert passes(output)
    assert ("wasm128" in output) == (version != "0.7.2")


@pytest.fixture(scope="session")
def single_file(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("single")
    run("scripts/amalgamate", "-o", folder)
    return folder / "quantkern.c"


@pytest.mark.release
@on_x86
@pytest.mark.parametrize(("name", "version"), [("gcc", "16.2"), ("clang", "23.1")])
def test_newest_compilers(run, root, single_file, tmp_path, name, version):
    prefix = root / ".cache" / f"{name}-{version}"
    if not (prefix / "bin" / name).exists():
        conda_install(run, prefix, f"{name}={version}")
    run(prefix / "bin" / name, "-O2", "-fPIE", *WARNINGS, "-c", single_file, cwd=tmp_path)
    output = run(digest_program(run, root, "cc", tmp_path / "quantkern.o", tmp_path))
    assert passes(output)
    assert "isa: scalar" not in output


@pytest.fixture(scope="session")
def zig_cc(run, root):
    """clang with the headers and libraries of macOS and Windows."""
    folder = root / ".cache" / f"zig-{ZIG}"
    if not folder.exists():
        run(
            sys.executable,
            "-m",
            "pip",
            "install",
            "-q",
            "--no-compile",
            "--target",
            folder,
            f"ziglang=={ZIG}",
        )
    caches = dict.fromkeys(["ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"], str(folder / "cache"))
    return lambda *words: run(folder / "ziglang/zig", "cc", *words, env=caches)


@pytest.mark.release
@pytest.mark.parametrize(
    ("target", "arch", "detector"),
    [
        ("aarch64-macos", "arm", "sysctlbyname"),
        ("x86_64-macos", "x86", "sysctlbyname"),
        ("aarch64-windows-gnu", "arm", "IsProcessorFeaturePresent"),
    ],
)
def test_links_for_systems_that_cannot_run_here(run, zig_cc, single_file, tmp_path, target, arch, detector):
    flags = [f"--target={target}", "-O0", "-g0", "-fno-sanitize=all", f"-I{single_file.parent}"]
    flags.append("-Wno-unused-command-line-argument")  # about a flag that zig adds for Windows
    zig_cc(*flags, *WARNINGS, "-c", single_file, "-o", tmp_path / "quantkern.o")
    symbols = run("llvm-nm", tmp_path / "quantkern.o")
    tiers = {name for name, tier in TIERS.items() if tier.arch in ("any", arch)}
    assert set(re.findall(r"qnt_table_(\w+)", symbols)) == tiers
    assert detector in symbols
    zig_cc(*flags, "tests/consumers/self_test.c", tmp_path / "quantkern.o", "-o", tmp_path / "program.exe")
