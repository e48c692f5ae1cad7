"""The whole page."""

from collections.abc import Sequence
from pathlib import Path

from history import history_section
from machine import bar_figures, grouped, run_section, typical
from markup import Html, folded, grid, join, table, tag
from runs import Case, Run

HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>quantkern benchmarks</title>
"""


def title_of(run: Run) -> str:
    return run.fact("machine") + (f" on {run.fact('input_tensor')}" if run.fact("input") else "")


def same_bits(runs: Sequence[Run], name: str) -> str:
    found = [(run.fact("input"), run.cases[name].best.digest) for run in runs if name in run.cases]
    inputs = {values for values, _ in found}
    if len(inputs) == len(found):
        return ""
    return "yes" if len(set(found)) == len(inputs) else "NO"


def family_side_by_side(runs: Sequence[Run], cases: Sequence[Case], shown: bool) -> Html:
    titles = [f"{number}. {title_of(run)}" for number, run in enumerate(runs, 1)]
    figures = []
    for unit, members in grouped(typical(cases), lambda case: case.unit).items():
        speeds = {
            case.name: {
                t: r.cases[case.name].best.speed
                for t, r in zip(titles, runs, strict=True)
                if case.name in r.cases
            }
            for case in members
        }
        figures += bar_figures("Best tier", speeds, f"10⁹ {unit}/s", parity=False)

    def cell(case: Case | None) -> str:
        return f"{case.best.speed:.3g} ({case.best_tier})" if case else ""

    rows = ([c.name, *(cell(run.cases.get(c.name)) for run in runs), same_bits(runs, c.name)] for c in cases)
    return folded(cases[0].family, grid(figures), table(["case", *titles, "same bits"], rows), shown=shown)


def side_by_side(runs: Sequence[Run]) -> Html:
    cases = {name: case for run in runs for name, case in run.cases.items()}
    shared = [case for name, case in cases.items() if sum(name in run.cases for run in runs) > 1]
    families = grouped(shared or cases.values(), lambda case: case.family).values()
    differing = sum(same_bits(runs, name) == "NO" for name in cases)
    return join(
        [
            tag(
                "p",
                "Each machine's latest run. They were timed apart, so this is no verdict on the code.",
            ),
            *(
                [tag("p", f"Cases whose bits differ between these runs: {differing}.", class_="warning")]
                if differing
                else []
            ),
            *(family_side_by_side(runs, members, index == 0) for index, members in enumerate(families)),
        ]
    )


def latest(runs: Sequence[Run]) -> Run:
    """A later run of a few cases must not push a whole one off the page."""
    most = max(len(run.cases) for run in runs)
    return [run for run in runs if 2 * len(run.cases) >= most][-1]


def machine_section(runs: Sequence[Run]) -> Html:
    return join([run_section(latest(runs)), *([history_section(runs)] if len(runs) > 1 else [])])


def render(runs: Sequence[Run]) -> str:
    machines = list(grouped(runs, lambda run: run.fact("fingerprint") + run.fact("input")).values())
    sections = [(title_of(history[-1]), machine_section(history)) for history in machines]
    if len(machines) > 1:
        sections.append(("Machines side by side", side_by_side([latest(history) for history in machines])))
    links = [tag("a", title, href=f"#part-{index}") for index, (title, _) in enumerate(sections)]
    parts = [
        join([tag("h2", title, id=f"part-{index}"), body]) for index, (title, body) in enumerate(sections)
    ]
    style = tag("style", Html(Path(__file__).with_name("style.css").read_text(encoding="utf-8")))
    body = tag(
        "body", tag("h1", "quantkern benchmarks"), tag("nav", *links if len(links) > 1 else []), *parts
    )
    return HEAD + join([style, body]).source + "\n</html>\n"
