"""Times the jobs in rows/ beside the peers that this interpreter has.

    PYTHONPATH=build/python:bench/python python -m scoreboard.python_peers --filter 'quantize*/1Mi'

prints one JSON object for each job and peer.
"""

import argparse
import dataclasses
import fnmatch
import importlib
import importlib.metadata
import importlib.util
import json
import pkgutil
import sys
import time
from collections.abc import Callable, Iterator

import numpy as np
import quantkern

import rows
from arrays import Array
from scoreboard.comparison import C_LIBRARIES, Entry, Row
from scoreboard.measurement import Measurement
from scoreboard.timing import on_one_cpu, time_in_turns


def find_rows() -> Iterator[Row]:
    for module in pkgutil.iter_modules(rows.__path__):
        yield from importlib.import_module(f"rows.{module.name}").rows()


def share_wrong(exact: Array, theirs: Array) -> float:
    """Values are compared, so the two zeros are equal, and so are all NaNs."""
    exact, theirs = np.ravel(exact), np.ravel(theirs)
    if exact.size != theirs.size:
        raise ValueError(f"the peer gave {theirs.size} outputs in place of {exact.size}")
    differs = (exact != theirs) & ((exact == exact) | (theirs == theirs))
    return int(np.count_nonzero(differs)) / exact.size


def _wrong(ours: Entry, peer: Entry) -> float | None:
    if not (ours.output and peer.output):
        return None
    ours.run()
    peer.run()
    return share_wrong(ours.output(), peer.output())


def measure(
    row: Row, wanted: Callable[[str], bool], seconds: float, *, compare: bool
) -> Iterator[Measurement]:
    comparison = row.prepare()
    ours = comparison.ours
    peers = {
        name: entry
        for name, prepare in comparison.peers.items()
        if wanted(name.split()[0]) and (entry := prepare())
    }
    if not peers:
        return
    sides = (ours.run, [peer.run for peer in peers.values()], seconds * comparison.patience)
    if comparison.threaded:
        timings = time_in_turns(*sides, time.perf_counter)
    else:
        with on_one_cpu():
            timings = time_in_turns(*sides)
    for (name, peer), paired in zip(peers.items(), timings, strict=True):
        yield Measurement(
            job=row.job,
            size=row.size,
            tier=quantkern.isa(),
            peer=name,
            peer_version=importlib.metadata.version(name.split()[0])
            if peer.version is None
            else peer.version,
            unit=comparison.unit,
            rate=comparison.work / paired.ours,
            peer_rate=comparison.work / paired.peer,
            ratio=paired.ratio,
            wrong=_wrong(ours, peer) if compare else None,
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--filter", action="append", metavar="GLOB", help="matches JOB or JOB/SIZE")
    parser.add_argument("--peer", action="append", metavar="MODULE", help="default: all that are installed")
    parser.add_argument("--without", action="append", default=[], metavar="MODULE", help="skip this peer")
    parser.add_argument("--isa", help="our tier (default: the best)")
    parser.add_argument("--seconds", type=float, default=0.12, help="for each job and side")
    parser.add_argument("--time-only", action="store_true", help="do not compare the outputs")
    args = parser.parse_args()

    def wanted(module: str) -> bool:
        if args.peer:
            return module in args.peer
        return module not in args.without and (
            module in C_LIBRARIES or importlib.util.find_spec(module) is not None
        )

    if args.isa:
        quantkern.set_isa(args.isa)
    for row in find_rows():
        names = (row.job, f"{row.job}/{row.size}")
        if args.peer == ["torch"] and not row.with_torch:
            continue
        if any(fnmatch.filter(names, pattern) for pattern in args.filter or ["*"]):
            if sys.stderr.isatty():
                print(f"\r{row.job}/{row.size}\x1b[K", end="\r", file=sys.stderr, flush=True)
            for measurement in measure(row, wanted, args.seconds, compare=not args.time_only):
                print(json.dumps(dataclasses.asdict(measurement)), flush=True)


if __name__ == "__main__":
    main()
