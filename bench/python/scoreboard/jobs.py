"""The scoreboard's jobs, and the speed that each aims for on AVX2."""

import fnmatch
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from scoreboard.measurement import LIMIT, ONE_THREAD

AVX2 = "avx2"


@dataclass(frozen=True)
class Target:
    peer: str
    """A glob."""
    ratio: float
    sizes: tuple[str, ...] = ()
    """By default, all."""


@dataclass(frozen=True)
class Job:
    name: str
    """As in rows/, if it has Python peers."""
    title: str
    case: str | None
    """Of `quantkern bench`, as KERNEL or KERNEL:VARIANT, if it has peers in C."""
    targets: tuple[Target, ...] = ()
    sizes: tuple[str, ...] = ("1Mi",)
    charted: tuple[str, ...] = ()
    """The sizes that the chart shows."""
    on_avx2: bool = False
    """Also timed with every side held to AVX2, where the CPU has more."""

    def targets_at(self, size: str) -> list[Target]:
        return [target for target in self.targets if size in (target.sizes or self.sizes)]

    def bench_row(self, runner: str, size: str) -> str:
        kernel, colon, variant = str(self.case).partition(":")
        return f"{kernel}/{runner}/{size}{colon}{variant}"


def _xnnpack(ratio: float, *sizes: str) -> Target:
    return Target("xnnpack", ratio, sizes)


ONE_ROW, FOUR_ROWS = "1x4096x4096", "4x4096x4096"
BATCHES = (FOUR_ROWS, "32x4096x4096", "512x4096x4096")


def _beside_ggml(ratio: float) -> tuple[Target, ...]:
    one = (ONE_ROW,)
    return (Target("ggml *", 1.5, one), Target(LIMIT, 0.7, one), Target("ggml *", ratio, BATCHES))


LINEAR_TYPES = {
    "q4_0": (*_beside_ggml(2.2), Target("onnxruntime", 2, BATCHES)),
    "q8_0": _beside_ggml(1.6),
    "q4_K": _beside_ggml(1.4),
    "q5_K": _beside_ggml(1.4),
    "q6_K": _beside_ggml(1.7),
    "int8": (Target("xnnpack *", 1.3, (ONE_ROW,)), Target("xnnpack *", 1.2, BATCHES)),
}
LINEAR = (
    *(
        Job(
            f"linear_{name}",
            f"Linear layer, {name}",
            None,
            targets,
            (ONE_ROW, *BATCHES),
            charted=(ONE_ROW, BATCHES[-1]) if name in ("q4_0", "q4_K", "int8") else (),
        )
        for name, targets in LINEAR_TYPES.items()
    ),
    Job("linear_threads", "Linear layer, q4_0, two threads", None, (Target(ONE_THREAD, 1.8),), BATCHES[-1:]),
)


def _ggml(name: str, title: str, ratio: float, *only_here: str) -> Job:
    """Its sizes are types."""
    short = (*only_here, "q4_0", "q4_1", "q5_0", "q5_1")
    low, high, iq4 = ("q2_K", "q3_K"), ("q4_K", "q5_K", "q6_K"), ("iq4_nl", "iq4_xs")
    targets = (
        Target("llama.cpp", ratio, short),
        Target("llama.cpp", 6, low),
        Target("llama.cpp", 10, high),
        Target("ggml", 4, iq4),
    )
    return Job(name, title, None, targets, short + low + high + iq4, charted=("q4_K",) if only_here else ())


GGML_BLOCKS = (
    _ggml("ggml_blocks", "Quantize to ggml's blocks", 2.5, "q8_0"),
    _ggml("ggml_blocks_weighted", "Quantize to ggml's blocks with importance", 6),
)

SMALL, LARGE = "256x256x256", "1024x1024x1024"
DENSE, STRIDED = ("3x3-56-64", "3x3-14-256", "1x1-14-512"), "3x3s2-56-32"
EXACT_ONNX = "onnxruntime u8u8"

