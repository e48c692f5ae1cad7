"""Converting and running models with MNN's Python package."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import MNN
import numpy as np
from numpy.typing import NDArray

# The package's mnnconvert command also installs a logging client and reports to it. Its module only converts.
CONVERTER = [sys.executable, "-c", "import sys, _tools; _tools.mnnconvert(sys.argv)"]


def converter_command(source: Path, target: Path, params: Path | None = None) -> list[str]:
    """From .onnx or .mnn to .mnn. With a compression-parameter file, MNN quantizes the model itself."""
    files = ["-f", source.suffix[1:].upper(), "--modelFile", str(source), "--MNNModel", str(target)]
    return [*CONVERTER, *files, *(["--compressionParamsFile", str(params)] if params else [])]


def convert(source: Path, target: Path, params: Path | None = None) -> Path:
    target.unlink(missing_ok=True)
    command = converter_command(source.resolve(), target.resolve(), params.resolve() if params else None)
    # It leaves a scratch file in the current folder, and its exit status does not show every failure.
    done = subprocess.run(command, cwd=target.parent, capture_output=True, text=True, check=False)
    if done.returncode != 0 or not target.exists():
        raise RuntimeError(f"MNN's converter failed on {source}:\n{done.stdout}{done.stderr}")
    return target


def infer(model: Path, batches: list[NDArray[np.float32]]) -> list[NDArray[np.float32]]:
    """For a model with one NCHW input and one output. Int8 models also take and give floats."""
    module = MNN.nn.load_module_from_file(str(model), [], [])
    layout = module.get_info()["inputs"][0].data_format
    results = []
    for batch in batches:
        x = MNN.expr.convert(MNN.expr.const(batch, list(batch.shape), MNN.expr.NCHW), layout)
        y = MNN.expr.convert(module.forward([x])[0], MNN.expr.NCHW)
        results.append(np.array(y.read()))
    return results


def params_from_report(report: dict[str, Any]) -> dict[str, Any]:
    """The compression parameters, as JSON, with the scales that `quantize-model --calibration --json` chose.

    Such a file cannot ask for fences, so it gives the same model only if the report has no `fenced_ops`.
    """

    def activation(tensor: dict[str, Any]) -> dict[str, Any]:
        kept = {key: tensor[key] for key in ("name", "zero_point", "clamp_min", "clamp_max")}
        return {**kept, "scales": [tensor["scale"]]}

    layers = [
        {
            "input": [activation(layer["input"])],
            "weight": [{"name": layer["name"], "scales": layer["weight_scales"], "clamp_min": -127}],
            "output": [activation(layer["output"])],
        }
        for layer in report["convolutions"]
        if layer["status"] == "converted"
    ]
    return {"version": "0.0.0", "algo": [{"type": "QUANTIZE", "quant_params": {"layer": layers}}]}
