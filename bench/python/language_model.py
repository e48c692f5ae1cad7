"""Prints the perplexity and speed of examples/transformers_linear.py beside float32 PyTorch.

PYTHONPATH=build/python:bench/python:examples .cache/torch/bin/python -m language_model
"""

import argparse
import statistics
import sys
import time
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers_linear import swap_linear_layers

from checkpoints.perplexity import perplexity_on, windows

PROMPT, NEW_TOKENS = 128, 32
ALL_THREADS = torch.get_num_threads()


def seconds(model: Any, prompt: torch.Tensor) -> tuple[float, float]:
    """For the prompt, and then for the tokens that follow it, one at a time."""
    with torch.inference_mode():
        start = time.perf_counter()
        step = model(prompt, logits_to_keep=1)
        middle = time.perf_counter()
        for _ in range(NEW_TOKENS):
            step = model(step.logits[:, -1:].argmax(-1), cache=step.cache)
        return middle - start, time.perf_counter() - middle


def speeds(model: Any, prompt: torch.Tensor, runs: int) -> str:
    if not runs:
        return " | "
    seconds(model, prompt[:, :4])
    reading, writing = zip(*(seconds(model, prompt) for _ in range(runs)), strict=True)
    return f"{PROMPT / statistics.median(reading):.0f} | {NEW_TOKENS / statistics.median(writing):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--types", nargs="+", default=["float32", "q8_0", "q5_0", "q4_0"])
    parser.add_argument("--runs", type=int, default=3, help="of the timing; 0 for perplexity alone")
    args = parser.parse_args()
    text = windows(AutoTokenizer.from_pretrained(args.model))
    print("| Linear layers | Perplexity | Prompt, tokens/s | Generating, tokens/s |\n|---|--:|--:|--:|")
    for name in args.types:
        print(f"== {name}", file=sys.stderr)
        model = AutoModelForCausalLM.from_pretrained(args.model, dtype=torch.float32)
        torch.set_num_threads(ALL_THREADS if name == "float32" else 1)
        if name != "float32":
            swap_linear_layers(model, name)
        label = "PyTorch, `float32`" if name == "float32" else f"`{name}`"
        timed = speeds(model, text[:1, :PROMPT], args.runs)
        print(f"| {label} | {perplexity_on(model, text):.2f} | {timed} |", flush=True)


if __name__ == "__main__":
    main()
