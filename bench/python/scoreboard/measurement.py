"""The result of timing one job beside one rival."""

from dataclasses import dataclass

# Two rivals that do not do the job, but show what the machine can do.
LIMIT = "memory limit"
YARDSTICK = "xnnpack plain quantize"

OURS = "quantkern"
ONE_THREAD = f"{OURS} on one thread"


@dataclass(frozen=True)
class Measurement:
    job: str
    size: str
    tier: str
    peer: str
    """A library, then any variant: "onnxruntime u8s8". Or LIMIT, or YARDSTICK."""
    peer_version: str
    unit: str
    rate: float
    """Ours, in units a second."""
    peer_rate: float
    ratio: float
    wrong: float | None
    """The share of the peer's outputs that differ from the exact ones, if they can be compared."""
    target: float | None = None
    """The least ratio that we aim for."""

    @property
    def does_the_job(self) -> bool:
        return self.peer not in (LIMIT, YARDSTICK)

    @property
    def misses_target(self) -> bool:
        return self.target is not None and self.ratio < self.target


@dataclass(frozen=True)
class Change:
    """The shares of one library's outputs whose bits depend on something other than their inputs."""

    job: str
    peer: str
    by_batch: float
    by_instructions: float | None
