"""The result of timing one job beside one rival."""

from dataclasses import dataclass

# Two rivals that are no peers: moving the job's bytes and computing nothing, and ourselves.
LIMIT = "memory limit"
OURS = "quantkern"
ONE_THREAD = f"{OURS} on one thread"


@dataclass(frozen=True)
class Measurement:
    """Of several runs, the figures are medians."""

    job: str
    size: str
    tier: str
    peer: str
    """A library, then any variant: "onnxruntime u8s8"."""
    peer_version: str
    unit: str
    rate: float
    """Ours, in units a second."""
    peer_rate: float
    ratio: float
    wrong: float | None
    """The share of the peer's outputs that differ from the exact ones, if they can be compared."""
    ratios: tuple[float, ...] = ()
    """Of each run."""
    disturbed: tuple[int, ...] = ()
    """The runs, counted from 1, in which the machine was busy or slow."""

    @property
    def library(self) -> str:
        return self.peer.split()[0]

    @property
    def is_peer(self) -> bool:
        return self.peer not in (LIMIT, ONE_THREAD)

    @property
    def spread(self) -> float | None:
        """Half the range of the runs' ratios, as a share of their median."""
        return (max(self.ratios) - min(self.ratios)) / 2 / self.ratio if len(self.ratios) > 1 else None


@dataclass(frozen=True)
class Change:
    """The shares of one library's outputs whose bits depend on something other than their inputs."""

    job: str
    peer: str
    by_batch: float
    by_instructions: float | None
