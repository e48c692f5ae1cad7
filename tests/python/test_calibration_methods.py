"""Each method, through the package, against its definition."""

import itertools
import json

import calibration_reference as reference
import ml_dtypes
import numpy as np
import pytest
from c_api import type_number
from quantkern import TYPES, Observer, _native, _options, fake_quantize, find_range, quantize

PER_ROW = 3
SYMMETRIC, ASYMMETRIC = {"type": "int8"}, {"type": "uint8"}
METHODS = {
    "minmax": {},
    "moving-average": {"method": "moving-average", "alpha": 0.01},
    "percentile": {"method": "percentile", "percentile": 99.99},
    "nearest": {"method": "percentile", "percentile": 99, "rule": "nearest"},
    "outward": {"method": "percentile", "percentile": 99, "rule": "outward"},
    "entropy": {"method": "entropy"},
    "mse": {"method": "mse"},
}


def make_samples():
    rng = np.random.default_rng(4)
    normal = rng.standard_normal(100_000)
    samples = {
        "normal": normal,
        "relu": np.maximum(normal, 0),
        "negative": -np.abs(normal[:5000]),
        "heavy": rng.standard_t(3, 60_000),
        "with_nan": np.where(
            rng.random(100_000) < 0.01, rng.choice([np.nan, np.inf, -np.inf], 100_000), normal
        ),
        "nan_only": np.where(rng.random(100_000) < 0.01, np.nan, normal),
        "drifting": normal * np.logspace(-20, 20, 100_000),
        "subnormal": normal * 1e-40,
        "huge": rng.uniform(-3e38, 3e38, 50_000),
        "forty_to_fifty": rng.uniform(40, 50, 50_000),
        "constant": np.full(150_000, 3.14),
        "two_valued": rng.choice([-0.7, 2.3], 200_000),
        "ten_values": normal[:10],
        "one_value": normal[:1],
        "mostly_zeros": rng.permutation(np.append(np.zeros(999_990), np.linspace(1, 2, 10))),
        "far_outlier": np.append(normal, 1e4),
    }
    return {name: x.astype(np.float32) for name, x in samples.items()}


SAMPLES = make_samples()


def calibrate(x, encoding, **method):
    """A moving average is for observers alone."""
    if method.get("method") != "moving-average":
        return find_range(x, **encoding, **method)
    observer = Observer(keep_outliers=True, **method)
    observer.observe(x)
    return observer.range(**encoding)


def squared_error(x, ends, encoding):
    q = quantize(np.float32(ends), **encoding)
    restored = fake_quantize(x, q.type, scale=q.scales, zero_point=q.zero_points)
    if encoding["type"].startswith("int"):  # the symmetric scheme leaves the lowest code out
        restored = np.maximum(restored, -TYPES[q.type].max * q.scales)
    return np.sum((restored.astype(np.float64) - x) ** 2)


@pytest.mark.parametrize("name", SAMPLES)
def test_histogram_percentile(name):
    for p, encoding in itertools.product([50, 90, 99.99, 100], [SYMMETRIC, ASYMMETRIC]):
        found = calibrate(SAMPLES[name], encoding, method="percentile", percentile=p)
        assert found == reference.percentile(SAMPLES[name], p, encoding is SYMMETRIC), p


@pytest.mark.parametrize("name", SAMPLES)
def test_entropy(name):
    for code, bits, symmetric, bins in [
        ("int8", 8, True, 2048 if name in ("relu", "heavy", "ten_values") else 256),
        ("uint8", 8, False, 300),
        ("uint4", 4, False, 133),
        ("int2", 2, True, 64),
        ("int16", 16, True, 2048),
    ]:
        # The package takes no explicit number of bins that leaves nothing to search.
        found = find_range(SAMPLES[name], "entropy", type=code, bins=None if bins == 2048 else bins)
        assert found == reference.entropy(SAMPLES[name], bits, symmetric, bins), code


