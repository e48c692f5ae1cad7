"""Quantization kernels that give the same bits on every CPU, for NumPy arrays and PyTorch tensors.

q = quantkern.quantize(x, "int8", axis=0)      # q.codes, q.scales, q.zero_points, q.dequantize()
y = quantkern.Linear(weight, "q4_K")(x)        # float weight [n, k], float x [..., k]
o = quantkern.Observer("entropy"); o.observe(x); low, high = o.range()
"""

from quantkern import _native
from quantkern._layers import IntegerLinear, Linear
from quantkern._observer import Observer, Statistics
from quantkern._quantize import Quantized, dequantize, fake_quantize, quantize
from quantkern._ranges import find_range, percentile_range
from quantkern._tiers import isa, self_test, set_isa, supported_isas
from quantkern._types import TYPES, TypeInfo

__version__: str = _native.version()

__all__ = [
    "TYPES",
    "IntegerLinear",
    "Linear",
    "Observer",
    "Quantized",
    "Statistics",
    "TypeInfo",
    "dequantize",
    "fake_quantize",
    "find_range",
    "isa",
    "percentile_range",
    "quantize",
    "self_test",
    "set_isa",
    "supported_isas",
]

# Pickles and help() then name the package, so its files are free to move.
for _name in __all__:
    if callable(globals()[_name]):
        globals()[_name].__module__ = __name__
