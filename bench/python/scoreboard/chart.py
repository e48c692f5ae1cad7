"""The README's chart: each job against its fastest exact peer, and against any faster inexact one."""

from dataclasses import dataclass
from pathlib import Path

from scoreboard.board import Board
from scoreboard.jobs import JOBS, Job
from scoreboard.measurement import Measurement
from scoreboard.table import peer_title, ratio_text

EXACT = "against the fastest peer with the same outputs"
INEXACT = "against the fastest of all, whose outputs differ"
COLORS = {EXACT: "#2166ac", INEXACT: "#e08214"}


@dataclass(frozen=True)
class Bar:
    kind: str
    measurement: Measurement


def bars(board: Board, job: Job) -> list[Bar]:
    peers = [m for m in board.of(job, job.charted) if m.does_the_job] if job.charted else []
    found: list[Bar] = []
    for m in sorted(peers, key=lambda m: m.ratio):
        if board.wrong(job, m.peer) == 0:
            return [Bar(EXACT, m), *found]
        found = found or [Bar(INEXACT, m)]
    return found


def draw(board: Board, path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    groups = [(job, found) for job in JOBS if (found := bars(board, job))]
    ratios = [1.0] + [bar.measurement.ratio for _, found in groups for bar in found]
    figure = Figure(figsize=(9, 1.3 + 0.19 * len(ratios) + 0.1 * len(groups)), layout="constrained")
    axes = figure.subplots()
    top, centers = 0.0, []
    for _, found in groups:
        for y, bar in enumerate(found):
            ratio = bar.measurement.ratio
            axes.barh(top + y, ratio - 1, left=1, height=0.85, color=COLORS[bar.kind])
            label = f" {ratio_text(ratio)} {peer_title(bar.measurement.peer)}"
            axes.text(max(ratio, 1), top + y, label, va="center", fontsize=8)
        centers.append(top + (len(found) - 1) / 2)
        top += len(found) + 0.5
    axes.set_xscale("log")
    ticks = [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024]
    axes.set_xticks(ticks, [f"{tick:g}×" for tick in ticks])
    axes.set(xlim=(min(ratios) / 1.2, max(ratios) * 4), ylim=(top - 0.5, -1))
    axes.minorticks_off()
    axes.set_yticks(centers, [f"{job.title}, {job.charted}" for job, _ in groups], fontsize=9)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(
        f"quantkern's speed over its peers', one thread, {board.context['cpu']}",
        parse_math=False,
        fontsize=11,
    )
    handles = [Patch(color=color, label=kind) for kind, color in COLORS.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    # The same figures give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "quantkern", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None} if path.suffix == ".svg" else None)
