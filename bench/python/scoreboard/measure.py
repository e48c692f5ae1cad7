"""Measures jobs beside all their peers, each kind in the process that can reach it."""

import dataclasses
import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from scoreboard import changes, fbgemm, native_peers
from scoreboard.board import Board
from scoreboard.jobs import LINEAR_TYPES, Cell
from scoreboard.measurement import YARDSTICK, Measurement

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


def _say(text: str) -> None:
    print(f"== {text}", file=sys.stderr, flush=True)


def _in_python(python: Path, options: list[str], chosen: Sequence[Cell]) -> Iterator[Measurement]:
    command = [str(python), "-m", "scoreboard.python_peers", *options]
    command += [word for job, size in chosen for word in ("--filter", f"{job.name}/{size}")]
    environment = os.environ | ONE_THREAD
    done = subprocess.run(command, stdout=subprocess.PIPE, env=environment, check=True)
    return (Measurement(**json.loads(line)) for line in done.stdout.splitlines())


def _missing_yardsticks(build: Path, tier: str, board: Board) -> list[Measurement]:
    """The command times the yardstick only where no peer takes part, so these run again without FBGEMM."""
    missing = [(job, size) for job, size, target in board.unmeasured() if target.peer == YARDSTICK]
    results = native_peers.run_bench(build, tier, missing, ONE_THREAD) if missing else {}
    return [
        m for cell in missing for m in native_peers.measurements(results, tier, cell) if m.peer == YARDSTICK
    ]


def _rounded(value: float) -> float:
    return float(f"{value:.4g}")


def _finished(m: Measurement, target: float | None) -> Measurement:
    wrong = m.wrong and _rounded(m.wrong)
    return dataclasses.replace(
        m,
        rate=_rounded(m.rate),
        peer_rate=_rounded(m.peer_rate),
        ratio=_rounded(m.ratio),
        wrong=wrong,
        target=target,
    )


def measure(build: Path, tier: str, torch_python: Path | None, chosen: Sequence[Cell]) -> Board:
    environment = fbgemm.build_module(torch_python, build / "scoreboard") if torch_python else {}
    _say("beside XNNPACK, oneDNN, FBGEMM and gemmlowp")
    results = native_peers.run_bench(build, tier, chosen, environment | ONE_THREAD)
    found = [m for cell in chosen for m in native_peers.measurements(results, tier, cell)]
    found += _missing_yardsticks(build, tier, Board({}, found))
    _say("beside ONNX Runtime, NumPy, ggml and the XNNPACK of ExecuTorch")
    found += _in_python(Path(sys.executable), ["--without", "torch"], chosen)
    if torch_python:
        _say("beside PyTorch")
        found += _in_python(torch_python, ["--peer", "torch"], chosen)
    ordered = [
        _finished(m, job.target(m.peer, size))
        for job, size in chosen
        for m in found
        if (m.job, m.size) == (job.name, size)
    ]
    context = {
        key: value for key, value in results["context"].items() if not key.startswith(("format", "peers"))
    }
    linear = [name for name in LINEAR_TYPES if any(job.name == f"linear_{name}" for job, _ in chosen)]
    if not linear:
        return Board(context, ordered)
    _say("outputs that change with the batch and the instruction set")
    return Board(context, ordered, list(changes.measure(linear)))
