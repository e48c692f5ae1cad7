"""The scoreboard as Markdown: a summary, the losses, and a table for each kind of job."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from scoreboard import jobs
from scoreboard.board import Board
from scoreboard.jobs import Job
from scoreboard.measurement import ONE_THREAD, OURS, Measurement
from scoreboard.wording import (
    RARE,
    escaped,
    library_title,
    peer_title,
    rate_text,
    ratio_text,
    share_text,
    spread_text,
    table,
)

Place = tuple[tuple[str, ...], str]
"""A row's labels, and a column's heading."""


@dataclass(frozen=True)
class Section:
    title: str
    jobs: Sequence[Job]
    unit: str
    sizes: str
    """What they mean."""
    labels: tuple[str, ...] = ("Job", "Size")
    place: Callable[[Job, str, str], Place] = lambda job, size, library: ((job.title, size), library)


SECTIONS = (
    Section(
        "Linear layer",
        jobs.LINEAR,
        "operations",
        "Sizes are rows × outputs × inputs.",
        ("Weights", "Library"),
        lambda job, size, library: ((job.title.partition(", ")[2], library), size),
    ),
    Section(
        "Quantizing to ggml's blocks",
        jobs.GGML_BLOCKS,
        "elements",
        "The last three columns are with importance weights.",
        ("Type",),
        lambda job, size, library: ((size,), library + ", importance" * (job is not jobs.GGML_BLOCKS[0])),
    ),
    Section(
        "int8 layers",
        jobs.LAYERS,
        "operations",
        "Sizes are rows × outputs × inputs, or kernel, image side and channels; `s2` is a stride of 2.",
    ),
    Section("Quantize and dequantize", jobs.ELEMENTWISE, "elements", "Sizes count elements."),
    Section("Calibration", jobs.CALIBRATION, "elements", "Sizes count elements, or bins for the search."),
)


def _cells(board: Board, chosen: Sequence[Job], tier: str) -> Iterator[tuple[Job, str, list[Measurement]]]:
    """Each job and size that has a peer."""
    for job in chosen:
        for size in board.sizes(job, tier):
            if found := board.at_their_best(job, tier, size):
                yield job, size, found


def _title(board: Board, section: Section, tier: str) -> str:
    return section.title if tier == board.context["supported"][-1] else f"{section.title}, held to {tier}"


def _conditions(board: Board) -> Iterator[str]:
    context, peers = board.context, [m for m in board.measurements if m.is_peer]
    runs = min((len(m.ratios) for m in board.measurements), default=0)
    machine = f"{context['cpu']} (tier {context['supported'][-1]}), {context['compiler']}"
    yield escaped(f"One thread of {machine}, {context['date'][:10]}.")
    yield "Each ratio is how many times as fast as a peer quantkern is"
    yield f"(the median of {runs} runs, ± half their range).\n" if runs > 1 else "(from one run).\n"
    if disturbed := sum(bool(m.disturbed) for m in peers):
        yield f"For {disturbed} of the {len(peers)} timings, the machine was busy or slow in some run.\n"


def _summary(board: Board) -> Iterator[str]:
    rows = []
    for tier in board.tiers():
        for section in SECTIONS:
            if fastest := [found[0] for _, _, found in _cells(board, section.jobs, tier)]:
                ratios = [m.ratio for m in fastest]
                peers = ", ".join(dict.fromkeys(escaped(peer_title(m)) for m in fastest))
                figures = map(ratio_text, (min(ratios), statistics.median(ratios), max(ratios)))
                rows.append((_title(board, section, tier), peers, *figures))
    yield from table(("Jobs", "Against the fastest peer of each", "Worst", "Median", "Best"), rows, 2)


def _losses(board: Board) -> Iterator[str]:
    rows = []
    for tier in board.tiers():
        for job in jobs.JOBS:
            lost = [m for _, _, found in _cells(board, [job], tier) for m in found if m.ratio < 1]
            for peer in dict.fromkeys(map(peer_title, lost)):
                own = [m for m in lost if peer_title(m) == peer]
                ratios = ", ".join(f"{ratio_text(m.ratio)} at {m.size}" for m in own)
                wrong = max((share for m in own if (share := board.wrong(m)) is not None), default=None)
                rows.append((job.title, tier, escaped(peer), ratios, share_text(wrong)))
    yield "## Where quantkern is slower\n"
    if rows:
        yield from table(("Job", "Tier", "Peer", "Ratio", "Its outputs that differ, at most"), rows, 4)
    else:
        yield "No peer was faster.\n"


def _figure(board: Board, m: Measurement) -> str:
    ratio, wrong = ratio_text(m.ratio), board.wrong(m)
    mark = "" if not wrong else " †" if wrong < RARE else f" ({share_text(wrong)} differ)"
    return (f"**{ratio}**" if m.ratio < 1 else ratio) + spread_text(m) + mark


def _section(board: Board, section: Section, tier: str) -> Iterator[str]:
    texts: dict[Place, str] = {}
    for job in section.jobs:
        for size in board.sizes(job, tier):
            found = board.at_their_best(job, tier, size)
            found += [m for m in board.of(job, tier) if (m.size, m.peer) == (size, ONE_THREAD)]
            if found and found[0].is_peer:
                texts[section.place(job, size, OURS)] = rate_text(found[0])
            for m in sorted(found, key=lambda m: m.library):
                texts[section.place(job, size, escaped(peer_title(m)))] = _figure(board, m)
    if texts:
        rows, columns = (list(dict.fromkeys(keys)) for keys in zip(*texts, strict=True))
        yield f"## {_title(board, section, tier)}\n"
        if tier == board.tiers()[0]:
            yield f"quantkern's own figures are 10⁹ {section.unit} a second. {section.sizes}\n"
        lines = ([*row, *(texts.get((row, column), "") for column in columns)] for row in rows)
        yield from table([*section.labels, *columns], lines, len(section.labels))


def _range(shares: Sequence[float | None]) -> str:
    known = sorted(share for share in shares if share is not None)
    return " to ".join(dict.fromkeys(map(share_text, known[:1] + known[-1:])))


def _changes(board: Board) -> Iterator[str]:
    versions = {m.library: m.peer_version for m in board.measurements if m.job.startswith("linear")}
    rows = []
    for library in dict.fromkeys(c.peer.split()[0] for c in board.changes):
        own = [c for c in board.changes if c.peer.split()[0] == library]
        title = escaped(library_title(library, versions.get(library, "")))
        rows.append((title, _range([c.by_batch for c in own]), _range([c.by_instructions for c in own])))
    if rows:
        yield "## Outputs that change\n"
        yield "The share of a linear layer's outputs whose bits change, over the types of weights.\n"
        yield from table(("Library", "With the batch size", "With the instruction set"), rows)


def markdown(board: Board, chart: str = "") -> str:
    """`chart` is the name of an image to show."""
    image = [f"![quantkern's speed over the fastest peer's, for the main jobs]({chart})\n"] if chart else []
    key = (
        "In the tables below, a loss is in bold, and † marks a peer of which under 0.1% of outputs differ.\n"
    )
    tables = (line for s in SECTIONS for tier in board.tiers() for line in _section(board, s, tier))
    return "\n".join(
        [*_conditions(board), *_summary(board), *image, *_losses(board), key, *tables, *_changes(board)]
    )
