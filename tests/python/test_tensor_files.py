"""The readers take the files that people really save, and name what is wrong with the rest."""

import io
import json
import struct
import zipfile

import ml_dtypes
import numpy as np
import pytest
from numpy.lib import format as npy_format
from safetensors.numpy import save_file
from tensor_files import framed, load, save

# Multiples of 1/4 that every float type holds, so that quantizing by that scale shows each value.
X = (np.random.default_rng(1).permutation(24).reshape(2, 3, 4).astype(np.float32) - 9) / 4
WHOLE = (X * 4).astype(np.int64)


@pytest.fixture
def read(quantkern, tmp_path):
    def run(path, *options):
        out = tmp_path / "read.safetensors"
        quantkern("quantize", path, "-o", out, "--type", "int32", "--scale", 0.25, *options)
        return load(out)

    return run


def npy_bytes(x):
    stream = io.BytesIO()
    np.save(stream, x)
    return stream.getvalue()


ARRAYS = {
    **{code: X.astype(code) for code in ["<f2", "<f4", "<f8", ">f2", ">f4", ">f8"]},
    **{code: WHOLE.astype(code) for code in ["i1", "<i2", ">i2", "<i4", ">i4", "<i8", ">i8"]},
    **{code: (WHOLE + 200).astype(code) for code in ["u1", "<u2", ">u4", "<u8"]},
    "bool": X > 0,
    "column-major": np.asfortranarray(X),
    "column-major >f8": np.asfortranarray(X.astype(">f8")),
    "column-major wide": np.arange(37 * 3 * 70, dtype=np.float32).reshape(70, 3, 37).T,
    "rank 0": np.array(X[0, 0, 0]),
    "rank 1": X.ravel(),
    "rank 8": X.reshape(1, 2, 1, 3, 1, 2, 2, 1),
    "empty": X.ravel()[:0],
    "no rows": X[:0],
}


@pytest.mark.parametrize("kind", ARRAYS)
def test_npy(read, tmp_path, kind):
    np.save(tmp_path / "a.b.npy", ARRAYS[kind])
    codes = read(tmp_path / "a.b.npy")["a.b"]
    np.testing.assert_array_equal(
        codes, ARRAYS[kind].astype(np.int32) * 4 if kind == "bool" else ARRAYS[kind] * 4.0
    )
    assert codes.shape == ARRAYS[kind].shape


@pytest.mark.parametrize("version", [(2, 0), (3, 0)])
def test_npy_versions(read, tmp_path, version):
    with (tmp_path / "x.npy").open("wb") as file:
        npy_format.write_array(file, X, version)
    np.testing.assert_array_equal(read(tmp_path / "x.npy")["x"], WHOLE)


@pytest.mark.parametrize("writer", [np.savez, np.savez_compressed])
def test_npz(read, tmp_path, writer):
    writer(tmp_path / "x.npz", X.T, **{"a/größe": X.astype(">f8"), "steps": np.array(7, ">i8")})
    tensors = read(tmp_path / "x.npz")
    np.testing.assert_array_equal(tensors["arr_0"], WHOLE.T)
    np.testing.assert_array_equal(tensors["a/größe"], WHOLE)
    assert (tensors["steps"].dtype, tensors["steps"]) == (np.int64, 7)


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.float16, ml_dtypes.bfloat16])
def test_safetensors_at_odd_offsets(read, tmp_path, dtype):
    path = save(tmp_path / "x", {"flags": np.ones(3, np.uint8), 'a "größe"/\n:0': X.astype(dtype)}, {})
    np.testing.assert_array_equal(read(path)['a "größe"/\n:0'], WHOLE)


@pytest.mark.parametrize("dtype", [ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2])
def test_float8_input(read, tmp_path, dtype):
    x = X.astype(dtype)
    np.testing.assert_array_equal(read(save(tmp_path / "x", {"w": x}))["w"], x.astype(np.float32) * 4)


def test_safetensors_with_entries_out_of_order(read, tmp_path):
    entry = {"shape": [3, 4], "dtype": "F32"}
    header = {"b": {"data_offsets": [48, 96], **entry}, "a": {"data_offsets": [0, 48], **entry}}
    (tmp_path / "x").write_bytes(framed(b" " + json.dumps(header, indent=2).encode(), X.tobytes()))
    tensors = read(tmp_path / "x")
    np.testing.assert_array_equal([tensors["a"], tensors["b"]], WHOLE)


@pytest.mark.parametrize("length", [0x7B, 0x7B20, 0x7B00])
def test_header_length_that_reads_like_json(read, tmp_path, length):
    text = json.dumps({"w": {"dtype": "F32", "shape": X.shape, "data_offsets": [0, X.nbytes]}}).encode()
    (tmp_path / "x").write_bytes(framed(text.ljust(length), X.tobytes()))
    np.testing.assert_array_equal(read(tmp_path / "x")["w"], WHOLE)


