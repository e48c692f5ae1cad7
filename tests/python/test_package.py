"""What the Python package adds to the library: its defaults, its refusals, layouts and threads."""

import copy
import json
import multiprocessing
import pickle
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest
import quantkern as qk
from native_tiers import each_tier

X = np.random.default_rng(1).normal(size=(6, 256)).astype(np.float32)
BIG = np.random.default_rng(2).normal(size=(512, 1024)).astype(np.float32)
REALS = [np.float16, ml_dtypes.bfloat16, np.float32, np.float64]


def assert_same(got, expected):
    for name in ("codes", "scales", "zero_points"):
        np.testing.assert_array_equal(getattr(got, name), getattr(expected, name), name, strict=True)


def with_value(value, x=X):
    changed = x.copy()
    changed[3, 17] = value
    return changed


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, {}) for name in qk.TYPES),
        ("int8", {"axis": 0}),
        ("INT8", {"axis": -1, "scheme": "asymmetric", "ties": "away"}),
        ("uint4", {"block": 48}),
        ("int2", {"block": 4, "axis": 0}),
        ("int8", {"scale": 0.01, "zero_point": -3}),
        ("uint8", {"scale": 0.02, "axis": 0}),
        ("int8", {"percentile": 99}),
        ("int4", {"method": "mse", "block": 32}),
        ("uint8", {"method": "entropy", "bins": 512}),
    ],
    ids=str,
)
def test_options_and_defaults_are_the_commands(quantkern, tmp_path, name, options):
    source, stored, codes, restored = (tmp_path / f for f in ("x.npy", "q.safetensors", "q.npy", "y.npy"))
    np.save(source, X)
    flags = ["--type", name, *(f"--{key.replace('_', '-')}={value}" for key, value in options.items())]
    quantkern("quantize", source, "-o", stored, *flags)
    quantkern("quantize", source, "-o", codes, "--json", *flags)
    quantkern("dequantize", stored, "-o", restored)
    q = qk.quantize(X, name, **options)
    ours = q.codes if qk.TYPES[q.type].kind == "self-scaled" else q.unpacked()
    np.testing.assert_array_equal(ours, np.load(codes), strict=True)
    for y in (
        qk.dequantize(q),
        qk.fake_quantize(X, name, **options),
        pickle.loads(pickle.dumps(q)).dequantize(),
    ):
        np.testing.assert_array_equal(y, np.load(restored), strict=True)


@pytest.mark.parametrize("name", qk.TYPES)
@pytest.mark.parametrize("function", [qk.quantize, qk.fake_quantize])
def test_a_chosen_scale_loses_nothing_in_silence(function, name):
    for x, cause in [
        (with_value(np.nan), "1 of its values are NaN"),
        (with_value(-np.inf).astype(np.float16), "infinities"),
        (with_value(np.nan).astype(ml_dtypes.bfloat16), "NaN"),
        (np.full((2, 256), np.inf), "infinities"),
        (with_value(1e300, X.astype(np.float64)), "too large"),
        (X.astype(np.float64) * 1e-60, "would be lost"),
    ]:
        with pytest.raises(ValueError, match=cause):
            function(x, name)


@pytest.mark.parametrize("name", qk.TYPES)
@pytest.mark.parametrize("real", REALS[:3])
def test_what_is_accepted_comes_back_finite_and_not_as_zeros(real, name):
    info, accepted = ml_dtypes.finfo(real), 0
    unit = X[:2].astype(np.float64) / abs(X[:2]).max()
    sizes = [float(info.max) / 2**i for i in (0, 0.01, 1, 3)] + [2.0**e for e in range(-149, info.maxexp, 6)]
    for size in sizes:
        x = (unit * size).astype(real)
        for options in [{}] if qk.TYPES[name].block else [{}, {"block": 32}]:
            try:
                q = qk.quantize(x, name, **options)
            except ValueError as error:
                assert "cannot stand for" in str(error)
                continue
            accepted += 1
            y = q.dequantize()
            assert y.dtype == real and np.isfinite(y).all() and y.any() == x.any(), size
    assert accepted >= 3


def test_a_given_scale_follows_onnx():
    x = np.float32([-1, 0.25, 0.75, np.inf, np.nan, -np.inf])
    assert qk.quantize(x, scale=0.5, zero_point=1).codes.tolist() == [-1, 1, 3, 127, 1, -128]
    assert qk.quantize(x, check=False).codes.tolist() == [-127, 32, 95, 127, 0, -127]


