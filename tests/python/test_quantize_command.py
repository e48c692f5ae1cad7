"""The options and the report of `quantkern quantize`, and the way back."""

import json

import ml_dtypes
import numpy as np
import pytest
from tensor_files import assert_same, integer_codes, integer_params, load, metadata_of, save, weights

MODEL = {
    "embed": weights(6, 4, seed=1),
    "layer.weight": weights(3, 4, 2, seed=2).astype(np.float16),
    "layer.bias": weights(3, seed=3),
    "head.weight": weights(5, 4, seed=4).astype(ml_dtypes.bfloat16),
    "mask": np.eye(3, dtype=bool),
    "positions": np.arange(6).reshape(1, 6),
    "nothing": np.zeros((0, 4), np.float32),
}
WEIGHTS = {"embed", "layer.weight", "head.weight"}


@pytest.fixture
def run(quantkern, tmp_path):
    """Runs the command in a folder that holds `model` and `x.npy`."""
    save(tmp_path / "model", MODEL, {"format": "pt"})
    np.save(tmp_path / "x.npy", MODEL["embed"])
    return lambda line, status=0: quantkern(*line.split(), status=status, cwd=tmp_path)


@pytest.fixture
def report(run):
    return lambda line: json.loads(run(line + " --json").stdout)


def quantized(result):
    return {name for name, fields in result["tensors"].items() if fields["action"] == "quantized"}


def test_weights_are_quantized_and_the_rest_is_copied(run, report, tmp_path):
    assert quantized(report("quantize model -o q --axis 0")) == WEIGHTS
    run("dequantize q -o back")
    codes, back = load(tmp_path / "q"), load(tmp_path / "back")
    assert set(codes) == set(MODEL) | {name + part for name in WEIGHTS for part in ["_scale", "_zero_point"]}
    assert codes["layer.weight_scale"].shape == codes["layer.weight_zero_point"].shape == (3, 1, 1)
    assert set(back) == set(MODEL)
    for name, x in MODEL.items():
        expected = (codes[name] * codes[name + "_scale"]).astype(x.dtype) if name in WEIGHTS else x
        assert_same(back[name], expected)
    assert metadata_of(tmp_path / "q")["format"] == "pt"
    assert metadata_of(tmp_path / "back") == {"format": "pt"}


@pytest.mark.parametrize(
    ("options", "chosen"),
    [
        ("--exclude embed --exclude head.*", {"layer.weight"}),
        ("--include layer.* --include embed", {"layer.weight", "embed"}),
        ("--include *.weight --exclude head*", {"layer.weight"}),
        ("--include layer.bias", {"layer.bias"}),
    ],
)
def test_globs(report, options, chosen):
    assert quantized(report(f"quantize model --dry-run {options}")) == chosen


def test_axis_for_each_tensor(report):
    tensors = report("quantize model --dry-run --axis *.weight=1 --axis layer*=-1 --axis 0")["tensors"]
    assert [tensors[name]["axis"] for name in ["embed", "head.weight", "layer.weight"]] == [0, 1, 2]


def test_a_second_pass_takes_what_the_first_left(run, tmp_path):
    run("quantize model -o q --axis 0 --include embed")
    assert "tensor 'embed': it already has 'embed_scale'" in run("quantize q -o q --force", status=2).stderr
    run("quantize q -o q --force --exclude embed --type int16")
    run("dequantize q -o back")
    codes = load(tmp_path / "q")
    assert [codes[name].dtype for name in ["embed", "embed_scale", "head.weight"]] == [
        "int8",
        "float32",
        "int16",
    ]
    assert set(load(tmp_path / "back")) == set(MODEL)


@pytest.mark.parametrize(
    ("options", "codes"),
    [
        ("--scale 2", [0, 2, -2, -128, 127, 0]),
        ("--scale 2 --ties away", [1, 2, -3, -128, 127, 0]),
        ("--scale 2 --zero-point -3", [-3, -1, -5, -128, 127, -3]),
        ("--scale 2 --zero-point 9 --type uint8", [9, 11, 7, 0, 255, 9]),
        ("--scale 2 --type int16", [0, 2, -2, -500, 32767, 0]),
    ],
)
def test_given_scale(run, tmp_path, options, codes):
    np.save(tmp_path / "x.npy", np.array([1, 3, -5, -1000, np.inf, np.nan], np.float32))
    assert "2 values are NaN or infinite" in run(f"quantize x.npy -o q.npy {options}").stderr
    assert np.load(tmp_path / "q.npy").tolist() == codes


