"""Counts the outputs of each library's linear layer that change with the batch and with the instruction set.

As a program, it saves the outputs that one CPU gives.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from arrays import Array
from peers import fetch, linear
from scoreboard.comparison import aligned, normal_floats
from scoreboard.measurement import OURS, Change

BATCH, COMPARED_ROWS, N, K = 128, 16, 128, 1024
OLD_CPU = ("qemu-x86_64", "-cpu", "Nehalem")  # SSE4.2, and no AVX
COMPILERS = fetch.compilers()[:1]  # the shares are the same for both


def _outputs(bind: linear.Binder, rows: int) -> Array:
    """Of the compared rows, taken in batches of so many."""
    inputs = normal_floats(BATCH * K).reshape(BATCH, K)
    x, y = aligned((rows + 1, K), np.float32)[:rows], aligned((rows, N), np.float32)
    run, batches = bind(x, y), []
    for first in range(0, COMPARED_ROWS, rows):
        x[:] = inputs[first : first + rows]
        run()
        batches.append(y.copy())
    return np.concatenate(batches)[:COMPARED_ROWS].view(np.uint32)


def _all_outputs(names: Sequence[str], instructions: str, rows: int) -> dict[str, Array]:
    found = {}
    for name in names:
        w = linear.normal_weights(name, N, K)
        for peer, bind in (
            {OURS: partial(linear.ours, w)} | linear.peers(w, instructions, COMPILERS)
        ).items():
            if peer == OURS or linear.version(peer.split()[0], instructions, COMPILERS):
                found[f"{name} {peer}"] = _outputs(bind, rows)
    return found


def _on_an_old_cpu(names: Sequence[str]) -> dict[str, Array]:
    if platform.machine() != "x86_64" or not shutil.which(OLD_CPU[0]):
        print(f"== the instruction set is not varied: that needs x86-64 and {OLD_CPU[0]}", file=sys.stderr)
        return {}
    linear.version("ggml", "sse4", COMPILERS)  # builds it here, and not in the emulator
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "outputs.npz")
        environment = os.environ | {"OPENBLAS_CORETYPE": OLD_CPU[-1]}  # a host may have named its own
        subprocess.run([*OLD_CPU, sys.executable, "-m", __name__, path, *names], env=environment, check=True)
        with np.load(path) as stored:
            return dict(stored)


def measure(names: Sequence[str]) -> Iterator[Change]:
    alone, together = (_all_outputs(names, fetch.NATIVE, rows) for rows in (1, BATCH))
    old = _on_an_old_cpu(names)
    for key, outputs in together.items():
        name, peer = key.split(" ", 1)
        by_cpu = round(float(np.mean(old[key] != outputs)), 4) if key in old else None
        yield Change(f"linear_{name}", peer, round(float(np.mean(alone[key] != outputs)), 4), by_cpu)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("types", nargs="+")
    args = parser.parse_args()
    np.savez(args.output, allow_pickle=False, **_all_outputs(args.types, "sse4", BATCH))


if __name__ == "__main__":
    main()
