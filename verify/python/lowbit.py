"""The general form of the library on NumPy arrays, and the layouts that the oracle tests share."""

from ctypes import byref, c_size_t

import numpy as np
from bindings.core import Encoding, Granularity, Tensor, Type


def encoding(name, axis=None, block=0, **options):
    granularity = Granularity.PER_BLOCK if block else Granularity.PER_AXIS
    if axis is None:
        granularity = Granularity.PER_TENSOR
    return Encoding(type=Type[name.upper()], granularity=granularity, axis=axis or 0, block=block, **options)


def _size(library, function, *args):
    size = c_size_t()
    library.call(function, *args, byref(size))
    return size.value


def _storage(library, x, coding):
    return np.full(_size(library, "qnt_storage_size", coding.type, x.size), 0xA5, np.uint8)


def quantize(library, x, coding, scales, zero_points=None):
    codes = _storage(library, x, coding)
    library.call("qnt_quantize", Tensor(x), coding, scales, zero_points, scales.size, codes, None)
    return codes


def quantize_dynamic(library, x, coding):
    count = _size(library, "qnt_group_count", Tensor(x), coding)
    codes, scales, zero_points = _storage(library, x, coding), np.ones(count, "f4"), np.ones(count, "i4")
    library.call("qnt_quantize_dynamic", Tensor(x), coding, scales, zero_points, count, codes, None)
    return codes, scales, zero_points


def dequantize(library, codes, shape, coding, scales, zero_points=None, dtype=np.float32):
    x = np.empty(shape, dtype)
    tensor = Tensor(codes, Type(coding.type), shape)
    library.call("qnt_dequantize", tensor, coding, scales, zero_points, scales.size, Type.of(x), x, None)
    return x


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


def spread(values, shape, axis, block):
    return np.repeat(values, block, axis).take(range(shape[axis]), axis) if block else values


def assert_same_floats(got, expected):
    """Bit for bit, except that every NaN must be the positive quiet one."""
    bits = f"u{expected.itemsize}"
    canonical = np.where(expected != expected, np.array(np.nan, expected.dtype), expected)
    np.testing.assert_array_equal(got.view(bits), canonical.astype(expected.dtype).view(bits))
