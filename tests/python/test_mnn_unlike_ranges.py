"""Tensors that one 8-bit scale cannot serve: the default steps keep them in float."""

import contextlib
import json
import runpy

import _tools
import numpy as np
import onnx
import pytest
from mnn_agreement import measure, measure_parts
from mnn_models import Network
from mnn_runner import Runner

SHAPE = [1, 3, 16, 16]


def weighted(net, x, weights, bias=0, group=1):
    return net.op("Conv", x, net.constant(weights), net.constant(bias + np.zeros(len(weights))), group=group)


def stem(net):
    return net.op("Relu", net.conv("x", 3, 8, 3))


def boxes_joined_with_scores(net):
    x = stem(net)
    joined = net.op("Concat", net.conv(x, 8, 4, gain=100), net.op("Sigmoid", net.conv(x, 8, 6)), axis=1)
    weights = net.random.normal(0, 0.3, (4, 10, 1, 1))
    weights[:, :4] /= 100
    return [weighted(net, joined, weights)]


def one_head(net):
    weights = net.random.normal(0, 0.35, (10, 8, 1, 1))
    weights[:4] *= 100
    y = weighted(net, stem(net), weights, np.repeat([300, 0], [4, 6]))
    boxes, scores = net.op("Split", y, net.constant([4, 6], np.int64), axis=1, outputs=2)
    return [boxes, net.op("Sigmoid", scores)]


def one_head_and_one_output(net):
    return [net.op("Concat", *one_head(net), axis=1)]


def unlike_channels(large, gain):
    def network(net):
        gains = np.repeat([gain, 1], [large, 8 - large]).reshape(8, 1, 1, 1)
        x = net.op("Relu", weighted(net, "x", net.random.normal(0, 0.2, (8, 3, 3, 3)) * gains))
        return [net.conv(weighted(net, x, net.random.normal(0, 0.3, (8, 1, 3, 3)) / gains, group=8), 8, 8)]

    return network


def offset(net):
    x = net.conv("x", 3, 8, 3, bias=100)
    return [net.conv(net.op("InstanceNormalization", x, net.constant([1] * 8), net.constant([0] * 8)), 8, 8)]


def normalised(net):
    """Its last layer suits 8 bits whatever the input's size."""
    x = net.op("InstanceNormalization", net.conv("x", 3, 8), net.constant([1] * 8), net.constant([0] * 8))
    return [net.conv(x, 8, 8)]


def left_half(net):
    x = net.op("Slice", stem(net), *(net.constant([bound], np.int64) for bound in (0, 8, 3, 1)))
    return [net.conv(x, 8, 8)]


FEATURES = np.array([1000, 1000, 500, 1, 1, 1, 1, 1])


def tabular(net):
    x = "x"
    for weights in net.random.normal(0, 0.35, (16, 8)) / FEATURES, net.random.normal(0, 0.25, (16, 16)):
        x = net.op("Gemm", net.op("Relu", x), net.constant(weights), net.constant(np.zeros(16)), transB=1)
    return [x]


def batches(shape=SHAPE):
    return np.random.default_rng(3).standard_normal((12, *shape), np.float32)


CASES = {
    "boxes joined with scores": (boxes_joined_with_scores, batches()),
    "one head": (one_head, batches()),
    "one head and one output": (one_head_and_one_output, batches()),
    "half of the channels are large": (unlike_channels(4, 50), batches()),
    "one channel is small": (unlike_channels(7, 300), batches()),
    "offset": (offset, batches()),
    "one batch is large": (normalised, batches() * np.reshape([1000] + [1] * 11, (12, 1, 1, 1, 1))),
    "fill values": (left_half, np.where(np.arange(16) < 10, batches(), -9999)),
    "most values are fill": (left_half, np.where(np.arange(24) < 10, batches([1, 3, 16, 24]), -9999)),
    "tabular": (tabular, batches([16, 8]) * FEATURES),
    "tabular, a row to a batch": (tabular, batches([1, 8]) * FEATURES),
}


