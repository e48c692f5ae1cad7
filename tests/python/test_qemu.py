"""Real machine code under QEMU: the dispatcher on older x86 CPUs, and the whole project on Arm."""

import json

import pytest
from harness import on_x86, passes

pytestmark = [pytest.mark.slow, on_x86]

X86_MODELS = {
    "qemu64": "scalar",
    "core2duo": "scalar",
    "Nehalem": "sse4",  # XGETBV itself traps
    "SandyBridge": "sse4",  # AVX without AVX2
    "Haswell,-fma": "sse4",
    "Haswell,-f16c": "sse4",
    "Haswell,-xsave": "sse4",  # CPUID offers AVX2, but it traps
    "Haswell": "avx2",
}
# Code that runs on these runs on the other models of its tier, so CI spares those most of the kernels.
POOREST_OF_EACH_TIER = {"qemu64", "Nehalem", "Haswell"}
ARM_MODELS = {"cortex-a53": "neon", "neoverse-n1": "neondot", "max": "neoni8mm"}
TIERS_ABOVE = {
    "scalar": ["sse4"],
    "sse4": ["avx2"],
    "avx2": ["avxvnni", "avx512"],
    "neon": ["neondot"],
    "neondot": ["neoni8mm"],
    "neoni8mm": [],
}


@pytest.mark.parametrize(("model", "tier"), X86_MODELS.items())
def test_x86_model(run, build, model, tier):
    command = ["qemu-x86_64", "-cpu", f"{model},check=off", build / "quantkern"]
    cpu = json.loads(run(*command, "cpu", "--json"))
    assert cpu["isa"] == cpu["supported"][-1] == tier
    for above in TIERS_ABOVE[tier]:
        run(*command, "cpu", env={"QUANTKERN_ISA": above}, status=2)
    some = [] if model in POOREST_OF_EACH_TIER else ["--filter", "convert", "--filter", "quantize_f*_i8"]
    assert passes(run(*command, "verify", "--isa", tier, *some))


@pytest.mark.release
@pytest.mark.parametrize("model", X86_MODELS)
def test_every_native_tier_on_x86_model(run, build, model):
    assert passes(run("qemu-x86_64", "-cpu", f"{model},check=off", build / "quantkern", "verify", "--native"))


@pytest.mark.parametrize(("model", "tier"), ARM_MODELS.items())
def test_arm_model(run, variant, model, tier):
    variant("aarch64")
    command = ["scripts/arm", "--cpu", model]
    cpu = json.loads(run(*command, "cpu", "--json"))
    assert cpu["isa"] == cpu["supported"][-1] == tier
    for above in TIERS_ABOVE[tier]:
        run(*command, "cpu", env={"QUANTKERN_ISA": above}, status=2)
    # The other families run neon's code, and QEMU's max is slow.
    own = ["--filter", "gemm", "--filter", "depthwise", "--filter", "linear"] if model == "max" else []
    assert passes(run(*command, "verify", "--isa", tier, *own))


@pytest.mark.parametrize("vectors", ["rustorch", "scirs2", "tinydnn", "mnn"])
def test_known_answers_on_arm(run, vectors):
    assert passes(run("scripts/arm", "verify", "--native", "--vectors", f"verify/vectors/{vectors}.json"))


def test_emulated_sse4_on_arm(run):
    """On x86 SIMDe uses real SSE2 for these conversions, so only another host checks its own code."""
    assert passes(run("scripts/arm", "verify", "--isa", "sse4", "--filter", "params", "--filter", "*_i32"))


@pytest.mark.release
def test_a_first_run_on_arm(run, tmp_path):
    """What scripts/run does there: x86 tiers through SIMDe too, then the benchmarks."""
    assert passes(run("scripts/arm", "verify"))
    run("scripts/arm", "bench", "--quick", "--filter", "quantize_f32_i8/*", "-o", tmp_path / "arm.json")
    assert any(
        "/neon" in row["name"] for row in json.loads((tmp_path / "arm.json").read_text())["benchmarks"]
    )


@pytest.mark.release
def test_sweeps_and_units_on_arm(run, variant):
    assert passes(run("scripts/arm", "verify", "--exhaustive", "--sample", 1024))
    run("meson", "test", "-C", variant("aarch64"), "--no-rebuild", "--print-errorlogs", "-t", 5)
