"""Quantize, dequantize, min/max and fake-quantize."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import quantkern
from numpy.typing import ArrayLike

from arrays import Array
from peers.onnx_runtime import bind_graph, node
from peers.pytorch import load_torch
from scoreboard.comparison import SIZES, Comparison, Entry, Row, aligned, normal_floats
from scoreboard.jobs import cells

SCALE = float(np.float32(0.0301))
ZERO_POINT = 3
CHANNEL = 256


def _onnx(
    ops: list[str], x: Array, like: Array, scales: ArrayLike, zero_points: ArrayLike, axis: int = 0
) -> Entry:
    """A chain of QuantizeLinear and DequantizeLinear."""
    y = aligned(like.shape, like.dtype)
    names = ["x", *ops[1:], "y"]
    nodes = [node(op, [names[i], "s", "z"], [names[i + 1]], axis=axis) for i, op in enumerate(ops)]
    constants: dict[str, Array] = {"s": np.array(scales, np.float32), "z": np.array(zero_points, np.int8)}
    return Entry(bind_graph(nodes, {"x": x}, constants, {"y": y}), lambda: y)


def quantize(n: int) -> Comparison:
    x, q = normal_floats(n), aligned(n, np.int8)

    def with_torch() -> Entry:
        torch = load_torch()
        run = partial(torch.quantize_per_tensor, torch.from_numpy(x), SCALE, ZERO_POINT, torch.qint8)
        return Entry(run, lambda: run().int_repr().numpy())

    ours = Entry(
        partial(quantkern.quantize, x, scale=SCALE, zero_point=ZERO_POINT, out=q, threads=1), lambda: q
    )
    with_onnx = partial(_onnx, ["QuantizeLinear"], x, q, SCALE, ZERO_POINT)
    return Comparison(n, ours, {"onnxruntime": with_onnx, "torch": with_torch})


def quantize_channels(axis: int, n: int) -> Comparison:
    x = normal_floats(n).reshape(-1, CHANNEL)
    q = aligned(x.shape, np.int8)
    count = x.shape[axis]
    scales = np.linspace(SCALE, 2 * SCALE, count, dtype=np.float32)
    zero_points = np.full(count, ZERO_POINT, np.int32)

    def with_torch() -> Entry:
        torch = load_torch()
        arrays = (x, scales.astype(np.float64), zero_points.astype(np.int64))
        run = partial(torch.quantize_per_channel, *map(torch.from_numpy, arrays), axis, torch.qint8)
        return Entry(run, lambda: run().int_repr().numpy())

    ours = Entry(
        partial(quantkern.quantize, x, axis=axis, scale=scales, zero_point=zero_points, out=q, threads=1),
        lambda: q,
    )
    with_onnx = partial(_onnx, ["QuantizeLinear"], x, q, scales, zero_points, axis)
    return Comparison(n, ours, {"onnxruntime": with_onnx, "torch": with_torch})


def dequantize(n: int) -> Comparison:
    q, x = aligned(n, np.int8), aligned(n, np.float32)
    q[:] = np.random.default_rng(1).integers(-128, 128, n, np.int8)

    def with_torch() -> Entry:
        torch = load_torch()
        run = torch._make_per_tensor_quantized_tensor(torch.from_numpy(q), SCALE, ZERO_POINT).dequantize
        return Entry(run, lambda: run().numpy())

    codes = quantkern.Quantized.from_codes(q, "int8", scale=SCALE, zero_point=ZERO_POINT)
    ours = Entry(partial(codes.dequantize, out=x, threads=1), lambda: x)
    with_onnx = partial(_onnx, ["DequantizeLinear"], q, x, SCALE, ZERO_POINT)
    return Comparison(n, ours, {"onnxruntime": with_onnx, "torch": with_torch})


def minmax(n: int) -> Comparison:
    x = normal_floats(n)

    def with_onnx() -> Entry:
        found = np.zeros(2, np.float32)
        nodes = [node("ReduceMin", ["x"], ["min"]), node("ReduceMax", ["x"], ["max"])]
        return Entry(bind_graph(nodes, {"x": x}, {}, {"min": found[:1], "max": found[1:]}), lambda: found)

    def with_torch() -> Entry:
        torch = load_torch()
        run = partial(torch.aminmax, torch.from_numpy(x))
        return Entry(run, lambda: np.array([float(end) for end in run()]))

    def with_numpy() -> Entry:
        def run() -> Array:
            return np.array([x.min(), x.max()])

        return Entry(run, run)

    extremes = partial(quantkern.find_range, x, threads=1)
    ours = Entry(extremes, lambda: np.array(extremes()))
    return Comparison(n, ours, {"onnxruntime": with_onnx, "torch": with_torch, "numpy": with_numpy})


def quantize_dynamic(n: int) -> Comparison:
    x, q = normal_floats(n), aligned(n, np.uint8)

    def with_onnx() -> Entry:
        outputs = {"q": aligned(n, np.uint8), "s": np.zeros((), np.float32), "z": np.zeros((), np.uint8)}
        nodes = [node("DynamicQuantizeLinear", ["x"], list(outputs))]
        return Entry(bind_graph(nodes, {"x": x}, {}, outputs), lambda: outputs["q"])

    def with_torch() -> Entry:
        torch = load_torch()
        run = partial(torch.quantize_per_tensor_dynamic, torch.from_numpy(x), torch.quint8, False)
        return Entry(run, lambda: run().int_repr().numpy())

    # No peer looks for NaN either.
    ours = partial(quantkern.quantize, x, "uint8", check=False, out=q, threads=1)
    return Comparison(n, Entry(ours, lambda: q), {"onnxruntime": with_onnx, "torch": with_torch})


def fake_quantize(n: int) -> Comparison:
    x, y = normal_floats(n), aligned(n, np.float32)

    def with_torch() -> Entry:
        torch = load_torch()
        run = partial(
            torch.fake_quantize_per_tensor_affine, torch.from_numpy(x), SCALE, ZERO_POINT, -128, 127
        )
        return Entry(run, lambda: run().numpy())

    ours = partial(quantkern.fake_quantize, x, scale=SCALE, zero_point=ZERO_POINT, out=y, threads=1)
    with_onnx = partial(_onnx, ["QuantizeLinear", "DequantizeLinear"], x, y, SCALE, ZERO_POINT)
    return Comparison(n, Entry(ours, lambda: y), {"onnxruntime": with_onnx, "torch": with_torch})


JOBS: dict[str, Callable[[int], Comparison]] = {
    "quantize": quantize,
    "quantize_rows": partial(quantize_channels, 0),
    "quantize_last_axis": partial(quantize_channels, 1),
    "dequantize": dequantize,
    "minmax": minmax,
    "quantize_dynamic": quantize_dynamic,
    "fake_quantize": fake_quantize,
}


def rows() -> Iterator[Row]:
    for job, size in cells(JOBS):
        if size in SIZES:
            yield Row(job.name, size, partial(JOBS[job.name], SIZES[size]))
