"""Prints each format's size, error and speed on distilgpt2, and the restored model's perplexity."""

import json
import math
import subprocess
import tempfile
from pathlib import Path

from huggingface_hub import hf_hub_download

from checkpoints.runs import Job, common_options, print_table, run_in_turns

MODEL = "distilbert/distilgpt2"

# The causal masks are stored as floats, and the token embedding is also the output layer.
LEFT_OUT = ["--exclude", "*.attn.bias", "--exclude", "*wte.weight", "--exclude", "*wpe.weight"]

# GPT-2 keeps its output channels on axis 1, so blocks run along axis 0 where the format lets them.
FORMATS = [
    "int32 --axis 1",
    "int16 --axis 1",
    "uint16 --axis 1",
    "int8",
    "int8 --axis 1",
    "uint8 --axis 1",
    "q8_0",
    "float8_e4m3fn --axis 1",
    "float8_e5m2 --axis 1",
    "mxfp8",
    "int4 --axis 1",
    "int4 --axis 0 --block 32",
    "uint4 --axis 0 --block 32",
    "uint4 --axis 0 --block 128",
    "q4_0",
    "float4_e2m1fn --axis 0 --block 32",
    "mxfp4",
    "int2 --axis 0 --block 32",
    "uint2 --axis 0 --block 32",
]


def run(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("--perplexity", action="store_true", help="needs PyTorch and transformers")
    args = parser.parse_args()
    source = Path(hf_hub_download(MODEL, "model.safetensors"))
    judge = None
    if args.perplexity:
        from checkpoints.perplexity import Judge

        judge = Judge(MODEL)

    rows = [["original float32", "32", "", "", f"{judge.perplexity(source):.2f}" if judge else ""]]
    with tempfile.TemporaryDirectory() as folder:
        codes, restored = Path(folder, "codes.safetensors"), Path(folder, "restored.safetensors")
        for options in FORMATS:
            command = [args.quantkern, "quantize", source, *LEFT_OUT, "--type", *options.split()]
            timed = Job([*command, "--dry-run", "--threads", "1"], codes)
            seconds = run_in_turns({options: timed}, args.rounds)[options].seconds
            report = json.loads(run(*command, "-o", codes, "--json"))
            weights = sum(
                math.prod(t["shape"]) for t in report["tensors"].values() if t["action"] == "quantized"
            )
            perplexity = ""
            if judge:
                restored.unlink(missing_ok=True)
                run(args.quantkern, "dequantize", codes, "-o", restored)
                perplexity = f"{judge.perplexity(restored):.2f}"
            total = report["total"]
            figures = [
                f"{total['bits_per_weight']:.2f}",
                f"{total['sqnr_db']:.1f}",
                f"{weights / seconds / 1e9:.2f}",
            ]
            rows.append([f"`{options}`", *figures, perplexity])
    print_table(["`--type`", "Bits a weight", "SQNR, dB", "10⁹ weights a second", "Perplexity"], rows)


if __name__ == "__main__":
    main()
