"""Quantize, dequantize, min/max and fake-quantize."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from bindings.core import Encoding, Granularity, Tensor, Type
from bindings.library import Array, Library
from peers.onnx_runtime import bind_graph, node
from peers.pytorch import load_torch
from scoreboard.contest import SIZES, Contest, Entry, Row, aligned, normal_floats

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


def quantize(library: Library, n: int) -> Contest:
    x, q = normal_floats(n), aligned(n, np.int8)

    def with_torch() -> Entry:
        torch = load_torch()
        run = partial(torch.quantize_per_tensor, torch.from_numpy(x), SCALE, ZERO_POINT, torch.qint8)
        return Entry(run, lambda: run().int_repr().numpy())

    ours = Entry(library.bind("qnt_quantize_f32_i8", x, q, n, SCALE, ZERO_POINT), lambda: q)
    with_onnx = partial(_onnx, ["QuantizeLinear"], x, q, SCALE, ZERO_POINT)
    return Contest(n, ours, {"onnxruntime": with_onnx, "torch": with_torch})


def quantize_channels(axis: int, library: Library, n: int) -> Contest:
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

    encoding = Encoding(type=Type.INT8, granularity=Granularity.PER_AXIS, axis=axis)
    ours = Entry(
        library.bind("qnt_quantize", Tensor(x), encoding, scales, zero_points, count, q, None), lambda: q
    )
    with_onnx = partial(_onnx, ["QuantizeLinear"], x, q, scales, zero_points, axis)
    return Contest(n, ours, {"onnxruntime": with_onnx, "torch": with_torch})


def dequantize(library: Library, n: int) -> Contest:
    q, x = aligned(n, np.int8), aligned(n, np.float32)
    q[:] = np.random.default_rng(1).integers(-128, 128, n, np.int8)

    def with_torch() -> Entry:
        torch = load_torch()
        run = torch._make_per_tensor_quantized_tensor(torch.from_numpy(q), SCALE, ZERO_POINT).dequantize
        return Entry(run, lambda: run().numpy())

    ours = Entry(library.bind("qnt_dequantize_i8_f32", q, x, n, SCALE, ZERO_POINT), lambda: x)
    with_onnx = partial(_onnx, ["DequantizeLinear"], q, x, SCALE, ZERO_POINT)
    return Contest(n, ours, {"onnxruntime": with_onnx, "torch": with_torch})


def minmax(library: Library, n: int) -> Contest:
    x, extremes = normal_floats(n), np.zeros(2, np.float32)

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

    ours = Entry(library.bind("qnt_minmax_f32", x, n, extremes[:1], extremes[1:]), lambda: extremes)
    return Contest(n, ours, {"onnxruntime": with_onnx, "torch": with_torch, "numpy": with_numpy})


def quantize_dynamic(library: Library, n: int) -> Contest:
    x, q = normal_floats(n), aligned(n, np.uint8)

    def with_onnx() -> Entry:
        outputs = {"q": aligned(n, np.uint8), "s": np.zeros((), np.float32), "z": np.zeros((), np.uint8)}
        nodes = [node("DynamicQuantizeLinear", ["x"], list(outputs))]
        return Entry(bind_graph(nodes, {"x": x}, {}, outputs), lambda: outputs["q"])

    def with_torch() -> Entry:
        torch = load_torch()
        run = partial(torch.quantize_per_tensor_dynamic, torch.from_numpy(x), torch.quint8, False)
        return Entry(run, lambda: run().int_repr().numpy())

    params = (np.zeros(1, np.float32), np.zeros(1, np.int32), 1)
    ours = library.bind("qnt_quantize_dynamic", Tensor(x), Encoding(type=Type.UINT8), *params, q, None)
    return Contest(n, Entry(ours, lambda: q), {"onnxruntime": with_onnx, "torch": with_torch})


def fake_quantize(library: Library, n: int) -> Contest:
    x, y = normal_floats(n), aligned(n, np.float32)

    def with_torch() -> Entry:
        torch = load_torch()
        run = partial(
            torch.fake_quantize_per_tensor_affine, torch.from_numpy(x), SCALE, ZERO_POINT, -128, 127
        )
        return Entry(run, lambda: run().numpy())

    params = (np.array([SCALE], np.float32), np.array([ZERO_POINT], np.int32), 1)
    ours = library.bind("qnt_fake_quantize", Tensor(x), Encoding(type=Type.INT8), *params, y, None)
    with_onnx = partial(_onnx, ["QuantizeLinear", "DequantizeLinear"], x, y, SCALE, ZERO_POINT)
    return Contest(n, Entry(ours, lambda: y), {"onnxruntime": with_onnx, "torch": with_torch})


JOBS: dict[str, Callable[[Library, int], Contest]] = {
    "quantize": quantize,
    "quantize_rows": partial(quantize_channels, 0),
    "quantize_last_axis": partial(quantize_channels, 1),
    "dequantize": dequantize,
    "minmax": minmax,
    "quantize_dynamic": quantize_dynamic,
    "fake_quantize": fake_quantize,
}


def rows(library: Library) -> Iterator[Row]:
    for job, contest in JOBS.items():
        for size, n in SIZES.items():
            yield Row(job, size, partial(contest, library, n))
