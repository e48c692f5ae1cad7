"""The ONNX operators that MNN converts, each as a function of a Network and two tensors of 1 x 8 x 8 x 8.

Left out are those that take or give no float tensor of a fixed shape: random numbers, sequences, losses,
NonZero, Unique and the like. So are Mean, MaxUnpool and Shrink, which MNN 3.6.1 gets wrong even in float.
"""

import numpy as np
import onnx

FLOAT, INT = onnx.TensorProto.FLOAT, onnx.TensorProto.INT32
OPERATORS = {}


def ints(net, *values):
    return net.constant(values, np.int64)


def noise(net, *shape):
    return net.constant(net.random.normal(0, 0.4, shape))


def positive(net, x):
    return net.op("Add", net.op("Abs", x), net.constant(1))


def simple(kind, *constants, before=None, **attributes):
    """An operator on one tensor. Python's integers, alone or in lists, become int64 constants."""

    def build(net, a, b):
        operands = [
            "" if c is None else net.constant(c, np.int64 if np.asarray(c).dtype.kind == "i" else np.float32)
            for c in constants
        ]
        return net.op(kind, before(net, a) if before else a, *operands, **attributes)

    return build


def relu(net, x):
    return net.op("Relu", x)


def small(net, x):
    return net.op("Mul", net.op("Tanh", x), net.constant(0.8))


def operator(build):
    OPERATORS[build.__name__] = build
    return build


# ---- Activations and other functions of one value ----

for kind in (
    *("Abs", "Asinh", "Atan", "Ceil", "Celu", "Cos", "Dropout", "Elu", "Erf", "Floor", "HardSigmoid"),
    *("HardSwish", "Identity", "Neg", "Relu", "Round", "Selu", "Sigmoid", "Sign", "Sin", "Softplus"),
    *("Softsign", "Tanh"),
):
    OPERATORS[kind] = simple(kind)
for kind in "Acos", "Asin", "Atanh", "Cosh", "Exp", "Sinh", "Tan":
    OPERATORS[kind] = simple(kind, before=small)
for kind in "Acosh", "Log", "Reciprocal", "Sqrt":
    OPERATORS[kind] = simple(kind, before=positive)
OPERATORS |= {
    "Clip": simple("Clip", -1.0, 0.5),
    "Clip_to_6": simple("Clip", 0.0, 6.0, before=lambda net, x: net.op("Mul", x, net.constant(4))),
    "LeakyRelu": simple("LeakyRelu", alpha=0.1),
    "PRelu": simple("PRelu", np.linspace(-0.5, 0.9, 8).reshape(8, 1, 1)),
    "ThresholdedRelu": simple("ThresholdedRelu", alpha=0.1),
    "SiLU": lambda net, a, b: net.silu(a),
    "Mish": lambda net, a, b: net.op("Mul", a, net.op("Tanh", net.op("Softplus", a))),
    "Cast": lambda net, a, b: to_float(net, net.op("Cast", net.op("Mul", a, net.constant(5)), to=INT)),
    "CastLike": lambda net, a, b: net.op("CastLike", a, b),
    "Gelu": simple("Gelu"),
}


@operator
def Gelu_from_Erf(net, a, b):
    gate = net.op("Add", net.op("Erf", net.op("Div", a, net.constant(2**0.5))), net.constant(1))
    return net.op("Mul", net.op("Mul", a, gate), net.constant(0.5))


# ---- Pools and reductions ----

WINDOWS = {
    "2x2": {"kernel_shape": [2, 2], "strides": [2, 2]},
    "padded": {"kernel_shape": [3, 3], "strides": [1, 1], "pads": [1] * 4},
    "uneven": {"kernel_shape": [3, 2], "strides": [2, 1], "pads": [0, 1, 2, 0]},
    "ceil": {"kernel_shape": [3, 3], "strides": [2, 2], "ceil_mode": 1},
    "same": {"kernel_shape": [5, 5], "strides": [2, 2], "auto_pad": "SAME_UPPER"},
}
for name, window in WINDOWS.items():
    for kind in "MaxPool", "AveragePool":
        OPERATORS[f"{kind}_{name}"] = simple(kind, **window)
        OPERATORS[f"{kind}_{name}_after_Relu"] = simple(kind, before=relu, **window)
