"""Charts as SVG, narrow enough for a phone."""

import io
import math
import runpy
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

WIDTH = 3.7
MARGIN = 0.12
GAP = "\N{NO-BREAK SPACE}"
LIMIT = "memory limit"
# Okabe and Ito's palette, which most colour-blind readers can tell apart.
PALETTE = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#777777"]
TIERS = runpy.run_path(str(Path(__file__).resolve().parents[2] / "scripts/lib/tiers.py"))["TIERS"]

Series = Mapping[str, Sequence[float | None]]

mpl.rcParams.update(
    {
        "svg.fonttype": "none",
        "svg.hashsalt": "quantkern",
        "text.parse_math": False,
        "font.size": 8,
        "font.sans-serif": ["DejaVu Sans", "Verdana"],
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#e4e4e4",
    }
)
# The browser draws the text, with fonts of its own.
warnings.filterwarnings("ignore", message="Glyph .* missing")


def shorten(name: str, length: int) -> str:
    return name if len(name) <= length else name[: length // 3] + "…" + name[length // 3 + 1 - length :]


def colour(name: str, index: int) -> str:
    """A tier has the same colour in every chart, and scalar is grey."""
    if name in TIERS:
        siblings = [tier.name for tier in TIERS.values() if tier.arch == TIERS[name].arch]
        index = -1 if name == "scalar" else siblings.index(name)
    return PALETTE[index % len(PALETTE)]


class Chart:
    """Sizes are in inches, and set by hand because an automatic layout takes three times as long."""

    def __init__(self, names: Sequence[str], height: float, left: float, bottom: float) -> None:
        self.names = [shorten(name, 48) for name in names]
        widest = max(map(len, self.names), default=0)
        self.columns = max(1, int(WIDTH / (0.45 + 0.066 * widest)))
        total = height + bottom + MARGIN + 0.17 * math.ceil(len(names) / self.columns)
        self.figure = Figure(figsize=(WIDTH, total))
        box = (left / WIDTH, bottom / total, (WIDTH - left - MARGIN) / WIDTH, height / total)
        self.axes: Axes = self.figure.add_axes(box)
        self.handles: list[Artist] = []

    def svg(self) -> bytes:
        style = {
            "frameon": False,
            "borderpad": 0,
            "columnspacing": 1,
            "labelspacing": 0.4,
            "handlelength": 1.6,
        }
        legend = self.figure.legend(
            self.handles, ["-"] * len(self.names), loc="upper left", ncols=self.columns, **style
        )
        # Set afterwards, because a legend drops names that start with an underscore.
        for label, name in zip(legend.get_texts(), self.names, strict=True):
            label.set_text(name)
        output = io.BytesIO()
        self.figure.savefig(
            output, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
        )
        return output.getvalue()


def plot(chart: Chart, series: Series) -> None:
    for index, (name, values) in enumerate(series.items()):
        known = [(x, value) for x, value in enumerate(values) if value is not None]
        (line,) = chart.axes.plot([x for x, _ in known], [y for _, y in known], linewidth=1.5, markersize=3.5)
        if name == LIMIT:
            line.set(color="black", linestyle="--", linewidth=1, marker="_")
        else:
            line.set(color=colour(name, index), marker="os^"[index // len(PALETTE) % 3])
        chart.handles.append(line)
    chart.axes.grid(axis="y")


def throughput(sizes: Sequence[str], series: Series, unit: str) -> bytes:
    slanted = sum(map(len, sizes)) > 30
    chart = Chart(list(series), 1.5, 0.55, 0.8 if slanted else 0.3)
    plot(chart, series)
    labels = [shorten(size, 18) for size in sizes]
    chart.axes.set_xticks(
        range(len(sizes)), labels, rotation=35 * slanted, ha="right" if slanted else "center"
    )
    chart.axes.set(ylabel=f"10⁹ {unit}/s", ylim=(0, None), xlim=(-0.4, len(sizes) - 0.6))
    return chart.svg()


def history(commits: Sequence[str], series: Series) -> bytes:
    chart = Chart(list(series), 1.8, 0.62, 0.62)
    plot(chart, series)
    ticks = range(len(commits) - 1, -1, -math.ceil(len(commits) / 8))
    chart.axes.set_xticks(ticks, [shorten(commits[i], 12) for i in ticks], rotation=35, ha="right")
    chart.axes.axhline(1, color="#999999", linewidth=0.8, zorder=1)
    low, high = chart.axes.get_ylim()
    chart.axes.set(ylabel="speed / first run's", ylim=(min(low, 0.9), max(high, 1.1)))
    return chart.svg()


def bars(labels: Sequence[str], series: Series, title: str, parity: bool = True) -> bytes:
    """Each label stands above its bars, which leaves the whole width to both."""
    counts = [sum(values[i] is not None for values in series.values()) for i in range(len(labels))]
    tops = [sum(counts[:i]) + 2.1 * i for i in range(len(labels) + 1)]
    present = [name for name, values in series.items() if any(values)]
    chart = Chart(present, 0.115 * tops[-1], MARGIN, 0.42)
    filled = [0] * len(labels)
    for index, (name, values) in enumerate(series.items()):
        known = [(i, value) for i, value in enumerate(values) if value is not None]
        if name not in present:
            continue
        places = [tops[i] + 2.0 + filled[i] for i, _ in known]
        chart.axes.barh(places, [value for _, value in known], height=0.85, color=colour(name, index))
        chart.handles.append(Patch(color=colour(name, index)))
        for place, (i, value) in zip(places, known, strict=True):
            chart.axes.text(value, place, f"{GAP}{value:.3g}", va="center", fontsize=7)
            filled[i] += 1
    for top, label in zip(tops, labels, strict=False):
        chart.axes.text(0, top + 1.05, GAP + shorten(label, 52), va="baseline")
    if parity:
        chart.axes.axvline(1, color="#999999", linewidth=0.8, linestyle=":", zorder=0)
    chart.axes.margins(x=0.13)
    chart.axes.set(xlabel=title, yticks=[], ylim=(tops[-1] - 0.2, 0))
    return chart.svg()
