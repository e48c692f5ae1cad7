"""quantkern calibrate gives a right table or a refusal, and destroys no data."""

import json
import os
import pty
import re
import select
import subprocess

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file


@pytest.fixture
def calibrate(quantkern, tmp_path):
    return lambda line: json.loads(quantkern("calibrate", *line.split(), "--json", cwd=tmp_path).stdout)


@pytest.fixture
def refusal(quantkern, tmp_path):
    return lambda line: quantkern("calibrate", *line.split(), status=2, cwd=tmp_path).stderr


def scores(dtype=np.float32):
    return np.random.default_rng(3).normal(0, 2, (4, 48, 48)).astype(dtype)


@pytest.mark.parametrize(
    ("dtype", "stand_in", "options"),
    [
        (np.float32, -1e9, ""),
        (np.float32, -1e4, "--type uint8"),
        (np.float32, 1e9, "--method entropy"),
        (np.float32, -1e9, "--percentile 99"),
        (np.float32, -1e9, "--axis 0"),
        (np.float32, -100, "--type int4"),
        (np.float32, -1e9, "--type float8_e4m3fn"),
        (np.float16, -65504, "--method mse"),
        (ml_dtypes.bfloat16, -3.38e38, "--alpha 0.5"),
        (np.float64, -1e300, "--rule outward"),
    ],
)
def test_a_masks_stand_in_is_refused_and_the_advice_works(
    calibrate, refusal, tmp_path, dtype, stand_in, options
):
    x = scores(dtype)
    x[..., 10:] = stand_in
    save_file({"scores": x, "other": scores()}, tmp_path / "masked.safetensors")
    save_file({"scores": x[..., :10].copy()}, tmp_path / "plain.safetensors")
    message = refusal(f"masked.safetensors {options} -o table.json")
    assert "tensor 'scores'" in message and not (tmp_path / "table.json").exists()
    advice = re.search(r"--ignore-beyond [^ ,]+", message)[0]
    got = calibrate(f"masked.safetensors {options} {advice}")["tensors"]["scores"]
    wanted = calibrate(f"plain.safetensors {options}")["tensors"]["scores"]
    assert (got["min"], got["max"], got["non_finite"]) == (wanted["min"], wanted["max"], 4 * 48 * 38)
    assert list(calibrate(f"masked.safetensors {options} --exclude scores")["tensors"]) == ["other"]
    assert calibrate(f"masked.safetensors {options} --keep-outliers")["tensors"]["scores"]["non_finite"] == 0


def test_one_stand_in_is_found_in_any_batch_channel_or_state(calibrate, refusal, tmp_path):
    x = scores()
    np.save(tmp_path / "clean.npy", x)
    x[2, 5, 31] = -9999
    np.save(tmp_path / "odd.npy", x)
    assert "-1e+04" in refusal("clean.npy odd.npy clean.npy")
    assert "channel 31" in refusal("odd.npy clean.npy --axis -1")
    assert "channel 5" in refusal("clean.npy odd.npy --axis 1")
    assert calibrate("odd.npy --percentile 99.9")["tensors"]["x"]["min"] > -10
    calibrate("odd.npy --keep-outliers --state odd.state")
    assert "from the batches alone with --ignore-beyond" in refusal("odd.state")
    assert "out of a state" in refusal("odd.state --ignore-beyond 1000")


@pytest.mark.parametrize(
    ("sigma", "stand_in", "odd_one"),
    [(15, -1e4, 0), (20, -1e4, 0), (30, -1e4, 0), (1, -1e9, -5e9), (1, -1e9, -3e38)],
)
@pytest.mark.parametrize("options", ["", "--type uint8"])
def test_the_bulk_is_found_below_every_stand_in(
    calibrate, refusal, tmp_path, sigma, stand_in, odd_one, options
):
    x = scores() * sigma / 2
    x[..., 30:] += stand_in
    x[0, 0, -1] += odd_one
    np.save(tmp_path / "x.npy", x)
    advice = re.search(r"--ignore-beyond [^ ,]+", refusal(f"x.npy {options}"))[0]
    assert calibrate(f"x.npy {options} {advice}")["tensors"]["x"]["min"] == x[..., :30].min()


def test_the_verdict_does_not_depend_on_the_order(refusal, tmp_path):
    random = np.random.default_rng(0)
    for i in range(6):
        np.save(tmp_path / f"{i}.npy", np.append(random.standard_normal(5000), 655))
    assert len({refusal(" ".join(f"{i}.npy" for i in random.permutation(6))) for _ in range(6)}) == 1


