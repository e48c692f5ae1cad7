"""ggml's own quantizers, from a libggml-base."""

import ctypes
import subprocess
import sys
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_void_p
from functools import cache, partial
from pathlib import Path

import numpy as np

from arrays import Array, address
from peers import fetch


class GgmlQuants:
    def __init__(self, path: Path) -> None:
        self._raw = raw = ctypes.CDLL(str(path))
        raw.ggml_version.restype = raw.ggml_type_name.restype = c_char_p
        raw.ggml_row_size.argtypes, raw.ggml_row_size.restype = [c_int, c_int64], c_size_t
        raw.ggml_quantize_chunk.argtypes = [c_int, c_void_p, c_void_p, c_int64, c_int64, c_int64, c_void_p]
        self.version: str = raw.ggml_version().decode()
        up_to_iq4_xs = range(24)
        self._numbers = {raw.ggml_type_name(number).decode(): number for number in up_to_iq4_xs}

    def bind(self, name: str, x: Array, importance: Array | None) -> tuple[Callable[[], object], Array]:
        """A call that quantizes a float32 matrix, and where it writes. The caller keeps the arrays alive."""
        number, (rows, columns) = self._numbers[name], x.shape
        blocks = np.zeros(rows * self._raw.ggml_row_size(number, columns), np.uint8)
        weights = None if importance is None else address(importance, np.float32)
        arguments = (number, address(x, np.float32), address(blocks), 0, rows, columns, weights)
        return partial(self._raw.ggml_quantize_chunk, *arguments), blocks

    def quantize(self, name: str, x: Array, importance: Array | None = None) -> Array:
        run, blocks = self.bind(name, x, importance)
        run()
        return blocks

    def dequantize(self, name: str, blocks: Array, shape: tuple[int, ...]) -> Array:
        x = np.empty(shape, np.float32)
        function = getattr(self._raw, f"dequantize_row_{name}")
        function(c_void_p(address(blocks)), c_void_p(address(x)), c_int64(x.size))
        return x


@cache
def of_llama_cpp() -> GgmlQuants | None:
    """Build 9222, whose quantizers use no AVX, if the scripts have installed it."""
    path = fetch.CACHE.parent / "llama.cpp" / "lib" / "libggml-base.so"
    return GgmlQuants(path) if path.exists() else None


@cache
def newest() -> GgmlQuants | None:
    """Built for this CPU, or for the tier that quantkern is held to."""
    if not fetch.compilers() or fetch.held_to() not in fetch.MARCH:
        return None
    try:
        return GgmlQuants(fetch.ggml_quantizers(fetch.compilers()[0], fetch.held_to()))
    except subprocess.CalledProcessError as error:
        print(f"== the newest ggml is left out: {error}", file=sys.stderr)
        return None
