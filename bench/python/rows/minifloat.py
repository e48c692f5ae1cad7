"""float8 beside PyTorch's casts. They take no scale; ours divides by 1, and gives the same codes."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import quantkern

from peers.pytorch import load_torch
from scoreboard.comparison import MILLION, Comparison, Entry, Row, aligned, normal_floats

TYPES = {"e4m3": "float8_e4m3fn", "e5m2": "float8_e5m2"}


def quantize(code: str, n: int) -> Comparison:
    x, q = normal_floats(n), aligned(n, np.uint8)

    def with_torch() -> Entry:
        torch = load_torch()
        codes = aligned(n, np.uint8)
        target = torch.from_numpy(codes).view(getattr(torch, code))
        return Entry(partial(target.copy_, torch.from_numpy(x)), lambda: codes)

    ours = partial(quantkern.quantize, x, code, scale=1, out=q, threads=1)
    return Comparison(n, Entry(ours, lambda: q), {"torch": with_torch})


def dequantize(code: str, n: int) -> Comparison:
    q, x = aligned(n, np.uint8), aligned(n, np.float32)
    codes = quantkern.quantize(normal_floats(n), code, scale=1, out=q, threads=1)

    def with_torch() -> Entry:
        torch = load_torch()
        values = aligned(n, np.float32)
        source = torch.from_numpy(q).view(getattr(torch, code))
        return Entry(partial(torch.from_numpy(values).copy_, source), lambda: values)

    ours = partial(codes.dequantize, out=x, threads=1)
    return Comparison(n, Entry(ours, lambda: x), {"torch": with_torch})


def rows() -> Iterator[Row]:
    for comparison in (quantize, dequantize):
        for name, code in TYPES.items():
            yield Row(f"{comparison.__name__}_{name}", "1Mi", partial(comparison, code, MILLION))
