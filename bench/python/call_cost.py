"""Prints what a call on 1Mi float32 values costs from Python, beside the same library calls from C.

PYTHONPATH=build/python:bench/python python -m call_cost
"""

import argparse
import ctypes
import os
import shlex
import subprocess
import tempfile
import timeit
from functools import partial
from pathlib import Path

import quantkern

from arrays import address
from scoreboard.comparison import normal_floats
from scoreboard.timing import on_one_cpu, time_in_turns

ROOT = Path(__file__).resolve().parents[2]
ELEMENTS = 1 << 20
CALLS_IN_A_RUN = 20

# Each Python call, with its function in bench/call_from_c.c.
CALLS = {
    "quantize(x)": "quantize",
    "quantize(x, check=False)": "quantize_unchecked",
    "quantize(x, scale=0.03125)": "quantize_with_scale",
    "dequantize(q)": "dequantize",
}


def build_c_side() -> ctypes.CDLL:
    library = Path(quantkern.__file__).resolve().parents[2] / "libquantkern.so"
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-O2", "-shared", "-fPIC", f"-I{ROOT}/include", "-o", f"{folder}/c.so"]
        compiler = shlex.split(os.environ.get("CC", "cc"))
        subprocess.run([*compiler, *flags, ROOT / "bench/call_from_c.c", library], check=True)
        return ctypes.CDLL(f"{folder}/c.so")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=3, help="for each call")
    seconds = parser.parse_args().seconds
    c_side, x = build_c_side(), normal_floats(ELEMENTS)
    q = quantkern.quantize(x, scale=0.03125, threads=1)
    names = {**vars(quantkern), "x": x, "q": q}
    print("| Call | From C, µs | From Python, µs | Costs |\n|---|--:|--:|--:|")
    for call, name in CALLS.items():
        function = getattr(c_side, name)
        function.argtypes, function.restype = (
            [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t],
            ctypes.c_bool,
        )
        in_c = partial(function, address(q.codes if name == "dequantize" else x), ELEMENTS, CALLS_IN_A_RUN)
        in_python = partial(
            timeit.Timer(call.replace(")", ", threads=1)"), globals=names).timeit, CALLS_IN_A_RUN
        )
        in_python()
        if not in_c():
            raise RuntimeError(f"{name} failed in C")
        with on_one_cpu():
            paired = time_in_turns(in_c, [in_python], seconds / 2)[0]
        c_time, python_time = (1e6 * time / CALLS_IN_A_RUN for time in (paired.ours, paired.peer))
        print(f"| `{call}` | {c_time:.1f} | {python_time:.1f} | {paired.ratio - 1:+.1%} |", flush=True)


if __name__ == "__main__":
    main()
