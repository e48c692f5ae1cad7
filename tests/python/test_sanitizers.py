"""ASan and UBSan on everything, TSan on whatever uses threads, and a short seeded run of each fuzz target."""

import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from harness import passes

pytestmark = pytest.mark.slow

TESTS = Path(__file__).resolve().parents[1]
FUZZ_TARGETS = sorted(source.stem for source in TESTS.glob("fuzz/*.c"))
THREADED_UNITS = sorted(
    f"{source.parent.name}/{source.stem}"
    for source in TESTS.glob("unit/*/*.c")
    if re.search(r"pool_start|pthread_create|three_threads", source.read_text())
)

# The default status of 1 would pass for a check that was meant to fail.
STRICT = {
    "ASAN_OPTIONS": "exitcode=86:allocator_may_return_null=1",
    "UBSAN_OPTIONS": "exitcode=86:print_stacktrace=1",
    "TSAN_OPTIONS": "exitcode=86:halt_on_error=1",
}


def test_kernels(run, variant):
    assert passes(run(variant("sanitize") / "quantkern", "verify", env=STRICT))


def test_units(run, variant):
    run("meson", "test", "-C", variant("sanitize"), "--no-rebuild", "--print-errorlogs", env=STRICT)


def test_command(run, variant):
    environment = {**STRICT, "QUANTKERN_SANITIZED": str(variant("sanitize") / "quantkern")}
    run(sys.executable, "-m", "pytest", "-q", "-m", "not (slow or release or unsanitized)", env=environment)


@pytest.mark.parametrize("target", FUZZ_TARGETS)
def test_fuzz_target(run, variant, target, tmp_path):
    corpus = shutil.copytree(TESTS / "fuzz/seeds" / target, tmp_path / "corpus")
    program = variant("sanitize") / "tests/fuzz" / f"fuzz_{target}"
    limits = ["-seed=1", "-runs=20000", "-max_total_time=5", "-timeout=60"]
    output = run(program, *limits, f"-artifact_prefix={tmp_path}/", corpus, env=STRICT)
    assert re.search(r"DONE +cov: [1-9]", output), output


@pytest.mark.parametrize("unit", THREADED_UNITS)
def test_unit_for_races(run, variant, unit):
    program = "tests/unit/" + unit.replace("/", "_")
    run(variant("thread", program) / program, env=STRICT)


def test_commands_for_races(run, variant, tmp_path):
    command = variant("thread", "quantkern") / "quantkern"
    assert passes(run(command, "verify", "--filter", "convert_f16_f32", "--filter", "pack", env=STRICT))
    assert passes(
        run(command, "verify", "--exhaustive", "--sample", 9, "--filter", "convert_f16_f32", env=STRICT)
    )

    random = np.random.default_rng(1)
    shapes = [(1024, 1024), (64, 96), (96, 64), (2, 32)]
    source, codes = tmp_path / "x.npz", tmp_path / "q.safetensors"
    np.savez(source, *(random.standard_normal(shape, np.float32) for shape in shapes))
    for options in [[], ["--axis", 0], ["--axis", -1], ["--type", "int4", "--block", 32], ["--type", "q8_0"]]:
        run(command, "quantize", source, "-o", codes, "--threads", 3, *options, env=STRICT)
    run(command, "dequantize", codes, "-o", tmp_path / "y.safetensors", "--threads", 3, env=STRICT)
    for options in [["--method", "percentile"], ["--axis", 0]]:
        run(command, "calibrate", source, source, "--threads", 3, *options, env=STRICT)