def test_reciprocal(run, tmp_path):
    scale = np.float32(0.3)
    x = (np.arange(-100, 100, dtype=np.float32) + np.float32(0.5)) * scale
    np.save(tmp_path / "x.npy", x)
    run("quantize x.npy -o q.npy --scale 0.3 --reciprocal")
    np.testing.assert_array_equal(np.load(tmp_path / "q.npy"), np.rint(x * (1 / scale)))
    assert (np.load(tmp_path / "q.npy") != np.rint(x / scale)).any()


def test_scales_and_zero_points_from_files(run, tmp_path):
    scales, zero_points = np.array([0.01, 0.02, 0.05, 0.1]), np.array([2**31 - 900, -7, 0, 2**24 + 1])
    np.save(tmp_path / "s.npy", scales.reshape(2, 2))
    np.save(tmp_path / "z.npy", zero_points)
    run("quantize x.npy -o q.npy --type int32 --axis -1 --scale s.npy --zero-point z.npy")
    expected = integer_codes(MODEL["embed"], scales.astype(np.float32), zero_points, -(2**31), 2**31 - 1)
    assert_same(np.load(tmp_path / "q.npy"), expected.astype(np.int32))
    assert (
        "holds 4 values, but its shape [6,4] needs 6"
        in run("quantize x.npy -o q --axis 0 --scale s.npy", 2).stderr
    )


def test_npy_output_reports_the_scales_that_it_cannot_hold(run, report, tmp_path):
    assert "not their scales" in run("quantize x.npy -o q.npy --axis 0", status=2).stderr
    assert not (tmp_path / "q.npy").exists()
    fields = report("quantize model -o q.npy --axis 0 --include embed")["tensors"]["embed"]
    assert fields["scale"] == (np.abs(MODEL["embed"]).max(1) / np.float32(127)).tolist()
    assert np.load(tmp_path / "q.npy").shape == (6, 4)


@pytest.mark.parametrize(
    ("options", "dtype"), [("", np.float32), ("--type float16", np.float16), ("--type float64", np.float64)]
)
def test_bfloat16_comes_back_in_a_type_that_npy_holds(run, tmp_path, options, dtype):
    save(tmp_path / "w", {"w": MODEL["head.weight"]})
    run("quantize w -o q")
    run(f"dequantize q -o back.npy {options}")
    codes = load(tmp_path / "q")
    assert_same(np.load(tmp_path / "back.npy"), (codes["w"] * codes["w_scale"]).astype(dtype))


@pytest.mark.parametrize("magnitude", [1, 1e-30, 1e30])
@pytest.mark.parametrize("groups", ["", "--axis 0", "--axis 1", "--block 7", "--block 7 --axis 0"])
def test_report_states_the_error(run, report, tmp_path, groups, magnitude):
    x = weights(301, 333) * np.float32(magnitude)
    np.save(tmp_path / "x.npy", x)
    run(f"quantize x.npy -o q {groups}")
    x[5, 5], x[200, 7] = np.nan, -np.inf
    np.save(tmp_path / "x.npy", x)
    np.save(tmp_path / "s.npy", load(tmp_path / "q")["x_scale"] * np.float32(0.4))
    fields = report(f"quantize x.npy -o q {groups} --scale s.npy --zero-point 5")["tensors"]["x"]
    run("dequantize q -o back.npy")

    scales = np.load(tmp_path / "s.npy")
    if "block" in groups:
        scales = scales.repeat(7, fields["axis"])[:301, :333]
    finite = np.isfinite(x)
    values = x[finite].astype(np.float64)
    errors = values - np.load(tmp_path / "back.npy")[finite]
    unclamped = np.rint(x / scales)[finite] + 5
    assert (fields["min"], fields["max"], fields["non_finite"]) == (values.min(), values.max(), 2)
    assert fields["sqnr_db"] == pytest.approx(10 * np.log10((values**2).sum() / (errors**2).sum()), abs=1e-4)
    assert fields["max_error"] == pytest.approx(np.abs(errors).max(), rel=1e-6, abs=0)
    assert fields["clipped"] == pytest.approx(np.mean((unclamped < -128) | (unclamped > 127)), rel=1e-3)
    assert (fields["bytes_in"], fields["bytes_out"]) == (
        x.nbytes,
        sum(t.nbytes for t in load(tmp_path / "q").values()),
    )


