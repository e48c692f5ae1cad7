"""Tensors larger than the last cache take paths of their own, with several streams and streamed stores."""

import numpy as np
import pytest
import quantkern
from native_tiers import each_tier

ELEMENTS = (8 << 20) + 77_777
GUARD = 0xA5


@pytest.fixture(scope="module")
def values():
    random = np.random.default_rng(1)
    x = random.standard_normal(ELEMENTS, np.float32)
    x[random.integers(0, ELEMENTS, 60)] = np.tile([np.nan, np.inf, -1e30], 20)
    return x


@pytest.mark.parametrize(
    ("columns", "axis", "misalignment"),
    [
        (ELEMENTS, None, 0),
        (ELEMENTS, None, 17),
        (256, 0, 0),
        (256, 0, 16),
        (16_411, 0, 1),
        (256, 1, 0),
        (2_144, 1, 32),
    ],
)
def test_quantize(values, columns, axis, misalignment):
    x = values[: ELEMENTS // columns * columns].reshape(-1, columns)
    groups = np.arange(1 if axis is None else x.shape[axis])
    scales, zero_points = np.float32(0.02 + groups % 7 / 999), np.int32(groups % 5 + 1).reshape(-1)
    shape = (1, -1) if axis == 1 else (-1, 1)
    steps = np.rint(np.nan_to_num(x / scales.reshape(shape), posinf=999))
    expected = np.clip(steps + np.float32(zero_points.reshape(shape)), -128, 127).astype(np.int8)

    memory = np.empty(x.size + 256, np.uint8)
    start = 64 + -memory.ctypes.data % 64 + misalignment
    codes = memory[start : start + x.size].view(np.int8)
    for tier in each_tier():
        memory.fill(GUARD)
        quantkern.quantize(
            x, axis=axis, scale=scales, zero_point=zero_points, out=codes.reshape(x.shape), threads=1
        )
        assert np.array_equal(codes, expected.ravel()), tier
        assert set(memory[:start]) == set(memory[start + x.size :]) == {GUARD}, tier


def test_minmax_sees_the_ends_of_every_stream():
    x = np.zeros(ELEMENTS, np.float32)
    x[::1001] = np.nan
    # The streams' length is rounded down to whole vectors, so each seam lies a little before its quarter.
    places = [(ELEMENTS * quarter // 4 - back) % ELEMENTS for quarter in range(4) for back in range(0, 64, 7)]
    for place in places:
        x[[place - 1, place]] = -3, 5
        assert quantkern.find_range(x, threads=1) == (-3, 5), place
        x[[place - 1, place]] = 0
