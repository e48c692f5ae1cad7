"""Times `quantkern quantize` beside llama-quantize on whole GGUF files, which must come out the same."""

import filecmp
import os
import subprocess
import tempfile
from pathlib import Path
from pydoc_data.topics import topics

from checkpoints import to_gguf
from checkpoints.runs import ROOT, Job, common_options, print_table, run_in_turns

# The model, its presets, and whether they are also timed with an importance matrix.
MODELS = {
    "GPT-2": ("openai-community/gpt2", ["Q4_K_M", "Q8_0"], True),
    "SmolLM2-1.7B": ("HuggingFaceTB/SmolLM2-1.7B-Instruct", ["Q4_K_M", "Q8_0"], False),
}
THREADS = "2"
MIB = 1 << 20


def measure_importance(programs: Path, model: Path) -> Path:
    text, imatrix = model.with_name("text"), model.with_name("imatrix.gguf")
    text.write_text(topics["objects"], encoding="utf-8")
    command: list[str | Path] = [programs / "llama-imatrix", "-m", model, "-f", text, "-o", imatrix]
    subprocess.run([*command, "-c", "128", "--chunks", "1"], capture_output=True, check=True)
    return imatrix


def compare(
    quantkern: Path, programs: Path, model: Path, preset: str, more: list[str], rounds: int
) -> list[str]:
    ours, theirs = model.with_name("ours.gguf"), model.with_name("theirs.gguf")
    options = ["--type", preset, "--threads", THREADS, *more]
    jobs = {
        "ours": Job([quantkern, "quantize", model, "-o", ours, *options], ours),
        "theirs": Job([programs / "llama-quantize", *more, model, theirs, preset, THREADS], theirs),
    }
    os.sync()
    costs = run_in_turns(jobs, rounds)
    if not filecmp.cmp(ours, theirs, shallow=False):
        raise SystemExit(f"the files differ for {preset}")
    return [
        *(f"{cost.seconds:.2f} s ±{cost.spread / cost.seconds:.0%}" for cost in costs.values()),
        f"{costs['theirs'].seconds / costs['ours'].seconds:.1f}×",
        *(f"{cost.peak_bytes / MIB:,.0f} MiB" for cost in costs.values()),
    ]


def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("models", nargs="*", default=list(MODELS), help=f"some of {', '.join(MODELS)}")
    parser.add_argument("--programs", type=Path, default=ROOT / ".cache/llama.cpp/bin", help="llama.cpp's")
    args = parser.parse_args()
    rows = []
    for name in args.models:
        source, presets, with_imatrix = MODELS[name]
        with tempfile.TemporaryDirectory() as folder:
            model = to_gguf.convert(to_gguf.download(source), Path(folder, "model.gguf"))
            runs: list[tuple[str, list[str]]] = [(preset, []) for preset in presets]
            if with_imatrix:
                runs.insert(1, (presets[0], ["--imatrix", str(measure_importance(args.programs, model))]))
            for preset, more in runs:
                cells = compare(args.quantkern, args.programs, model, preset, more, args.rounds)
                rows.append([f"{name}, {preset}" + (" with an imatrix" if more else ""), *cells])
    print_table(["", "quantkern", "llama-quantize 9222", "Ratio", "Our peak memory", "Its peak memory"], rows)


if __name__ == "__main__":
    main()
