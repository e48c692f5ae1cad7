"""What quantize-model prints, warns of and refuses, on the small models of verify/vectors/mnn.json."""

import json
import struct

import mnn_models
import numpy as np
import pytest
from mnn_models import layers_of

THREE_LAYERS, ONE_LAYER, GUIDE, SUBGRAPH, QUANTIZED = 67, 69, 70, 72, 76


class Folder:
    """Holds in.mnn and params, from one of the vectors."""

    def __init__(self, quantkern, path, cases):
        self.quantkern, self.path, self.cases = quantkern, path, cases
        self.model, self.params, self.output = path / "in.mnn", path / "params", path / "out.mnn"

    def load(self, number):
        self.model.write_bytes(bytes.fromhex(self.cases[number]["model_hex"]))
        return self.save(self.cases[number]["params"])

    def save(self, params):
        self.params.write_text(json.dumps(params))
        return json.loads(json.dumps(params))

    def run(self, *options, source="--params", status=0):
        return self.quantkern(
            "quantize-model",
            "in.mnn",
            source,
            "params",
            "-o",
            "out.mnn",
            *options,
            status=status,
            cwd=self.path,
        )

    def report(self, source="--params", options=()):
        return json.loads(self.run("--json", *options, source=source).stdout)

    def refusal(self, source="--params"):
        self.output.write_text("old")
        done = self.run(source=source, status=2)
        assert (self.output.read_text(), done.stdout) == ("old", "")
        assert sorted(path.name for path in self.path.iterdir()) == ["in.mnn", "out.mnn", "params"]
        return done.stderr

    def tensors(self):
        return self.quantkern("quantize-model", self.model, "--list-tensors").stdout.splitlines()

    def patch(self, position, replacement):
        data = bytearray(self.model.read_bytes())
        data[position : position + len(replacement)] = replacement
        self.model.write_bytes(data)

    def convolutions(self):
        return [table.table for table in mnn_models.convolutions(self.model.read_bytes()).values()]


@pytest.fixture
def folder(quantkern, root, tmp_path):
    cases = json.loads((root / "verify/vectors/mnn.json").read_text())["cases"]
    return Folder(quantkern, tmp_path, {case["id"]: case for case in cases})


def ranges(names, low=-1, high=2.54):
    return {"tensors": {name: {"min": low, "max": high} for name in names}}


def test_the_report_gives_each_layers_true_error_and_both_sizes(folder):
    scales = np.float32(layers_of(folder.load(ONE_LAYER))[0]["weight"][0]["scales"])
    report = folder.report()
    [(name, before)] = mnn_models.convolutions(folder.model.read_bytes()).items()
    weights = np.frombuffer(before.raw(1, 4), np.float32).reshape(2, 3).astype(float)
    codes = np.frombuffer(mnn_models.quantization(folder.output)[name]["codes"][-6:], np.uint8) - 128.0
    error = codes.reshape(2, 3) * scales[:, None] - weights
    [layer] = report["convolutions"]
    assert layer["max_error"] == pytest.approx(abs(error).max(), rel=1e-3)
    assert layer["sqnr_db"] == pytest.approx(10 * np.log10((weights**2).sum() / (error**2).sum()), abs=0.01)
    assert report["bytes_before"] == folder.model.stat().st_size
    assert report["bytes_after"] == folder.output.stat().st_size
    assert f"{layer['sqnr_db']:.1f}" in folder.run().stdout


def test_unmatched_layers_and_unused_parameters_are_reported(folder):
    params = folder.load(THREE_LAYERS)
    layers_of(params)[0]["output"][0]["name"] = "typo\x1b[2J"
    folder.save(params)
    done = folder.run()
    assert "skipped: no parameters match its output" in done.stdout
    assert "2 converted, 1 skipped" in done.stdout
    assert "'typo\\x1b[2J' are unused" in done.stderr


def test_parameters_that_match_nothing_are_an_error(folder):
    params = folder.load(ONE_LAYER)
    layers_of(params)[0]["output"][0]["name"] = "other"
    folder.save(params)
    assert "params: it matches no layer" in folder.refusal()
    folder.save(ranges(["other"]))
    assert "has no range for 'x'" in folder.refusal("--calibration")
    folder.load(QUANTIZED)
    assert "already quantized" in folder.refusal()


