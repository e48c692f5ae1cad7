"""Every operator between convolutions, through the steps of docs/mnn.md and then in the real MNN."""

import contextlib
import json
import runpy
import subprocess

import _tools
import mnn_models
import mnn_package
import numpy as np
import onnx
import onnxruntime
import pytest
from mnn_operators import OPERATORS
from mnn_runner import Runner

SHAPE = [1, 8, 8, 8]
NEWER_OPSET = {"Gelu": 20}

# With each tensor's own range as --params, MNN gets these wrong.
REFUSED = {
    *(f"MaxPool_{case}" for case in ("2x2", "padded", "uneven", "ceil", "same", "after_LeakyRelu")),
    *(f"AveragePool_{case}{after}" for case in ("padded", "ceil", "same") for after in ("", "_after_Relu")),
    "AveragePool_counting_padding",
    *(f"{kind}{case}" for kind in ("Max", "Min") for case in ("", "_then_Relu", "_per_channel")),
    *(
        f"Resize_{case}"
        for case in ("nearest_down", "linear", "linear_down", "cubic", "cubic_down", "aligned")
    ),
    *("Relu_after_MaxPool", "GlobalAveragePool", "GlobalMaxPool", "CumSum"),
    "Gather_from_a_sum_that_is_read_again",
}
# CumSum corrupts MNN's heap, and the others are clipped, but only a little.
UNPROVEN = {"CumSum", "AveragePool_padded_after_Relu"}
# These leave some channels far smaller than others, which keeps a layer in float.
UNLIKE_CHANNELS = {"ReduceProd", "ReduceLogSum", "Concat_unlike", "GatherND"}
QUICK = {
    *("SiLU", "Abs", "Add_then_Relu", "Max", "MaxPool_2x2", "MaxPool_padded_after_Relu", "GlobalMaxPool"),
    *("AveragePool_counting_padding", "Concat_unlike", "Split", "Resize_linear", "LayerNormalization"),
    "Gather_from_a_sum_that_is_read_again",
}


def shape_of(net, x):
    graph = onnx.shape_inference.infer_shapes(net.model(x), data_prop=True).graph
    return [extent.dim_value for extent in graph.output[0].type.tensor_type.shape.dim]


def convolve(net, x):
    shape = shape_of(net, x)
    if len(shape) == 4 and shape[1]:
        return net.conv(x, shape[1], 16)
    return net.conv(net.op("Reshape", x, net.constant([1, 8, -1, 1], np.int64)), 8, 16)


def surround(name):
    """One network with the operator in each place where MNN's parameters could reach it."""
    net, operator = mnn_models.Network(SHAPE, NEWER_OPSET.get(name, 17)), OPERATORS[name]

    def sources():
        return net.conv("x", 8, 8, 3), net.conv("x", 8, 8, gain=0.8)

    a, b = sources()
    shared = operator(net, a, b)
    outputs = {
        "between convolutions": convolve(net, operator(net, *sources())),
        "at the end": net.op("Identity", operator(net, *sources())),
        "after a float op": convolve(net, operator(net, *(net.op("Tanh", x) for x in sources()))),
        "with fan-out": convolve(net, shared),
        "its result's other reader": net.op("Mul", shared, net.constant(0.5)),
        "its input's other reader": convolve(net, a),
    }
    return net, outputs


def sqnr_db(exact, found):
    exact, found = np.array(exact, float), np.array(found, float)
    return 10 * np.log10((exact**2).sum() / max(((exact - found) ** 2).sum(), 1e-30))


def onnx_results(model, names, batches):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return dict(zip(names, zip(*(session.run(names, {"x": x}) for x in batches), strict=True), strict=True))


def with_only_convolutions_rounded(name, calibration, held_out):
    """The SQNR of each output in ONNX Runtime, with 8 bits at the convolutions and float everywhere else."""
    net, outputs = surround(name)
    ends = sorted(
        {t for node in net.nodes if node.op_type == "Conv" for t in (node.input[0], node.output[0])}
    )
    seen = onnx_results(net.model(*ends), ends, calibration)
    exact = onnx_results(net.model(*outputs.values()), list(outputs.values()), held_out)

    def rounded(x, like):
        scale = net.constant(abs(np.array(seen[like])).max() / 127), net.constant(0, np.int8)
        return net.op("DequantizeLinear", net.op("QuantizeLinear", x, *scale), *scale)

    nodes, net.nodes = net.nodes, []
    for node in nodes:
        node.name = ""
        if node.op_type != "Conv":
            net.nodes.append(node)
            continue
        (x, weights, _), [y] = node.input, node.output
        w = onnx.numpy_helper.to_array(next(c for c in net.constants if c.name == weights))
        step = abs(w).max(axis=(1, 2, 3), keepdims=True) / 127
        node.input[:2], node.output[0] = (rounded(x, x), net.constant((w / step).round() * step)), f"{y} raw"
        net.nodes.append(node)
        net.nodes.append(onnx.helper.make_node("Identity", [rounded(node.output[0], y)], [y]))
    found = onnx_results(net.model(*outputs.values()), list(outputs.values()), held_out)
    return {place: sqnr_db(exact[y], found[y]) for place, y in outputs.items()}