def test_table_keeps_names_from_steering_the_terminal(run, tmp_path):
    save(tmp_path / "w", {"a\x1b[2Jb": np.array([[-127, 0.25, 127]], np.float32)})
    row = run("quantize w --dry-run").stdout.splitlines()[1]
    assert row.split()[:9] == ["a\\x1b[2Jb", "[1,3]", "int8", "-127", "127", "57.1", "dB", "0.25", "0%"]


def test_dry_run_reports_the_same_and_writes_nothing(report, tmp_path):
    dry = report("quantize model -o q --dry-run")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "x.npy"]
    assert report("quantize model -o q") == {**dry, "output": "q"}


@pytest.mark.parametrize("groups", ["", "--axis 1"])
def test_threads_and_tiers_change_no_bit(quantkern, tmp_path, groups):
    save(
        tmp_path / "w", {"large": weights(1100, 1000), **{f"small{i}": weights(40, 30 + i) for i in range(9)}}
    )
    results = set()
    for threads, tier in [(1, "scalar"), (2, None), (5, None)]:
        line = f"quantize w -o q {groups} --json --threads {threads}"
        done = quantkern(*line.split(), cwd=tmp_path, env={"QUANTKERN_ISA": tier} if tier else None)
        results.add((done.stdout, (tmp_path / "q").read_bytes()))
    assert len(results) == 1


def test_text_arrays_are_named_as_left_out(run, report, tmp_path):
    np.savez(tmp_path / "w.npz", w=weights(2, 2), labels=np.array(["cat", "dog"]))
    assert "Left out, as text that a tensor file cannot hold: labels" in run("quantize w.npz -o q").stdout
    assert report("quantize w.npz -o q")["left_out"] == ["labels"]


def test_an_empty_tensor_gets_scale_one(run, tmp_path):
    np.save(tmp_path / "x.npy", np.zeros((0, 3), np.float32))
    run("quantize x.npy -o q --axis 1")
    run("dequantize q -o back.npy")
    assert load(tmp_path / "q")["x_scale"].tolist() == [[1, 1, 1]]
    assert np.load(tmp_path / "back.npy").shape == (0, 3)


@pytest.mark.parametrize("options", ["", "--axis 0", "--block 2", "--method mse"])
def test_the_first_tensor_without_a_finite_value_is_named(run, tmp_path, options):
    broken = np.full((2, 2), np.nan, np.float32)
    save(tmp_path / "w", {"a": weights(2, 2), "b": broken, "c": broken})
    message = run(f"quantize w -o q {options}", status=2).stderr
    assert "w: tensor 'b': " in message
    assert "4 of its values are NaN" in message


@pytest.mark.parametrize(
    "method", ["percentile --percentile 99", "entropy", "mse", "percentile --rule nearest"]
)
@pytest.mark.parametrize("options", ["--type int8", "--type uint8 --axis 1"])
def test_a_method_gives_what_its_table_gives(run, tmp_path, method, options):
    np.save(tmp_path / "w.npy", weights(20000, 3) ** 3)
    run(f"calibrate w.npy -o table.json --method {method} {options}")
    run("quantize w.npy -o by-table --calibration table.json")
    run(f"quantize w.npy -o by-method --method {method} {options}")
    run(f"quantize w.npy -o by-extremes {options}")
    assert (tmp_path / "by-table").read_bytes() == (tmp_path / "by-method").read_bytes()
    assert (tmp_path / "by-method").read_bytes() != (tmp_path / "by-extremes").read_bytes()


