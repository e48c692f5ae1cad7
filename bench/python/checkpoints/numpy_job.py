"""`quantkern quantize IN -o OUT --axis 0` in NumPy. Prints its seconds, leaving out Python's start-up."""

import argparse
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file

Array = NDArray[Any]


def quantize(x: Array) -> tuple[Array, Array]:
    """Makes one temporary array, and does not clip: these scales cannot overflow."""
    others = tuple(range(1, x.ndim))
    scale = np.maximum(x.max(others, keepdims=True), -x.min(others, keepdims=True)) / np.float32(127)
    scale[scale == 0] = 1
    steps = x / scale
    return np.rint(steps, out=steps).astype(np.int8), scale


def describe_error(x: Array, codes: Array, scale: Array) -> str:
    error = codes * scale
    error -= x
    with np.errstate(divide="ignore"):
        sqnr = 10 * np.log10(np.vdot(x, x) / np.vdot(error, error))
    return f"{x.min()} {x.max()} {sqnr} {max(error.max(), -error.min())}"


def convert(source: str, target: str, with_report: bool) -> None:
    tensors = {}
    with safe_open(source, "numpy") as file:
        for name in file.offset_keys():
            x = tensors[name] = file.get_tensor(name)
            if x.ndim < 2 or name.endswith("bias"):
                continue
            codes, scale = quantize(x)
            tensors |= {
                name: codes,
                f"{name}_scale": scale,
                f"{name}_zero_point": np.zeros_like(scale, np.int8),
            }
            if with_report:
                print(name, describe_error(x, codes, scale))
        save_file(tensors, target, file.metadata())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("target")
    parser.add_argument("--report", action="store_true", help="also measure each tensor's error")
    args = parser.parse_args()
    start = time.perf_counter()
    convert(args.source, args.target, args.report)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
