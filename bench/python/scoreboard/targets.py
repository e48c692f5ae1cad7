"""For developers: how the AVX2 tier stands against the targets in jobs.py."""

import fnmatch
from collections.abc import Iterator

from scoreboard.board import Board
from scoreboard.jobs import AVX2, cells
from scoreboard.wording import escaped, peer_title, ratio_text, spread_text, table


def _rows(board: Board) -> Iterator[tuple[str, ...]]:
    for job, size in cells():
        timed = [m for m in board.of(job, AVX2) if m.size == size]
        for target in job.targets_at(size) if timed else []:
            name, aim = f"`{job.name}/{size}`", f"{target.ratio:g}"
            if named := [m for m in timed if fnmatch.fnmatch(m.peer, target.peer)]:
                m = min(named, key=lambda m: m.ratio)
                verdict = "met" if m.ratio >= target.ratio else "**missed**"
                yield name, escaped(peer_title(m)), ratio_text(m.ratio) + spread_text(m), aim, verdict
            else:
                yield name, f"`{target.peer}`", "", aim, "not timed"


def markdown(board: Board) -> str:
    if not (rows := list(_rows(board))):
        return f"No job with a target was timed on {AVX2}, which the targets are for: add --isa {AVX2}."
    return "\n".join(table(("Job", "Against", "Ratio", "Target", ""), rows, 2))