for kind in "Max", "Mean", "Min", "L1", "L2", "SumSquare", "LogSumExp":
    OPERATORS[f"Reduce{kind}"] = simple(f"Reduce{kind}", axes=[2])
OPERATORS |= {
    "AveragePool_counting_padding": simple("AveragePool", count_include_pad=1, **WINDOWS["padded"]),
    "MaxPool_after_LeakyRelu": simple(
        "MaxPool", before=lambda net, x: net.op("LeakyRelu", x), **WINDOWS["2x2"]
    ),
    "Relu_after_MaxPool": lambda net, a, b: relu(net, net.op("MaxPool", a, **WINDOWS["2x2"])),
    "GlobalAveragePool": simple("GlobalAveragePool"),
    "GlobalMaxPool": simple("GlobalMaxPool"),
    "GlobalMaxPool_after_Relu": simple("GlobalMaxPool", before=relu),
    "GlobalLpPool": simple("GlobalLpPool"),
    "LpPool": simple("LpPool", **WINDOWS["2x2"]),
    "MaxRoiPool": simple("MaxRoiPool", [[0.0, 1, 1, 6, 6]], pooled_shape=[2, 2]),
    "RoiAlign": simple("RoiAlign", [[1.0, 1, 6, 6]], [0], output_height=4, output_width=4, sampling_ratio=2),
    "ReduceSum": simple("ReduceSum", [2]),
    "ReduceMean_of_planes": simple("ReduceMean", axes=[2, 3]),
    "ReduceProd": simple("ReduceProd", before=lambda net, x: net.op("Sigmoid", x), axes=[2]),
    "ReduceLogSum": simple("ReduceLogSum", before=positive, axes=[2]),
    "CumSum": simple("CumSum", 3),
}


# ---- Elementwise, between tensors ----


def between(kind, first=None, second=None, after=None):
    def build(net, a, b):
        y = net.op(kind, first(net, a) if first else a, second(net, b) if second else b)
        return after(net, y) if after else y

    return build


def per_channel(net, x):
    return net.conv(x, 8, 8, stride=8)


def to_float(net, x):
    return net.op("Cast", x, to=FLOAT)


def above_zero(net, x):
    return net.op("Greater", x, net.constant(0))


for kind in "Add", "Sub", "Mul", "Max", "Min":
    OPERATORS[kind] = between(kind)
    OPERATORS[f"{kind}_then_Relu"] = between(kind, after=relu)
    OPERATORS[f"{kind}_per_channel"] = between(kind, second=per_channel)
    OPERATORS[f"{kind}_constant"] = simple(kind, 0.7)
for kind in "Greater", "GreaterOrEqual", "Less", "LessOrEqual":
    OPERATORS[kind] = between(kind, after=to_float)
for kind in "And", "Or", "Xor":
    OPERATORS[kind] = between(kind, above_zero, above_zero, to_float)
OPERATORS |= {
    "Add_per_pixel": between("Add", second=lambda net, x: net.conv(x, 8, 1)),
    "Add_one_value": between("Add", first=lambda net, x: net.conv(x, 8, 1, stride=8)),
    "Add_unlike": between("Add", second=lambda net, x: net.conv(x, 8, 8, gain=50)),
    "Add_to_itself": lambda net, a, b: net.op("Add", a, a),
    "Div": between("Div", second=lambda net, x: net.conv(x, 8, 8, gain=0.2, bias=2)),
    "Pow": between("Pow", lambda net, x: net.conv(x, 8, 8, gain=0.1, bias=1)),
    "Pow_constant": simple("Pow", 2.0),
    "Mod": lambda net, a, b: net.op("Mod", positive(net, a), net.constant(3), fmod=1),
    "Equal": between("Equal", above_zero, above_zero, to_float),
    "Not": lambda net, a, b: to_float(net, net.op("Not", above_zero(net, a))),
    "Where": lambda net, a, b: net.op("Where", net.op("Greater", a, b), a, b),
    "Sum": lambda net, a, b: net.op("Sum", a, b, net.conv(b, 8, 8)),
    "Max_of_three": lambda net, a, b: net.op("Max", a, b, net.conv(b, 8, 8)),
    "MatMul": between("MatMul"),
    "MatMul_constant": lambda net, a, b: net.op("MatMul", a, noise(net, 8, 8)),
    "Einsum": lambda net, a, b: net.op("Einsum", a, b, equation="bchw,bcvw->bchv"),
    "ConvTranspose": lambda net, a, b: net.op("ConvTranspose", a, noise(net, 8, 8, 2, 2), strides=[2, 2]),
    "Conv_depthwise": lambda net, a, b: net.conv(a, 8, 8, 3, group=8),
    "Conv_grouped": lambda net, a, b: net.conv(a, 8, 8, 3, group=2),
}

