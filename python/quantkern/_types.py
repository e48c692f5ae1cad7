"""The library's table of types."""

import itertools
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from quantkern import _native

_KINDS = ("real", "integer", "minifloat", "microscaled", "self-scaled")


class TypeInfo(NamedTuple):
    """A type of codes."""

    name: str
    kind: str
    """One of "integer", "minifloat", "microscaled" (MX) and "self-scaled" (ggml's blocks)."""
    bits: int
    """Of one code, without its share of a scale."""
    min: int
    max: int
    block: int
    """The length of block that the type prescribes, or 0."""
    block_bytes: int


_ROWS = list(iter(map(_native.describe_type, itertools.count()).__next__, None))

NUMBERS: dict[str, int] = {row[0]: number for number, row in enumerate(_ROWS)}

TYPES: Mapping[str, TypeInfo] = MappingProxyType(
    {row[0]: TypeInfo(row[0], _KINDS[row[1]], *row[2:]) for row in _ROWS if _KINDS[row[1]] != "real"}
)
"""Every type that a tensor can be quantized to, by name."""

_BY_LOWER_CASE = {name.lower(): info for name, info in TYPES.items()}


def code_type(name: str) -> TypeInfo:
    if not isinstance(name, str):
        raise TypeError(f"a type is given by its name, such as 'int8', not as {name!r}")
    if name.lower() not in _BY_LOWER_CASE:
        raise ValueError(f"unknown type {name!r}: the types are {', '.join(TYPES)}")
    return _BY_LOWER_CASE[name.lower()]