def test_lopsided_data_passes_as_a_state_too(calibrate, tmp_path):
    counts = np.append(np.random.default_rng(0).uniform(0, 32767, 10000), -1)
    np.savez(tmp_path / "b.npz", counts=counts, negated=-counts, gelu=np.maximum(scores() * 1500, -0.17))
    np.savez(tmp_path / "small.npz", counts=scores())
    assert calibrate("b.npz --state g.state") == calibrate("g.state")
    assert calibrate("g.state small.npz")["tensors"]["counts"]["max"] > 32000


def test_only_companion_arrays_are_left_alone(calibrate, refusal, tmp_path):
    masked = np.where(scores() > 1, -1e9, scores())
    np.savez(tmp_path / "b.npz", **{"a": masked, "a:crest": [5e8], "a:other": masked})
    calibrate("b.npz --state b.state")
    calibrate("b.state")
    calibrate("b.npz --exclude a")
    tensors = calibrate("b.npz --ignore-beyond 1000")["tensors"]
    assert tensors["a"]["min"] > -10
    assert (tensors["a:crest"]["max"], tensors["a:other"]["min"]) == (5e8, -1e9)
    for name in "a:1", "a::Add", "b:scores":
        np.savez(tmp_path / "c.npz", **{"a": scores(), name: masked})
        assert f"tensor '{name}'" in refusal("c.npz")


def test_wide_or_lopsided_data_is_not_taken_for_a_mask(calibrate, tmp_path):
    x = scores()
    tensors = {
        "mask": np.where(x > 0, 0, -1e9),
        "large": x * 1e9,
        "relu": np.maximum(x - 3, 0) * 1e4,
        "offset": x + 1e6,
        "pixels": np.rint(x * 20 + 128),
        "probabilities": np.exp(10 * (x - x.max())),
    }
    np.savez(tmp_path / "b.npz", **tensors)
    for options in ["", "--type uint4", "--type int2", "--axis 1"]:
        assert list(calibrate(f"b.npz {options}")["tensors"]) == list(tensors)


def test_folders_are_read_in_natural_order(calibrate, tmp_path):
    names = ["a", "e2_b9", "e2_b010", "e2_b11", "e10_b0", "e10_b1", "e" + "9" * 30, "e1" + "0" * 30, "f"]
    (tmp_path / "b").mkdir()
    average = 0
    for number, name in enumerate(names):
        np.save(tmp_path / "b" / name, np.float32([number]))
        average = (average + number) / 2
    assert calibrate("b --alpha 0.5")["tensors"]["x"]["max"] == average


def test_a_state_among_batches_is_not_counted_twice(calibrate, refusal, tmp_path):
    for folder in "b", "states":
        (tmp_path / folder).mkdir()
    np.save(tmp_path / "b/1.npy", np.ones(5))
    whole = calibrate("b --state b/left-behind")
    assert calibrate("b") == whole
    assert calibrate("b b/left-behind")["tensors"]["x"]["count"] == 10
    assert "twice" in refusal("b/1.npy b/left-behind")
    np.save(tmp_path / "b/2.npy", np.ones(3))
    assert calibrate("b/left-behind b/2.npy")["tensors"]["x"]["count"] == 8
    (tmp_path / "b/2.npy").unlink()
    os.mkfifo(tmp_path / "b/pipe")
    assert calibrate("b") == whole
    for name in "one", "two":
        calibrate(f"b --state states/{name}")
    assert calibrate("states")["tensors"]["x"]["count"] == 10
    assert "one of the folder's states" in refusal("states --state states/one")


