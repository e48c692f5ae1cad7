"""Refuses a result that cannot stand for its tensor. Only what python/native/screen.c doubts comes here."""

from collections.abc import Callable

import numpy as np

from quantkern._arrays import BFLOAT16, FLOAT16, Array, widened
from quantkern._types import TypeInfo

SURVIVES, NOT_FINITE, TOO_LARGE, DOUBTFUL = range(4)

_FLOAT32_MAX = float(np.finfo(np.float32).max)

# The least magnitudes that round to infinity.
_OVERFLOWS_AT = {FLOAT16: 65520.0, BFLOAT16: float.fromhex("0x1.FFp127")}


def _magnitude(values: Array) -> float:
    return float(np.maximum(-values.min(), values.max()))


def _harm(outcome: int, values: Array, real: int, restore: Callable[[], Array]) -> str | None:
    if outcome == NOT_FINITE:
        if nans := np.count_nonzero(np.isnan(values)):
            return f"{nans} of its values are NaN, which would come back as numbers"
        return f"it holds infinities, as a mask does: {np.count_nonzero(np.isinf(values))} of its values"
    largest = _magnitude(values)
    if outcome == TOO_LARGE or largest > _FLOAT32_MAX:
        return "its values are too large for the type"
    restored = _magnitude(restore())
    if not restored < _OVERFLOWS_AT.get(real, np.inf):
        return "its values are too large for the type"
    return "its values would be lost" if largest > 0 and restored == 0 else None


def judge(outcome: int, x: Array, real: int, info: TypeInfo, restore: Callable[[], Array]) -> None:
    """`restore` dequantizes to float32."""
    if harm := _harm(outcome, widened(x, real), real, restore):
        ways_out = ["choose another type"] if outcome != NOT_FINITE else ["replace them"]
        ways_out += [] if info.block else ["give a scale"]
        raise ValueError(f"{info.name} cannot stand for this tensor, since {harm}; {', or '.join(ways_out)}")


def check_narrowing(narrow: Array, real: int, restore: Callable[[], Array]) -> None:
    """Refuses 16-bit reals that overflowed, or that all became 0, on their way from float32."""
    bits, infinity = narrow.view(np.uint16), 0x7C00 if real == FLOAT16 else 0x7F80
    # The first maximum is of the negative values if there are any, and the second of the positive ones.
    largest = max(int(bits.max(initial=0)) & 0x7FFF, int(bits.view(np.int16).max(initial=0)))
    if 0 < largest < infinity:
        return
    wide, name = restore(), "float16" if real == FLOAT16 else "bfloat16"
    if (np.isfinite(wide) & (bits & 0x7FFF == infinity)).any():
        raise ValueError(f"the values are too large for {name}; dequantize to float32")
    if largest == 0 and wide.any():
        raise ValueError(f"the values are too small for {name}; dequantize to float32")
