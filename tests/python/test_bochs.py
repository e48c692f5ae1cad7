"""The library's own AVX-512 and VNNI machine code, and its dispatcher, on Bochs's CPUs."""

import pytest
from harness import on_x86, passes

pytestmark = [pytest.mark.slow, on_x86]

PROBED = ["avxvnni", "avx512", "avx512vnni"]


@pytest.fixture
def bochs(run, build):
    def boot(*options, folder=build):
        """Gives the dispatcher's choice, and the tiers whose instructions did not fault."""
        output = run("scripts/bochs", *options, env={"QUANTKERN_BUILD": str(folder)})
        facts = dict(line.split(": ") for line in output.splitlines()[:-1])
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
