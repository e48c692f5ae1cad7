"""What goes into the file: the names that the user gave, and all that those need."""

import functools
from dataclasses import dataclass

from lib.tiers import TIERS

from . import api, calls, drivers, families, kernels


@dataclass(frozen=True)
class Choice:
    families: list[str]  # those that are there whole, with their functions
    functions: set[str]
    kernels: set[str]
    probes: set[str]
    every_type: bool  # the functions take code types even if some of a type's kernels are left out
    tiers: list[str]


def lineage(tier: str) -> set[str]:
    """A tier runs its ancestors' kernels as far up as its vocabulary."""
    return {tier} if tier == TIERS[tier].vocabulary else {tier} | lineage(TIERS[tier].parent)


@functools.cache
def kernels_for(function: str) -> set[str]:
    """A function that takes no encoding chooses its own code types, and the table of families knows which."""
    reached = calls.kernels_of(function)
    if "qnt_encoding" in api.FUNCTIONS[function] or calls.TYPE_CHECK not in calls.reached_from([function]):
        return reached
    return reached & kernels.of_families(families.needs_of(function))


def can_run(probe: str, present: set[str]) -> bool:
    called = calls.reached_from([probe], stop_at=api.FUNCTIONS) & set(api.FUNCTIONS)
    return all(kernels_for(function) <= present for function in called)


def choose(only: set[str], tiers: set[str]) -> Choice:
    """`only` has families and functions. An empty set stands for all."""
    whole = families.with_needs(only & set(families.NAMES)) if only else set(families.NAMES)
    of_families = api.matching(families.function_globs(whole) if only else ["*"])
    named = api.with_handles(only & set(api.FUNCTIONS)) - {drivers.SELF_TEST}

    # Types are on or off for the whole file. So if a named function takes them all, the families' do too.
    every_type = calls.TYPE_CHECK in calls.reached_from(named)
    in_full = (named | of_families) - {drivers.SELF_TEST} if every_type else named
    needed = kernels.of_families(whole).union(*map(kernels_for, in_full))
    probes = {
        name
        for name in drivers.probe_names()
        if name.removeprefix("probe_") in whole or can_run(name, needed)
    }
    built = {"scalar"}.union(*map(lineage, tiers or TIERS))
    return Choice(
        families=[name for name in families.NAMES if name in whole],
        functions=named | of_families,
        kernels=needed,
        probes=probes,
        every_type=every_type,
        tiers=[name for name in TIERS if name in built],
    )
