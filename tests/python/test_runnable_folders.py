"""A quantized model folder either runs in transformers as its dequantized weights do, or is refused there."""

import json
import re
import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from checkpoints.to_gguf import download
from tensor_files import assert_same, load, save, unpacked, weights

TYPES = ["int8", "int4", "uint4", "float8_e4m3fn"]
UP, DOWN = "model.layers.0.mlp.up_proj", "model.layers.0.mlp.down_proj"


@pytest.fixture
def quantize(quantkern, tmp_path):
    """Gives the tensors, the report, and the output's tensors and quantization_config."""

    def run(options="", dtype=np.float32, model_type="llama", hidden=96, size=0.02):
        shapes = {"model.embed_tokens": (50, 64), UP: (hidden, 64), DOWN: (61, hidden), "head.0": (8, 64)}
        tensors = {f"{name}.weight": (weights(*shape) * size).astype(dtype) for name, shape in shapes.items()}
        (tmp_path / "model").mkdir(exist_ok=True)
        save(tmp_path / "model/model.safetensors", tensors)
        (tmp_path / "model/config.json").write_text(json.dumps({"model_type": model_type}))
        done = quantkern("quantize", "model", "-o", "q", "--json", *options.split(), cwd=tmp_path)
        config = json.loads((tmp_path / "q/config.json").read_text())["quantization_config"]
        return tensors, json.loads(done.stdout), load(tmp_path / "q/model.safetensors"), config

    return run


def decoded(stored, module, scheme):
    """The layout's own definition."""
    scales = stored[f"{module}.weight_scale"].astype(np.float32)
    if scheme["type"] == "float":
        return stored[f"{module}.weight"].astype(np.float32), scales
    bits, shape = scheme["num_bits"], stored[f"{module}.weight_shape"]
    codes = unpacked(stored[f"{module}.weight_packed"].view(np.uint8), bits, shape)
    zero_points = np.full(scales.shape, 2 ** (bits - 1))
    if not scheme["symmetric"]:
        by_group = stored[f"{module}.weight_zero_point"].T.copy()
        zero_points = unpacked(by_group.view(np.uint8), 4, (len(by_group), 8 * by_group.shape[1])).T[
            : shape[0]
        ]
    group = shape[1] // scales.shape[1]
    return (codes - zero_points.repeat(group, 1)).astype(np.float32), scales.repeat(group, 1)


@pytest.mark.parametrize(
    ("dtype", "size"),
    [(np.float32, 0.02), (ml_dtypes.bfloat16, 0.02), (np.float16, 0.02), (np.float16, 1e-5)],
)
@pytest.mark.parametrize("type_name", TYPES)
def test_the_layout(quantize, quantkern, tmp_path, type_name, dtype, size):
    tensors, report, stored, config = quantize(f"--type {type_name}", dtype, size=size)
    quantkern("dequantize", "q", "-o", "back", cwd=tmp_path)
    back = load(tmp_path / "back/model.safetensors")
    assert (report["layout"], set(back)) == ("compressed-tensors", set(tensors))
    assert (tmp_path / "back/config.json").read_bytes() == (tmp_path / "model/config.json").read_bytes()
    for name in ["model.embed_tokens.weight", "head.0.weight"]:
        assert_same(stored[name], tensors[name])
    for module in [UP, DOWN]:
        x = tensors[f"{module}.weight"].astype(np.float32)
        steps, scales = decoded(stored, module, config["config_groups"]["group_0"]["weights"])
        assert stored[f"{module}.weight_scale"].dtype == dtype
        assert_same(back[f"{module}.weight"], (steps * scales).astype(dtype))
        if type_name in {"int8", "int4"}:  # the codes are the nearest for the scales as they are stored
            np.testing.assert_array_equal(steps, np.rint(x / scales).clip(-127, 127))
        assert np.linalg.norm(steps * scales - x) < 0.15 * np.linalg.norm(x)


@pytest.mark.parametrize(
    ("options", "hidden", "group"), [("", 96, 32), ("", 80, 16), ("--block 64", 128, 64)]
)
def test_groups_divide_every_layer(quantize, options, hidden, group):
    config = quantize(f"--type int4 {options}", hidden=hidden)[3]
    assert config["config_groups"]["group_0"]["weights"]["group_size"] == group


