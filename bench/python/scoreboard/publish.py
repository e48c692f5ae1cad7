"""Puts a scoreboard into the manual."""

from pathlib import Path

from scoreboard import chart, table
from scoreboard.board import Board, BoardError

MARKER = "<!-- scripts/scoreboard --publish writes everything below. -->\n"


def publish(board: Board, docs: Path) -> None:
    page = docs / "scoreboard.md"
    introduction, marker, _ = page.read_text().partition(MARKER)
    if not marker:
        raise BoardError(f"{page}: the line {MARKER.strip()} is missing")
    chart.draw(board, docs / "scoreboard.svg")
    image = "![Each job's speed over its fastest peers'](scoreboard.svg)"
    page.write_text(f"{introduction}{MARKER}\n{image}\n\n{table.markdown(board)}")
