"""The library's own AVX-512 and VNNI machine code, and its dispatcher, on Bochs's CPUs."""

import pytest
from harness import on_x86, passes

pytestmark = [pytest.mark.slow, on_x86]

ILLEGAL = "illegal instruction"


@pytest.fixture
def bochs(run, build):
    def boot(*options, folder=build):
        output = run("scripts/bochs", *options, env={"QUANTKERN_BUILD": str(folder)})
        facts = dict(line.split(": ") for line in output.splitlines()[:-1])
        assert facts["before-slot"] == facts["after-slot"] == "page fault"
        assert passes(output)
        return facts["isa"], facts["avx512"], facts["vnni"]

    return boot


def test_with_vnni(bochs):
    assert bochs("--cpu", "tigerlake") == ("avx512vnni", "runs", "runs")


def test_without_vnni(bochs):
    assert bochs("--cpu", "corei7_skylake_x", "--quick") == ("avx512", "runs", ILLEGAL)


def test_without_zmm_state(bochs):
    assert bochs("--no-zmm", "--quick", "--lengths", 3) == ("avx2", ILLEGAL, ILLEGAL)


def test_a_tier_that_would_fault_cannot_be_forced(run):
    assert "isa: none" in run("scripts/bochs", "--no-zmm", "--isa", "avx512", status=2)


def test_clangs_code(bochs, variant):
    assert bochs("--quick", folder=variant("clang"))[0] == "avx512vnni"


@pytest.mark.release
def test_clangs_digests(bochs, variant):
    assert bochs(folder=variant("clang"))[0] == "avx512vnni"


@pytest.mark.release
def test_every_trial(bochs):
    assert bochs("--quick", "--lengths", 10**9, "--timeout", 3600)[0] == "avx512vnni"
