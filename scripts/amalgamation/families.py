"""The families of kernels, and what --only takes with each."""

import re

from . import api, read

NAMES: list[str] = re.findall(r'#include "kernels/(\w+)/kernels.h"', read("dispatch/kernel_list.h"))

ALWAYS = (
    "qnt_status_string qnt_version qnt_isa qnt_set_isa qnt_supported_isa qnt_self_test "
    "qnt_type_* qnt_storage_size qnt_element_count"
)

# A family's public functions, and the other families whose kernels they run. One with no row has the
# functions qnt_FAMILY*, and needs no other.
ROWS = {
    "minmax": ("qnt_minmax* qnt_count_nonfinite qnt_group_count", "convert blocks"),
    "params": ("qnt_params_from_range qnt_choose_params qnt_quantize_dynamic", "minmax quantize"),
    "quantize": ("qnt_quantize qnt_quantize_f32_* qnt_group_count", "convert"),
    "dequantize": ("qnt_dequantize* qnt_group_count", "convert"),
    "fake_quantize": ("qnt_fake_quantize", "quantize dequantize"),
    "summary": ("qnt_calibrate qnt_observe* qnt_measure_error_f32", "histogram select params fake_quantize"),
    "histogram": ("", "summary"),
    "select": ("qnt_percentile_range", "convert"),
    "requantize": ("qnt_requantize* qnt_q31_from_real qnt_quantize_bias", ""),
    "gemm": ("qnt_weights_* qnt_gemm* qnt_layer_*", "depthwise params"),
    "depthwise": ("", "gemm"),
    "linear": ("qnt_linear_*", "ggml pack"),
    "bitstream": ("qnt_bitstream_* qnt_idst_*", ""),
    "pack": ("", "quantize dequantize"),
    "minifloat": ("", "pack params"),
    "blocks": ("", "params dequantize"),
    "ggml": ("qnt_quantize_weighted", "params dequantize"),
}


def rows_macro(family: str) -> str:
    return f"QNT_{family.upper()}_KERNELS"


def row(family: str) -> tuple[str, str]:
    return ROWS.get(family, (f"qnt_{family}*", ""))


def with_needs(wanted: set[str]) -> set[str]:
    more = wanted.union(*(row(family)[1].split() for family in wanted))
    return wanted if more == wanted else with_needs(more)


def function_globs(families: set[str]) -> list[str]:
    return " ".join([ALWAYS, *(row(family)[0] for family in families)]).split()


def needs_of(function: str) -> set[str]:
    """The families that come with those that offer the function."""
    return with_needs({name for name in NAMES if function in api.matching(row(name)[0].split())})
