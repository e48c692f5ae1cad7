"""The scoreboard's bookkeeping. Nothing here depends on a speed."""

import dataclasses
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from scoreboard import chart, native_peers, publish, table
from scoreboard.board import Board, BoardError
from scoreboard.jobs import JOBS, cells
from scoreboard.measurement import LIMIT, YARDSTICK, Change, Measurement
from scoreboard.python_peers import find_rows, share_wrong
from scoreboard.timing import time_pair

CONTEXT = {"cpu": "A <b> & $c$ CPU", "compiler": "cc 1", "date": "2026-01-02T03:04:05Z"}
QUANTIZE = JOBS[0]


def measured(peer, ratio, wrong=0.0, size="1Mi"):
    target = QUANTIZE.target(peer, size)
    return Measurement(
        "quantize", size, "avx2", peer, "1.0", "elements", 1e10, 1e10 / ratio, ratio, wrong, target
    )


@pytest.fixture
def scoreboard(run, build, root):
    def start(*args, status=0):
        environment = {"PYTHONPATH": f"{build}/python:{root}/bench/python"}
        return run(
            sys.executable, "-m", "scoreboard", "--build", build, *args, status=status, env=environment
        )

    return start


def test_every_job_can_be_measured_and_every_python_row_is_a_job(run, build):
    cases = run(build / "quantkern", "bench", "--list").split()
    rows = {(row.job, row.size) for row in find_rows()}
    assert {job for job, _ in rows} <= {job.name for job in JOBS}
    for job, size in cells():
        assert job.bench_row("scalar", size) in cases if job.case else (job.name, size) in rows
    for job in JOBS:
        assert {size for target in job.targets for size in target.sizes} <= set(job.sizes)
        assert job.charted in (None, *job.sizes)


def test_ratio_is_the_peers_time_over_ours_despite_a_disturbance():
    now, calls = [0.0], [0]

    def take(seconds):
        calls[0] += 1
        now[0] += seconds * (50 if calls[0] == 60 else 1)

    paired = time_pair(lambda: take(1e-4), lambda: take(3e-4), 0.1, lambda: now[0])
    assert (paired.ours, paired.ratio) == pytest.approx((1e-4, 3))


def test_outputs_are_compared_by_value():
    assert share_wrong(np.array([0.0, np.nan, np.nan, 1]), np.array([-0.0, np.nan, 2, 1])) == 0.25
    with pytest.raises(ValueError, match="1 outputs in place of 2"):
        share_wrong(np.zeros(2), np.zeros(1))


def test_bench_rows_go_to_their_own_job():
    job = next(job for job in JOBS if job.name == "quantize_rows")
    rows = [
        {"name": "quantize_f32_i8/avx2/1Mi", "items_per_second": 1},
        {"name": "quantize_f32_i8/fbgemm/1Mi", "peer": "fbgemm", "ratio": 9, "differing": 0},
        {"name": "quantize_f32_i8/avx2/1Mi:rows256", "items_per_second": 8, "limit_share": 0.5},
        {"name": "quantize_f32_i8/fbgemm-x/1Mi:rows256", "peer": "fbgemm", "ratio": 2, "differing": 0.25},
        {"name": "quantize_f32_i8/xnnpack/1Mi:rows256", "peer": "xnnpack", "ratio": 1, "yardstick": True},
    ]
    results = {"context": {"peers": {"fbgemm": "1", "xnnpack": "2"}}, "benchmarks": rows}
    found = native_peers.measurements(results, "avx2", (job, "1Mi"))
    assert [(m.peer, m.peer_rate, m.wrong) for m in found] == [(LIMIT, 16, None), ("fbgemm x", 4, 0.25)]


def test_losses_and_absent_peers_are_reported():
    text = table.markdown(Board(CONTEXT, [measured("xnnpack", 0.8999, 1e-6), measured("fbgemm", 0.7)]))
    assert "0 of 1 targets are met" in text
    assert "| against XNNPACK | **0.89× (misses 0.9)** | 1 in 1,000,000 |" in text
    assert "all exact:\n\n- `quantize/1Mi`, FBGEMM: 0.70×\n\n" in text
    assert "could not be measured:\n\n- `quantize/1Mi`, ONNX Runtime\n" in text