def test_many_tensors(read, tmp_path):
    save_file({f"layer.{i}": X + i for i in range(1500)}, tmp_path / "x")
    tensors = read(tmp_path / "x")
    np.testing.assert_array_equal([tensors[f"layer.{i}"] - 4 * i for i in range(1500)], [WHOLE] * 1500)


def test_content_decides_the_format(read, tmp_path):
    (tmp_path / "x.safetensors").write_bytes(npy_bytes(X))
    np.testing.assert_array_equal(read(tmp_path / "x.safetensors")["x"], WHOLE)


def test_field_cases(quantkern, root, tmp_path):
    cases = json.loads((root / "verify/vectors/field-cases.json").read_text())["cases"]
    (case,) = [case for case in cases if case["op"] == "read_file"]
    (tmp_path / "x").write_bytes(bytes.fromhex(case["file_hex"]))
    quantkern("quantize", tmp_path / "x", "-o", tmp_path / "q", "--scale", 0.125)
    quantkern("dequantize", tmp_path / "q", "-o", tmp_path / "y")
    tensors, expected = load(tmp_path / "y"), case["expected"]
    assert list(tensors) == expected["names"]
    np.testing.assert_array_equal(tensors["w"], np.reshape(expected["values"], expected["shape"]))


def entry(shape=(2,), offsets=(0, 8), dtype="F32"):
    return {"dtype": dtype, "shape": shape, "data_offsets": offsets}


def zipped(name, content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(zipfile.ZipInfo(name), content)
    return stream.getvalue()


DAMAGED = [
    (b"", "empty"),
    (b"1.0,2.0,3.0\n", "not a tensor file: .npy .npz"),
    (b"```json\n{}", "not a tensor file: .npy .npz"),
    (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    (b'{"n_layer": 6}', "weight_map"),
    (npy_bytes(X)[:-1], "truncated"),
    (npy_bytes(X)[:40], "truncated"),
    (npy_bytes(X) + b"\0", "inconsistent"),
    (npy_bytes(X).replace(b"'shape'", b"'shope'"), "malformed"),
    (npy_bytes(np.zeros([1] * 9, np.float32)), "rank"),
    (npy_bytes(X.astype(ml_dtypes.bfloat16)), "bfloat16"),
    (npy_bytes(np.array([{}])), "pickled"),
    (npy_bytes(np.array(["a"])), "not supported"),
    (npy_bytes(X.astype(np.complex64)), "complex64"),
    (zipped("w.npy", npy_bytes(X))[:-30], "zip archive"),
    (zipped("w.npy", npy_bytes(X)).replace(X.tobytes(), X[::-1].tobytes()), "tensor 'w': the zip archive"),
    (zipped("model/data.pkl", b"."), "PyTorch"),
    (framed({}), "no tensors"),
    (struct.pack("<Q", 100_000_001) + b"{}", "100 MB"),
    (framed({"w": entry()})[:-5], "truncated"),
    (framed({"w": entry()}, bytes(7)), "tensor 'w': truncated"),
    (framed({"w": entry()}, bytes(9)), "belong to no tensor"),
    (framed({"w": entry(shape=[3])}, bytes(8)), "tensor 'w': inconsistent"),
    (framed({"w": entry(shape=[-2])}, bytes(8)), "shape"),
    (framed({"w": entry(shape=[2**40, 2**40])}, bytes(8)), "too large"),
    (framed({"w": entry(shape=[2] + [1] * 8)}, bytes(8)), "rank"),
    (framed({"w": entry(dtype="F31")}, bytes(8)), "F31"),
    (framed({"v": entry(), "w": entry(offsets=[4, 12])}, bytes(12)), "overlaps"),
    (framed({"w": entry(offsets=[4, 12])}, bytes(12)), "gap"),
    (framed({"__metadata__": {"a": 1}, "w": entry()}, bytes(8)), "not a string"),
    (framed({"v": entry(), "w": entry(offsets=[8, 16])}, bytes(16)).replace(b'"v"', b'"w"'), "two tensors"),
    *[
        (framed(text), "not valid JSON")
        for text in [
            b'{"__metadata__":null,}',
            b'{"__metadata__":{}"w":{}}',
            b"{1:2}",
            b'{"w" {}}',
            b"{}x",
            b"{ ",
        ]
    ],
]


@pytest.mark.parametrize(("content", "cause"), DAMAGED, ids=[cause for _, cause in DAMAGED])
def test_damaged_files_are_refused(quantkern, tmp_path, content, cause):
    (tmp_path / "input").write_bytes(content)
    done = quantkern("quantize", "input", "-o", "out.safetensors", status=2, cwd=tmp_path)
    assert done.stderr.startswith("quantkern: input: ")
    assert cause in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["input"]
