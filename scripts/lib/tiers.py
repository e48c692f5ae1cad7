"""The table of tiers, read from kernels/tiers.h, which describes its columns."""

import re
from dataclasses import dataclass
from pathlib import Path

SOURCE = (Path(__file__).resolve().parents[2] / "kernels/tiers.h").read_text(encoding="utf-8")
ROW = re.compile(r'^#define QNT_ROW_(\w+) +(\w+), +(\w+), +(\w+),.*"(.*)"$', re.MULTILINE)
TUNING_FLAGS: list[str] = re.findall(r'QNT_TUNING_FLAGS "(.*)"', SOURCE)[0].split()
TARGETS = {"x86": "x86_64-linux-gnu", "arm": "aarch64-linux-gnu", "wasm": "wasm32-wasi"}


@dataclass(frozen=True)
class Tier:
    name: str
    parent: str
    arch: str
    vocabulary: str
    flags: list[str]  # with those that it inherits

    @property
    def stems(self) -> list[str]:
        """The files that it compiles in each family's folder, where they exist."""
        return ["simd", self.name] if self.vocabulary == self.name != "scalar" else [self.name]


def read_table() -> dict[str, Tier]:
    tiers: dict[str, Tier] = {}
    for name, parent, arch, vocabulary, flags in ROW.findall(SOURCE):
        inherited = [] if parent == "scalar" else tiers[parent].flags
        tiers[name] = Tier(name, parent, arch, vocabulary, inherited + flags.split())
    return tiers


TIERS = read_table()
