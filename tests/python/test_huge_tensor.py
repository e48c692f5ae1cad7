"""One tensor of more than 2^31 elements, where a 32-bit count or index would skip or repeat some."""

import json
import mmap

import numpy as np
import pytest
import quantkern
from native_tiers import each_tier

pytestmark = pytest.mark.slow

PIECE = 1 << 24


def untouched_array(count, dtype):
    """Reads as zeros, and takes memory only where it is written."""
    memory = mmap.mmap(-1, count * np.dtype(dtype).itemsize, flags=mmap.MAP_PRIVATE)
    return np.frombuffer(memory, dtype)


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
def tiers(request):
    """The best native tier, or each."""
    return each_tier() if request.param == "all" else [quantkern.isa()]


def test_quantize_reaches_every_element(case, x, tiers):
    codes = untouched_array(x.size, np.int8)
    for tier in tiers:
        codes.fill(99)
        quantkern.quantize(x, scale=case["scale"], zero_point=case["zero_point"], out=codes, threads=1)
        assert positions_unlike(codes, case["expected"]["fill"]) == case["index"], tier
        assert codes[case["index"]].tolist() == case["expected"]["q"], tier


def test_minmax_sees_the_far_end(case, x, tiers):
    for tier in tiers:
        assert quantkern.find_range(x, threads=1) == (min(case["x"]), max(case["x"])), tier
