"""Loads the shared library and calls it with NumPy arrays."""

import ctypes
import functools
import importlib
import itertools
import pkgutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]
Signatures = dict[str, list[Any]]


class QuantkernError(Exception):
    """A call returned something other than QNT_OK."""

    def __init__(self, function: str, status: int, explanation: str) -> None:
        super().__init__(f"{function}: {explanation}")
        self.status = status


def address(array: Array, dtype: DTypeLike | None = None) -> int:
    """Where a dense array's data starts. The caller keeps the array alive."""
    if dtype is not None and array.dtype != dtype:
        raise TypeError(f"expected an array of {np.dtype(dtype)}, not of {array.dtype}")
    if not array.flags.c_contiguous:
        raise TypeError("expected a dense row-major array")
    return int(array.ctypes.data)


class Buffer:
    """The argument type of a pointer to `dtype`, or to void. It takes an array or None."""

    def __init__(self, dtype: DTypeLike | None = None) -> None:
        self.dtype = dtype

    def from_param(self, value: Array | ctypes.c_void_p | None) -> ctypes.c_void_p | None:
        return ctypes.c_void_p(address(value, self.dtype)) if isinstance(value, np.ndarray) else value


def all_signatures() -> Signatures:
    signatures: Signatures = {}
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        signatures |= getattr(importlib.import_module(f"bindings.{module.name}"), "SIGNATURES", {})
    return signatures


class Library:
    """The libquantkern.so of a build folder. `raw` reaches functions that return no status."""

    def __init__(self, build: Path) -> None:
        self.raw = ctypes.CDLL(str(build.resolve() / "libquantkern.so"))
        self._signatures = all_signatures()
        for name in ("qnt_status_string", "qnt_version", "qnt_isa", "qnt_supported_isa"):
            getattr(self.raw, name).restype = ctypes.c_char_p
        self.raw.qnt_supported_isa.argtypes = [ctypes.c_size_t]

    def function(self, name: str) -> Any:
        """The typed function, which returns its status."""
        function = getattr(self.raw, name)
        function.argtypes = self._signatures[name]
        return function

    def call(self, name: str, *args: Any) -> None:
        """Raises QuantkernError unless the call succeeds."""
        status = self.function(name)(*args)
        if status != 0:
            raise QuantkernError(name, status, self.raw.qnt_status_string(status).decode())

    def bind(self, name: str, *args: Any) -> Callable[[], object]:
        """Calls once to check the status, and returns the same call with its arguments already converted."""
        self.call(name, *args)
        converted = (
            arg.ctypes.data_as(ctypes.c_void_p) if isinstance(arg, np.ndarray) else arg for arg in args
        )
        return functools.partial(self.function(name), *converted)

    def set_isa(self, tier: str | None) -> None:
        self.call("qnt_set_isa", tier.encode() if tier else None)

    def isa(self) -> str:
        return str(self.raw.qnt_isa().decode())

    def tiers(self) -> list[str]:
        """Those that this CPU can run, from scalar to the best."""
        names = map(self.raw.qnt_supported_isa, itertools.count())
        return [name.decode() for name in itertools.takewhile(bool, names)]

    def each_tier(self) -> Iterator[str]:
        """Switches to each of them in turn."""
        for tier in self.tiers():
            self.set_isa(tier)
            yield tier