def test_narrowing_loses_nothing_in_silence():
    for size, cause in [(1e6, "too large"), (-1e6, "too large"), (1e-12, "too small")]:
        with pytest.raises(ValueError, match=cause):
            qk.quantize(abs(X) * size).dequantize(np.float16)
    with pytest.raises(ValueError, match="too large"):
        qk.fake_quantize(np.float16([65504]), scale=40000.0)
    assert not qk.quantize(X * 0).dequantize(np.float16).any()


class OnlyDLPack:
    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__


@pytest.mark.parametrize("real", REALS)
def test_no_layout_is_misread(real):
    x = X.astype(real)
    unaligned = np.frombuffer(b"\0" + x.tobytes(), real, offset=1).reshape(x.shape)
    views = [
        np.asfortranarray(x),
        x[::-1, ::-1],
        np.tile(x, 2)[:, ::2],
        np.broadcast_to(x[0], x.shape),
        unaligned,
    ]
    layer = qk.Linear(X, "q4_0")
    for view in views:
        dense = np.array(view, order="C")
        others = (
            [] if real == ml_dtypes.bfloat16 else [OnlyDLPack(view), view.astype(view.dtype.newbyteorder())]
        )
        for given in [view, *others]:
            assert_same(qk.quantize(given, axis=1), qk.quantize(dense, axis=1))
            np.testing.assert_array_equal(layer(given), layer(dense), strict=True)
            np.testing.assert_array_equal(
                qk.fake_quantize(given, scale=0.1), qk.fake_quantize(dense, scale=0.1)
            )


def test_lists_integers_scalars_and_empty_tensors():
    assert qk.quantize([[1, -2], [127, 0]]).codes.tolist() == [[1, -2], [127, 0]]
    assert qk.quantize(np.uint16([0, 255]), "uint8").dequantize().tolist() == [0, 255]
    assert qk.quantize(2.5).dequantize() == pytest.approx(2.5)
    for name in qk.TYPES:
        assert qk.quantize(np.zeros((0, 256)), name).dequantize().shape == (0, 256)
    assert qk.quantize(np.zeros((3, 0)), axis=0).scales.tolist() == [1, 1, 1]
    assert qk.Linear(X)(np.zeros((2, 0, 256))).shape == (2, 0, 6)


def test_dense_input_is_not_copied():
    codes = np.empty(BIG.shape, np.int8)
    for x in (BIG, OnlyDLPack(BIG), BIG.astype(ml_dtypes.bfloat16), BIG.T.copy().T):
        tracemalloc.start()
        qk.quantize(x, out=codes)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert (peak > BIG.size) == (isinstance(x, np.ndarray) and not x.flags.c_contiguous)


def test_a_result_does_not_change_with_the_callers_scales():
    for dtype in (np.float32, np.float64):
        scales = np.full(6, 0.05, dtype)
        q = qk.quantize(X, axis=0, scale=scales)
        scales *= 2
        assert q.scales.tolist() == [np.float32(0.05)] * 6


def test_fake_quantize_in_place():
    for options in ({}, {"scale": 0.1}):
        x = X.copy()
        assert qk.fake_quantize(x, out=x, **options) is x
        np.testing.assert_array_equal(x, qk.fake_quantize(X, **options))


