"""With no options but a type, each tensor of a model is quantized well, or copied, or refused."""

import json

import ml_dtypes
import numpy as np
import pytest
from tensor_files import assert_same, load, save

TYPES = ["int8", "uint8", "float8_e4m3fn", "mxfp8", "q8_0", "int4", "uint4", "float4_e2m1fn", "mxfp4", "q4_0"]


def normal(*shape, deviation=0.02, dtype=np.float32):
    return np.random.default_rng(shape).normal(0, deviation, shape).astype(dtype)


def sqnr(x, back, axis=None):
    x = x.astype(np.float64)
    return 10 * np.log10(np.square(x).sum(axis) / np.square(x - back.astype(np.float64)).sum(axis))


@pytest.fixture
def quantize(quantkern, tmp_path):
    def run(tensors, options="", status=0, config=None):
        save(tmp_path / "in", tensors)
        if config:
            (tmp_path / "config.json").write_text(json.dumps(config))
        done = quantkern("quantize", "in", "-o", "q", *options.split(), cwd=tmp_path, status=status)
        assert (tmp_path / "q").exists() == (status == 0)
        return done

    return run


@pytest.fixture
def round_trip(quantize, quantkern, tmp_path):
    """Gives the report's tensors and the restored ones. An ordinary weight is added to those given."""

    def run(tensors, options="", config=None):
        done = quantize({"layers.9.w": normal(32, 32), **tensors}, options + " --json", config=config)
        quantkern("dequantize", "q", "-o", "back", cwd=tmp_path)
        return json.loads(done.stdout)["tensors"], load(tmp_path / "back")

    return run


# Name, shape, the axes that tell channels apart, the bias's length, and the config.
LAYOUTS = {
    "linear": ("layers.0.up.weight", (96, 64), (0,), None, None),
    "convolution": ("layers.0.conv.weight", (16, 32, 3, 3), (0,), None, None),
    "transposed convolution": ("layers.0.up.weight", (32, 16, 2, 2), (1,), 16, None),
    "Conv1D by its config": ("h.0.attn.c_proj.weight", (64, 64), (1,), None, {"model_type": "gpt2"}),
    "Conv1D by its bias": ("h.0.mlp.c_fc.weight", (64, 96), (1,), 96, None),
    "Flax": ("layers_0/dense/kernel", (64, 40), (1,), None, None),
    "experts": ("layers.0.experts.up", (3, 20, 64), (0, 1), None, None),
    "experts with inputs first": (
        "layers.0.experts.up",
        (3, 64, 20),
        (0, 2),
        None,
        {"text_config": {"model_type": "llama4_text"}},
    ),
}


