"""Real checkpoints, and the memory that a large one takes."""

import json
import subprocess

import numpy as np
import onnxruntime
import pytest
from onnx import TensorProto, helper
from safetensors import safe_open
from safetensors.numpy import load_file
from tensor_files import assert_same, framed, header_of

# Options, and the least SQNR in decibels that the format must reach on a matrix of distilgpt2.
FORMATS = {
    "int32": ("--axis 1", 120),
    "int16": ("--axis 1", 75),
    "uint16": ("--axis 1", 75),
    "int8": ("--axis 1", 30),
    "uint8": ("--axis 1", 30),
    "int4": ("--block 32 --axis 0", 15),
    "uint4": ("--block 32 --axis 0", 17),
    "int2": ("--block 32 --scheme asymmetric", 5),
    "uint2": ("--block 32", 5),
    "float8_e4m3fn": ("--axis 1", 29),
    "float8_e5m2": ("", 23),
    "float4_e2m1fn": ("--block 16", 17),
    "mxfp8": ("", 26),
    "mxfp4": ("", 15),
    "q8_0": ("", 38),
    "q4_0": ("", 16),
}


def quantize_linear(code_type):
    inputs = {"x": TensorProto.FLOAT, "scale": TensorProto.FLOAT, "zero_point": code_type}
    graph = helper.make_graph(
        [helper.make_node("QuantizeLinear", list(inputs), ["q"], axis=0)],
        "quantize",
        [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
        [helper.make_tensor_value_info("q", code_type, None)],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)
    return onnxruntime.InferenceSession(model.SerializeToString())


@pytest.mark.parametrize(
    ("options", "code_type"), [([], TensorProto.INT8), (["--type", "uint8"], TensorProto.UINT8)]
)
def test_resnet18_equals_onnx_runtime(quantkern, hub_file, tmp_path, options, code_type):
    source = hub_file("timm/resnet18.a1_in1k")
    quantkern("quantize", source, "-o", tmp_path / "q.safetensors", "--axis", 0, *options)
    original, stored = load_file(source), load_file(tmp_path / "q.safetensors")
    session = quantize_linear(code_type)
    assert sum(x.ndim >= 2 for x in original.values()) == 21
    for name, x in original.items():
        expected = x
        if x.ndim >= 2:
            params = {part: stored[f"{name}_{part}"].ravel() for part in ["scale", "zero_point"]}
            (expected,) = session.run(None, {"x": x, **params})
            assert np.abs(expected.astype(np.int32)).max() == np.iinfo(expected.dtype).max
        assert_same(stored[name], expected)


@pytest.mark.slow
@pytest.mark.parametrize("type_name", FORMATS)
def test_every_format_restores_distilgpt2(quantkern, hub_file, tmp_path, type_name):
    source, (options, least_sqnr) = hub_file("distilbert/distilgpt2"), FORMATS[type_name]
    codes, back = tmp_path / "q", tmp_path / "back"
    done = quantkern(
        "quantize",
        source,
        "-o",
        codes,
        "--json",
        "--type",
        type_name,
        "--exclude",
        "*.attn.bias",
        *options.split(),
    )
    quantkern("dequantize", codes, "-o", back)
    report = json.loads(done.stdout)
    assert report["total"]["quantized"] == 26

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


def test_memory_follows_the_largest_tensor(build, tmp_path):
    size, count = 16 << 20, 16
    header = {
        f"w{i}": {"dtype": "F32", "shape": [1024, size // 4096], "data_offsets": [i * size, (i + 1) * size]}
        for i in range(count)
    }
    with (tmp_path / "x").open("wb") as file:
        file.write(framed(header))
        file.truncate(file.tell() + count * size)
    for line in ["quantize x -o q --axis 1", "dequantize q -o x"]:
        # A child of Python would start with Python's own peak.
        command = ["time", "-f", "%M", build / "quantkern", *line.split(), "--threads", "2"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        assert int(done.stderr) * 1024 < 3 * size
    (tmp_path / "x").unlink()
    (tmp_path / "q").unlink()