@pytest.fixture
def calibrate(root, build, quantkern, tmp_path):
    """Makes float.mnn and ranges.json. Returns the batches' files."""
    dump = runpy.run_path(str(root / "scripts/mnn-activations"))["dump"]

    def run(architecture, inputs):
        net = Network(list(inputs[0].shape))
        onnx.save(net.model(*architecture(net)), tmp_path / "float.onnx")
        with contextlib.chdir(tmp_path):
            _tools.mnnconvert(["", "-f", "ONNX", "--modelFile", "float.onnx", "--MNNModel", "float.mnn"])
        files = [tmp_path / f"{i}.npy" for i in range(len(inputs))]
        for file, batch in zip(files, inputs, strict=True):
            np.save(file, batch)
        dump(str(build / "quantkern"), tmp_path / "float.mnn", files, tmp_path / "activations")
        quantkern("calibrate", "activations", "-o", "ranges.json", cwd=tmp_path)
        return files

    return run


@pytest.fixture
def quantize(quantkern, tmp_path):
    command = "quantize-model", "float.mnn", "--calibration", "ranges.json", "-o", "int8.mnn", "--json"
    return lambda *more, status=0: quantkern(*command, *more, cwd=tmp_path, status=status)


def drop_measures(table):
    tensors = json.loads(table.read_text())["tensors"]
    table.write_text(json.dumps({"tensors": {name: e for name, e in tensors.items() if ":" not in name}}))


def least_db(folder, files):
    """The scores of a joined output count apart."""
    exact, found = (
        [model.run(file) for file in files]
        for model in map(Runner, [folder / "float.mnn", folder / "int8.mnn"])
    )
    pairs = [(a[name], b[name]) for a, b in zip(exact, found, strict=True) for name in a]
    pairs += [(a[:, 4:], b[:, 4:]) for a, b in pairs if a.shape[1] == 10]
    return min(measure(a, b).sqnr_db for a, b in pairs)


@pytest.mark.parametrize("case", CASES)
def test_a_layer_that_would_ruin_the_outputs_stays_in_float(case, calibrate, quantize, tmp_path):
    files = calibrate(*CASES[case])
    layers = json.loads(quantize().stdout)["convolutions"]
    assert any("8-bit scale" in layer.get("reason", "") for layer in layers)
    assert least_db(tmp_path, files) > 25

    drop_measures(tmp_path / "ranges.json")
    quantize()
    assert least_db(tmp_path, files) < 18


def test_a_small_channel_that_counts_for_little_keeps_no_layer_in_float(calibrate, quantize, tmp_path):
    def network(net):
        weights = net.random.normal(0, 0.2, (8, 3, 3, 3))
        weights[:3] /= 1000
        return [net.conv(weighted(net, "x", weights), 8, 8)]

    files = calibrate(network, batches())
    assert json.loads(quantize().stdout)["skipped"] == 0
    assert least_db(tmp_path, files) > 30


def test_nothing_is_written_if_no_layer_suits_8_bits(calibrate, quantize, tmp_path):
    calibrate(lambda net: [stem(net)], CASES["one batch is large"][1])
    message = quantize(status=2).stderr
    assert "8-bit scale" in message
    assert "--list-tensors" not in message
    assert not (tmp_path / "int8.mnn").exists()


def test_the_comparison_sees_ruined_scores_beside_good_boxes(root, calibrate, quantize, tmp_path):
    compare = runpy.run_path(str(root / "scripts/mnn-compare"))["worst_of_each_output"]
    files = calibrate(one_head_and_one_output, batches())
    models = tmp_path / "float.mnn", tmp_path / "int8.mnn"
    quantize()
    [(agreement, _)] = compare(*models, files).values()
    assert agreement.cosine > 0.999
    drop_measures(tmp_path / "ranges.json")
    quantize()
    [(agreement, part)] = compare(*models, files).values()
    assert agreement.cosine < 0.98
    assert part == "6 channels of axis 1, from 4 to 9"


@pytest.mark.parametrize("order", [(0, 1, 2), (0, 2, 1)])
def test_channels_are_judged_on_either_axis_but_not_those_that_seldom_open(order):
    exact = np.random.default_rng(0).uniform(0.5, 1, (1, 6, 200)) * [[300], [300], [300], [300], [1], [0]]
    exact[0, 5, :3] = 0.001
    for lost, passes in (5, True), (4, False):
        found = exact.copy()
        found[0, lost] = 0
        worst, _ = min(measure_parts([exact.transpose(order)], [found.transpose(order)], ["batch"]))
        assert (worst.cosine > 0.98) == passes