@pytest.mark.parametrize("type_name", ["int8", "int4", "q4_0", "mxfp4"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_channel_shares_a_scale(round_trip, layout, type_name):
    name, shape, channel_axes, bias, config = LAYOUTS[layout]
    gain_shape = [extent if axis in channel_axes else 1 for axis, extent in enumerate(shape)]
    x = normal(*shape) * (10 ** np.random.default_rng(1).uniform(0, 4, gain_shape)).astype(np.float32)
    biases = {name.replace("weight", "bias"): normal(bias)} if bias else {}
    report, back = round_trip({name: x, **biases}, f"--type {type_name}", config)
    each = sqnr(x, back[name], tuple(axis for axis in range(x.ndim) if axis not in channel_axes))
    assert report[name]["type"] == type_name
    assert each.min() > (38 if type_name == "int8" else 13)
    assert report[name]["worst_channel_db"] == pytest.approx(each.min(), abs=1e-3)


@pytest.mark.parametrize(
    ("name", "shape", "axis"),
    [
        ("0.weight", (3, 400_000), 1),
        ("0.weight", (7001, 99), 1),
        ("0.kernel", (3, 400_001), 0),
        ("0.kernel", (7001, 99), 0),
        ("0.experts.kernel", (5, 2001, 99), 1),
    ],
    ids=str,
)
def test_the_worst_channel_of_a_tensor_of_many_tasks(round_trip, name, shape, axis):
    x = normal(*shape)
    report, back = round_trip({name: x})
    with np.errstate(divide="ignore"):
        assert report[name]["worst_channel_db"] == pytest.approx(sqnr(x, back[name], axis).min(), abs=1e-2)


@pytest.mark.parametrize(("options", "lowest"), [("", 8), ("--scheme symmetric", 7), ("--block 32", 7)])
def test_a_bare_int4_also_uses_its_lowest_code(round_trip, tmp_path, options, lowest):
    x = normal(40, 64)
    back = round_trip({"layers.0.w": x}, f"--type int4 {options}")[1]["layers.0.w"]
    stored, blocks = load(tmp_path / "q"), x.reshape(40, 2, 32)
    scales = stored["layers.0.w_scale"]
    np.testing.assert_allclose(scales, np.maximum(blocks.max(2) / 7, -blocks.min(2) / lowest), rtol=1e-6)
    assert not stored["layers.0.w_zero_point"].any()
    assert np.array_equal(back, np.rint(x / scales.repeat(32, 1)) * scales.repeat(32, 1))


def test_the_users_granularity_stands(round_trip):
    x = normal(64, 128)
    x[3] *= 1000
    groups = {}
    for options in ["", "--per-tensor", "--axis 1", "--block 64", "--scale 0.5"]:
        fields = round_trip({"layers.0.w": x}, f"--type int4 {options}")[0]["layers.0.w"]
        groups[options] = fields["type"], fields.get("axis"), fields.get("block")
    assert list(groups.values()) == [
        ("int4", 1, 32),
        ("int4", None, None),
        ("int4", 1, None),
        ("int4", 1, 64),
        ("int4", None, None),
    ]


@pytest.mark.parametrize("type_name", [*TYPES, "uint2"])
def test_embeddings_and_output_layers_keep_eight_bits_and_routers_are_copied(round_trip, type_name):
    edges = ["tok_embeddings.weight", "lm_head.weight", "some_lookup", "layers.0.per_layer_embed.weight"]
    routers = ["layers.0.mlp.gate.weight", "layers.0.router.layer.weight", "layers.0.chooser.weight"]
    tensors = {name: normal(100, 64) for name in [*edges, "layers.0.mlp.gate_proj.weight"]}
    tensors |= {name: normal(8 if "chooser" in name else 4, 64) for name in routers}
    report, back = round_trip(tensors, f"--type {type_name}", {"num_local_experts": 8})
    for name in edges:
        assert sqnr(tensors[name], back[name]) > 43
    for name in routers:
        assert_same(back[name], tensors[name])
    assert report["layers.0.mlp.gate_proj.weight"]["type"] == type_name


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--include *", "int8"),
        ("--include *embed*", "int4"),
        ("--include embed.weight --include layers.*", "int4"),
        ("--axis 0", "int8"),
        ("--scale 0.01", "float32"),
    ],
)
def test_only_naming_an_embedding_narrows_it(round_trip, options, expected):
    report, _ = round_trip({"embed.weight": normal(100, 64)}, f"--type int4 {options}")
    assert report["embed.weight"]["type"] == expected


def causal(allowed, forbidden):
    return np.where(np.tri(32, dtype=bool), allowed, forbidden).astype(np.float32)


SPARED = {
    "layers.0.attn.bias": normal(1, 1, 32, 32),
    "layers.0.relative_position_index": normal(32, 32),
    "layers.0.rotary.cos_cached": normal(32, 32),
    "layers.0.up.weight_scale_inv": normal(4, 32),
    "layers.0.up.scales": normal(4, 32, dtype=np.float16),
    "layers.0.a": causal(0, -np.inf),
    "layers.0.b": causal(normal(32, 32), np.finfo(np.float32).min),
    "layers.0.c": causal(normal(32, 32), -1e4).astype(ml_dtypes.bfloat16),
    "layers.0.d": causal(1, 0),
    "layers.0.e": np.full((2, 32), -np.inf, np.float16),
    "layers.0.f": normal(32, 32, deviation=1e300, dtype=np.float64),
    "layers.0.g": normal(32, 32, deviation=1e-60, dtype=np.float64),
}


