"""Runs under the Python that has PyTorch. Prints a line of JSON for each model and set of options: what
transformers made of the quantized folder, beside the folder that `dequantize` restores.

    in_transformers.py QUANTKERN SCRATCH JOBS

JOBS is JSON: a list of options for each model, which is a folder or the model_type of a tiny random one.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import torch
import transformers
from transformers import AutoConfig, AutoModel, AutoModelForCausalLM

TINY = {
    **dict.fromkeys(["hidden_size", "d_model", "dim", "word_embed_proj_dim"], 64),
    **dict.fromkeys(
        ["intermediate_size", "hidden_dim", "ffn_dim", "encoder_ffn_dim", "decoder_ffn_dim", "d_ff"], 96
    ),
    **dict.fromkeys(["num_hidden_layers", "encoder_layers", "decoder_layers", "num_decoder_layers"], 2),
    **dict.fromkeys(["num_attention_heads", "encoder_attention_heads", "decoder_attention_heads"], 4),
    **dict.fromkeys(["pad_token_id", "bos_token_id", "eos_token_id", "decoder_start_token_id"], 1),
    "num_key_value_heads": 2,
    "head_dim": 16,
    "d_kv": 16,
    "vocab_size": 99,
    "max_source_positions": 8,
    "image_size": 32,
}
ENCODERS = {"bart", "bert", "distilbert", "mpnet", "roberta", "t5", "vit", "whisper", "xlm-roberta"}


def loader(model_type):
    return AutoModel if model_type in ENCODERS else AutoModelForCausalLM


def save_tiny(model_type, folder):
    usual = AutoConfig.for_model(model_type)
    known = usual.to_dict().keys() | usual.attribute_map.keys()
    config = AutoConfig.for_model(model_type, **{key: value for key, value in TINY.items() if key in known})
    torch.manual_seed(0)
    loader(model_type).from_config(config).save_pretrained(folder)
    return folder


def outputs_of(folder):
    model_type = json.loads((folder / "config.json").read_text())["model_type"]
    model, info = loader(model_type).from_pretrained(folder, output_loading_info=True)
    tokens = torch.arange(3, 11)[None]
    inputs = {"input_ids": tokens}
    if model_type == "vit":
        inputs = {"pixel_values": torch.arange(3072.0).sin().reshape(1, 3, 32, 32)}
    if model_type == "whisper":
        inputs = {"input_features": torch.arange(1280.0).sin().reshape(1, 80, 16)}
    if model.config.is_encoder_decoder:
        inputs["decoder_input_ids"] = tokens
    with torch.no_grad():
        return model.eval()(**inputs)[0].float(), sorted(key for keys in info.values() for key in keys)


def main(quantkern, scratch, jobs):
    transformers.logging.set_verbosity_error()
    codes, restored = Path(scratch, "codes"), Path(scratch, "restored")
    for model, each in json.loads(jobs).items():
        source = Path(model) if "/" in model else save_tiny(model, Path(scratch, model))
        original, _ = outputs_of(source)
        for options in each:
            for line in [
                ["quantize", source, "-o", codes, *options.split()],
                ["dequantize", codes, "-o", restored],
            ]:
                subprocess.run([quantkern, *line], check=True, stdout=subprocess.DEVNULL)
            expected, _ = outputs_of(restored)
            try:
                actual, odd_keys = outputs_of(codes)
                found = {"odd_keys": odd_keys, "equal": torch.equal(actual, expected)}
            except ValueError as error:
                found = {"refused": "quant_method" in str(error)}
            changed = ((expected - original).norm() / original.norm()).item()
            print(json.dumps({"case": f"{model} {options}", "found": found, "changed": changed}))
            shutil.rmtree(codes)
            shutil.rmtree(restored)


if __name__ == "__main__":
    main(*sys.argv[1:])
