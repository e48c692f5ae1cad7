"""Linear layers, from float32 to float32. Each library quantizes the activations in its own way."""

import ctypes
import itertools
import math
import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from arrays import Array
from peers import fetch, linear
from scoreboard.comparison import Comparison, Entry, Row, aligned, normal_floats
from scoreboard.jobs import BATCHES, LINEAR_TYPES, ONE_ROW
from scoreboard.measurement import LIMIT, ONE_THREAD

# With few rows, reading the weights is the work. Turns among this many bytes keep them out of the caches.
FEW_ROWS = 4
COLD_BYTES = 160 << 20
PLAIN_READ = Path(__file__).resolve().parents[2] / "peers" / "plain_read.c"
# What is left of a right result after 8-bit activations and bfloat16 scales.
TOLERANCE = 0.05


def _in_turn(calls: list[Callable[[], object]], version: str = "") -> Entry:
    for call in calls:
        call()
    turns = itertools.cycle(calls)

    def run() -> None:
        next(turns)()

    return Entry(run, version=version)


def _plain_read(weights: Array, copies: int) -> Entry:
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-O2", "-shared", "-fPIC", "-o", f"{folder}/read.so"]
        subprocess.run([*shlex.split(os.environ.get("CC", "cc")), *flags, PLAIN_READ], check=True)
        read = ctypes.CDLL(f"{folder}/read.so").plain_read
    read.argtypes = [ctypes.c_void_p, ctypes.c_size_t]
    data = [np.frombuffer(bytearray(weights.data), np.uint8) for _ in range(copies)]  # without huge pages
    return _in_turn([partial(read, copy.ctypes.data_as(ctypes.c_void_p), copy.nbytes) for copy in data])


def _peer(name: str, bind: linear.Binder, x: Array, expected: Array, copies: int) -> Entry | None:
    if not (version := linear.version(name.split(maxsplit=1)[0], fetch.held_to(), fetch.compilers())):
        return None
    y = aligned(expected.shape, np.float32)
    entry = _in_turn([bind(x, y) for _ in range(copies)], version)
    if not np.linalg.norm(y - expected) < TOLERANCE * np.linalg.norm(expected):
        raise RuntimeError(f"{name} gives another product than ours")
    return entry


def _data(name: str, size: str) -> tuple[linear.Weights, Array, Array]:
    m, n, k = map(int, size.split("x"))
    x = normal_floats((m + 1) * k).reshape(m + 1, k)[:m]  # XNNPACK reads a little past the end
    return linear.normal_weights(name, n, k), x, aligned((m, n), np.float32)


def layer(name: str, size: str) -> Comparison:
    w, x, y = _data(name, size)
    copies = math.ceil(COLD_BYTES / w.codes.nbytes) if len(x) <= FEW_ROWS else 1
    ours = _in_turn([linear.ours(w, x, y) for _ in range(copies)])
    peers: dict[str, Callable[[], Entry | None]] = {
        peer: partial(_peer, peer, bind, x, y, copies)
        for peer, bind in linear.peers(w, fetch.held_to(), fetch.compilers()).items()
    }
    if len(x) == 1:
        peers[LIMIT] = partial(_plain_read, w.codes, copies)
    return Comparison(2 * y.size * w.k, ours, peers, unit="operations", patience=5 if len(x) > 100 else 2)


def two_threads(size: str) -> Comparison:
    w, x, y = _data("q4_0", size)
    packed = linear.pack(w)
    ours = Entry(partial(packed, x, out=y, threads=2))
    peers = {ONE_THREAD: lambda: Entry(partial(packed, x, out=y, threads=1), version="")}
    return Comparison(2 * y.size * w.k, ours, peers, unit="operations", patience=10, threaded=True)


def rows() -> Iterator[Row]:
    for name, size in itertools.product(LINEAR_TYPES, (ONE_ROW, *BATCHES)):
        yield Row(f"linear_{name}", size, partial(layer, name, size), with_torch=False)
    yield Row("linear_threads", BATCHES[-1], partial(two_threads, BATCHES[-1]), with_torch=False)
