"""float8 beside PyTorch's casts. They take no scale; ours divides by 1, and gives the same codes."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from bindings.core import Encoding, Tensor, Type
from bindings.library import Library
from peers.pytorch import load_torch
from scoreboard.contest import SIZES, Contest, Entry, Row, aligned, normal_floats

TYPES = {"e4m3": Type.FLOAT8_E4M3FN, "e5m2": Type.FLOAT8_E5M2}
PARAMS = (np.ones(1, np.float32), None, 1)


def quantize(code: Type, library: Library, n: int) -> Contest:
    x, q = normal_floats(n), aligned(n, np.uint8)

    def with_torch() -> Entry:
        torch = load_torch()
        codes = aligned(n, np.uint8)
        target = torch.from_numpy(codes).view(getattr(torch, code.name.lower()))
        return Entry(partial(target.copy_, torch.from_numpy(x)), lambda: codes)

    ours = library.bind("qnt_quantize", Tensor(x), Encoding(type=code), *PARAMS, q, None)
    return Contest(n, Entry(ours, lambda: q), {"torch": with_torch})


def dequantize(code: Type, library: Library, n: int) -> Contest:
    q, x = aligned(n, np.uint8), aligned(n, np.float32)
    library.call("qnt_quantize", Tensor(normal_floats(n)), Encoding(type=code), *PARAMS, q, None)

    def with_torch() -> Entry:
        torch = load_torch()
        values = aligned(n, np.float32)
        source = torch.from_numpy(q).view(getattr(torch, code.name.lower()))
        return Entry(partial(torch.from_numpy(values).copy_, source), lambda: values)

    ours = library.bind(
        "qnt_dequantize", Tensor(q, code), Encoding(type=code), *PARAMS, Type.FLOAT32, x, None
    )
    return Contest(n, Entry(ours, lambda: x), {"torch": with_torch})


def rows(library: Library) -> Iterator[Row]:
    for contest in (quantize, dequantize):
        for name, code in TYPES.items():
            for size, n in SIZES.items():
                yield Row(f"{contest.__name__}_{name}", size, partial(contest, code, library, n))
