"""What a module in rows/ provides."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from arrays import Array

# Below 1Mi elements, the cost of a call from Python would decide the result.
MILLION = 1 << 20
SIZES = {"1Mi": MILLION, "64Mi": 64 * MILLION}
CACHE_LINE = 64
# Peers that are no Python modules. Their entries give a version, and are None if the peer is missing.
C_LIBRARIES = ("llama.cpp", "ggml", "xnnpack", "memory", "quantkern")


@dataclass(frozen=True)
class Entry:
    """One library's way to do a job."""

    run: Callable[[], object]
    output: Callable[[], Array] | None = None
    """What the latest run gave, laid out like ours. None where a peer defines the job differently."""
    version: str | None = None


@dataclass(frozen=True)
class Comparison:
    """One job on one set of inputs."""

    work: int
    """Elements or operations in one run."""
    ours: Entry
    peers: Mapping[str, Callable[[], Entry | None]]
    """Prepares each peer. A name is the peer's Python module, then any variant: "onnxruntime u8s8"."""
    unit: str = "elements"
    patience: float = 1
    """How many times the usual time to measure for."""
    threaded: bool = False
    """Runs on every CPU, and is timed by the wall clock."""


@dataclass(frozen=True)
class Row:
    job: str
    size: str
    prepare: Callable[[], Comparison]
    """Allocates the data, which happens only if the row is measured."""
    with_torch: bool = True
    """False spares PyTorch's interpreter the set-up of a job that it does not do."""


def aligned(shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
    """Zeros that start on a cache line, so that no entry gains from where its buffers happen to lie."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    storage = np.zeros(size + CACHE_LINE, np.uint8)
    start = -storage.ctypes.data % CACHE_LINE
    return storage[start : start + size].view(dtype).reshape(shape)


@functools.cache
def _drawn(n: int) -> Array:
    return np.random.default_rng(1).standard_normal(n, np.float32)


def normal_floats(n: int) -> Array:
    """A new array of standard normal values, the same on every call."""
    values = aligned(n, np.float32)
    values[:] = _drawn(n)
    return values
