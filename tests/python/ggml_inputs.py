"""Matrices and importance weights that reach every branch of ggml's searches, and that its scales can hold.

RandomState's streams never change, so digests of what comes of them can be committed.
"""

import numpy as np

COLUMNS = 768


def _by_group(rng, shape, values):
    """One of the values for each 16 columns."""
    return np.repeat(rng.choice(values, (shape[0], shape[1] // 16)), 16, axis=1)


def matrices(rows, seed=0):
    rng = np.random.RandomState(seed)
    shape = (rows, COLUMNS)

    def normal():
        return rng.standard_normal(shape)

    def share(fraction):
        return rng.random_sample(shape) < fraction

    def row_sizes(least, most):
        return np.ldexp(1.0, np.linspace(least, most, rows).astype(int))[:, None]

    centres = np.repeat(rng.standard_normal((rows, COLUMNS // 32)), 32, axis=1)
    kinds = {
        "normal": normal() / 32,
        "heavy tails": normal() / (abs(normal()) + 0.01) / 32,
        "positive": abs(normal()),
        "negative": -abs(normal()),
        "far from zero": normal() / 16 + 3 * centres,
        "constant": centres,
        "nearly constant": centres * (1 + rng.randint(-2, 3, shape) * row_sizes(-23, -8)),
        "zeros": rng.choice([0.0, -0.0], shape),
        "after relu": np.where(share(0.5), abs(normal()), rng.choice([0.0, -0.0], shape)),
        "sparse": normal() * share(0.06),
        "sparse over dust": normal() * np.where(share(0.06), 1, row_sizes(-30, -8)),
        "uneven groups": normal() * _by_group(rng, shape, [0, 1e-20, 1e-4, 0.01, 1, 1]),
        "ties": rng.randint(-32, 33, shape) / 2,
        "two values": rng.choice([-1.0, 1.0], shape),
        "any magnitude": np.ldexp(normal(), rng.randint(-60, 8, shape)),
        "small": normal() * row_sizes(-30, -10),
        "tiny": normal() * row_sizes(-80, -40),
        "subnormal": normal() * row_sizes(-149, -118),
        "large": normal() * row_sizes(4, 12),
    }
    return {name: x.astype(np.float32) for name, x in kinds.items()}


def importances(seed=0):
    rng = np.random.RandomState(seed + 1000)
    usual = rng.standard_normal(COLUMNS) ** 2 + 0.01
    kinds = {
        "usual": usual,
        "with gaps": usual * _by_group(rng, (1, COLUMNS), [0, 1, 1])[0] * (rng.random_sample(COLUMNS) < 0.7),
        "extreme": np.ldexp(usual, rng.randint(-40, 40, COLUMNS)),
        "zero": np.zeros(COLUMNS),
    }
    return {name: weights.astype(np.float32) for name, weights in kinds.items()}