def test_a_block_that_does_not_divide_is_refused(quantize, quantkern, tmp_path):
    quantize()
    done = quantkern("quantize", "model", "-o", "q", "--type", "int4", "--block", 64, cwd=tmp_path, status=2)
    assert "does not divide the width 96" in done.stderr


def test_a_dry_run_without_an_output_plans_the_folder(quantize, quantkern, tmp_path):
    report = quantize()[1]
    dry = json.loads(quantkern("quantize", "model", "--dry-run", "--json", cwd=tmp_path).stdout)
    assert dry == report | {"output": None}


def test_a_layer_left_in_float_is_ignored_under_any_prefix(quantize):
    patterns = [pattern.removeprefix("re:") for pattern in quantize("--exclude *up_proj*")[3]["ignore"]]
    modules = [UP, UP.removeprefix("model."), "lm_head", DOWN, UP.replace(".0.", ".10."), UP + "2"]
    ignored = [any(re.match(pattern, module) for pattern in patterns) for module in modules]
    assert ignored == [True, True, True, False, False, False]


@pytest.mark.parametrize(
    ("options", "more", "reason"),
    [
        ("", {"model_type": "gpt2"}, "architecture"),
        ("", {"model_type": "t5"}, "only as float8"),
        ("--exclude *up_proj*", {"model_type": "vit"}, "single layers"),
        ("", {"hidden": 100}, "multiple of 8"),
        ("--type q4_0", {}, "loads only int8"),
        ("--scheme asymmetric", {}, "usual scheme"),
        ("--per-tensor", {}, "options"),
        ("--include *embed* --include *proj*", {}, "--include"),
    ],
)
def test_any_other_folder_has_our_layout_and_says_why(quantize, options, more, reason):
    _, report, stored, config = quantize(options, **more)
    assert (report["layout"], list(config)) == ("quantkern", ["quantkern"])
    assert reason in report["layout_reason"]
    assert f"{DOWN}.weight" in stored


def test_stored_sample(quantkern, root, tmp_path):
    quantkern(
        "dequantize", root / "tests/samples/quantized-v2-compressed.safetensors", "-o", tmp_path / "back"
    )
    expected = np.resize(np.arange(-3, 13), (3, 32)) * np.array([[1], [0.5], [-2]]) + 0.0
    assert_same(load(tmp_path / "back")["layers.0.fc.weight"], expected.astype(ml_dtypes.bfloat16))


@pytest.fixture
def in_transformers(torch_python, build, tmp_path):
    def run(jobs, expected):
        script = Path(__file__).with_name("in_transformers.py")
        command = [torch_python, script, build / "quantkern", tmp_path, json.dumps(jobs)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr[-5000:]
        results = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
        assert len(results) == sum(map(len, jobs.values()))
        assert [result for result in results if result["found"] != expected] == []
        assert [result for result in results if not 0 < result["changed"] < 1] == []

    return run


EXACT = {"odd_keys": [], "equal": True}
EACH_TYPE = [f"--type {name}" for name in TYPES]


@pytest.mark.slow
@pytest.mark.parametrize(
    "model", ["HuggingFaceTB/SmolLM2-135M-Instruct", "sentence-transformers/all-MiniLM-L6-v2"]
)
def test_real_models_load_exactly(in_transformers, model):
    in_transformers({str(download(model)): EACH_TYPE}, EXACT)


@pytest.mark.slow
@pytest.mark.release
def test_every_listed_architecture_loads_exactly(in_transformers, root):
    table = (root / "models/checkpoint/runnable.c").read_text()
    jobs = {}
    for name, limit in re.findall(r'\{(?:\.model_type = )?"([\w-]+)"(?:, \.(\w+) = true)?\}', table):
        types = EACH_TYPE[-1:] if limit == "only_float8" else [*EACH_TYPE, "--block 16"]
        jobs[name] = types + [f"{types[0]} --exclude *.0.*"] * (limit != "renames_layers")
    assert len(jobs) == 25
    in_transformers(jobs, EXACT)


@pytest.mark.slow
def test_our_own_layout_is_refused(in_transformers):
    jobs = {"gpt2": ["", "--type float8_e4m3fn"], "t5": ["--type int4"], "llama": ["--type q8_0", "--axis 0"]}
    in_transformers(jobs, {"refused": True})
