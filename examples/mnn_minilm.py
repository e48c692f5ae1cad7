"""Prepares the sentence encoder all-MiniLM-L6-v2 (90 MB) for the steps of docs/mnn.md.

It writes float.mnn, whose output is a text's embedding, with texts to calibrate it on in inputs/ and other
texts to check it on in held-out/.
"""

import argparse
import re
from pathlib import Path

import mnn_package
import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnx import helper

MODEL = "Xenova/all-MiniLM-L6-v2"

CALIBRATION = (
    "The train to the coast leaves at seven, so we should pack tonight.",
    "How do I reset the password of my account?",
    "Interest rates rose again in March, and house prices began to fall.",
    "A cell copies its genes before it divides.",
    "She scored twice in the final and was carried off the field by her team.",
    "Stir the onions over a low flame until they are soft, then add rice, salt and two cups of water.",
    "This phone's battery barely lasts a day. I want my money back!",
    "The court ruled that the contract had never been valid.",
)
HELD_OUT = (
    "Where can I rent a bicycle near the station?",
    "Heavy snow closed the mountain road for three days.",
    "The compiler reports an error when a variable is used before it is declared.",
    "My grandmother kept bees, and sold their honey at the market every autumn.",
    "Take one tablet after meals, and call a doctor if the fever lasts.",
    "What a boring film.",
    "In 1969 two men walked on the moon while a third waited in orbit above them, alone and out of contact.",
    "Workers at the port went on strike over pay.",
)


def word_pieces(word: str, vocabulary: dict[str, int], mark: str = "") -> list[int]:
    """BERT takes the longest known start of a word, then goes on with the rest."""
    if not word:
        return []
    end = max(n for n in range(1, len(word) + 1) if mark + word[:n] in vocabulary)
    return [vocabulary[mark + word[:end]], *word_pieces(word[end:], vocabulary, "##")]


def save_texts(texts: tuple[str, ...], vocabulary: dict[str, int], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for i, text in enumerate(texts):
        words = ["[CLS]", *re.findall(r"\w+|\S", text.lower()), "[SEP]"]
        ids = np.array([[piece for word in words for piece in word_pieces(word, vocabulary)]], np.int32)
        np.savez(folder / f"{i}.npz", input_ids=ids, attention_mask=ids * 0 + 1, token_type_ids=ids * 0)


def prepare(folder: Path) -> None:
    pieces = Path(hf_hub_download(MODEL, "vocab.txt")).read_text(encoding="utf-8").split("\n")
    vocabulary = {piece: i for i, piece in enumerate(pieces)}
    save_texts(CALIBRATION, vocabulary, folder / "inputs")
    save_texts(HELD_OUT, vocabulary, folder / "held-out")

    model = onnx.load(hf_hub_download(MODEL, "onnx/model.onnx"))
    tokens = model.graph.output.pop().name
    model.graph.node.append(helper.make_node("ReduceMean", [tokens], ["embedding"], axes=[1], keepdims=0))
    model.graph.output.append(helper.make_tensor_value_info("embedding", onnx.TensorProto.FLOAT, None))
    onnx.save(model, folder / "float.onnx")
    mnn_package.convert(folder / "float.onnx", folder / "float.mnn")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    prepare(parser.parse_args().folder)
