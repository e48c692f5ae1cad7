"""quantkern calibrate."""

import json
import shutil
import sys
import zlib

import calibration_reference as reference
import numpy as np
import pytest
from checkpoints.runs import Job, run_once
from safetensors.numpy import load_file, save_file

MERGEABLE = [
    ["--method", "minmax"],
    ["--percentile", "99"],
    ["--rule", "nearest"],
    ["--rule", "outward"],
    ["--method", "entropy"],
    ["--method", "mse"],
]


@pytest.fixture
def calibrate(quantkern):
    return lambda *args: json.loads(quantkern("calibrate", *args, "--json").stdout)


@pytest.fixture
def refusal(quantkern):
    return lambda *args: quantkern("calibrate", *args, status=2).stderr


@pytest.fixture
def batches(tmp_path):
    rng = np.random.default_rng(2)
    (tmp_path / "batches").mkdir()
    paths = [tmp_path / "batches" / f"{i}.safetensors" for i in range(4)]
    for i, path in enumerate(paths):
        x = rng.standard_normal((200 + i, 3, 10), np.float32) * (i + 1)
        x[0, 1, 0] = np.nan
        save_file({"conv": x, "relu": np.maximum(x, 0).astype(np.float16)}, path)
    return paths


def joined(paths, name):
    return np.concatenate([load_file(path)[name] for path in paths])


def test_table_holds_ranges_and_their_parameters(calibrate, batches, tmp_path):
    table = calibrate(*batches, "--percentile", "99", "--type", "uint8", "-o", tmp_path / "table.json")
    assert table == json.loads((tmp_path / "table.json").read_text())
    assert (table["version"], table["method"], table["scheme"]) == (1, "percentile", "asymmetric")
    x, entry = joined(batches, "conv"), table["tensors"]["conv"]
    low, high = reference.percentile(x, 99, False)
    scale = (high - low) / np.float32(255)
    assert [entry[key] for key in ("min", "max", "scale", "zero_point")] == [
        low,
        high,
        scale,
        np.rint(-low / scale),
    ]
    assert (entry["count"], entry["non_finite"], entry["highest"]) == (x.size, 4, np.nanmax(x))
    assert entry["clipped"] == pytest.approx(0.02, rel=0.02)


def test_per_axis_gives_lists(calibrate, batches):
    x, entry = joined(batches, "conv"), calibrate(*batches, "--axis", "-2")["tensors"]["conv"]
    assert entry["min"] == np.nanmin(x, (0, 2)).tolist()
    assert entry["scale"] == (np.nanmax(np.abs(x), (0, 2)) / np.float32(127)).tolist()


@pytest.mark.parametrize("axis", [[], ["--axis", "1"]])
def test_prints_a_row_for_each_tensor(quantkern, batches, axis):
    heading, conv, relu = quantkern("calibrate", *batches, *axis).stdout.splitlines()
    assert heading.split()[-5:] == ["scale", "zero", "point", "clipped", "non-finite"]
    assert conv.split()[0] == "conv" and relu.split()[-3:] == ["0", "0%", "4"]


@pytest.mark.parametrize("method", MERGEABLE, ids=" ".join)
@pytest.mark.parametrize("axis", [[], ["--axis", "1"]], ids=["tensor", "axis"])
def test_order_and_merging_change_nothing(calibrate, batches, tmp_path, method, axis):
    whole = calibrate(*batches, *method, *axis)
    assert calibrate(*batches[::-1], *method, *axis, "--threads", "1") == whole
    calibrate(batches[3], batches[0], *method, *axis, "--state", tmp_path / "a")
    calibrate(batches[2], *method, *axis, "--state", tmp_path / "b")
    assert calibrate(batches[1], tmp_path / "b", tmp_path / "a") == whole


def test_one_histogram_serves_every_method(calibrate, refusal, batches, tmp_path):
    calibrate(*batches[:2], "--method", "entropy", "--state", tmp_path / "a")
    calibrate(*batches[2:], "--percentile", "99", "--state", tmp_path / "b")
    assert calibrate(tmp_path / "a", tmp_path / "b", "--method", "mse") == calibrate(
        *batches, "--method", "mse"
    )
    assert "choose one with --method" in refusal(tmp_path / "a", tmp_path / "b")
    assert "'--method entropy --bins 2048'" in refusal(tmp_path / "a", "--method", "minmax")
    assert "--axis 1" in refusal(tmp_path / "a", "--axis", "1")


def test_moving_average_follows_name_order_and_cannot_merge(calibrate, refusal, batches, tmp_path):
    whole = calibrate(batches[0].parent, "--alpha", "0.25")
    average, *later = (float(np.nanmax(load_file(path)["conv"])) for path in batches)
    for highest in later:
        average = 0.25 * highest + 0.75 * average
    assert whole["tensors"]["conv"]["max"] == np.float32(average)
    assert whole["tensors"]["conv"]["clipped"] > 0
    state = tmp_path / "state"
    calibrate(*batches[:2], "--alpha", "0.25", "--state", state)
    assert calibrate(state, *batches[2:]) == whole
    assert "depends on the order" in refusal(state, state)
    assert "depends on the order" in refusal(batches[0], state)
    assert "same options" in refusal(state, "--alpha", "0.5")