# ---- Shapes ----

OPERATORS |= {
    "Reshape": simple("Reshape", [1, 4, 16, 8]),
    "Flatten": simple("Flatten"),
    "Transpose": simple("Transpose", perm=[0, 3, 1, 2]),
    "Squeeze": simple("Unsqueeze", [2], before=lambda net, x: net.op("Squeeze", x, ints(net, 0))),
    "Expand": simple("Expand", [2, 8, 8, 8]),
    "Tile": simple("Tile", [1, 2, 1, 2]),
    "DepthToSpace": simple("DepthToSpace", blocksize=2),
    "DepthToSpace_CRD": simple("DepthToSpace", blocksize=2, mode="CRD"),
    "SpaceToDepth": simple("SpaceToDepth", blocksize=2),
    "Pad": simple("Pad", [0, 1, 1, 2, 0, 0, 2, 1]),
    "Pad_with_a_value": simple("Pad", [0, 0, 1, 1] * 2, 9.0),
    "Pad_reflect": simple("Pad", [0, 0, 1, 1] * 2, mode="reflect"),
    "Pad_edge": simple("Pad", [0, 0, 1, 1] * 2, mode="edge"),
    "Concat": lambda net, a, b: net.op("Concat", a, b, axis=1),
    "Concat_rows": lambda net, a, b: net.op("Concat", a, b, a, axis=2),
    "Concat_odd_channels": lambda net, a, b: net.op("Concat", net.conv(a, 8, 3), b, axis=1),
    "Concat_constant": lambda net, a, b: net.op("Concat", noise(net, 1, 8, 1, 8), a, axis=2),
    "Concat_unlike": lambda net, a, b: net.op("Concat", a, net.conv(b, 8, 8, gain=9), axis=1),
    "Shape": lambda net, a, b: net.op("Reshape", net.op("Flatten", a), net.op("Shape", b)),
}


@operator
def channel_shuffle(net, a, b):
    groups = net.op("Transpose", net.op("Reshape", a, ints(net, 1, 2, 4, 8, 8)), perm=[0, 2, 1, 3, 4])
    return net.op("Reshape", groups, ints(net, 1, 8, 8, 8))


# ---- Indexing ----

INDICES = np.random.default_rng(3).integers(0, 8, (1, 8, 8, 8))
OPERATORS |= {
    "Slice": simple("Slice", [1], [6], [1]),
    "Slice_strided": simple("Slice", [1, 0], [8, 8], [2, 3], [2, 2]),
    "Slice_reversed": simple("Slice", [-1], [-9], [3], [-1]),
    "Slice_one_pixel": simple("Slice", [3, 3], [4, 4], [2, 3]),
    "Split": lambda net, a, b: net.op("Sub", *net.op("Split", a, ints(net, 4, 4), axis=1, outputs=2)),
    "Split_unevenly": lambda net, a, b: net.op("Split", a, ints(net, 3, 5), axis=1, outputs=2)[1],
    "Gather": simple("Gather", [5, 0, 3, 3, 1, 7, 2, 6, 4, 0], axis=1),
    "Gather_few": simple("Gather", [0, 2], axis=2),
    "Gather_one": simple("Gather", 0, axis=1),
    "GatherElements": simple("GatherElements", INDICES, axis=3),
    "GatherND": simple("GatherND", [[[0, 5], [0, 1], [0, 2]]]),
    "Compress": lambda net, a, b: net.op("Compress", a, net.constant([1, 0, 1, 1] * 2, bool), axis=1),
    "ReverseSequence": simple("ReverseSequence", [5], batch_axis=0, time_axis=1),
    "Trilu": simple("Trilu"),
    "ArgMax": lambda net, a, b: to_float(net, net.op("ArgMax", a, axis=2)),
    "ArgMin": lambda net, a, b: to_float(net, net.op("ArgMin", a, axis=2)),
    "TopK": lambda net, a, b: net.op("TopK", a, ints(net, 3), outputs=2)[0],
}


