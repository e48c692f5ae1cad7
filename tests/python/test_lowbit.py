"""Packed integers, blocks, minifloats, MX and ggml against outside oracles, on every native tier."""

import gguf
import ml_dtypes
import numpy as np
import onnxruntime
import pytest
import quantkern
from c_api import type_number
from lowbit import assert_same_floats, pack, reduce_groups
from native_tiers import each_tier
from onnx import TensorProto, helper, numpy_helper
from tensor_files import spread

# Overflow, underflow and NaN are part of what is compared.
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

REALS = ["float32", "float16", "bfloat16"]
INTEGERS = ["int4", "uint4", "int2", "uint2", "int8", "uint8", "int16", "uint16"]
MINIFLOATS = {"float8_e4m3fn": 0x7F, "float8_e5m2": 0x7E, "float4_e2m1fn": 0}  # with the code of NaN

# Shape, axis and block. Odd extents put rows and blocks in the middle of bytes.
LAYOUTS = [
    ((1,), None, 0),
    ((9001,), None, 0),
    ((7, 301), 0, 0),
    ((37, 45), 1, 0),
    ((5, 3, 7), 1, 0),
    ((33, 256), 1, 16),
    ((33, 256), -1, 32),
    ((40, 384), 1, 128),
    ((301, 35), 1, 7),
    ((67, 131), 1, 32),
    ((3, 1001), 1, 300),
    ((70, 65), 0, 32),
    ((3, 50, 9), 1, 16),
    ((9, 5), 1, 64),
]
each_layout = pytest.mark.parametrize(("shape", "axis", "block"), LAYOUTS, ids=str)


def quantize(x, name, axis=None, block=0, **options):
    """The codes' bytes, and the result."""
    q = quantkern.quantize(x, name, axis=axis, block=block or None, **options)
    return q.codes.reshape(-1).view(np.uint8), q


def restore(q, real):
    """By the library alone: the package would refuse what overflows 16 bits."""
    x = np.empty(q.shape, real)
    q._restore(x, type_number(real), None, check=False)
    return x


def weights(shape, real="float32"):
    """Normal values whose size varies along every axis."""
    rng = np.random.default_rng(7)
    x = rng.standard_normal(shape)
    for axis, extent in enumerate(shape):
        x *= np.expand_dims(2 ** rng.uniform(-3, 2, extent), [i for i in range(len(shape)) if i != axis])
    return x.astype(real)


def onnx_round_trip(x, scales, zero_points, name, axis, block):
    """ONNX Runtime's codes, as int32, and its dequantized values."""
    shape = scales.shape if block else (-1,) if axis is not None else ()
    attributes = {} if axis is None else {"axis": axis, "block_size": block}
    constants = [
        numpy_helper.from_array(scales.reshape(shape), "s"),
        numpy_helper.from_array(zero_points.reshape(shape).astype(name), "z"),
        numpy_helper.from_array(np.array(1, np.float32), "one"),
    ]
    nodes = [
        helper.make_node("QuantizeLinear", ["x", "s", "z"], ["q"], **attributes),
        helper.make_node("DequantizeLinear", ["q", "one"], ["codes"]),
        helper.make_node("DequantizeLinear", ["q", "s", "z"], ["y"], **attributes),
    ]
    x_info, *outputs = (
        helper.make_tensor_value_info(n, TensorProto.FLOAT, x.shape) for n in ("x", "codes", "y")
    )
    graph = helper.make_graph(nodes, "oracle", [x_info], outputs, constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 25)], ir_version=13)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    codes, y = session.run(None, {"x": x})
    return codes.astype(np.int32), y


def stored(codes, name):
    bits = ml_dtypes.iinfo(name).bits
    return pack(codes.astype(np.uint8), bits) if bits < 8 else codes.astype(name).reshape(-1).view(np.uint8)


