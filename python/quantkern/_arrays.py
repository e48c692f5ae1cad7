"""Turns what callers pass into NumPy arrays that share its memory. _native copies any that is not dense.

NumPy has no bfloat16, so an array of reals travels with the number of its type, and may be uint16 in name.
"""

import sys
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quantkern import _native
from quantkern._types import NUMBERS


class SupportsDLPack(Protocol):
    def __dlpack__(self, *args: Any, **options: Any) -> Any: ...


Array: TypeAlias = NDArray[Any]
Tensor: TypeAlias = ArrayLike | SupportsDLPack

FLOAT16, BFLOAT16, FLOAT32, FLOAT64 = (
    NUMBERS[name] for name in ("float16", "bfloat16", "float32", "float64")
)
REALS: dict[np.dtype[Any], int] = {
    np.dtype(name): NUMBERS[name] for name in ("float16", "float32", "float64")
}


class _Relabelled:
    """Passes a DLPack tensor on to NumPy, with bfloat16 as uint16."""

    def __init__(self, tensor: Any) -> None:
        self.tensor = tensor
        self.is_bfloat16 = False

    def __dlpack__(self, **options: Any) -> Any:
        capsule = self.tensor.__dlpack__(**options)
        self.is_bfloat16 = _native.relabel_bfloat16(capsule)
        return capsule


def _is_torch(x: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(x, torch.Tensor)


def _view(x: Any, name: str) -> tuple[Array, bool]:
    """x in any layout, and whether it holds bfloat16."""
    if isinstance(x, np.ndarray) or not hasattr(x, "__dlpack__"):
        if type(x) is not np.ndarray and isinstance(x, np.ma.MaskedArray):
            raise TypeError(f"{name} is a masked array, whose mask would be ignored; use .filled()")
        array = np.asarray(x)
        return array, array.dtype.kind == "V" and array.dtype.name == "bfloat16"
    if _is_torch(x):
        if not x.is_cpu:
            raise TypeError(f"{name} is on the device {x.device}; move it with .cpu()")
        # DLPack has no word for gradients, or for a negation that PyTorch has put off.
        if x.requires_grad or x.is_neg():
            x = x.detach().resolve_neg()
    source = _Relabelled(x)
    try:
        return np.from_dlpack(source), source.is_bfloat16
    except (BufferError, RuntimeError) as error:
        raise TypeError(f"{name} cannot be read through DLPack: {error}") from error


def shape_of(x: Tensor, name: str) -> tuple[int, ...]:
    return _view(x, name)[0].shape


def reals(x: Tensor, name: str = "x") -> tuple[Array, int]:
    """An array of reals and its type. Integers become float32."""
    if type(x) is np.ndarray and (real := REALS.get(x.dtype)):
        return x, real
    array, is_bfloat16 = _view(x, name)
    if is_bfloat16:
        return array, BFLOAT16
    dtype = array.dtype if array.dtype.isnative else array.dtype.newbyteorder()
    if dtype.kind in "biu":
        dtype = np.dtype(np.float32)
    if dtype not in REALS:
        raise TypeError(f"{name} holds {array.dtype}, not integers, bfloat16, float16, float32 or float64")
    return np.asarray(array, dtype), REALS[dtype]


def widened(array: Array, real: int) -> Array:
    """The same values in a type that NumPy computes with: float32 or float64."""
    if real == BFLOAT16:
        return np.asarray(array.view(np.uint16).astype(np.uint32) << np.uint32(16)).view(np.float32)
    return array.astype(np.float32) if real == FLOAT16 else array


def numbers(x: Tensor, name: str) -> Array:
    """Any numbers, with their values exact."""
    array, is_bfloat16 = _view(x, name)
    if is_bfloat16:
        return widened(array, BFLOAT16)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} holds {array.dtype}, not numbers")
    return array


def floats(x: Tensor, name: str) -> Array:
    """A float32 copy. What does not fit becomes infinite, for the caller to refuse."""
    with np.errstate(over="ignore"):
        return np.array(numbers(x, name), np.float32, order="C")


def codes_of(x: Tensor, name: str, *dtypes: np.dtype[Any]) -> Array:
    """An array that must have one of these types."""
    array, is_bfloat16 = _view(x, name)
    dtype = array.dtype if array.dtype.isnative else array.dtype.newbyteorder()
    if is_bfloat16 or dtype not in dtypes:
        found = "bfloat16" if is_bfloat16 else dtype
        raise TypeError(f"{name} holds {found}, not {' or '.join(map(str, dtypes))}")
    return np.asarray(array, dtype)


def _output(out: Any, shape: tuple[int, ...]) -> tuple[Array, bool]:
    if type(out) is not np.ndarray:
        if not hasattr(out, "__dlpack__"):
            raise TypeError(f"out must be an array or a tensor, not {type(out).__name__}")
        if _is_torch(out):
            refuse_gradient(out, "out")
            if out.is_neg():
                raise ValueError("out is a negated view")
    array, is_bfloat16 = _view(out, "out")
    if array.shape != shape:
        raise ValueError(f"out has the shape {array.shape}, not {shape}")
    if not array.flags.carray:
        raise ValueError("out must be writable, aligned and contiguous in row-major order")
    return array, is_bfloat16


def output_of_reals(out: Tensor, shape: tuple[int, ...], name: str = "out") -> tuple[Array, int]:
    if type(out) is np.ndarray and out.shape == shape and out.flags.carray and (real := REALS.get(out.dtype)):
        return out, real
    array, is_bfloat16 = _output(out, shape)
    if not is_bfloat16 and array.dtype not in REALS:
        raise TypeError(f"{name} has the type {array.dtype}, not bfloat16, float16, float32 or float64")
    return array, BFLOAT16 if is_bfloat16 else REALS[array.dtype]


def output_of_codes(out: Tensor, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    if type(out) is np.ndarray and out.shape == shape and out.flags.carray and out.dtype == dtype:
        return out
    array, is_bfloat16 = _output(out, shape)
    if is_bfloat16 or array.dtype != dtype:
        raise TypeError(f"out holds {'bfloat16' if is_bfloat16 else array.dtype}, not {dtype}")
    return array


def refuse_gradient(x: object, name: str = "x") -> None:
    """A result that looks like part of a graph, but is not, would silently stop training."""
    if getattr(x, "requires_grad", False) and _is_torch(x) and sys.modules["torch"].is_grad_enabled():
        raise ValueError(
            f"{name} needs a gradient, and quantkern computes none; use torch.no_grad() or detach()"
        )


def like(x: object, result: Array, real: int | None = None) -> Any:
    """The result as a PyTorch tensor if x is one."""
    if type(x) is np.ndarray:
        return result
    if _is_torch(x):
        torch = sys.modules["torch"]
        return torch.from_numpy(result).view(torch.bfloat16) if real == BFLOAT16 else torch.from_numpy(result)
    if real == BFLOAT16 and result.dtype == np.uint16:
        return widened(result, real)
    return result
