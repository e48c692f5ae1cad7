"""The names of families, sizes and variants, in words."""

import re

LAYERS = {
    "gemm": "GEMM: int8 matrix products",
    "linear": "The linear layer: floats through quantized weights",
    "conv": "int8 convolutions",
    "depthwise": "int8 depthwise convolutions",
}
FAMILIES = {
    "bitstream": "MNN's packed weights",
    "blocks": "a scale for each block",
    "convert": "between float types",
    "dequantize": "integer codes to floats",
    "fake_quantize": "to codes and back",
    "gemm": "the last step of a layer",
    "ggml": "llama.cpp's block types",
    "histogram": "calibration by histogram",
    "minifloat": "floats of 8 bits or fewer",
    "minmax": "the range of a tensor",
    "pack": "codes smaller than a byte",
    "params": "scales from ranges",
    "quantize": "floats to integer codes",
    "range": "quantization by minimum and maximum",
    "requantize": "int32 sums to codes",
    "select": "exact percentiles",
    "summary": "statistics for calibration",
}
PLACES = {"4Ki": "the first cache", "64Ki": "the second cache", "1Mi": "the last cache", "64Mi": "memory"}
INPUTS = {
    "unaligned": "in unaligned buffers",
    "nan": "1% of them NaN",
    "relu": "negatives set to 0",
    "subnormal": "all subnormal",
}
# Each key is a pattern, and its groups fill the words.
VARIANTS = {
    "all-cores|threads": "on all cores",
    "asymmetric": "codes with a zero point",
    "away": "ties round away from zero",
    r"(\d+)bit": "{} bits to a code",
    r"(\d+)-channels|columns(\d+)": "{} channels on the last axis",
    "bf16-mxfp8": "bfloat16 to MXFP8",
    r"block(\d+)": "blocks of {}",
    r"block(\d+)-axis0": "blocks of {}, down the columns",
    "both": "both tails",
    "columns": "channels on the last axis",
    "compact": "weights kept at their own size",
    "f16": "float16 input",
    "float-bias": "a float bias, as in MNN",
    "(float32|int32)": "{} output",
    "from-f32": "from float32",
    "gemmlowp": "gemmlowp's rounding",
    "general": "through the general form of the call",
    "grouped": "in groups",
    "i(16|32)": "int{} codes",
    r"(i?q\d_\w+|uint4)": "{} weights",
    "int8": "signed input",
    "real": "weights spread like a trained model's",
    "reciprocal": "multiplies by 1/scale",
    "relu": INPUTS["relu"],
    "rows": "a channel for each row",
    r"rows(?:-of-)?(\d+)": "a channel for each row of {}",
    "short": "through the short form of the call",
    "sparse": "mostly zeros",
    "symmetric": "symmetric codes",
    "to-f32": "to float32",
    "weight-zp": "weights with a zero point",
    "zp0": "zero point 0",
}


def size_words(size: str) -> str:
    if found := re.fullmatch(r"(\d+)x(\d+)x(\d+)", size):
        return f"{found[1]} row{'s' * (found[1] != '1')}, {found[3]} inputs to {found[2]} outputs"
    if found := re.fullmatch(r"(\d+)x\1(?:s(\d+))?-(\d+)(?:x(\d+))?-(\d+)(?:-(\d+))?(?:g(\d+))?", size):
        kernel, stride, height, width, channels, outputs, group = found.groups()
        return (
            f"{kernel}×{kernel} kernel{f' at stride {stride}' if stride else ''}, "
            + f"{height}×{width or height} image, "
            + (f"{channels} to {outputs} channels" if outputs else f"{channels} output channels")
            + (f", {group} to a group" if group else "")
        )
    if found := re.fullmatch(r"(\d{1,12})(Ki|Mi)?(?:-(\w+))?", size):
        count = int(found[1]) * {"Ki": 2**10, "Mi": 2**20}.get(found[2], 1)
        detail = f"usually in {PLACES[size]}" if size in PLACES else INPUTS.get(found[3], "")
        return f"{count:,} elements" + (f", {detail}" if detail else "")
    return ""


def variant_words(kernel: str, variant: str) -> str:
    if kernel == "linear" and variant in {"", "int8"}:
        return f"{variant or 'q4_0'} weights"
    for pattern, words in VARIANTS.items():
        if found := re.fullmatch(pattern, variant):
            return words.format(*filter(None, found.groups()))
    return ""


def case_words(kernel: str, label: str) -> str:
    size, _, variant = label.partition(":")
    return "; ".join(filter(None, [size_words(size), variant_words(kernel, variant)]))
