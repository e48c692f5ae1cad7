"""The committed digests, with one thing changed at a time from the default of gcc -O3 and Debian's SIMDe."""

import pytest
from harness import conda_install, passes

pytestmark = pytest.mark.slow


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
    options = [
        "-Demulated=enabled",
        "-Dbench=disabled",
        "-Dpeers=disabled",
        f"-Dc_args=-isystem{prefix}/include",
    ]
    run("meson", "setup", tmp_path, *options)
    run("ninja", "-C", tmp_path, "quantkern")
    headers = run("ninja", "-C", tmp_path, "-t", "deps")
    assert f"{prefix}/include/simde/" in headers and "/usr/include/simde/" not in headers
    assert passes(run(tmp_path / "quantkern", "verify", "--emulated"))
