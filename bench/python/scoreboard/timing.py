"""Paired timing: all sides run in short turns, so whatever disturbs one disturbs the others."""

import contextlib
import math
import os
import random
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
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
        run()  # takes the caches back from the other sides
    start = clock()
    for _ in range(runs):
        run()
    return max(clock() - start, 1e-9) / runs


def _runs_in_a_turn(run: Run, clock: Clock) -> int:
    """This is also the warm-up. A first call may set things up, so a second tells its time."""
    run()
    return math.ceil(TURN_SECONDS / max(_seconds_per_run(run, 1, clock), 1e-6))


def time_in_turns(
    ours: Run, peers: Sequence[Run], seconds: float, clock: Clock = time.process_time
) -> list[Paired]:
    """Takes about `seconds` for each side."""
    sides = [(run, _runs_in_a_turn(run, clock)) for run in (ours, *peers)]
    deadline = clock() + seconds * len(sides)
    times: list[list[float]] = [[] for _ in sides]
    order = random.Random(0)
    while len(times[0]) < MIN_ROUNDS or clock() < deadline:
        for side in order.sample(range(len(sides)), len(sides)):
            times[side].append(_seconds_per_run(*sides[side], clock))
    return [
        Paired(
            statistics.median(times[0]),
            statistics.median(theirs),
            statistics.median(peer / mine for mine, peer in zip(times[0], theirs, strict=True)),
        )
        for theirs in times[1:]
    ]
