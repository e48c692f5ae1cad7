"""The files of quant/ and dispatch/, and the choice of those that some public functions need."""

import functools
import re

from . import ROOT, read, without_comments
from .includes import INCLUDE, resolve

PROBES = "quant/self_test/probes.c"
PROBE_ROW = re.compile(r"\{(probe_\w+), \w+\},\s*")
SELF_TEST = "qnt_self_test"
DEFINITION = re.compile(r"^(?!static|extern|typedef|QNT_)\w[^=;\n]*?\b(qnt_\w+)(?:\(|\[| =|;)", re.MULTILINE)
NAME = re.compile(r"\bqnt_\w+")


def all_paths() -> list[str]:
    paths = [*(ROOT / "dispatch").glob("*.c"), *(ROOT / "quant").rglob("*.c")]
    return sorted(path.relative_to(ROOT).as_posix() for path in paths if path.name != "table.c")


def defined_in(paths: list[str]) -> dict[str, str]:
    """The file of each external name."""
    return {name: path for path in paths for name in DEFINITION.findall(read(path))}


@functools.cache
def names_used(path: str) -> set[str]:
    """Of a header, only the indented lines count: those are its inline code, and the rest declares."""
    text = without_comments(read(path))
    code = text if path.endswith(".c") else "".join(re.findall(r"^[ #].*\n", text, re.MULTILINE))
    return set(NAME.findall(code)).union(*(names_used(resolve(name, path)) for name in INCLUDE.findall(text)))


def paths_for(functions: set[str]) -> list[str]:
    homes = defined_in(all_paths())
    chosen = {PROBES}  # it names every family's functions, but calls only those that are there
    waiting = list(functions)
    while waiting:
        path = homes.get(waiting.pop())
        if path and path not in chosen:
            chosen.add(path)
            waiting += names_used(path)
    return sorted(chosen)


def probe_names() -> list[str]:
    return PROBE_ROW.findall(read(PROBES))


def with_probes(probes: set[str], text: str) -> str:
    """Drops the other rows. A compiler leaves out an unused inline function even at -O0."""
    text = PROBE_ROW.sub(lambda row: row[0] if row[1] in probes else "", text)
    return re.sub(r"^static (?=\w+ \**probe_\w+\()", "static inline ", text, flags=re.MULTILINE)
