"""Prints each format's size, error and speed on GPT-2, and what it costs two models in perplexity."""

import json
import math
import tempfile
from pathlib import Path
from subprocess import check_output

from checkpoints.runs import Job, common_options, print_table, run_in_turns
from checkpoints.to_gguf import download

MODELS = {"GPT-2": "openai-community/gpt2", "SmolLM2": "HuggingFaceTB/SmolLM2-135M-Instruct"}
FORMATS = [
    *["int16", "int8", "uint8", "q8_0", "float8_e4m3fn", "float8_e5m2", "mxfp8", "int8 --per-tensor"],
    *["q6_K", "q5_0", "int4", "uint4", "uint4 --block 64", "q4_0", "q4_1", "q4_K", "iq4_nl"],
    *["float4_e2m1fn", "mxfp4", "q3_K", "uint2"],
]


def size_and_speed(quantkern: Path, model: Path, options: list[str], rounds: int) -> list[str]:
    """Of the layers' matrices, which are all that the format is used for."""
    command: list[str | Path] = [quantkern, "quantize", model, "--include", "h.*", "--dry-run", *options]
    report = json.loads(check_output([*command, "--json"]))
    weights = sum(math.prod(t["shape"]) for t in report["tensors"].values() if t["action"] == "quantized")
    seconds = run_in_turns({"": Job([*command, "--threads", "1"], model / "absent")}, rounds)[""].seconds
    total = report["total"]
    return [f"{total['bits_per_weight']:.2f}", f"{total['sqnr_db']:.1f}", f"{weights / seconds / 1e9:.2f}"]


def perplexities(quantkern: Path, model: Path, formats: list[str]) -> list[str]:
    """The original's, then each format's as a multiple of it."""
    from checkpoints.perplexity import perplexity

    original = perplexity(model)
    cells = [f"{original:.2f}"]
    for options in formats:
        with tempfile.TemporaryDirectory() as folder:
            check_output([quantkern, "quantize", model, "-o", f"{folder}/codes", "--type", *options.split()])
            check_output([quantkern, "dequantize", f"{folder}/codes", "-o", f"{folder}/restored"])
            cells.append(f"{perplexity(Path(folder, 'restored')) / original:.3f}×")
    return cells


def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("formats", nargs="*", default=FORMATS, help="what follows --type")
    parser.add_argument("--perplexity", action="store_true", help="needs PyTorch and transformers")
    args = parser.parse_args()
    models = {name: download(source) for name, source in MODELS.items()}
    headings = ["`--type`", "Bits a weight", "SQNR, dB", "10⁹ weights a second"]
    rows = [["original", "", "", ""]]
    for options in args.formats:
        cells = size_and_speed(args.quantkern, models["GPT-2"], ["--type", *options.split()], args.rounds)
        rows.append([f"`{options}`", *cells])
    for name, model in models.items() if args.perplexity else []:
        headings.append(f"Perplexity, {name}")
        for row, cell in zip(rows, perplexities(args.quantkern, model, args.formats), strict=True):
            row.append(cell)
    print_table(headings, rows)


if __name__ == "__main__":
    main()
