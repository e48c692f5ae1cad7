"""What `quantkern COMMAND --help --json` prints."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Option:
    names: list[str]
    value: str | None
    help: str
    choices: list[str]


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    synopsis: str
    details: str | None
    takes_operands: bool
    options: list[Option]
    shared_options: list[Option]
    examples: list[str]


def read_command(path: Path) -> Command:
    fields = json.loads(path.read_bytes())
    for key in ("options", "shared_options"):
        fields[key] = [Option(**option) for option in fields[key]]
    return Command(**fields)
