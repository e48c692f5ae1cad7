"""The command and the Observer share one guard against masks, which lets ordinary data pass."""

import copy
import pickle
import re

import numpy as np
import pytest
from quantkern import Observer


def observed(*batches, **options):
    observer = Observer(**options)
    for batch in batches:
        observer.observe(batch)
    return observer


def refusal(observer):
    with pytest.raises(ValueError, match="such as a mask's") as caught:
        observer.range()
    return str(caught.value)


def ordinary(size, channels):
    random, shape = np.random.default_rng(size), (channels, size)
    kinds = random.normal(size=shape), random.uniform(-1, 1, shape), random.laplace(size=shape)
    return np.float32(np.concatenate(kinds) * random.choice([1e3, 1e5, 1e6, 1e16], (3 * channels, 1)))


@pytest.mark.parametrize("size", [2, 3, 8, 12, 17, 24, 32, 64, 1000])
def test_the_observer_passes_ordinary_channels_of_any_size(size):
    x = ordinary(size, min(5000, 200_000 // size))
    observer = observed(x, axis=0)
    for type in "int8", "uint8", "int4", "int2":
        assert (np.abs(observer.range(type)).max(axis=0) == np.abs(x).max(axis=1)).all()


@pytest.mark.parametrize("type", ["int8", "int4"])
def test_the_command_passes_short_ordinary_channels(quantkern, tmp_path, type):
    np.savez(tmp_path / "b.npz", **{f"x{size}": ordinary(size, 1000) for size in (8, 17, 64)})
    quantkern("calibrate", "b.npz", "--axis", 0, "--type", type, "-o", "table.json", cwd=tmp_path)


@pytest.mark.parametrize(
    ("sigma", "stand_in", "size", "plain"),
    [(15, -1e4, 4096, 2500), (1, -1e4, 8, 7), (1, -1e9, 8, 2), (1, -1e4, 64, 1), (1, -1e9, 17, 16)],
)
def test_both_refuse_a_mask_with_the_same_figures(quantkern, tmp_path, sigma, stand_in, size, plain):
    x = np.float32(np.random.default_rng(0).normal(0, sigma, (3, size)))
    x[1, plain:] = stand_in
    np.save(tmp_path / "x.npy", x)
    message = refusal(observed(x, axis=0))
    printed = quantkern("calibrate", tmp_path / "x.npy", "--axis", 0, status=2).stderr
    bound = re.search(r"ignore_beyond=([^,]+)", message)[1]
    assert message.startswith("channel 1: ") and message.split(". Set")[0] in printed
    assert f"--ignore-beyond {bound}," in printed
    assert observed(x, axis=0, ignore_beyond=float(bound)).statistics()[1].finite == plain


def test_the_verdict_survives_any_order_merge_or_pickle():
    random = np.random.default_rng(0)
    batches = [*random.normal(0, 15, (5, 3000)), np.full(2000, -1e4), np.zeros(0)]
    expected = refusal(observed(np.concatenate(batches)))
    for _ in range(6):
        shuffled = [batches[i] for i in random.permutation(len(batches))]
        merged = Observer()
        for batch in shuffled:
            merged.merge(pickle.loads(pickle.dumps(observed(batch))))
        assert refusal(merged) == refusal(observed(*shuffled)) == expected


def test_copies_and_merges_share_no_counts():
    mask = observed(np.full(100, -1e9))
    for other in copy.copy(mask), Observer().merge(mask):
        other.observe(np.linspace(1, 2, 100))
        refusal(other)
        assert mask.range()[0] == -1e9
