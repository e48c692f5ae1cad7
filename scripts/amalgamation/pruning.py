"""Finds the functions and tables that some public functions reach, so that the rest can be left out."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

NOT_CODE = re.compile(r"""/\*(?s:.*?)\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")
MACRO = re.compile(r"#define (\w+)")
FUNCTION = re.compile(r"[\w\s*]*?(\w+)\([^{};]*\)\s*\{")
TABLE = re.compile(r"static [\w\s*]*?(\w+)(?:\[[^]]*\])*\s*=")
DECLARATION = re.compile(r"QNT_API [\w\s*]*?(\w+)\(")


@dataclass
class Item:
    """One top-level piece of C, with the comment before it."""

    text: str
    code: str  # without comments and strings

    def defines(self) -> str | None:
        match = MACRO.match(self.code) or FUNCTION.match(self.code) or TABLE.match(self.code)
        return match[1] if match else None

    def declares(self) -> str | None:
        match = DECLARATION.match(self.code)
        return match[1] if match else None

    def can_be_left_out(self) -> bool:
        return self.defines() is not None and not self.code.startswith("#")


def is_complete(code: str) -> bool:
    if code.startswith("#"):
        return not code.endswith("\\")
    if code in ("extern     {", "}"):
        return True
    balanced = code.count("{") == code.count("}") and code.count("(") == code.count(")")
    return balanced and (
        code.endswith((";", "}")) or re.fullmatch(r"[A-Z0-9_]+\((?s:.*)\)", code) is not None
    )


def split(text: str) -> list[Item]:
    blanked = NOT_CODE.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)
    items: list[Item] = []
    start = end = 0
    for line in text.splitlines(keepends=True):
        end += len(line)
        code = blanked[start:end].strip()
        # A blank line parts a comment from what follows.
        loose_comment = not code and not line.strip() and text[start:end].rstrip().endswith("*/")
        if loose_comment or (code and is_complete(code)) or end == len(text):
            items.append(Item(text[start:end], code))
            start = end
    return items


def reach(items: Iterable[Item], roots: Iterable[str]) -> tuple[set[str], set[str]]:
    """The names that the roots lead to, and the struct members that those read through pointers."""
    definitions = defaultdict(list)
    for item in items:
        definitions[item.defines()].append(item.code)
    reached, members, waiting = set(roots), set(), list(roots)
    while waiting:
        for code in definitions[waiting.pop()]:
            members.update(re.findall(r"->(\w+)", code))
            fresh = set(re.findall(r"(?<![\w.])(?<!->)[A-Za-z_]\w*", code)) - reached
            reached |= fresh
            waiting += fresh
    return reached, members


def prune(items: list[Item], reached: set[str]) -> str:
    unused = [item.can_be_left_out() and item.defines() not in reached for item in items]
    return "".join(item.text for item, drop in zip(items, unused, strict=True) if not drop)
