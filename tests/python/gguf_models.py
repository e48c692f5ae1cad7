"""Tiny GGUF models that between them reach every rule of the presets, and importance matrices for them."""

import struct

import gguf
import numpy as np

PRESETS = [
    *["Q8_0", "Q6_K", "Q5_1", "Q5_0", "Q5_K_M", "Q5_K_S", "Q4_1", "Q4_0"],
    *["Q4_K_M", "Q4_K_S", "IQ4_NL", "IQ4_XS", "Q3_K_L", "Q3_K_M", "Q3_K_S", "Q2_K"],
]
KINDS = {
    "dense": {"hidden": 512},
    "gqa": {"layers": 18, "key_heads": 2, "tied": True, "half": "BF16"},
    "moe8": {"key_heads": 2, "experts": 8},
    "moe64": {"experts": 64, "half": "BF16"},
    "falcon": {"layers": 32, "architecture": "falcon", "hidden": 1024, "key_heads": 1},
    "deep": {"layers": 80, "key_heads": 1, "half": "BF16"},
    "odd": {"width": 288, "hidden": 352, "key_heads": 2, "tied": True},
}
ROWS = 2  # nothing checks how many a matrix has


def finish(writer):
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def layer_shapes(architecture, width, hidden, experts):
    shapes = {"attn_norm": (width,), "attn_output": (ROWS, width)}
    feed_forward = {"ffn_up": (ROWS, width), "ffn_down": (ROWS, hidden)}
    if architecture == "falcon":
        return shapes | feed_forward | {"attn_qkv": (ROWS, width)}
    shapes |= {f"attn_{part}": (ROWS, width) for part in "qkv"}
    if not experts:
        return shapes | feed_forward
    shapes |= {f"{name}_exps": (experts, *shape) for name, shape in feed_forward.items()}
    return shapes | {"ffn_gate_inp": (experts, width), "ffn_down_shexp": (ROWS, hidden)}


def write_model(
    path,
    *,
    layers=16,
    architecture="llama",
    width=256,
    hidden=256,
    key_heads=8,
    experts=0,
    tied=False,
    half="F16",
    change=None,
):
    """Returns the tensors as they are stored, in float32. `change` may edit the writer and the tensors."""
    writer = gguf.GGUFWriter(path, architecture)
    writer.add_file_type(1)
    writer.add_block_count(layers)
    writer.add_context_length(64)
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(hidden)
    writer.add_head_count(8)
    writer.add_head_count_kv(key_heads)
    (writer.add_layer_norm_eps if architecture == "falcon" else writer.add_layer_norm_rms_eps)(1e-5)
    if experts:
        writer.add_expert_count(experts)
        writer.add_expert_used_count(2)
    shapes = {"token_embd": (5, width)} | ({} if tied else {"output": (5, width)})
    for layer in reversed(range(layers)):
        each = layer_shapes(architecture, width, hidden, experts)
        shapes |= {f"blk.{layer}.{name}": shape for name, shape in each.items()}
    # In integers, since digests are kept: NumPy's distributions may change, and its powers follow the CPU.
    random = np.random.default_rng(layers)
    tensors = {
        f"{name}.weight": (np.subtract(*random.integers(1000, size=(2, *shape))) ** 3).astype(np.float32)
        / 2**32
        for name, shape in shapes.items()
    }
    if change:
        change(writer, tensors)
    for name, x in tensors.items():
        kind = gguf.GGMLQuantizationType["F32" if x.ndim == 1 or "gate_inp" in name else half]
        stored = gguf.quantize(x, kind)
        writer.add_tensor(name, stored, raw_dtype=kind)
        tensors[name] = gguf.dequantize(stored, kind)
    finish(writer)
    return tensors


def statistics(tensors):
    """For each layer's matrix: the sums of its inputs' squares, and the tokens that each expert met."""
    random = np.random.default_rng(1)
    for name, x in tensors.items():
        if name.startswith("blk.") and x.ndim > 1 and "gate_inp" not in name:
            tokens = random.integers(1, 500, (x.size // x.shape[-1] // x.shape[-2], 1))
            tokens[1:2] = 0
            sums = tokens * random.integers(1, 99, (len(tokens), x.shape[-1])) ** 2 / 1000
            yield name, sums.astype(np.float32), tokens.astype(np.float32)


def write_imatrix(path, tensors):
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_array("imatrix.datasets", ["first.txt", "second.txt"])
    writer.add_uint32("imatrix.chunk_count", 3)
    writer.add_uint32("imatrix.chunk_size", 64)
    for name, sums, tokens in statistics(tensors):
        writer.add_tensor(f"{name}.in_sum2", sums)
        writer.add_tensor(f"{name}.counts", tokens)
    finish(writer)


def write_legacy_imatrix(path, tensors, ending=b"\3\0\0\0\5\0\0\0a.txt"):
    entries = [
        struct.pack(f"<i{len(name)}sii", len(name), name.encode(), int(tokens[0, 0]) % 7, sums.size)
        + sums.tobytes()
        for name, sums, tokens in statistics(tensors)
    ]
    path.write_bytes(struct.pack("<i", len(entries)) + b"".join(entries) + ending)


def read(path):
    """Each tensor's type and values."""
    return {
        tensor.name: (tensor.tensor_type.name, gguf.dequantize(tensor.data, tensor.tensor_type))
        for tensor in gguf.GGUFReader(path).tensors
    }
