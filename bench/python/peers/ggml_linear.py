"""ggml's matrix product on one thread, from a library that fetch.ggml_products built."""

import ctypes
import functools
import sys
import weakref
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path

import numpy as np

from arrays import Array, address

FLOAT32 = 0
LOG_ERROR = 4
CONTEXT_BYTES = 1 << 20
TYPE_NUMBERS = {"q4_0": 2, "q8_0": 8, "q4_K": 12, "q5_K": 13, "q6_K": 14}


class _Parameters(ctypes.Structure):
    _fields_ = (("bytes", c_size_t), ("memory", c_void_p), ("no_data", c_bool))


class _Plan(ctypes.Structure):
    _fields_ = (("work_bytes", c_size_t), ("work", c_void_p), ("threads", c_int), ("rest", c_void_p * 4))


_SIGNATURES = {
    "ggml_version": (c_char_p,),
    "ggml_init": (c_void_p, _Parameters),
    "ggml_free": (None, c_void_p),
    "ggml_new_tensor_2d": (c_void_p, c_void_p, c_int, c_int64, c_int64),
    "ggml_mul_mat": (c_void_p, c_void_p, c_void_p, c_void_p),
    "ggml_new_graph": (c_void_p, c_void_p),
    "ggml_build_forward_expand": (None, c_void_p, c_void_p),
    "ggml_graph_plan": (_Plan, c_void_p, c_int, c_void_p),
    "ggml_graph_compute": (c_int, c_void_p, POINTER(_Plan)),
    "ggml_backend_cpu_reg": (c_void_p,),
    "ggml_backend_cpu_buffer_type": (c_void_p,),
    "ggml_backend_reg_dev_get": (c_void_p, c_void_p, c_size_t),
    "ggml_backend_reg_get_proc_address": (c_void_p, c_void_p, c_char_p),
    "ggml_backend_dev_supports_op": (c_bool, c_void_p, c_void_p),
    "ggml_backend_alloc_ctx_tensors_from_buft": (c_void_p, c_void_p, c_void_p),
    "ggml_backend_cpu_buffer_from_ptr": (c_void_p, c_void_p, c_size_t),
    "ggml_backend_tensor_alloc": (c_int, c_void_p, c_void_p, c_void_p),
    "ggml_backend_tensor_set": (None, c_void_p, c_void_p, c_size_t, c_size_t),
    "ggml_backend_buffer_free": (None, c_void_p),
}


def _log_errors(level: int, text: bytes, _context: int) -> None:
    if level == LOG_ERROR:
        sys.stderr.buffer.write(text)


_LOGGER = ctypes.CFUNCTYPE(None, c_int, c_char_p, c_void_p)(_log_errors)


@functools.cache
def _load(library: Path) -> ctypes.CDLL:
    ggml = ctypes.CDLL(str(library))
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(ggml, name)
        function.restype, function.argtypes = result, arguments
    ggml.ggml_log_set(_LOGGER, None)
    return ggml


def version(library: Path) -> str:
    return str(_load(library).ggml_version().decode())


def bind(
    library: Path, name: str, blocks: Array, x: Array, y: Array, *, repacked: bool
) -> Callable[[], object]:
    """A call that fills y. Where ggml cannot repack, it takes the plain layout, as llama.cpp does."""
    ggml = _load(library)
    registry = ggml.ggml_backend_cpu_reg()
    device = ggml.ggml_backend_reg_dev_get(registry, 0)
    kind = ggml.ggml_backend_cpu_buffer_type()
    if repacked:
        extras = ggml.ggml_backend_reg_get_proc_address(registry, b"ggml_backend_dev_get_extra_bufts")
        kind = ctypes.CFUNCTYPE(POINTER(c_void_p), c_void_p)(extras)(device)[0]
    own, shared = (ggml.ggml_init(_Parameters(CONTEXT_BYTES, None, True)) for _ in range(2))
    weights = ggml.ggml_new_tensor_2d(own, TYPE_NUMBERS[name], x.shape[1], y.shape[1])
    buffers = [ggml.ggml_backend_alloc_ctx_tensors_from_buft(own, kind)]
    inputs = ggml.ggml_new_tensor_2d(shared, FLOAT32, x.shape[1], len(x))
    product = ggml.ggml_mul_mat(shared, weights, inputs)
    for tensor, array in ((inputs, x), (product, y)):
        buffers.append(ggml.ggml_backend_cpu_buffer_from_ptr(address(array), array.nbytes))
        ggml.ggml_backend_tensor_alloc(buffers[-1], tensor, address(array))

    def release() -> None:
        for buffer in buffers:
            ggml.ggml_backend_buffer_free(buffer)
        ggml.ggml_free(own)
        ggml.ggml_free(shared)

    if repacked and not ggml.ggml_backend_dev_supports_op(device, product):
        release()
        return bind(library, name, blocks, x, y, repacked=False)
    ggml.ggml_backend_tensor_set(weights, address(blocks), 0, blocks.nbytes)
    graph = ggml.ggml_new_graph(shared)
    ggml.ggml_build_forward_expand(graph, product)
    plan = ggml.ggml_graph_plan(graph, 1, None)
    work = np.empty(plan.work_bytes + 1, np.uint8)
    plan.work = address(work)

    def run(_alive: object = (x, y, work)) -> None:
        if ggml.ggml_graph_compute(graph, plan):
            raise RuntimeError("ggml_graph_compute failed")

    weakref.finalize(run, release)
    return run