def test_a_written_table(run, tmp_path):
    ranges = {"embed": {"min": -1, "max": 3}, "head.weight": {"min": 0, "max": 2}}
    (tmp_path / "t.json").write_text(json.dumps({"tensors": ranges}))
    assert "'layer.weight': t.json has no entry" in run("quantize model -o q --calibration t.json", 2).stderr
    assert "not along that axis" in run("quantize model -o q --calibration t.json --axis 0", 2).stderr
    run("quantize model -o q --calibration t.json --exclude layer.* --type uint8")
    scale, zero_point = integer_params(np.float32(-1), np.float32(3), "uint8", symmetric=False)
    expected = integer_codes(MODEL["embed"], scale, zero_point, 0, 255)
    np.testing.assert_array_equal(load(tmp_path / "q")["embed"], expected)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("quantize model", "-o OUT is missing"),
        ("quantize absent -o q", "absent: cannot open"),
        ("quantize model -o q.npy", "holds one tensor"),
        ("quantize model -o q.npz", ".safetensors or .npy"),
        ("quantize model -o q.onnx", ".safetensors or .npy"),
        ("quantize model -o q.PT", ".safetensors or .npy"),
        ("quantize model -o -", ".safetensors or .npy"),
        ("quantize model -o q --exclude emebd", "--exclude 'emebd' matches no tensor"),
        ("quantize model -o q --exclude head", "write '*head*'"),
        ("quantize model -o q --include embed --include x", "--include 'x' matches no tensor"),
        ("quantize model -o q --axis x=1", "--axis 'x' matches no tensor"),
        ("quantize model -o q --include mask", "every tensor would be copied"),
        ("quantize x.npy -o q --exclude x", "only tensor"),
        ("quantize x.npy -o x.npy", "--force"),
        ("quantize model -o q --per-tensor --axis 0", "does not go with"),
        ("quantize model -o q --per-tensor --type q8_0", "own scales"),
        ("quantize model -o q --scale 1 --scheme symmetric", "does not go with"),
        ("quantize model -o q --method moving-average", "needs batches"),
        ("quantize model -o q --method entropy", "--per-tensor"),
        ("quantize x.npy -o q --method entropy --block 32", "too short"),
        ("quantize x.npy -o q --method percentile --block 32", "leaves nothing out"),
        ("quantize model -o q.index.json", "only for a sharded input"),
        ("quantize model -o q --type float32", "expected one of: int8"),
        ("quantize model -o q --axis 2", "tensor 'embed': its shape [6,4] has no axis 2"),
        ("quantize model -o q --axis embed", "GLOB=N"),
        ("quantize model -o q --block 0", "1 or more"),
        ("quantize model -o q --scale 0", "normal and positive"),
        ("quantize model -o q --scale 1e-40", "normal and positive"),
        ("quantize model -o q --scale nan", "normal and positive"),
        ("quantize model -o q --scale 0,5", "a number or a file"),
        ("quantize model -o q --scale x.npy", "element "),
        ("quantize model -o q --zero-point 1", "needs --scale"),
        ("quantize model -o q --scale 1 --zero-point 128", "from -128 to 127"),
        ("quantize model -o q --scale 1 --zero-point 0.5", "whole number"),
        ("quantize model -o q --scale 1 --method mse", "only one"),
        ("quantize model -o q --type float8_e5m2 --scheme asymmetric", "no zero point"),
        ("quantize model -o q --type float8_e5m2 --ties away", "own rounding"),
        ("quantize model -o q --type q4_0 --block 64", "have 32"),
        ("quantize model -o q --type mxfp4 --scale 1", "own scales"),
        ("quantize x.npy -o q --type q8_0", "multiple of 32"),
        ("dequantize model -o q", "no quantized tensor"),
        ("dequantize model -o q --type int8", "expected one of: float32"),
    ],
)
def test_bad_usage(run, tmp_path, line, cause):
    done = run(line, status=2)
    assert cause in done.stderr
    assert done.stdout == ""
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "x.npy"]
