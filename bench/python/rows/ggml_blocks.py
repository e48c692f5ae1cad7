"""ggml's block types beside ggml_quantize_chunk. A row's "size" is its type."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import quantkern

from peers import ggml_quants
from peers.ggml_quants import GgmlQuants
from scoreboard.comparison import Comparison, Entry, Row, aligned, normal_floats
from scoreboard.jobs import GGML_BLOCKS

SHAPE = (32, 4096)


def quantize(name: str, weighted: bool) -> Comparison:
    info = quantkern.TYPES[name]
    x = normal_floats(SHAPE[0] * SHAPE[1]).reshape(SHAPE)
    blocks = aligned((SHAPE[0], SHAPE[1] // info.block * info.block_bytes), np.uint8)
    importance = np.random.default_rng(2).lognormal(size=SHAPE[1]).astype(np.float32) if weighted else None

    def beside(load: Callable[[], GgmlQuants | None], version: str) -> Entry | None:
        if not (ggml := load()):
            return None
        run, theirs = ggml.bind(name, x, importance)
        return Entry(run, lambda: theirs, version or ggml.version)

    peers = {
        "llama.cpp": partial(beside, ggml_quants.of_llama_cpp, "build 9222"),
        "ggml": partial(beside, ggml_quants.newest, ""),
    }
    ours = partial(quantkern.quantize, x, name, importance=importance, out=blocks, threads=1)
    return Comparison(x.size, Entry(ours, lambda: blocks), peers)


def rows() -> Iterator[Row]:
    for job, weighted in zip(GGML_BLOCKS, (False, True), strict=True):
        for name in job.sizes:
            yield Row(job.name, name, partial(quantize, name, weighted), with_torch=False)