def test_a_guide_file_changes_nothing_and_says_so(folder):
    folder.load(GUIDE)
    assert "for_guide" in folder.refusal()


@pytest.mark.parametrize(
    ("entry", "change", "cause"),
    [
        ("weight", {"scales": [1, 2, 3]}, "3 scales for 2 output channels"),
        ("weight", {"scales": [1, "NaN"]}, "channel 1: the scale nan is not"),
        ("weight", {"clamp_min": 5, "clamp_max": 4}, "limits 5 and 4"),
        ("input", {"scales": []}, "input 'x': it has no scale"),
        ("input", {"scales": [1e39]}, "scales[0]: expected a float32"),
        ("input", {"zero_point": 1.5}, "zero_point: expected a 32-bit integer"),
        ("input", {"zeroPoint": 1}, "both of its spellings"),
        ("output", {"zero_point": 200}, "zero point 200 is outside int8"),
        ("output", {"name": None}, "output[0]: 'name' is missing"),
    ],
)
def test_bad_parameters_are_refused_with_their_cause(folder, entry, change, cause):
    params = folder.load(ONE_LAYER)
    layers_of(params)[0][entry][0].update(change)
    folder.save(params)
    assert cause in folder.refusal()


def test_json_is_read_however_it_was_saved(folder):
    params = folder.load(ONE_LAYER)
    folder.run()
    expected = folder.output.read_bytes()
    text = "\n" + json.dumps(params, indent="\t").replace("\n", "\r\n").replace("quant_params", "quantParams")
    for encoding in "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32":
        folder.output.unlink()
        folder.params.write_bytes(text.encode(encoding))
        folder.run()
        assert folder.output.read_bytes() == expected, encoding


def test_binary_parameters_are_told_by_content(folder):
    folder.load(ONE_LAYER)
    binary = bytes.fromhex(folder.cases[61]["hex"])
    folder.params.write_bytes(binary)
    assert folder.report()["convolutions"][0]["output"]["scale"] == 0.25
    for size, cause in (0, "empty"), (len(binary) - 1, "truncated"):
        folder.params.write_bytes(binary[:size])
        assert cause in folder.refusal()


def test_a_truncated_model_is_refused(folder):
    folder.load(THREE_LAYERS)
    whole = folder.model.read_bytes()
    for size in range(0, len(whole) - 4, 61):
        folder.model.write_bytes(whole[:size])
        assert "in.mnn: not an MNN model" in folder.refusal()


def test_weights_that_do_not_fill_their_filters_are_refused(folder):
    folder.load(ONE_LAYER)
    [convolution] = folder.convolutions()
    folder.patch(convolution.Vector(convolution.Offset(6)) - 4, struct.pack("<I", 5))
    assert "5 weights do not make 2 filters" in folder.refusal()


def test_a_nan_weight_is_refused_and_becomes_zero_only_by_force(folder):
    folder.load(ONE_LAYER)
    [convolution] = folder.convolutions()
    folder.patch(convolution.Vector(convolution.Offset(6)), struct.pack("<f", np.nan))
    assert "convolution 'c' has 1 NaN" in folder.refusal()
    report = folder.report(options=["--force"])
    assert "1 NaN or infinite" in report["warnings"][0]
    assert report["convolutions"][0]["sqnr_db"] > 30
    assert mnn_models.quantization(folder.output)["c"]["codes"][-6] == 128


def test_float_weights_stay_when_an_op_may_hide_tables(folder):
    folder.load(THREE_LAYERS)
    shrunk = folder.report()
    expected = mnn_models.quantization(folder.output)
    first_op = mnn_models.root(folder.model.read_bytes()).children(3)[0]
    folder.patch(first_op.table.Pos + first_op.offset(1), bytes([200]))
    kept = folder.report()
    assert (shrunk["keeps_float_weights"], kept["keeps_float_weights"]) == (False, True)
    assert kept["bytes_after"] > shrunk["bytes_after"]
    assert any("MNNConvert" in warning for warning in kept["warnings"])
    assert mnn_models.quantization(folder.output) == expected


