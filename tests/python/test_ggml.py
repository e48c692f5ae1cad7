"""ggml's block types against llama.cpp: through committed digests of its outputs, and against its library."""

import hashlib
import json
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from ggml_inputs import importances, matrices
from lowbit import assert_same_floats
from native_tiers import each_tier
from peers.ggml_quants import GgmlQuants
from quantkern import TYPES, Quantized, quantize
from safetensors import safe_open

DIGESTS = json.loads(Path(__file__).with_name("ggml_digests.json").read_text())
NAMES = list(DIGESTS)


class Ours:
    """The library, with the methods of GgmlQuants."""

    def quantize(self, name, x, importance=None):
        info = TYPES[name]
        blocks = np.full((len(x), x.shape[1] // info.block * info.block_bytes), 0xA5, np.uint8)
        quantize(x, name, importance=importance, check=False, out=blocks)
        return blocks.reshape(-1)

    def dequantize(self, name, blocks, shape):
        return Quantized.from_codes(blocks, name, shape=shape).dequantize()


@pytest.fixture(scope="module")
def ggml(llama_cpp):
    return GgmlQuants(llama_cpp / "lib" / "libggml-base.so")


def digests(quants, name):
    """For each kind of importance, of all the blocks and of what they decode to."""
    x = np.concatenate(list(matrices(rows=4).values()))
    found = {}
    for kind, importance in {"none": None, **importances()}.items():
        blocks = quants.quantize(name, x, importance)
        both = blocks.tobytes() + quants.dequantize(name, blocks, x.shape).tobytes()
        found[kind] = hashlib.sha256(both).hexdigest()[:16]
    return found


def assert_same_blocks(ggml, name, x, importance, what):
    expected = ggml.quantize(name, x.astype(np.float32), importance)
    for tier in each_tier():
        got = Ours().quantize(name, x, importance)
        differing = (got != expected).reshape(-1, TYPES[name].block_bytes).any(1)
        assert not differing.any(), f"{what} on {tier}: blocks {np.flatnonzero(differing)[:10]}"


def test_every_self_scaled_type_has_digests():
    assert [name for name in TYPES if TYPES[name].kind == "self-scaled"] == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_every_tier_gives_the_digests(name):
    for tier in each_tier():
        assert digests(Ours(), name) == DIGESTS[name], tier


@pytest.mark.parametrize("real", [np.float16, ml_dtypes.bfloat16, np.float64])
@pytest.mark.parametrize("name", NAMES)
def test_other_real_types_give_the_blocks_of_float32(name, real):
    """Rows are longer than what is converted at once, and do not divide it."""
    x = matrices(rows=9)["normal"].reshape(3, -1).astype(real)
    ours = Ours()
    for importance in (None, np.tile(importances()["usual"], 3)):
        expected = ours.quantize(name, x.astype(np.float32), importance)
        np.testing.assert_array_equal(ours.quantize(name, x, importance), expected)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_the_digests_are_those_of_llama_cpp(ggml, name):
    assert digests(ggml, name) == DIGESTS[name]


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_degenerate_data_matches_llama_cpp(ggml, name):
    for data, x in matrices(rows=24, seed=1).items():
        for kind, importance in {"none": None, **importances(seed=1)}.items():
            assert_same_blocks(ggml, name, x, importance, f"{data} with importance {kind}")


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_real_weights_match_llama_cpp(ggml, hub_file, name):
    """The importance is the square of a gain that scales the columns' inputs."""
    with safe_open(hub_file("openai-community/gpt2"), "numpy") as model:
        gain = model.get_tensor("h.2.ln_2.weight") ** 2
        cases = {
            "embedding": (model.get_slice("wte.weight")[:96], gain),
            "up": (model.get_tensor("h.2.mlp.c_fc.weight").T[:96].astype(ml_dtypes.bfloat16), gain),
            "down": (
                model.get_tensor("h.2.mlp.c_proj.weight").T[440:464].astype(np.float16),
                np.tile(gain, 4),
            ),
        }
    for what, (x, weights) in cases.items():
        for importance in (None, weights):
            assert_same_blocks(ggml, name, np.ascontiguousarray(x), importance, what)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_any_bytes_restore_as_in_llama_cpp(ggml, name):
    info, count = TYPES[name], 4096
    blocks = np.random.default_rng(9).integers(0, 256, count * info.block_bytes, np.uint8)
    expected = ggml.dequantize(name, blocks, (count, info.block))
    for _ in each_tier():
        assert_same_floats(Ours().dequantize(name, blocks, expected.shape), expected)
