"""The adapters for XNNPACK and oneDNN do their jobs, with each release that they accept."""

import json
import subprocess

import pytest

pytestmark = pytest.mark.unsanitized

BOTH = {"onednn", "xnnpack"}
CASES = {
    "quantize_f32_i8/avx2/4Ki": BOTH,
    "quantize_f32_i8/avx2/4Ki:rows256": {"onednn"},
    "dequantize_u8_f32/avx2/4Ki": BOTH,
    "convert_f32_f16/avx2/4Ki": {"xnnpack"},
    "conv/avx2/3x3s2-56-32:real": BOTH,
    "depthwise/avx2/3x3-14-512": BOTH,
}


@pytest.fixture(autouse=True)
def _avx2(run, build):
    if "avx2" not in json.loads(run(build / "quantkern", "cpu", "--json"))["supported"]:
        pytest.skip("the peers are held to AVX2")


def check_adapters(run, command, tmp_path, **env):
    """Returns the peers' versions."""
    filters = [word for name in CASES for word in ("--filter", name)]
    run(
        *command, "bench", "--quick", "--peers", "--isa", "avx2", *filters, "-o", tmp_path / "r.json", env=env
    )
    results = json.loads((tmp_path / "r.json").read_text())
    differing = {row["name"]: row.get("differing") for row in results["benchmarks"]}
    for name, peers in CASES.items():
        for peer in peers:
            share = differing[name.replace("avx2", peer)]
            # Without VNNI its sums saturate, which also shows that it was held to AVX2.
            assert 0.01 < share < 0.4 if peer == "onednn" and name.startswith("conv/") else share < 0.001
    return results["context"]["peers"]


@pytest.mark.slow
def test_the_releases_that_the_scripts_install(run, build, tmp_path):
    versions = check_adapters(run, [build / "quantkern"], tmp_path)
    assert versions["onednn"].startswith("3.13")
    assert "ExecuTorch" in versions["xnnpack"]


def unpack_debian_13(run, folder):
    """The peers' packages and all that they need, down to the C library."""
    for part in ["lists", "archives"]:
        (folder / part / "partial").mkdir(parents=True)
    keys = "/usr/share/keyrings/debian-archive-keyring.gpg"
    (folder / "sources.list").write_text(f"deb [signed-by={keys}] http://deb.debian.org/debian trixie main\n")
    settings = [f"Dir::Etc::sourcelist={folder}/sources.list", "Dir::Etc::sourceparts=/dev/null"]
    settings += [f"Dir::Cache={folder}", f"Dir::State={folder}", "Dir::State::status=/dev/null"]
    apt = ["apt-get", "-qq", *(f"-o{setting}" for setting in [*settings, "Debug::NoLocking=1"])]
    run(*apt, "update")
    packages = ["libxnnpack-dev", "libpthreadpool-dev", "libcpuinfo-dev", "libdnnl-dev"]
    run(*apt, "install", "--yes", "--download-only", "--no-install-recommends", *packages)
    for package in folder.glob("archives/*.deb"):
        run("dpkg-deb", "--extract", package, folder / "root")
    return folder / "root/usr"


@pytest.mark.release
def test_the_releases_in_debian_13(run, build, tmp_path):
    usr = unpack_debian_13(run, tmp_path / "apt")
    libraries = usr / "lib" / subprocess.check_output(["cc", "-print-multiarch"], text=True).strip()
    options = ["-Dpeers=enabled", f"-Dpeer_folder={tmp_path}/none", "-Dwerror=true", "-Demulated=disabled"]
    options += [f"-Dc_args=-isystem{usr}/include", f"-Dc_link_args=-L{libraries} -Wl,--allow-shlib-undefined"]
    run("meson", "setup", tmp_path / "build", "-Dtests=disabled", *options)
    modules = [f"bench/peers/{peer}-{family}.so" for peer in BOTH for family in ("quantize", "gemm")]
    run("ninja", "-C", tmp_path / "build", *modules)

    # Under Debian 13's loader, the command does not find the modules beside itself.
    command = [libraries / "ld-linux-x86-64.so.2", "--library-path", libraries, build / "quantkern"]
    versions = check_adapters(run, command, tmp_path, QUANTKERN_PEERS=f"{tmp_path}/build/bench/peers")
    assert versions["onednn"].startswith("3.7")
    assert "ExecuTorch" not in versions["xnnpack"]