def test_a_rerun_replaces_only_its_own_figures_even_with_worse_ones():
    old = Board(CONTEXT, [measured("xnnpack", 2, size="64Ki"), measured("xnnpack", 2), measured("torch", 5)])
    new = old.updated(Board(CONTEXT, [measured("xnnpack", 0.5)]))
    assert [(m.size, m.ratio) for m in new.measurements] == [("64Ki", 2), ("1Mi", 0.5)]


def test_changed_outputs_are_stored_shown_and_replaced_by_job(tmp_path):
    old = Board(
        CONTEXT, [], [Change("linear_q4_0", "ggml gcc", 0, 0.9), Change("linear_q6_K", "ggml gcc", 0.5, 0.9)]
    )
    old.updated(Board(CONTEXT, [], [Change("linear_q6_K", "ggml gcc", 0.875, None)])).write(
        tmp_path / "board.json"
    )
    text = table.markdown(Board.read(tmp_path / "board.json"))
    assert "| `linear_q4_0` | ggml gcc | none | 90% |\n| `linear_q6_K` | ggml gcc | 87.5% |  |\n" in text
    assert "50%" not in text


def test_chart_shows_the_fastest_exact_peer_and_a_faster_inexact_one(tmp_path):
    peers = [
        measured("numpy", 9),
        measured("onnxruntime", 3),
        measured("onednn", 2, 0.1),
        measured("xnnpack", 0.9),
    ]
    others = [
        measured("xnnpack", 1, 1e-7, "64Mi"),
        measured(LIMIT, 0.5, None),
        measured(YARDSTICK, 0.4, None),
    ]
    board = Board(CONTEXT, peers + others)
    bars = [(bar.kind, bar.measurement.peer) for bar in chart.bars(board, QUANTIZE)]
    assert bars == [(chart.EXACT, "onnxruntime"), (chart.INEXACT, "xnnpack")]
    (tmp_path / "scoreboard.md").write_text(f"Method\n{publish.MARKER}old figures")
    publish.publish(board, tmp_path)
    page = (tmp_path / "scoreboard.md").read_text()
    assert page.startswith("Method\n")
    assert page.endswith(table.markdown(board))
    words = "".join(ElementTree.parse(tmp_path / "scoreboard.svg").getroot().itertext())
    assert CONTEXT["cpu"] in words
    assert "0.90× XNNPACK" in words


def test_first_format_still_opens_and_is_written_back_unchanged(root, tmp_path):
    sample = root / "tests/samples/scoreboard-v1.json"
    board = Board.read(sample)
    assert "against FBGEMM" in table.markdown(board)
    board.write(tmp_path / "copy.json")
    assert Board.read(tmp_path / "copy.json") == board


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"format": "quantkern-scoreboard", "format_version": 2}'])
def test_other_files_are_refused(tmp_path, text):
    (tmp_path / "other.json").write_text(text)
    with pytest.raises(BoardError, match=r"other\.json: not a scoreboard"):
        Board.read(tmp_path / "other.json")


def test_manual_shows_committed_figures(root):
    published = (root / "docs/scoreboard.md").read_text().partition(publish.MARKER)[2]
    boards = [Board.read(path) for path in (root / "results/scoreboard").glob("*.json")]
    assert any(published.endswith(table.markdown(board)) for board in boards) if boards else not published


def test_a_filter_that_matches_nothing_is_an_error(scoreboard):
    assert "no job matches 'quantise'" in scoreboard("--filter", "quantise", status=2)


@pytest.mark.slow
def test_measures_one_job_beside_peers_of_both_kinds(scoreboard, tmp_path):
    path = tmp_path / "board.json"
    assert "against ONNX Runtime" in scoreboard("--filter", "quantize/1Mi", "-o", path)
    board = Board.read(path)
    peers = {m.peer: m for m in board.measurements}
    assert (peers["onnxruntime"].wrong, peers["onnxruntime"].target) == (0, 3)
    assert peers["xnnpack"].peer_version
    assert LIMIT in peers

    dataclasses.replace(board, context=board.context | {"fingerprint": "0"}).write(path)
    before = path.read_bytes()
    assert "another machine" in scoreboard("--filter", "requantize_float/4Ki", "-o", path, status=2)
    assert path.read_bytes() == before
