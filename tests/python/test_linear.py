"""The linear layer against its formula, written out in NumPy, and against a product in float64.

The gguf package reads the blocks, so the layouts are checked too.
"""

import gguf
import numpy as np
import pytest
from c_api import LinearSpec, run_linear, type_number
from native_tiers import each_tier
from quantkern import TYPES, Linear, Quantized, quantize

M, N, K = 9, 21, 768
# Where each block keeps its float16 scale, and that of its mins.
SCALES_AT = {
    "q4_0": [0],
    "q5_0": [0],
    "q8_0": [0],
    "iq4_nl": [0],
    "q3_K": [108],
    "q6_K": [208],
    "q4_K": [0, 2],
    "q5_K": [0, 2],
}
INTEGERS = [
    ("int8", 768),
    ("int8", 96),
    ("int4", 32),
    ("int4", 128),
    ("uint4", 64),
    ("uint4", 3),
    ("uint4", 768),
]


def formula(x, codes, mins, dw, dmin, bias):
    """`codes` and `mins` are whole numbers, as [n][blocks][length]."""
    blocks = x.reshape(len(x), *codes.shape[1:])
    greatest = np.abs(blocks).max(axis=2)
    tiny = greatest <= 2.0**-100
    r = np.float32(127) / np.where(tiny, np.float32(1), greatest)
    a = np.where(tiny[..., None], 0, np.rint(blocks * r[..., None])).astype(np.int64)
    dx = np.where(tiny, np.float32(0), np.float32(1) / r)
    y = np.zeros((len(x), len(codes)), np.float32)
    for b in range(codes.shape[1]):
        term = (a[:, b] @ codes[:, b].T).astype(np.float32) * np.outer(dx[:, b], dw[:, b])
        if mins is not None:
            term -= (a[:, b] @ mins[:, b].T).astype(np.float32) * np.outer(dx[:, b], dmin[:, b])
        y += term
    return y + bias


def inputs(random):
    x = random.standard_normal((M, K), np.float32)
    x[1] *= 1e-25
    x[2] *= 1e25
    x[3] *= 1e-32
    x[4, :256] = 0
    x[5] = random.integers(-254, 255, K) / 2
    x[5, ::3] = 127  # so that the halves are ties
    return x


def check_every_tier(weight, x, expected, bias=None):
    for tier in each_tier():
        assert Linear(weight, bias=bias)(x).tobytes() == expected.tobytes(), tier


@pytest.mark.parametrize("name", SCALES_AT)
def test_blocks_follow_the_formula(name):
    random = np.random.default_rng(1)
    kind = gguf.GGMLQuantizationType[name.upper()]
    length, size = gguf.GGML_QUANT_SIZES[kind]
    blocks = random.integers(0, 256, (N, K // length, size), np.uint8)

    def read_with(*scales):
        for at, scale in zip(SCALES_AT[name], scales, strict=False):
            blocks[..., at : at + 2].view(np.float16)[..., 0] = scale
        return gguf.dequantize(blocks, kind)

    codes = read_with(1, 0).astype(np.int64)
    mins = -read_with(0, 1).astype(np.int64) if len(SCALES_AT[name]) == 2 else None
    dw, dmin = random.normal(0, 0.01, (2, N, K // length)).astype(np.float16).astype(np.float32)
    read_with(dw, dmin)
    x, bias = inputs(random), random.standard_normal(N, np.float32) * (np.arange(N) % 2).astype(np.float32)
    weight = Quantized.from_codes(blocks.reshape(N, -1), name)
    check_every_tier(weight, x, formula(x, codes, mins, dw, dmin, bias), bias)


@pytest.mark.parametrize(("name", "group"), INTEGERS)
def test_integers_follow_the_formula(name, group):
    random, info = np.random.default_rng(2), TYPES[name]
    codes = random.integers(info.min, info.max + 1, (N, K // group, group))
    zero_points = random.integers(info.min, info.max + 1, codes.shape[:2], np.int32) * (name != "int8")
    scales = random.normal(0, 0.01, codes.shape[:2]).astype(np.float32)
    flat = codes.ravel().astype(np.uint8)
    stored = flat if name == "int8" else flat[::2] & 15 | flat[1::2] << 4
    # Not by from_codes, which takes no negative scale.
    weight = Quantized(stored, scales, zero_points, name, (N, K), 1, group, np.dtype(np.float32))
    x = inputs(random)
    check_every_tier(weight, x, formula(x, codes - zero_points[..., None], None, scales, None, np.float32(0)))


@pytest.mark.parametrize(
    ("name", "group"), [(name, 0) for name in SCALES_AT] + [("int8", 4352), ("int4", 32), ("uint4", 128)]
)
def test_real_weights_equal_their_codes_and_stay_near_float64(name, group):
    random = np.random.default_rng(3)
    w = random.normal(0, 0.02, (40, 4352)).astype(np.float16)
    x = random.standard_normal((24, 4352), np.float32)
    y = Linear(w, name, block=group or None)(x)
    reals = LinearSpec(
        n=40, k=4352, weights=w, weight_type=type_number(w.dtype), quantize_to=type_number(name), group=group
    )
    assert run_linear(reals, x).tobytes() == y.tobytes()

    restored = quantize(w, name, block=group or None).dequantize(np.float32)
    exact = x.astype(np.float64) @ restored.astype(np.float64).T
    error = np.linalg.norm(y - exact) / np.linalg.norm(exact)
    # Rounding to 127 steps of a block's greatest value, which grows slowly with the block.
    limit = {32: 0.006, 128: 0.007, 256: 0.0076, 4352: 0.0096}[group or TYPES[name].block]
    assert 0.8 * limit < error < limit


@pytest.mark.parametrize("bad", [np.nan, -np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("name", ["q4_0", "q4_K", "int8"])
def test_a_value_that_is_not_finite_spoils_its_own_row_only(name, bad):
    random = np.random.default_rng(4)
    w = random.standard_normal((N, K), np.float32)
    w[0] = 0
    weight = quantize(w, name, axis=0 if name == "int8" else 1)
    x = random.standard_normal((M, K), np.float32)
    expected = Linear(weight)(x)
    x[[2, 8], [5, K - 1]] = bad
    expected.view(np.uint32)[[2, 8]] = 0x7FC00000
    check_every_tier(weight, x, expected)


@pytest.mark.parametrize("name", SCALES_AT)
def test_small_weights_are_kept_or_refused(name):
    def restored(w):
        spec = LinearSpec(
            n=4, k=256, weights=w, weight_type=type_number(w.dtype), quantize_to=type_number(name)
        )
        return run_linear(spec, np.eye(256, dtype=np.float32)).T

    w = np.random.default_rng(5).uniform(-1, 1, (4, 256)).astype(np.float32)
    for size in 1, 1e-2:
        assert np.abs(restored(w * size) / size - w).max() < 0.3
    for size in {"q8_0": 1e-6, "q4_K": 1e-5, "q6_K": 1e-4}.get(name, 1e-8), 1e-20:
        with pytest.raises(Exception, match="does not fit float16"):
            restored(w * size)
    assert not restored(0 * w).any()
    w[1] *= 1e-9
    assert np.abs(restored(w) - w).max() < 0.3
