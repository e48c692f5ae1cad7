"""Each library's linear layer over the same weights."""

import functools
import importlib.metadata
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import quantkern

from arrays import Array
from peers import fetch, ggml_linear, xnnpack_linear
from peers.onnx_runtime import bind_graph, node

Binder = Callable[[Array, Array], Callable[[], object]]
"""Packs its own copy of the weights, and returns a call that runs x into y."""

DISTINCT_ROWS = 256
REPACKED = ("q4_0", "q4_K")  # what ggml has another layout for on x86


@dataclass(frozen=True)
class Weights:
    name: str
    n: int
    k: int
    codes: Array
    scales: Array | None
    """Of int8, one for each row."""


@functools.cache
def normal_weights(name: str, n: int, k: int) -> Weights:
    reals = np.random.default_rng(2).normal(0, 0.02, (DISTINCT_ROWS, k)).astype(np.float32)
    q = quantkern.quantize(reals, name, axis=0 if name == "int8" else 1, threads=1)
    codes, scales = q.codes, q.scales if name == "int8" else None
    if name == "q4_0":
        codes[:, 1::18] &= 0x7F  # XNNPACK takes no negative scale, and the blocks are as good negated
    return Weights(
        name, n, k, np.resize(codes, (n, codes.shape[1])), None if scales is None else np.resize(scales, n)
    )


def pack(w: Weights) -> quantkern.Linear:
    axis = None if w.scales is None else 0
    return quantkern.Linear(
        quantkern.Quantized.from_codes(w.codes, w.name, scale=w.scales, axis=axis), threads=1
    )


def ours(w: Weights, x: Array, y: Array) -> Callable[[], object]:
    return partial(pack(w), x, out=y, threads=1)


def _nibbles_in_order(w: Weights) -> tuple[Array, Array]:
    """q4_0 as other libraries take it: neighbours share a byte, and the scales lie apart."""
    blocks = w.codes.reshape(w.n, -1, 18)
    codes = np.concatenate([blocks[..., 2:] & 15, blocks[..., 2:] >> 4], axis=-1)
    return codes[..., ::2] | codes[..., 1::2] << 4, blocks[..., :2].copy().view(np.float16)[..., 0].astype(
        np.float32
    )


def _onnx_runtime(
    w: Weights, parts: Callable[[], tuple[Array, Array]], x: Array, y: Array
) -> Callable[[], object]:
    codes, scales = parts()
    options = {"K": w.k, "N": w.n, "bits": 4, "block_size": 32, "accuracy_level": 4}
    product = node("MatMulNBits", ["x", "w", "scales"], ["y"], domain="com.microsoft", **options)
    return bind_graph([product], {"x": x}, {"w": codes, "scales": scales}, {"y": y})


def _xnnpack(form: str, parts: Callable[[], tuple[Array, Array]], x: Array, y: Array) -> Callable[[], object]:
    return xnnpack_linear.bind(form, *parts(), x, y)


def _ggml(w: Weights, build: tuple[str, str], repacked: bool, x: Array, y: Array) -> Callable[[], object]:
    return ggml_linear.bind(fetch.ggml_products(*build), w.name, w.codes, x, y, repacked=repacked)


def peers(w: Weights, instructions: str, compilers: tuple[str, ...]) -> dict[str, Binder]:
    """`instructions` is a tier or fetch.NATIVE. Call `version` with the same before using a peer."""
    vnni = instructions == fetch.NATIVE and "vnni" in Path("/proc/cpuinfo").read_text()
    forms = ("qd8", "qdu8") if vnni else ("qd8",)
    if (scales := w.scales) is not None:
        return {f"xnnpack {form}": partial(_xnnpack, form, lambda: (w.codes, scales)) for form in forms}
    found: dict[str, Binder] = {
        f"ggml {compiler}{' repacked' * repacked}": partial(_ggml, w, (compiler, instructions), repacked)
        for repacked in (False, True)[: 1 + (w.name in REPACKED)]
        for compiler in compilers
    }
    if w.name == "q4_0":
        parts = functools.cache(partial(_nibbles_in_order, w))
        found["onnxruntime"] = partial(_onnx_runtime, w, parts)
        found |= {f"xnnpack {form}": partial(_xnnpack, form, parts) for form in forms}
    return found


@functools.cache
def version(library: str, instructions: str, compilers: tuple[str, ...]) -> str | None:
    """Builds or starts a peer's library if need be. None if it cannot be had."""
    try:
        if library == "xnnpack":
            return xnnpack_linear.start(instructions)
        if library != "ggml":
            return importlib.metadata.version(library)
        if instructions not in fetch.MARCH:
            raise OSError(f"it cannot be held to {instructions}")
        return min(ggml_linear.version(fetch.ggml_products(c, instructions)) for c in compilers)
    except (subprocess.CalledProcessError, OSError, ImportError) as error:
        print(f"== {library} is left out: {error}", file=sys.stderr)
        return None
