"""quantkern/range.h."""

import enum
from ctypes import Structure, c_float, c_int, c_size_t

from bindings.core import BYTES, FLOATS, THREADS
from bindings.library import Signatures


class RangePath(enum.IntEnum):
    FLOAT = 0
    FIXED = 1


class CodeRange(Structure):
    _fields_ = (("type", c_int), ("min", c_float), ("max", c_float))


SIGNATURES: Signatures = {
    "qnt_range_quantize": [FLOATS, BYTES, c_size_t, CodeRange, THREADS],
    "qnt_range_dequantize": [BYTES, FLOATS, c_size_t, CodeRange, THREADS],
    "qnt_range_requantize": [BYTES, BYTES, c_size_t, CodeRange, CodeRange, c_int, THREADS],
}