@pytest.mark.parametrize("name", ["normal", "relu", "heavy", "negative", "ten_values", "far_outlier"])
@pytest.mark.parametrize("code", ["int8", "uint8", "int4", "uint4"])
def test_mse_is_as_good_as_a_search_on_the_values(name, code):
    x, encoding = SAMPLES[name], {"type": code}
    found = calibrate(x, encoding, method="mse")
    shares = np.linspace(0.02, 1, 50)
    best = min(squared_error(x, [x.min() * share, x.max() * share], encoding) for share in shares)
    assert x.min() <= found[0] <= found[1] <= x.max()
    assert squared_error(x, found, encoding) <= best * 1.03


@pytest.mark.parametrize("name", SAMPLES)
def test_exact_rules(name):
    orders = [SAMPLES[name], np.sort(SAMPLES[name])] if SAMPLES[name].size < 120_000 else [SAMPLES[name]]
    for x, p, rule in itertools.product(orders, [50, 75, 99.7, 99.99, 100], ["nearest", "outward"]):
        found = calibrate(x, ASYMMETRIC, method="percentile", percentile=p, rule=rule)
        assert found == reference.exact(x, p, rule == "outward"), (p, rule)


def test_outward_keeps_doubles_that_round_alike():
    rng = np.random.default_rng(1)
    batches = [
        np.float32([0.5, 1, 2]),
        1 + rng.standard_normal(5000) * 1e-12,
        np.float64([1e300, -1e300, np.nan]),
        np.float16([1]),
    ]
    for p in (50, 90, 100):
        observer = Observer(method="percentile", percentile=p, rule="outward")
        for batch in batches:
            observer.observe(batch)
        (found,) = observer.statistics()
        assert (found.min, found.max) == reference.exact(np.concatenate(batches), p, True)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("encoding", [SYMMETRIC, ASYMMETRIC], ids=["symmetric", "asymmetric"])
def test_no_silly_range_on_awkward_data(method, encoding):
    def range_of(name):
        return calibrate(SAMPLES[name], encoding, **METHODS[method])

    low, high = range_of("forty_to_fifty")
    assert 40 <= low < 40.2 and 49.8 < high <= 50
    assert range_of("constant") == (np.float32(3.14),) * 2
    assert range_of("two_valued") == pytest.approx((-0.7, 2.3), rel=0.01)
    ten = SAMPLES["ten_values"]
    assert range_of("ten_values") == pytest.approx((ten.min(), ten.max()), rel=0.05)
    if method not in ("nearest", "outward"):  # those are asked for an exact rank, which is 0 here
        assert range_of("mostly_zeros") == pytest.approx((0, 2), rel=0.05)
    low, high = range_of("far_outlier")
    assert low < -2 and high > 2
    assert high < 5 or METHODS[method].get("method") != "percentile"


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("dtype", [np.float64, np.float16, ml_dtypes.bfloat16])
def test_other_types_give_what_float32_gives(method, dtype):
    x = SAMPLES["with_nan"].astype(dtype)
    observer = Observer(**METHODS[method])
    observer.observe(x)
    expected = calibrate(x.astype(np.float32), SYMMETRIC, **METHODS[method])
    assert observer.range(**SYMMETRIC) == calibrate(x, SYMMETRIC, **METHODS[method]) == expected


