"""Safetensors files of any type and layout, and a NumPy statement of what quantizing must give."""

import json
import struct

import ml_dtypes
import numpy as np
from safetensors import deserialize

DTYPES = {
    "F64": np.float64,
    "F32": np.float32,
    "F16": np.float16,
    "BF16": ml_dtypes.bfloat16,
    "F8_E4M3": ml_dtypes.float8_e4m3fn,
    "F8_E5M2": ml_dtypes.float8_e5m2,
    "I64": np.int64,
    "I32": np.int32,
    "I16": np.int16,
    "U16": np.uint16,
    "I8": np.int8,
    "U8": np.uint8,
    "BOOL": np.bool_,
}
DTYPE_NAMES = {np.dtype(dtype): name for name, dtype in DTYPES.items()}
INTEGER_TYPES = ["int8", "uint8", "int16", "uint16", "int32", "int4", "uint4", "int2", "uint2"]
MINIFLOAT_TYPES = ["float8_e4m3fn", "float8_e5m2", "float4_e2m1fn"]


def framed(header, data=b""):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def save(path, tensors, metadata=None):
    """Lays the tensors out in the order given, with no care for alignment."""
    header, offset = {} if metadata is None else {"__metadata__": metadata}, 0
    for name, x in tensors.items():
        span = [offset, offset + x.nbytes]
        header[name] = {"dtype": DTYPE_NAMES[x.dtype], "shape": x.shape, "data_offsets": span}
        offset += x.nbytes
    path.write_bytes(framed(header, b"".join(x.tobytes() for x in tensors.values())))
    return path


def load(path):
    """Reads through the safetensors package, which also checks the layout."""
    return {
        name: np.frombuffer(fields["data"], DTYPES[fields["dtype"]]).reshape(fields["shape"])
        for name, fields in deserialize(path.read_bytes())
    }


def header_of(path):
    with path.open("rb") as file:
        return json.loads(file.read(struct.unpack("<Q", file.read(8))[0]))


def metadata_of(path):
    return header_of(path).get("__metadata__")


def assert_same(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    np.testing.assert_array_equal(actual.ravel().view(np.uint8), expected.ravel().view(np.uint8))


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def weights(*shape, seed=0):
    """Values whose size differs from place to place, so that a scale taken from the wrong group shows."""
    random = np.random.default_rng(seed)
    x = random.standard_normal(shape, np.float32) + np.float32(0.3)
    for axis, extent in enumerate(shape):
        x *= random.uniform(0.2, 2, [extent if i == axis else 1 for i in range(len(shape))]).astype(
            np.float32
        )
    return x


def limits(type_name):
    info = ml_dtypes.iinfo(getattr(ml_dtypes, type_name, type_name))
    return int(info.min), int(info.max)


def per_group(reduce, x, axis, block):
    if axis is None:
        return reduce.reduce(x, None)
    if block:
        return reduce.reduceat(x, range(0, x.shape[axis], block), axis)
    return reduce.reduce(x, tuple(i for i in range(x.ndim) if i != axis % x.ndim), keepdims=True)


def spread(params, shape, axis, block):
    return np.take(params, np.arange(shape[axis]) // block, axis) if block else params


def integer_params(low, high, type_name, symmetric):
    qmin, qmax = limits(type_name)
    if symmetric:
        middle = (qmax + qmin + 1) // 2
        scale = np.maximum(-low, high) / np.float32(qmax - middle)
        return np.asarray(scale), np.full(np.shape(scale), middle)
    low, high = np.minimum(low, 0), np.maximum(high, 0)
    scale = (high - low) / np.float32(qmax - qmin)
    zero_point = np.rint(np.float32(qmin) - low / scale).astype(np.float64).clip(qmin, qmax)
    return np.asarray(scale), np.asarray(zero_point).astype(np.int64)


def integer_codes(x, scale, zero_point, qmin, qmax):
    return (np.rint(x / scale).astype(np.float64) + zero_point).clip(qmin, qmax).astype(np.int64)


def unpacked(packed, bits, shape, signed=False):
    fields = (packed.reshape(-1, 1) >> np.arange(0, 8, bits, dtype=np.uint8)) & (2**bits - 1)
    codes = fields.ravel()[: int(np.prod(shape))].reshape(shape).astype(np.int64)
    return codes - (codes >> (bits - 1) << bits) if signed else codes
