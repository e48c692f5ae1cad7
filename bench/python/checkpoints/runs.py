"""Times whole processes in turns. Inputs are in the page cache, and each output is a new file."""

import argparse
import resource
import statistics
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


@dataclass(frozen=True)
class Job:
    command: Sequence[str | Path]
    output: Path | None = None
    times_itself: bool = False
    """Its last line of output is its seconds."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    spread: float = 0
    """Half the range of the runs' seconds."""


def common_options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--quantkern", type=Path, default=ROOT / "build/quantkern", metavar="FILE")
    parser.add_argument("--rounds", type=int, default=7, help="times are medians of this many runs")
    return parser


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(job: Job) -> Cost:
    if job.output:
        job.output.unlink(missing_ok=True)
    start, cpu_before = time.perf_counter(), _cpu_seconds()
    # A child of this process would start with this process's peak memory, so GNU time comes between.
    done = subprocess.run(["time", "-f", "%M", *job.command], capture_output=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise SystemExit(done.stderr.decode(errors="replace"))
    if job.times_itself:
        seconds = float(done.stdout.split()[-1])
    return Cost(seconds, _cpu_seconds() - cpu_before, int(done.stderr.split()[-1]) * 1024)


def run_in_turns(jobs: Mapping[str, Job], rounds: int) -> dict[str, Cost]:
    """Each job's median times and highest peak."""
    costs = [{name: run_once(job) for name, job in jobs.items()} for _ in range(rounds)]
    return {
        name: Cost(
            statistics.median(turn[name].seconds for turn in costs),
            statistics.median(turn[name].cpu_seconds for turn in costs),
            max(turn[name].peak_bytes for turn in costs),
            (max(turn[name].seconds for turn in costs) - min(turn[name].seconds for turn in costs)) / 2,
        )
        for name in jobs
    }


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for cells in [headings, ["---"] + ["--:"] * (len(headings) - 1), *rows]:
        print("| " + " | ".join(cells) + " |")
    print(flush=True)