def test_a_folder_can_be_calibrated_into_itself_again(calibrate, batches):
    folder = batches[0].parent
    (folder / ".hidden").write_text("?")
    (folder / "README.md").write_text("?")
    arguments = folder, "-o", folder / "table.json", "--state", folder / "state"
    assert calibrate(*arguments) == calibrate(*arguments) == calibrate(*batches)


def test_which_tensors_are_taken(calibrate, tmp_path):
    np.save(tmp_path / "a.npy", np.arange(5))
    np.savez(tmp_path / "b.npz", x=np.float64([-1e300]), ids=np.arange(3), y=np.float32(2))
    files = tmp_path / "a.npy", tmp_path / "b.npz"
    tensors = calibrate(*files, "--keep-outliers")["tensors"]
    assert list(tensors) == ["x", "y"]
    assert (tensors["x"]["min"], tensors["x"]["max"]) == (np.finfo(np.float32).min, 4)
    assert list(calibrate(*files, "--include", "i*")["tensors"]) == ["ids"]
    assert list(calibrate(*files, "--exclude", "x")["tensors"]) == ["y"]


def test_bad_input_is_named_and_harms_no_output(refusal, batches, tmp_path):
    table = tmp_path / "table.json"
    table.write_text("old")

    def refuse(tensor, *options):
        save_file({"dead": np.float32(tensor)}, tmp_path / "bad.safetensors")
        return refusal(tmp_path / "bad.safetensors", *options, "-o", table, "--state", tmp_path / "state")

    assert "tensor 'dead': no finite value" in refuse([np.nan, np.inf])
    assert "tensor 'dead': no finite value" in refuse([], "--axis", "0")
    assert "tensor 'dead': channel 1: no finite value" in refuse([1, np.nan], "--axis", "0")
    assert "shape [2] has no axis 1" in refuse([1, 2], "--axis", "1")
    assert "leave no tensor" in refuse([1], "--exclude", "dead")
    assert "missing.npy" in refuse([1], tmp_path / "missing.npy")
    assert "nothing to calibrate" in refuse([1], "--type", "q4_0")
    assert "200 channels" in refusal(*batches, "--axis", "0")
    assert "same file" in refusal(*batches, "-o", table, "--state", table)
    assert table.read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.safetensors", "batches", "table.json"]


def test_damaged_states_are_refused(calibrate, refusal, batches, tmp_path):
    state = tmp_path / "saved.state"
    calibrate(*batches, "--method", "entropy", "--state", state)
    good = state.read_bytes()
    for bad in (good[:-1], good[:8], good + b"\0", good[:999] + bytes([good[999] ^ 1]) + good[1000:]):
        state.write_bytes(bad)
        assert "saved.state: cannot use this calibration state" in refusal(state)
    newer = good[:8] + b"\2" + good[9:-4]
    state.write_bytes(newer + zlib.crc32(newer).to_bytes(4, "little"))
    assert "newer format version" in refusal(state)


def test_stored_samples_still_open(quantkern, calibrate, root, tmp_path):
    state, table = (root / "tests/samples" / f"calibration-v1.{suffix}" for suffix in ("state", "json"))
    assert calibrate(state) == json.loads(table.read_text())
    save_file({"ramp": np.float32([[-1, 99], [49.5, 500]])}, tmp_path / "x.safetensors")
    quantkern(
        "quantize", tmp_path / "x.safetensors", "--calibration", table, "-o", tmp_path / "q.safetensors"
    )
    assert load_file(tmp_path / "q.safetensors")["ramp"].tolist() == [[-1, 127], [64, 127]]


def peak_kibibytes(build, *args):
    return run_once(Job([build / "quantkern", "calibrate", *args])).peak_bytes // 1024


@pytest.mark.unsanitized
def test_memory_is_flat_from_1e8_to_1e9_values(build, tmp_path):
    batch = tmp_path / "batch.npy"
    np.save(batch, np.random.default_rng(1).standard_normal(10**7, np.float32))
    small, large = (peak_kibibytes(build, "--method", "entropy", *[batch] * count) for count in (10, 100))
    print(f"peak: {small} KiB for 1e8 values, {large} KiB for 1e9")
    assert large < small + 2048 and large < 64 * 1024


@pytest.mark.unsanitized
def test_memory_does_not_follow_the_size_of_a_batch(build, tmp_path):
    np.lib.format.open_memmap(tmp_path / "sparse.npy", "w+", np.float32, (10**8,))[-1] = 1
    assert peak_kibibytes(build, "--method", "mse", tmp_path / "sparse.npy") < 64 * 1024


@pytest.mark.slow
def test_example_prints_the_table_of_the_manual(run, build, root, tmp_path):
    def figures(text):
        rows = [line.split("|")[1:-1] for line in text.partition("| method | uint8")[2].splitlines()[2:8]]
        return [float(cell) for row in rows for cell in row[1:]]

    example = sys.executable, "examples/calibrate_activations.py"
    printed = figures(run(*example, tmp_path, "--quantkern", build / "quantkern"))
    shutil.rmtree(tmp_path / "activations")
    assert len(printed) == 18
    assert printed == pytest.approx(figures((root / "docs/calibration.md").read_text()), abs=1)
