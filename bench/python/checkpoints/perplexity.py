"""The perplexity of a language model's folder in transformers."""

import math
from pathlib import Path
from pydoc_data.topics import topics
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

# English prose that is on the machine already: pages of Python's language reference, and Debian's licences.
TOPICS = ["objects", "naming", "specialnames", "assignment"]
LICENCES = ["GPL-3", "Apache-2.0"]
WINDOW = 512


def windows(tokenizer: Any) -> torch.Tensor:
    pages = [topics[topic] for topic in TOPICS]
    pages += [Path("/usr/share/common-licenses", name).read_text() for name in LICENCES]
    texts = [" ".join(page.split()[: 2 * WINDOW]) for page in pages]
    return tokenizer(texts, truncation=True, max_length=WINDOW, return_tensors="pt").input_ids


def perplexity_on(model: Any, text: torch.Tensor) -> float:
    with torch.inference_mode():
        losses = [model(window[None], labels=window[None]).loss.item() for window in text]
    return math.exp(sum(losses) / len(losses))


def perplexity(folder: Path) -> float:
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).eval()
    return perplexity_on(model, windows(AutoTokenizer.from_pretrained(folder)))
