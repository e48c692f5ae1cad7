"""Checks the options of a call as the command does, and turns them into what the library takes."""

import functools
import math
import operator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from quantkern import _arrays, _native
from quantkern._arrays import Array, Tensor
from quantkern._types import NUMBERS, TypeInfo, code_type

Scheme: TypeAlias = Literal["asymmetric", "symmetric"]
Ties: TypeAlias = Literal["even", "away"]
Method: TypeAlias = Literal["minmax", "moving-average", "percentile", "entropy", "mse"]
Rule: TypeAlias = Literal["histogram", "nearest", "outward"]
Shape: TypeAlias = tuple[int, ...]

# In the order of the library's enums.
SCHEMES = ("asymmetric", "symmetric")
TIES = ("even", "away")
METHODS = ("minmax", "moving-average", "percentile", "entropy", "mse")
RULES = ("histogram", "nearest", "outward")
PER_TENSOR, PER_AXIS, PER_BLOCK = range(3)

MAX_RANK = 8
MAX_BINS = 65536
SHORTEST_ENTROPY_BLOCK = 1024


def _choice(name: str, value: str, choices: tuple[str, ...]) -> int:
    if value not in choices:
        raise ValueError(f"unknown {name} {value!r}: the choices are {', '.join(choices)}")
    return choices.index(value)


def whole(name: str, value: Any, least: int, most: int) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not least <= operator.index(value) <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return operator.index(value)


def resolve_axis(axis: int, shape: Shape) -> int:
    if not -len(shape) <= whole("axis", axis, -MAX_RANK, MAX_RANK - 1) < len(shape):
        raise ValueError(f"the shape {shape} has no axis {axis}")
    return operator.index(axis) % len(shape)


@dataclass(frozen=True, slots=True)
class Layout:
    """How a tensor of one shape is quantized, and the shapes of the result."""

    info: TypeInfo
    name: str
    encoding: bytes
    axis: int | None
    block: int | None
    groups: Shape
    codes_shape: Shape
    codes_dtype: np.dtype[Any]


def _scheme(info: TypeInfo, scheme: Scheme | None, scale_given: bool) -> int:
    if scheme is not None:
        _choice("scheme", scheme, SCHEMES)
    if info.kind != "integer":
        if scheme == "asymmetric":
            raise ValueError(f"{info.name} has no zero point, so its scheme cannot be asymmetric")
        return SCHEMES.index("symmetric")
    if scale_given and scheme == "symmetric":
        raise ValueError(
            f"scale uses the whole range of {info.name}, so it does not go with scheme='symmetric'"
        )
    return SCHEMES.index(scheme or ("symmetric" if info.min < 0 and not scale_given else "asymmetric"))


def _check_prescribed_block(info: TypeInfo, shape: Shape, axis: int | None, block: int | None) -> None:
    if block not in (None, info.block):
        raise ValueError(f"the blocks of {info.name} have {info.block} elements, not {block}")
    if axis is not None and resolve_axis(axis, shape) != len(shape) - 1:
        raise ValueError(f"the blocks of {info.name} go along the last axis; move axis {axis} there first")
    if not shape or shape[-1] % info.block:
        raise ValueError(
            f"{info.name} needs the last axis to be a multiple of {info.block}, but the shape is {shape}"
        )