MEMORY = np.zeros(512, np.float32)
REFUSALS = [
    (lambda: qk.quantize(X, "int7"), ValueError, "unknown type 'int7'.*q4_K"),
    (lambda: qk.quantize(X, "float32"), ValueError, "unknown type"),
    (lambda: qk.quantize(X, np.int8), TypeError, "by its name"),
    (lambda: qk.quantize(X, axis=2), ValueError, "has no axis 2"),
    (lambda: qk.quantize(X, axis=0.5), TypeError, "axis must be a whole number"),
    (lambda: qk.quantize(X, block=0), ValueError, "block must be"),
    (lambda: qk.quantize(X[:, :48], "q4_0"), ValueError, "multiple of 32"),
    (lambda: qk.quantize(X, "q4_0", axis=0), ValueError, "along the last axis"),
    (lambda: qk.quantize(X, "mxfp4", scale=1.0), ValueError, "its own scales"),
    (lambda: qk.quantize(X, "q8_0", method="mse"), ValueError, "its own scales"),
    (lambda: qk.quantize(X * 1e7, "q4_0"), ValueError, "too large"),
    (lambda: qk.quantize(X, "float8_e5m2", scheme="asymmetric"), ValueError, "no zero point"),
    (lambda: qk.quantize(X, scale=0.0), ValueError, "normal and positive"),
    (lambda: qk.quantize(X, axis=0, scale=np.zeros(6, "f4")), ValueError, "normal and positive"),
    (lambda: qk.quantize(X, scale=[1, 2]), ValueError, "without axis or block"),
    (lambda: qk.quantize(X, block=32, scale=np.ones((8, 6))), ValueError, r"needs \(6, 8\)"),
    (lambda: qk.quantize(X, scale=1.0, zero_point=128), ValueError, "from -128 to 127"),
    (lambda: qk.quantize(X, scale=1.0, zero_point=0.5), ValueError, "whole number"),
    (lambda: qk.quantize(X, zero_point=1), ValueError, "needs a scale"),
    (lambda: qk.quantize(X, scale=1.0, method="mse"), ValueError, "only one"),
    (lambda: qk.quantize(X, method="mse", percentile=99), ValueError, "no effect"),
    (lambda: qk.quantize(X, method="entropy", block=32), ValueError, "too short"),
    (lambda: qk.quantize(X, method="moving-average"), ValueError, "needs batches"),
    (lambda: qk.quantize(X, "q4_K", importance=-np.ones(256)), ValueError, "not negative"),
    (lambda: qk.quantize(X, threads=0), ValueError, "threads"),
    (lambda: qk.quantize(X + 1j), TypeError, "complex"),
    (lambda: qk.quantize("text"), TypeError, "x holds"),
    (lambda: qk.quantize(np.ma.masked_less(X, 0)), TypeError, "masked"),
    (lambda: qk.quantize(np.ones((1,) * 9)), ValueError, "at most 8 axes"),
    (lambda: qk.quantize(X, out=np.empty(X.shape, np.uint8)), TypeError, "not int8"),
    (lambda: qk.quantize(X, out=np.empty((256, 6), np.int8).T), ValueError, "contiguous"),
    (lambda: qk.fake_quantize(MEMORY[1:], scale=1.0, out=MEMORY[:-1]), ValueError, "overlaps"),
    (lambda: qk.quantize(X).dequantize(np.int32), TypeError, "int32"),
    (lambda: qk.dequantize(X), TypeError, "from_codes"),
    (lambda: qk.Quantized.from_codes(np.zeros(3, "u1"), "int4", scale=1), ValueError, "shape"),
    (lambda: qk.Quantized.from_codes(np.zeros(3, "u1"), "int8", scale=1), TypeError, "not int8"),
    (lambda: qk.Linear(X, "q2_K"), ValueError, "Linear takes.*q6_K"),
    (lambda: qk.Linear(X[0]), ValueError, "matrix"),
    (lambda: qk.Linear(with_value(np.nan)), ValueError, "NaN"),
    (lambda: qk.Linear(X * 1e-12, "q4_0"), ValueError, "would be lost"),
    (lambda: qk.Linear(X, block=100), ValueError, "does not divide"),
    (lambda: qk.Linear(qk.quantize(X, axis=1)), ValueError, "for each row"),
    (lambda: qk.Linear(X, bias=np.ones(5)), ValueError, "bias has the shape"),
    (lambda: qk.Linear(X)(X.T), ValueError, "last axis must be 256"),
    (lambda: pickle.dumps(qk.Linear(X)), TypeError, "pickle the codes"),
    (lambda: qk.IntegerLinear(X), TypeError, "not int8 or uint8"),
    (lambda: qk.IntegerLinear(np.zeros((1, 70_000), "i1")), ValueError, "overflow int32"),
    (lambda: qk.Observer().range(), ValueError, "no finite value"),
    (lambda: qk.Observer(axis=0).range(), ValueError, "no finite value"),
    (lambda: qk.Observer("mse").merge(qk.Observer()), ValueError, "configured differently"),
    (lambda: qk.Observer(alpha=0.1).merge(qk.Observer(alpha=0.1)), ValueError, "cannot be merged"),
    (lambda: qk.set_isa("mmx"), ValueError, "unknown tier"),
]