@each_layout
@pytest.mark.parametrize("name", INTEGERS)
def test_integers_with_given_parameters_match_onnx_runtime(name, shape, axis, block):
    rng, info = np.random.default_rng(3), ml_dtypes.iinfo(name)
    groups = reduce_groups(np.add, np.zeros(shape), axis, block).shape
    scales = rng.uniform(0.01, 3, groups).astype(np.float32)
    zero_points = rng.integers(info.min, info.max + 1, groups, np.int32)
    # Ties and their neighbours, from below the lowest code to above the highest.
    halves = rng.integers(2 * info.min - 4, 2 * info.max + 5, shape) / 2 - spread(
        zero_points, shape, axis, block
    )
    x = (halves * spread(scales, shape, axis, block) * (1 + rng.integers(-1, 2, shape) * 2.0**-23)).astype(
        "f4"
    )
    expected, restored = onnx_round_trip(x, scales, zero_points, name, axis, block)
    for _ in each_tier():
        codes, q = quantize(x, name, axis, block, scale=scales, zero_point=zero_points)
        np.testing.assert_array_equal(codes, stored(expected, name))
        for real in REALS:
            assert_same_floats(restore(q, real), restored.astype(real))


def integer_params(x, name, axis, block, scheme):
    info = ml_dtypes.iinfo(name)
    low = np.minimum(reduce_groups(np.minimum, x, axis, block), 0)
    high = np.maximum(reduce_groups(np.maximum, x, axis, block), 0)
    if scheme == "symmetric":
        middle = (info.min + info.max + 1) // 2
        return np.maximum(-low, high) / np.float32(info.max - middle), np.full(low.shape, middle, np.int32)
    scales = (high - low) / np.float32(info.max - info.min)
    return scales, np.rint(np.float32(info.min) - low / scales).clip(info.min, info.max).astype(np.int32)


@each_layout
@pytest.mark.parametrize("scheme", ["asymmetric", "symmetric"])
@pytest.mark.parametrize("name", INTEGERS)
def test_integers_with_found_parameters_match_onnx_runtime(name, scheme, shape, axis, block):
    for real in REALS:
        x = weights(shape, real)
        wide = x.astype(np.float32)
        scales, zero_points = integer_params(wide, name, axis, block, scheme)
        expected, _ = onnx_round_trip(wide, scales, zero_points, name, axis, block)
        for _ in each_tier():
            codes, q = quantize(x, name, axis, block, scheme=scheme)
            got = codes, q.scales.reshape(-1), q.zero_points.reshape(-1)
            for array, wanted in zip(got, (stored(expected, name), scales, zero_points), strict=True):
                np.testing.assert_array_equal(array, wanted.reshape(-1))


def minifloat_codes(t, name):
    """ml_dtypes does not saturate, and keeps the sign of NaN."""
    largest = np.float32(ml_dtypes.finfo(name).max)
    codes = np.where(np.isnan(t), MINIFLOATS[name], t.clip(-largest, largest).astype(name).view(np.uint8))
    return codes.astype(np.uint8).view(name)


@pytest.mark.parametrize("scale", [1, 0.1, 3, 2.0**-126, 2.0**120])
@pytest.mark.parametrize("name", MINIFLOATS)
def test_minifloats_match_ml_dtypes_around_every_threshold(name, scale):
    # Every code and every midpoint of two is a bfloat16.
    every_half = np.arange(1 << 16, dtype=np.uint16)
    scales = np.array([scale], np.float32)
    centres = (every_half.view("bfloat16").astype(np.float32) * scales).view(np.int32)
    around = np.concatenate([centres + ulps for ulps in range(-2, 3)]).view(np.float32)
    for x in (around, every_half.view("bfloat16"), every_half.view(np.float16)):
        expected = pack(minifloat_codes(x.astype(np.float32) / scales, name), ml_dtypes.finfo(name).bits)
        for _ in each_tier():
            np.testing.assert_array_equal(quantize(x, name, scale=scales)[0], expected)


@pytest.mark.parametrize("scale", [1, 0.1, 2.0**-126, 3e38])
@pytest.mark.parametrize("real", REALS)
@pytest.mark.parametrize("name", MINIFLOATS)
def test_every_minifloat_code_restores_as_in_ml_dtypes(name, real, scale):
    bits, scales = ml_dtypes.finfo(name).bits, np.array([scale], np.float32)
    codes = (np.arange(515) % (1 << bits)).astype(np.uint8)
    expected = (codes.view(name).astype(np.float32) * scales).astype(real)
    for _ in each_tier():
        q = quantkern.Quantized.from_codes(pack(codes, bits), name, scale=scales, shape=codes.shape)
        assert_same_floats(restore(q, real), expected)


