"""NumPy arrays, as C libraries take them."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]


def address(array: Array, dtype: DTypeLike | None = None) -> int:
    """Where a dense array's data starts. The caller keeps the array alive."""
    if dtype is not None and array.dtype != dtype:
        raise TypeError(f"expected an array of {np.dtype(dtype)}, not of {array.dtype}")
    if not array.flags.c_contiguous:
        raise TypeError("expected a dense row-major array")
    return int(array.ctypes.data)
