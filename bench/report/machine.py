"""The part of the page that shows the kernels of one run."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import charts
from markup import Content, Html, figure, folded, grid, join, noted, table, tag
from runs import Case, Peer, Run
from words import FAMILIES, LAYERS, case_words, variant_words

Item = TypeVar("Item")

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


def headline_cases(cases: Sequence[Case]) -> list[Case]:
    """The largest plain size of each main kernel."""
    plain = {case.series: case for case in cases}
    return [plain[name] for name in [*LAYERS, *HEADLINES] if name in plain] or list(cases[:8])


def case_cell(case: Case) -> Html:
    words = [case_words(case.kernel, case.label), "timed while disturbed" * case.disturbed]
    return noted(case.name, "; ".join(filter(None, words)))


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
    words = variant_words(sizes[0].kernel, sizes[0].variant)
    caption = f"{sizes[0].kernel}: {words}" if words else title
    return figure(caption, charts.throughput([case.size for case in sizes], series, sizes[0].unit))


def speed_table(cases: Sequence[Case]) -> Html:
    """The best tier comes first, where a phone shows it."""
    tiers = tiers_of(cases)[::-1]
    limited = any(case.limit for case in cases)
    rows: list[list[Content]] = [
        [
            case_cell(case),
            *(f"{case.tiers[tier].speed:.3g}" if tier in case.tiers else "" for tier in tiers),
            f"{case.best.speedup:.1f}",
            *[f"{case.best.speed / case.limit:.0%}" if case.limit else ""] * limited,
        ]
        for case in cases
    ]
    return table(["case", *tiers, "× scalar", *["of limit"] * limited], rows)


def layer_section(cases: Sequence[Case]) -> Html:
    plain = [case for case in cases if not case.variant] or cases
    speeds = {case.label: {case.best_tier: case.best.speed} for case in plain}
    bars = bar_figures("Best tier", speeds, "10⁹ operations/s", parity=False)
    return tag("div", tag("div", *bars), speed_table(cases), class_="beside")


def family_section(family: str, cases: Sequence[Case]) -> Html:
    variants = grouped(cases, lambda case: case.series)
    # Two sizes make no curve, nor do the shapes of layers.
    curves = [
        throughput_figure(title, sizes)
        for title, sizes in variants.items()
        if len(sizes) > 2 and sizes[0].unit == "elements"
    ]
    speedups = {
        case.name: {tier: timing.speedup for tier, timing in case.tiers.items() if tier != "scalar"}
        for case in typical(cases)
    }
    gains = bar_figures("Speed-up over scalar", speedups, "× scalar")
    title = f"{family}: {FAMILIES[family]}" if family in FAMILIES else family
    return folded(title, grid(curves), grid(gains), speed_table(cases))


def differing(peer: Peer) -> str:
    return f"{100 * peer.differing:.2g}%" if peer.differing else "none"


def legend_of(peer: Peer) -> str:
    return peer.name + (" (over 1% differ)" if peer.differing > 0.01 else "")


def peers_section(cases: Sequence[Case]) -> Html:
    ratios = {case.name: {legend_of(peer): peer.ratio for peer in case.peers} for case in typical(cases)}
    rows: list[list[Content]] = [
        [case_cell(c), f"{p.ratio:.2f}", p.name, p.versus, differing(p)] for c in cases for p in c.peers
    ]
    return join(
        [
            tag(
                "p",
                "Our speed divided by the peer's on the same job, timed in turns. "
                "Above 1, quantkern is faster.",
            ),
            grid(bar_figures("Against peers", ratios, "ours / peer")),
            folded(
                "Every size", table(["case", "ours / peer", "peer", "tier", "its outputs that differ"], rows)
            ),
        ]
    )


def others_section(cases: Sequence[Case]) -> Html:
    variants = grouped(cases, lambda case: case.series)
    headlines = [name for name in HEADLINES if name in variants] or list(variants)[:3]
    families = grouped(cases, lambda case: case.family)
    return join(
        [
            tag(
                "p",
                "Speeds are in 10⁹ elements a second. On most CPUs, 4Ki elements (4,096) fit "
                "the first cache, 64Ki the second and 1Mi the last; 64Mi come from memory. "
                "The memory limit is the speed of moving the same bytes and computing nothing.",
            ),
            grid(throughput_figure(name, variants[name]) for name in headlines),
            *(family_section(family, members) for family, members in families.items()),
        ]
    )


def kernel_sections(run: Run) -> dict[str, Html]:
    """By title. Layers come first."""
    by_kernel = grouped(run.cases.values(), lambda case: case.kernel if case.kernel in LAYERS else "")
    units = tag(
        "p",
        "10⁹ operations a second on each tier, or set of instructions. A product and its addition are two.",
    )
    sections = {
        title: join([units, layer_section(by_kernel[kernel])])
        for kernel, title in LAYERS.items()
        if kernel in by_kernel
    }
    if "" in by_kernel:
        sections["Quantizing, and the other kernels"] = others_section(by_kernel[""])
    if rivalled := [case for case in run.cases.values() if case.peers]:
        sections["Peers"] = peers_section(rivalled)
    return sections
