"""Matrix products and convolutions equal ONNX Runtime's, on every tier that this CPU has.

ONNX Runtime always gets uint8 by uint8, the only form that it computes exactly on every CPU. int8 codes are
the same values as uint8 ones that are 128 higher, along with their zero points.
"""

import c_api
import numpy as np
import onnxruntime
import pytest
import quantkern
import resnet18
from c_api import Activation, Layer, LayerSpec, Order, convolve, type_number
from native_tiers import each_tier
from peers.onnx_runtime import bind_graph, node

AXES = {Order.OIHW: (0, 1, 2, 3), Order.OHWI: (0, 2, 3, 1), Order.HWIO: (2, 3, 1, 0)}


def onnx_runtime(op, x, constants, like, **attributes):
    names = [f"constant{i}" for i in range(len(constants))]
    y = np.empty(like.shape, np.int32 if like.dtype == np.int32 else np.uint8)
    graph = [node(op, ["x", *names], ["y"], **attributes)]
    arrays = dict(zip(names, map(np.asarray, constants), strict=True))
    bind_graph(graph, {"x": np.ascontiguousarray(x)}, arrays, {"y": y})()
    return y


def codes(random, shape):
    """Over the whole range, or only its ends."""
    ends = random.integers(4) == 0
    return np.asarray(
        random.integers(0, 2, shape) * 255 if ends else random.integers(0, 256, shape), np.uint8
    )


def as_type(unsigned, dtype):
    return (unsigned.astype(np.int32) + np.iinfo(dtype).min).astype(dtype)


def zero_points(unsigned, dtype):
    return np.atleast_1d(as_type(unsigned, dtype)).astype(np.int32)


def any_types(random, count):
    return [(np.int8, np.uint8)[i] for i in random.integers(2, size=count)]


def any_scales(random, channels, depth):
    """Spreads the outputs over the codes. Powers of two give ties."""
    x_scale, y_scale = random.uniform(0.01, 0.1, 2)
    w_scales = random.uniform(0.001, 0.006, channels) * y_scale / x_scale / np.sqrt(depth)
    scales = [np.asarray(scale) for scale in (x_scale, w_scales, y_scale)]
    if random.integers(3) == 0:
        scales = [np.exp2(np.round(np.log2(scale))) for scale in scales]
    return [np.asarray(scale, np.float32) for scale in scales]


def coded_layer(x_zero, w, w_zero, types, order, **fields):
    x_type, w_type, _ = types
    return LayerSpec(
        input_type=type_number(x_type),
        input_zero_point=int(as_type(x_zero, x_type)),
        weights=np.ascontiguousarray(as_type(w, w_type).transpose(AXES[order])),
        weight_type=type_number(w_type),
        weight_order=order,
        weight_zero_points=zero_points(w_zero, w_type),
        weight_zero_point_count=w_zero.size,
        output_channels=len(w),
        kernel=w.shape[2:],
        **fields,
    )


def coded_output(scales, y_zero, y_type):
    x_scale, w_scales, y_scale = scales
    return {
        "input_scale": float(x_scale),
        "weight_scales": w_scales,
        "weight_scale_count": w_scales.size,
        "output_type": type_number(y_type),
        "output_scale": float(y_scale),
        "output_zero_point": int(as_type(y_zero, y_type)),
    }


@pytest.mark.parametrize("seed", range(40))
def test_matrix_products(seed):
    random = np.random.default_rng(seed)
    m, n, k = (int(np.exp(random.uniform(0, np.log(most)))) for most in (60, 600, 6000))
    a_type, w_type, y_type = types = any_types(random, 3)
    a, a_zero, y_zero = codes(random, (m, k)), codes(random, ()), codes(random, ())
    w, w_zero = codes(random, (k, n)), codes(random, n) if seed % 2 else np.full(n, 128, np.uint8)
    scales = any_scales(random, n, k)
    sums, y = np.empty((m, n), np.int32), np.empty((m, n), y_type)
    expected_sums = onnx_runtime("MatMulInteger", a, [w, a_zero, w_zero], sums)
    constants = [scales[0], a_zero, w, scales[1], w_zero, scales[2], y_zero]
    expected = as_type(onnx_runtime("QLinearMatMul", a, constants, y), y_type)

    a, codes_of_w = as_type(a, a_type), as_type(w, w_type)
    output = coded_output(scales, y_zero, y_type)
    layer = coded_layer(a_zero, w.T[:, :, None, None], w_zero, types, Order.HWIO, input_channels=k, **output)
    for tier in each_tier():
        sums[:], y[:] = ~expected_sums, ~expected
        quantkern.IntegerLinear(codes_of_w.T, zero_points(w_zero, w_type))(
            a, layer.input_zero_point, out=sums
        )
        c_api.call("qnt_layer_multiply", Layer(layer), a, m, 0, y, 0, None)
        np.testing.assert_array_equal(sums, expected_sums, tier)
        np.testing.assert_array_equal(y, expected, tier)


def run_on_each_tier(spec, x):
    """Takes and gives channels first, as ONNX has them."""
    x = np.ascontiguousarray(x.transpose(0, 2, 3, 1))
    first, *others = (convolve(spec, x) for _ in each_tier())
    for other in others:
        np.testing.assert_array_equal(other, first)
    return first.transpose(0, 3, 1, 2)


