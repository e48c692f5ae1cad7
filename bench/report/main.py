"""The command behind scripts/report."""

import argparse
import os
import sys
from pathlib import Path

from page import render
from runs import BadResults, read_runs

RESULTS = Path(__file__).resolve().parents[2] / "results"


def save(path: Path, text: str) -> None:
    """Writes beside the target and renames, so that a failure harms no old page."""
    if path.exists() and not path.is_file():
        path.write_text(text, encoding="utf-8")
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_text(text, encoding="utf-8")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="report")
    parser.add_argument("paths", nargs="*", type=Path, default=[RESULTS], metavar="FILE or FOLDER")
    parser.add_argument("-o", "--output", type=Path, default=RESULTS / "report.html", metavar="PAGE.html")
    options = parser.parse_args()
    if options.output.suffix == ".json":
        parser.error(f"{options.output} looks like a results file; the page is HTML")
    try:
        save(options.output, render(read_runs(options.paths)))
    except BadResults as error:
        problem = str(error)
    except OSError as error:
        problem = f"{options.output}: {error.strerror}"
    else:
        print(options.output)
        return 0
    print("report:", "".join(c if c.isprintable() else ascii(c)[1:-1] for c in problem), file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
