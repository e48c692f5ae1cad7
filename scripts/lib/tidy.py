"""Runs clang-tidy once on each given file, on all cores.

Usage: tidy.py BUILD_FOLDER FILE...

A per-tier file is in the compilation database many times, so one native build of it is chosen.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lib.tiers import TARGETS, TIERS

ROOT = Path(__file__).resolve().parents[2]
PREFERRED_TIERS = {"-DQNT_TIER=avx2", "-DQNT_TIER=neon"}
# The analyzer's default budget of 225,000 nodes a function takes minutes on unrolled kernels.
ANALYZER_BUDGET = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=20000"]


def recorded_flags(build: Path) -> dict[Path, list[str]]:
    """The flags of one native build of each file that Meson compiles."""
    chosen: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        flags = [
            word
            for word in shlex.split(entry["command"])
            if word.startswith(("-D", "-I", "-isystem/", "-m", "-std"))
        ]
        source = (build / entry["file"]).resolve()
        emulated = any(flag.startswith("-DQNT_EMULATED") for flag in flags)
        if not emulated and (source not in chosen or PREFERRED_TIERS.intersection(flags)):
            chosen[source] = flags
    return chosen


def default_flags(source: Path) -> list[str]:
    """For files outside this build: another architecture's tiers, fuzz targets, examples, guests."""
    flags = [f"-I{ROOT}", f"-I{ROOT / 'include'}", "-I.", "-D_GNU_SOURCE"]
    flags.append("-std=c11" if source.suffix == ".c" else "-std=c++17")
    if (tier := TIERS.get(source.stem)) and tier.arch in TARGETS:
        flags += [f"-DQNT_TIER={tier.name}", f"--target={TARGETS[tier.arch]}", *tier.flags]
    elif source.parent == ROOT / "tests/wasm":
        flags += [f"--target={TARGETS['wasm']}", "-idirafter/usr/include"]
    return flags


def main() -> int:
    build, *sources = (Path(name).resolve() for name in sys.argv[1:])
    recorded = recorded_flags(build)

    def passes(source: Path) -> bool:
        flags = recorded.get(source) or default_flags(source)
        command = ["clang-tidy", "--quiet", str(source), "--", *flags, *ANALYZER_BUDGET]
        done = subprocess.run(command, cwd=build, capture_output=True, text=True, check=False)
        if done.returncode:
            print(done.stdout or done.stderr, end="", flush=True)
        return done.returncode == 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(passes, sources))) else 1


if __name__ == "__main__":
    sys.exit(main())
