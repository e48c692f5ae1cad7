"""The chart of the main jobs, each against its fastest peer."""

from collections.abc import Iterator
from pathlib import Path

from scoreboard.board import Board
from scoreboard.jobs import JOBS
from scoreboard.measurement import Measurement
from scoreboard.wording import peer_title, ratio_text, share_text

AHEAD, BEHIND = "#2166ac", "#e08214"
TICKS = (0.25, 0.5, 1, 2, 4, 8, 16, 32, 64)


def lines(board: Board) -> Iterator[tuple[str, Measurement | None]]:
    """Each bar's title and measurement, under a heading for each tier."""
    for tier in board.tiers():
        best = tier == board.context["supported"][-1]
        yield "Every library at its best" if best else f"Every library held to {tier}", None
        for job in JOBS:
            for size in job.charted:
                if found := board.at_their_best(job, tier, size):
                    yield f"{job.title}, {size}", found[0]


def _label(board: Board, m: Measurement) -> str:
    wrong = board.wrong(m)
    return f" {ratio_text(m.ratio)} {peer_title(m)}" + (f" ({share_text(wrong)} differ)" if wrong else "")


def draw(board: Board, path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    found = list(lines(board))
    ratios = [1.0] + [ratio for _, m in found if m for ratio in m.ratios]
    figure = Figure(figsize=(9, 1 + 0.24 * len(found)), layout="constrained")
    axes = figure.subplots()
    for y, (_, m) in enumerate(found):
        if m:
            axes.barh(y, m.ratio - 1, left=1, height=0.75, color=AHEAD if m.ratio >= 1 else BEHIND)
            axes.plot([min(m.ratios), max(m.ratios)], [y, y], color="black", linewidth=0.8)
            axes.text(max(*m.ratios, 1), y, _label(board, m), va="center", fontsize=9, parse_math=False)
    axes.set_xscale("log")
    axes.set_xticks(TICKS, [f"{tick:g}×" for tick in TICKS])
    axes.set(xlim=(min(ratios) / 1.1, max(ratios) * 2.5), ylim=(len(found) - 0.4, -0.6))
    axes.minorticks_off()
    axes.set_yticks(range(len(found)), [title for title, _ in found], fontsize=9)
    for label, (_, m) in zip(axes.get_yticklabels(), found, strict=True):
        label.set_fontweight("normal" if m else "bold")
    axes.tick_params(axis="y", length=0)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.spines[["top", "right", "left"]].set_visible(False)
    title = f"quantkern's speed over the fastest peer's, one thread, {board.context['cpu']}"
    figure.suptitle(title, parse_math=False, fontsize=11)
    axes.set_xlabel("Lines span the runs. Brackets give the share of a peer's outputs that are not exact.")
    # The same figures give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "quantkern", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None} if path.suffix == ".svg" else None)
