"""The public functions."""

import fnmatch
import re

from . import ROOT

# A public function's declaration, with the comments before and beside it.
DECLARATION = re.compile(
    r"^(?:/\*(?:(?!\*/)(?s:.))*\*/\n)?QNT_API (?P<code>[^;(]*?(?P<name>\w+)\([^;]*;).*\n", re.MULTILINE
)
HEADERS = "".join(path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("include/quantkern/*.h")))
FUNCTIONS: dict[str, str] = {match["name"]: match["code"] for match in DECLARATION.finditer(HEADERS)}
HANDLES: list[str] = re.findall(r"^typedef struct (\w+) \1;", HEADERS, re.MULTILINE)


def matching(globs: list[str]) -> set[str]:
    return {name for glob in globs for name in fnmatch.filter(FUNCTIONS, glob)}


def with_handles(functions: set[str]) -> set[str]:
    """A function of a handle is of no use without those that make, fill and free it, so all come together."""
    groups = [
        {name for name, code in FUNCTIONS.items() if re.search(rf"\b{handle}(?: \*|_\w+\()", code)}
        for handle in HANDLES
    ]
    more = functions.union(*(group for group in groups if group & functions))
    return functions if more == functions else with_handles(more)
