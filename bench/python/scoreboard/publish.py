"""Puts a scoreboard into the manual."""

from pathlib import Path

from scoreboard import chart, page
from scoreboard.board import Board, BoardError

START = "<!-- scripts/scoreboard --publish writes from here. -->\n"
END = "<!-- It writes up to here. -->\n"
CHART = "scoreboard.svg"
LEAST_RUNS = 3


def publish(board: Board, docs: Path) -> None:
    if any(len(m.ratios) < LEAST_RUNS for m in board.measurements):
        raise BoardError(f"not published: some figures are from fewer than {LEAST_RUNS} runs")
    path = docs / "scoreboard.md"
    before, _, rest = path.read_text().partition(START)
    _, end, after = rest.partition(END)
    if not end:
        raise BoardError(f"{path}: the line {START.strip()} or {END.strip()} is missing")
    chart.draw(board, docs / CHART)
    path.write_text(f"{before}{START}\n{page.markdown(board, CHART)}\n{END}{after}")