@pytest.mark.parametrize("kind", ["dense", "grouped", "depthwise"])
@pytest.mark.parametrize("seed", range(30))
def test_convolutions(seed, kind):
    random = np.random.default_rng([seed, len(kind)])
    groups, inputs, outputs = {
        "dense": (1, *random.integers(1, 150, 2).tolist()),
        "grouped": random.integers((2, 1, 2), (6, 9, 20)).tolist(),
        "depthwise": (int(random.choice([2, 8, 24, 32, 45, 144])), 1, 1),
    }[kind]
    kernel = (3, 3) if seed % 3 == 0 else (5, 5) if seed % 10 == 1 else random.integers(1, 6, 2).tolist()
    window = {
        "strides": tuple(random.choice([1, 1, 2, 3], 2).tolist()),
        "dilations": tuple(random.choice([1, 1, 1, 2], 2).tolist()),
        "pads": tuple(random.integers(0, 3, 4).tolist()),
    }
    if seed % 3 == 0 and seed < 18:
        window |= {"strides": (1, 1), "dilations": (1, 1)}
    image = (np.array(kernel) - 1) * window["dilations"] + random.integers(1, 14, 2)
    x, x_zero = codes(random, (random.integers(1, 4), groups * inputs, *image)), codes(random, ())
    w = codes(random, (groups * outputs, inputs, *kernel))
    w_zero = codes(random, ()) if seed % 2 else np.array(128, np.uint8)
    bias, y_zero = random.integers(-9999, 9999, len(w), np.int32), codes(random, ())
    scales = any_scales(random, len(w), w[0].size)
    types = any_types(random, 3)
    shape = {"input_channels": groups * inputs, "groups": groups, **window}
    order = Order(random.integers(3))

    spec = coded_layer(x_zero, w, w_zero, types, order, output_type=type_number("int32"), **shape)
    sums = run_on_each_tier(spec, as_type(x, types[0]))
    expected = onnx_runtime("ConvInteger", x, [w, x_zero, w_zero], sums, group=groups, **window)
    np.testing.assert_array_equal(sums, expected)

    output = coded_output(scales, y_zero, types[2])
    spec = coded_layer(x_zero, w, w_zero, types, order, bias_codes=bias, **output, **shape)
    y = run_on_each_tier(spec, as_type(x, types[0]))
    constants = [scales[0], x_zero, w, scales[1], w_zero, scales[2], y_zero, bias]
    expected = onnx_runtime("QLinearConv", x, constants, y, group=groups, **window)
    np.testing.assert_array_equal(y, as_type(expected, types[2]))


def uint8_params(x):
    scale = np.float32((max(x.max(), 0) - min(x.min(), 0)) / 255)
    return scale, np.uint8(np.rint(-min(x.min(), 0) / scale))


def check_float_layer(x, real_y, weight, bias, stride, pad):
    """Ours is made from the floats in one call, and ONNX Runtime's from codes that NumPy works out."""
    (x_scale, x_zero), (y_scale, y_zero) = uint8_params(x), uint8_params(real_y)
    x = np.clip(np.rint(x / x_scale) + x_zero, 0, 255).astype(np.uint8)
    w_scales = np.abs(weight).max(axis=(1, 2, 3)) / np.float32(127)
    w = (np.rint(weight / w_scales[:, None, None, None]) + 128).astype(np.uint8)
    wide_bias = np.rint(bias / (w_scales.astype(np.float64) * float(x_scale)))
    # ONNX Runtime's sum wraps where ours saturates, as it does in a channel with next to no weight.
    alive = np.abs(wide_bias) < 2**30
    assert alive.mean() > 0.8
    window = {"strides": (stride, stride), "pads": (pad,) * 4}
    shared = {
        "input_channels": x.shape[1],
        "output_channels": len(w),
        "kernel": w.shape[2:],
        "input_type": type_number("uint8"),
        "input_scale": x_scale,
        "input_zero_point": x_zero,
        "weights": weight,
        "weight_type": type_number("float32"),
        **window,
    }
    sums = run_on_each_tier(LayerSpec(output_type=type_number("int32"), **shared), x)
    np.testing.assert_array_equal(
        sums, onnx_runtime("ConvInteger", x, [w, x_zero, np.uint8(128)], sums, **window)
    )

    output = {"output_type": type_number("uint8"), "output_scale": y_scale, "output_zero_point": y_zero}
    y = run_on_each_tier(LayerSpec(bias=bias, activation=Activation.RELU, **output, **shared), x)
    bias_codes = np.where(alive, wide_bias, 0).astype(np.int32)
    constants = [x_scale, x_zero, w, w_scales, np.uint8(128), y_scale, y_zero, bias_codes]
    expected = np.maximum(onnx_runtime("QLinearConv", x, constants, y, **window), y_zero)
    np.testing.assert_array_equal(y[:, alive], expected[:, alive])
    error = (y.astype(np.float32) - y_zero) * y_scale - np.maximum(real_y, 0)
    assert np.abs(error[:, alive]).mean() < y_scale


@pytest.mark.slow
def test_every_layer_of_resnet18_on_a_photograph():
    model = resnet18.build_model(expose_activations=True)
    session = onnxruntime.InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    values = {resnet18.INPUT: next(resnet18.photographs())[1]}
    values |= zip([output.name for output in session.get_outputs()], session.run(None, values), strict=True)
    source = {step.output[0]: step.input[0] for step in model.graph.node}
    weights = resnet18.load_weights()
    layers = resnet18.convolutions(weights)
    assert len(layers) == 20
    for name, layer in layers.items():
        x = values[source[name]]
        check_float_layer(x, values[name], layer.weight, layer.bias, layer.stride, layer.padding)
    x, logits, weight = (
        matrix[:, :, None, None]
        for matrix in (values["features"], values[resnet18.OUTPUT], weights["fc.weight"])
    )
    check_float_layer(x, logits, weight, weights["fc.bias"], 1, 0)
