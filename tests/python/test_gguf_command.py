"""What quantize and dequantize report of a GGUF model, what they keep, and what they refuse."""

import json
import struct
import subprocess

import gguf
import numpy as np
import pytest
from gguf_models import finish, read, write_imatrix, write_legacy_imatrix, write_model
from tensor_files import assert_same, load, save, weights

UP = "blk.1.ffn_up.weight"


@pytest.fixture
def run(quantkern, tmp_path):
    return lambda line, status=0: quantkern(*line.split(), status=status, cwd=tmp_path)


@pytest.fixture
def model(tmp_path):
    return lambda **shape: write_model(tmp_path / "in.gguf", **{"layers": 2} | shape)


@pytest.fixture
def refusal(run, tmp_path):
    """The message of a run that must fail, and leave an older output as it was."""

    def refused(options="", source="in.gguf"):
        (tmp_path / "out.gguf").write_bytes(b"old")
        before = set(tmp_path.iterdir())
        message = run(f"quantize {source} -o out.gguf {options}", status=2).stderr
        assert (set(tmp_path.iterdir()), (tmp_path / "out.gguf").read_bytes()) == (before, b"old")
        return message

    return refused


def test_the_report_gives_each_tensors_error(run, model, tmp_path):
    tensors = model()
    dry = json.loads(run("quantize in.gguf --type Q4_K_M --json --dry-run").stdout)
    report = json.loads(run("quantize in.gguf -o out.gguf --type Q4_K_M --json").stdout)
    assert report == dry | {"output": "out.gguf"}
    for name, (kind, back) in read(tmp_path / "out.gguf").items():
        x, fields = tensors[name].astype(np.float64), report["tensors"][name]
        if x.ndim > 1:
            signal, noise = np.square(x).sum(1), np.square(x - back).sum(1)
            assert fields["type"].upper() == kind
            assert fields["sqnr_db"] == pytest.approx(10 * np.log10(signal.sum() / noise.sum()))
            assert fields["worst_channel_db"] == pytest.approx(10 * np.log10(signal / noise).min())


def test_the_default_is_q8_0(run, model, tmp_path):
    model()
    run("quantize in.gguf -o out")
    assert {kind for kind, _ in read(tmp_path / "out").values()} == {"Q8_0", "F32"}


@pytest.mark.parametrize("preset", ["Q2_K", "IQ4_XS", "Q5_1"])
def test_dequantize(run, model, tmp_path, preset):
    model()
    run(f"quantize in.gguf -o q.gguf --type {preset}")
    run("dequantize q.gguf -o back.safetensors")
    run("dequantize q.gguf -o back.gguf --type float16")
    floats, halves = load(tmp_path / "back.safetensors"), read(tmp_path / "back.gguf")
    for name, (_, x) in read(tmp_path / "q.gguf").items():
        assert_same(floats[name], x)
        assert_same(halves[name][1], x.astype(np.float16).astype(np.float32) if x.ndim > 1 else x)
    assert gguf.GGUFReader(tmp_path / "back.gguf").fields["general.file_type"].contents() == 1


@pytest.mark.parametrize(
    "type_name", ["q4_1", "q5_0", "q5_1", "q2_K", "q3_K", "Q4_K", "q6_k", "iq4_nl", "iq4_xs"]
)
def test_the_types_serve_other_files_too(run, tmp_path, type_name):
    x = weights(70, 512)
    save(tmp_path / "w", {"0.weight": x, "0.kernel": x.T.copy()})
    np.save(tmp_path / "w.npy", x)
    run(f"quantize w -o q --type {type_name}")
    run(f"quantize w.npy -o q.npy --type {type_name}")
    run("dequantize q -o back")
    blocks, back = np.load(tmp_path / "q.npy"), load(tmp_path / "back")
    assert_same(load(tmp_path / "q")["0.weight"], blocks)
    assert_same(back["0.weight"], gguf.dequantize(blocks, gguf.GGMLQuantizationType[type_name.upper()]))
    assert_same(back["0.kernel"], back["0.weight"].T)
    x[3, 3] = np.nan
    np.save(tmp_path / "w.npy", x)
    assert "1 of its values are NaN" in run(f"quantize w.npy -o q.npy --type {type_name}", 2).stderr


