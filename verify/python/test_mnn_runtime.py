"""quantize-model against the real MNN: its runtime runs our models, and its converter makes the same ones."""

import json
import sys

import mnn_models
import mnn_package
import mnn_resnet18
import numpy as np
import pytest


@pytest.fixture
def dump(run, build):
    script = sys.executable, "scripts/mnn-activations", "--quantkern", build / "quantkern"
    return lambda *arguments, status=0: run(*script, *arguments, status=status)


@pytest.fixture
def quantize(quantkern, dump, tmp_path):
    """The steps of docs/mnn.md, from float.mnn and inputs/ to int8.mnn. Returns the report."""

    def run():
        dump(tmp_path / "float.mnn", *tmp_path.glob("inputs/*"), "-o", tmp_path / "activations")
        quantkern("calibrate", *tmp_path.glob("activations/*"), "-o", tmp_path / "ranges.json")
        options = "--calibration", "ranges.json", "-o", "int8.mnn", "--json"
        return json.loads(quantkern("quantize-model", "float.mnn", *options, cwd=tmp_path).stdout)

    return run


def prepare(architecture, folder):
    """Returns inputs that are not used for calibration."""
    net = mnn_models.Network()
    mnn_package.convert(net.save(architecture(net), folder / "float.onnx"), folder / "float.mnn")
    (folder / "inputs").mkdir()
    batches = list(np.random.default_rng(2).standard_normal((12, *mnn_models.SHAPE), np.float32))
    for i, batch in enumerate(batches[4:]):
        np.save(folder / "inputs" / f"{i}.npy", batch)
    return batches[:4]


def least_cosine(folder, batches, name="int8.mnn"):
    exact, quantized = (mnn_package.infer(folder / model, batches) for model in ("float.mnn", name))
    return min(map(mnn_resnet18.cosine, exact, quantized))


def apply_params(quantkern, folder, params):
    (folder / "params.json").write_text(json.dumps(params))
    options = "--params", "params.json", "-o", "ours.mnn"
    return quantkern("quantize-model", "float.mnn", *options, cwd=folder)


def assert_same_as_mnn(quantkern, folder, params, batches):
    apply_params(quantkern, folder, params)
    ours = folder / "ours.mnn"
    theirs = mnn_package.convert(folder / "float.mnn", folder / "theirs.mnn", folder / "params.json")
    our_fields, their_fields = mnn_models.quantization(ours), mnn_models.quantization(theirs)
    assert our_fields.keys() == their_fields.keys()
    assert [key for key in our_fields if our_fields[key] != their_fields[key]] == []
    np.testing.assert_array_equal(mnn_package.infer(ours, batches), mnn_package.infer(theirs, batches))


def layers_of(params):
    return params["algo"][0]["quant_params"]["layer"]


@pytest.mark.unsanitized
def test_resnet18_keeps_its_logits_and_equals_mnns_own_conversion(quantkern, quantize, tmp_path):
    mnn_resnet18.prepare(tmp_path)
    report = quantize()
    photographs = list(mnn_resnet18.held_out().values())
    assert (report["converted"], report["skipped"], report["warnings"]) == (21, 0, [])
    assert (tmp_path / "int8.mnn").stat().st_size <= 0.27 * (tmp_path / "float.mnn").stat().st_size
    assert len(photographs) == 4
    assert 0.98 <= least_cosine(tmp_path, photographs) < 0.99999
    assert_same_as_mnn(quantkern, tmp_path, mnn_package.params_from_report(report), photographs)
    assert (tmp_path / "ours.mnn").read_bytes() == (tmp_path / "int8.mnn").read_bytes()


def test_depthwise_network_equals_mnns_own_conversion(quantkern, quantize, tmp_path):
    batches = prepare(mnn_models.depthwise, tmp_path)
    report = quantize()
    assert [layer["kind"] for layer in report["convolutions"]].count("depthwise") == 3
    assert report["skipped"] == 0
    assert least_cosine(tmp_path, batches) > 0.995
    params = mnn_package.params_from_report(report)
    assert_same_as_mnn(quantkern, tmp_path, params, batches)

    for layer in layers_of(params):
        layer["input"][0]["zero_point"] = layer["output"][0]["zero_point"] = -9
        layer["weight"][0].update(clamp_min=-100, clamp_max=90)
        layer["method"] = "OverflowAware"
    assert_same_as_mnn(quantkern, tmp_path, params, batches)


