"""Quantizing and dequantizing one tensor."""

import functools
import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy import empty, ndarray
from numpy.typing import DTypeLike

from quantkern import _arrays, _native, _options, _verdict
from quantkern._arrays import BFLOAT16, FLOAT16, FLOAT32, REALS, Array, Tensor
from quantkern._observer import Observer
from quantkern._options import Layout, Method, Rule, Scheme, Shape, Ties
from quantkern._types import code_type

_FLOAT32, _INT32, _UINT16 = np.dtype(np.float32), np.dtype(np.int32), np.dtype(np.uint16)
_PLAIN = frozenset({float, int, np.float32, np.float64, np.int32, np.int64, type(None)})


@dataclass(slots=True, eq=False, repr=False)
class Quantized:
    """Codes, with all that it takes to restore them. `quantize` and `Quantized.from_codes` make one."""

    codes: Array
    """Of the tensor's shape, with minifloats as uint8. Under 8 bits they are flat bytes, packed as in ONNX.
    For ggml's types the last axis holds the bytes of a row's blocks."""
    scales: Array
    """float32: one, one for each index along `axis`, or one for each block. Empty for ggml's types."""
    zero_points: Array
    """int32, of the shape of `scales`."""
    type: str
    shape: Shape
    axis: int | None
    block: int | None
    dtype: np.dtype[Any]
    """What `dequantize` gives by default: the original's type, or float32 where NumPy has none."""

    @classmethod
    def from_codes(
        cls,
        codes: Tensor,
        type: str,
        *,
        scale: Tensor | None = None,
        zero_point: Tensor | None = None,
        axis: int | None = None,
        block: int | None = None,
        shape: Shape | None = None,
    ) -> Self:
        """Wraps codes that were made elsewhere, such as a GGUF file's blocks, without copying them.

        Packed codes of under 8 bits need the `shape` of the tensor. All types but ggml's need a scale.
        """
        info = code_type(type)
        array = _arrays.codes_of(codes, "codes", _options.layout((256,), type, None, None).codes_dtype)
        if shape is not None:
            shape = tuple(_options.whole("an extent", extent, 0, 2**62) for extent in shape)
        elif info.kind == "self-scaled":
            if not array.ndim or array.shape[-1] % info.block_bytes:
                raise ValueError(
                    f"the shape {array.shape} does not end in blocks of {info.block_bytes} bytes"
                )
            shape = (*array.shape[:-1], array.shape[-1] // info.block_bytes * info.block)
        elif info.bits < 8:
            raise ValueError(f"codes of {info.name} are packed, so they need the tensor's shape")
        else:
            shape = array.shape
        form = _options.layout(shape, type, axis, block, None, True)
        if array.size != math.prod(form.codes_shape):
            raise ValueError(
                f"the shape {shape} needs codes of the shape {form.codes_shape}, not {array.shape}"
            )
        if info.kind == "self-scaled":
            if scale is not None or zero_point is not None:
                raise ValueError(f"{info.name} holds its own scales")
            params = empty(0, _FLOAT32), empty(0, _INT32)
        elif scale is None:
            raise ValueError(f"codes of {info.name} need a scale")
        else:
            params = _options.given_params(form, scale, zero_point)
        return cls(
            array.reshape(form.codes_shape), *params, info.name, shape, form.axis, form.block, _FLOAT32
        )

    def dequantize(
        self, /, dtype: DTypeLike | None = None, *, out: Tensor | None = None, threads: int | None = None
    ) -> Any:
        """The values that the codes stand for, as a NumPy array of `dtype`; or in `out`, which is returned.

        `out` may be a PyTorch tensor, of bfloat16 too. Values that overflow 16 bits, or that all become 0
        there, are a ValueError.
        """
        if not isinstance(self, Quantized):  # this is also quantkern.dequantize
            raise TypeError(f"expected a Quantized, not {type(self).__name__}; from_codes wraps bare codes")
        if out is None:
            dtype = self.dtype if dtype is None else dtype
            out = array = empty(self.shape, dtype)
            real = REALS.get(array.dtype) or _arrays.output_of_reals(array, self.shape, "dtype")[1]
        elif dtype is None:
            array, real = _arrays.output_of_reals(out, self.shape)
        else:
            raise ValueError("give only one of dtype and out")
        self._restore(array, real, threads)
        return out

    def _restore(self, array: Array, real: int, threads: int | None, check: bool = True) -> None:
        form = _options.layout(self.shape, self.type, self.axis, self.block, None, True)
        codes, scales, zero_points = self.codes, self.scales, self.zero_points
        if (codes.dtype, scales.dtype, zero_points.dtype) != (form.codes_dtype, _FLOAT32, _INT32):
            raise TypeError(f"codes must be {form.codes_dtype}, scales float32 and zero_points int32")
        _native.dequantize(array, real, form.encoding, scales, zero_points, codes, threads)
        if real != FLOAT32 and check and real in (FLOAT16, BFLOAT16):
            _verdict.check_narrowing(array, real, lambda: self.dequantize(_FLOAT32, threads=threads))

    def unpacked(self) -> Array:
        """The codes in the tensor's shape, a byte or more each. ggml's types have no such form."""
        info = code_type(self.type)
        if info.kind == "self-scaled":
            raise ValueError(f"the codes of {info.name} mean nothing outside their blocks; use dequantize()")
        if info.bits >= 8:
            return self.codes
        at_top = self.codes[:, None] << np.arange(8 - info.bits, -1, -info.bits, dtype=np.uint8)
        signed = info.kind == "integer" and info.min < 0
        codes: Array = (at_top.view(np.int8) if signed else at_top) >> (8 - info.bits)
        return codes.reshape(-1)[: math.prod(self.shape)].reshape(self.shape)

    def __repr__(self) -> str:
        return f"Quantized({self.type!r}, shape={self.shape}, axis={self.axis}, block={self.block})"


def _is_ready(values: Any, dtype: np.dtype[Any], form: Layout) -> bool:
    return type(values) is ndarray and values.dtype == dtype and values.shape == form.groups


def _with_scale(
    shape: Shape,
    type: str,
    axis: int | None,
    block: int | None,
    scheme: Scheme | None,
    ties: Ties,
    reciprocal: bool,
    scale: Any,
    zero_point: Any,
) -> tuple[Layout, Array, Array]:
    form = _options.layout(shape, type, axis, block, scheme, True, ties, reciprocal)
    if form.info.block:
        raise ValueError(f"{form.name} defines its own scales, so it takes no scale")
    # Arrays that are already what the library takes are left for it to check, which is far faster.
    if _is_ready(scale, _FLOAT32, form) and (zero_point is None or _is_ready(zero_point, _INT32, form)):
        return form, scale.copy(), np.zeros(form.groups, _INT32) if zero_point is None else zero_point.copy()
    return form, *_options.given_params(form, scale, zero_point)


@functools.lru_cache(maxsize=1024)
def _with_one_scale(*arguments: Any) -> tuple[Layout, Array, Array]:
    """Remembered, since checking a number in NumPy is slow beside a kernel. Results share the arrays."""
    form, scales, zero_points = _with_scale(*arguments)
    scales.flags.writeable = zero_points.flags.writeable = False
    return form, scales, zero_points


def _given(
    shape: Shape,
    type: str,
    axis: int | None,
    block: int | None,
    scheme: Scheme | None,
    ties: Ties,
    reciprocal: bool,
    scale: Any,
    zero_point: Any,
    observer: Observer | None,
    threads: int | None,
) -> tuple[Layout, Array, Array]:
    """The layout and parameters of a call whose range the caller has set."""
    if observer is None:
        if scale is None:
            raise ValueError("zero_point needs a scale")
        plain = axis is None and block is None and zero_point.__class__ in _PLAIN
        resolve = _with_one_scale if plain and scale.__class__ in _PLAIN else _with_scale
        return resolve(shape, type, axis, block, scheme, ties, reciprocal, scale, zero_point)
    if scale is not None or zero_point is not None:
        raise ValueError(_ONE_SOURCE)
    if not isinstance(observer, Observer):
        raise TypeError(f"calibration must be an Observer, not {observer.__class__.__name__}")
    if block is not None:
        raise ValueError("block does not go with calibration: an observer has no ranges for blocks")
    scales, zero_points = observer.params(type, scheme=scheme, threads=threads)
    form = _options.layout(shape, type, observer.axis, None, scheme, False, ties, reciprocal)
    if axis is not None and _options.resolve_axis(axis, shape) != form.axis:
        raise ValueError(f"the observer's ranges are not along axis {axis}")
    if scales.shape != form.groups:
        raise ValueError(
            f"x has {form.groups[0]} channels along axis {form.axis}, but the observer has {scales.size}"
        )
    return form, scales, zero_points


_ONE_SOURCE = "scale, calibration, method and importance each set the scales; give only one of them"


def _importance(values: Tensor, form: Layout, shape: Shape) -> Array:
    if form.info.kind != "self-scaled":
        raise ValueError(f"importance is for ggml's types, not for {form.name}")
    weights = _arrays.floats(values, "importance")
    if weights.shape != shape[-1:]:
        raise ValueError(f"importance has the shape {weights.shape}, not {shape[-1:]}")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("importance must be finite, and not negative")
    return weights


def quantize(
    x: Tensor,
    type: str = "int8",
    *,
    axis: int | None = None,
    block: int | None = None,
    scheme: Scheme | None = None,
    scale: Tensor | None = None,
    zero_point: Tensor | None = None,
    calibration: Observer | None = None,
    method: Method | None = None,
    percentile: float | None = None,
    rule: Rule | None = None,
    bins: int | None = None,
    importance: Tensor | None = None,
    ties: Ties = "even",
    reciprocal: bool = False,
    check: bool = True,
    out: Tensor | None = None,
    threads: int | None = None,
) -> Quantized:
    """Quantizes a tensor, as `quantkern quantize` does a file that holds only one.

    By default there is one scale, taken from the extremes. Where the scales are chosen here, it is a
    ValueError if x holds NaN or an infinity, if a value would not come back finite, or if all would become 0.

    type: a name in `TYPES`, in any letter case.
    axis: a scale for each index along this axis.
    block: a scale for each `block` indices along the axis, which is by default the last.
    scheme: "symmetric" (the default for signed types) or "asymmetric" (for unsigned ones).
    scale, zero_point: use these, one or one for each group, and the type's whole range. Among integer codes
        NaN then becomes the zero point and infinities saturate, as in ONNX.
    calibration: use an observer's ranges and axis. NaN and infinities fare as with `scale`.
    method, percentile, rule, bins: find the range in x by that method; see `Observer`.
    importance: for ggml's types, a weight for each index along the last axis.
    ties: where halves round: "even" or "away".
    reciprocal: multiply by 1 / scale in place of dividing.
    check: False skips those refusals and a pass over x. Ranges then leave out NaN and infinities.
    out: an array for the codes.
    threads: by default, one for each CPU.
    """
    # The usual cases call no other Python function: after a large tensor, each would be out of the caches.
    if x.__class__ is ndarray and (real := REALS.get(dtype := x.dtype)):
        array = x
    else:
        array, real = _arrays.reals(x)
        dtype = _FLOAT32 if array.dtype == _UINT16 else array.dtype
    shape = array.shape
    chosen = scale is None and zero_point is None and calibration is None
    by_extremes = method is None and percentile is None and rule is None and bins is None
    if chosen:
        form = _options.layout(shape, type, axis, block, scheme, False, ties, reciprocal)
        scales, zero_points = empty(form.groups, _FLOAT32), empty(form.groups, _INT32)
    elif not by_extremes or importance is not None:
        raise ValueError(_ONE_SOURCE)
    elif (
        scale.__class__ is float
        and axis is None
        and block is None
        and calibration is None
        and zero_point.__class__ in _PLAIN
    ):
        form, scales, zero_points = _with_one_scale(
            shape, type, None, None, scheme, ties, reciprocal, scale, zero_point
        )
    else:
        form, scales, zero_points = _given(
            shape, type, axis, block, scheme, ties, reciprocal, scale, zero_point, calibration, threads
        )
    if out is None:
        codes = empty(form.codes_shape, form.codes_dtype)
    else:
        codes = _arrays.output_of_codes(out, form.codes_shape, form.codes_dtype)
    result = Quantized(codes, scales, zero_points, form.name, shape, form.axis, form.block, dtype)
    if not chosen:
        _native.quantize(array, real, form.encoding, scales, zero_points, codes, threads)
        return result
    search = None if by_extremes else _options.calibration(method, percentile, rule, bins)
    if search and search.method:
        search.check_for_one_tensor(form)
    weights = None if importance is None else _importance(importance, form, shape)
    if outcome := _native.choose_and_quantize(
        array, real, form.encoding, scales, zero_points, codes, threads, search, weights, bool(check)
    ):
        _verdict.judge(outcome, array, real, form.info, functools.partial(result.dequantize, _FLOAT32))
    return result


dequantize = Quantized.dequantize


def fake_quantize(
    x: Tensor,
    type: str = "int8",
    *,
    axis: int | None = None,
    block: int | None = None,
    scheme: Scheme | None = None,
    scale: Tensor | None = None,
    zero_point: Tensor | None = None,
    calibration: Observer | None = None,
    method: Method | None = None,
    percentile: float | None = None,
    rule: Rule | None = None,
    bins: int | None = None,
    importance: Tensor | None = None,
    ties: Ties = "even",
    reciprocal: bool = False,
    check: bool = True,
    out: Tensor | None = None,
    threads: int | None = None,
) -> Any:
    """Quantizes and dequantizes, with the options of `quantize`. There is no gradient.

    The result has the type of x, and is a PyTorch tensor if x is. `out` may be x itself.
    """
    array, real = _arrays.reals(x)
    if array is not x:
        _arrays.refuse_gradient(x)
    if out is None:
        result = empty(array.shape, array.dtype)
    else:
        result, out_real = _arrays.output_of_reals(out, array.shape)
        if out_real != real:
            raise TypeError("out must have the type of x")
    given = not (scale is None and zero_point is None and calibration is None)
    # Sixteen bits can overflow on the way back, which only the round trip through codes notices.
    if (
        given
        and array.itemsize > 2
        and method is None
        and percentile is None
        and rule is None
        and bins is None
        and importance is None
    ):
        form, scales, zero_points = _given(
            array.shape, type, axis, block, scheme, ties, reciprocal, scale, zero_point, calibration, threads
        )
        _native.fake_quantize(array, real, form.encoding, scales, zero_points, result, threads)
    else:
        quantize(
            x if real == BFLOAT16 else array,
            type,
            axis=axis,
            block=block,
            scheme=scheme,
            scale=scale,
            zero_point=zero_point,
            calibration=calibration,
            method=method,
            percentile=percentile,
            rule=rule,
            bins=bins,
            importance=importance,
            ties=ties,
            reciprocal=reciprocal,
            check=check,
            threads=threads,
        )._restore(result, real, threads, check and given)
    return _arrays.like(x, result, real) if out is None else out
