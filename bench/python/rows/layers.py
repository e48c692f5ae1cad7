"""Matrix products and convolutions with full-range inputs, 8-bit output and weights packed beforehand.

ONNX Runtime is timed in two forms. uint8 by uint8 is exact on every CPU. uint8 by int8 is the usual one, and
saturates on x86 without VNNI.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

import c_api
from arrays import Array
from peers.onnx_runtime import bind_graph, node
from scoreboard.comparison import Comparison, Entry, Row, aligned, normal_floats
from scoreboard.jobs import LAYERS

OUTPUT_ZERO_POINT = 128


@dataclass(frozen=True)
class Shape:
    """A matrix is an image one pixel high. The padding is half the kernel."""

    height: int
    width: int
    inputs: int
    outputs: int
    kernel: int = 1
    groups: int = 1
    stride: int = 1

    def new_output(self) -> Array:
        return aligned((1, self.height // self.stride, self.width // self.stride, self.outputs), np.uint8)


SHAPES = {
    "256x256x256": Shape(1, 256, 256, 256),
    "1024x1024x1024": Shape(1, 1024, 1024, 1024),
    "1x4096x4096": Shape(1, 1, 4096, 4096),
    "4x4096x4096": Shape(1, 4, 4096, 4096),
    "3x3-56-64": Shape(56, 56, 64, 64, 3),
    "3x3-14-256": Shape(14, 14, 256, 256, 3),
    "1x1-14-512": Shape(14, 14, 512, 512),
    "3x3s2-56-32": Shape(56, 56, 16, 32, 3, stride=2),
    "3x3-112-32": Shape(112, 112, 32, 32, 3, 32),
    "3x3-14-512": Shape(14, 14, 512, 512, 3, 512),
}


def _weights(shape: Shape, *, real: bool) -> Array:
    """Normal values with a scale for each channel, or uniform codes."""
    dims = (shape.outputs, shape.inputs // shape.groups, shape.kernel, shape.kernel)
    if not real:
        return np.random.default_rng(2).integers(-128, 128, dims, np.int8)
    values = normal_floats(math.prod(dims)).reshape(dims)
    codes: Array = np.rint(values * (127 / np.abs(values).max(axis=(1, 2, 3), keepdims=True)))
    return codes.astype(np.int8)


def _onnx(shape: Shape, x: Array, w: Array, scales: Array, *, unsigned: bool) -> Entry:
    y = shape.new_output()
    if unsigned:
        w = w.view(np.uint8) ^ np.uint8(128)
    constants: dict[str, Array] = {
        "one": np.array(1, np.float32),
        "x_zero": np.array(0, np.uint8),
        "w": w,
        "w_scale": scales,
        "w_zero": np.full(shape.outputs, 128 if unsigned else 0, w.dtype),
        "y_zero": np.array(OUTPUT_ZERO_POINT, np.uint8),
    }
    inputs = ["x", "one", "x_zero", "w", "w_scale", "w_zero", "one", "y_zero"]
    if shape.height == 1:
        constants["w"] = np.ascontiguousarray(w[:, :, 0, 0].T)
        run = bind_graph([node("QLinearMatMul", inputs, ["y"])], {"x": x[0, 0]}, constants, {"y": y[0, 0]})
        return Entry(run, lambda: y)
    # The channels-last operator, which ONNX Runtime's own optimiser puts inside a network.
    options = {"group": shape.groups, "pads": [shape.kernel // 2] * 4, "channels_last": 1}
    options["strides"] = [shape.stride] * 2
    conv = node("QLinearConv", inputs, ["y"], domain="com.microsoft", **options)
    return Entry(bind_graph([conv], {"x": x}, constants, {"y": y}), lambda: y)


def layer(shape: Shape, *, real: bool) -> Comparison:
    random = np.random.default_rng(1)
    x = aligned((1, shape.height, shape.width, shape.inputs), np.uint8)
    x[:] = random.integers(0, 256, x.shape, np.uint8)
    w = _weights(shape, real=real)
    scales = (random.uniform(0.003, 0.005, shape.outputs) / np.sqrt(w[0].size)).astype(np.float32)
    y = shape.new_output()
    spec = c_api.LayerSpec(
        input_channels=shape.inputs,
        output_channels=shape.outputs,
        groups=shape.groups,
        kernel=(shape.kernel,) * 2,
        strides=(shape.stride,) * 2,
        pads=(shape.kernel // 2,) * 4,
        input_type=c_api.type_number("uint8"),
        input_scale=1,
        weights=w,
        weight_scales=scales,
        weight_scale_count=len(scales),
        output_type=c_api.type_number("uint8"),
        output_scale=1,
        output_zero_point=OUTPUT_ZERO_POINT,
    )
    ours = c_api.call("qnt_layer_convolve", c_api.Layer(spec), x, *x.shape[:3], y, None)
    peers = {
        "onnxruntime u8u8": partial(_onnx, shape, x, w, scales, unsigned=True),
        "onnxruntime u8s8": partial(_onnx, shape, x, w, scales, unsigned=False),
    }
    return Comparison(2 * y.size * w[0].size, Entry(ours, lambda: y), peers, unit="operations")


def rows() -> Iterator[Row]:
    for job in LAYERS:
        for size in job.sizes:
            prepare = partial(layer, SHAPES[size], real=job.name.endswith("_real"))
            yield Row(job.name, size, prepare, with_torch=False)
