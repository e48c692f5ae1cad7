"""PyTorch, set up for inference on one thread."""

import importlib
import warnings
from typing import Any


def load_torch() -> Any:
    warnings.filterwarnings("ignore", "torch.quantize_per_tensor.* deprecated")
    torch = importlib.import_module("torch")
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    return torch