@pytest.mark.parametrize(
    ("architecture", "reasons"),
    [
        (mnn_models.branches, []),
        (mnn_models.attention, []),
        (mnn_models.relu6_beside_larger_values, ["ReLU6 would lose its ceiling"]),
        (mnn_models.grouped_and_transposed, ["not an ordinary or depthwise"]),
        (mnn_models.branching_on_data, ["has no range for"] * 2),
    ],
)
def test_other_graphs_stay_accurate(quantize, tmp_path, architecture, reasons):
    batches = prepare(architecture, tmp_path)
    skipped = [layer["reason"] for layer in quantize()["convolutions"] if layer["status"] == "skipped"]
    assert len(skipped) == len(reasons)
    assert all(part in reason for part, reason in zip(reasons, skipped, strict=True))
    assert least_cosine(tmp_path, batches) > 0.998


def test_the_parameters_that_get_a_warning_do_go_wrong_in_mnn(quantkern, quantize, tmp_path):
    batches = prepare(mnn_models.residual, tmp_path)
    report = quantize()
    assert least_cosine(tmp_path, batches) > 0.9995

    params = mnn_package.params_from_report(report)
    assert "fused ReLU" not in apply_params(quantkern, tmp_path, params).stderr
    layers_of(params)[2]["input"][0]["zero_point"] = -60
    assert "fused ReLU" in apply_params(quantkern, tmp_path, params).stderr
    assert least_cosine(tmp_path, batches, "ours.mnn") < 0.99

    params = mnn_package.params_from_report(report)
    pooled = layers_of(params)[3]["input"][0]
    own_range = json.loads((tmp_path / "ranges.json").read_text())["tensors"][pooled["name"]]
    pooled["scales"] = [own_range["max"] / 127]
    assert "back through a pooling op" in apply_params(quantkern, tmp_path, params).stderr
    assert least_cosine(tmp_path, batches, "ours.mnn") < 0.999


def test_a_relu6_range_ends_at_six_because_mnn_has_no_other_ceiling(quantkern, quantize, tmp_path):
    batches = prepare(lambda net: net.conv(net.relu6(net.conv("x", 3, 8, gain=8)), 8, 8), tmp_path)
    params = mnn_package.params_from_report(quantize())
    assert apply_params(quantkern, tmp_path, params).stderr == ""
    first, second = layers_of(params)
    first["output"][0]["scales"] = second["input"][0]["scales"] = [20 / 127]
    assert "ends in ReLU6" in apply_params(quantkern, tmp_path, params).stderr
    assert least_cosine(tmp_path, batches, "ours.mnn") < 0.99

    names = json.loads((tmp_path / "ranges.json").read_text())["tensors"]
    (tmp_path / "wide.json").write_text(json.dumps({"tensors": {n: {"min": -9, "max": 20} for n in names}}))
    quantkern("quantize-model", "float.mnn", "--calibration", "wide.json", "-o", "int8.mnn", cwd=tmp_path)
    assert least_cosine(tmp_path, batches) > 0.99


def test_mnns_converter_drops_float_weights_that_had_to_stay(quantize, tmp_path):
    batches = prepare(mnn_models.branching_on_data, tmp_path)
    assert quantize()["keeps_float_weights"]
    weights = mnn_models.convolutions((tmp_path / "float.mnn").read_bytes())["conv0"].raw(1, 4)
    smaller = mnn_package.convert(tmp_path / "int8.mnn", tmp_path / "smaller.mnn")
    assert weights in (tmp_path / "int8.mnn").read_bytes()
    assert weights not in smaller.read_bytes()
    assert least_cosine(tmp_path, batches, "smaller.mnn") > 0.998


def test_activations_are_dumped_unpadded_and_bad_batches_are_named(quantkern, dump, tmp_path):
    batch = prepare(mnn_models.depthwise, tmp_path)[0]
    model, folder = tmp_path / "float.mnn", tmp_path / "activations"
    np.savez(tmp_path / "named.npz", x=batch.astype(np.float64), labels=[1])
    dump(model, tmp_path / "named.npz", "-o", folder)
    with np.load(folder / "named.npz") as tensors:
        assert list(tensors) == quantkern("quantize-model", model, "--list-tensors").stdout.splitlines()
        np.testing.assert_array_equal(next(iter(tensors.values())), batch)
        assert (1, 42, 16, 16) in [tensor.shape for tensor in tensors.values()]

    np.save(tmp_path / "nhwc.npy", batch.transpose(0, 2, 3, 1))
    for name, cause in ("nhwc.npy", "shape [1, 3, 32, 32], not"), ("float.onnx", "not an .npy or .npz"):
        message = dump(model, tmp_path / name, "-o", folder, status=2)
        assert name in message
        assert cause in message
    assert "replace the batches" in dump(model, tmp_path / "named.npz", "-o", tmp_path, status=2)
    assert [path.name for path in folder.iterdir()] == ["named.npz"]
