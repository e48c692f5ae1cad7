"""Prints how far the fixed-point path of qnt_range_requantize is from the float one.

PYTHONPATH=build/python python bench/python/fixed_path.py
"""

import numpy as np

import c_api
from c_api import CodeRange, RangePath, type_number

SAMPLES = 1 << 20
RANGES = [
    ((0, 6), (0, 6)),
    ((-1, 1), (-1, 1)),
    ((-256, 256), (-1, 2)),
    ((-1e4, 1e4), (-1, 2)),
    ((-1e6, 1e6), (-1, 2)),
    ((-1e7, 1e7), (-1, 2)),
    ((-1e7, 1e7), (-1e6, 2e6)),
]


def differences(wide: CodeRange, narrow: CodeRange) -> tuple[float, int]:
    """The share of codes that differ and the greatest difference, for values spread evenly over `narrow`."""
    x = np.linspace(narrow.min, narrow.max, SAMPLES, dtype=np.float32)
    codes, results = np.zeros(SAMPLES, np.int32), np.zeros((len(RangePath), SAMPLES), np.uint8)
    c_api.call("qnt_range_quantize", x, codes, SAMPLES, wide, None)
    for path in RangePath:
        c_api.call("qnt_range_requantize", codes, results[path], SAMPLES, wide, narrow, path, None)
    distance = np.abs(results[RangePath.FIXED].astype(np.int16) - results[RangePath.FLOAT])
    return int(np.count_nonzero(distance)) / SAMPLES, int(distance.max())


def table() -> str:
    lines = ["| int32 range | uint8 range | Codes that differ | By at most |", "|---|---|---:|---:|"]
    for wide, narrow in RANGES:
        share, greatest = differences(
            CodeRange(type_number("int32"), *wide), CodeRange(type_number("uint8"), *narrow)
        )
        ends = [f"{low:,.0f} to {high:,.0f}" for low, high in (wide, narrow)]
        lines.append(f"| {ends[0]} | {ends[1]} | {share:.2%} | {greatest} |")
    return "\n".join(lines)


if __name__ == "__main__":
    print(table())
