"""Dumps ResNet-18's activations with ONNX Runtime, calibrates them by each method, and compares the errors.

Eight photographs choose the ranges, and four others measure them. The result is a Markdown table.
"""

import argparse
import json
import subprocess
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import resnet18
from onnx import helper, numpy_helper
from resnet18 import Floats
from safetensors.numpy import save_file

METHODS = {
    "minmax": [],
    "moving-average": [],
    "percentile 99.9": ["--percentile", "99.9"],
    "percentile 99.99": ["--percentile", "99.99"],
    "entropy": [],
    "mse": [],
}
BITS = (8, 4)

Tensors = dict[str, Floats]
Table = dict[str, dict[str, float]]


def stored_activations(model: onnx.ModelProto) -> list[str]:
    """Those that an int8 runtime keeps. It fuses a ReLU into the node before it."""
    fused = {node.input[0] for node in model.graph.node if node.op_type == "Relu"}
    return [node.output[0] for node in model.graph.node if node.output[0] not in {*fused, resnet18.OUTPUT}]


def run(model: onnx.ModelProto, names: list[str], images: list[Floats]) -> list[Tensors]:
    session = onnxruntime.InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    return [dict(zip(names, session.run(names, {resnet18.INPUT: x}), strict=True)) for x in images]


def calibrate(quantkern: Path, batches: Path, method: str, bits: int, output: Path) -> Table:
    options = ["--method", method.split()[0], *METHODS[method], "--type", f"uint{bits}", "-o", str(output)]
    subprocess.run(
        [str(quantkern), "calibrate", str(batches), *options], check=True, stdout=subprocess.DEVNULL
    )
    table: Table = json.loads(output.read_text())["tensors"]
    return table


def decibels(exact: Floats, approximate: Floats) -> float:
    return float(10 * np.log10(np.sum(exact**2) / np.sum((exact - approximate) ** 2)))


def mean_tensor_decibels(tensors: Tensors, table: Table, bits: int) -> float:
    """Each tensor quantized alone."""
    found = []
    for name, entry in table.items():
        scale, zero_point = np.float32(entry["scale"]), entry["zero_point"]
        steps = np.clip(np.rint(tensors[name] / scale), -zero_point, 2**bits - 1 - zero_point)
        found.append(decibels(tensors[name], steps * scale))
    return float(np.mean(found))


def with_uint8_activations(table: Table) -> onnx.ModelProto:
    """The network with every stored activation rounded to its codes. The weights stay float."""
    model = resnet18.build_model()
    nodes = []
    for node in model.graph.node:
        nodes.append(node)
        name = node.output[0]
        if name in table:
            params = {
                f"{name}/s": np.array(table[name]["scale"], np.float32),
                f"{name}/z": np.array(table[name]["zero_point"], np.uint8),
            }
            model.graph.initializer.extend(
                numpy_helper.from_array(value, key) for key, value in params.items()
            )
            node.output[0] = f"{name}/float"
            nodes.append(helper.make_node("QuantizeLinear", [node.output[0], *params], [f"{name}/codes"]))
            nodes.append(helper.make_node("DequantizeLinear", [f"{name}/codes", *params], [name]))
    graph = helper.make_graph(
        nodes, "rounded", model.graph.input, model.graph.output, model.graph.initializer
    )
    return helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="gets activations/ and a table for each method")
    parser.add_argument("--quantkern", type=Path, default=Path("build/quantkern"))
    args = parser.parse_args()
    if not args.quantkern.is_file():
        parser.error(f"{args.quantkern} is missing: build it, or name it with --quantkern")

    model = resnet18.build_model(expose_activations=True)
    names = stored_activations(model)
    photographs = dict(resnet18.photographs())
    held_out = [photographs.pop(name) for name in list(photographs)[1::3]]
    batches = args.folder / "activations"
    batches.mkdir(parents=True, exist_ok=True)
    for photograph, tensors in zip(photographs, run(model, names, list(photographs.values())), strict=True):
        save_file(tensors, batches / f"{photograph}.safetensors")

    runs = run(model, [*names, resnet18.OUTPUT], held_out)
    exact = {name: np.concatenate([tensors[name] for tensors in runs]) for name in runs[0]}
    print(f"Signal-to-noise ratios in dB, over {len(names)} tensors:\n")
    print("| method | uint8 tensors | uint4 tensors | logits with uint8 tensors |\n|---|--:|--:|--:|")
    for method in METHODS:
        stem = method.replace(" ", "-")
        tables = {
            bits: calibrate(
                args.quantkern.resolve(), batches, method, bits, args.folder / f"{stem}-uint{bits}.json"
            )
            for bits in BITS
        }
        figures = [mean_tensor_decibels(exact, tables[bits], bits) for bits in BITS]
        rounded = run(with_uint8_activations(tables[8]), [resnet18.OUTPUT], held_out)
        figures.append(
            decibels(exact[resnet18.OUTPUT], np.concatenate([r[resnet18.OUTPUT] for r in rounded]))
        )
        print("|", " | ".join([method, *(f"{figure:.1f}" for figure in figures)]), "|")


if __name__ == "__main__":
    main()
