"""quantkern/layers.h."""

import enum
from ctypes import POINTER, Structure, c_bool, c_float, c_int, c_int32, c_size_t, c_uint64, c_void_p
from typing import Any

import numpy as np

from bindings.core import BYTES, INT8S, INT32S, THREADS, UINT8S, Type
from bindings.library import Array, Library, Signatures, address


class Order(enum.IntEnum):
    OIHW = 0
    OHWI = 1
    HWIO = 2


class Mode(enum.IntEnum):
    FLOAT = 0
    GEMMLOWP = 1
    FLOAT_BIAS = 2


class Activation(enum.IntEnum):
    NONE = 0
    RELU = 1
    RELU6 = 2


class _Spec(Structure):
    def __init__(self, **fields: Any) -> None:
        """Takes arrays for the pointers, and keeps them alive."""
        self.arrays = {name: value for name, value in fields.items() if isinstance(value, np.ndarray)}
        super().__init__(**fields | {name: address(array) for name, array in self.arrays.items()})


class WeightsSpec(_Spec):
    _fields_ = (
        ("data", c_void_p),
        ("type", c_int),
        ("n", c_size_t),
        ("k", c_size_t),
        ("transposed", c_bool),
        ("stride", c_size_t),
        ("zero_points", c_void_p),
        ("zero_point_count", c_size_t),
        ("reserved", c_uint64 * 4),
    )


class LayerSpec(_Spec):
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


_SIZE = POINTER(c_size_t)
_HANDLE = POINTER(c_void_p)

SIGNATURES: Signatures = {
    "qnt_weights_pack_i8": [INT8S, c_size_t, c_size_t, _HANDLE],
    "qnt_gemm_u8_i32": [UINT8S, c_size_t, c_int32, c_void_p, INT32S],
    "qnt_gemm_i8_i32": [INT8S, c_size_t, c_int32, c_void_p, INT32S],
    "qnt_weights_size": [POINTER(WeightsSpec), _SIZE],
    "qnt_weights_pack": [POINTER(WeightsSpec), BYTES, c_size_t, _HANDLE],
    "qnt_gemm": [BYTES, c_int, c_size_t, c_size_t, c_int32, c_void_p, INT32S, c_size_t, THREADS],
    "qnt_layer_size": [POINTER(LayerSpec), _SIZE],
    "qnt_layer_create": [POINTER(LayerSpec), BYTES, c_size_t, _HANDLE],
    "qnt_layer_output_size": [c_void_p, c_size_t, c_size_t, _SIZE, _SIZE],
    "qnt_layer_convolve": [c_void_p, BYTES, c_size_t, c_size_t, c_size_t, BYTES, THREADS],
    "qnt_layer_multiply": [c_void_p, BYTES, c_size_t, c_size_t, BYTES, c_size_t, THREADS],
}


class Handle(c_void_p):
    """Packed weights or a layer, in memory that lives as long as this object."""

    def __init__(self, library: Library, spec: WeightsSpec | LayerSpec) -> None:
        super().__init__()
        is_layer = isinstance(spec, LayerSpec)
        size = c_size_t()
        library.call("qnt_layer_size" if is_layer else "qnt_weights_size", spec, size)
        self.memory = np.empty(size.value, np.uint8)
        library.call("qnt_layer_create" if is_layer else "qnt_weights_pack", spec, self.memory, size, self)


def convolve(library: Library, layer: Handle, spec: LayerSpec, x: Array) -> Array:
    """Runs a layer on a batch of images, channels last."""
    height, width = c_size_t(), c_size_t()
    library.call("qnt_layer_output_size", layer, *x.shape[1:3], height, width)
    y = np.empty(
        (len(x), height.value, width.value, spec.output_channels), Type(spec.output_type).name.lower()
    )
    library.call("qnt_layer_convolve", layer, x, *x.shape[:3], y, None)
    return y