class Trial:
    """Calibrates one operator's network. MNN converts and runs it in this process, which saves seconds."""

    def __init__(self, name, command, dump, folder):
        self.name, self.command, self.folder = name, command, folder
        batches = list(np.random.default_rng(5).standard_normal((12, *SHAPE), np.float32))
        # Clipping is the calibration's doing, so keep the other inputs within its ranges.
        self.calibration, self.held_out = batches[4:], [0.8 * batch for batch in batches[:4]]
        net, self.outputs = surround(name)
        onnx.save(net.model(*self.outputs.values()), folder / "float.onnx")
        with contextlib.chdir(folder):
            _tools.mnnconvert(["", "-f", "ONNX", "--modelFile", "float.onnx", "--MNNModel", "float.mnn"])
        for i, batch in enumerate(self.calibration):
            np.save(folder / f"{i}.npy", batch)
        dump(str(command), folder / "float.mnn", sorted(folder.glob("*.npy")), folder / "activations")
        assert self.run("calibrate", "activations", "-o", "ranges.json", "--threads", "1").returncode == 0
        self.exact = self.results("float.mnn")

    def run(self, *arguments):
        command = self.command, *arguments
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def quantize(self, *options):
        return self.run("quantize-model", "float.mnn", *options, "-o", "int8.mnn", "--json")

    def results(self, model):
        runner = Runner(self.folder / model)
        found = [runner.forward({"x": batch}) for batch in self.held_out]
        return {place: [one[name] for one in found] for place, name in self.outputs.items()}

    def damage(self):
        """The outputs that are neither above 25 dB nor within 6 dB of the operator in float."""
        found = {place: sqnr_db(self.exact[place], y) for place, y in self.results("int8.mnn").items()}
        if all(db > 25 for db in found.values()):
            return {}
        best = with_only_convolutions_rounded(self.name, self.calibration, self.held_out)
        return {p: (db, best[p]) for p, db in found.items() if not (db > 25 or db >= best[p] - 6)}

    def waive_noise(self):
        """So that the operator is also tried with every layer in int8."""
        table = json.loads((self.folder / "ranges.json").read_text())
        table["tensors"] |= {
            name: {"min": 0, "max": 0} for name in table["tensors"] if name.endswith(":noise")
        }
        (self.folder / "ranges.json").write_text(json.dumps(table))

    def write_own_ranges_as_params(self, layers):
        """What another tool would give: each tensor's own range, whatever lies between the layers."""
        ranges = json.loads((self.folder / "ranges.json").read_text())["tensors"]
        for layer in layers:
            for tensor in layer["input"], layer["output"]:
                tensor["scale"] = ranges[tensor["name"]]["scale"]
        params = mnn_package.params_from_report({"convolutions": layers})
        (self.folder / "params.json").write_text(json.dumps(params))


@pytest.fixture(scope="module")
def dump(root):
    return runpy.run_path(str(root / "scripts/mnn-activations"))["dump"]


def every_operator():
    return [pytest.param(name, marks=[] if name in QUICK else pytest.mark.slow) for name in OPERATORS]


@pytest.mark.parametrize("name", every_operator())
def test_an_operator_keeps_its_result(name, build, dump, tmp_path):
    trial = Trial(name, build / "quantkern", dump, tmp_path)
    done = trial.quantize("--calibration", "ranges.json")
    assert done.returncode == 0, done.stderr
    if name in UNLIKE_CHANNELS:
        assert "8-bit scale" in done.stdout
        assert trial.damage() == {}
        trial.waive_noise()
        done = trial.quantize("--calibration", "ranges.json")
    report = json.loads(done.stdout)
    layers = [layer for layer in report["convolutions"] if layer["kind"] != "other" and not layer["subgraph"]]
    assert [layer["reason"] for layer in layers if "reason" in layer] == []
    assert trial.damage() == {}

    trial.write_own_ranges_as_params(layers)
    done = trial.quantize("--params", "params.json")
    assert done.returncode == (2 if name in REFUSED else 0), done.stderr
    if name in REFUSED:
        assert "MNN will compute" in done.stderr
    if name in REFUSED - UNPROVEN:
        assert trial.quantize("--params", "params.json", "--force").returncode == 0
        assert trial.damage() != {}
    if name not in REFUSED:
        # An average that has no range of its own is computed rightly, but with its input's coarser scale.
        assert set(trial.damage()) <= ({"at the end"} if "AveragePool" in name else set())
