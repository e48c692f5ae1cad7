"""Small networks for the tests of quantize-model, and a reader of .mnn files that shares no code with it."""

import flatbuffers
import numpy as np
import onnx
from onnx import helper, numpy_helper

SHAPE = [1, 3, 32, 32]


class Network:
    """An ONNX graph from the input "x", with seeded weights. Methods return the name of their result."""

    def __init__(self, shape=SHAPE, opset=13):
        self.shape, self.opset = shape, opset
        self.random = np.random.default_rng(1)
        self.nodes, self.constants = [], []

    def constant(self, value, dtype=np.float32):
        self.constants.append(numpy_helper.from_array(np.asarray(value, dtype), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def op(self, kind, *inputs, outputs=1, **attributes):
        name = f"{kind.lower()}{len(self.nodes)}"
        results = [name, *(f"{name}.{i}" for i in range(1, outputs))]
        self.nodes.append(helper.make_node(kind, inputs, results, name, **attributes))
        return name if outputs == 1 else results

    def conv(self, x, inputs, outputs, side=1, stride=1, group=1, gain=1.0, bias=0.0):
        shape = (outputs, inputs // group, side, side)
        weight = self.random.normal(0, gain / np.sqrt(np.prod(shape[1:])), shape)
        operands = self.constant(weight), self.constant(self.random.normal(bias, 0.1, outputs))
        geometry = {"kernel_shape": [side] * 2, "strides": [stride] * 2, "pads": [side // 2] * 4}
        return self.op("Conv", x, *operands, group=group, **geometry)

    def relu6(self, x):
        return self.op("Clip", x, self.constant(0), self.constant(6))

    def silu(self, x):
        return self.op("Mul", x, self.op("Sigmoid", x))

    def model(self, *outputs):
        x = helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, self.shape)
        ys = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self.nodes, "network", [x], ys, self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", self.opset)], ir_version=9)

    def save(self, output, path):
        onnx.save(self.model(output), path)
        return path


def depthwise(net):
    """MobileNetV2's inverted residual blocks and classifier."""
    x = net.conv(net.relu6(net.conv("x", 3, 16, 3, 2, gain=3)), 16, 12)
    for side, stride in (3, 1), (5, 2), (3, 1):
        y = net.relu6(net.conv(x, 12, 42, gain=1.5))
        y = net.conv(net.relu6(net.conv(y, 42, 42, side, stride, group=42, gain=1.5)), 42, 12)
        x = net.op("Add", x, y) if stride == 1 else y
    features = net.op("Flatten", net.op("GlobalAveragePool", net.relu6(net.conv(x, 12, 64))))
    weight = net.constant(net.random.normal(0, 0.1, (10, 64)))
    return net.op("Gemm", features, weight, net.constant(np.zeros(10)), transB=1)


def residual(net):
    """A fused add and ReLU, and then one whose result is pooled."""
    x = net.conv("x", 3, 8, 3)
    x = net.op("Relu", net.op("Add", x, net.conv(x, 8, 8, 3)))
    x = net.op("Relu", net.op("Add", x, net.conv(x, 8, 8, 3)))
    return net.conv(net.op("GlobalAveragePool", x), 8, 16)


def branches(net):
    """Joins tensors of unlike ranges, pools one, and slices another."""
    x = net.op("Relu", net.conv("x", 3, 8, 3))
    pooled = net.op("AveragePool", x, kernel_shape=[3, 3], strides=[1, 1], pads=[1] * 4)
    joined = net.op("Concat", net.conv(x, 8, 4, gain=3), net.conv(pooled, 8, 4, gain=0.5), x, axis=1)
    mixed = net.op("Mul", joined, net.op("Sigmoid", joined))
    part = net.op("Slice", mixed, *(net.constant([bound], np.int64) for bound in (4, 16, 1, 1)))
    return net.op("Add", net.conv(part, 12, 4), net.conv(net.op("Tanh", mixed), 16, 4))


def attention(net):
    """Matrix products on tokens, which MNN turns into convolutions, and between them, which it does not."""

    def linear(x):
        return net.op("MatMul", x, net.constant(net.random.normal(0, 0.18, (32, 32))))

    patches = net.op("Reshape", net.conv("x", 3, 32, 3, 8), net.constant([1, 32, 16], np.int64))
    tokens = net.op("Transpose", patches, perm=[0, 2, 1])
    scores = net.op("Mul", net.op("MatMul", linear(tokens), patches), net.constant(0.18))
    return linear(net.op("Add", tokens, net.op("MatMul", net.op("Softmax", scores, axis=-1), linear(tokens))))


def relu6_beside_larger_values(net):
    joined = net.op("Concat", net.relu6(net.conv("x", 3, 8, gain=8)), net.conv("x", 3, 8, gain=4), axis=1)
    return net.conv(joined, 16, 8)


def grouped_and_transposed(net):
    x = net.conv(net.op("Relu", net.conv("x", 3, 8, 3, 2)), 8, 8, 3, group=2)
    x = net.op("ConvTranspose", x, net.constant(net.random.normal(0, 0.3, (8, 4, 2, 2))), strides=[2, 2])
    return net.conv(x, 4, 4)


def detector(net):
    """YOLO in small: SiLU, a split block, SPPF, upsampling, and a head that joins 4 boxes with 6 scores."""

    def block(x, inputs, outputs, side=1, stride=1):
        return net.silu(net.conv(x, inputs, outputs, side, stride, gain=1.6))

    stem = block(block("x", 3, 16, 3, 2), 16, 16)
    kept, changed = net.op("Split", stem, net.constant([8, 8], np.int64), axis=1, outputs=2)
    fine = block(
        net.op("Concat", kept, changed, net.op("Add", changed, block(changed, 8, 8, 3)), axis=1), 24, 16
    )
    pools = [block(fine, 16, 16, 3, 2)]
    for _ in range(3):
        pools.append(net.op("MaxPool", pools[-1], kernel_shape=[5, 5], strides=[1, 1], pads=[2] * 4))
    coarse = block(net.op("Concat", *pools, axis=1), 64, 16)
    enlarged = net.op("Resize", coarse, "", net.constant([1, 1, 2, 2]))
    levels = []
    for x in block(net.op("Concat", enlarged, fine, axis=1), 32, 16), coarse:
        boxes, scores = net.conv(x, 16, 4, gain=40, bias=300), net.op("Sigmoid", net.conv(x, 16, 6, gain=0.5))
        joined = net.op("Concat", boxes, scores, axis=1)
        levels.append(net.op("Reshape", joined, net.constant([1, 10, -1], np.int64)))
    return net.op("Concat", *levels, axis=2)


def branching_on_data(net):
    """An If, which MNN turns into subgraphs."""
    x = net.conv("x", 3, 8, 3)
    arms = {}
    for arm in "then_branch", "else_branch":
        first = len(net.nodes)
        y = net.conv(net.op("Tanh", x), 8, 8, 3)
        outputs = [helper.make_tensor_value_info(y, onnx.TensorProto.FLOAT, None)]
        arms[arm] = helper.make_graph(net.nodes[first:], arm, [], outputs)
        net.nodes[first:] = [helper.make_node("Identity", ["x"], [f"{arm}{i}"]) for i in range(2)]
    positive = net.op("Greater", net.op("ReduceMean", "x", keepdims=0), net.constant(0))
    return net.conv(net.op("If", positive, **arms), 8, 4)


class Table:
    def __init__(self, data, position):
        self.table = flatbuffers.table.Table(data, position)

    def offset(self, slot):
        return self.table.Offset(4 + 2 * slot)

    def scalar(self, slot, dtype, default=0):
        at = self.offset(slot)
        return np.frombuffer(self.table.Bytes, dtype, 1, self.table.Pos + at)[0].item() if at else default

    def raw(self, slot, width=1):
        """A vector's bytes, or None if it is absent."""
        at = self.offset(slot)
        if not at:
            return None
        start = self.table.Vector(at)
        return bytes(self.table.Bytes[start : start + width * self.table.VectorLen(at)])

    def child(self, slot):
        at = self.offset(slot)
        return Table(self.table.Bytes, self.table.Indirect(self.table.Pos + at)) if at else None

    def children(self, slot):
        at = self.offset(slot)
        places = [self.table.Vector(at) + 4 * i for i in range(self.table.VectorLen(at))] if at else []
        return [Table(self.table.Bytes, self.table.Indirect(place)) for place in places]


def root(data):
    return Table(data, int.from_bytes(data[:4], "little"))


def convolutions(data):
    """The main graph's Convolution2D tables, by the names of their ops."""
    return {op.raw(3).decode(): op.child(2) for op in root(data).children(3) if op.scalar(1, "u1") == 9}


def quantization(path):
    """All that the pass writes: each convolution's weights and parameters, and each tensor's parameters."""
    data = path.read_bytes()
    found = {}
    for name, convolution in convolutions(data).items():
        idst, quant = convolution.child(3), convolution.child(4)
        found[name] = {
            "float weights": convolution.raw(1, 4),
            "bias": convolution.raw(2, 4),
            "codes": idst.raw(0),
            "scales": idst.raw(1, 4),
            "idst": [idst.scalar(slot, "i4") for slot in (2, 4, 5, 6, 7, 8, 9)],
            "bits": quant.scalar(5, "i4", 8),
            "quant": [
                quant.scalar(slot, "i1", d) for slot, d in ((4, 0), (6, 0), (7, 0), (8, -128), (9, 127))
            ],
        }
    for describe in root(data).children(1):
        if info := describe.child(4):
            values = [info.scalar(slot, "f4", default) for slot, default in enumerate((0, 0, -128, 127))]
            found[describe.scalar(1, "i4")] = [*values, info.scalar(4, "i4")]
    return found


def layers_of(params):
    return params["algo"][0]["quant_params"]["layer"]
