"""The range of one tensor. NaN and infinities are skipped."""

from typing import Any

import numpy as np

from quantkern import _arrays, _native, _options
from quantkern._arrays import Tensor
from quantkern._options import Method, Rule, Scheme


def find_range(
    x: Tensor,
    method: Method | None = None,
    *,
    type: str = "int8",
    scheme: Scheme | None = None,
    axis: int | None = None,
    block: int | None = None,
    percentile: float | None = None,
    rule: Rule | None = None,
    bins: int | None = None,
    threads: int | None = None,
) -> tuple[Any, Any]:
    """The low and high end from which `quantize` takes its scales, given the same options.

    By default these are the finite extremes. They are float32 numbers, or arrays shaped like the scales.
    """
    array, real = _arrays.reals(x)
    form = _options.layout(array.shape, type, axis, block, scheme)
    calibration = None
    if form.info.block or not (method is None and percentile is None and rule is None and bins is None):
        calibration = _options.calibration(method, percentile, rule, bins)
        calibration.check_for_one_tensor(form)
    ends = np.empty((2, *form.groups), np.float32)
    _native.calibrate(array, real, form.encoding, calibration, ends, threads)
    return ends[0], ends[1]


def percentile_range(x: Tensor, lower: float, upper: float) -> tuple[np.float32, np.float32]:
    """Two exact percentiles, from 0 to 100: each is the value of the nearest rank. x is not changed."""
    if not 0 <= lower <= upper <= 100:
        raise ValueError(f"percentiles must rise, and lie from 0 to 100, unlike {lower} and {upper}")
    ends = np.empty(2, np.float32)
    _native.percentile_range(*_arrays.reals(x), lower, upper, ends)
    return ends[0], ends[1]
