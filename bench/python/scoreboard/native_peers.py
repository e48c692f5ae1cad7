"""Times jobs beside the peers written in C and C++, through `quantkern bench`."""

import json
import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from scoreboard.comparison import normal_floats
from scoreboard.jobs import Cell
from scoreboard.measurement import LIMIT, Measurement

Results = dict[str, Any]

# A peer that multiplies by a reciprocal is wrong about once in a million values, and the command's own data
# has too few distinct ones to show that.
DISTINCT_VALUES = 1 << 24


class Bench:
    def __init__(self, build: Path, folder: Path, environments: Mapping[str, dict[str, str]]) -> None:
        """The folder is for the input. There is an environment for each tier."""
        values = folder / "normal.npy"
        np.save(values, normal_floats(DISTINCT_VALUES))
        self._command = [str(build / "quantkern"), "bench", "--json", "--peers", "--input", str(values)]
        self._environments = environments
        self.context: dict[str, Any] = {}
        """The machine and the build, once something is measured."""

    def measure(self, tier: str, chosen: Sequence[Cell]) -> list[Measurement]:
        """It always times one small case that reads --input, so that the machine is described."""
        names = [job.bench_row(tier, size) for job, size in chosen if job.case] + [f"minmax_f32/{tier}/4Ki"]
        command = [*self._command, "--isa", tier, *(word for name in names for word in ("--filter", name))]
        environment = os.environ | self._environments[tier]
        done = subprocess.run(command, stdout=subprocess.PIPE, env=environment, check=True)
        results: Results = json.loads(done.stdout)
        self.context = self.context or {
            key: value for key, value in results["context"].items() if not key.startswith(("format", "peers"))
        }
        return [m for cell in chosen for m in measurements(results, tier, cell)]


def measurements(results: Results, tier: str, cell: Cell) -> Iterator[Measurement]:
    job, size = cell
    if not job.case:
        return
    ours = next(row for row in results["benchmarks"] if row["name"] == job.bench_row(tier, size))
    rate = ours["items_per_second"]

    def beside(peer: str, version: str, ratio: float, wrong: float | None) -> Measurement:
        unit = ours.get("unit", "elements")
        figures = (rate, rate / ratio, ratio, wrong)
        disturbed = (1,) if ours.get("disturbed") else ()
        return Measurement(job.name, size, tier, peer, version, unit, *figures, disturbed=disturbed)

    if "limit_share" in ours:
        yield beside(LIMIT, "", ours["limit_share"], None)
    for row in results["benchmarks"]:
        runner = row["name"].split("/")[1]
        if "peer" in row and row["name"] == job.bench_row(runner, size) and not row.get("yardstick"):
            version = results["context"]["peers"][row["peer"]]
            yield beside(runner.replace("-", " ", 1), version, row["ratio"], row["differing"])
