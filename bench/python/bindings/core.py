"""quantkern/isa.h, tensor.h and quantize.h."""

import enum
from ctypes import POINTER, Structure, c_bool, c_char_p, c_float, c_int, c_int32, c_size_t, c_uint64, c_void_p
from typing import Self

import numpy as np

from bindings.library import Array, Buffer, Signatures, address

MAX_RANK = 8


class Type(enum.IntEnum):
    INT8 = 0
    UINT8 = 1
    INT16 = 2
    UINT16 = 3
    INT32 = 4
    INT4 = 5
    UINT4 = 6
    INT2 = 7
    UINT2 = 8
    FLOAT32 = 9
    FLOAT16 = 10
    BFLOAT16 = 11
    FLOAT64 = 12
    FLOAT8_E4M3FN = 13
    FLOAT8_E5M2 = 14
    FLOAT4_E2M1FN = 15
    MXFP8 = 16
    MXFP4 = 17
    Q8_0 = 18
    Q4_0 = 19

    @classmethod
    def of(cls, array: Array) -> Self:
        return cls[array.dtype.name.upper()]


class Granularity(enum.IntEnum):
    PER_TENSOR = 0
    PER_AXIS = 1
    PER_BLOCK = 2
    PER_ROW = 3


class Scheme(enum.IntEnum):
    ASYMMETRIC = 0
    SYMMETRIC = 1


class Ties(enum.IntEnum):
    EVEN = 0
    AWAY = 1


class Tensor(Structure):
    _fields_ = (("data", c_void_p), ("type", c_int), ("rank", c_size_t), ("dims", c_size_t * MAX_RANK))

    def __init__(
        self, array: Array, packed: Type | None = None, shape: tuple[int, ...] | None = None
    ) -> None:
        """A view that keeps `array` alive. An array of bytes needs the type and shape that it packs."""
        dims = array.shape if shape is None else shape
        super().__init__(address(array), Type.of(array) if packed is None else packed, len(dims), dims)
        self.array = array


class Encoding(Structure):
    _fields_ = (
        ("type", c_int),
        ("scheme", c_int),
        ("granularity", c_int),
        ("axis", c_int32),
        ("block", c_size_t),
        ("qmin", c_int32),
        ("qmax", c_int32),
        ("ties", c_int),
        ("reciprocal", c_bool),
        ("keep_range", c_bool),
        ("reserved", c_uint64 * 4),
    )


BYTES = Buffer()
FLOATS = Buffer(np.float32)
INT8S = Buffer(np.int8)
UINT8S = Buffer(np.uint8)
INT32S = Buffer(np.int32)
TENSOR = POINTER(Tensor)
ENCODING = POINTER(Encoding)
THREADS = c_void_p

_GROUPS = [TENSOR, ENCODING, FLOATS, INT32S, c_size_t]

SIGNATURES: Signatures = {
    "qnt_set_isa": [c_char_p],
    "qnt_storage_size": [c_int, c_size_t, POINTER(c_size_t)],
    "qnt_convert": [TENSOR, c_int, BYTES, THREADS],
    "qnt_quantize_f32_i8": [FLOATS, INT8S, c_size_t, c_float, c_int32],
    "qnt_quantize_f32_u8": [FLOATS, UINT8S, c_size_t, c_float, c_int32],
    "qnt_dequantize_i8_f32": [INT8S, FLOATS, c_size_t, c_float, c_int32],
    "qnt_dequantize_u8_f32": [UINT8S, FLOATS, c_size_t, c_float, c_int32],
    "qnt_minmax_f32": [FLOATS, c_size_t, FLOATS, FLOATS],
    "qnt_group_count": [TENSOR, ENCODING, POINTER(c_size_t)],
    "qnt_minmax": [TENSOR, ENCODING, FLOATS, FLOATS, c_size_t, THREADS],
    "qnt_count_nonfinite": [TENSOR, POINTER(c_size_t), THREADS],
    "qnt_params_from_range": [c_float, c_float, ENCODING, POINTER(c_float), POINTER(c_int32)],
    "qnt_choose_params": [*_GROUPS, THREADS],
    "qnt_quantize": [*_GROUPS, BYTES, THREADS],
    "qnt_quantize_dynamic": [*_GROUPS, BYTES, THREADS],
    "qnt_dequantize": [*_GROUPS, c_int, BYTES, THREADS],
    "qnt_fake_quantize": [*_GROUPS, BYTES, THREADS],
}