@pytest.mark.parametrize("method", ["percentile", "nearest", "entropy", "mse"])
def test_one_shot_groups_are_those_of_the_encoding(method):
    x = SAMPLES["heavy"][: 3 * 7 * 5].reshape(3, 7, 5)
    layouts = [(PER_ROW, 0, 0, list(x.reshape(-1, 5)))]
    layouts += [(_options.PER_AXIS, axis, 0, list(np.moveaxis(x, axis, 0))) for axis in (0, 1, -1)]
    layouts += [
        (
            _options.PER_BLOCK,
            1,
            3,
            [x[i, j : j + 3, k] for i in range(3) for j in (0, 3, 6) for k in range(5)],
        ),
        (_options.PER_BLOCK, 2, 3, [row[j : j + 3] for row in x.reshape(-1, 5) for j in (0, 3)]),
    ]
    options = METHODS[method] | {"percentile": {"percentile": 80}, "entropy": {"bins": 64}}.get(
        METHODS[method]["method"], {}
    )
    calibration = _options.calibration(*map(options.get, ("method", "percentile", "rule", "bins")))
    for granularity, axis, block, groups in layouts:
        # By the library alone: the package has no rows, and refuses blocks this short.
        encoding = _native.encoding(type_number("int4"), 0, granularity, axis, block, 0, False)
        ends = np.empty((2, len(groups)), np.float32)
        _native.calibrate(x, type_number(x.dtype), encoding, calibration, ends, None)
        expected = [find_range(group, type="int4", scheme="asymmetric", **options) for group in groups]
        assert np.array_equal(ends.T, expected)


@pytest.mark.parametrize("method", METHODS)
def test_statistics(method):
    x = SAMPLES["with_nan"]
    finite = x[np.isfinite(x)]
    observer = Observer(**METHODS[method])
    observer.observe(x[:500])
    observer.observe(x[500:])
    (found,) = observer.statistics(**SYMMETRIC)
    assert (found.batches, found.finite, found.non_finite) == (2, finite.size, x.size - finite.size)
    assert (found.lowest, found.highest) == (finite.min(), finite.max())
    seen = finite if method in ("nearest", "outward") else reference.bin_values(x)[1]
    assert found.clipped == np.count_nonzero((seen < np.float32(found.min)) | (seen > np.float32(found.max)))
    if method not in ("minmax", "moving-average"):
        assert found.mean == pytest.approx(seen.mean(dtype=np.float64), abs=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_no_finite_value_is_an_error(method):
    for x in (np.float32([]), np.full(5000, np.nan, np.float32)):
        with pytest.raises(ValueError, match="no finite value"):
            calibrate(x, ASYMMETRIC, **METHODS[method])


def field_case(root, name):
    cases = json.loads((root / "verify/vectors/field-cases.json").read_text())["cases"]
    (case,) = (case for case in cases if case["id"] == name)
    batches = [
        np.concatenate([s["start"] + np.arange(s["count"]) * s["step"] for s in batch["segments"]]).astype(
            np.float32
        )
        for batch in case["batches"]
    ]
    return case, batches * case.get("repeat", 1)


def threshold(batches, method, percentile=None):
    observer = Observer(method, percentile=percentile if method == "percentile" else None)
    for batch in batches:
        observer.observe(batch)
    return np.abs(observer.range(**SYMMETRIC)).max(), len(observer.__getstate__()["state"])


@pytest.mark.parametrize("name", ["histogram-narrow-then-wide", "batch-order", "percentile-long-stream"])
def test_field_percentiles(root, name):
    case, batches = field_case(root, name)
    found, size = threshold(batches, case["method"], case["percentile"])
    assert found == pytest.approx(case["expected"]["threshold"], abs=case["expected"]["abs_tol"])
    assert size < 20_000


@pytest.mark.parametrize("method", ["percentile", "entropy", "mse"])
def test_field_batch_order(root, method):
    case, batches = field_case(root, "batch-order")
    orders = [*itertools.permutations(batches), [np.concatenate(batches)]]
    assert len({threshold(order, method, case["percentile"])[0] for order in orders}) == 1


def test_field_entropy_mostly_zeros(root):
    case, (x,) = field_case(root, "entropy-mostly-zeros")
    found, _ = threshold([x], case["method"])
    assert case["expected"]["threshold_at_least"] <= found <= case["expected"]["threshold_at_most"]
    assert np.count_nonzero(x > found) <= 0.01 * np.count_nonzero(x)
