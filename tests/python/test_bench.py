"""quantkern bench: what it runs and records. No test here depends on a speed."""

import json

import numpy as np
import pytest

ONE = "quantize_f32_i8/*/4Ki"


def bench(quantkern, *args, **options):
    return json.loads(quantkern("bench", "--quick", "--json", *args, **options).stdout)


def names(quantkern, *args):
    return quantkern("bench", "--list", *args).stdout.split()


@pytest.fixture(scope="module")
def tiers(quantkern):
    return json.loads(quantkern("cpu", "--json").stdout)["supported"]


def test_a_run_is_printed_saved_and_kept(quantkern, tiers, tmp_path):
    saved, history = tmp_path / "run.json", tmp_path / "deep" / "history"
    table = quantkern("bench", "--quick", "--filter", ONE, "-o", saved, "--history", history).stdout
    assert "x scalar" in table
    assert "of limit" in table
    results = json.loads(saved.read_text())
    context, rows = results["context"], results["benchmarks"]
    assert context["format_version"] == 1
    assert context["supported"] == tiers
    assert "-ffp-contract=off" in context["flags"]
    assert [row["name"] for row in rows] == names(quantkern, "--filter", ONE)
    assert len({row["digest"] for row in rows}) == 1
    for row in rows:
        assert row["items_per_second"] == pytest.approx(4096e9 / row["cpu_time"], rel=0.01)
        assert row["speedup"] == pytest.approx(rows[0]["cpu_time"] / row["cpu_time"], rel=0.01)
        assert row["limit_share"] == pytest.approx(row["limit_time"] / row["cpu_time"], rel=0.01)
        assert row["compute_time"] == rows[0]["compute_time"] > 0
    (kept,) = (history / context["machine"]).glob(context["commit"] + "-*.json")
    assert kept.read_text() == saved.read_text()
    quantkern("compare", saved, kept)


def test_filters_take_a_family_a_kernel_or_rows(quantkern):
    assert {name.split("_")[0] for name in names(quantkern, "--filter", "dequantize")} == {"dequantize"}
    assert {name.split("/")[0] for name in names(quantkern, "--filter", "minmax_f32")} == {"minmax_f32"}
    wanted = ["minmax_f32/scalar/64Ki", "quantize_f32_u8/scalar/64Mi"]
    assert names(quantkern, "--quick", "--filter", wanted[0], "--filter", wanted[1]) == wanted
    assert {name.split("/")[1] for name in names(quantkern, "--isa", "scalar")} == {"scalar"}


def test_the_awkward_cases_are_all_there(quantkern):
    listed = names(quantkern, "--awkward", "--isa", "scalar", "--filter", "quantize")
    for size in ["16", "256", "79", "4Ki-unaligned", "64Ki-nan", "64Ki-relu", "4Ki-subnormal", "256:rows9"]:
        assert f"quantize_f32_i8/scalar/{size}" in listed
    assert "quantize_columns_f32_i8/scalar/256:columns3" in listed
    rows = bench(quantkern, "--awkward", "--isa", "scalar", "--filter", "minmax_f32/*/64Ki-[nr]*[nu]")
    assert len({row["digest"] for row in rows["benchmarks"]}) == 2


@pytest.mark.parametrize(
    ("row", "items"),
    [
        ("quantize_f32_i8/*/1001", 1001),
        ("quantize_f32_i8/*/3Ki:rows256", 3072),
        ("quantize_f32_q4_0/*/100", 96),
        ("gemm/*/3x50x70", 2 * 3 * 50 * 70),
        ("linear/*/2x40x256:q4_K", 2 * 2 * 40 * 256),
        ("conv/*/3x3s2-9x6-8-24", 2 * 5 * 3 * 9 * 8 * 24),
        ("depthwise/*/5x5-7-20", 2 * 7 * 7 * 25 * 20),
    ],
)
def test_a_filter_gives_a_size_of_ones_own(quantkern, row, items):
    rows = bench(quantkern, "--filter", row, "--filter", row)["benchmarks"]
    assert [found["name"] for found in rows] == names(quantkern, "--filter", row)
    assert rows[0]["name"] == row.replace("*", "scalar")
    for found in rows:
        assert found["items_per_second"] * found["cpu_time"] / 1e9 == pytest.approx(items, rel=0.002)


def test_an_own_size_stays_with_its_filter_and_compares(quantkern, build):
    own = "gemm/scalar/3x50x70"
    assert [name for name in names(quantkern, "--filter", own, "--filter", "linear") if "x70" in name] == [
        own
    ]
    library = build / "libquantkern.so"
    assert (
        own
        in quantkern(
            "compare", library, library, "--quick", "--threshold=900", "--json", "--filter", own
        ).stdout
    )


