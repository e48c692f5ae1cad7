"""The part of the page that follows one machine over time."""

from collections.abc import Callable, Iterable, Sequence
from statistics import geometric_mean

import charts
from machine import grouped
from markup import Html, figure, folded, grid, join, table, tag
from runs import Case, Run

Trend = list[float | None]
LINES_IN_A_CHART = 6


def trend(runs: Sequence[Run], name: str, measure: Callable[[Case], float | None]) -> Trend:
    """Against the first run that has the case, so that slow creep adds up."""
    values = [measure(run.cases[name]) if name in run.cases else None for run in runs]
    first = next((value for value in values if value), 1)
    return [value / first if value else None for value in values]


def speed_trend(runs: Sequence[Run], latest: Case) -> Trend:
    tier = latest.best_tier
    return trend(runs, latest.name, lambda case: case.tiers[tier].speed if tier in case.tiers else None)


def mean_trend(trends: Iterable[Trend]) -> Trend:
    columns = ([value for value in column if value] for column in zip(*trends, strict=True))
    return [geometric_mean(values) if values else None for values in columns]


def changed_bits(runs: Sequence[Run]) -> list[int]:
    """For each run, the cases whose output differs from the last time they were seen."""
    seen: dict[str, str] = {}
    counts = []
    for run in runs:
        digests = {name: case.best.digest for name, case in run.cases.items()}
        counts.append(sum(seen.get(name, digest) != digest for name, digest in digests.items()))
        seen |= digests
    return counts


def history_section(runs: Sequence[Run]) -> Html:
    cases = {name: case for run in runs for name, case in run.cases.items()}
    trends = {name: speed_trend(runs, case) for name, case in cases.items()}
    limit = mean_trend(trend(runs, name, lambda case: case.limit) for name in cases)
    commits = [run.fact("commit")[:7] + "+" * run.fact("commit").endswith("-dirty") for run in runs]

    def chart(title: str, series: dict[str, Trend]) -> Html:
        return figure(title, charts.history(commits, series | ({charts.LIMIT: limit} if any(limit) else {})))

    by_family = grouped(cases.values(), lambda case: case.family)
    means = [
        (family, mean_trend(trends[case.name] for case in members)) for family, members in by_family.items()
    ]
    figures = [
        chart("Families" + (", continued" if start else ""), dict(means[start : start + LINES_IN_A_CHART]))
        for start in range(0, len(means), LINES_IN_A_CHART)
    ]
    worst = sorted(runs[-1].cases, key=lambda name: trends[name][-1] or 1)[:LINES_IN_A_CHART]
    figures.append(chart("The cases that gained least", {name: trends[name] for name in worst}))
    rows = (
        [run.fact("commit"), run.fact("date"), run.fact("compiler"), str(changed), run.fact("warnings")]
        for run, changed in zip(runs, changed_bits(runs), strict=True)
    )
    return join(
        [
            tag(
                "p",
                "The best tier's speed against the first run; a family is the geometric mean of its cases. "
                "The memory limit runs no quantkern code: where it moves, the machine has moved.",
            ),
            grid(figures),
            folded(
                f"{len(runs)} runs",
                table(["commit", "measured", "compiler", "changed bits", "warnings"], rows),
            ),
        ]
    )
