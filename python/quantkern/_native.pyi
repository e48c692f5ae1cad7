"""python/native. An array of reals is followed by the number of its type."""

from typing import Any, NewType, TypeAlias

from numpy.typing import NDArray

_Array: TypeAlias = NDArray[Any]
_Calibration: TypeAlias = tuple[int, int, float, float, int, int, bool, bool]
_Threads: TypeAlias = int | None
_Observer = NewType("_Observer", object)
_Matrix = NewType("_Matrix", object)

def version() -> str: ...
def describe_type(type: int, /) -> tuple[str, int, int, int, int, int, int] | None: ...
def isa() -> str: ...
def supported_isa(index: int, /) -> str | None: ...
def set_isa(tier: str | None, /) -> None: ...
def self_test() -> None: ...
def relabel_bfloat16(capsule: object, /) -> bool: ...
def encoding(
    type: int, scheme: int, granularity: int, axis: int, block: int, ties: int, reciprocal: bool, /
) -> bytes: ...
def quantize(
    x: _Array,
    real: int,
    encoding: bytes,
    scales: _Array,
    zero_points: _Array,
    out: _Array,
    threads: _Threads,
    /,
) -> None: ...
def fake_quantize(
    x: _Array,
    real: int,
    encoding: bytes,
    scales: _Array,
    zero_points: _Array,
    out: _Array,
    threads: _Threads,
    /,
) -> None: ...
def choose_and_quantize(
    x: _Array,
    real: int,
    encoding: bytes,
    scales: _Array,
    zero_points: _Array,
    out: _Array,
    threads: _Threads,
    method: _Calibration | None,
    importance: _Array | None,
    check: bool,
    /,
) -> int: ...
def dequantize(
    out: _Array,
    real: int,
    encoding: bytes,
    scales: _Array,
    zero_points: _Array,
    codes: _Array,
    threads: _Threads,
    /,
) -> None: ...
def calibrate(
    x: _Array, real: int, encoding: bytes, method: _Calibration | None, ends: _Array, threads: _Threads, /
) -> None: ...
def percentile_range(x: _Array, real: int, lower: float, upper: float, ends: _Array, /) -> None: ...
def observer_create(method: _Calibration, /) -> _Observer: ...
def observer_load(state: bytes, /) -> _Observer: ...
def observer_save(observer: _Observer, /) -> bytes: ...
def observer_channels(observer: _Observer, /) -> int: ...
def observe(observer: _Observer, x: _Array, real: int, counts: _Array, threads: _Threads, /) -> None: ...
def observer_merge(into: _Observer, source: _Observer, /) -> None: ...
def observer_params(
    observer: _Observer,
    encoding: bytes,
    ends: _Array,
    scales: _Array,
    zero_points: _Array,
    threads: _Threads,
    /,
) -> None: ...
def observer_statistics(
    observer: _Observer, encoding: bytes, threads: _Threads, /
) -> list[tuple[float, float, float, float, float, int, int, int, int]]: ...
def spoiled_channel(
    counts: _Array, encoding: bytes, ends: _Array, scales: _Array, zero_points: _Array, /
) -> tuple[int, float, float] | None: ...
def magnitude_bins() -> int: ...
def linear_takes(type: int, /) -> bool: ...
def linear_pack(
    codes: _Array,
    type: int,
    n: int,
    k: int,
    group: int,
    groups: int,
    scales: _Array | None,
    zero_points: _Array | None,
    bias: _Array | None,
    threads: _Threads,
    /,
) -> _Matrix: ...
def linear_run(
    matrix: _Matrix, m: int, x: _Array, x_real: int, y: _Array, y_real: int, threads: _Threads, /
) -> None: ...
def gemm_pack(codes: _Array, type: int, n: int, k: int, zero_points: _Array, /) -> _Matrix: ...
def gemm_run(
    matrix: _Matrix, m: int, x: _Array, type: int, zero_point: int, y: _Array, threads: _Threads, /
) -> None: ...
def packed_size(matrix: _Matrix, /) -> int: ...
