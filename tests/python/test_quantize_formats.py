"""What `quantkern quantize` stores for each type and granularity, against NumPy, ml_dtypes and gguf."""

import json

import gguf
import ml_dtypes
import numpy as np
import pytest
from tensor_files import (
    INTEGER_TYPES,
    MINIFLOAT_TYPES,
    assert_same,
    integer_codes,
    integer_params,
    limits,
    load,
    metadata_of,
    per_group,
    save,
    spread,
    unpacked,
    weights,
)

# Shape, axis and block. Between them they take every way of cutting a tensor, with rows of odd length.
LAYOUTS = [
    ((5, 3), None, None),
    ((600_001,), None, None),
    ((701, 431), 0, None),
    ((701, 431), -1, None),
    ((3, 40_004), 0, None),
    ((3, 40_001), 0, None),
    ((2, 3, 40_004), 1, None),
    ((3, 401, 101), 1, None),
    ((3, 400, 101), 1, None),
    ((701, 431), 1, 32),
    ((701, 431), 0, 15),
    ((3, 400, 101), 1, 7),
    ((100_003,), 0, 33),
    ((7, 9), 1, 1000),
]


@pytest.fixture
def round_trip(quantkern, tmp_path):
    """Gives the stored tensors, the restored values, the report and the codes in .npy form."""

    def run(x, type_name, axis=None, block=None, *more):
        save(tmp_path / "x", {"w": x})
        options = ["--type", type_name, *more]
        options += ["--axis", axis] if axis is not None else []
        options += ["--block", block] if block else []
        done = quantkern("quantize", tmp_path / "x", "-o", tmp_path / "q", "--json", *options)
        quantkern("quantize", tmp_path / "x", "-o", tmp_path / "q.npy", "--json", *options)
        quantkern("dequantize", tmp_path / "q", "-o", tmp_path / "back")
        report = json.loads(done.stdout)["tensors"]["w"]
        return load(tmp_path / "q"), load(tmp_path / "back")["w"], report, np.load(tmp_path / "q.npy")

    return run


