"""quantkern/calibrate.h."""

import enum
from ctypes import (
    POINTER,
    Structure,
    byref,
    c_bool,
    c_double,
    c_int,
    c_int32,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any

import numpy as np

from bindings.core import BYTES, ENCODING, FLOATS, INT32S, TENSOR, THREADS, Encoding, Tensor
from bindings.library import Array, Library, Signatures


class Method(enum.IntEnum):
    MINMAX = 0
    MOVING_AVERAGE = 1
    PERCENTILE = 2
    ENTROPY = 3
    MSE = 4


class Rule(enum.IntEnum):
    HISTOGRAM = 0
    NEAREST = 1
    OUTWARD = 2


class Calibration(Structure):
    _fields_ = (
        ("method", c_int),
        ("rule", c_int),
        ("percentile", c_double),
        ("alpha", c_double),
        ("bins", c_uint32),
        ("axis", c_int32),
        ("per_channel", c_bool),
        ("count_clipped", c_bool),
        ("reserved", c_uint64 * 4),
    )


class Statistics(Structure):
    _fields_ = (
        *((name, c_double) for name in ("min", "max", "lowest", "highest", "mean")),
        *((name, c_uint64) for name in ("batches", "finite", "non_finite", "clipped")),
        ("reserved", c_uint64 * 4),
    )


CALIBRATION = POINTER(Calibration)
HANDLE = c_void_p

SIGNATURES: Signatures = {
    "qnt_calibrate": [TENSOR, CALIBRATION, ENCODING, FLOATS, FLOATS, c_size_t, THREADS],
    "qnt_percentile_range": [TENSOR, c_double, c_double, FLOATS, FLOATS],
    "qnt_observer_create": [CALIBRATION, POINTER(HANDLE)],
    "qnt_observe": [HANDLE, TENSOR, THREADS],
    "qnt_observer_statistics": [HANDLE, ENCODING, POINTER(Statistics), c_size_t, THREADS],
    "qnt_observer_ranges": [HANDLE, ENCODING, FLOATS, FLOATS, c_size_t, THREADS],
    "qnt_observer_choose_params": [HANDLE, ENCODING, FLOATS, INT32S, c_size_t, THREADS],
    "qnt_observer_merge": [HANDLE, HANDLE],
    "qnt_observer_save": [HANDLE, BYTES, c_size_t, POINTER(c_size_t)],
}


class Observer:
    """Owns a qnt_observer, and passes for one as an argument."""

    def __init__(self, library: Library, **calibration: Any) -> None:
        self.library = library
        self._as_parameter_ = HANDLE()
        library.call("qnt_observer_create", Calibration(**calibration), byref(self._as_parameter_))

    def __del__(self) -> None:
        self.library.raw.qnt_observer_free(self._as_parameter_)

    def observe(self, x: Array) -> None:
        self.library.call("qnt_observe", self, Tensor(x), None)

    def channels(self) -> int:
        self.library.raw.qnt_observer_channels.restype = c_size_t
        return int(self.library.raw.qnt_observer_channels(self))

    def statistics(self, encoding: Encoding | None = None) -> list[Statistics]:
        found = (Statistics * self.channels())()
        self.library.call("qnt_observer_statistics", self, encoding, found, len(found), None)
        return list(found)

    def ranges(self, encoding: Encoding | None = None) -> Array:
        """[channel, end]."""
        ends = np.zeros((2, self.channels()), np.float32)
        self.library.call("qnt_observer_ranges", self, encoding, ends[0], ends[1], ends.shape[1], None)
        return ends.T

    def saved_size(self) -> int:
        size = c_size_t()
        self.library.call("qnt_observer_save", self, None, 0, byref(size))
        return size.value