def check_scaled_minifloats(x, coding, name, scales, spread_scales):
    expected = minifloat_codes(x.astype(np.float32) / spread_scales, name)
    restored = (expected.astype(np.float32) * spread_scales).astype(x.dtype)
    for _ in each_tier():
        codes, q = quantize(x, *coding, check=False)
        np.testing.assert_array_equal(q.scales.reshape(-1), scales.reshape(-1))
        np.testing.assert_array_equal(codes, pack(expected, ml_dtypes.finfo(name).bits))
        assert not q.zero_points.any()
        assert_same_floats(restore(q, x.dtype), restored)


@each_layout
@pytest.mark.parametrize("name", MINIFLOATS)
def test_minifloats_with_found_scales_match_ml_dtypes(name, shape, axis, block):
    for real in REALS:
        x = weights(shape, real)
        magnitudes = reduce_groups(np.maximum, abs(x.astype(np.float32)), axis, block)
        scales = magnitudes / np.float32(ml_dtypes.finfo(name).max)
        check_scaled_minifloats(x, (name, axis, block), name, scales, spread(scales, shape, axis, block))


def awkward_blocks(real):
    """Finite blocks of 32 at every exponent, with zeros of both signs, opposite peaks and ties among them."""
    rng = np.random.default_rng(5)
    info = ml_dtypes.finfo(real)
    exponents = np.arange(info.minexp - info.nmant - 2, info.maxexp)[:, None]
    sized = rng.uniform(-1.99, 1.99, (len(exponents), 32)) * 2.0**exponents
    ties = [rng.integers(-2 * peak, 2 * peak + 1, (41, 32)) / 2 for peak in (6, 8, 127)]
    for block, peak in zip(ties, (6, 8, 127), strict=True):
        block[:, [3, 20]] = rng.choice([-peak, peak], (41, 2))
    zeros = [np.zeros((1, 32)), -np.zeros((1, 32)), rng.choice([0.0, -0.0], (6, 32))]
    return np.concatenate([weights((150, 32)), sized, *ties, *zeros]).astype(real)


@pytest.mark.parametrize("real", REALS)
@pytest.mark.parametrize(("name", "element"), [("mxfp8", "float8_e4m3fn"), ("mxfp4", "float4_e2m1fn")])
def test_microscaling_matches_ml_dtypes(name, element, real):
    x = awkward_blocks(real)
    magnitudes = abs(x.astype(np.float64)).max(1, keepdims=True)
    exponents = np.floor(np.log2(magnitudes)) - (ml_dtypes.finfo(element).maxexp - 1)
    scales = np.where(magnitudes == 0, 1, 2 ** np.maximum(exponents, -126)).astype(np.float32)
    np.testing.assert_array_equal(scales.astype(ml_dtypes.float8_e8m0fnu).astype(np.float32), scales)
    check_scaled_minifloats(x, (name,), element, scales, scales)


@pytest.mark.parametrize("real", REALS)
@pytest.mark.parametrize("name", ["q8_0", "q4_0"])
def test_ggml_blocks_match_gguf(name, real):
    x, kind = awkward_blocks(real), gguf.GGMLQuantizationType[name.upper()]
    x = x[np.isfinite(gguf.dequantize(gguf.quantize(x.astype(np.float32), kind), kind)).all(1)]
    x[~x.any(1), 0] = 0  # after a leading -0, the package gives a zero scale another sign than ggml does
    expected = gguf.quantize(x.astype(np.float32), kind)
    restored = gguf.dequantize(expected, kind).astype(real)
    for _ in each_tier():
        _, q = quantize(x, name, check=False)
        np.testing.assert_array_equal(q.codes, expected)
        assert_same_floats(restore(q, real), restored)


@pytest.mark.parametrize("name", ["q8_0", "q4_0"])
def test_any_bytes_restore_as_in_gguf(name):
    kind = gguf.GGMLQuantizationType[name.upper()]
    blocks = np.random.default_rng(9).integers(0, 256, (1 << 16, gguf.GGML_QUANT_SIZES[kind][1]), np.uint8)
    blocks[:, :2] = np.arange(1 << 16, dtype=np.uint16).view(np.uint8).reshape(-1, 2)
    expected = gguf.dequantize(blocks, kind)
    for _ in each_tier():
        assert_same_floats(quantkern.Quantized.from_codes(blocks, name).dequantize(), expected)
