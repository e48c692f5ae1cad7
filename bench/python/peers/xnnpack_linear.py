"""XNNPACK's fully connected layers that quantize their own input, from the wheel of ExecuTorch."""

import ctypes
import functools
import math
import os
import weakref
from collections.abc import Callable
from ctypes import byref, c_char_p, c_float, c_int, c_size_t, c_uint8, c_uint32, c_void_p
from pathlib import Path

import numpy as np

from arrays import Array, address
from peers import fetch

LIBRARY = fetch.CACHE / "xnnpack/executorch/lib/libexecutorch_backend_xnnpack.so"
SLACK = 256  # elements that XNNPACK may read past an array
BLOCK = 32


class _Module(ctypes.Structure):
    """The start of bench_peer, in bench/peer.h."""

    _fields_ = (("abi", c_int), ("library", c_char_p), ("start", ctypes.CFUNCTYPE(c_char_p, c_char_p)))


def start(instructions: str) -> str:
    """Has the benchmark's module load XNNPACK, held to a tier or not. Returns its version."""
    build = Path(os.environ.get("QUANTKERN_BUILD", fetch.CACHE.parents[1] / "build"))
    module = _Module.in_dll(ctypes.CDLL(str(build / "bench/peers/xnnpack-gemm.so")), "bench_peer_module")
    version: bytes | None = module.start(None if instructions == fetch.NATIVE else instructions.encode())
    if not version:
        raise OSError(f"it cannot be held to {instructions}")
    _load()
    return version.decode()


@functools.cache
def _load() -> Callable[..., None]:
    xnnpack = ctypes.CDLL(str(LIBRARY))

    def call(name: str, *arguments: object) -> None:
        """Integers are sizes, and arrays are pointers."""
        converted = [
            c_void_p(address(a)) if isinstance(a, np.ndarray) else c_size_t(a) if isinstance(a, int) else a
            for a in arguments
        ]
        if status := getattr(xnnpack, f"xnn_{name}")(*converted):
            raise RuntimeError(f"xnn_{name} gave status {status}")

    return call


def bind(form: str, codes: Array, scales: Array, x: Array, y: Array) -> Callable[[], object]:
    """A call that fills y. The form of the quantized input is "qd8", or "qdu8", which is made for VNNI.

    The codes are int8 with a scale for each row, or pairs of nibbles around 8 with a scale for each block.
    """
    call = _load()
    (m, k), n = x.shape, y.shape[1]
    convert, product, size = c_void_p(), c_void_p(), c_size_t()
    quantized, parameters = np.zeros(x.size + SLACK, np.int8), np.ones((m + SLACK, 2), np.float32)
    call(f"create_convert_nc_f32_{form}", c_uint32(0), byref(convert))
    call(f"reshape_convert_nc_f32_{form}", convert, m, k, k, k, None)
    call(f"setup_convert_nc_f32_{form}", convert, x, quantized, None, parameters)

    weights: list[object]
    if codes.dtype == np.int8:
        name, weights = f"fully_connected_nc_{form}_f32_qc8w", [scales, codes]
    else:
        bfloat16 = (scales.view(np.uint32) >> 16).astype(np.uint16)
        name, weights = f"fully_connected_nc_{form}_f32_qb4w", [BLOCK, c_uint8(8), bfloat16, codes]
    limits = c_float(-math.inf), c_float(math.inf)
    call(f"create_{name}", k, n, k, n, *weights, None, *limits, c_uint32(0), None, byref(product))
    call(f"reshape_{name}", product, m, byref(size), None)
    workspace = np.zeros(size.value + SLACK, np.uint8)
    call(f"setup_{name}", product, quantized, y, workspace, parameters)

    def run(_alive: object = (x, y, quantized, parameters, workspace)) -> None:
        call("run_operator", convert, None)
        call("run_operator", product, None)

    for operator in (convert, product):
        weakref.finalize(run, call, "delete_operator", operator)
    return run
