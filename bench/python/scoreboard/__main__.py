"""Measures quantkern beside its peers, and prints the scoreboard. scripts/scoreboard sets them up first."""

import argparse
import subprocess
import sys
from pathlib import Path

import quantkern

from scoreboard.board import Board, BoardError
from scoreboard.jobs import cells
from scoreboard.measure import measure
from scoreboard.publish import publish
from scoreboard.table import markdown

ROOT = Path(__file__).resolve().parents[3]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scoreboard", description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--torch-python", type=Path, help="an interpreter that has PyTorch")
    parser.add_argument("-o", "--output", type=Path, help="default: results/scoreboard/MACHINE.json")
    parser.add_argument("--publish", action="store_true", help="rewrite the tables and the chart in docs/")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--filter", action="append", metavar="GLOB", help="only JOB or JOB/SIZE")
    action.add_argument("--show", type=Path, metavar="FILE", help="measure nothing, and use this file")
    action.add_argument("--list", action="store_true", help="print each JOB/SIZE")
    args = parser.parse_args()
    for pattern in args.filter or []:
        if not any(cells([pattern])):
            parser.error(f"no job matches {pattern!r}; --list names them")
    return args


def measure_and_save(args: argparse.Namespace) -> tuple[Board, Board]:
    """Returns what was measured now, and the whole file."""
    tier = quantkern.isa()
    new = measure(args.build, tier, args.torch_python, list(cells(args.filter or ["*"])))
    path = args.output or ROOT / "results" / "scoreboard" / f"{new.context['machine']}.json"
    whole = new
    if args.filter and path.exists():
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
        print(markdown(shown))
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
