"""quantize-model against the real MNN: its runtime runs our models, and its converter makes the same ones."""

import json
import re
import sys

import mnn_minilm
import mnn_models
import mnn_package
import mnn_resnet18
import numpy as np
import pytest
from mnn_models import layers_of


@pytest.fixture
def dump(run, build):
    script = sys.executable, "scripts/mnn-activations", "--quantkern", build / "quantkern"
    return lambda *arguments, status=0: run(*script, *arguments, status=status)


@pytest.fixture
def compare(run):
    return lambda *arguments, status=0: run(sys.executable, "scripts/mnn-compare", *arguments, status=status)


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


def apply_params(quantkern, folder, params, *more, status=0):
    (folder / "params.json").write_text(json.dumps(params))
    options = "--params", "params.json", "-o", "ours.mnn", *more
    return quantkern("quantize-model", "float.mnn", *options, cwd=folder, status=status)


def assert_refused_unless_forced(quantkern, folder, params, cause):
    (folder / "ours.mnn").unlink(missing_ok=True)
    assert cause in apply_params(quantkern, folder, params, status=2).stderr
    assert not (folder / "ours.mnn").exists()
    assert cause in apply_params(quantkern, folder, params, "--force").stderr


def covering_params(report):
    """The classifier's input gets the range of the layer before the pool, since MNN pushes it back there."""
    params = mnn_package.params_from_report(report)
    *_, last, classifier = layers_of(params)
    classifier["input"][0]["scales"] = [max(last[end][0]["scales"][0] for end in ("input", "output"))]
    return params


def assert_same_as_mnn(quantkern, folder, params, batches):
    apply_params(quantkern, folder, params)
    ours = folder / "ours.mnn"
    theirs = mnn_package.convert(folder / "float.mnn", folder / "theirs.mnn", folder / "params.json")
    our_fields, their_fields = mnn_models.quantization(ours), mnn_models.quantization(theirs)
    assert our_fields.keys() == their_fields.keys()
    assert [key for key in our_fields if our_fields[key] != their_fields[key]] == []
    np.testing.assert_array_equal(mnn_package.infer(ours, batches), mnn_package.infer(theirs, batches))


@pytest.mark.unsanitized
def test_resnet18_keeps_its_logits_and_equals_mnns_own_conversion(quantkern, quantize, tmp_path):
    mnn_resnet18.prepare(tmp_path)
    report = quantize()
    photographs = list(mnn_resnet18.held_out().values())
    assert (report["converted"], report["skipped"], report["warnings"]) == (21, 0, [])
    assert (tmp_path / "int8.mnn").stat().st_size <= 0.27 * (tmp_path / "float.mnn").stat().st_size
    assert len(photographs) == 4
    assert 0.998 <= least_cosine(tmp_path, photographs) < 0.99999
    assert [op["name"] for op in report["fenced_ops"]] == ["global_pool"]
    assert_same_as_mnn(quantkern, tmp_path, covering_params(report), photographs)


@pytest.mark.slow
@pytest.mark.unsanitized
def test_minilm_keeps_its_embeddings_with_its_outlier_layers_in_float(quantize, compare, tmp_path):
    mnn_minilm.prepare(tmp_path)
    report = quantize()
    assert report["converted"] >= 24
    assert all(re.search("8.bit", layer["reason"]) for layer in report["convolutions"] if "reason" in layer)
    compare(tmp_path / "float.mnn", tmp_path / "int8.mnn", *tmp_path.glob("held-out/*"), "--min-cosine", 0.99)


def test_a_detector_keeps_both_its_boxes_and_its_scores(quantize, tmp_path):
    batches = prepare(mnn_models.detector, tmp_path)
    assert quantize()["skipped"] == 0
    exact, found = (np.array(mnn_package.infer(tmp_path / m, batches)) for m in ("float.mnn", "int8.mnn"))
    for part in np.s_[:, :, :4], np.s_[:, :, 4:]:
        db = 10 * np.log10((exact[part] ** 2).sum() / ((exact - found)[part] ** 2).sum())
        assert db > 25


def test_codes_stay_codes_through_ops_that_are_right_in_int8(quantize, tmp_path):
    def network(net):
        x = net.op("MaxPool", net.op("Relu", net.conv("x", 3, 8, 3)), kernel_shape=[2, 2], strides=[2, 2])
        x = net.op("Concat", net.op("Add", x, net.conv(x, 8, 8)), net.conv(x, 8, 8, gain=1.5), axis=1)
        return net.conv(net.op("SpaceToDepth", x, blocksize=2), 64, 8)

    batches = prepare(network, tmp_path)
    assert quantize()["fenced_ops"] == []
    assert least_cosine(tmp_path, batches) > 0.999


def test_a_layer_with_outliers_stays_in_float(quantize, tmp_path):
    def network(net):
        gains = net.constant(np.reshape([500] + [1] * 31, (32, 1, 1)))
        spiked = net.op("Mul", net.op("Tanh", net.conv("x", 3, 32, 3)), gains)
        return net.conv(net.op("Tanh", net.conv(spiked, 32, 32, group=32)), 32, 8)

    batches = prepare(network, tmp_path)
    first, middle, last = quantize()["convolutions"]
    assert (first["status"], last["status"]) == ("converted", "converted")
    assert "8 bits cannot hold" in middle["reason"]
    assert least_cosine(tmp_path, batches) > 0.98


