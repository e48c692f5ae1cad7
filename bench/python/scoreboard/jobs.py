"""The scoreboard's jobs, and the speed that each aims for."""

import fnmatch
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from scoreboard.measurement import LIMIT, ONE_THREAD, YARDSTICK

ELEMENTWISE = ("4Ki", "64Ki", "1Mi", "64Mi")
CACHED = ("64Ki", "1Mi")
MILLION = ("1Mi",)
MEMORY = ("64Mi",)
FROM_PYTHON = MILLION + MEMORY


@dataclass(frozen=True)
class Target:
    peer: str
    """A glob."""
    ratio: float
    sizes: tuple[str, ...] = CACHED

    def names(self, peer: str) -> bool:
        return fnmatch.fnmatch(peer, self.peer)


@dataclass(frozen=True)
class Job:
    name: str
    """As in rows/, if it has Python peers."""
    title: str
    case: str | None
    """Of `quantkern bench`, as KERNEL or KERNEL:VARIANT, if it has peers in C."""
    targets: tuple[Target, ...]
    sizes: tuple[str, ...] = ELEMENTWISE
    charted: str | None = "1Mi"
    """The size that the chart shows."""

    def target(self, peer: str, size: str) -> float | None:
        ratios = [t.ratio for t in self.targets if size in t.sizes and t.names(peer)]
        return max(ratios, default=None)

    def bench_row(self, runner: str, size: str) -> str:
        kernel, colon, variant = str(self.case).partition(":")
        return f"{kernel}/{runner}/{size}{colon}{variant}"


def _xnnpack(ratio: float, sizes: tuple[str, ...] = CACHED) -> Target:
    return Target("xnnpack", ratio, sizes)


def _blocks(name: str, ratio: float) -> Job:
    target = Target(YARDSTICK, ratio, ("64Ki",))
    return Job(f"quantize_{name}", f"Quantize to {name}", f"quantize_f32_{name}", (target,), charted=None)


BINS = ("2048",)
NEAR_LIMIT = Target(LIMIT, 0.85, MEMORY)
MATRICES = ("256x256x256", "1024x1024x1024")
ONE_ROW = ("1x4096x4096",)
DENSE = ("3x3-56-64", "3x3-14-256", "1x1-14-512")
DEPTHWISE = ("3x3-112-32", "3x3-14-512")
ONE_SCALE = ("q4_0", "q4_1", "q5_0", "q5_1")
LOW_K = ("q2_K", "q3_K")
HIGH_K = ("q4_K", "q5_K", "q6_K")
IQ4 = ("iq4_nl", "iq4_xs")


def _ggml(name: str, title: str, short_blocks: tuple[str, ...], ratio: float) -> Job:
    """Its sizes are types."""
    targets = (
        Target("llama.cpp", ratio, short_blocks),
        Target("llama.cpp", 6, LOW_K),
        Target("llama.cpp", 10, HIGH_K),
        Target("ggml", 4, IQ4),
    )
    return Job(name, title, None, targets, short_blocks + LOW_K + HIGH_K + IQ4, charted="q4_K")


GGML_JOBS = (
    _ggml("ggml_blocks", "Quantize to ggml's blocks", ("q8_0", *ONE_SCALE), 2.5),
    _ggml("ggml_blocks_weighted", "Quantize to ggml's blocks with importance", ONE_SCALE, 6),
)

BATCHES = ("4x4096x4096", "32x4096x4096", "512x4096x4096")


def _beside_ggml(ratio: float) -> tuple[Target, ...]:
    return (Target("ggml *", 1.5, ONE_ROW), Target(LIMIT, 0.7, ONE_ROW), Target("ggml *", ratio, BATCHES))


LINEAR_TYPES = {
    "q4_0": (*_beside_ggml(2.2), Target("onnxruntime", 2, BATCHES)),
    "q8_0": _beside_ggml(1.6),
    "q4_K": _beside_ggml(1.4),
    "q5_K": _beside_ggml(1.4),
    "q6_K": _beside_ggml(1.7),
    "int8": (Target("executorch *", 1.3, ONE_ROW), Target("executorch *", 1.2, BATCHES)),
}

