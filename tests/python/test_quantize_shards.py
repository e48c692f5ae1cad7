"""Sharded checkpoints, in and out."""

import json

import numpy as np
import pytest
from tensor_files import assert_same, contents, load, metadata_of, save, weights

INDEX = "model.safetensors.index.json"
SHARDS = {
    "model-00001-of-00002.safetensors": {"a": weights(4, 8, seed=1), "a.bias": weights(4)},
    "model-00002-of-00002.safetensors": {"b": weights(8, 4, seed=2)},
}
WEIGHT_MAP = {name: shard for shard, tensors in SHARDS.items() for name in tensors}


@pytest.fixture
def run(quantkern, tmp_path):
    (tmp_path / "in").mkdir()
    for shard, tensors in SHARDS.items():
        save(tmp_path / "in" / shard, tensors, {"format": "pt"})
    index = {"metadata": {"total_size": 272, "total_parameters": 68}, "weight_map": WEIGHT_MAP}
    (tmp_path / "in" / INDEX).write_text(json.dumps(index))
    return lambda line, status=0: quantkern(*line.split(), status=status, cwd=tmp_path)


def load_sharded(path):
    index = json.loads(path.read_text())
    shards = {shard: load(path.parent / shard) for shard in set(index["weight_map"].values())}
    assert index["weight_map"] == {name: shard for shard, tensors in shards.items() for name in tensors}
    tensors = {name: shards[shard][name] for name, shard in index["weight_map"].items()}
    assert index["metadata"] == {
        "total_size": sum(x.nbytes for x in tensors.values()),
        "total_parameters": 68,
    }
    return tensors


@pytest.mark.parametrize(
    ("output", "index"),
    [
        ("out", f"out/{INDEX}"),
        ("out/q.safetensors.index.json", "out/q.safetensors.index.json"),
        ("in/q.index.json", "in/q.index.json"),
        (f"in/{INDEX}", f"in/{INDEX}"),
    ],
)
def test_shards_hold_what_one_file_would(run, tmp_path, output, index):
    run(f"quantize in/{INDEX} -o one.safetensors --axis 0")
    run("dequantize one.safetensors -o one-back.safetensors")
    run(f"quantize in/{INDEX} -o {output} --axis 0" + " --force" * (output == f"in/{INDEX}"))
    run(f"dequantize {index} -o back/")
    for sharded, single in [
        (index, "one.safetensors"),
        ("back/" + index.split("/")[1], "one-back.safetensors"),
    ]:
        tensors, expected = load_sharded(tmp_path / sharded), load(tmp_path / single)
        assert set(tensors) == set(expected)
        for name, x in expected.items():
            assert_same(tensors[name], x)
    np.testing.assert_allclose(tensors["b"], weights(8, 4, seed=2), atol=0.03)
    assert [metadata_of(shard) for shard in (tmp_path / "back").glob("*.safetensors")] == [
        {"format": "pt"}
    ] * 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "utf-32-be"])
def test_index_as_editors_save_it(run, tmp_path, encoding):
    (tmp_path / "in" / INDEX).write_text("\r\n" + json.dumps({"weight_map": WEIGHT_MAP}), encoding)
    assert "2 quantized, 1 copied" in run(f"quantize in/{INDEX} --dry-run").stdout


def test_an_index_that_is_not_json(run, tmp_path):
    (tmp_path / "in" / INDEX).write_text("// shards\n{}")
    assert "not valid JSON: line 1" in run(f"quantize in/{INDEX} -o out", status=2).stderr


def test_shards_do_not_replace_those_of_another_index(run, tmp_path):
    before = contents(tmp_path)
    assert "--force" in run(f"quantize in/{INDEX} -o in/model.index.json", status=2).stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize("output", ["out", f"in/{INDEX}"])
def test_a_failure_in_the_last_shard_leaves_nothing(run, tmp_path, output):
    save(tmp_path / "in" / WEIGHT_MAP["b"], {"b": np.full((2, 2), np.nan)})
    before = contents(tmp_path)
    assert "NaN" in run(f"quantize in/{INDEX} -o {output} --force", status=2).stderr
    assert contents(tmp_path) == before
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({"c": "absent.safetensors"}, "absent.safetensors: cannot open"),
        ({"c": WEIGHT_MAP["a"]}, "tensor 'c' is listed"),
        ({"c": "./" + WEIGHT_MAP["b"]}, "tensor 'b' is in both"),
        ({"a": "../in/" + WEIGHT_MAP["a"]}, "in the index's folder"),
        ({"a": 1}, "in the index's folder"),
    ],
)
def test_bad_indexes(run, tmp_path, entries, cause):
    (tmp_path / "in" / INDEX).write_text(json.dumps({"weight_map": WEIGHT_MAP | entries}))
    assert cause in run(f"quantize in/{INDEX} -o out", status=2).stderr