def test_a_long_report_shows_the_worst_layer_and_verbose_shows_all(quantkern, quantize, tmp_path):
    def network(net):
        x = net.conv("x", 3, 4)
        for _ in range(25):
            x = net.conv(net.op("Tanh", x), 4, 4)
        return net.op("Softmax", x, axis=1)

    prepare(network, tmp_path)
    report = quantize()
    worst = min(report["convolutions"], key=lambda layer: layer["sqnr_db"])
    command = "quantize-model", "float.mnn", "--calibration", "ranges.json", "-o", "int8.mnn"
    short, long = (quantkern(*command, *more, cwd=tmp_path).stdout for more in ([], ["--verbose"]))
    assert (short.count("ordinary"), long.count("ordinary")) == (1, 26)
    assert f"{worst['name']} " in short
    [fenced] = report["fenced_ops"]
    assert fenced["reason"] in long


def test_the_comparison_passes_fails_and_names_bad_input(quantize, compare, tmp_path):
    batches = prepare(mnn_models.residual, tmp_path)
    quantize()
    models, batch = (tmp_path / "float.mnn", tmp_path / "int8.mnn"), tmp_path / "other.npy"
    np.save(batch, batches[0] * 20)
    cosine = least_cosine(tmp_path, [batches[0] * 20])
    printed = compare(*models, tmp_path / "inputs/0.npy", batch, "--min-cosine", cosine + 0.001, status=1)
    assert f"{cosine:.4f}" in printed
    assert "other.npy" in printed
    assert "passed" in compare(*models, batch, "--min-cosine", cosine - 0.001)
    assert "same file" in compare(models[0], models[0], batch, status=2)
    models[1].write_bytes(models[1].read_bytes()[:100])
    assert "int8.mnn: MNN cannot load it" in compare(*models, batch, status=2)


def test_depthwise_network_equals_mnns_own_conversion(quantkern, quantize, tmp_path):
    batches = prepare(mnn_models.depthwise, tmp_path)
    report = quantize()
    assert [layer["kind"] for layer in report["convolutions"]].count("depthwise") == 3
    assert report["skipped"] == 0
    assert least_cosine(tmp_path, batches) > 0.995
    params = covering_params(report)
    assert_same_as_mnn(quantkern, tmp_path, params, batches)

    for layer in layers_of(params):
        layer["input"][0]["zero_point"] = layer["output"][0]["zero_point"] = 9
        layer["weight"][0].update(clamp_min=-100, clamp_max=90)
        layer["method"] = "OverflowAware"
    assert_same_as_mnn(quantkern, tmp_path, params, batches)


@pytest.mark.parametrize(
    ("architecture", "reasons"),
    [
        (mnn_models.branches, []),
        (mnn_models.attention, []),
        (mnn_models.relu6_beside_larger_values, []),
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


def test_the_parameters_that_are_refused_do_go_wrong_in_mnn(quantkern, quantize, tmp_path):
    batches = prepare(mnn_models.residual, tmp_path)
    report = quantize()
    assert least_cosine(tmp_path, batches) > 0.9995

    params = covering_params(report)
    assert apply_params(quantkern, tmp_path, params).stderr == ""
    layers_of(params)[2]["input"][0]["zero_point"] = -60
    assert_refused_unless_forced(quantkern, tmp_path, params, "fused ReLU")
    assert least_cosine(tmp_path, batches, "ours.mnn") < 0.99

    params = mnn_package.params_from_report(report)
    assert_refused_unless_forced(quantkern, tmp_path, params, "back through a pooling op")
    assert least_cosine(tmp_path, batches, "ours.mnn") < 0.999


def test_a_relu6_range_ends_at_six_because_mnn_has_no_other_ceiling(quantkern, quantize, tmp_path):
    batches = prepare(lambda net: net.conv(net.relu6(net.conv("x", 3, 8, gain=8)), 8, 8), tmp_path)
    params = mnn_package.params_from_report(quantize())
    assert apply_params(quantkern, tmp_path, params).stderr == ""
    first, second = layers_of(params)
    second["input"][0]["scales"] = [1 / 127]
    assert "the earlier ones stay" in apply_params(quantkern, tmp_path, params).stderr
    assert least_cosine(tmp_path, batches, "ours.mnn") > 0.999

    first["output"][0]["scales"] = second["input"][0]["scales"] = [20 / 127]
    assert_refused_unless_forced(quantkern, tmp_path, params, "ends in ReLU6")
    assert least_cosine(tmp_path, batches, "ours.mnn") < 0.99

    names = quantkern("quantize-model", tmp_path / "float.mnn", "--list-tensors").stdout.splitlines()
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
        names = quantkern("quantize-model", model, "--list-tensors").stdout.splitlines()
        assert list(tensors) == [*names, *(f"{name}:{kind}" for kind in ("crest", "noise") for name in names)]
        np.testing.assert_array_equal(next(iter(tensors.values())), batch)
        assert (1, 42, 16, 16) in [tensor.shape for tensor in tensors.values()]

    np.save(tmp_path / "nhwc.npy", batch.transpose(0, 2, 3, 1))
    for name, cause in ("nhwc.npy", "shape [1, 3, 32, 32], not"), ("float.onnx", "not an .npy or .npz"):
        message = dump(model, tmp_path / name, "-o", folder, status=2)
        assert name in message
        assert cause in message
    assert "replace the batches" in dump(model, tmp_path / "named.npz", "-o", tmp_path, status=2)
    assert [path.name for path in folder.iterdir()] == ["named.npz"]