def test_threads_keep_the_bits_and_skip_what_takes_none(quantkern):
    filters = "--filter", "gemm/*/64x128x256", "--filter", "convert_f32_f16/*/4Ki"
    alone = {row["name"]: row["digest"] for row in bench(quantkern, *filters)["benchmarks"]}
    results = bench(quantkern, *filters, "--threads", 3)
    assert results["context"]["threads"] == 3
    assert {row["name"]: (row["digest"], row["threads"]) for row in results["benchmarks"]} == {
        name: (digest, 3) for name, digest in alone.items() if name.startswith("gemm")
    }


def test_there_is_a_row_for_all_cores(quantkern):
    assert any(name.endswith(":all-cores") for name in names(quantkern, "--quick"))


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--filter", ONE, "--filter", "nothing*"], "no case matches 'nothing*'"),
        (["--filter", "gemm/*/1x576"], "expected ROWSxOUTPUTSxINPUTS"),
        (["--filter", "gemm/*/9999x9999x9999"], "at most 2^37 products"),
        (["--filter", "gemm/*/1x1x99999"], "at most 33025"),
        (["--filter", "linear/*/1x64x576:q4_K"], "blocks of 256"),
        (["--filter", "conv/*/3x5-14-64"], "such as 3x3s2-56-64-128"),
        (["--filter", "minmax_f32/*/65Mi"], "from 1 to 64Mi"),
        (["--threads", "2", "--peers"], "peers run on one thread"),
        (["--threads", "2", "--filter", "convert_f32_f16/*/4Ki"], "takes threads"),
        (["--isa", "mmx"], "mmx"),
        (["--input", "absent.npy"], "absent.npy"),
        (["-o", "absent/run.json"], "absent/run.json"),
        (["-o", "-"], "--json"),
        (["--list", "-o", "run.json"], "--list times nothing"),
        (["--list", "--peers"], "--list times nothing"),
    ],
)
def test_bad_usage_is_refused_before_any_timing(quantkern, tmp_path, args, cause):
    done = quantkern("bench", *args, status=2, cwd=tmp_path, timeout=60)
    assert cause in done.stderr
    assert not list(tmp_path.iterdir())


def test_input_replaces_the_values(quantkern, tmp_path):
    np.savez(
        tmp_path / "t.npz", small=np.ones(3), big=np.linspace(-1, 2, 99, dtype="f2"), codes=np.arange(999)
    )
    given = bench(quantkern, "--filter", ONE, "--input", tmp_path / "t.npz")
    assert given["context"]["input_tensor"] == "big"
    assert given["benchmarks"][0]["digest"] != bench(quantkern, "--filter", ONE)["benchmarks"][0]["digest"]
    np.save(tmp_path / "nan.npy", np.full(4, np.nan))
    assert "no value is finite" in quantkern("bench", "--input", tmp_path / "nan.npy", status=2).stderr


def test_input_is_neither_replaced_nor_ignored(quantkern, tmp_path):
    np.save(tmp_path / "x.npy", np.ones(4))
    (tmp_path / "link").symlink_to("x.npy")
    args = "bench", "--quick", "--input", "link", "--filter"
    assert "--force" in quantkern(*args, ONE, "-o", "./x.npy", status=2, cwd=tmp_path).stderr
    assert "no effect" in quantkern(*args, "dequantize_i8_f32/*/4Ki", status=2, cwd=tmp_path).stderr
    quantkern(*args, ONE, "-o", "./x.npy", "--force", cwd=tmp_path)
    assert json.loads((tmp_path / "x.npy").read_text())["benchmarks"]


@pytest.mark.unsanitized
def test_a_peers_inexact_outputs_are_counted(quantkern, build, tiers, tmp_path):
    if not (build / "bench/peers/xnnpack-quantize.so").exists() or len(tiers) < 2:
        pytest.skip("XNNPACK is not installed")
    # The case's scale is the largest magnitude / 127.5. Multiplying by its reciprocal misplaces some ties.
    scale = np.float32(3.3) / np.float32(127.5)
    x = np.resize(np.append((np.arange(-120, 120, dtype="f4") + 0.5) * scale, np.float32(3.3)), 4096)
    expected = np.count_nonzero(np.rint(x / scale) != np.rint(x * (1 / scale)))
    assert expected > 0
    np.save(tmp_path / "ties.npy", x)
    results = bench(
        quantkern, "--peers", "--isa", tiers[1], "--filter", ONE, "--input", tmp_path / "ties.npy"
    )
    rows = {row["name"].split("/")[1]: row for row in results["benchmarks"]}
    assert rows["xnnpack"]["differing_count"] == expected
    assert rows["xnnpack"]["versus"] == tiers[1]
    assert rows["xnnpack"]["ratio"] == pytest.approx(
        rows["xnnpack"]["cpu_time"] / rows[tiers[1]]["cpu_time"], rel=0.01
    )
