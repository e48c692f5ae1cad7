"""ASan and UBSan on everything, TSan on whatever uses threads, and a short seeded run of each fuzz target."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from proofs import passes

pytestmark = pytest.mark.slow

VERIFY = Path(__file__).resolve().parents[1]
FUZZ_TARGETS = sorted(source.stem for source in VERIFY.glob("fuzz/*.c"))
THREADED_UNITS = sorted(
    f"{source.parent.name}/{source.stem}"
    for source in VERIFY.glob("unit/*/*.c")
    if re.search(r"pool_start|pthread_create", text := source.read_text()) and "int main(" in text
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
    corpus = shutil.copytree(VERIFY / "fuzz/seeds" / target, tmp_path / "corpus")
    program = variant("sanitize") / "verify/fuzz" / f"fuzz_{target}"
    limits = ["-seed=1", "-runs=20000", "-max_total_time=5", "-timeout=60"]
    output = run(program, *limits, f"-artifact_prefix={tmp_path}/", corpus, env=STRICT)
    assert re.search(r"DONE +cov: [1-9]", output), output


@pytest.mark.parametrize("unit", THREADED_UNITS)
def test_unit_for_races(run, variant, unit):
    program = "verify/unit/" + unit.replace("/", "_")
    run(variant("thread", program) / program, env=STRICT)


def test_verify_for_races(run, variant):
    command = variant("thread", "quantkern") / "quantkern"
    assert passes(run(command, "verify", "--filter", "convert", env=STRICT))
