"""Runs a transformers model on quantkern.Linear. Usage: python transformers_linear.py [MODEL [TYPE]]"""

import sys
from typing import Any

import quantkern
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer


class QuantizedLinear(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, layer: torch.nn.Linear, type: str) -> None:
        super().__init__()
        self.packed = quantkern.Linear(layer.weight, type, bias=layer.bias)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.packed(x)


def swap_linear_layers(model: Any, type: str) -> None:
    output_layer = model.get_output_embeddings()
    for name, layer in list(model.named_modules()):
        if isinstance(layer, torch.nn.Linear):
            # The output layer suffers most from few bits.
            model.set_submodule(name, QuantizedLinear(layer, "q8_0" if layer is output_layer else type))


def main(name: str = "HuggingFaceTB/SmolLM2-135M-Instruct", type: str = "q8_0") -> None:
    torch.set_num_threads(1)  # PyTorch's idle threads spin, and would take the CPUs from quantkern's
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    swap_linear_layers(model, type)
    prompt = tokenizer("The capital of France is", return_tensors="pt")
    tokens = model.generate(**prompt, max_new_tokens=20, do_sample=False)
    print(tokenizer.decode(tokens[0]))


if __name__ == "__main__":
    main(*sys.argv[1:])
