"""Times the jobs in rows/ beside the peers that this interpreter has.

    PYTHONPATH=build/python:bench/python python -m scoreboard.python_peers --filter 'quantize*/1Mi'

prints one JSON object for each job and peer.
"""

import argparse
import dataclasses
import fnmatch
import importlib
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
from scoreboard.comparison import C_LIBRARIES, Row
from scoreboard.measurement import Measurement
from scoreboard.timing import on_one_cpu, time_pair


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


def measure(row: Row, tier: str, wanted: Callable[[str], bool], seconds: float) -> Iterator[Measurement]:
    comparison = row.prepare()
    ours = comparison.ours
    for name, prepare in comparison.peers.items():
        module = name.split()[0]
        if not wanted(module) or not (peer := prepare()):
            continue
        ours.run()
        peer.run()
        wrong = share_wrong(ours.output(), peer.output()) if ours.output and peer.output else None
        if comparison.threaded:
            paired = time_pair(ours.run, peer.run, seconds * comparison.patience, time.perf_counter)
        else:
            with on_one_cpu():
                paired = time_pair(ours.run, peer.run, seconds * comparison.patience)
        yield Measurement(
            job=row.job,
            size=row.size,
            tier=tier,
            peer=name,
            peer_version=str(importlib.import_module(module).__version__)
            if peer.version is None
            else peer.version,
            unit=comparison.unit,
            rate=comparison.work / paired.ours,
            peer_rate=comparison.work / paired.peer,
            ratio=paired.ratio,
            wrong=wrong,
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--filter", action="append", metavar="GLOB", help="matches JOB or JOB/SIZE")
    parser.add_argument("--peer", action="append", metavar="MODULE", help="default: all that are installed")
    parser.add_argument("--without", action="append", default=[], metavar="MODULE", help="skip this peer")
    parser.add_argument("--isa", help="our tier (default: the best)")
    parser.add_argument("--seconds", type=float, default=0.2, help="for each job and peer")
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
        if any(fnmatch.filter(names, pattern) for pattern in args.filter or ["*"]):
            if sys.stderr.isatty():
                print(f"\r{row.job}/{row.size}\x1b[K", end="\r", file=sys.stderr, flush=True)
            for measurement in measure(row, quantkern.isa(), wanted, args.seconds):
                print(json.dumps(dataclasses.asdict(measurement)), flush=True)


if __name__ == "__main__":
    main()
