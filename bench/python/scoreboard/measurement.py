"""The result of timing one job beside one peer."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measurement:
    job: str
    size: str
    tier: str
    peer: str
    peer_version: str
    unit: str
    rate: float
    """Ours, in units a second."""
    peer_rate: float
    ratio: float
    wrong: float | None
    """The share of the peer's outputs that differ from the exact ones, if they can be compared."""
