"""quantkern verify --exhaustive: a sample in CI, and all of it before a release."""

import json

import pytest
from harness import passes

SIZES = {
    "every float32": 2**32,
    "every 16-bit value": 2**16 * 256,
    "every 8-bit value": 2**8 * 32 * 256,
    "thresholds of every mantissa": 2**23 * 256 * 3,
}


def size(sweep):
    (inputs,) = (inputs for name, inputs in SIZES.items() if name in sweep["sweep"])
    return inputs


def sweep(quantkern, *options):
    report = json.loads(quantkern("verify", "--exhaustive", "--json", *options).stdout)
    assert report["passed"] == len(report["sweeps"]) > 0
    return report["sweeps"]


def test_a_filtered_sweep_is_whole(quantkern):
    for found in sweep(quantkern, "--filter", "quantize_f16_i8"):
        assert (found["kernel"], found["inputs"], found["emulated"]) == (
            "quantize_f16_i8",
            size(found),
            False,
        )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--sample", 2], "needs --exhaustive"),
        (["--exhaustive", "--sample", 0], "--sample"),
        (["--exhaustive", "--digests"], "choose one"),
        (["--exhaustive", "--isa", "scalar"], "nothing to sweep"),
        (["--exhaustive", "--filter", "nonesuch"], "nothing to sweep"),
    ],
)
def test_bad_options_are_refused(quantkern, options, cause):
    assert cause in quantkern("verify", *options, status=2).stderr


def test_a_huge_sample_still_checks_something(quantkern):
    options = ["--exhaustive", "--json", "--sample", 2**62, "--filter", "convert_f32_f16"]
    done = quantkern("verify", *options)
    assert all(found["inputs"] > 0 for found in json.loads(done.stdout)["sweeps"])


@pytest.mark.slow
def test_a_sample(quantkern):
    assert all(found["inputs"] >= size(found) / 128 for found in sweep(quantkern, "--sample", 128))


@pytest.mark.release
def test_a_sample_of_the_emulated_tiers(quantkern):
    assert passes(quantkern("verify", "--exhaustive", "--emulated", "--sample", 512).stdout)


@pytest.mark.release
def test_everything(quantkern):
    assert all(found["inputs"] == size(found) for found in sweep(quantkern))
