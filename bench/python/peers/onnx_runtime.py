"""Runs an ONNX graph with its inputs and outputs bound beforehand, so that a call copies nothing."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from arrays import Array, address

OPSET = 21
IR_VERSION = 10


def node(op: str, inputs: Sequence[str], outputs: Sequence[str], **attributes: Any) -> Any:
    import onnx

    return onnx.helper.make_node(op, inputs, outputs, **attributes)


def _model(
    nodes: Sequence[Any],
    inputs: Mapping[str, Array],
    constants: Mapping[str, Array],
    outputs: Mapping[str, Array],
) -> Any:
    from onnx import helper, numpy_helper

    def describe(arrays: Mapping[str, Array]) -> list[Any]:
        return [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(array.dtype), array.shape)
            for name, array in arrays.items()
        ]

    initializers = [numpy_helper.from_array(array, name) for name, array in constants.items()]
    graph = helper.make_graph(nodes, "peer", describe(inputs), describe(outputs), initializers)
    opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)


def bind_graph(
    nodes: Sequence[Any],
    inputs: Mapping[str, Array],
    constants: Mapping[str, Array],
    outputs: Mapping[str, Array],
) -> Callable[[], object]:
    """Returns a call that fills `outputs`. ONNX Runtime may pack `constants` ahead of time."""
    import onnxruntime
    from onnx.helper import np_dtype_to_tensor_dtype

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    model = _model(nodes, inputs, constants, outputs).SerializeToString()
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    binding = session.io_binding()
    for bind, arrays in ((binding.bind_input, inputs), (binding.bind_output, outputs)):
        for name, array in arrays.items():
            bind(name, "cpu", 0, np_dtype_to_tensor_dtype(array.dtype), array.shape, address(array))

    # The binding holds bare addresses, so the call keeps the arrays alive.
    def run(_alive: object = (inputs, outputs)) -> None:
        session.run_with_iobinding(binding)

    return run