def test_calibration_is_symmetric_whatever_the_table_says(folder):
    folder.load(ONE_LAYER)
    table = ranges(folder.tensors())
    table["tensors"]["y"] = {"min": -5.08, "max": 1}
    table |= {"type": "uint8", "scheme": "asymmetric"}
    folder.save(table)
    [layer] = folder.report("--calibration")["convolutions"]
    chosen = [(layer[end]["scale"], layer[end]["zero_point"]) for end in ("input", "output")]
    assert chosen == [(pytest.approx(0.02), 0), (pytest.approx(0.04), 0)]
    weights = mnn_models.convolutions(folder.model.read_bytes())["c"].raw(1, 4)
    largest = abs(np.frombuffer(weights, np.float32).reshape(2, 3)).max(axis=1)
    assert layer["weight_scales"] == pytest.approx(largest / 127)


def test_a_subgraphs_tensors_are_calibrated_under_its_name(folder):
    folder.load(SUBGRAPH)
    names = folder.tensors()
    assert any("/" in name for name in names)
    folder.save(ranges(names))
    assert folder.report("--calibration")["skipped"] == 0


def test_a_layer_is_judged_by_the_measures_beside_its_ranges(folder):
    folder.load(THREE_LAYERS)
    names = folder.tensors()
    folder.save(ranges(names))
    assert "3 layers were converted by their ranges alone" in folder.report("--calibration")["warnings"][0]
    table = ranges(names)
    table["tensors"] |= ranges([f"{name}:crest" for name in names], 3, 63)["tensors"]
    table["tensors"] |= ranges([f"{name}:noise" for name in names], 0, 0.04)["tensors"]
    for name, entry, cause in (
        (f"{names[-1]}:crest", {"min": 3, "max": 65}, "8 bits cannot hold"),
        (f"{names[-1]}:noise", {"min": 0, "max": 0.06}, "outputs are damaged"),
        (names[-1], {"min": 0, "max": 0}, "only zeros"),
    ):
        folder.save({"tensors": {**table["tensors"], name: entry}})
        report = folder.report("--calibration")
        assert (report["skipped"], report["warnings"]) == (1, [])
        assert cause in folder.run(source="--calibration").stdout


@pytest.mark.parametrize("kept", [[], ["crest"], ["noise"]])
def test_observed_ranges_without_their_measures_still_convert(folder, quantkern, kept):
    folder.load(THREE_LAYERS)
    names = folder.tensors()
    arrays = {name: np.float32([-1, 2]) for name in names}
    arrays |= {f"{name}:{kind}": np.float32([0.01]) for name in names for kind in kept}
    np.savez(folder.path / "batch.npz", **arrays)
    table, output = folder.path / "table.json", folder.path / "int8.mnn"
    quantkern("calibrate", folder.path / "batch.npz", "-o", table)
    command = "quantize-model", folder.model, "--calibration", table, "-o", output
    assert "3 layers were converted by their ranges alone" in quantkern(*command).stderr


def test_the_output_replaces_an_input_only_by_force(folder, quantkern):
    folder.load(THREE_LAYERS)
    folder.run()
    command = "quantize-model", folder.model, "--params", folder.params, "-o"
    (folder.path / "link").hardlink_to(folder.model)
    for target in folder.model, folder.params, folder.path / "link":
        before = target.read_bytes()
        assert "--force" in quantkern(*command, target, status=2).stderr
        assert target.read_bytes() == before
    quantkern(*command, folder.model, "--force")
    assert folder.model.read_bytes() == folder.output.read_bytes()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o out", "exactly one of"),
        ("--params a --calibration b -o out", "exactly one of"),
        ("--params a", "with -o"),
        ("--list-tensors -o out", "takes no -o"),
        ("--list-tensors --force", "takes no -o, --force"),
        ("--params a -o out --json --verbose", "does nothing with --json"),
        ("--params a -o out.onnx", "not a .onnx file"),
    ],
)
def test_bad_usage(quantkern, options, cause):
    assert cause in quantkern("quantize-model", "in.mnn", *options.split(), status=2).stderr
