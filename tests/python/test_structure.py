"""Calls go one way between folders, and in no circle between files."""

import graphlib
import re
import subprocess
from collections import defaultdict

# Each folder may use itself and those in later rows.
LAYERS = [
    ["cli", "python"],
    ["verify", "bench"],
    ["models"],
    ["formats"],
    ["support"],
    ["quant"],
    ["dispatch"],
    ["kernels"],
    ["base"],
    ["include"],
]
DEPTH = {folder: depth for depth, row in enumerate(LAYERS) for folder in row}
INSIDE_LIBRARY = {"quant", "dispatch", "kernels"}


def may_use(user, used):
    return user == used or DEPTH[user] < DEPTH[used]


def test_includes_point_down(root):
    pairs = {
        (str(path.relative_to(root)), folder, used)
        for folder in DEPTH
        for path in (root / folder).rglob("*.[ch]*")
        if path.suffix in {".c", ".h", ".cc"}
        for used in re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE)
        if used in DEPTH
    }
    assert ("cli/main.c", "cli", "support") in pairs
    assert [(path, used) for path, folder, used in pairs if not may_use(folder, used)] == []
    barred = {"cli": {"kernels"}} | dict.fromkeys(["models", "formats", "support"], INSIDE_LIBRARY)
    assert [(path, used) for path, folder, used in pairs if used in barred.get(folder, ())] == []


def calls_between_files(build):
    """From the symbols that each object defines and needs. A file built for several tiers counts once."""
    listing = subprocess.check_output(["ninja", "-C", build, "-t", "commands", "quantkern"], text=True)
    sources = {
        target: source
        for target, source in re.findall(r" -o (\S+\.o) -c (\S+)", listing)
        if "unity" not in target
    }
    symbols = subprocess.check_output(["nm", "-gPA", *sources], cwd=build, text=True)
    homes, needs = {}, defaultdict(set)
    for target, name, kind in re.findall(r"^(\S+): (\S+) (\w)", symbols, re.MULTILINE):
        source = (build / sources[target]).resolve()
        if kind == "U":
            needs[source].add(name)
        elif kind in "TRD":
            homes[name] = source
    return {
        source: {homes[name] for name in names if name in homes} - {source} for source, names in needs.items()
    }


def test_calls_point_down_and_make_no_circle(root, build):
    calls = calls_between_files(build)
    assert root / "formats/tensors/tensor_file.c" in calls[root / "formats/tensors/npy.c"]

    def folder(source):
        return source.relative_to(root).parts[0] if source.is_relative_to(root) else None

    upward = [
        (user, used)
        for user, others in calls.items()
        for used in others
        if folder(user) in DEPTH and folder(used) in DEPTH and not may_use(folder(user), folder(used))
    ]
    assert upward == []
    graphlib.TopologicalSorter(calls).prepare()
