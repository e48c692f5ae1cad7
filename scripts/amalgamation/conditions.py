"""Settles the #if lines that depend only on the tier, and keeps the rest."""

from __future__ import annotations

import re
from dataclasses import dataclass

DIRECTIVE = re.compile(r"#(if|ifdef|ifndef|elif|else|endif)\b\s*(.*?)\s*(?:/\*.*)?$")
TERM = re.compile(r"(!?)(?:defined\((\w+)\)|(\w+(?:\(\w+\))?))")

Facts = dict[str, bool]


def evaluate(expression: str, facts: Facts) -> bool | None:
    """For terms joined by && and ||. None if the answer depends on something else."""

    def term(text: str) -> bool | None:
        match = TERM.fullmatch(text.strip())
        value = facts.get(match[2] or match[3]) if match else None
        return None if match is None or value is None else value != bool(match[1])

    if re.search(r"(?<!\w)\(|\\$", expression):
        return None
    clauses = [[term(text) for text in clause.split("&&")] for clause in expression.split("||")]
    if any(all(clause) for clause in clauses):
        return True
    return False if all(False in clause for clause in clauses) else None


@dataclass
class Chain:
    """One #if ... #endif."""

    live: bool = False  # the current branch is kept
    settled: bool = False  # an earlier branch is sure to be taken
    written: bool = False  # its directives are in the output

    def enter(self, value: bool | None, line: str) -> list[str]:
        self.live = not self.settled and value is not False
        if not self.live:
            return []
        self.settled = value is True
        if self.settled:
            return ["#else"] if self.written else []
        opening, self.written = not self.written, True
        return [line.replace("#elif", "#if", 1) if opening else line]


def settle(text: str, facts: Facts) -> str:
    lines: list[str] = []
    chains: list[Chain] = []
    for line in text.splitlines():
        match = DIRECTIVE.match(line)
        if not match:
            if all(chain.live for chain in chains):
                lines.append(line)
        elif match[1] == "endif":
            lines += [line] if chains.pop().written else []
        else:
            if match[1].startswith("if"):
                chains.append(Chain(settled=not all(chain.live for chain in chains)))
            expression = "!" + match[2] if match[1] == "ifndef" else match[2]
            lines += chains[-1].enter(match[1] == "else" or evaluate(expression, facts), line)
    return "\n".join(lines) + "\n"
