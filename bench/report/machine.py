"""The part of the page that shows one run."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import charts
from markup import Html, figure, folded, grid, join, table, tag
from runs import Case, Peer, Run

Item = TypeVar("Item")

FACTS = {
    "cpu": "CPU",
    "cpu_model": "Model",
    "num_cpus": "Logical CPUs",
    "supported": "Tiers",
    "unused_features": "Not used yet",
    "commit": "Commit",
    "date": "Measured",
    "compiler": "Compiler",
    "flags": "Flags",
    "input_tensor": "Values",
    "peers": "Peers",
}
HEADLINES = ["quantize_f32_i8", "dequantize_i8_f32", "minmax_f32"]
BARS_IN_A_CHART = 10


def grouped(items: Iterable[Item], key: Callable[[Item], str]) -> dict[str, list[Item]]:
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def tiers_of(cases: Iterable[Case]) -> list[str]:
    return list(dict.fromkeys(tier for case in cases for tier in case.tiers))


def typical(cases: Iterable[Case]) -> list[Case]:
    """Of a variant that was timed on 64Ki elements, that size alone."""
    variants = grouped(cases, lambda case: case.series).values()
    return [case for sizes in variants for case in [c for c in sizes if c.size == "64Ki"] or sizes]


def bar_figures(title: str, rows: dict[str, dict[str, float]], axis: str, parity: bool = True) -> list[Html]:
    labels = [label for label, row in rows.items() if row]
    names = list(dict.fromkeys(name for row in rows.values() for name in row))
    figures = []
    for start in range(0, len(labels), BARS_IN_A_CHART):
        part = labels[start : start + BARS_IN_A_CHART]
        series = {name: [rows[label].get(name) for label in part] for name in names}
        figures.append(
            figure(title + (", continued" if start else ""), charts.bars(part, series, axis, parity))
        )
    return figures


def throughput_figure(title: str, sizes: Sequence[Case]) -> Html:
    series: dict[str, list[float | None]] = {
        tier: [case.tiers[tier].speed if tier in case.tiers else None for case in sizes]
        for tier in tiers_of(sizes)
    }
    if any(case.limit for case in sizes):
        series[charts.LIMIT] = [case.limit for case in sizes]
    return figure(title, charts.throughput([case.size for case in sizes], series, sizes[0].unit))


def speed_table(cases: Sequence[Case]) -> Html:
    tiers = tiers_of(cases)
    rows = (
        [
            case.name,
            *(f"{case.tiers[tier].speed:.3g}" if tier in case.tiers else "" for tier in tiers),
            f"{case.best.speedup:.1f}",
            f"{case.best.speed / case.limit:.0%}" if case.limit else "",
        ]
        for case in cases
    )
    return table(["case", *tiers, "× scalar", "of limit"], rows)


def family_section(family: str, cases: Sequence[Case]) -> Html:
    variants = grouped(cases, lambda case: case.series)
    # Two sizes make no curve, nor do the shapes of layers.
    curves = [
        throughput_figure(title, sizes)
        for title, sizes in variants.items()
        if len(sizes) > 2 and sizes[0].unit == "elements"
    ]
    shapes = {
        case.name: {tier: timing.speed for tier, timing in case.tiers.items()}
        for case in cases
        if case.unit == "operations"
    }
    curves += bar_figures("Throughput", shapes, "10⁹ operations/s", parity=False)
    speedups = {
        case.name: {tier: timing.speedup for tier, timing in case.tiers.items() if tier != "scalar"}
        for case in typical(cases)
    }
    gains = bar_figures("Speed-up over scalar", speedups, "× scalar")
    return folded(family, grid(curves), grid(gains), speed_table(cases))


def differing(peer: Peer) -> str:
    if peer.differing is None:
        return "(its plain quantize)"
    return f"{100 * peer.differing:.2g}%" if peer.differing else "none"


def legend_of(peer: Peer) -> str:
    return peer.name + (" (over 1% differ)" if (peer.differing or 0) > 0.01 else "")


def peers_section(cases: Sequence[Case]) -> Html:
    rivalled = [case for case in cases if any(peer.differing is not None for peer in case.peers)]
    ratios = {
        case.name: {legend_of(peer): peer.ratio for peer in case.peers if peer.differing is not None}
        for case in typical(rivalled)
    }
    rows = [[c.name, p.versus, p.name, f"{p.ratio:.2f}", differing(p)] for c in cases for p in c.peers]
    if not rows:
        return join([])
    return join(
        [
            tag("h3", "Peers"),
            tag("p", "Our speed divided by the peer's, timed in turns. Above 1, quantkern is faster."),
            grid(bar_figures("Against peers", ratios, "ours / peer")),
            folded(
                "Every size", table(["case", "tier", "peer", "ours / peer", "its outputs that differ"], rows)
            ),
        ]
    )


def run_section(run: Run) -> Html:
    cases = list(run.cases.values())
    facts = [
        join([tag("dt", title), tag("dd", run.fact(key))]) for key, title in FACTS.items() if run.fact(key)
    ]
    warned = [tag("p", "Warnings: " + run.fact("warnings"), class_="warning")] if run.fact("warnings") else []
    variants = grouped(cases, lambda case: case.series)
    headlines = [name for name in HEADLINES if name in variants] or list(variants)[:3]
    families = grouped(cases, lambda case: case.family)
    return join(
        [
            tag("dl", *facts),
            *warned,
            tag("h3", "Throughput"),
            tag("p", "The memory limit is the speed of moving the same bytes and computing nothing."),
            grid(throughput_figure(name, variants[name]) for name in headlines),
            tag("h3", "Every family"),
            tag("p", "The tables give 10⁹ elements a second, or operations for layers."),
            *(family_section(family, members) for family, members in families.items()),
            peers_section(cases),
        ]
    )
