"""Range quantization on random ranges, against NumPy models of the formulas."""

import math

import c_api
import fixed_path
import numpy as np
import pytest
from c_api import CodeRange, RangePath, type_number
from native_tiers import each_tier

F32 = np.float32
LENGTH = 700


def round_away(x):
    whole = np.trunc(x)
    return whole + np.sign(x) * (np.abs(x - whole) >= 0.5)


def span(low, high, dtype):
    codes = 2.0 ** np.iinfo(dtype).bits
    return codes, float(high - low) * (codes / (codes - 1))


def quantize(x, low, high, dtype):
    codes, width = span(low, high, dtype)
    steps = round_away(x.astype(float) * (codes / width)) - round_away(float(low) * (codes / width))
    return (np.clip(steps, 0, codes - 1) + np.iinfo(dtype).min).astype(dtype)


def dequantize(q, low, high):
    codes, width = span(low, high, q.dtype)
    return (float(low) + (q.astype(float) - np.iinfo(q.dtype).min) * (width / codes)).astype(F32)


def requantize_fixed(q, wide, narrow):
    """In Python's unbounded integers."""
    wide_width, narrow_width = wide[1] - wide[0], narrow[1] - narrow[0]
    per_unit = int(F32(255) / narrow_width * F32(65536))
    gain = int(F32(255 * 65536) * wide_width / narrow_width)
    origin = int(round_away(narrow[0] * F32(255) / narrow_width))
    offset = int(wide[0] * F32(per_unit) + F32(gain // 2))
    results = quantize(dequantize(q, *wide), *narrow, np.uint8)
    for i, code in enumerate(q.tolist()):
        if -(2**63) <= code * gain < 2**63:
            value = (code * gain >> 32) + offset
            results[i] = min(max((value + int(math.copysign(32768, value)) >> 16) - origin, 0), 255)
    return results


def random_range(random):
    width = 10 ** random.uniform(-4, 4)
    low = -width * random.choice([0, 0.5, random.uniform(-2, 3), random.uniform(-20, 20)])
    return F32(low), F32(low + width)


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int16, np.uint16, np.int32])
def test_arrays_follow_the_formulas(dtype):
    random = np.random.default_rng(1)
    for _ in range(100):
        low, high = random_range(random)
        step = float(high - low) / (2.0 ** np.iinfo(dtype).bits - 1)
        x = random.uniform(low - 9 * step, high + 9 * step, LENGTH).astype(F32)
        x[::40] = (np.floor(x[::40] / step) + 0.5) * step
        expected = quantize(x, low, high, dtype)
        codes = CodeRange(type_number(expected.dtype), low, high)
        for _ in each_tier():
            q, y = np.zeros_like(expected), np.zeros_like(x)
            c_api.call("qnt_range_quantize", x, q, LENGTH, codes, None)
            c_api.call("qnt_range_dequantize", q, y, LENGTH, codes, None)
            assert np.array_equal(q, expected)
            assert np.array_equal(y, dequantize(q, low, high))


def test_fixed_path_follows_its_formula():
    random = np.random.default_rng(2)
    for _ in range(200):
        narrow = random_range(random)
        factor = F32(10 ** random.uniform(0, 5))
        wide = (narrow[0] - factor * abs(narrow[1]), narrow[1] + factor * abs(narrow[0]))
        q = quantize(random.uniform(*narrow, LENGTH), *wide, np.int32)
        q[::97] = random.integers(-(2**31), 2**31, len(q[::97]))
        expected = requantize_fixed(q, wide, narrow)
        ranges = (CodeRange(type_number("int32"), *wide), CodeRange(type_number("uint8"), *narrow))
        for _ in each_tier():
            result = np.zeros(LENGTH, np.uint8)
            c_api.call("qnt_range_requantize", q, result, LENGTH, *ranges, RangePath.FIXED, None)
            assert np.array_equal(result, expected)


@pytest.mark.parametrize(("ends", "changed"), [((-1, 1), 127), ((0, 2), 0)])
def test_round_trip_changes_as_many_codes_as_the_manual_says(ends, changed):
    q, result = np.arange(256, dtype=np.uint8), np.zeros(256, np.uint8)
    codes = CodeRange(type_number("uint8"), *ends)
    c_api.call("qnt_range_requantize", q, result, 256, codes, codes, RangePath.FLOAT, None)
    assert np.count_nonzero(q != result) == changed


def test_manual_gives_the_fixed_paths_distance(root):
    assert fixed_path.table() in (root / "docs/range-quantization.md").read_text()
