"""Measures jobs beside all their peers. Each run has its own processes, and so its own layout in memory."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import quantkern

from scoreboard import changes, fbgemm, runs
from scoreboard.board import Board
from scoreboard.jobs import LINEAR_TYPES, Cell
from scoreboard.measurement import Measurement
from scoreboard.native_peers import Bench

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
# What holds PyTorch and NumPy to a tier. ONNX Runtime has no such setting.
HOLDING = {
    "avx2": {
        "ATEN_CPU_CAPABILITY": "avx2",
        "FBGEMM_ENABLE_INSTRUCTIONS": "AVX2",
        "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    }
}


def _say(text: str) -> None:
    print(f"== {text}", file=sys.stderr, flush=True)


def _is_held(tier: str) -> bool:
    return tier != quantkern.supported_isas()[-1]


def _cannot_be_held(tier: str) -> list[str]:
    return ["onnxruntime", *(() if tier in HOLDING else ("numpy", "torch"))] if _is_held(tier) else []


def _in_python(python: Path, options: list[str], tier: str, chosen: Sequence[Cell]) -> Iterator[Measurement]:
    command = [str(python), "-m", "scoreboard.python_peers", "--isa", tier, *options]
    command += [word for job, size in chosen for word in ("--filter", f"{job.name}/{size}")]
    environment = os.environ | ONE_THREAD | (HOLDING.get(tier, {}) if _is_held(tier) else {})
    done = subprocess.run(command, stdout=subprocess.PIPE, env=environment, check=True)
    return (Measurement(**json.loads(line)) for line in done.stdout.splitlines())


def _one_run(
    run: int, bench: Bench, torch_python: Path | None, tier: str, chosen: Sequence[Cell]
) -> Iterator[Measurement]:
    left_out = _cannot_be_held(tier)
    options = ["--time-only"] if run > 1 else []
    others = [word for peer in ("torch", *left_out) for word in ("--without", peer)]
    parts: dict[str, Callable[[], Iterable[Measurement]]] = {
        "peers in C": partial(bench.measure, tier, chosen),
        "peers in Python": partial(_in_python, Path(sys.executable), options + others, tier, chosen),
    }
    if torch_python and "torch" not in left_out:
        parts["PyTorch"] = partial(_in_python, torch_python, [*options, "--peer", "torch"], tier, chosen)
    for name, part in parts.items():
        start = time.monotonic()
        found = runs.watched(part)
        note = ", disturbed" if any(m.disturbed for m in found) else ""
        _say(f"run {run}, {tier}, {name}: {time.monotonic() - start:.0f} s{note}")
        yield from found


def measure(build: Path, torch_python: Path | None, work: Mapping[str, Sequence[Cell]], count: int) -> Board:
    """`work` has the jobs of each tier."""
    for tier in filter(_is_held, work):
        _say(f"left out on {tier}, since they cannot be held to it: {', '.join(_cannot_be_held(tier))}")
    found: list[Measurement] = []
    with tempfile.TemporaryDirectory() as folder:
        environments = {
            tier: ONE_THREAD
            | (fbgemm.build_module(torch_python, Path(folder, tier), _is_held(tier)) if torch_python else {})
            for tier in work
        }
        bench = Bench(build, Path(folder), environments)
        for run in range(1, count + 1):
            for tier, chosen in work.items():
                found += _one_run(run, bench, torch_python, tier, chosen)
    measurements = list(runs.joined(found))
    for run in range(1, count + 1):
        if disturbed := sum(run in m.disturbed for m in measurements):
            _say(f"run {run} was disturbed in {disturbed} of {len(measurements)} timings")

    at_best = {job.name for tier in work if not _is_held(tier) for job, _ in work[tier]}
    if not (linear := [name for name in LINEAR_TYPES if f"linear_{name}" in at_best]):
        return Board(bench.context, measurements)
    _say("outputs that change with the batch and the instruction set")
    return Board(bench.context, measurements, list(changes.measure(linear)))