def _codes(info: TypeInfo, shape: Shape) -> tuple[Shape, np.dtype[Any]]:
    if info.kind == "self-scaled":
        return (*shape[:-1], shape[-1] // info.block * info.block_bytes), np.dtype(np.uint8)
    if info.bits < 8:
        return (-(-math.prod(shape) * info.bits // 8),), np.dtype(np.uint8)
    return shape, np.dtype(info.name if info.kind == "integer" else np.uint8)


@functools.lru_cache(maxsize=256)
def layout(
    shape: Shape,
    type: str,
    axis: int | None,
    block: int | None,
    scheme: Scheme | None = None,
    scale_given: bool = False,
    ties: Ties = "even",
    reciprocal: bool = False,
) -> Layout:
    info = code_type(type)
    if len(shape) > MAX_RANK:
        raise ValueError(f"a tensor may have at most {MAX_RANK} axes, not {len(shape)}")
    rounding = _choice("ties", ties, TIES)
    if info.kind != "integer" and (rounding or reciprocal):
        raise ValueError(f"{info.name} has its own rounding: ties and reciprocal are for integer types")
    if info.block:
        _check_prescribed_block(info, shape, axis, block)
        block = info.block
    groups: Shape = ()
    granularity = PER_TENSOR
    if block is not None:
        block, axis = whole("block", block, 1, 2**62), resolve_axis(-1 if axis is None else axis, shape)
        granularity, groups = PER_BLOCK, (*shape[:axis], -(-shape[axis] // block), *shape[axis + 1 :])
    elif axis is not None:
        axis = resolve_axis(axis, shape)
        granularity, groups = PER_AXIS, (shape[axis],)
    chosen = _scheme(info, scheme, scale_given)
    if info.block:
        encoding = _native.encoding(NUMBERS[info.name], chosen, PER_TENSOR, 0, 0, 0, False)
    else:
        encoding = _native.encoding(
            NUMBERS[info.name], chosen, granularity, axis or 0, block or 0, rounding, reciprocal
        )
    if info.kind == "self-scaled":
        groups = (0,)
    return Layout(info, info.name, encoding, axis, block, groups, *_codes(info, shape))


def for_each_group(values: Array, name: str, groups: Shape) -> Array:
    """One value is repeated. Any other shape must be flat, or the groups' but for axes of 1."""
    if values.size == 1 and values.ndim <= 1:
        return np.full(groups, values.flat[0], values.dtype)
    same_order = np.squeeze(values).shape == tuple(extent for extent in groups if extent != 1)
    if values.size != math.prod(groups) or not (values.ndim == 1 or same_order):
        needed = f"{groups}" if groups else "one value without axis or block"
        raise ValueError(f"{name} has the shape {values.shape}, but the tensor needs {needed}")
    return values.reshape(groups)


def zero_points_of(zero_point: Tensor, info: TypeInfo) -> Array:
    values = _arrays.numbers(zero_point, "zero_point")
    if info.kind != "integer" and values.any():
        raise ValueError(f"{info.name} has no zero point")
    exact = values.astype(np.float64)
    wrong = ~((exact >= info.min) & (exact <= info.max) & (exact == np.floor(exact)))
    if wrong.any():
        raise ValueError(
            f"a zero point of {info.name} must be a whole number from {info.min} to {info.max}, "
            f"not {values[wrong][0]}"
        )
    return np.array(values, np.int32, order="C")


def given_params(form: Layout, scale: Tensor, zero_point: Tensor | None) -> tuple[Array, Array]:
    """Copies, so that a result does not change with the caller's arrays."""
    scales = _arrays.floats(scale, "scale")
    wrong = ~(np.isfinite(scales) & (scales >= np.finfo(np.float32).smallest_normal))
    if wrong.any():
        raise ValueError(f"a scale must be a finite, normal and positive float32, not {scales[wrong][0]}")
    zero_points = zero_points_of(0 if zero_point is None else zero_point, form.info)
    return for_each_group(scales, "scale", form.groups), for_each_group(
        zero_points, "zero_point", form.groups
    )


class Calibration(NamedTuple):
    """The fields of a qnt_calibration."""

    method: int
    rule: int
    percentile: float
    alpha: float
    bins: int
    axis: int = 0
    per_channel: bool = False
    count_clipped: bool = False

    def check_against(self, info: TypeInfo) -> None:
        if info.block:
            raise ValueError(f"{info.name} defines its own scales, so there is nothing to calibrate")
        if 0 < self.bins <= 2 ** (info.bits - 1):
            raise ValueError(
                f"bins={self.bins} leaves nothing to search: {info.name} needs over {2 ** (info.bits - 1)}"
            )

    def check_for_one_tensor(self, form: Layout) -> None:
        self.check_against(form.info)
        method, block = METHODS[self.method], form.block
        if method == "moving-average":
            raise ValueError("a moving average needs batches, and a tensor is only one; use an Observer")
        if block and method == "entropy" and block < SHORTEST_ENTROPY_BLOCK:
            raise ValueError(
                f"blocks of {block} values are too short for the method entropy, "
                f"which needs {SHORTEST_ENTROPY_BLOCK}; use mse"
            )
        if block and method == "percentile" and (100 - self.percentile) * block < 50:
            raise ValueError(
                f"the percentile {self.percentile:g} leaves nothing out of a block of {block} values; use mse"
            )


def calibration(
    method: str | None,
    percentile: float | None,
    rule: Rule | None,
    bins: int | None,
    alpha: float | None = None,
) -> Calibration:
    """An option of a method implies that method."""
    for name, value, owner in (
        ("percentile", percentile, "percentile"),
        ("rule", rule, "percentile"),
        ("alpha", alpha, "moving-average"),
        ("bins", bins, "entropy"),
    ):
        if value is not None:
            if method not in (None, owner):
                raise ValueError(f"{name} has no effect on the method {method}")
            method = owner
    if percentile is not None and not 50 <= percentile <= 100:
        raise ValueError(f"percentile must be from 50 to 100, not {percentile}")
    if alpha is not None and not 0 < alpha <= 1:
        raise ValueError(f"alpha must be above 0 and at most 1, not {alpha}")
    return Calibration(
        _choice("method", "minmax" if method is None else method, METHODS),
        _choice("rule", "histogram" if rule is None else rule, RULES),
        float(percentile or 99.99),
        float(alpha or 0.01),
        0 if bins is None else whole("bins", bins, 1, MAX_BINS),
    )
