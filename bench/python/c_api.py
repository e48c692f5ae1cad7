"""The C functions that the Python package does not offer, through ctypes: int8 layers, range quantization,
and the linear layer's own quantizing.

They come from the library that the build folder's package is linked to, so `quantkern.set_isa` applies.
"""

import ctypes
import enum
import functools
from collections.abc import Callable
from ctypes import POINTER, Structure, c_bool, c_float, c_int, c_int32, c_size_t, c_uint64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from quantkern import _native
from quantkern._types import NUMBERS

from arrays import Array, address

_library = ctypes.CDLL(_native.__file__)
_library.qnt_status_string.restype = ctypes.c_char_p


def type_number(name: str | DTypeLike) -> int:
    return NUMBERS[name if isinstance(name, str) else np.dtype(name).name]


class Order(enum.IntEnum):
    OIHW = 0
    OHWI = 1
    HWIO = 2


class Activation(enum.IntEnum):
    NONE = 0
    RELU = 1
    RELU6 = 2


class RangePath(enum.IntEnum):
    FLOAT = 0
    FIXED = 1


class CodeRange(Structure):
    _fields_ = (("type", c_int), ("min", c_float), ("max", c_float))


class Spec(Structure):
    def __init__(self, **fields: Any) -> None:
        """Takes arrays for the pointers, and keeps them alive."""
        self.arrays = {name: value for name, value in fields.items() if isinstance(value, np.ndarray)}
        super().__init__(**fields | {name: address(array) for name, array in self.arrays.items()})


class LayerSpec(Spec):
    _fields_ = (
        ("input_channels", c_size_t),
        ("output_channels", c_size_t),
        ("groups", c_size_t),
        ("kernel", c_size_t * 2),
        ("strides", c_size_t * 2),
        ("dilations", c_size_t * 2),
        ("pads", c_size_t * 4),
        ("input_type", c_int),
        ("input_scale", c_float),
        ("input_zero_point", c_int32),
        ("weights", c_void_p),
        ("weight_type", c_int),
        ("weight_order", c_int),
        ("weight_scales", c_void_p),
        ("weight_scale_count", c_size_t),
        ("weight_zero_points", c_void_p),
        ("weight_zero_point_count", c_size_t),
        ("bias", c_void_p),
        ("bias_codes", c_void_p),
        ("output_type", c_int),
        ("activation", c_int),
        ("output_scale", c_float),
        ("output_zero_point", c_int32),
        ("qmin", c_int32),
        ("qmax", c_int32),
        ("mode", c_int),
        ("compact", c_bool),
        ("reserved", c_uint64 * 8),
    )


class LinearSpec(Spec):
    _fields_ = (
        ("n", c_size_t),
        ("k", c_size_t),
        ("weights", c_void_p),
        ("weight_type", c_int),
        ("quantize_to", c_int),
        ("group", c_size_t),
        ("scales", c_void_p),
        ("zero_points", c_void_p),
        ("scale_count", c_size_t),
        ("bias", c_void_p),
        ("reserved", c_uint64 * 8),
    )


_DATA, _THREADS, _SIZE, _HANDLE = c_void_p, c_void_p, POINTER(c_size_t), POINTER(c_void_p)
_SIGNATURES: dict[str, list[Any]] = {
    "qnt_layer_size": [POINTER(LayerSpec), _SIZE],
    "qnt_layer_create": [POINTER(LayerSpec), _DATA, c_size_t, _HANDLE],
    "qnt_layer_output_size": [c_void_p, c_size_t, c_size_t, _SIZE, _SIZE],
    "qnt_layer_convolve": [c_void_p, _DATA, c_size_t, c_size_t, c_size_t, _DATA, _THREADS],
    "qnt_layer_multiply": [c_void_p, _DATA, c_size_t, c_size_t, _DATA, c_size_t, _THREADS],
    "qnt_linear_size": [POINTER(LinearSpec), _SIZE],
    "qnt_linear_create": [POINTER(LinearSpec), _DATA, c_size_t, _THREADS, _HANDLE],
    "qnt_linear_workspace_size": [c_void_p, c_size_t, _SIZE],
    "qnt_linear_f32": [c_void_p, _DATA, c_size_t, _DATA, _DATA, c_size_t, _THREADS],
    "qnt_range_quantize": [_DATA, _DATA, c_size_t, CodeRange, _THREADS],
    "qnt_range_dequantize": [_DATA, _DATA, c_size_t, CodeRange, _THREADS],
    "qnt_range_requantize": [_DATA, _DATA, c_size_t, CodeRange, CodeRange, c_int, _THREADS],
}


def call(name: str, *args: Any) -> Callable[[], object]:
    """Calls a function and checks its status. Returns the same call, with its arguments already converted."""
    function = getattr(_library, name)
    function.argtypes = _SIGNATURES[name]
    converted = [
        np.asarray(a, order="C", copy=False).ctypes.data_as(c_void_p) if isinstance(a, np.ndarray) else a
        for a in args
    ]
    if status := function(*converted):
        raise ValueError(f"{name}: {_library.qnt_status_string(status).decode()}")
    return functools.partial(function, *converted)


def _memory(function: str, *args: Any) -> Array:
    size = c_size_t()
    call(function, *args, size)
    return np.empty(size.value, np.uint8)


class Layer(c_void_p):
    """A qnt_layer, in memory that lives as long as this object."""

    def __init__(self, spec: LayerSpec) -> None:
        super().__init__()
        self.memory = _memory("qnt_layer_size", spec)
        call("qnt_layer_create", spec, self.memory, self.memory.size, self)


def convolve(spec: LayerSpec, x: Array) -> Array:
    """Runs a layer on a batch of images, channels last."""
    layer, height, width = Layer(spec), c_size_t(), c_size_t()
    call("qnt_layer_output_size", layer, *x.shape[1:3], height, width)
    y = np.empty((len(x), height.value, width.value, spec.output_channels), list(NUMBERS)[spec.output_type])
    call("qnt_layer_convolve", layer, x, *x.shape[:3], y, None)
    return y


def run_linear(spec: LinearSpec, x: Array) -> Array:
    linear, memory, y = c_void_p(), _memory("qnt_linear_size", spec), np.empty((len(x), spec.n), np.float32)
    call("qnt_linear_create", spec, memory, memory.size, None, linear)
    workspace = _memory("qnt_linear_workspace_size", linear, len(x))
    call("qnt_linear_f32", linear, x, len(x), y, workspace, workspace.size, None)
    return y
