"""Times jobs beside the peers written in C and C++, through `quantkern bench`."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from scoreboard.comparison import normal_floats
from scoreboard.jobs import Cell
from scoreboard.measurement import LIMIT, YARDSTICK, Measurement

Results = dict[str, Any]

# A peer that multiplies by a reciprocal is wrong about once in a million values, and the command's own data
# has too few distinct ones to show that.
DISTINCT_VALUES = 1 << 24


def run_bench(build: Path, tier: str, chosen: Sequence[Cell], environment: dict[str, str]) -> Results:
    """It always times one small case that reads --input, so the command runs and describes the machine."""
    names = [job.bench_row(tier, size) for job, size in chosen if job.case] + [f"minmax_f32/{tier}/4Ki"]
    command = [str(build / "quantkern"), "bench", "--json", "--peers", "--isa", tier]
    command += [word for name in names for word in ("--filter", name)]
    with tempfile.TemporaryDirectory() as folder:
        values = Path(folder, "normal.npy")
        np.save(values, normal_floats(DISTINCT_VALUES))
        command += ["--input", str(values)]
        done = subprocess.run(command, stdout=subprocess.PIPE, env=os.environ | environment, check=True)
    results: Results = json.loads(done.stdout)
    return results


def measurements(results: Results, tier: str, cell: Cell) -> Iterator[Measurement]:
    job, size = cell
    if not job.case:
        return
    ours = next(row for row in results["benchmarks"] if row["name"] == job.bench_row(tier, size))
    rate = ours["items_per_second"]

    def beside(peer: str, version: str, ratio: float, wrong: float | None) -> Measurement:
        unit = ours.get("unit", "elements")
        return Measurement(job.name, size, tier, peer, version, unit, rate, rate / ratio, ratio, wrong)

    if "limit_share" in ours:
        yield beside(LIMIT, "", ours["limit_share"], None)
    for row in results["benchmarks"]:
        runner = row["name"].split("/")[1]
        if "peer" not in row or row["name"] != job.bench_row(runner, size):
            continue
        version = results["context"]["peers"][row["peer"]]
        if not row.get("yardstick"):
            yield beside(runner.replace("-", " ", 1), version, row["ratio"], row["differing"])
        elif row["peer"] == "xnnpack" and job.target(YARDSTICK, size):
            yield beside(YARDSTICK, version, row["ratio"], None)