JOBS = (
    Job(
        "quantize",
        "Quantize float32 to int8",
        "quantize_f32_i8",
        (_xnnpack(0.9), _xnnpack(1.1, MEMORY), Target("onnxruntime", 3, MILLION), NEAR_LIMIT),
    ),
    Job("quantize_zp0", "Quantize, zero point 0", "quantize_f32_i8:zp0", (_xnnpack(1),), charted=None),
    Job(
        "quantize_reciprocal",
        "Quantize by the reciprocal",
        "quantize_f32_i8:reciprocal",
        (_xnnpack(1),),
        charted=None,
    ),
    Job("quantize_rows", "Quantize per row of 256", "quantize_f32_i8:rows256", (Target("fbgemm", 1.5),)),
    Job(
        "quantize_last_axis",
        "Quantize along the last axis",
        "quantize_columns_f32_i8",
        (Target("onednn", 2),),
    ),
    Job(
        "dequantize",
        "Dequantize int8 to float32",
        "dequantize_i8_f32",
        (_xnnpack(1), _xnnpack(1.3, MEMORY), NEAR_LIMIT),
    ),
    Job(
        "minmax",
        "Minimum and maximum",
        "minmax_f32",
        (Target("fbgemm", 1), Target("onnxruntime", 1, MILLION)),
    ),
    # The aim is 0.95 times the dynamic quantization of newer XNNPACKs, which Debian's lacks. That ran at 0.64
    # and 0.57 times their plain quantize.
    Job(
        "quantize_dynamic",
        "Dynamic quantize to uint8",
        "quantize_dynamic_f32_u8",
        (Target(YARDSTICK, 0.61, ("64Ki",)), Target(YARDSTICK, 0.54, MILLION)),
    ),
    Job("fake_quantize", "Fake-quantize", "fake_quantize_f32", (Target("fbgemm", 1),)),
    Job("requantize_float", "Requantize, float", "requantize_float", (Target("fbgemm", 1.25),)),
    Job("requantize_gemmlowp", "Requantize, gemmlowp", "requantize_q31", (Target("gemmlowp pipeline", 2.5),)),
    Job("histogram", "Histogram", None, (Target("*", 10, MILLION),), MILLION),
    Job("histogram_relu", "Histogram after ReLU", None, (Target("*", 10, MILLION),), MILLION, charted=None),
    Job("median", "Exact median", None, (Target("numpy", 1.8, MILLION),), FROM_PYTHON),
    Job("percentile_99.99", "Exact 99.99th percentile", None, (Target("numpy", 10, MILLION),), FROM_PYTHON),
    Job("entropy_search", "Entropy search", None, (Target("onnxruntime", 50, BINS),), BINS, charted=BINS[0]),
    Job("quantize_e4m3", "Quantize to float8 e4m3", "quantize_f32_e4m3", (Target("torch", 2, MILLION),)),
    Job("quantize_e5m2", "Quantize to float8 e5m2", None, (), FROM_PYTHON, charted=None),
    Job("dequantize_e4m3", "Dequantize float8 e4m3", None, (), FROM_PYTHON, charted=None),
    Job("dequantize_e5m2", "Dequantize float8 e5m2", None, (), FROM_PYTHON, charted=None),
    _blocks("q8_0", 0.4),
    _blocks("q4_0", 0.33),
    _blocks("mxfp4", 0.22),
    *GGML_JOBS,
    Job(
        "gemm",
        "int8 matrix product",
        "gemm",
        (_xnnpack(1.45, MATRICES), _xnnpack(1.25, ONE_ROW), Target("onnxruntime u8u8", 1, MATRICES)),
        sizes=MATRICES + ONE_ROW,
        charted=MATRICES[1],
    ),
    Job(
        "conv",
        "int8 convolution",
        "conv",
        (_xnnpack(1.3, DENSE), Target("onnxruntime u8u8", 1, DENSE)),
        sizes=DENSE,
        charted=DENSE[0],
    ),
    Job(
        "depthwise",
        "int8 depthwise convolution",
        "depthwise",
        (_xnnpack(1.8, DEPTHWISE), Target("onednn", 1.25, DEPTHWISE)),
        sizes=DEPTHWISE,
        charted=DEPTHWISE[0],
    ),
    *(
        Job(f"linear_{name}", f"Linear layer, {name}", None, targets, ONE_ROW + BATCHES, charted=BATCHES[1])
        for name, targets in LINEAR_TYPES.items()
    ),
    Job(
        "linear_threads",
        "Linear layer, q4_0, on two threads",
        None,
        (Target(ONE_THREAD, 1.8, BATCHES[-1:]),),
        BATCHES[-1:],
        charted=None,
    ),
)

Cell = tuple[Job, str]
"""A job at one size."""


def cells(patterns: Iterable[str] = ("*",)) -> Iterator[Cell]:
    """Those whose JOB or JOB/SIZE matches a glob."""
    for job in JOBS:
        for size in job.sizes:
            if any(fnmatch.filter((job.name, f"{job.name}/{size}"), pattern) for pattern in patterns):
                yield job, size
