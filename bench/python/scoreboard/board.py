"""One machine's measurements, and the file that holds them."""

import dataclasses
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from scoreboard.jobs import Job
from scoreboard.measurement import Change, Measurement

FORMAT = "quantkern-scoreboard"
FORMAT_VERSION = 2


class BoardError(Exception):
    """A file or a request that cannot be used. The message is for the user."""


def _measurement(fields: dict[str, Any]) -> Measurement:
    """Version 1 has one run, and stores the target too."""
    fields = {"ratios": [fields["ratio"]], "disturbed": []} | fields
    fields.pop("target", None)
    fields.update(ratios=tuple(fields["ratios"]), disturbed=tuple(fields["disturbed"]))
    return Measurement(**fields)


@dataclass(frozen=True)
class Board:
    context: dict[str, Any]
    """The machine and the build, as `quantkern bench` describes them."""
    measurements: list[Measurement]
    changes: list[Change] = dataclasses.field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] != FORMAT or stored["format_version"] not in (1, FORMAT_VERSION):
                raise BoardError(f"{path}: not a scoreboard of format version 1 or {FORMAT_VERSION}")
            # Version 1 also timed a plain quantize beside other jobs, as a measure of the machine.
            kept = (fields for fields in stored["measurements"] if fields["peer"] != "xnnpack plain quantize")
            changes = [Change(**fields) for fields in stored.get("changes", [])]
            return cls(stored["context"], list(map(_measurement, kept)), changes)
        except (ValueError, KeyError, TypeError) as error:
            raise BoardError(f"{path}: not a scoreboard ({error!r})") from error

    def write(self, path: Path) -> None:
        """One line for each measurement, so that a rerun gives a short diff."""
        head = json.dumps(
            {"format": FORMAT, "format_version": FORMAT_VERSION, "context": self.context}, indent=1
        )
        lines, changes = (
            ",\n".join(json.dumps(dataclasses.asdict(item)) for item in items)
            for items in (self.measurements, self.changes)
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        partial.write_text(f'{head[:-2]},\n "measurements": [\n{lines}\n],\n "changes": [\n{changes}\n]}}\n')
        partial.replace(path)

    def updated(self, newer: Self) -> Self:
        """What was measured again loses all of its old figures, better ones included."""
        timed = {(m.job, m.size, m.tier) for m in newer.measurements}
        compared = {c.job for c in newer.changes}
        return type(self)(
            newer.context,
            [m for m in self.measurements if (m.job, m.size, m.tier) not in timed] + newer.measurements,
            [c for c in self.changes if c.job not in compared] + newer.changes,
        )

    def tiers(self) -> list[str]:
        """The best first."""
        timed = {m.tier for m in self.measurements}
        return [tier for tier in reversed(self.context["supported"]) if tier in timed]

    def of(self, job: Job, tier: str) -> list[Measurement]:
        return [m for m in self.measurements if (m.job, m.tier) == (job.name, tier)]

    def sizes(self, job: Job, tier: str) -> list[str]:
        """An older file may have more than the job has now."""
        timed = [m.size for m in self.of(job, tier)]
        return list(dict.fromkeys(size for size in (*job.sizes, *timed) if size in timed))

    def at_their_best(self, job: Job, tier: str, size: str) -> list[Measurement]:
        """Each peer's fastest way to do the job, the fastest peer first."""
        best: dict[str, Measurement] = {}
        for m in sorted(self.of(job, tier), key=lambda m: m.ratio):
            if m.size == size and m.is_peer:
                best.setdefault(m.library, m)
        return list(best.values())

    def wrong(self, m: Measurement) -> float | None:
        """If no output differed, the worst share at another size: a small input may not show a fault."""
        same = (o for o in self.measurements if (o.job, o.tier, o.peer) == (m.job, m.tier, m.peer))
        return m.wrong or max((o.wrong for o in same if o.wrong is not None), default=None)
