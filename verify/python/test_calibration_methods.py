"""Each method, through the shared library, against its definition."""

import itertools
import json

import calibration_reference as reference
import ml_dtypes
import numpy as np
import pytest
from bindings.calibrate import Calibration, Method, Observer, Rule
from bindings.core import Encoding, Granularity, Scheme, Tensor, Type
from bindings.library import QuantkernError

SYMMETRIC, ASYMMETRIC = Encoding(scheme=Scheme.SYMMETRIC), Encoding(type=Type.UINT8)
METHODS = {
    "minmax": {},
    "moving-average": {"method": Method.MOVING_AVERAGE, "alpha": 0.01},
    "percentile": {"method": Method.PERCENTILE, "percentile": 99.99},
    "nearest": {"method": Method.PERCENTILE, "percentile": 99, "rule": Rule.NEAREST},
    "outward": {"method": Method.PERCENTILE, "percentile": 99, "rule": Rule.OUTWARD},
    "entropy": {"method": Method.ENTROPY},
    "mse": {"method": Method.MSE},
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


def calibrate(library, x, encoding, count=1, **calibration):
    ends = np.zeros((2, count), np.float32)
    library.call("qnt_calibrate", Tensor(x), Calibration(**calibration), encoding, *ends, count, None)
    return tuple(ends[:, 0]) if count == 1 else ends.T


def squared_error(library, x, ends, encoding):
    params = np.zeros(1, np.float32), np.zeros(1, np.int32), 1
    library.call("qnt_choose_params", Tensor(np.float32(ends)), encoding, *params, None)
    restored = np.empty_like(x)
    library.call("qnt_fake_quantize", Tensor(x), encoding, *params, restored, None)
    return np.sum((restored.astype(np.float64) - x) ** 2)


@pytest.mark.parametrize("name", SAMPLES)
def test_histogram_percentile(library, name):
    for p, encoding in itertools.product([50, 90, 99.99, 100], [SYMMETRIC, ASYMMETRIC]):
        found = calibrate(library, SAMPLES[name], encoding, method=Method.PERCENTILE, percentile=p)
        assert found == reference.percentile(SAMPLES[name], p, encoding is SYMMETRIC), p


@pytest.mark.parametrize("name", SAMPLES)
def test_entropy(library, name):
    for code, bits, symmetric, bins in [
        (Type.INT8, 8, True, 2048 if name in ("relu", "heavy", "ten_values") else 256),
        (Type.UINT8, 8, False, 300),
        (Type.UINT4, 4, False, 133),
        (Type.INT2, 2, True, 64),
        (Type.INT16, 16, True, 2048),
    ]:
        encoding = Encoding(type=code, scheme=symmetric)
        found = calibrate(library, SAMPLES[name], encoding, method=Method.ENTROPY, bins=bins)
        assert found == reference.entropy(SAMPLES[name], bits, symmetric, bins), code


@pytest.mark.parametrize("name", ["normal", "relu", "heavy", "negative", "ten_values", "far_outlier"])
@pytest.mark.parametrize("code", [Type.INT8, Type.UINT8, Type.INT4, Type.UINT4])
def test_mse_is_as_good_as_a_search_on_the_values(library, name, code):
    x, encoding = SAMPLES[name], Encoding(type=code, scheme=code in (Type.INT8, Type.INT4))
    found = calibrate(library, x, encoding, method=Method.MSE)
    shares = np.linspace(0.02, 1, 50)
    best = min(squared_error(library, x, [x.min() * share, x.max() * share], encoding) for share in shares)
    assert x.min() <= found[0] <= found[1] <= x.max()
    assert squared_error(library, x, found, encoding) <= best * 1.03


@pytest.mark.parametrize("name", SAMPLES)
def test_exact_rules(library, name):
    orders = [SAMPLES[name], np.sort(SAMPLES[name])] if SAMPLES[name].size < 120_000 else [SAMPLES[name]]
    for x, p, rule in itertools.product(orders, [50, 75, 99.7, 99.99, 100], [Rule.NEAREST, Rule.OUTWARD]):
        found = calibrate(library, x, None, method=Method.PERCENTILE, percentile=p, rule=rule)
        assert found == reference.exact(x, p, rule == Rule.OUTWARD), (p, rule)


def test_outward_keeps_doubles_that_round_alike(library):
    rng = np.random.default_rng(1)
    batches = [
        np.float32([0.5, 1, 2]),
        1 + rng.standard_normal(5000) * 1e-12,
        np.float64([1e300, -1e300, np.nan]),
        np.float16([1]),
    ]
    for p in (50, 90, 100):
        observer = Observer(library, method=Method.PERCENTILE, percentile=p, rule=Rule.OUTWARD)
        for batch in batches:
            observer.observe(batch)
        (found,) = observer.statistics()
        assert (found.min, found.max) == reference.exact(np.concatenate(batches), p, True)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("encoding", [SYMMETRIC, ASYMMETRIC], ids=["symmetric", "asymmetric"])
def test_no_silly_range_on_awkward_data(library, method, encoding):
    def range_of(name):
        return calibrate(library, SAMPLES[name], encoding, **METHODS[method])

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
    assert high < 5 or METHODS[method].get("method") != Method.PERCENTILE


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("dtype", [np.float64, np.float16, ml_dtypes.bfloat16])
def test_other_types_give_what_float32_gives(library, method, dtype):
    x = SAMPLES["with_nan"].astype(dtype)
    observer = Observer(library, **METHODS[method])
    observer.observe(x)
    expected = calibrate(library, x.astype(np.float32), SYMMETRIC, **METHODS[method])
    assert (
        tuple(observer.ranges(SYMMETRIC)[0])
        == calibrate(library, x, SYMMETRIC, **METHODS[method])
        == expected
    )


@pytest.mark.parametrize("method", ["percentile", "nearest", "entropy", "mse"])
def test_one_shot_groups_are_those_of_the_encoding(library, method):
    x = SAMPLES["heavy"][: 3 * 7 * 5].reshape(3, 7, 5)
    layouts = [(Granularity.PER_ROW, 0, 0, list(x.reshape(-1, 5)))]
    layouts += [(Granularity.PER_AXIS, axis, 0, list(np.moveaxis(x, axis, 0))) for axis in (0, 1, -1)]
    layouts += [
        (
            Granularity.PER_BLOCK,
            1,
            3,
            [x[i, j : j + 3, k] for i in range(3) for j in (0, 3, 6) for k in range(5)],
        ),
        (Granularity.PER_BLOCK, 2, 3, [row[j : j + 3] for row in x.reshape(-1, 5) for j in (0, 3)]),
    ]
    options = {**METHODS[method], "percentile": 80, "bins": 64}
    for granularity, axis, block, groups in layouts:
        encoding = Encoding(type=Type.INT4, granularity=granularity, axis=axis, block=block)
        expected = [calibrate(library, group.copy(), Encoding(type=Type.INT4), **options) for group in groups]
        assert np.array_equal(calibrate(library, x, encoding, len(groups), **options), expected)


@pytest.mark.parametrize("method", METHODS)
def test_statistics(library, method):
    x = SAMPLES["with_nan"]
    finite = x[np.isfinite(x)]
    observer = Observer(library, count_clipped=True, **METHODS[method])
    observer.observe(x[:500])
    observer.observe(x[500:])
    (found,) = observer.statistics(SYMMETRIC)
    assert (found.batches, found.finite, found.non_finite) == (2, finite.size, x.size - finite.size)
    assert (found.lowest, found.highest) == (finite.min(), finite.max())
    seen = finite if method in ("nearest", "outward") else reference.bin_values(x)[1]
    assert found.clipped == np.count_nonzero((seen < np.float32(found.min)) | (seen > np.float32(found.max)))
    if method not in ("minmax", "moving-average"):
        assert found.mean == pytest.approx(seen.mean(dtype=np.float64), abs=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_no_finite_value_is_an_error(library, method):
    for x in (np.float32([]), np.full(5000, np.nan, np.float32)):
        with pytest.raises(QuantkernError, match="no finite value"):
            calibrate(library, x, None, **METHODS[method])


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


def threshold(library, batches, method, percentile=0):
    observer = Observer(library, method=Method[method.upper()], percentile=percentile)
    for batch in batches:
        observer.observe(batch)
    return np.abs(observer.ranges(SYMMETRIC)).max(), observer.saved_size()


@pytest.mark.parametrize("name", ["histogram-narrow-then-wide", "batch-order", "percentile-long-stream"])
def test_field_percentiles(library, root, name):
    case, batches = field_case(root, name)
    found, size = threshold(library, batches, case["method"], case["percentile"])
    assert found == pytest.approx(case["expected"]["threshold"], abs=case["expected"]["abs_tol"])
    assert size < 20_000


@pytest.mark.parametrize("method", ["percentile", "entropy", "mse"])
def test_field_batch_order(library, root, method):
    case, batches = field_case(root, "batch-order")
    orders = [*itertools.permutations(batches), [np.concatenate(batches)]]
    assert len({threshold(library, order, method, case["percentile"])[0] for order in orders}) == 1


def test_field_entropy_mostly_zeros(library, root):
    case, (x,) = field_case(root, "entropy-mostly-zeros")
    found, _ = threshold(library, [x], case["method"])
    assert case["expected"]["threshold_at_least"] <= found <= case["expected"]["threshold_at_most"]
    assert np.count_nonzero(x > found) <= 0.01 * np.count_nonzero(x)
