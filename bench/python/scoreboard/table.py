"""The scoreboard as Markdown."""

import math
from collections.abc import Iterator

from scoreboard.board import Board
from scoreboard.jobs import JOBS, Job
from scoreboard.measurement import LIMIT, Measurement

LIBRARIES = {
    "executorch": "XNNPACK of ExecuTorch",
    "fbgemm": "FBGEMM",
    "numpy": "NumPy",
    "onednn": "oneDNN",
    "onnxruntime": "ONNX Runtime",
    "torch": "PyTorch",
    "xnnpack": "XNNPACK",
}


def peer_title(peer: str) -> str:
    library, space, variant = peer.partition(" ")
    return LIBRARIES.get(library, library) + space + variant


def ratio_text(ratio: float) -> str:
    """Rounded down, so that a miss never prints as its target."""
    digits = 2 if ratio < 10 else 1 if ratio < 100 else 0
    return f"{math.floor(ratio * 10**digits + 1e-9) / 10**digits:.{digits}f}×"


def share_text(share: float | None) -> str:
    if share is None:
        return ""
    if share == 0:
        return "none"
    return f"{100 * share:.3g}%" if share >= 0.001 else f"1 in {float(f'{1 / share:.2g}'):,.0f}"


def _cell(m: Measurement | None) -> str:
    if m is None:
        return ""
    text = f"{math.floor(100 * m.ratio + 1e-9)}%" if m.peer == LIMIT else ratio_text(m.ratio)
    if m.target is None:
        return text
    target = f"{m.target:.0%}" if m.peer == LIMIT else f"{m.target:g}"
    return f"**{text} (misses {target})**" if m.misses_target else f"{text} ({target})"


def _row(*columns: str) -> str:
    return "| " + " | ".join(columns) + " |"


def _job_table(board: Board, job: Job) -> Iterator[str]:
    found = board.of(job)
    sizes = [size for size in job.sizes if board.of(job, size)]
    yield f"### {job.title} (`{job.name}`)\n"
    yield _row("", *sizes, "Outputs that differ")
    yield _row("---", *["---:"] * (len(sizes) + 1))
    scale, prefix = (1e9, "10⁹ ") if found[0].rate >= 1e6 else (1, "")
    rates = [f"{float(f'{board.of(job, size)[0].rate / scale:.3g}'):g}" for size in sizes]
    yield _row(f"{prefix}{found[0].unit} a second", *rates, "")
    for peer in dict.fromkeys(m.peer for m in found):
        by_size = {m.size: m for m in found if m.peer == peer}
        title = "share of the memory limit" if peer == LIMIT else f"against {peer_title(peer)}"
        yield _row(title, *(_cell(by_size.get(size)) for size in sizes), share_text(board.wrong(job, peer)))
    yield ""


def _changes_table(board: Board) -> Iterator[str]:
    if board.changes:
        yield "### Outputs that change\n"
        yield _row("Job", "Library", "With the batch", "With the instruction set")
        yield _row("---", "---", "---:", "---:")
        for c in board.changes:
            yield _row(
                f"`{c.job}`", peer_title(c.peer), share_text(c.by_batch), share_text(c.by_instructions)
            )
        yield ""


def _listed(heading: str, items: list[str]) -> Iterator[str]:
    if items:
        yield from (f"{heading}:\n", *(f"- {item}" for item in items), "")


def _summary(board: Board) -> Iterator[str]:
    context = board.context
    tiers = ", ".join(sorted({m.tier for m in board.measurements}))
    yield f"{context['cpu']}, one thread, tier {tiers}, {context['compiler']}, {context['date'][:10]}."
    versions = {peer_title(m.peer.split()[0]): m.peer_version for m in board.measurements if m.peer_version}
    yield "Peers: " + ", ".join(f"{name} {version}" for name, version in sorted(versions.items())) + ".\n"

    aimed = [m for m in board.measurements if m.target is not None]
    missed = [m for m in aimed if m.misses_target]
    yield f"{len(aimed) - len(missed)} of {len(aimed)} targets are met.\n"
    behind = [m for job in JOBS for m in board.of(job) if m.ratio < 1 and board.wrong(job, m.peer) == 0]
    for heading, found in (("Missed", missed), ("Behind a peer whose outputs were all exact", behind)):
        yield from _listed(heading, [f"`{m.job}/{m.size}`, {peer_title(m.peer)}: {_cell(m)}" for m in found])
    absent = [f"`{job.name}/{size}`, {peer_title(target.peer)}" for job, size, target in board.unmeasured()]
    yield from _listed("Targets that could not be measured", absent)


def markdown(board: Board) -> str:
    tables = (line for job in JOBS if board.of(job) for line in _job_table(board, job))
    return "\n".join([*_summary(board), *tables, *_changes_table(board)])