def test_unknown_metadata_and_the_alignment_are_kept(run, model, tmp_path):
    def describe(writer, _):
        writer.add_custom_alignment(256)
        writer.add_array("odd.nested", [[1, 2], [3]])
        writer.add_key_value("odd.bytes", b"\xff\0", gguf.GGUFValueType.STRING)
        writer.add_float64("odd.nan", float("nan"))

    def fields(name):
        found = gguf.GGUFReader(tmp_path / name).fields
        return {
            key: b"".join(map(bytes, field.parts)) for key, field in found.items() if key.startswith("odd")
        }

    tensors = model(change=describe)
    run("quantize in.gguf -o out.gguf")
    assert len(fields("in.gguf")) == 3
    assert fields("out.gguf") == fields("in.gguf")
    np.testing.assert_allclose(read(tmp_path / "out.gguf")[UP][1], tensors[UP], atol=2e-3)


@pytest.mark.parametrize(
    ("factor", "options", "cause"),
    [
        (np.nan, "", "NaN or an infinity"),
        (np.inf, "--type Q4_K_M", "NaN or an infinity"),
        (1e9, "--type Q4_0", "too large for q4_0"),
        (1e12, "--type Q4_K_M", "too large for q4_K"),
        (1e9, "--tensor-type up=f16", "too large for float16"),
        (1e-12, "--type Q6_K", "all 0"),
    ],
)
def test_weights_that_the_type_cannot_hold(model, refusal, factor, options, cause):
    with np.errstate(invalid="ignore"):
        model(half="BF16", change=lambda _, tensors: tensors.update({UP: tensors[UP] * factor}))
    message = refusal(options)
    assert f"tensor '{UP}'" in message
    assert cause in message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--type IQ2_XS", "'IQ2_XS': the presets for GGUF are Q8_0"),
        ("--type int8", "presets"),
        ("--axis 0", "do not apply"),
        ("--tensor-type typo=q8_0", "matches no tensor"),
        ("--tensor-type up", "REGEX=TYPE"),
        ("--tensor-type (=q8_0", "regular expression"),
        ("--tensor-type up=int8", "expected one of: f32"),
        ("--imatrix in.gguf", "not an importance matrix"),
        ("--imatrix out.gguf", "--force"),
        ("--imatrix wider", "another model: it has 512 values for 'blk.0.ffn_down.weight', which needs 256"),
        ("--imatrix deeper", "another model: this one has no tensor 'blk.2."),
        ("--imatrix cut", "truncated"),
        ("--imatrix nan", "holds nan"),
    ],
)
def test_bad_options(model, refusal, tmp_path, options, cause):
    write_imatrix(tmp_path / "wider", model(hidden=512))
    write_imatrix(tmp_path / "deeper", model(layers=3))
    write_legacy_imatrix(tmp_path / "whole", model(), ending=b"")
    (tmp_path / "cut").write_bytes((tmp_path / "whole").read_bytes()[:-4])
    (tmp_path / "nan").write_bytes((tmp_path / "cut").read_bytes() + struct.pack("<f", np.nan))
    assert cause in refusal(options)


def test_other_refusals(run, model, refusal, tmp_path):
    model()
    run("quantize in.gguf -o q8.gguf")
    assert "--allow-requantize" in refusal("--type Q4_0", "q8.gguf")
    model(hidden=40)
    assert "rows of 40 are not whole blocks of q8_0" in refusal()
    save(tmp_path / "w", {"w": weights(2, 32)})
    assert "needs a GGUF input" in refusal("", "w")
    assert "for a GGUF input" in run("quantize w -o q --pure", 2).stderr


def text(value):
    return struct.pack("<Q", len(value)) + value


def header(tensors=0, keys=0, version=3, order="<"):
    return b"GGUF" + struct.pack(f"{order}IQQ", version, tensors, keys)


def tensor(name=b"w", extents=(32, 2), kind=0, offset=0):
    return text(name) + struct.pack(f"<I{len(extents)}QIQ", len(extents), *extents, kind, offset)


