"""Times `quantkern quantize` on GPT-2 beside NumPy, and as files grow. Needs 8 GB of temporary disk space."""

import json
import os
import struct
import sys
import tempfile
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file, save_file

from checkpoints.runs import Cost, Job, common_options, print_table, run_in_turns

GROWTH = 10
SMALL_TENSORS = 100_000
MIB = 1 << 20


def quantkern_job(quantkern: Path, source: Path, output: Path, threads: int | None = None) -> Job:
    limit = ["--threads", str(threads)] if threads else []
    return Job([quantkern, "quantize", source, "-o", output, "--axis", "0", *limit], output)


def numpy_job(source: Path, output: Path, *options: str) -> Job:
    script = Path(__file__).with_name("numpy_job.py")
    return Job([sys.executable, script, source, output, *options], output, times_itself=True)


def check_equal(ours: Path, theirs: Path) -> None:
    a, b = load_file(ours), load_file(theirs)
    if a.keys() != b.keys() or not all(np.array_equal(a[name], b[name]) for name in a):
        raise SystemExit("quantkern and NumPy wrote different tensors")


def compare_with_numpy(quantkern: Path, model: Path, folder: Path, rounds: int) -> None:
    largest = max(x.nbytes for x in load_file(model).values())
    ours, theirs = folder / "ours", folder / "theirs"
    jobs = {
        "NumPy, with the error report": numpy_job(model, theirs, "--report"),
        "NumPy, codes only": numpy_job(model, theirs),
        "quantkern, 1 thread": quantkern_job(quantkern, model, ours, 1),
        "quantkern, 2 threads": quantkern_job(quantkern, model, ours, 2),
    }
    costs = run_in_turns(jobs, rounds)
    check_equal(ours, theirs)
    with_report, codes_only, one, two = (cost.seconds for cost in costs.values())

    def cells(cost: Cost) -> list[str]:
        ratios = [f"{seconds / cost.seconds:.1f}×" for seconds in (with_report, codes_only)]
        return [
            f"{cost.seconds:.3f}",
            *ratios,
            f"{cost.peak_bytes / MIB:.0f} MiB",
            f"{cost.peak_bytes / largest:.2f}",
        ]

    print_table(
        ["gpt2", "Seconds", "Against NumPy", "Against codes only", "Peak memory", "In largest tensors"],
        [[name, *cells(cost)] for name, cost in costs.items()],
    )
    print(f"A second thread makes it {one / two:.2f} times as fast.\n")


def write_repeated(source: Path, target: Path, times: int) -> None:
    with source.open("rb") as file:
        entries = json.loads(file.read(struct.unpack("<Q", file.read(8))[0]))
        data = file.read()
    entries.pop("__metadata__", None)
    header = {
        f"{copy}.{name}": entry
        | {"data_offsets": [offset + copy * len(data) for offset in entry["data_offsets"]]}
        for copy in range(times)
        for name, entry in entries.items()
    }
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    with target.open("wb") as file:
        file.writelines([struct.pack("<Q", len(text)), text, *[data] * times])


def write_small_tensors(target: Path, count: int) -> None:
    values = np.random.default_rng(0).standard_normal((count, 16, 16), np.float32)
    save_file({f"layers.{i}.weight": x for i, x in enumerate(values)}, target)


def measure_growth(quantkern: Path, model: Path, folder: Path, rounds: int) -> None:
    names = ["gpt2", f"gpt2, {GROWTH} times over"]
    names += [f"{count:,} tensors of 16 × 16" for count in (SMALL_TENSORS // GROWTH, SMALL_TENSORS)]
    files = [folder / f"input{i}" for i in range(len(names))]
    write_repeated(model, files[0], 1)
    write_repeated(model, files[1], GROWTH)
    write_small_tensors(files[2], SMALL_TENSORS // GROWTH)
    write_small_tensors(files[3], SMALL_TENSORS)
    os.sync()
    jobs = {
        name: quantkern_job(quantkern, file, folder / "ours") for name, file in zip(names, files, strict=True)
    }
    costs = list(run_in_turns(jobs, rounds).values())
    rows = [
        [name, f"{cost.seconds / costs[i - i % 2].seconds:.1f}×", f"{cost.peak_bytes / MIB:.0f} MiB"]
        for i, (name, cost) in enumerate(zip(names, costs, strict=True))
    ]
    print_table(["Input", "Growth in time", "Peak memory"], rows)


def main() -> None:
    parser = common_options(__doc__)
    parser.add_argument("--no-growth", action="store_true", help="only compare with NumPy")
    args = parser.parse_args()
    model = Path(hf_hub_download("openai-community/gpt2", "model.safetensors"))
    with tempfile.TemporaryDirectory() as folder:
        compare_with_numpy(args.quantkern, model, Path(folder), args.rounds)
        if not args.no_growth:
            measure_growth(args.quantkern, model, Path(folder), args.rounds)


if __name__ == "__main__":
    main()
