"""One machine's measurements, and the file that holds them."""

import dataclasses
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from scoreboard.jobs import JOBS, Job, Target, cells
from scoreboard.measurement import Change, Measurement

FORMAT = "quantkern-scoreboard"
FORMAT_VERSION = 1


class BoardError(Exception):
    """A file or a request that cannot be used. The message is for the user."""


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
            if (stored["format"], stored["format_version"]) != (FORMAT, FORMAT_VERSION):
                raise BoardError(f"{path}: not a scoreboard of format version {FORMAT_VERSION}")
            measurements = [Measurement(**fields) for fields in stored["measurements"]]
            return cls(
                stored["context"], measurements, [Change(**fields) for fields in stored.get("changes", [])]
            )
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
        """A job and size that was measured again loses all of its old figures, better ones included."""
        measurements = [m for job, size in cells() for m in newer.of(job, size) or self.of(job, size)]
        changes = [c for job in JOBS for c in newer.changes_of(job) or self.changes_of(job)]
        return type(self)(newer.context, measurements, changes)

    def changes_of(self, job: Job) -> list[Change]:
        return [c for c in self.changes if c.job == job.name]

    def of(self, job: Job, size: str | None = None) -> list[Measurement]:
        return [m for m in self.measurements if m.job == job.name and size in (None, m.size)]

    def wrong(self, job: Job, peer: str) -> float | None:
        """The worst share at any size, since small inputs often hold no value that shows a fault."""
        return max((m.wrong for m in self.of(job) if m.peer == peer and m.wrong is not None), default=None)

    def unmeasured(self) -> Iterator[tuple[Job, str, Target]]:
        """The targets whose peer is absent, among the jobs and sizes that were run."""
        for job in JOBS:
            for target in job.targets:
                for size in target.sizes:
                    found = self.of(job, size)
                    if found and not any(target.names(m.peer) for m in found):
                        yield job, size, target
