"""Which kernels run. The tier changes speed, never results."""

import itertools

from quantkern import _native


def isa() -> str:
    """The tier in use, such as "avx2": the one that QUANTKERN_ISA names, or else the best for this CPU."""
    return _native.isa()


def supported_isas() -> list[str]:
    """The tiers that this CPU can run, from "scalar" to the best."""
    return list(iter(map(_native.supported_isa, itertools.count()).__next__, None))


def set_isa(tier: str | None) -> None:
    """Switches the whole process to a tier. None goes back to the first choice."""
    _native.set_isa(tier)


def self_test() -> None:
    """Compares every supported tier with known answers, in milliseconds.

    Raises RuntimeError if one differs, or if this thread flushes subnormals or rounds in another way, as
    after torch.set_flush_denormal(True).
    """
    _native.self_test()
