"""The library's own AVX-512 and VNNI machine code, and its dispatcher, on Bochs's CPUs."""

import re

import pytest
from consumers import WARNINGS
from harness import on_x86, passes

pytestmark = [pytest.mark.slow, on_x86]

PROBED = ["avxvnni", "avx512", "avx512vnni"]


@pytest.fixture
def bochs(run, build):
    def boot(*options, folder=build):
        """Gives the dispatcher's choice, and the tiers whose instructions did not fault."""
        output = run("scripts/bochs", *options, env={"QUANTKERN_BUILD": str(folder)})
        facts = dict(re.findall(r"^([\w-]+): (.*)$", output, re.MULTILINE))
        assert facts["before-slot"] == facts["after-slot"] == "page fault"
        assert {facts[tier] for tier in PROBED} <= {"runs", "illegal instruction"}
        assert passes(output)
        return facts["isa"], [tier for tier in PROBED if facts[tier] == "runs"]

    return boot


def test_with_avx512vnni(bochs):
    assert bochs("--cpu", "tigerlake") == ("avx512vnni", ["avx512", "avx512vnni"])


def test_with_avxvnni(bochs):
    assert bochs("--cpu", "arrow_lake", "--quick") == ("avxvnni", ["avxvnni"])


def test_with_both(bochs):
    options = ["--cpu", "sapphire_rapids", "--filter", "depthwise"]
    assert bochs(*options) == ("avx512vnni", PROBED)
    assert bochs(*options, "--isa", "avxvnni") == ("avxvnni", PROBED)
    assert bochs(*options, "--no-zmm") == ("avxvnni", ["avxvnni"])


def test_with_neither(bochs):
    assert bochs("--cpu", "corei7_skylake_x", "--quick") == ("avx512", ["avx512"])


def test_without_zmm_state(bochs):
    assert bochs("--no-zmm", "--quick", "--lengths", 3) == ("avx2", [])


@pytest.mark.parametrize(
    "options", ["--no-zmm --isa avx512", "--cpu tigerlake --isa avxvnni", "--cpu arrow_lake --isa avx512vnni"]
)
def test_a_tier_that_would_fault_cannot_be_forced(run, options):
    assert "isa: none" in run("scripts/bochs", *options.split(), status=2)


each_vnni = pytest.mark.parametrize(("cpu", "tier"), [("tigerlake", "avx512vnni"), ("arrow_lake", "avxvnni")])


@each_vnni
def test_clangs_code(bochs, variant, cpu, tier):
    assert bochs("--cpu", cpu, "--quick", folder=variant("clang"))[0] == tier


@pytest.mark.release
def test_clangs_digests(bochs, variant):
    assert bochs(folder=variant("clang"))[0] == "avx512vnni"


@pytest.mark.release
@each_vnni
def test_every_trial(bochs, cpu, tier):
    assert bochs("--cpu", cpu, "--quick", "--lengths", 10**9, "--timeout", 3600)[0] == tier


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.release
def test_avxvnni_in_the_single_file(bochs, run, build, tmp_path, compiler):
    """There it gets its instructions from a pragma, and few hosts can run it."""
    families = ["gemm", "depthwise", "linear"]
    run("scripts/amalgamate", "--only", ",".join(families), "--tiers", "avxvnni", "-o", tmp_path)
    run(compiler, "-O2", "-fno-stack-protector", *WARNINGS, "-c", "quantkern.c", cwd=tmp_path)
    run("ninja", "-C", build, "tests/guest/libguest.a", "verify/libverify.a")
    guest = ["-Wl,--whole-archive", build / "tests/guest/libguest.a", "-Wl,--no-whole-archive"]
    # The guest's platform.c comes first, and so replaces the single file's. The other families are never run.
    linking = "-Wl,--allow-multiple-definition,--defsym=getenv=qnt_platform_environment,--build-id=none"
    flags = ["-nostdlib", "-static", "-Ttests/guest/guest.ld", linking, "-Wl,--unresolved-symbols=ignore-all"]
    run(
        "cc", *flags, *guest, tmp_path / "quantkern.o", build / "verify/libverify.a", "-o", tmp_path / "guest"
    )
    run("objcopy", "-O", "binary", tmp_path / "guest")
    for family in families:
        assert bochs("--guest", tmp_path / "guest", "--cpu", "arrow_lake", "--filter", family)[0] == "avxvnni"
