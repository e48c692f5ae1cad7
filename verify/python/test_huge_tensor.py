"""One tensor of more than 2^31 elements, where a 32-bit count or index would skip or repeat some."""

import ctypes
import json
import mmap

import numpy as np
import pytest

pytestmark = pytest.mark.slow

PIECE = 1 << 24


def untouched_array(count, dtype):
    """Reads as zeros, and takes memory only where it is written."""
    memory = mmap.mmap(-1, count * np.dtype(dtype).itemsize, flags=mmap.MAP_PRIVATE)
    return np.frombuffer(memory, dtype)


def address(array):
    return ctypes.c_void_p(array.ctypes.data)


def positions_unlike(codes, fill):
    pieces = range(0, codes.size, PIECE)
    return [
        int(start + i) for start in pieces for i in np.flatnonzero(codes[start : start + PIECE] != fill)[:9]
    ]


@pytest.fixture(scope="module")
def case(root):
    cases = json.loads((root / "verify/vectors/field-cases.json").read_text())["cases"]
    (case,) = (case for case in cases if case["op"] == "quantize_sparse")
    assert case["count"] > 2**31 and case["fill"] == 0 and case["dtype"] == "int8"
    return case


@pytest.fixture(scope="module")
def x(case):
    x = untouched_array(case["count"], np.float32)
    x[case["index"]] = case["x"]
    return x


@pytest.fixture(params=["best", pytest.param("all", marks=pytest.mark.release)])
def each_tier(request, library):
    """Yields the library once for the best native tier, or for each."""

    def tiers():
        for tier in library.each_tier():
            if request.param == "all" or tier == library.tiers()[-1]:
                yield tier, library.raw

    return tiers()


def test_quantize_reaches_every_element(case, x, each_tier):
    codes = untouched_array(x.size, np.int8)
    for tier, library in each_tier:
        codes.fill(99)
        status = library.qnt_quantize_f32_i8(
            address(x),
            address(codes),
            ctypes.c_size_t(x.size),
            ctypes.c_float(case["scale"]),
            case["zero_point"],
        )
        assert status == 0, tier
        assert positions_unlike(codes, case["expected"]["fill"]) == case["index"], tier
        assert codes[case["index"]].tolist() == case["expected"]["q"], tier


def test_minmax_sees_the_far_end(case, x, each_tier):
    for tier, library in each_tier:
        found = np.zeros(2, np.float32)
        status = library.qnt_minmax_f32(
            address(x), ctypes.c_size_t(x.size), address(found), address(found[1:])
        )
        assert status == 0, tier
        assert found.tolist() == [min(case["x"]), max(case["x"])], tier
