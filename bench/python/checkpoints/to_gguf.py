"""Writes a GPT-2 or SmolLM2 folder as a 16-bit GGUF file, as llama.cpp's converter does with PyTorch."""

import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes
import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from safetensors import safe_open


def download(model: str) -> Path:
    files = ["model.safetensors", "*.json", "*.txt"]
    return Path(snapshot_download(model, allow_patterns=files, ignore_patterns="*/*"))


def describe_gpt2(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["n_ctx"])
    writer.add_embedding_length(config["n_embd"])
    writer.add_feed_forward_length(4 * config["n_embd"])
    writer.add_head_count(config["n_head"])
    writer.add_layer_norm_eps(config["layer_norm_epsilon"])
    writer.add_tokenizer_pre("gpt-2")


def describe_llama(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_pre("smollm")


def describe_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def in_llama_cpp_order(name: str, x: NDArray[Any], config: dict[str, Any]) -> NDArray[Any]:
    if ".c_" in name and x.ndim == 2:
        return x.T
    if name.endswith(("q_proj.weight", "k_proj.weight")):  # it rotates neighbours, not the halves of a head
        head = config["hidden_size"] // config["num_attention_heads"]
        return x.reshape(-1, 2, head // 2, x.shape[1]).swapaxes(1, 2).reshape(x.shape)
    return x


def convert(folder: Path, path: Path) -> Path:
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    is_gpt2 = config["model_type"] == "gpt2"
    layers = config["n_layer" if is_gpt2 else "num_hidden_layers"]
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GPT2 if is_gpt2 else gguf.MODEL_ARCH.LLAMA, layers)
    writer = gguf.GGUFWriter(path, config["model_type"])
    writer.add_block_count(layers)
    (describe_gpt2 if is_gpt2 else describe_llama)(writer, config)
    describe_tokenizer(writer, folder, config)
    with safe_open(folder / "model.safetensors", "numpy") as file:
        for name in file.offset_keys():
            if name.endswith(".attn.bias"):  # a mask
                continue
            x = np.ascontiguousarray(in_llama_cpp_order(name, file.get_tensor(name), config))
            new_name = names.get_name(name, try_suffixes=(".weight", ".bias"))
            if x.ndim == 1 or name == "wpe.weight":
                writer.add_tensor(new_name, x.astype(np.float32))
            elif x.dtype == ml_dtypes.bfloat16:
                writer.add_tensor(new_name, x.view(np.uint8), raw_dtype=gguf.GGMLQuantizationType.BF16)
            else:
                writer.add_tensor(new_name, x.astype(np.float16))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path
