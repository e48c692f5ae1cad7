"""How well a model's output agrees with its exact form, for mnn-activations and mnn-compare."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# Channels form a group of their own below a gap of this ratio in size, or this far below a group's largest.
GAP, SPAN = 4, 32
# A channel with fewer non-zero values may be small by chance.
LEAST_VALUES = 16


class Agreement(NamedTuple):
    cosine: float
    sqnr_db: float


def measure(exact: NDArray[Any], found: NDArray[Any]) -> Agreement:
    """Shapes must be equal, and so must values that are not finite."""
    if exact.shape != found.shape:
        return Agreement(0, -math.inf)
    finite = np.isfinite(exact) & np.isfinite(found)
    if not np.array_equal(exact[~finite], found[~finite], equal_nan=True):
        return Agreement(0, -math.inf)
    a, b = exact[finite].astype(float), found[finite].astype(float)
    if np.array_equal(a, b):
        return Agreement(1, math.inf)
    signal, noise = (a * a).sum(), ((a - b) ** 2).sum()
    if not signal:
        return Agreement(0, -math.inf)
    return Agreement((a * b).sum() / math.sqrt(signal * (b * b).sum() or 1), 10 * math.log10(signal / noise))


def by_channel(batches: list[NDArray[Any]], axis: int) -> NDArray[Any]:
    """A row for each channel, with its values from all batches."""
    return np.hstack([np.moveaxis(x, axis, 0).reshape(x.shape[axis], -1) for x in batches])


def groups_of_like_size(rows: NDArray[Any]) -> list[list[int]]:
    """Rows that are nearly all zeros, as behind a ReLU that seldom opens, have no size and join no group."""
    values = np.where(np.isfinite(rows), rows, 0).astype(float)
    counts = np.count_nonzero(values, axis=1)
    sizes = np.sqrt((values**2).sum(axis=1) / np.maximum(counts, 1))
    groups: list[list[int]] = []
    for row in np.argsort(-sizes):
        if counts[row] < max(LEAST_VALUES, rows.shape[1] / 10):
            continue
        if not groups or sizes[row] < max(sizes[groups[-1][-1]] / GAP, sizes[groups[-1][0]] / SPAN):
            groups.append([])
        groups[-1].append(int(row))
    return groups


def measure_channels(exact: list[NDArray[Any]], found: list[NDArray[Any]]) -> Iterator[tuple[Agreement, str]]:
    """Judges small channels apart from large ones, which would hide them: scores beside boxes, for example.

    Channels lie along axis 1, or along either of the last two axes of three.
    """
    pairs = [(a, b) for a, b in zip(exact, found, strict=True) if a.shape == b.shape and a.size]
    ranks = {a.ndim for a, _ in pairs}
    if len(ranks) != 1 or min(ranks) < 2:
        return
    for axis in (1, 2) if ranks == {3} else (1,):
        if len({a.shape[axis] for a, _ in pairs}) > 1:
            continue
        ours, theirs = (by_channel(list(side), axis) for side in zip(*pairs, strict=True))
        groups = groups_of_like_size(ours)
        for group in groups if len(groups) > 1 else []:
            place = f"{len(group)} channels of axis {axis}, from {min(group)} to {max(group)}"
            yield measure(ours[group], theirs[group]), place


def measure_parts(
    exact: list[NDArray[Any]], found: list[NDArray[Any]], labels: list[str]
) -> list[tuple[Agreement, str]]:
    """One output, in each labelled batch and in each group of channels."""
    return [*zip(map(measure, exact, found), labels, strict=True), *measure_channels(exact, found)]