@operator
def Gather_class_token(net, a, b):
    tokens = net.op("Transpose", net.op("Reshape", a, ints(net, 1, 8, 64)), perm=[0, 2, 1])
    first = net.op("Gather", net.op("MatMul", tokens, noise(net, 8, 32)), net.constant(0, np.int64), axis=1)
    return net.op("Gemm", first, noise(net, 32, 32), noise(net, 32))


@operator
def Gather_from_a_sum_that_is_read_again(net, a, b):
    faint = net.constant(net.random.normal(0, 0.3, (8, 8, 1, 1)) * np.reshape([0.15] + [1] * 7, (8, 1, 1, 1)))
    total = net.op("Add", *(net.op("Conv", x, faint, net.constant(np.zeros(8))) for x in (a, b)))
    return net.op("Add", net.conv(net.op("Gather", total, ints(net, 0), axis=1), 1, 8), net.op("Tanh", total))


@operator
def ScatterElements(net, a, b):
    return net.op("ScatterElements", a, net.constant(INDICES.argsort(axis=3), np.int64), b, axis=3)


@operator
def ScatterND(net, a, b):
    updates = net.op("Slice", b, ints(net, 0), ints(net, 2), ints(net, 1))
    return net.op("ScatterND", a, net.constant([[[0, 6], [0, 3]]], np.int64), updates)


@operator
def OneHot(net, a, b):
    places = net.op("ArgMax", a, axis=3, keepdims=0)
    return net.op("OneHot", places, net.constant(8, np.int64), net.constant([0, 1]), axis=3)


# ---- Resizing ----

for mode in "nearest", "linear", "cubic":
    OPERATORS[f"Resize_{mode}"] = simple("Resize", None, [1.0, 1, 2, 2], mode=mode)
    OPERATORS[f"Resize_{mode}_down"] = simple("Resize", None, None, [1, 8, 5, 3], mode=mode)
OPERATORS |= {
    "Resize_aligned": simple(
        "Resize", None, None, [1, 8, 11, 13], mode="linear", coordinate_transformation_mode="align_corners"
    ),
    "Resize_floor": simple(
        "Resize", None, [1.0, 1, 2, 2], coordinate_transformation_mode="asymmetric", nearest_mode="floor"
    ),
    "GridSample": simple("GridSample", np.random.default_rng(4).uniform(-1, 1, (1, 6, 6, 2))),
}

# ---- Normalisation, and recurrent layers ----

GAINS, SHIFTS = np.linspace(0.5, 1.5, 8), np.linspace(-0.3, 0.3, 8)
OPERATORS |= {
    "BatchNormalization": simple("BatchNormalization", GAINS, SHIFTS, SHIFTS, GAINS, before=relu),
    "InstanceNormalization": simple("InstanceNormalization", GAINS, SHIFTS),
    "LayerNormalization": simple("LayerNormalization", GAINS, SHIFTS),
    "LpNormalization": simple("LpNormalization", axis=1),
    "MeanVarianceNormalization": simple("MeanVarianceNormalization"),
    "LRN": simple("LRN", size=3, alpha=0.5),
    "Softmax": simple("Softmax", axis=1),
    "Softmax_of_rows": simple("Softmax", axis=-1),
    "LogSoftmax": simple("LogSoftmax", axis=1),
}


def recurrent(kind, gates):
    def build(net, a, b):
        steps = net.op("Reshape", a, ints(net, 8, 8, 8))
        weights = noise(net, 1, 8 * gates, 8), noise(net, 1, 8 * gates, 8), noise(net, 1, 16 * gates)
        states = [noise(net, 1, 8, 8) for _ in range(2 if kind == "LSTM" else 1)]
        ys = net.op(kind, steps, *weights, "", *states, hidden_size=8, outputs=1 + len(states))[0]
        return net.op("Reshape", ys, ints(net, 1, 8, 8, 8))

    return build


OPERATORS |= {kind: recurrent(kind, gates) for kind, gates in (("RNN", 1), ("GRU", 3), ("LSTM", 4))}
