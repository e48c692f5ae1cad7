"""The histogram methods, written straight from their definitions."""

import math

import numpy as np


def bin_values(x):
    """What each finite value's bin stands for."""
    x = np.asarray(x, np.float32)
    x = x[np.isfinite(x)]
    return x, np.clip((x.view(np.uint32) & 0xFFFFF000).view(np.float32), x.min(), x.max())


def within(x, threshold):
    return tuple(np.clip(np.float32([-threshold, threshold]), x.min(), x.max()))


def percentile(x, p, symmetric):
    x, v = bin_values(x)
    n = x.size
    if symmetric:
        k = -(-n * round(p * 10**6) // 10**8)
        found = within(x, np.abs(x).max() if k == n else np.sort(np.abs(v))[k - 1])
    else:
        v = np.sort(v)
        v[0], v[-1] = x.min(), x.max()
        found = tuple(v[int(q / 100 * (n - 1) + 0.5)] for q in (100 - p, p))
    return found if any(found) else (x.min(), x.max())


def divergence(counts, kept, levels):
    p = counts[:kept].copy()
    p[-1] += counts[kept:].sum()
    group = np.arange(kept) * levels // kept
    totals = np.maximum(np.bincount(group, counts[:kept]), 1)
    q = (totals / np.maximum(np.bincount(group, p > 0), 1))[group]
    return math.fsum(p[p > 0] * np.log(p[p > 0] / q[p > 0]))


def entropy(x, bits, symmetric, bins):
    x, v = bin_values(x)
    a = float(np.abs(x).max())
    levels = 2**bits if not symmetric and (x.min() >= 0 or x.max() <= 0) else 2 ** (bits - 1)
    if levels >= bins or a == 0:
        return within(x, a)
    index = np.minimum(np.abs(v[x != 0]).astype(np.float64) / a * bins, bins - 1).astype(int)
    counts = np.bincount(index, minlength=bins).astype(np.float64)
    best = min(range(bins, levels - 1, -1), key=lambda kept: divergence(counts, kept, levels))
    return within(x, best * a / bins)


def exact(x, p, outward):
    x = np.asarray(x, np.float64 if outward else np.float32)
    v = np.sort(x[np.isfinite(x)])
    n = v.size
    if outward:
        ranks = math.floor(n * ((100 - p) / 100)), math.ceil(n * (p / 100))
    else:
        ranks = (int(float(np.float32(q) / np.float32(100) * np.float32(n - 1)) + 0.5) for q in (100 - p, p))
    return tuple(v[min(rank, n - 1)] for rank in ranks)
