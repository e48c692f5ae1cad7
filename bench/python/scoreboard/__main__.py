"""Measures quantkern beside its peers, and prints the scoreboard. scripts/scoreboard sets them up first."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import quantkern

from scoreboard import page, targets
from scoreboard.board import Board, BoardError
from scoreboard.jobs import AVX2, Cell, cells
from scoreboard.measure import measure
from scoreboard.publish import LEAST_RUNS, publish

ROOT = Path(__file__).resolve().parents[3]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scoreboard", description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--torch-python", type=Path, help="an interpreter that has PyTorch")
    parser.add_argument("-o", "--output", type=Path, help="default: results/scoreboard/MACHINE.json")
    parser.add_argument("--publish", action="store_true", help="rewrite the tables and the chart in docs/")
    parser.add_argument("--targets", action="store_true", help="print the targets in place of the tables")
    parser.add_argument("--runs", type=int, default=LEAST_RUNS, help="figures are medians of this many")
    parser.add_argument("--isa", choices=quantkern.supported_isas(), help="hold every side to this tier")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--filter", action="append", metavar="GLOB", help="only JOB or JOB/SIZE")
    action.add_argument("--show", type=Path, metavar="FILE", help="measure nothing, and use this file")
    action.add_argument("--list", action="store_true", help="print each JOB/SIZE")
    args = parser.parse_args()
    for pattern in args.filter or []:
        if not any(cells([pattern])):
            parser.error(f"no job matches {pattern!r}; --list names them")
    if args.runs < (LEAST_RUNS if args.publish else 1):
        parser.error(f"--runs must be at least 1, and at least {LEAST_RUNS} with --publish")
    return args


def chosen_work(patterns: list[str], tier: str | None, supported: list[str]) -> dict[str, list[Cell]]:
    """The jobs of each tier."""
    work = {tier or supported[-1]: list(cells(patterns))}
    if not tier and AVX2 in supported[:-1] and (again := [c for c in cells(patterns) if c[0].on_avx2]):
        work[AVX2] = again
    return work


def measure_and_save(args: argparse.Namespace) -> tuple[Board, Board]:
    """Returns what was measured now, and the whole file."""
    tier = args.isa or (quantkern.isa() if os.environ.get("QUANTKERN_ISA") else None)
    os.environ.pop("QUANTKERN_ISA", None)  # each process is told its tier
    os.environ["QUANTKERN_BUILD"] = str(args.build.resolve())
    work = chosen_work(args.filter or ["*"], tier, quantkern.supported_isas())
    new = measure(args.build, args.torch_python, work, args.runs)
    path = args.output or ROOT / "results" / "scoreboard" / f"{new.context['machine']}.json"
    whole = new
    if (args.filter or tier) and path.exists():
        old = Board.read(path)
        if old.context.get("fingerprint") != new.context["fingerprint"]:
            raise BoardError(f"{path} is from another machine, so part of it cannot be replaced")
        whole = old.updated(new)
    whole.write(path)
    print(f"== figures: {path}", file=sys.stderr)
    return new, whole


def main() -> int:
    args = parse_arguments()
    if args.list:
        print("\n".join(f"{job.name}/{size}" for job, size in cells()))
        return 0
    try:
        shown, whole = (Board.read(args.show),) * 2 if args.show else measure_and_save(args)
        print((targets if args.targets else page).markdown(shown))
        if args.publish:
            publish(whole, ROOT / "docs")
    except subprocess.CalledProcessError as error:
        print(f"scoreboard: {error.cmd[0]} failed with status {error.returncode}", file=sys.stderr)
        return 2
    except (BoardError, OSError) as error:
        print(f"scoreboard: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
