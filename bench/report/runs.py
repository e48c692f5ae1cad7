"""Reads results files and cards. docs/benchmarks.md describes them."""

import json
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

FORMAT = "quantkern-results"
CARD_FORMAT = "quantkern-score"
VERSION = 1


class BadResults(Exception):
    pass


class OtherFormat(BadResults):
    pass


@dataclass(frozen=True)
class Timing:
    speed: float
    """In 10^9 elements or operations a second."""
    speedup: float
    digest: str


@dataclass(frozen=True)
class Peer:
    name: str
    versus: str
    ratio: float
    differing: float


@dataclass
class Case:
    """One kernel at one size."""

    family: str
    kernel: str
    label: str
    unit: str
    tiers: dict[str, Timing] = field(default_factory=dict)
    peers: list[Peer] = field(default_factory=list)
    limit: float | None = None
    disturbed: bool = False

    @property
    def name(self) -> str:
        return f"{self.kernel}/{self.label}"

    @property
    def size(self) -> str:
        return self.label.partition(":")[0]

    @property
    def variant(self) -> str:
        return self.label.partition(":")[2]

    @property
    def series(self) -> str:
        """What the sizes of one variant share."""
        return f"{self.kernel} {self.variant}".strip()

    @property
    def best_tier(self) -> str:
        return next(reversed(self.tiers))

    @property
    def best(self) -> Timing:
        return self.tiers[self.best_tier]


@dataclass(frozen=True)
class Row:
    """Of a card. Each list is for one thread, then for all cores."""

    title: str
    unit: str
    limit: str
    speeds: list[float]
    shares: list[float]


@dataclass(frozen=True)
class Card:
    rows_version: float
    tier: str
    threads: int
    verified: bool
    warnings: list[str]
    rows: dict[str, Row]


@dataclass(frozen=True)
class Run:
    context: dict[str, Any]
    cases: dict[str, Case]
    card: Card | None

    def fact(self, key: str) -> str:
        """A field of the context as one line of text, whatever the file holds there."""
        value = self.context.get(key, "")
        if isinstance(value, dict):
            value = [f"{name} {item}" for name, item in value.items()]
        return printable(", ".join(map(str, value)) if isinstance(value, list) else str(value))


def printable(value: str) -> str:
    return "".join(c if c.isprintable() else "\ufffd" for c in value[:400])


def text(record: Any, key: str) -> str:
    value = record.get(key) if isinstance(record, dict) else None
    if not isinstance(value, str) or not value:
        raise BadResults(f'"{key}" should be some text')
    return printable(value)


def figure(record: Any, key: str, least: float = 1e-30) -> float:
    value = record.get(key) if isinstance(record, dict) else None
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value < 1e30:
        raise BadResults(f'"{key}" should be a positive number')
    return value


def add_row(cases: dict[str, Case], row: Any) -> None:
    parts = text(row, "name").split("/")
    if len(parts) < 3:
        raise BadResults('"name" should be kernel/tier/size')
    unit = "operations" if "unit" in row else "elements"
    case = Case(text(row, "family"), parts[0], parts[2], unit)
    case = cases.setdefault(case.name, case)
    speed = figure(row, "items_per_second") / 1e9
    if "peer" in row:
        if "differing" in row:  # a yardstick has none, since it does another job
            differing = figure(row, "differing", least=0)
            case.peers.append(Peer(parts[1], text(row, "versus"), figure(row, "ratio"), differing))
        return
    if parts[1] in case.tiers:
        raise BadResults("an earlier row has the same name")
    case.tiers[parts[1]] = Timing(speed, figure(row, "speedup"), text(row, "digest"))
    case.disturbed |= row.get("disturbed") is True
    if "limit_share" in row:
        case.limit = speed / figure(row, "limit_share")


def check_version(record: dict[str, Any]) -> None:
    version = record.get("format_version")
    if not isinstance(version, int) or version < 1:
        raise BadResults('damaged: "format_version" should be a positive integer')
    if version > VERSION:
        raise BadResults(f"format version {version} is newer than this release reads ({VERSION})")


def parse_card_row(row: Any) -> Row:
    words = text(row, "title"), text(row, "unit"), text(row, "limit")
    columns = [row.get("one_thread"), row.get("all_cores")]
    return Row(*words, [figure(c, "speed") for c in columns], [figure(c, "limit_share") for c in columns])


def parse_card(card: Any) -> Card:
    if not isinstance(card, dict) or not all(isinstance(card.get(key), list) for key in ("rows", "warnings")):
        raise BadResults('damaged card: it should have the lists "rows" and "warnings"')
    check_version(card)
    try:
        return Card(
            figure(card, "rows_version"),
            text(card, "tier"),
            int(figure(card, "threads")),
            card.get("verified") is True,
            [printable(str(warning)) for warning in card["warnings"]],
            {text(row, "name"): parse_card_row(row) for row in card["rows"]},
        )
    except BadResults as error:
        raise BadResults(f"damaged card: {error}") from None


def parse(document: Any) -> Run:
    if isinstance(document, dict) and document.get("format") == CARD_FORMAT:
        # A card's threads are not those of bench --threads.
        facts = {key: value for key, value in document.items() if key != "threads"}
        document = {"context": facts | {"format": FORMAT}, "score": document, "benchmarks": []}
    context = document.get("context") if isinstance(document, dict) else None
    if not isinstance(context, dict) or context.get("format") != FORMAT:
        raise OtherFormat("not a results file of 'quantkern bench' or 'quantkern score'")
    check_version(context)
    rows = document.get("benchmarks")
    if not isinstance(rows, list):
        raise BadResults('damaged: the list "benchmarks" is missing')
    cases: dict[str, Case] = {}
    place = "context"
    try:
        for key in ("machine", "fingerprint", "date", "commit"):
            text(context, key)
        for number, row in enumerate(rows, 1):
            place = f"row {number}"
            add_row(cases, row)
    except BadResults as error:
        raise BadResults(f"damaged {place}: {error}") from None
    card = parse_card(document["score"]) if "score" in document else None
    return Run(context, {name: case for name, case in cases.items() if case.tiers}, card)


def read_run(path: Path) -> Run:
    try:
        return parse(json.loads(path.read_bytes()))
    except OSError as error:
        raise BadResults(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise BadResults(f"{path}: damaged, or not a results file: {error}") from None
    except BadResults as error:
        raise type(error)(f"{path}: {error}") from None


def read_folder(folder: Path) -> list[Run]:
    runs = []
    for path in sorted(folder.rglob("*.json")):
        try:
            runs.append(read_run(path))
        except OtherFormat as error:
            print(f"report: skipped {printable(str(error))}", file=sys.stderr)
    if not runs:
        raise BadResults(f"{folder}: holds no results files")
    return runs


def read_runs(paths: Iterable[Path]) -> list[Run]:
    """In the order given, and each run once."""
    runs: list[Run] = []
    for path in paths:
        runs += [run for run in (read_folder(path) if path.is_dir() else [read_run(path)]) if run not in runs]
    return runs
