"""quantkern score: what a card holds, and how it is shown and compared. No test here depends on a speed."""

import json
import os
from statistics import geometric_mean

import pytest

COLUMNS = ["one_thread", "all_cores"]


@pytest.fixture
def sample(root):
    return root / "tests/samples/score-v1.json"


@pytest.fixture
def edited(sample, tmp_path):
    def write(edit):
        card = json.loads(sample.read_text())
        edit(card)
        (tmp_path / "edited.json").write_text(json.dumps(card))
        return tmp_path / "edited.json"

    return write


def test_a_run_is_verified_saved_and_compared(quantkern, sample, tmp_path):
    card = json.loads(
        quantkern("score", "--seconds", 1, "--json", "-o", tmp_path / "card.json", sample).stdout
    )
    old = json.loads(sample.read_text())
    assert card["verified"] is True
    assert card["tier"] == json.loads(quantkern("cpu", "--json").stdout)["isa"]
    assert 1 <= card["threads"] <= os.cpu_count()
    assert card["disturbed"] == any(text.startswith("disturbed") for text in card["warnings"])
    limits = {limit["name"]: limit for limit in card["limits"]}
    # What a unit of a row costs does not depend on the machine.
    costs = {"memory": 1, "quantize": 4, "gemm": 1, "resnet50": 8.174, "llama_8b_generation": 3.926}
    for row, before in zip(card["rows"], old["rows"], strict=True):
        assert (row["name"], row["unit"]) == (before["name"], before["unit"])
        for column in COLUMNS:
            figures = row[column]
            assert figures["ratio"] == pytest.approx(figures["speed"] / before[column]["speed"], rel=0.002)
            cost = figures["limit_share"] * limits[row["limit"]][column]["speed"] / figures["speed"]
            assert row["name"] not in costs or cost == pytest.approx(costs[row["name"]], rel=0.003)
    saved = json.loads(quantkern("score", "--json", "--from", tmp_path / "card.json", sample).stdout)
    assert saved["rows"][0]["one_thread"]["speed"] == card["rows"][0]["one_thread"]["speed"]


@pytest.mark.slow
def test_bench_keeps_the_card_in_its_results_and_ends_with_it(quantkern, tmp_path):
    saved = tmp_path / "run.json"
    args = "bench", "--quick", "--isa", "scalar", "--filter", "minmax_f32/*/4Ki", "--score", "-o", saved
    shown = quantkern(*args).stdout
    assert shown == quantkern("score", "--from", saved).stdout
    card = json.loads(saved.read_text())["score"]
    assert card["tier"] == "scalar"
    assert (card["shrink"] > 1) == ("scaled up" in shown)
    quantkern("compare", saved, saved)


def test_a_card_fits_a_screen(quantkern, sample):
    for operands, width in [([], 80), ([sample], 100)]:
        lines = quantkern("score", "--from", sample, *operands).stdout.splitlines()
        assert sum(not line.startswith("Warning") for line in lines) <= 24
        assert max(map(len, lines)) <= width
        assert "verified" in lines[2]
        assert any("layers alone" in line for line in lines)


def test_ratios_follow_the_rows_names(quantkern, sample, edited):
    def slow_down(card):
        for factor, row in enumerate(card["rows"], 1):
            row["one_thread"]["speed"] /= factor
        card["rows"].reverse()

    other = edited(slow_down)
    card = json.loads(quantkern("score", "--json", "--from", sample, other).stdout)
    assert [row["one_thread"]["ratio"] for row in card["rows"]] == pytest.approx(range(1, 10))
    mean = geometric_mean(range(1, 10))
    assert card["versus"]["geometric_mean"] == pytest.approx({"one_thread": mean, "all_cores": 1}, rel=0.001)
    table = quantkern("score", "--markdown", "--from", sample, other).stdout
    assert f"| Geometric mean |  |  |  |  | {mean:.2f} |  |  | 1.00 |" in table
    assert {line.count("|") for line in table.splitlines() if line.startswith("|")} == {10}


def test_the_other_cards_warnings_are_shown(quantkern, sample, edited):
    other = edited(lambda card: card.update(warnings=["an emulator"]))
    assert "for the other card: an emulator" in quantkern("score", "--from", sample, other).stdout


def test_a_stored_cards_text_stays_text_and_wrong_bits_fail(quantkern, edited):
    def spoil(card):
        card.update(cpu="<b>\x1b[2J\n# @all", verified=False, wrong_kernels=2)
        card["rows"][0]["title"] = "a|b"

    path = edited(spoil)
    for form in [[], ["--markdown"]]:
        shown = quantkern("score", *form, "--from", path, path, status=1).stdout
        assert "WRONG in 2 of" in shown
        assert "\x1b" not in shown
        assert "\n#" not in shown
    assert "<b>" not in shown
    assert r"| a\|b |" in shown


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda card: card.update(format_version=2), "format version 2 is newer"),
        (lambda card: card.update(rows_version=2), "rows are of version 2"),
        (lambda card: card.update(format="other"), "not a card"),
        (lambda card: card.update(rows=[]), '"rows" should be'),
        (lambda card: card["rows"][1]["all_cores"].update(speed=0), 'row 2 (quantize): "all_cores"'),
        (lambda card: card["rows"].append(card["rows"][0]), "same name"),
    ],
)
def test_a_bad_card_is_refused_before_any_timing(quantkern, edited, edit, cause):
    done = quantkern("score", "--seconds", 300, edited(edit), status=2, timeout=60)
    assert "edited.json: " in done.stderr
    assert cause in done.stderr


def test_bad_usage_is_refused_and_harms_no_file(quantkern, root, sample, edited):
    other = edited(lambda card: card["rows"].pop())
    before = other.read_text()
    for args, cause in [
        ([root / "tests/samples/results-v1.json"], "hold no card"),
        (["--from", sample, other], 'lacks the row "llama_8b_generation"'),
        ([other, "-o", other], "would replace"),
        (["-o", other.parent / "absent/card.json"], "absent/card.json"),
        (["--json", "--markdown"], "not both"),
        (["--seconds", "0"], "from 1 to 300"),
    ]:
        assert cause in quantkern("score", *args, status=2).stderr
    assert other.read_text() == before


@pytest.mark.parametrize(("name", "status"), [("memory", 0), ("gemm", 1)])
def test_the_spread_is_judged_on_the_rows_in_the_caches(run, sample, edited, name, status):
    def speed_up(card):
        next(row for row in card["rows"] if row["name"] == name)["all_cores"]["speed"] *= 1.06

    assert "6.0%" in run("scripts/score-spread", sample, edited(speed_up), status=status)
