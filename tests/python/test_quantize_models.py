"""Real checkpoints, and the memory that a large one takes."""

import json

import numpy as np
import pytest
from checkpoints.runs import Job, run_once
from peers.onnx_runtime import bind_graph, node
from safetensors import safe_open
from safetensors.numpy import load_file
from tensor_files import assert_same, framed, header_of

# The least SQNR in decibels that each format must reach on a matrix of distilgpt2.
FORMATS = {
    "int32": 120,
    "int16": 75,
    "uint16": 75,
    "int8": 30,
    "uint8": 30,
    "int4": 15,
    "uint4": 17,
    "int2": 2,
    "uint2": 5,
    "float8_e4m3fn": 29,
    "float8_e5m2": 23,
    "float4_e2m1fn": 17,
    "mxfp8": 26,
    "mxfp4": 15,
    "q8_0": 38,
    "q4_0": 16,
}


@pytest.mark.parametrize(("options", "code_type"), [([], np.int8), (["--type", "uint8"], np.uint8)])
def test_resnet18_equals_onnx_runtime(quantkern, hub_file, tmp_path, options, code_type):
    source = hub_file("timm/resnet18.a1_in1k")
    quantkern("quantize", source, "-o", tmp_path / "q.safetensors", "--axis", 0, *options)
    original, stored = load_file(source), load_file(tmp_path / "q.safetensors")
    quantize_linear = node("QuantizeLinear", ["x", "scale", "zero_point"], ["q"], axis=0)
    assert sum(x.ndim >= 2 for x in original.values()) == 21
    for name, x in original.items():
        expected = x
        if x.ndim >= 2:
            params = {part: stored[f"{name}_{part}"].ravel() for part in ["scale", "zero_point"]}
            expected = np.zeros(x.shape, code_type)
            bind_graph([quantize_linear], {"x": x, **params}, {}, {"q": expected})()
            assert np.abs(expected.astype(np.int32)).max() == np.iinfo(expected.dtype).max
        assert_same(stored[name], expected)


@pytest.mark.slow
@pytest.mark.parametrize("type_name", FORMATS)
def test_every_format_restores_distilgpt2(quantkern, hub_file, tmp_path, type_name):
    source, least_sqnr = hub_file("distilbert/distilgpt2"), FORMATS[type_name]
    codes, back = tmp_path / "q", tmp_path / "back"
    done = quantkern("quantize", source, "-o", codes, "--json", "--type", type_name)
    quantkern("dequantize", codes, "-o", back)
    report = json.loads(done.stdout)
    assert report["total"]["quantized"] == 26
    for name, fields in report["tensors"].items():
        if name.endswith(("wte.weight", "wpe.weight")):
            assert fields["sqnr_db"] > 38
        elif fields["action"] == "quantized":  # GPT-2's matrices are [input, output], the square ones too
            assert fields["axis"] == (0 if "block" in fields else 1)

    def outline(path):
        return {name: (entry.get("dtype"), entry.get("shape")) for name, entry in header_of(path).items()}

    assert outline(back) == outline(source)
    with safe_open(source, "numpy") as before, safe_open(back, "numpy") as after:
        assert after.metadata() == before.metadata()
        assert_same(*(file.get_tensor("transformer.h.0.attn.bias") for file in (after, before)))
        for name in ["transformer.h.0.attn.c_attn.weight", "transformer.h.5.mlp.c_fc.weight"]:
            x, restored = before.get_tensor(name), after.get_tensor(name)
            sqnr = 10 * np.log10(np.square(x).sum(dtype=float) / np.square(x - restored).sum(dtype=float))
            assert sqnr > least_sqnr
            assert report["tensors"][name]["sqnr_db"] == pytest.approx(sqnr, abs=1e-3)
    codes.unlink()
    back.unlink()


def test_memory_follows_the_largest_tensor(build, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    size, count = 16 << 20, 16
    header = {
        f"w{i}": {"dtype": "F32", "shape": [1024, size // 4096], "data_offsets": [i * size, (i + 1) * size]}
        for i in range(count)
    }
    with (tmp_path / "x").open("wb") as file:
        file.write(framed(header))
        file.truncate(file.tell() + count * size)
    for line in ["quantize x -o q --axis 1", "dequantize q -o x"]:
        assert run_once(Job([build / "quantkern", *line.split(), "--threads", "2"])).peak_bytes < 3 * size
    (tmp_path / "x").unlink()
    (tmp_path / "q").unlink()
