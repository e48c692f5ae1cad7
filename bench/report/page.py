"""The whole page: the answer first, then each machine's kernels, and last how they were built."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cards import card_section, cards_side_by_side, number, ratio_table, times
from history import history_section
from machine import case_cell, grouped, headline_cases, kernel_sections
from markup import Content, Html, folded, join, noted, table, tag
from runs import Card, Case, Run

HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>quantkern benchmarks</title>
"""
FACTS = {
    "machine": "Machine",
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


@dataclass(frozen=True)
class Machine:
    title: str
    latest: Run
    card: Card | None
    history: Sequence[Run]


def by_card(runs: Sequence[Run]) -> list[list[Run]]:
    """A card of another tier, or with wrong bits, must not hide behind a later one."""

    def kind(run: Run) -> str:
        card = run.card or next((other.card for other in runs if other.card), None)
        return f"{card.tier} {card.verified}" if card else ""

    return list(grouped(runs, kind).values())


def by_machine(runs: Sequence[Run]) -> list[list[Run]]:
    """Oldest commit first in each."""
    groups = grouped(runs, lambda run: "/".join(map(run.fact, ["fingerprint", "input", "threads"]))).values()
    return [sorted(alike, key=age) for group in groups for alike in by_card(group)]


def age(run: Run) -> tuple[str, str]:
    return run.fact("commit_date") or run.fact("date"), run.fact("date")


def make_machine(runs: Sequence[Run], prefix: str) -> Machine:
    # A later run of a few cases must not push a whole one off the page.
    most = max(len(run.cases) for run in runs)
    latest = [run for run in runs if 2 * len(run.cases) >= most][-1]
    title = prefix + (latest.fact("cpu") or latest.fact("machine"))
    title += f" on {latest.fact('input_tensor')}" if latest.fact("input") else ""
    title += f" with --threads {latest.fact('threads')}" if latest.fact("threads") else ""
    card = next((run.card for run in reversed(runs) if run.card), None)
    return Machine(title, latest, card, [run for run in runs if run.cases])


def same_bits(runs: Sequence[Run], name: str) -> str:
    found = [(run.fact("input"), run.cases[name].best.digest) for run in runs if name in run.cases]
    inputs = {values for values, _ in found}
    if len(inputs) == len(found):
        return ""
    return "yes" if len(set(found)) == len(inputs) else "NO"


def family_side_by_side(machines: Sequence[Machine], cases: Sequence[Case]) -> Html:
    runs = [machine.latest for machine in machines]

    def cell(run: Run, name: str) -> Content:
        if name not in run.cases:
            return ""
        speed, base = run.cases[name].best.speed, runs[0].cases.get(name)
        ratio = f", {times(speed / base.best.speed)}" if base and run is not runs[0] else ""
        return noted(number(speed), run.cases[name].best_tier + ratio)

    rows = ([case_cell(c), *(cell(run, c.name) for run in runs), same_bits(runs, c.name)] for c in cases)
    return folded(cases[0].family, table(["case", *(m.title for m in machines), "same bits"], rows))


def cases_side_by_side(machines: Sequence[Machine], with_headlines: bool) -> Html:
    runs = [machine.latest for machine in machines]
    cases = {name: case for run in runs for name, case in run.cases.items()}
    verdicts = [same_bits(runs, name) for name in cases]
    parts = []
    if "NO" in verdicts:
        parts.append(
            tag("p", f"Cases whose bits differ between these runs: {verdicts.count('NO')}.", class_="bad")
        )
    elif "yes" in verdicts:
        parts.append(
            tag(
                "p",
                f"The bits are the same in all {verdicts.count('yes')} cases that they share.",
                class_="good",
            )
        )
    headlines = headline_cases(
        [case for name, case in cases.items() if all(name in run.cases for run in runs)]
    )
    if with_headlines and headlines:
        speeds = {case_cell(case): [run.cases[case.name].best.speed for run in runs] for case in headlines}
        parts.append(ratio_table([machine.title for machine in machines], speeds))
    shared = [case for name, case in cases.items() if sum(name in run.cases for run in runs) > 1]
    families = grouped(shared or cases.values(), lambda case: case.family).values()
    parts.append(
        tag(
            "p",
            "Kernels run on each machine's best tier, in 10⁹ elements a second, or operations for layers.",
        )
    )
    return join(
        [*parts, folded("Every kernel", *(family_side_by_side(machines, members) for members in families))]
    )


def side_by_side(machines: Sequence[Machine]) -> Html:
    cards = {machine.title: machine.card for machine in machines if machine.card}
    timed = [machine for machine in machines if machine.latest.cases]
    parts = [tag("p", "Ratios are to the first machine in each table: above 1 is faster.")]
    parts += [cards_side_by_side(cards)] if cards else []
    parts += [cases_side_by_side(timed, len(cards) < len(machines))] if len(timed) > 1 else []
    return join(parts)


def summary_without_card(run: Run) -> Html:
    cases = list(run.cases.values())
    checked = tag(
        "p",
        tag("b", "Bits verified."),
        " Before it was timed, each output equalled scalar code's.",
        class_="good",
    )
    rows = (
        [case_cell(c), noted(tag("b", number(c.best.speed)), f"10⁹ {c.unit}/s, {c.best_tier}")]
        for c in headline_cases(cases)
    )
    advice = tag("p", "These results hold no card; ", tag("code", "quantkern bench --score"), " adds one.")
    return join(
        [
            *([checked] if any("scalar" in case.tiers for case in cases) else []),
            table(["", "speed"], rows, "card"),
            *([advice] if any(case.family != "own" for case in cases) else []),
        ]
    )


def machine_section(machine: Machine, anchor: str) -> Html:
    run = machine.latest
    sections = kernel_sections(run) if run.cases else {}
    if len(machine.history) > 1:
        sections["History"] = history_section(machine.history)
    links = [tag("a", title.partition(":")[0], href=f"#{anchor}-{i}") for i, title in enumerate(sections)]
    warned = run.cases and run.fact("warnings")
    return join(
        [
            card_section(machine.card) if machine.card else summary_without_card(run),
            tag("nav", *links),
            *([tag("p", "Warnings for the kernels below: " + warned, class_="warning")] if warned else []),
            *(
                join([tag("h3", title, id=f"{anchor}-{i}"), body])
                for i, (title, body) in enumerate(sections.items())
            ),
        ]
    )


def build_details(machine: Machine) -> Html:
    facts = {title: machine.latest.fact(key) for key, title in FACTS.items()}
    listed = [join([tag("dt", title), tag("dd", fact)]) for title, fact in facts.items() if fact]
    return join([tag("h3", machine.title), tag("dl", *listed)])


def render(runs: Sequence[Run]) -> str:
    groups = by_machine(runs)
    machines = [make_machine(group, f"{i}. " * (len(groups) > 1)) for i, group in enumerate(groups, 1)]
    sections = [("Machines side by side", side_by_side(machines))] if len(machines) > 1 else []
    sections += [(m.title, machine_section(m, f"machine-{i}")) for i, m in enumerate(machines)]
    sections.append(("Build details", join(map(build_details, machines))))
    links = [tag("a", title, href=f"#part-{index}") for index, (title, _) in enumerate(sections)]
    parts = [
        join([tag("h2", title, id=f"part-{index}"), body]) for index, (title, body) in enumerate(sections)
    ]
    style = tag("style", Html(Path(__file__).with_name("style.css").read_text(encoding="utf-8")))
    body = tag(
        "body", tag("h1", "quantkern benchmarks"), tag("nav", *links[1:] if len(machines) > 1 else []), *parts
    )
    return HEAD + join([style, body]).source + "\n</html>\n"
