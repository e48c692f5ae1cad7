"""Paired timing: both sides run in short turns, so whatever disturbs one disturbs the other."""

import contextlib
import math
import os
import random
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

Run = Callable[[], object]
Clock = Callable[[], float]

TURN_SECONDS = 0.002
MIN_ROUNDS = 3


@dataclass(frozen=True)
class Paired:
    """Medians over the rounds. Times are seconds for one run."""

    ours: float
    peer: float
    ratio: float
    """How many times as fast as the peer we are."""


@contextlib.contextmanager
def on_one_cpu() -> Iterator[None]:
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def _seconds_per_run(run: Run, runs: int, clock: Clock) -> float:
    if runs > 1:
        run()  # takes the caches back from the other side
    start = clock()
    for _ in range(runs):
        run()
    return max(clock() - start, 1e-9) / runs


def time_pair(ours: Run, peer: Run, seconds: float, clock: Clock = time.process_time) -> Paired:
    """Times two calls that have each run once already, for about `seconds` in all."""
    deadline = clock() + seconds
    sides = [
        (run, math.ceil(TURN_SECONDS / max(_seconds_per_run(run, 1, clock), 1e-6))) for run in (ours, peer)
    ]
    times: tuple[list[float], list[float]] = ([], [])
    order = random.Random(0)
    while len(times[0]) < MIN_ROUNDS or clock() < deadline:
        for side in order.sample(range(2), 2):
            times[side].append(_seconds_per_run(*sides[side], clock))
    ratios = [theirs / mine for mine, theirs in zip(*times, strict=True)]
    return Paired(statistics.median(times[0]), statistics.median(times[1]), statistics.median(ratios))
