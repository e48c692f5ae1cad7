"""Which kernels a function can run, found by following names through quant/ and dispatch/."""

import functools
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from . import ROOT, read, without_comments
from .kernels import HEADERS, KERNELS, expand_lists

CODECS = "quant/affine/codecs.c"
TYPE_CHECK = "qnt_codec_of"  # it refuses a code type whose kernels are left out

DEFINED = re.compile(r"^#define (\w+)|(\w+)(?:\(|\[| =)")
NAME = re.compile(r"(?<![.\w])(?<!->)\w+")
KERNEL = re.compile(r"(?:kernels->|QNT_SLOT\()(\w+)")
CODEC_FIELD = re.compile(r"codec\w*(?:\([^()]*\))?->(\w+)")


def statements(text: str) -> Iterator[str]:
    """Those at file scope: each function, table and macro."""
    statement = ""
    for line in without_comments(text).splitlines():
        statement += line.rstrip() + "\n"
        closed = statement.count("{") == statement.count("}") and statement.endswith((";\n", "}\n", ")\n"))
        if not line.endswith("\\") and (closed or statement.lstrip().startswith("#")):
            yield statement.strip()
            statement = ""


@functools.cache
def definitions() -> dict[str, str]:
    """The code under each name. The single file holds them all, so no name stands for two things."""
    found: dict[str, str] = defaultdict(str)
    for path in [*ROOT.glob("dispatch/*.[ch]"), *ROOT.glob("quant/**/*.[ch]")]:
        for statement in statements(path.read_text(encoding="utf-8")):
            if (name := DEFINED.search(statement)) and not statement.startswith("typedef"):
                found[name[1] or name[2]] += statement + "\n"
    return dict(found)


@functools.cache
def codec_tables() -> tuple[dict[str, str], dict[str, set[str]]]:
    """The tables name most kernels, but a function needs only those in the fields that it reads. This gives
    what is left of each table without its fields, and the kernels that any type has in each field."""
    rest: dict[str, str] = {}
    fields: dict[str, set[str]] = defaultdict(set)
    for statement in statements(read(CODECS)):
        if not statement.startswith("#") and (name := DEFINED.search(statement)):
            rest[name[2]], *parts = re.split(r"\.(\w+) =", expand_lists(statement, [*HEADERS, CODECS]))
            for field, value in zip(parts[::2], parts[1::2]):
                fields[field].update(KERNEL.findall(value))
    return rest, dict(fields)


def code_of(name: str) -> str:
    return codec_tables()[0].get(name) or definitions()[name]


def reached_from(functions: Iterable[str], stop_at: Container[str] = ()) -> set[str]:
    reached: set[str] = set()
    waiting = list(functions)
    while waiting:
        name = waiting.pop()
        if name not in reached and name in definitions():
            reached.add(name)
            waiting += [] if name in stop_at else NAME.findall(code_of(name))
    return reached


def kernels_of(function: str) -> set[str]:
    """For any type and any options."""
    code = "".join(code_of(name) for name in reached_from([function]))
    fields = codec_tables()[1]
    named = set(KERNEL.findall(code)) & set(KERNELS)
    return named.union(*(fields[field] for field in CODEC_FIELD.findall(code)))
