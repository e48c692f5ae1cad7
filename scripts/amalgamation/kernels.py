"""The kernels, read from the lists that the compiler reads."""

import re
from dataclasses import dataclass

from . import ROOT, read, without_comments

MACRO = re.compile(r"^#define (\w+)(?:\(([^)]*)\))?((?:.*\\\n)*.*)", re.MULTILINE)
CALL = re.compile(r"\b(\w+)(?:\(([^()]*)\))?")


def expand_lists(text: str, sources: list[str]) -> str:
    """Expands the macros that `sources` define. It does for lists, whose arguments have no brackets."""
    macros = {
        name: (re.findall(r"\w+", parameters), body.replace("\\\n", " "))
        for source in sources
        for name, parameters, body in MACRO.findall(without_comments(read(source)))
    }

    def replace(call: re.Match[str]) -> str:
        if call[1] not in macros:
            return call[0]
        parameters, body = macros[call[1]]
        arguments = dict(zip(parameters, (argument.strip() for argument in (call[2] or "").split(","))))
        filled = re.sub(r"\w+", lambda word: arguments.get(word[0], word[0]), body)
        return CALL.sub(replace, filled.replace("##", ""))

    return CALL.sub(replace, text)


@dataclass(frozen=True)
class Kernel:
    family: str
    type: str


HEADERS = [
    *(path.relative_to(ROOT).as_posix() for path in sorted(ROOT.glob("kernels/*/kernels.h"))),
    "kernels/ggml/blocks.h",
    "dispatch/kernel_list.h",
]
KERNELS = {
    name: Kernel(family, type_name)
    for family, name, type_name in re.findall(
        r"X\((\w+), (\w+), (\w+)\)", expand_lists("QNT_KERNELS(X)", HEADERS)
    )
}


def of_families(families: set[str]) -> set[str]:
    return {name for name, kernel in KERNELS.items() if kernel.family in families}