@pytest.mark.parametrize("options", [f"--type {name}" for name in TYPES] + ["--per-tensor", "--method mse"])
def test_what_is_no_weight_is_copied(round_trip, options):
    report, back = round_trip(SPARED, options)
    assert report["layers.9.w"]["action"] == "quantized"
    for name, x in SPARED.items():
        assert_same(back[name], x)
        assert report[name]["reason"]


def with_value(x, place, value):
    x[place] = value
    return x


RUINED = {
    "a block scale overflows": ("q8_0", normal(8, 64, deviation=1e8), "too large"),
    "block scales underflow": ("q4_0", normal(8, 64, deviation=1e-9), "would be lost"),
    "a code lies past float16": (
        "uint4",
        with_value(normal(8, 64, deviation=9000, dtype=np.float16), (0, slice(2)), [65504, -60000]),
        "too large",
    ),
    "an infinity": ("int8", with_value(normal(8, 64), (1, 1), np.inf), "infinities"),
}


@pytest.mark.parametrize("case", RUINED)
def test_a_ruined_tensor_is_copied_or_refused(quantize, round_trip, case):
    type_name, x, cause = RUINED[case]
    assert cause in quantize({"w": x}, f"--type {type_name}", status=2).stderr
    report, back = round_trip({"layers.0.w": x}, f"--type {type_name}")
    assert cause in report["layers.0.w"]["reason"]
    assert_same(back["layers.0.w"], x)


def test_one_lost_channel_is_enough_for_a_copy(round_trip):
    x = normal(64, 64)
    x[7] *= 1e-7
    report, back = round_trip({"layers.0.w": x}, "--type q8_0")
    assert report["layers.0.w"]["reason"] == "one of its channels would be lost"
    assert_same(back["layers.0.w"], x)


@pytest.mark.parametrize("options", ["", "--type q4_0", "--type float8_e5m2", "--per-tensor", "--method mse"])
def test_nan_is_refused_with_its_count(quantize, options):
    tensors = {"a": normal(4, 32), "b": with_value(normal(4, 32), (2, slice(3)), np.nan)}
    assert "tensor 'b': 3 of its values are NaN" in quantize(tensors, options, status=2).stderr


def test_a_model_that_says_it_is_quantized_is_refused(quantize):
    config = {"quantization_config": {"quant_method": "gptq"}}
    done = quantize({"a": normal(4, 32), "b": normal(4, 32)}, status=2, config=config)
    assert "quantized already" in done.stderr


@pytest.mark.parametrize(("deviation", "cause"), [(1e6, "too large"), (1e-9, "too small")])
def test_restoring_to_float16_spoils_nothing(quantize, quantkern, tmp_path, deviation, cause):
    x = normal(8, 64, deviation=deviation)
    line = ["dequantize", "q", "-o", "back", "--type", "float16"]
    quantize({"w": x})
    assert cause in quantkern(*line, cwd=tmp_path, status=2).stderr
    quantize({"w": x, "v": normal(8, 64)})
    assert cause in quantkern(*line, cwd=tmp_path).stdout
    back = load(tmp_path / "back")
    assert (back["w"].dtype, back["v"].dtype) == (np.float32, np.float16)
    assert sqnr(x, back["w"]) > 40


def test_the_report_fits_a_screen_and_ends_with_the_answer(quantize):
    tensors = {f"layers.{i}.{part}": normal(4, 256) for i in range(100) for part in ["weight", "mask"]}
    tensors["layers.42.weight"][1, 0] = 1
    lines = quantize(tensors).stdout.splitlines()
    assert lines[1].startswith("100 quantized, 100 copied: 800.0 KiB to 502.0 KiB")
    assert lines[3].startswith("  100 copied, 400.0 KiB: a mask")
    assert lines[4].startswith("Worst tensor: layers.42.weight, ")
    assert len(lines) == 5
    verbose = quantize(tensors, "--verbose").stdout.splitlines()
    assert (len(verbose), verbose[-5:]) == (207, lines)
