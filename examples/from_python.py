"""Quantizes a NumPy array through ctypes. Usage: python from_python.py build/libquantkern.so"""

import ctypes
import sys

import numpy as np
from numpy.ctypeslib import ndpointer
from numpy.typing import NDArray

library = ctypes.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libquantkern.so.0")
library.qnt_status_string.restype = ctypes.c_char_p
library.qnt_quantize_f32_i8.argtypes = [
    ndpointer(np.float32, flags="C"),
    ndpointer(np.int8, flags="C"),
    ctypes.c_size_t,
    ctypes.c_float,
    ctypes.c_int32,
]


def quantize(x: NDArray[np.float32], scale: float, zero_point: int = 0) -> NDArray[np.int8]:
    codes = np.empty(x.shape, np.int8)
    if status := library.qnt_quantize_f32_i8(np.ascontiguousarray(x), codes, x.size, scale, zero_point):
        raise ValueError(library.qnt_status_string(status).decode())
    return codes


print(quantize(np.array([-1, 0.25, 0.75, np.inf, np.nan], np.float32), scale=0.5).tolist())
