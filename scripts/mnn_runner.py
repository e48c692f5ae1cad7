"""Running a model in MNN on a user's batches, for mnn-activations and mnn-compare."""

import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import MNN
import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


class InputError(Exception):
    pass


def read_batch(path: Path, inputs: list[str]) -> Arrays:
    try:
        loaded = np.load(path)
        arrays = {inputs[0]: loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        raise InputError("not an .npy or .npz file of numbers") from error
    if len(inputs) == len(arrays) == 1:
        return dict(zip(inputs, arrays.values(), strict=True))
    missing = [name for name in inputs if name not in arrays]
    if missing:
        raise InputError(f"it has no array for the model's input {missing[0]!r}")
    return {name: arrays[name] for name in inputs}


def to_variable(name: str, array: NDArray[Any], declared: Any) -> Any:
    shape = list(declared.shape or [])
    # MNN resizes the batch, but does not check that the other extents suit the weights.
    if shape and (
        len(shape) != array.ndim
        or any(0 < want != got for want, got in zip(shape[1:], array.shape[1:], strict=True))
    ):
        raise InputError(f"the model's input {name!r} has the shape {shape}, not {list(array.shape)}")
    if array.size == 0 or array.dtype.kind not in "biuf":
        raise InputError(f"the array for {name!r} is empty or does not hold numbers")
    dtype = {MNN.expr.int: np.int32, MNN.expr.uint8: np.uint8}.get(declared.dtype, np.float32)
    packed = declared.data_format == MNN.expr.NC4HW4
    layout = MNN.expr.NCHW if packed else declared.data_format
    value = MNN.expr.const(np.ascontiguousarray(array, dtype), list(array.shape), layout, declared.dtype)
    return MNN.expr.convert(value, MNN.expr.NC4HW4) if packed else value


def to_array(variable: Any) -> NDArray[np.float32]:
    """NC4HW4 pads the channels, and the padding is no part of the values."""
    packed = variable.data_format == MNN.expr.NC4HW4
    plain = MNN.expr.convert(variable, MNN.expr.NCHW) if packed else variable
    return np.array(plain.read(), np.float32)


class Runner:
    """Gives the tensors named, or else the model's own outputs. It runs on one thread."""

    def __init__(self, model: Path, inputs: list[str] | None = None, wanted: list[str] | None = None) -> None:
        # MNN's per-op callback gives the names of ops, not of tensors, so ask for the tensors as outputs.
        outputs = [name for name in wanted or [] if name not in (inputs or [])]
        try:
            self.module = MNN.nn.load_module_from_file(
                str(model), inputs or [], outputs, precision_mode=MNN.expr.PrecisionMode.High
            )
        except SystemError as error:
            raise InputError(f"{model}: MNN cannot load it") from error
        info = self.module.get_info()
        self.declared, self.inputs, self.outputs = info["inputs"], info["inputNames"], info["outputNames"]
        self.wanted = wanted or self.outputs
        self.layouts: dict[str, Any] = {}  # of the outputs, once it has run

    def declare_floats(self, name: str, layout: Any) -> None:
        """For an inner tensor that is made an input, of which the model says nothing."""
        like = SimpleNamespace(shape=None, dtype=MNN.expr.float, data_format=layout)
        self.declared[self.inputs.index(name)] = like

    def forward(self, batch: Arrays) -> Arrays:
        pairs = zip(self.inputs, self.declared, strict=True)
        results = self.module.forward([to_variable(name, batch[name], like) for name, like in pairs])
        if len(results) != len(self.outputs):
            raise InputError("MNN cannot run the model on it")
        self.layouts = {name: y.data_format for name, y in zip(self.outputs, results, strict=True)}
        tensors = {name: array.astype(np.float32) for name, array in batch.items() if name in self.wanted}
        return tensors | dict(zip(self.outputs, map(to_array, results), strict=True))

    def run(self, path: Path) -> Arrays:
        try:
            return self.forward(read_batch(path, self.inputs))
        except InputError as error:
            raise InputError(f"{path}: {error}") from error


def show_progress(done: int, total: int, things: str = "batches") -> None:
    if sys.stderr.isatty():
        print(f"\r{done} of {total} {things}" if done < total else "\r\x1b[K", end="", file=sys.stderr)
