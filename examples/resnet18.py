"""ResNet-18 as an ONNX graph, and photographs to feed it.

The weights are timm's resnet18.a1_in1k (Apache-2.0), downloaded from Hugging Face on first use. The
photographs come with scikit-image. Run as a script, this writes the model to a file.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import skimage
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from PIL import Image, ImageOps
from safetensors.numpy import load_file

Floats = NDArray[np.float32]

MODEL = "timm/resnet18.a1_in1k"
INPUT = "input"
OUTPUT = "logits"
SIDE = 224
PHOTOGRAPHS = (
    "astronaut.png",
    "chelsea.png",
    "coffee.png",
    "rocket.jpg",
    "motorcycle_left.png",
    "camera.png",
    "hubble_deep_field.jpg",
    "ihc.png",
    "coins.png",
    "brick.png",
    "grass.png",
    "retina.jpg",
)


@dataclass(frozen=True)
class Convolution:
    """A convolution with its batch normalisation folded in. `weight` is [output, input, y, x]."""

    weight: Floats
    bias: Floats
    stride: int
    padding: int


def load_weights() -> dict[str, Floats]:
    return dict(load_file(hf_hub_download(MODEL, "model.safetensors")))


def convolutions(weights: dict[str, Floats]) -> dict[str, Convolution]:
    """All twenty, by their names in the checkpoint. A convolution's output tensor has the same name."""

    def fold(name: str, norm: str, stride: int) -> tuple[str, Convolution]:
        gain = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + np.float32(1e-5))
        weight = weights[f"{name}.weight"] * gain[:, None, None, None]
        bias = weights[f"{norm}.bias"] - weights[f"{norm}.running_mean"] * gain
        return name, Convolution(weight, bias, stride, weight.shape[-1] // 2)

    found = [fold("conv1", "bn1", 2)]
    for block in _blocks():
        shrinks = f"{block}.downsample.0.weight" in weights
        found.append(fold(f"{block}.conv1", f"{block}.bn1", 2 if shrinks else 1))
        found.append(fold(f"{block}.conv2", f"{block}.bn2", 1))
        if shrinks:
            found.append(fold(f"{block}.downsample.0", f"{block}.downsample.1", 2))
    return dict(found)


def _blocks() -> list[str]:
    return [f"layer{stage}.{index}" for stage in range(1, 5) for index in range(2)]


class _Graph:
    def __init__(self, layers: dict[str, Convolution]) -> None:
        self.layers = layers
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def node(self, op: str, inputs: list[str], name: str, **attributes: int | list[int]) -> str:
        node = helper.make_node(op, inputs, [name], name)
        node.attribute.extend(helper.make_attribute(key, value) for key, value in attributes.items())
        self.nodes.append(node)
        return name

    def constant(self, name: str, value: Floats) -> str:
        self.constants.append(numpy_helper.from_array(value, name))
        return name

    def convolve(self, x: str, name: str) -> str:
        layer = self.layers[name]
        inputs = [x, self.constant(f"{name}.weight", layer.weight), self.constant(f"{name}.bias", layer.bias)]
        kernel = list(layer.weight.shape[2:])
        return self.node(
            "Conv", inputs, name, kernel_shape=kernel, strides=[layer.stride] * 2, pads=[layer.padding] * 4
        )

    def residual_block(self, x: str, block: str) -> str:
        y = self.node("Relu", [self.convolve(x, f"{block}.conv1")], f"{block}.act1")
        y = self.convolve(y, f"{block}.conv2")
        if f"{block}.downsample.0" in self.layers:
            x = self.convolve(x, f"{block}.downsample.0")
        return self.node("Relu", [self.node("Add", [y, x], f"{block}.add")], f"{block}.act2")


def build_model(batch: int | str = 1, *, expose_activations: bool = False) -> onnx.ModelProto:
    """INPUT [batch, 3, 224, 224] to OUTPUT [batch, 1000]. A string as `batch` leaves that extent open.

    With `expose_activations`, the result of every node is an output too.
    """
    weights = load_weights()
    graph = _Graph(convolutions(weights))
    x = graph.node("Relu", [graph.convolve(INPUT, "conv1")], "act1")
    x = graph.node("MaxPool", [x], "maxpool", kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for block in _blocks():
        x = graph.residual_block(x, block)
    x = graph.node("Flatten", [graph.node("GlobalAveragePool", [x], "global_pool")], "features")
    classifier = [graph.constant(name, weights[name]) for name in ("fc.weight", "fc.bias")]
    graph.node("Gemm", [x, *classifier], OUTPUT, transB=1)

    inputs = [helper.make_tensor_value_info(INPUT, onnx.TensorProto.FLOAT, [batch, 3, SIDE, SIDE])]
    outputs = [helper.make_tensor_value_info(OUTPUT, onnx.TensorProto.FLOAT, [batch, 1000])]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "resnet18", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 13)],
        ir_version=8,
    )
    if expose_activations:
        model.graph.output.extend(onnx.shape_inference.infer_shapes(model).graph.value_info)
    return model


def preprocess(image: Image.Image) -> Floats:
    """[1, 3, 224, 224], as the checkpoint expects: the central 95%, with ImageNet's mean and deviation."""
    side = int(SIDE / 0.95)
    square = ImageOps.fit(image.convert("RGB"), (side, side), Image.Resampling.BICUBIC)
    margin = (side - SIDE) // 2
    pixels = np.asarray(square)[margin : margin + SIDE, margin : margin + SIDE] / 255
    normalised = (pixels - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    return np.ascontiguousarray(normalised.transpose(2, 0, 1)[None], dtype=np.float32)


def photographs() -> Iterator[tuple[str, Floats]]:
    """Each photograph's name, and the model's input for it."""
    for file in PHOTOGRAPHS:
        path = Path(skimage.__file__).parent / "data" / file
        with Image.open(path) as image:
            yield path.stem, preprocess(image)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the .onnx file to write")
    onnx.save(build_model(), parser.parse_args().output)
