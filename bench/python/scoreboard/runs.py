"""Notices a disturbed run, and joins several runs into medians."""

import dataclasses
import os
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from scoreboard.measurement import Measurement

BUSY_CORES = 0.25
# A neighbour on the same hardware shows only as lost speed, beside our best run.
SLOWED = 0.8


def _others_seconds() -> float:
    """The CPU time that the machine has spent on anything but us and our children, or lost to its host."""
    user, nice, system, _idle, _waiting, *interrupts_and_stolen = Path("/proc/stat").read_text().split()[1:9]
    ticks = sum(map(int, (user, nice, system, *interrupts_and_stolen)))
    return ticks / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


def watched(measure: Callable[[], Iterable[Measurement]]) -> list[Measurement]:
    """Marks the measurements of one run if other tasks ran meanwhile."""
    start, others = time.monotonic(), _others_seconds()
    found = list(measure())
    busy = _others_seconds() - others > BUSY_CORES * (time.monotonic() - start)
    return [dataclasses.replace(m, disturbed=(1,)) for m in found] if busy else found


def _rounded(value: float) -> float:
    return float(f"{value:.4g}")


def joined(measurements: Iterable[Measurement]) -> Iterator[Measurement]:
    """Takes them in the order of their runs. Only the first run need have compared the outputs."""
    same: dict[tuple[str, ...], list[Measurement]] = defaultdict(list)
    for m in measurements:
        same[m.job, m.size, m.tier, m.peer].append(m)
    for runs in same.values():
        best = max(m.rate for m in runs)
        yield dataclasses.replace(
            runs[0],
            rate=_rounded(statistics.median(m.rate for m in runs)),
            peer_rate=_rounded(statistics.median(m.peer_rate for m in runs)),
            ratio=_rounded(statistics.median(m.ratio for m in runs)),
            wrong=runs[0].wrong and _rounded(runs[0].wrong),
            ratios=tuple(_rounded(m.ratio) for m in runs),
            disturbed=tuple(i for i, m in enumerate(runs, 1) if m.disturbed or m.rate < SLOWED * best),
        )
