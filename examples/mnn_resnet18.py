"""ResNet-18 for the walk-through in docs/mnn.md.

prepare FOLDER writes ResNet-18 as float.mnn, photographs to calibrate it with in inputs/, and others in
held-out/.
check FOLDER runs float.mnn and int8.mnn in MNN on those others, and compares their classes.
"""

import argparse
from pathlib import Path

import mnn_package
import numpy as np
import onnx
import resnet18

HELD_OUT = ("chelsea", "rocket", "camera", "brick")


def prepare(folder: Path) -> None:
    for part in "inputs", "held-out":
        (folder / part).mkdir(parents=True, exist_ok=True)
    onnx.save(resnet18.build_model(), folder / "float.onnx")
    mnn_package.convert(folder / "float.onnx", folder / "float.mnn")
    for name, pixels in resnet18.photographs():
        np.save(folder / ("held-out" if name in HELD_OUT else "inputs") / f"{name}.npy", pixels)


def held_out() -> dict[str, resnet18.Floats]:
    return {name: pixels for name, pixels in resnet18.photographs() if name in HELD_OUT}


def cosine(a: resnet18.Floats, b: resnet18.Floats) -> float:
    return float(np.vdot(a, b) / np.linalg.norm(a) / np.linalg.norm(b))


def check(folder: Path) -> None:
    photographs = held_out()
    exact = mnn_package.infer(folder / "float.mnn", list(photographs.values()))
    quantized = mnn_package.infer(folder / "int8.mnn", list(photographs.values()))
    print(f"{'photograph':12}{'cosine':>8}{'float class':>13}{'int8 class':>12}")
    for name, a, b in zip(photographs, exact, quantized, strict=True):
        print(f"{name:12}{cosine(a, b):8.4f}{a.argmax():13}{b.argmax():12}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=["prepare", "check"])
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    (prepare if arguments.step == "prepare" else check)(arguments.folder)