def test_no_output_destroys_a_batch_or_a_state(calibrate, refusal, tmp_path):
    (tmp_path / "b").mkdir()
    for name in "1.npy", "2.npy":
        np.save(tmp_path / "b" / name, np.ones(5))
    save_file({"x": np.ones(2)}, tmp_path / "b/dump")
    calibrate("b --state run.state")
    (tmp_path / "soft").symlink_to("run.state")
    os.link(tmp_path / "run.state", tmp_path / "hard")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    for line in ["-o b/1.npy b/2.npy", "b --state b/dump", "b -o b/1.npy --force", "b -o new.safetensors"]:
        assert "tensor file" in refusal(line)
    for output in ["--state run.state", "--state b/../run.state", "--state hard", "-o run.state"]:
        assert "--force" in refusal(f"soft b {output}")
    assert "--force" in refusal("b -o run.state")
    assert "--json" in refusal("b -o -")
    for other in "./new", "b/../new":
        assert "same file" in refusal(f"b -o new --state {other}")
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    calibrate("run.state b --state run.state --force")
    assert calibrate("run.state")["tensors"]["x"]["count"] == 24


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--include w --include typo", "--include 'typo' matches no tensor"),
        ("--exclude v*x", "--exclude 'v*x' matches no tensor"),
        ("--method mse --alpha 0.5", "--alpha has no effect on the method mse"),
        ("--percentile 99 --bins 4096", "--bins has no effect on the method percentile"),
        ("--bins 128", "int8 needs more than 128"),
        ("--bins 4096 --type uint16", "uint16 needs more than 32768"),
    ],
)
def test_idle_options_are_refused_before_any_data_is_read(calibrate, refusal, tmp_path, options, cause):
    np.savez(tmp_path / "a.npz", w=np.ones(3))
    np.savez(tmp_path / "b.npz", v=np.ones((3, 3)))
    assert cause in refusal(f"a.npz b.npz --axis 1 {options}")  # reading w would fail for its lack of axis 1
    assert list(calibrate("a.npz b.npz --exclude v --bins 9 --type int4")["tensors"]) == ["w"]


def test_globs_are_checked_against_a_pipe_too(quantkern, tmp_path):
    np.savez(tmp_path / "a.npz", w=np.ones(3), v=np.ones(3))
    for glob, status in ("v", 0), ("typo", 2):
        with subprocess.Popen(["cat", tmp_path / "a.npz"], stdout=subprocess.PIPE) as source:
            quantkern("calibrate", "/dev/stdin", "--exclude", glob, stdin=source.stdout, status=status)


def test_text_and_dates_in_an_npz_are_skipped(calibrate, refusal, tmp_path):
    np.savez(tmp_path / "b.npz", name="é.jpg", x=[1.0, 3], raw=[b"a"], day=np.datetime64("2020"), y=[5.0])
    for options in "", "--exclude name":
        tensors = calibrate(f"b.npz {options}")["tensors"]
        assert {name: entry["max"] for name, entry in tensors.items()} == {"x": 3, "y": 5}
    assert "no tensor" in refusal("b.npz --include name")


@pytest.mark.parametrize(
    ("header", "scale", "zero_point"),
    [
        ({}, 3 / 127, 0),
        ({}, 0.015686275, 64),
        ({}, 4 / 15, 4),
        ({"type": "uint8"}, 4 / 255, 64),
        ({"scheme": "asymmetric"}, 4 / 255, -64),
    ],
)
def test_a_tables_scale_must_always_fit_its_range(quantkern, tmp_path, header, scale, zero_point):
    np.save(tmp_path / "x.npy", np.float32([-1, 3]))
    for change, status in ({}, 0), ({"scale": 2 * scale}, 2), ({"zero_point": 7}, 2):
        entry = {"min": -1, "max": 3, "scale": scale, "zero_point": zero_point, **change}
        (tmp_path / "t.json").write_text(json.dumps({**header, "tensors": {"x": entry}}))
        done = quantkern(
            "quantize", "x.npy", "--dry-run", "--calibration", "t.json", status=status, cwd=tmp_path
        )
        assert ("the table states others" in done.stderr) == (status == 2)


def test_bench_refuses_one_name_for_its_file_and_its_history(quantkern, tmp_path):
    line = "bench --quick --filter convert_f32_f16/scalar/4Ki -o out --history ./out"
    assert "both name out" in quantkern(*line.split(), status=2, cwd=tmp_path).stderr


def test_progress_moves_during_one_tensors_search(build, tmp_path):
    np.save(tmp_path / "x.npy", np.random.default_rng(0).standard_normal((64, 2000), np.float32))
    screen, terminal = pty.openpty()
    command = [build / "quantkern", "calibrate", "x.npy", "--axis", "1", "--bins", "16384", "--threads", "1"]
    shown, shares = b"", set()
    with subprocess.Popen(command, cwd=tmp_path, stderr=terminal, env={"TERM": "xterm"}) as process:
        while len(shares) < 2 and select.select([screen], [], [], 30)[0]:
            shown += os.read(screen, 4096)
            shares = set(re.findall(rb"(\d+)% choosing the range of x", shown))
        process.terminate()
    os.close(screen)
    os.close(terminal)
    assert len(shares) >= 2
