"""What each family is, and which public functions --only gives for it."""

import functools
import re

from . import ROOT, read

AFFINE = "qnt_quantize qnt_dequantize qnt_group_count"
LAYERS = "qnt_weights_* qnt_gemm* qnt_layer_*"
OBSERVERS = "qnt_calibrate qnt_observe*"

ALWAYS = (
    "qnt_status_string qnt_version qnt_isa qnt_set_isa qnt_supported_isa qnt_self_test "
    "qnt_type_* qnt_storage_size qnt_element_count"
)

FUNCTIONS = {
    "convert": "qnt_convert",
    "minmax": "qnt_minmax* qnt_count_nonfinite qnt_group_count",
    "params": "qnt_params_from_range qnt_choose_params qnt_quantize_dynamic qnt_group_count",
    "quantize": "qnt_quantize qnt_quantize_f32_* qnt_group_count",
    "dequantize": "qnt_dequantize* qnt_group_count",
    "fake_quantize": "qnt_fake_quantize qnt_group_count",
    "summary": OBSERVERS,
    "histogram": OBSERVERS,
    "select": "qnt_percentile_range",
    "range": "qnt_range_*",
    "requantize": "qnt_requantize* qnt_q31_from_real qnt_quantize_bias",
    "gemm": LAYERS,
    "depthwise": LAYERS,
    "bitstream": "qnt_bitstream_* qnt_idst_*",
    "pack": AFFINE,
    "minifloat": AFFINE + " qnt_quantize_dynamic",
    "blocks": AFFINE + " qnt_quantize_dynamic",
}

# These find their kernels in the rows of quant/affine/codecs.c, so their text does not name them.
NEEDED_THROUGH_CODECS = {
    "qnt_real_codec_of": {"convert"},
    "qnt_find_some_ranges": {"minmax"},
    "qnt_count_nonfinite": {"minmax"},
    "qnt_quantize_pass": {"quantize"},
    "qnt_dequantize_pass": {"dequantize"},
    "qnt_fake_quantize_pass": {"quantize", "dequantize", "fake_quantize"},
}

# Float4 and mxfp4 are stored packed.
NEEDED_BY_FAMILY = {"minifloat": {"pack"}}


@functools.cache
def kernels_by_family() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for header in sorted((ROOT / "kernels").glob("*/kernels.h")):
        family = header.parent.name
        found[family] = re.findall(rf"\bX\({family}, (\w+),", read(f"kernels/{family}/kernels.h"))
    return found
