"""The layouts that the oracle tests share."""

import numpy as np


def pack(codes, bits):
    """One code to a byte becomes ONNX's layout."""
    fields = np.unpackbits(codes.reshape(-1, 1).view(np.uint8), axis=1, bitorder="little")
    return np.packbits(fields[:, :bits], bitorder="little")


def reduce_groups(ufunc, x, axis, block):
    """One value for each group, in a shape that `spread` takes."""
    if block:
        return ufunc.reduceat(x, np.arange(0, x.shape[axis], block), axis)
    others = tuple(i for i in range(x.ndim) if axis is None or i != axis % x.ndim)
    return ufunc.reduce(x, others, keepdims=True)


def assert_same_floats(got, expected):
    """Bit for bit, except that every NaN must be the positive quiet one."""
    bits = f"u{expected.itemsize}"
    canonical = np.where(expected != expected, np.array(np.nan, expected.dtype), expected)
    np.testing.assert_array_equal(got.view(bits), canonical.astype(expected.dtype).view(bits))
