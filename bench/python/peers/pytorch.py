"""PyTorch, set up for inference on one thread."""

import importlib
from typing import Any


def load_torch() -> Any:
    torch = importlib.import_module("torch")
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    return torch
