"""The cpu, list and verify commands."""

import json
import runpy
from pathlib import Path

import pytest

TIERS = list(runpy.run_path(str(Path(__file__).parents[2] / "scripts/lib/tiers.py"))["TIERS"])
PASSING = {"op": "params", "x": [-2, 1], "symmetric": True, "widen": True}
PASSING["expected"] = {"scale": 0.015748031, "zero_point": 0}


def test_cpu_uses_the_best_tier_or_the_one_asked_for(quantkern):
    cpu = json.loads(quantkern("cpu", "--json", env={"QUANTKERN_ISA": ""}).stdout)
    assert cpu["isa"] == cpu["supported"][-1]
    for tier in cpu["supported"]:
        assert quantkern("cpu", env={"QUANTKERN_ISA": tier}).stdout.split()[:3] == ["in", "use", tier]
    for tier in ["avx3", *set(TIERS) - set(cpu["supported"])]:
        assert tier in quantkern("cpu", env={"QUANTKERN_ISA": tier}, status=2).stderr


def test_every_kernel_has_its_own_code_in_each_vocabulary(quantkern):
    kernels = json.loads(quantkern("list", "--json").stdout)["kernels"]
    assert {"quantize_f32_i8", "dequantize_i8_f32", "minmax_f32"} <= {kernel["name"] for kernel in kernels}
    for kernel in kernels:
        assert all(kernel["tiers"][tier] == tier for tier in ["sse4", "avx2", "avx512", "neon", "wasm128"])
        assert len(kernel["digest"]) == 16


def test_list_filters(quantkern):
    table = quantkern("list", "--filter", "minmax").stdout
    assert "count_nonfinite_f32" in table
    assert "quantize" not in table
    assert "--filter" in quantkern("list", "--filter", "nothing", status=2).stderr


@pytest.mark.parametrize("tier", TIERS)
def test_verify_runs_any_tier_and_labels_emulation(quantkern, tier):
    cpu = json.loads(quantkern("cpu", "--json").stdout)
    arguments = ["verify", "--filter", "dequantize_i8_f32", "--isa", tier, "--seed", 5, "--json"]
    if tier not in cpu["supported"] + cpu["emulated"]:
        assert "no emulation" in quantkern(*arguments, status=2).stderr
        return
    (check,) = json.loads(quantkern(*arguments).stdout)["checks"]
    assert (check["tier"], check["passed"], check["emulated"]) == (tier, True, tier in cpu["emulated"])


@pytest.mark.parametrize(
    "arguments", [["--filter", "nothing"], ["--isa", "avx3"], ["--seed", "x"], ["--native", "--emulated"]]
)
def test_verify_refuses_to_check_nothing(quantkern, arguments):
    assert arguments[0] in quantkern("verify", *arguments, status=2).stderr


def test_digest_rows_are_the_committed_ones(quantkern, root):
    rows = quantkern("verify", "--digests", "--filter", "convert").stdout
    assert rows == (root / "verify/digests/convert.inc").read_text()


@pytest.mark.parametrize("name", ["rustorch", "scirs2", "tinydnn", "mnn"])
def test_all_vectors_pass_on_every_tier(quantkern, root, name):
    path = root / f"verify/vectors/{name}.json"
    count = len(json.loads(path.read_text())["cases"])
    assert quantkern("verify", "--vectors", path).stdout.splitlines()[-1] == f"{count} passed, 0 failed"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"expected": {"scale": 0.015748033, "zero_point": 0}}, "result.scale is 0.0157480314"),
        ({"expected": {"scale": 0.015748031, "zero_point": 1}}, "result.zero_point is 0, expected 1"),
        ({"expected": {"error": "empty"}}, 'expected {"error":"empty"}'),
        ({"op": "sharpen\x1b[2J"}, 'unknown op "sharpen\\x1b[2J"'),
        ({"x": [1, None]}, '"x" holds something that is not a number'),
        ({"widen": "yes"}, '"widen" must be true or false'),
    ],
)
def test_a_wrong_or_malformed_case_fails_with_the_cause(quantkern, tmp_path, change, cause):
    path = tmp_path / "cases.json"
    path.write_text(json.dumps({"cases": [PASSING, {**PASSING, **change}]}))
    lines = quantkern("verify", "--vectors", path, status=1).stdout.splitlines()
    assert lines[0].startswith("FAILED case 1")
    assert cause in lines[0]
    assert lines[1:] == ["1 passed, 1 failed"]


@pytest.mark.parametrize("text", ["", "{", "[]", '{"cases": []}'])
def test_a_file_without_cases_is_refused(quantkern, tmp_path, text):
    path = tmp_path / "cases.json"
    path.write_text(text)
    assert "cases.json" in quantkern("verify", "--vectors", path, status=2).stderr