def check_integers(round_trip, x, type_name, symmetric, axis, block):
    scheme = "symmetric" if symmetric else "asymmetric"
    stored, back, _, npy_codes = round_trip(x, type_name, axis, block, "--scheme", scheme)
    x32 = x.astype(np.float32)
    extremes = [per_group(reduce, x32, axis, block) for reduce in (np.minimum, np.maximum)]
    scale, zero_point = integer_params(*extremes, type_name, symmetric)
    assert_same(stored["w_scale"], scale)
    np.testing.assert_array_equal(stored["w_zero_point"], zero_point)

    qmin, qmax = limits(type_name)
    scale, zero_point = (spread(params, x.shape, axis, block) for params in (scale, zero_point))
    codes = integer_codes(x32, scale, zero_point, qmin + symmetric, qmax)
    bits = (qmax - qmin).bit_length()
    np.testing.assert_array_equal(
        unpacked(stored["w"], bits, x.shape, qmin < 0) if bits < 8 else stored["w"], codes
    )
    np.testing.assert_array_equal(npy_codes, codes)
    assert stored["w"].nbytes == -(-x.size * bits // 8)
    assert_same(back, ((codes - zero_point).astype(np.float32) * scale).astype(x.dtype))


@pytest.mark.parametrize("type_name", ["uint8", "int4", "uint2"])
@pytest.mark.parametrize(("shape", "axis", "block"), LAYOUTS, ids=str)
def test_layouts(round_trip, type_name, shape, axis, block):
    check_integers(round_trip, weights(*shape), type_name, type_name == "int4", axis, block)


@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize("type_name", INTEGER_TYPES)
def test_integer_types(round_trip, type_name, symmetric):
    check_integers(round_trip, weights(9, 70), type_name, symmetric, 0, None)


@pytest.mark.parametrize("dtype", [np.float64, np.float16, ml_dtypes.bfloat16])
def test_real_types(round_trip, dtype):
    check_integers(round_trip, weights(701, 431).astype(dtype), "int8", True, 1, None)


def minifloat_bits(stored, element, shape):
    narrow = ml_dtypes.finfo(element).bits == 4
    assert stored.dtype == (np.uint8 if narrow else element)
    return unpacked(stored, 4, shape).astype(np.uint8) if narrow else stored.view(np.uint8)


@pytest.mark.parametrize(("axis", "block"), [(None, None), (0, None), (0, 16), (1, 50)])
@pytest.mark.parametrize("type_name", MINIFLOAT_TYPES)
def test_minifloats(round_trip, type_name, axis, block):
    x, element = weights(301, 131), getattr(ml_dtypes, type_name)
    stored, back, report, npy_codes = round_trip(x, type_name, axis, block)
    largest = np.float32(ml_dtypes.finfo(element).max)
    scale = np.asarray(per_group(np.maximum, np.abs(x), axis, block) / largest)
    assert set(stored) == {"w", "w_scale"}
    assert_same(stored["w_scale"], scale)
    scale = spread(scale, x.shape, axis, block)
    codes = (x / scale).clip(-largest, largest).astype(element)
    assert_same(minifloat_bits(stored["w"], element, x.shape), codes.view(np.uint8))
    assert_same(npy_codes, codes.view(np.uint8))
    assert_same(back, codes.astype(np.float32) * scale)
    assert report["clipped"] == 0


@pytest.mark.parametrize("shape", [(700, 448), (2, 40_000)], ids=str)
@pytest.mark.parametrize(
    ("type_name", "element"), [("mxfp8", ml_dtypes.float8_e4m3fn), ("mxfp4", ml_dtypes.float4_e2m1fn)]
)
def test_microscaled(round_trip, type_name, element, shape):
    x = weights(*shape)
    stored, back, report, _ = round_trip(x, type_name)
    largest = np.float32(ml_dtypes.finfo(element).max)
    exponents = np.frexp(per_group(np.maximum, np.abs(x), 1, 32))[1] - np.frexp(largest)[1]
    assert_same(stored["w_scale"], np.ldexp(np.float32(1), exponents))
    scale = stored["w_scale"].repeat(32, 1)
    codes = (x / scale).clip(-largest, largest).astype(element)
    assert_same(minifloat_bits(stored["w"], element, shape), codes.view(np.uint8))
    assert_same(back, codes.astype(np.float32) * scale)
    assert report["clipped"] == pytest.approx(np.mean(np.abs(x / scale) > largest), rel=1e-3)


@pytest.mark.parametrize("shape", [(700, 448), (2, 40_000)], ids=str)
@pytest.mark.parametrize("type_name", ["q8_0", "q4_0"])
def test_ggml_blocks(round_trip, type_name, shape):
    x, kind = weights(*shape), gguf.GGMLQuantizationType[type_name.upper()]
    stored, back, report, npy_codes = round_trip(x, type_name)
    blocks = gguf.quantize(x, kind)
    assert set(stored) == {"w"}
    assert_same(stored["w"], blocks)
    assert_same(npy_codes, blocks)
    assert_same(back, gguf.dequantize(blocks, kind))
    steps = x.reshape(-1, 32) / blocks.reshape(x.size // 32, -1)[:, :2].copy().view(np.float16)
    assert report["clipped"] == pytest.approx(np.mean(steps > 7.5) if type_name == "q4_0" else 0, rel=1e-2)


@pytest.mark.parametrize("dtype", [np.float32, np.float16, np.float64])
@pytest.mark.parametrize(("shape", "axis"), [((448, 701), 0), ((3, 64, 5, 7), 1)], ids=str)
@pytest.mark.parametrize("type_name", ["q4_0", "mxfp4"])
def test_prescribed_blocks_along_another_axis(round_trip, tmp_path, type_name, shape, axis, dtype):
    x = weights(*shape).astype(dtype)
    expected, expected_back, _, _ = round_trip(np.moveaxis(x, axis, -1), type_name)
    assert metadata_of(tmp_path / "q")["quantkern.format_version"] == "1"
    stored, back, _, _ = round_trip(x, type_name, axis)
    assert metadata_of(tmp_path / "q")["quantkern.format_version"] == "2"
    assert set(stored) == set(expected)
    for name, part in expected.items():
        assert_same(stored[name], part)
    assert_same(back, np.moveaxis(expected_back, -1, axis))


def test_a_tensor_that_the_format_cannot_hold_is_copied(quantkern, tmp_path):
    tensors = {"fits": weights(2, 64), "odd": weights(64, 3)}
    done = quantkern("quantize", save(tmp_path / "x", tensors), "-o", tmp_path / "q", "--type", "q4_0")
    (row,) = [line for line in done.stdout.splitlines() if line.startswith("odd")]
    assert "copied: its rows are not whole blocks" in row
    assert_same(load(tmp_path / "q")["odd"], tensors["odd"])
    assert load(tmp_path / "q")["fits"].shape == (2, 36)
    assert "quantized already" in quantkern("quantize", tmp_path / "q", "--dry-run", status=2).stderr


def test_stored_sample(quantkern, root, tmp_path):
    """Written by release 0.1.0. Each tensor holds values that its type and groups keep exactly."""
    quantkern("dequantize", root / "tests/samples/quantized-v1.safetensors", "-o", tmp_path / "back")
    back = load(tmp_path / "back")
    rows = np.array([[1], [0.25]], np.float32)
    signs = np.resize(np.array([-1, 0, 1], np.float32), (2, 32)) * rows
    assert_same(back.pop("bias"), np.array([1.5, -2], np.float32))
    assert_same(back.pop("int8"), (signs * 127).astype(np.float16))
    assert_same(back.pop("uint16"), (signs + 1) * np.float32(65535 / 2) // 1)
    assert_same(back.pop("int4"), (signs[:, :5] * 7).astype(ml_dtypes.bfloat16))
    assert_same(back.pop("uint2"), np.where(signs > 0, 2 * signs, signs))
    for name, factor in {"float8_e4m3fn": 448, "mxfp4": 6, "q8_0": 127}.items():
        assert_same(back.pop(name), signs * factor)
    assert not back


def test_stored_sample_with_a_moved_axis(quantkern, root, tmp_path):
    quantkern("dequantize", root / "tests/samples/quantized-v2.safetensors", "-o", tmp_path / "back")
    columns = np.resize(np.array([-127, 0, 5], np.float32), (2, 32)).T * np.array([1, 0.25], np.float32)
    assert_same(load(tmp_path / "back")["w"], columns)


def with_record(**fields):
    def change(tensors, metadata):
        key = "quantkern.tensor.w"
        metadata[key] = json.dumps({**json.loads(metadata[key]), **fields})

    return change


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda _, metadata: metadata.update({"quantkern.format_version": "3"}), "format version '3'"),
        (lambda tensors, _: tensors.pop("w"), "not in the file"),
        (lambda tensors, _: tensors.pop("w_scale"), "'w_scale' is missing"),
        (lambda tensors, _: tensors.update(w_scale=tensors["w_scale"] * 0), "scale"),
        (lambda tensors, _: tensors.update(w_scale=tensors["w_scale"][:1]), "inconsistent"),
        (with_record(type="int3"), "'int3' is not supported"),
        (with_record(type="q8_0"), "whole blocks"),
        (with_record(shape=[4, 60]), "inconsistent"),
        (with_record(axis=2), "axis"),
        (with_record(block=0), "block"),
    ],
)
def test_damaged_quantized_files_are_refused(quantkern, tmp_path, change, cause):
    quantkern("quantize", save(tmp_path / "x", {"w": weights(4, 6)}), "-o", tmp_path / "q", "--axis", 0)
    tensors, metadata = load(tmp_path / "q"), metadata_of(tmp_path / "q")
    change(tensors, metadata)
    save(tmp_path / "q", tensors, metadata)
    assert cause in quantkern("dequantize", "q", "-o", "back", status=2, cwd=tmp_path).stderr
    assert not (tmp_path / "back").exists()
