"""Checks the package on PyTorch's tensors. test_package_torch.py runs it in a Python that has PyTorch."""

import tracemalloc
import unittest

import numpy as np
import quantkern
import torch

refuses = unittest.TestCase().assertRaisesRegex
torch.manual_seed(0)
weight = torch.nn.Parameter(torch.randn(256, 256))
layer = quantkern.Linear(weight, "q4_K", bias=torch.nn.Parameter(torch.randn(256).bfloat16()))

for dtype in (torch.bfloat16, torch.float16, torch.float32):
    base = torch.randn(512, 512).to(dtype)
    dense = base.view(-1, 256)
    for x in (dense, dense[7:], base.T[:, :256], base[::2, ::2], dense[:1].expand(5, 256), dense._neg_view()):
        wide = np.array(x.float().tolist(), np.float32)
        q, expected = quantkern.quantize(x, axis=0), quantkern.quantize(wide, axis=0)
        assert np.array_equal(q.codes, expected.codes) and np.array_equal(q.scales, expected.scales)
        restored = torch.from_numpy(expected.dequantize()).to(dtype)
        assert torch.equal(q.dequantize(out=torch.empty(x.shape, dtype=dtype)), restored)
        assert q.dequantize().dtype == (np.float16 if dtype == torch.float16 else np.float32)
        fake, y = quantkern.fake_quantize(x, axis=0), layer(x)
        assert fake.dtype == y.dtype == dtype
        assert torch.equal(fake, restored) and torch.equal(y, torch.from_numpy(layer(wide)).to(dtype))
        observer = quantkern.Observer()
        observer.observe(x)
        assert observer.range() == (wide.min(), wide.max())

    codes = torch.empty(dense.shape, dtype=torch.int8)
    tracemalloc.start()
    q = quantkern.quantize(dense, out=codes)
    assert tracemalloc.get_traced_memory()[1] < dense.numel() // 4, "a dense tensor was copied"
    tracemalloc.stop()
    assert q.codes.ctypes.data == codes.data_ptr()

assert torch.equal(quantkern.IntegerLinear(codes[:3])(codes[:5]), codes[:5].int() @ codes[:3].int().T)
for call in (layer, quantkern.fake_quantize):
    with refuses(ValueError, "gradient"):
        call(weight)
    with torch.no_grad():
        assert call(weight).shape == weight.shape
with refuses(TypeError, "device meta"):
    quantkern.quantize(torch.ones(3, device="meta"))
for unreadable in (torch.ones(3).to(torch.float8_e5m2), torch.ones(3).to_sparse()):
    with refuses(TypeError, "DLPack"):
        quantkern.quantize(unreadable)
print("all checked")