@pytest.mark.parametrize(("call", "kind", "cause"), REFUSALS, ids=[row[2] for row in REFUSALS])
def test_errors_name_the_cause(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call()


@pytest.mark.parametrize("options", [{}, {"axis": 0}, {"block": 64}, {"block": 1000}])
@pytest.mark.parametrize("name", ["int8", "uint4"])
def test_linear_takes_any_scales_along_rows(name, options):
    q, bias, x = qk.quantize(X, name, **options), np.arange(6.0), BIG[:12, :256].reshape(3, 4, 256)
    layer = qk.Linear(q, bias=bias)
    exact = x @ q.dequantize().T + bias
    assert np.linalg.norm(layer(x) - exact) < 0.01 * np.linalg.norm(exact)
    np.testing.assert_array_equal(copy.deepcopy(layer)(x[1, 2]), layer(x)[1, 2])


def observed(part, **options):
    observer = qk.Observer(**options)
    for batch in np.array_split(part, 3):
        observer.observe(batch)
    return observer


@pytest.mark.parametrize("axis", [None, -1])
@pytest.mark.parametrize("method", ["minmax", "percentile", "entropy", "mse"])
def test_observers_give_the_commands_ranges_however_they_are_sharded(quantkern, tmp_path, method, axis):
    x = BIG.reshape(-1, 4)[:9000]
    np.save(tmp_path / "x.npy", x)
    flags = ["--method", method, *([] if axis is None else ["--axis", axis])]
    (entry,) = json.loads(quantkern("calibrate", tmp_path / "x.npy", "--json", *flags).stdout)[
        "tensors"
    ].values()
    merged = qk.Observer(method, axis=axis)
    for part in np.array_split(x, 4):
        merged.merge(pickle.loads(pickle.dumps(observed(part, method=method, axis=axis))))
    np.testing.assert_array_equal(merged.range(), np.float32([entry["min"], entry["max"]]))
    np.testing.assert_array_equal(merged.params()[0], np.float32(entry["scale"]))
    assert_same(qk.quantize(x, calibration=merged), qk.quantize(x, method=method, axis=axis))
    assert sum(channel.finite for channel in merged.statistics()) == x.size


@pytest.mark.parametrize("axis", [None, 1])
@pytest.mark.parametrize("real", [np.float32, ml_dtypes.bfloat16])
def test_a_mask_does_not_set_an_observers_range(real, axis):
    x = BIG.reshape(-1, 4, 8).copy()
    x[::2, 2] = -1e9
    x = x.astype(real)
    sharded = qk.Observer(axis=axis).merge(pickle.loads(pickle.dumps(observed(x, axis=axis))))
    with pytest.raises(ValueError, match=("channel 2: " if axis else "") + "values near -.*ignore_beyond=3e"):
        sharded.range()
    assert np.min(observed(x, axis=axis, keep_outliers=True).range()[0]) < -9e8
    assert np.min(observed(x, axis=axis, ignore_beyond=1e8).range()[0]) > -6
    assert observed(BIG * 1e9).range()[1] > 1e9


def test_threads_change_no_bits():
    layer = qk.Linear(BIG, "q4_0")
    q, y = qk.quantize(BIG, "int4", block=32, threads=1), layer(BIG[:9], threads=1)
    shared = qk.Observer("mse")

    def work(threads):
        assert_same(qk.quantize(BIG, "int4", block=32, threads=threads), q)
        np.testing.assert_array_equal(layer(BIG[:9], threads=threads), y)
        shared.observe(BIG, threads=threads)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [None, 2, 3, 7] * 3))
    assert shared.statistics()[0].finite == 12 * BIG.size


def _sum_of_codes(threads):
    return int(qk.quantize(BIG, threads=threads).codes.sum())


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_threads_work_on_both_sides_of_a_fork():
    expected = _sum_of_codes(3)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map_async(_sum_of_codes, [3, 2]).get(60) == [expected] * 2
    assert _sum_of_codes(3) == expected


def test_other_threads_run_during_a_call():
    """With switching put off, this thread can only see half-written codes if the call lets go of the GIL."""
    codes, interval = np.zeros((512, 4 * 144), np.uint8), sys.getswitchinterval()
    done, seen = threading.Event(), False

    def work():
        for _ in range(200):
            if not done.is_set():
                codes[0, :2] = codes[-1, -144:-142] = 0  # the scales of the first block and the last
                qk.quantize(BIG, "q4_K", out=codes, threads=1)
        done.set()

    sys.setswitchinterval(1000)
    try:
        worker = threading.Thread(target=work)
        worker.start()
        while not seen and not done.wait(0.0005):
            seen = bool(codes[0, 0] | codes[0, 1]) and not codes[-1, -144] | codes[-1, -143]
        done.set()
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert seen


def test_tiers(quantkern):
    assert qk.supported_isas()[0] == "scalar" and qk.isa() in quantkern("cpu").stdout
    assert [qk.isa() for _ in each_tier()] == qk.supported_isas()
    assert qk.__version__ in quantkern("--version").stdout
    qk.self_test()
