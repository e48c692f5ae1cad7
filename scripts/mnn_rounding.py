"""What 8 bits would do to a tensor of a model: the measures that mnn-activations saves beside it."""

from pathlib import Path
from typing import Any

import numpy as np
from mnn_agreement import by_channel, measure_parts
from mnn_runner import Arrays, InputError, Runner, read_batch
from numpy.typing import NDArray

# A trial takes batches until it has about this many values of the tensor.
TRIAL_VALUES, MOST_BATCHES = 1 << 16, 32
# Values that spread over fewer steps of the scale keep less than about 20 dB.
LEAST_STEPS = 4
# Enough of a channel to tell its spread.
SAMPLE = 1024


def peak(tensor: NDArray[Any]) -> float:
    return float(abs(tensor[np.isfinite(tensor)]).max(initial=0))


def crest(tensor: NDArray[Any]) -> float:
    """The largest magnitude over the typical one: the squared mean of the roots, which outliers hardly move.

    Zeros lose nothing, so they do not count.
    """
    sizes = abs(tensor[np.isfinite(tensor) & (tensor != 0)])
    return float(sizes.max() / np.sqrt(sizes).mean() ** 2) if sizes.size else 1


def spread(values: NDArray[Any]) -> float:
    """The width of the middle half of the distinct values, so that zeros and fill values count once."""
    distinct = np.unique(values[np.isfinite(values)])
    quarter = len(distinct) // 4
    return float(distinct[-1 - quarter]) - float(distinct[quarter]) if len(distinct) > 1 else np.inf


def is_coarse(step: float, batches: list[NDArray[Any]]) -> bool:
    """Whether any batch or channel has too few steps. That may do no harm: it may count for little."""
    parts = [*(batch.ravel() for batch in batches), *by_channel(batches, 1)]
    random = np.random.default_rng(0)
    samples = (part if part.size <= SAMPLE else random.choice(part, SAMPLE) for part in parts)
    return any(spread(sample) < LEAST_STEPS * step for sample in samples)


class Trials:
    """Rounds one tensor at a time, and runs the rest of the float model on it."""

    def __init__(self, model: Path, batches: list[Path], saved: list[Path], layouts: dict[str, Any]) -> None:
        self.model, self.batches, self.saved, self.layouts = model, batches, saved, layouts
        self.whole = Runner(model)
        self.exact: dict[int, Arrays] = {}

    def load(self, name: str, batch: int) -> NDArray[Any]:
        with np.load(self.saved[batch]) as arrays:
            return np.asarray(arrays[name])

    def choose_batches(self, name: str, peaks: list[float]) -> dict[int, NDArray[Any]]:
        """The tensor where it is smallest, where it is largest, and in evenly spaced batches."""
        by_size = sorted((size, i) for i, size in enumerate(peaks) if size)
        smallest, largest = by_size[0][1], by_size[-1][1]
        count = min(TRIAL_VALUES // self.load(name, largest).size + 1, MOST_BATCHES)
        evenly = np.linspace(0, len(peaks) - 1, count).round().astype(int).tolist()
        return {i: self.load(name, i) for i in sorted({smallest, largest, *evenly})}

    def noise(self, name: str, peaks: list[float]) -> float:
        """The error over the signal, at most 1, in the worst part of any output. 0 if no trial is needed."""
        step = max(peaks) / 127
        if step == 0:
            return 0
        tensors = self.choose_batches(name, peaks)
        if not is_coarse(step, list(tensors.values())):
            return 0
        for i in tensors.keys() - self.exact.keys():
            self.exact[i] = self.whole.run(self.batches[i])
        try:
            found = self.outputs_with(name, {i: np.round(x / step) * step for i, x in tensors.items()})
        except InputError:
            return 1  # Nothing shows that it is harmless.
        least_db = min(
            agreement.sqnr_db
            for output in self.whole.outputs
            for agreement, _ in measure_parts(
                [self.exact[i][output] for i in tensors], [one[output] for one in found], [""] * len(found)
            )
        )
        return float(10 ** (-max(least_db, 0) / 20))

    def outputs_with(self, name: str, tensors: dict[int, NDArray[Any]]) -> list[Arrays]:
        inputs = self.whole.inputs
        if self.whole.outputs == [name]:
            return [{name: x} for x in tensors.values()]
        rest = Runner(self.model, list(dict.fromkeys([*inputs, name])), self.whole.outputs)
        if name not in inputs:
            rest.declare_floats(name, self.layouts[name])
        return [rest.forward(read_batch(self.batches[i], inputs) | {name: x}) for i, x in tensors.items()]