LAYERS = (
    Job(
        "gemm_real",
        "int8 matrix product",
        "gemm:real",
        (
            _xnnpack(1.25, ONE_ROW),
            _xnnpack(1.45, SMALL),
            _xnnpack(1.75, LARGE),
            Target("onednn", 0.85, (FOUR_ROWS,)),
            Target("onednn", 0.9, (LARGE,)),
            Target(EXACT_ONNX, 1, (SMALL, LARGE)),
        ),
        (ONE_ROW, FOUR_ROWS, SMALL, LARGE),
        charted=(LARGE,),
        on_avx2=True,
    ),
    Job(
        "gemm",
        "int8 matrix product, uniform weights",
        "gemm",
        (_xnnpack(1.45), Target(EXACT_ONNX, 1)),
        (LARGE,),
        on_avx2=True,
    ),
    Job(
        "conv_real",
        "int8 convolution",
        "conv:real",
        (_xnnpack(1.3, *DENSE), Target(EXACT_ONNX, 1, DENSE), Target("onednn", 0.85, (STRIDED,))),
        (*DENSE, STRIDED),
        charted=DENSE[:1],
        on_avx2=True,
    ),
    Job(
        "conv",
        "int8 convolution, uniform weights",
        "conv",
        (_xnnpack(1.3), Target(EXACT_ONNX, 1)),
        DENSE[:1],
        on_avx2=True,
    ),
    Job(
        "depthwise",
        "int8 depthwise convolution",
        "depthwise",
        (_xnnpack(1.8), Target("onednn", 1.25)),
        ("3x3-112-32", "3x3-14-512"),
        charted=("3x3-112-32",),
        on_avx2=True,
    ),
)

MILLION = ("1Mi",)
NEAR_LIMIT = Target(LIMIT, 0.85, ("64Mi",))

ELEMENTWISE = (
    Job(
        "quantize",
        "Quantize to int8",
        "quantize_f32_i8",
        (
            _xnnpack(0.95, "77", "1001"),
            _xnnpack(1, "4Ki", "64Ki", "1Mi"),
            _xnnpack(1.1, "64Mi"),
            Target("onnxruntime", 3, MILLION),
            NEAR_LIMIT,
        ),
        ("77", "1001", "4Ki", "64Ki", "1Mi", "64Mi"),
        charted=MILLION,
        on_avx2=True,
    ),
    Job(
        "dequantize",
        "Dequantize int8",
        "dequantize_i8_f32",
        (_xnnpack(1.05, "64Ki", "1Mi"), _xnnpack(1.3, "64Mi"), NEAR_LIMIT),
        ("64Ki", "1Mi", "64Mi"),
        charted=MILLION,
        on_avx2=True,
    ),
    Job("quantize_zp0", "Quantize, zero point 0", "quantize_f32_i8:zp0", (_xnnpack(1),)),
    Job("quantize_reciprocal", "Quantize by the reciprocal", "quantize_f32_i8:reciprocal", (_xnnpack(1),)),
    Job("quantize_rows", "Quantize per row of 256", "quantize_f32_i8:rows256", (Target("fbgemm", 1.5),)),
    Job("quantize_last_axis", "Quantize per column", "quantize_columns_f32_i8", (Target("onednn", 2),)),
    Job("quantize_dynamic", "Dynamic quantize", "quantize_dynamic_f32_u8", charted=MILLION),
    Job("fake_quantize", "Fake-quantize", "fake_quantize_f32", (Target("fbgemm", 1),)),
    Job("requantize_float", "Requantize, float", "requantize_float", (Target("fbgemm", 1.25),)),
    Job("requantize_gemmlowp", "Requantize, gemmlowp", "requantize_q31", (Target("gemmlowp pipeline", 2.5),)),
    Job("quantize_e4m3", "Quantize to e4m3", None, (Target("torch", 2),)),
    Job("quantize_e5m2", "Quantize to e5m2", None),
    Job("dequantize_e4m3", "Dequantize e4m3", None),
    Job("dequantize_e5m2", "Dequantize e5m2", None),
)

CALIBRATION = (
    Job("minmax", "Minimum and maximum", "minmax_f32", (Target("fbgemm", 1), Target("onnxruntime", 1))),
    Job("histogram", "Histogram", None, (Target("*", 10),)),
    Job("histogram_relu", "Histogram after ReLU", None, (Target("*", 10),)),
    Job("median", "Exact median", None, (Target("numpy", 1.8),), charted=MILLION),
    Job("percentile_99.99", "Exact 99.99th percentile", None, (Target("numpy", 10),)),
    Job("entropy_search", "Entropy search", None, (Target("onnxruntime", 50),), ("2048",)),
)

JOBS = LINEAR + GGML_BLOCKS + LAYERS + ELEMENTWISE + CALIBRATION

Cell = tuple[Job, str]
"""A job at one size."""


def cells(patterns: Iterable[str] = ("*",)) -> Iterator[Cell]:
    """Those whose JOB or JOB/SIZE matches a glob."""
    for job in JOBS:
        for size in job.sizes:
            if any(fnmatch.filter((job.name, f"{job.name}/{size}"), pattern) for pattern in patterns):
                yield job, size