BYTE = struct.pack("<IB", 0, 1)
DAMAGED = [
    (header(order=">"), "big-endian"),
    (header(version=1), "version 1"),
    (header()[:10], "truncated"),
    (header(tensors=2**60), "over the limit"),
    (header(tensors=1000), "truncated"),
    (header(keys=2**40), "over the limit"),
    (header(keys=1) + struct.pack("<Q", 2**63), "truncated"),
    (header(keys=1) + text(b"k" * 70000) + BYTE, "over 65535 bytes"),
    (header(keys=2) + (text(b"k") + BYTE) * 2, "'k': it stands twice"),
    (header(keys=1) + text(b"k") + struct.pack("<I", 13), "its type 13"),
    (header(keys=1) + text(b"k") + struct.pack("<IIQ", 9, 8, 2**62), "truncated"),
    (header(keys=1) + text(b"k") + struct.pack("<I", 9) + struct.pack("<IQ", 9, 1) * 99, "nested"),
    (header(keys=1) + text(b"general.alignment") + struct.pack("<II", 4, 24), "power of two"),
    (header(1) + tensor(), "truncated: its data ends"),
    (header(1) + tensor(offset=32) + bytes(999), "inconsistent"),
    (header(1) + tensor(kind=16) + bytes(999), "tensor 'w': the type iq2_xxs is not supported"),
    (header(1) + tensor(kind=99), "number 99"),
    (header(1) + tensor(kind=12), "not whole blocks of q4_K"),
    (header(1) + tensor(extents=[1] * 5), "rank 5"),
    (header(1) + tensor(extents=[2**40] * 2), "too large"),
    (header(1) + tensor(name=b"\xff"), "not UTF-8"),
    (header(2) + tensor() + tensor(offset=256) + bytes(999), "two tensors are named 'w'"),
    (header(1) + tensor() + bytes(999), "no general.architecture"),
]


@pytest.mark.parametrize(("content", "cause"), DAMAGED, ids=[cause for _, cause in DAMAGED])
def test_damaged_files(refusal, tmp_path, content, cause):
    (tmp_path / "in.gguf").write_bytes(content)
    assert cause in refusal()


def test_split_models(run, refusal, tmp_path):
    writer = gguf.GGUFWriter(tmp_path / "in.gguf", "llama", split_max_tensors=1)
    writer.add_block_count(3)
    for layer in range(3):
        writer.add_tensor(f"blk.{layer}.ffn_up.weight", weights(2, 32, seed=layer))
    finish(writer)
    run("quantize in-00002-of-00003.gguf -o one.gguf")
    run("quantize in-00001-of-00003.gguf -o kept.gguf --keep-split")
    for source, output in [("one.gguf", "a.gguf"), ("kept-00001-of-00003.gguf", "b.gguf")]:
        run(f"dequantize {source} -o {output}")
    assert (tmp_path / "a.gguf").read_bytes() == (tmp_path / "b.gguf").read_bytes()
    assert len(read(tmp_path / "a.gguf")) == 3

    assert "--force" in run("quantize in-00001-of-00003.gguf -o in.gguf --keep-split", 2).stderr
    (tmp_path / "in-00003-of-00003.gguf").rename(tmp_path / "in-00002-of-00003.gguf")
    assert "in-00002-of-00003.gguf: it is not shard 2 of 3" in refusal("", "in-00001-of-00003.gguf")
    (tmp_path / "in-00002-of-00003.gguf").rename(tmp_path / "renamed.gguf")
    assert "in-00002-of-00003.gguf: cannot open" in refusal("", "in-00001-of-00003.gguf")
    assert "not named like" in refusal("", "renamed.gguf")


@pytest.mark.parametrize("name", [b"output.weight", b"copied"])
def test_memory_does_not_follow_a_tensors_size(build, tmp_path, name):
    with (tmp_path / "in").open("wb") as file:
        file.write(header(2) + tensor(name, (8192, 8192)) + tensor(b"a.weight", offset=1 << 28))
        file.truncate(1 << 28 | 4096)
    command = ["time", "-f", "%M", build / "quantkern", "quantize", "in", "-o", "/dev/null", "--pure"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert int(done.stderr) < 100 << 10
