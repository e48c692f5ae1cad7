"""Replaces #include lines with the text of the project's headers, each once."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, field

from . import ROOT, conditions, read

INCLUDE = re.compile(r'^#include "(.+)".*\n', re.MULTILINE)
GUARD = re.compile(r"^#ifndef (\w+)\n#define \1\n((?s:.*))#endif\n\Z", re.MULTILINE)


def resolve(name: str, beside: str) -> str:
    for folder in (posixpath.dirname(beside), "include", ""):
        if (ROOT / folder / name).is_file():
            return posixpath.join(folder, name)
    raise LookupError(f"{beside} includes {name}, which does not exist")


def without_guard(text: str) -> str:
    return GUARD.sub(r"\2", text)


@dataclass
class Expander:
    """Headers that are the same on every tier gather in `shared`, each after those that it needs. A header
    whose guard ends in _PER_TIER is expanded in place instead, once for each set of `seen`."""

    facts: conditions.Facts
    shared: dict[str, str] = field(default_factory=dict)

    def expand(
        self, path: str, tier_facts: conditions.Facts | None = None, seen: set[str] | None = None
    ) -> str:
        def replace(match: re.Match[str]) -> str:
            header = resolve(match[1], path)
            guard = GUARD.search(read(header))
            if guard and not guard[1].endswith("_PER_TIER"):
                self.share(header)
                return ""
            if seen is None:
                raise LookupError(f"{path} is compiled once, but {header} depends on the tier")
            if header in seen:
                return ""
            seen.add(header)
            return self.expand(header, tier_facts, seen)

        text = conditions.settle(without_guard(read(path)), self.facts | (tier_facts or {}))
        return f"\n/* ---- {path} ---- */\n" + INCLUDE.sub(replace, text)

    def share(self, header: str) -> None:
        if header not in self.shared:
            self.shared[header] = self.expand(header)
