"""Calibration over a stream of batches."""

import threading
from typing import Any, NamedTuple, Self

import numpy as np

from quantkern import _arrays, _native, _options
from quantkern._arrays import Array, Tensor
from quantkern._options import Method, Rule, Scheme
from quantkern._types import code_type


class Statistics(NamedTuple):
    """What an observer has seen of one channel."""

    min: float
    """With `max`, the method's range."""
    max: float
    lowest: float
    """With `highest`, the finite extremes."""
    highest: float
    mean: float
    batches: int
    finite: int
    non_finite: int
    clipped: int
    """The finite values outside the range."""


def _zero_counts(channels: int) -> Array:
    """For the guard against masks: how many of each channel's values lie in each power of two."""
    return np.zeros((channels, _native.magnitude_bins()), np.uint64)


class Observer:
    """Finds the range of a tensor from batches of it, as `quantkern calibrate` does.

    NaN and infinities are skipped and counted. Observers can be pickled and merged: except for the moving
    average, a range has the same bits however the data was ordered, cut or shared out.

    method: "minmax" (the default), "mse", "percentile", "entropy" or "moving-average". An option of a method
        implies it: `percentile` (99.99) and `rule` ("histogram"), `bins` (2048), and `alpha` (0.01).
    axis: a range for each index along this axis.
    ignore_beyond: skip values of this magnitude or more, such as a mask's -1e9.
    keep_outliers: accept a range that a mask or a far outlier has set.
    """

    def __init__(
        self,
        method: Method | None = None,
        *,
        axis: int | None = None,
        percentile: float | None = None,
        rule: Rule | None = None,
        bins: int | None = None,
        alpha: float | None = None,
        ignore_beyond: float | None = None,
        keep_outliers: bool = False,
    ) -> None:
        if ignore_beyond is not None and not ignore_beyond > 0:
            raise ValueError(f"ignore_beyond must be above 0, not {ignore_beyond}")
        calibration = _options.calibration(method, percentile, rule, bins, alpha)._replace(count_clipped=True)
        if axis is not None:
            axis = _options.whole("axis", axis, -_options.MAX_RANK, _options.MAX_RANK - 1)
            calibration = calibration._replace(axis=axis, per_channel=True)
        self._calibration = calibration
        self.ignore_beyond = ignore_beyond
        self.keep_outliers = keep_outliers
        self._handle = _native.observer_create(calibration)
        self._counts = _zero_counts(0)
        self._lock = threading.Lock()

    @property
    def method(self) -> str:
        return _options.METHODS[self._calibration.method]

    @property
    def axis(self) -> int | None:
        return self._calibration.axis if self._calibration.per_channel else None

    def observe(self, x: Tensor, *, threads: int | None = None) -> None:
        """Adds a batch. Shapes may vary, but not the number of channels."""
        array, real = _arrays.reals(x)
        if self.ignore_beyond is not None:
            array = _arrays.widened(array, real)
            array, real = _arrays.reals(
                np.where(np.abs(array) < np.float64(self.ignore_beyond), array, np.nan)
            )
        axis = self.axis
        with self._lock:
            found = 1
            if axis is not None:
                found = array.shape[_options.resolve_axis(axis, array.shape)]
                known = _native.observer_channels(self._handle)
                if array.size and known not in (0, found):
                    raise ValueError(
                        f"x has {found} channels along axis {axis}, but earlier batches had {known}"
                    )
            counts = _zero_counts(found) if array.size and not self._counts.size else self._counts
            _native.observe(self._handle, array, real, counts, threads)
            self._counts = counts

    def merge(self, other: "Observer") -> Self:
        """Adds what another observer has seen, and returns this one.

        Both must keep the same thing along the same axis. The methods percentile, entropy and mse all keep a
        histogram, so merging into an empty observer tries another of them.
        """
        if not isinstance(other, Observer):
            raise TypeError(f"only an Observer can be merged, not {type(other).__name__}")
        if other is self:
            raise ValueError("an observer cannot be merged into itself")
        first, second = (self, other) if id(self) < id(other) else (other, self)
        with first._lock, second._lock:
            _native.observer_merge(self._handle, other._handle)
            if not self._counts.size:
                self._counts = other._counts.copy()
            elif other._counts.size:
                self._counts += other._counts
        return self

    def range(
        self, type: str = "int8", *, scheme: Scheme | None = None, threads: int | None = None
    ) -> tuple[Any, Any]:
        """The low and high end for codes of that type: float32 numbers, or with an axis, arrays of them."""
        ends = self._choose(type, scheme, threads)[0]
        return ends[0], ends[1]

    def params(
        self, type: str = "int8", *, scheme: Scheme | None = None, threads: int | None = None
    ) -> tuple[Array, Array]:
        """The scales and zero points of that range."""
        return self._choose(type, scheme, threads)[1:]

    def statistics(
        self, type: str = "int8", *, scheme: Scheme | None = None, threads: int | None = None
    ) -> list[Statistics]:
        """One entry for each channel."""
        with self._lock:
            rows = _native.observer_statistics(self._handle, self._encoding(type, scheme), threads)
        return [Statistics(*row) for row in rows]

    def _encoding(self, type: str, scheme: Scheme | None) -> bytes:
        self._calibration.check_against(code_type(type))
        return _options.layout((), type, None, None, scheme).encoding

    def _choose(self, type: str, scheme: Scheme | None, threads: int | None) -> tuple[Array, Array, Array]:
        encoding = self._encoding(type, scheme)
        with self._lock:
            shape = () if self.axis is None else (_native.observer_channels(self._handle),)
            ends = np.empty((2, *shape), np.float32)
            scales, zero_points = np.empty(shape, np.float32), np.empty(shape, np.int32)
            _native.observer_params(self._handle, encoding, ends, scales, zero_points, threads)
            judged = self._counts.size and not self.keep_outliers
            found = judged and _native.spoiled_channel(self._counts, encoding, ends, scales, zero_points)
            if found:
                channel, far, bound = found
                where = f"channel {channel}: " if shape else ""
                raise ValueError(
                    f"{where}values near {far:.3g}, such as a mask's, set the scale to "
                    f"{scales.flat[channel]:.3g}, and much of the rest would become 0. Set those values "
                    f"aside with ignore_beyond={bound:.0e}, or accept this with keep_outliers=True"
                )
        return ends, scales, zero_points

    def __getstate__(self) -> dict[str, Any]:
        """Plain values, around the library's versioned and checksummed state."""
        with self._lock:
            return {
                "state": _native.observer_save(self._handle),
                "calibration": tuple(self._calibration),
                "ignore_beyond": self.ignore_beyond,
                "keep_outliers": self.keep_outliers,
                "counts": self._counts.copy(),
            }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        self._handle = _native.observer_load(saved["state"])
        self._calibration = _options.Calibration(*saved["calibration"])
        self.ignore_beyond = saved["ignore_beyond"]
        self.keep_outliers = saved["keep_outliers"]
        self._counts = np.array(saved["counts"], np.uint64)
        self._lock = threading.Lock()

    def __repr__(self) -> str:
        return f"Observer({self.method!r}, axis={self.axis})"
