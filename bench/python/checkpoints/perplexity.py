"""A language model's perplexity in transformers, with its weights taken from a file."""

import math
from pathlib import Path
from pydoc_data.topics import topics

import torch
from safetensors.torch import load_model
from transformers import AutoModelForCausalLM, AutoTokenizer

# English prose that comes with Python: the opening of these pages of its language reference.
TOPICS = ["objects", "naming", "exceptions", "assignment"]
WINDOW = 256


class Judge:
    def __init__(self, name: str) -> None:
        tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForCausalLM.from_pretrained(name).eval()
        texts = [" ".join(topics[topic].split()[: 2 * WINDOW]) for topic in TOPICS]
        self.windows = tokenizer(texts, truncation=True, max_length=WINDOW, return_tensors="pt").input_ids

    def perplexity(self, weights: Path) -> float:
        missing, _ = load_model(self.model, weights, strict=False)  # the file also holds unused masks
        if missing:
            raise SystemExit(f"{weights} lacks {missing}")
        with torch.inference_mode():
            return math.exp(self.model(self.windows, labels=self.windows).loss.item())
