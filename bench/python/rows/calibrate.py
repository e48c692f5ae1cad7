"""Histograms, exact percentiles and the entropy search."""

import contextlib
import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import quantkern

from arrays import Array
from peers.pytorch import load_torch
from scoreboard.comparison import MILLION, Comparison, Entry, Row, normal_floats

BINS = 2048
LEVELS = 128


def _onnx_collector(x: Array) -> Any:
    """ONNX Runtime's entropy calibrator, having seen x."""
    from onnxruntime.quantization.calibrate import HistogramCollector

    collector = HistogramCollector("entropy", True, BINS, LEVELS, 99.99, "same")
    with contextlib.redirect_stdout(io.StringIO()):
        collector.collect({"x": [x]})
    return collector


def histogram(relu: bool, n: int) -> Comparison:
    """One more batch. NumPy and PyTorch are told the range, which spares them a pass that we make."""
    x = normal_floats(n)
    if relu:
        np.maximum(x, 0, out=x)
    low, high = float(x.min()), float(x.max())

    def with_onnx() -> Entry:
        return Entry(partial(_onnx_collector(x).collect_value, {"x": [x]}))

    def with_torch() -> Entry:
        torch = load_torch()
        return Entry(partial(torch.histc, torch.from_numpy(x), BINS, low, high))

    def with_numpy() -> Entry:
        return Entry(partial(np.histogram, x, BINS, (low, high)))

    ours = partial(quantkern.Observer("entropy").observe, x, threads=1)
    return Comparison(n, Entry(ours), {"numpy": with_numpy, "onnxruntime": with_onnx, "torch": with_torch})


def percentile(percent: float, n: int) -> Comparison:
    """One exact order statistic, leaving x as it is."""
    x = normal_floats(n)
    rank = int(float(np.float32(percent) / np.float32(100) * np.float32(n - 1)) + 0.5)

    def with_numpy() -> Entry:
        run = partial(np.partition, x, rank)
        return Entry(run, lambda: run()[rank : rank + 1])

    def with_torch() -> Entry:
        torch = load_torch()
        run = partial(torch.kthvalue, torch.from_numpy(x), rank + 1)
        return Entry(run, lambda: np.asarray(run().values))

    ours = partial(quantkern.percentile_range, x, percent, percent)
    return Comparison(
        n, Entry(ours, lambda: np.array(ours()[:1])), {"numpy": with_numpy, "torch": with_torch}
    )


def entropy_search() -> Comparison:
    """From histogram to threshold. ONNX Runtime's bins span both signs, so it has half the candidates."""
    x = normal_floats(MILLION)
    observer = quantkern.Observer("entropy", bins=BINS)
    observer.observe(x)

    def with_onnx() -> Entry:
        collector = _onnx_collector(x)
        return Entry(partial(collector.get_entropy_threshold, collector.get_histogram_dict()["x"], LEVELS))

    ours = partial(observer.range, "int8", threads=1)
    return Comparison(1, Entry(ours), {"onnxruntime": with_onnx}, unit="searches")


JOBS: dict[str, Callable[[int], Comparison]] = {
    "histogram": partial(histogram, False),
    "histogram_relu": partial(histogram, True),
    "median": partial(percentile, 50),
    "percentile_99.99": partial(percentile, 99.99),
}


def rows() -> Iterator[Row]:
    for job, comparison in JOBS.items():
        yield Row(job, "1Mi", partial(comparison, MILLION))
    yield Row("entropy_search", str(BINS), entropy_search, with_torch=False)
