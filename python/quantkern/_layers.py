"""Matrix products over packed weights."""

import functools
import math
from typing import Any, NoReturn

import numpy as np

from quantkern import _arrays, _native, _options
from quantkern._arrays import FLOAT32, FLOAT64, Array, Tensor
from quantkern._options import Shape
from quantkern._quantize import Quantized, quantize
from quantkern._types import NUMBERS, TYPES, TypeInfo, code_type

USUAL_BLOCK = 32
_BYTES: dict[np.dtype[Any], str] = {np.dtype(np.int8): "int8", np.dtype(np.uint8): "uint8"}


@functools.cache
def _linear_types() -> list[str]:
    return [name for name in TYPES if _native.linear_takes(NUMBERS[name])]


def _linear_type(name: str) -> TypeInfo:
    info = code_type(name)
    if info.name not in _linear_types():
        raise ValueError(f"Linear takes {', '.join(_linear_types())}, but not {info.name}")
    return info


def _matrix_shape(shape: Shape) -> tuple[int, int]:
    if len(shape) != 2 or 0 in shape:
        raise ValueError(f"weight must be a matrix [outputs, inputs] with elements, not of the shape {shape}")
    return shape[0], shape[1]


def _group_params(weight: Quantized) -> tuple[int, Array, Array]:
    """How many inputs share a scale, and the parameters as [output, group]."""
    n, k = weight.shape
    if weight.axis is not None and weight.axis != (1 if weight.block else 0):
        raise ValueError(
            "Linear needs a scale for the whole weight, for each row, or for blocks along its rows"
        )
    if weight.type == "int8" and weight.zero_points.any():
        raise ValueError("Linear takes int8 only without zero points; use the symmetric scheme")
    group = min(weight.block or k, k)
    if k % group:
        raise ValueError(f"a block of {group} does not divide the weight's {k} inputs; give another block")
    scales, zero_points = (
        np.ascontiguousarray(np.broadcast_to(values.reshape(-1, k // group), (n, k // group)), dtype)
        for values, dtype in ((weight.scales, np.float32), (weight.zero_points, np.int32))
    )
    return group, scales, zero_points


class _Packed:
    in_features: int
    out_features: int
    _matrix: Any

    @property
    def nbytes(self) -> int:
        """The memory that the packed weights take."""
        return _native.packed_size(self._matrix)

    def _result_shape(self, shape: Shape) -> Shape:
        if not shape or shape[-1] != self.in_features:
            raise ValueError(f"x has the shape {shape}, but its last axis must be {self.in_features}")
        return (*shape[:-1], self.out_features)

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "packed weights suit only the CPU that packed them; pickle the codes, and pack them again"
        )

    def __copy__(self) -> "_Packed":
        return self

    def __deepcopy__(self, memo: object) -> "_Packed":
        """It never changes, so a copy of a model can share it."""
        return self


class Linear(_Packed):
    """y = x @ weight.T + bias, over weights of 4 to 8 bits that are packed once.

    Each row of x is quantized to int8 in the weights' blocks. A row's bits depend on nothing else: not on the
    batch, the threads or the CPU. Any number of threads may call one layer at once.

    weight: reals as [outputs, inputs], or a `Quantized` of that shape.
    type: for reals: "int8" (the default), "int4", "uint4", "q8_0", "q4_0", "q5_0", "iq4_nl", "q3_K", "q4_K",
        "q5_K" or "q6_K".
    block: how many inputs share the scale of an integer type: by default all in int8, and otherwise 32.
    """

    def __init__(
        self,
        weight: Tensor | Quantized,
        type: str | None = None,
        *,
        bias: Tensor | None = None,
        block: int | None = None,
        threads: int | None = None,
    ) -> None:
        if not isinstance(weight, Quantized):
            info = _linear_type("int8" if type is None else type)
            _matrix_shape(_arrays.shape_of(weight, "weight"))
            if block is None and not info.block and info.bits < 8:
                block = USUAL_BLOCK
            axis = 0 if block is None and not info.block else 1
            weight = quantize(weight, info.name, axis=axis, block=block, threads=threads)
        elif block is not None or (type is not None and code_type(type).name != weight.type):
            raise ValueError(f"the weight is already quantized, to {weight.type}; leave out type and block")
        info = _linear_type(weight.type)
        self.type = info.name
        self.out_features, self.in_features = n, k = _matrix_shape(weight.shape)
        group, scales, zero_points = (0, None, None) if info.block else _group_params(weight)
        offsets = None if bias is None else _arrays.floats(bias, "bias")
        if offsets is not None and offsets.shape != (n,):
            raise ValueError(f"bias has the shape {offsets.shape}, not {(n,)}")
        if offsets is not None and not np.isfinite(offsets).all():
            raise ValueError("bias holds NaN or an infinity")
        groups = 0 if scales is None else scales.size
        self._matrix = _native.linear_pack(
            weight.codes, NUMBERS[info.name], n, k, group, groups, scales, zero_points, offsets, threads
        )

    def __call__(self, x: Tensor, *, out: Tensor | None = None, threads: int | None = None) -> Any:
        """Runs x [..., inputs]. There is no gradient. A row with NaN or an infinity gives a row of NaN.

        The result has the type of x or of `out`, with float32 for float64, and is a PyTorch tensor if x is.
        """
        array, real = _arrays.reals(x)
        if array is not x:
            _arrays.refuse_gradient(x)
        if real == FLOAT64:
            array, real = array.astype(np.float32), FLOAT32
        shape = self._result_shape(array.shape)
        y, y_real = (
            (np.empty(shape, array.dtype), real) if out is None else _arrays.output_of_reals(out, shape)
        )
        if y_real == FLOAT64:
            raise TypeError("out holds float64, not bfloat16, float16 or float32")
        _native.linear_run(self._matrix, array.size // self.in_features, array, real, y, y_real, threads)
        return _arrays.like(x, y, y_real) if out is None else out

    def __repr__(self) -> str:
        return f"Linear({self.type!r}, in_features={self.in_features}, out_features={self.out_features})"


class IntegerLinear(_Packed):
    """The exact product (x - x_zero_point) @ (weight - zero_point).T of 8-bit codes, in int32.

    weight: int8 or uint8 as [outputs, inputs]. Over 33,025 inputs are refused if a sum could overflow.
    zero_point: one, or one for each output.
    """

    def __init__(self, weight: Tensor, zero_point: Tensor = 0) -> None:
        codes = _arrays.codes_of(weight, "weight", *_BYTES)
        self.out_features, self.in_features = n, k = _matrix_shape(codes.shape)
        self.type = _BYTES[codes.dtype]
        given = _options.zero_points_of(zero_point, TYPES[self.type])
        zero_points = _options.for_each_group(given, "zero_point", (n,))
        self._matrix = _native.gemm_pack(codes, NUMBERS[self.type], n, k, zero_points)

    def __call__(
        self, x: Tensor, zero_point: int = 0, *, out: Tensor | None = None, threads: int | None = None
    ) -> Any:
        """Runs int8 or uint8 x [..., inputs]. The result is a PyTorch tensor if x is."""
        codes = _arrays.codes_of(x, "x", *_BYTES)
        info, shape, sums = TYPES[_BYTES[codes.dtype]], self._result_shape(codes.shape), np.dtype(np.int32)
        zero_point = _options.whole("zero_point", zero_point, info.min, info.max)
        y = np.empty(shape, sums) if out is None else _arrays.output_of_codes(out, shape, sums)
        _native.gemm_run(
            self._matrix, math.prod(shape[:-1]), codes, NUMBERS[info.name], zero_point, y, threads
        )
        return _arrays.like(x, y) if out is None else out

    def __repr__(self) -> str:
        return (
            f"IntegerLinear({self.type!r}, in_features={self.in_features}, out_features={self.out_features})"
        )
