"""The scoreboard's bookkeeping. Nothing here depends on a speed."""

import dataclasses
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from scoreboard import chart, native_peers, page, publish, runs, targets
from scoreboard.__main__ import chosen_work
from scoreboard.board import Board, BoardError
from scoreboard.jobs import JOBS, cells
from scoreboard.measurement import LIMIT, Change, Measurement
from scoreboard.python_peers import find_rows, share_wrong
from scoreboard.timing import time_in_turns

TIERS = ["scalar", "sse4", "avx2", "avx512"]
CONTEXT = {"cpu": "A <b> & $c$ CPU", "compiler": "cc 1", "date": "2026-01-02T03:04:05Z", "supported": TIERS}


def measured(peer, ratio, wrong=0.0, size="1Mi", tier="avx512"):
    ratios = (ratio * 0.9, ratio, ratio * 1.02)
    return Measurement(
        "quantize", size, tier, peer, "7.1", "elements", 1e10, 1e10 / ratio, ratio, wrong, ratios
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
    names = [job.bench_row("scalar", size) for job, size in cells() if job.case]
    filters = [word for name in names for word in ("--filter", name)]
    assert set(run(build / "quantkern", "bench", "--list", *filters).split()) == set(names)
    rows = {(row.job, row.size) for row in find_rows()}
    assert rows <= {(job.name, size) for job, size in cells()}
    assert rows >= {(job.name, size) for job, size in cells() if not job.case}
    for job in JOBS:
        assert {*job.charted, *(size for target in job.targets for size in target.sizes)} <= set(job.sizes)
    assert [job for section in page.SECTIONS for job in section.jobs] == list(JOBS)


@pytest.mark.parametrize(
    ("tier", "supported", "expected"),
    [
        (None, TIERS, {"avx512": ["gemm", "median"], "avx2": ["gemm"]}),
        (None, TIERS[:3], {"avx2": ["gemm", "median"]}),
        (None, ["scalar", "neon"], {"neon": ["gemm", "median"]}),
        ("avx2", TIERS, {"avx2": ["gemm", "median"]}),
    ],
)
def test_int8_jobs_are_also_timed_on_avx2(tier, supported, expected):
    work = chosen_work(["gemm", "median"], tier, supported)
    assert {name: [job.name for job, _ in chosen] for name, chosen in work.items()} == expected


def test_ratio_is_the_peers_time_over_ours_despite_a_disturbance():
    now, calls = [0.0], [0]

    def take(seconds):
        calls[0] += 1
        now[0] += seconds * (50 if calls[0] == 60 else 1)

    peers = [lambda: take(3e-4), lambda: take(5e-5)]
    slower, faster = time_in_turns(lambda: take(1e-4), peers, 0.05, lambda: now[0])
    assert (slower.ours, slower.ratio, faster.ratio) == pytest.approx((1e-4, 3, 0.5))


def test_runs_are_joined_into_a_median_and_the_disturbed_ones_are_named():
    calm = measured("xnnpack", 2, 0.25)
    slow = dataclasses.replace(calm, rate=7e9, ratio=5, wrong=None)
    busy = dataclasses.replace(calm, ratio=1.5, wrong=None, disturbed=(1,))
    joined, other = runs.joined([calm, measured("fbgemm", 9), slow, busy])
    assert (joined.ratio, joined.ratios, joined.rate, joined.wrong) == (2, (2, 5, 1.5), 1e10, 0.25)
    assert (joined.disturbed, joined.spread, other.disturbed) == ((2, 3), 0.875, ())
    assert "For 1 of the 2 timings, the machine was busy" in page.markdown(Board(CONTEXT, [joined, other]))


@pytest.mark.parametrize(("spent", "disturbed"), [(0, ()), (1000, (1,))])
def test_other_tasks_mark_a_run(monkeypatch, spent, disturbed):
    monkeypatch.setattr(runs, "_others_seconds", iter([5, 5 + spent]).__next__)
    assert runs.watched(lambda: [measured("xnnpack", 1)])[0].disturbed == disturbed


def test_a_task_that_is_not_ours_is_noticed():
    """A child counts as ours only once it has been waited for."""
    before = runs._others_seconds()
    spin = "import time\nwhile time.process_time() < 0.2: pass\nprint(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", spin], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as task:
        task.stdout.readline()
        assert runs._others_seconds() - before > 0.1
        task.communicate(b"\n")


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


def test_the_page_shows_each_peer_at_its_best_and_every_loss():
    found = [measured("xnnpack a", 3), measured("xnnpack b", 0.9999), measured(LIMIT, 0.5, None)]
    found += [measured("xnnpack b", 2, 1e-6, "64Mi"), measured("onednn", 0.7, 0.153, tier="avx2")]
    text = page.markdown(Board(CONTEXT, found))
    assert r"A \<b\> \& \$c\$ CPU" in text
    assert "| Quantize and dequantize | XNNPACK 7.1 | 0.99× | 1.49× | 2.00× |" in text
    assert "| Quantize to int8 | avx512 | XNNPACK 7.1 | 0.99× at 1Mi | 1 in 1,000,000 |" in text
    assert "| Quantize to int8 | avx2 | oneDNN 7.1 | 0.70× at 1Mi | 15% |" in text
    best, held = text.split("## Quantize and dequantize, held to avx2")
    assert "| Quantize to int8 | 1Mi | 10 | **0.99×** ±6% † |" in best
    assert "| Quantize to int8 | 1Mi | 10 | **0.70×** ±6% (15% differ) |" in held
    assert not [word for word in ("3.00×", "0.50×", "arget") if word in text]


def test_targets_are_judged_on_avx2():
    assert "--isa avx2" in targets.markdown(Board(CONTEXT, [measured("xnnpack", 2)]))
    found = [measured("xnnpack", 0.999, tier="avx2"), measured("xnnpack", 0.95, size="77", tier="avx2")]
    assert targets.markdown(Board(CONTEXT, found)).splitlines()[2:] == [
        "| `quantize/77` | XNNPACK 7.1 | 0.95× ±6% | 0.95 | met |",
        "| `quantize/1Mi` | XNNPACK 7.1 | 0.99× ±6% | 1 | **missed** |",
        "| `quantize/1Mi` | `onnxruntime` |  | 3 | not timed |",
    ]


def test_a_rerun_replaces_only_its_own_figures_even_with_worse_ones():
    kept = [measured("xnnpack", 2, size="64Ki"), measured("xnnpack", 3, tier="avx2")]
    old = Board(CONTEXT, [*kept, measured("xnnpack", 2), measured("torch", 5)])
    again = [measured("xnnpack", 0.5)]
    assert old.updated(Board(CONTEXT, again)).measurements == kept + again


def test_changed_outputs_are_stored_shown_and_replaced_by_job(tmp_path):
    old = [Change("linear_q4_0", "ggml gcc", 0, 0.9), Change("linear_q6_K", "ggml gcc", 0.5, 0.8)]
    new = [Change("linear_q6_K", "ggml gcc", 0.87, None)]
    Board(CONTEXT, [], old).updated(Board(CONTEXT, [], new)).write(tmp_path / "board.json")
    assert "| ggml | none to 87% | 90% |" in page.markdown(Board.read(tmp_path / "board.json"))


def test_publishing_takes_three_runs_and_charts_the_fastest_peer(tmp_path):
    board = Board(CONTEXT, [measured("numpy", 9), measured("xnnpack", 0.9, 0.1), measured(LIMIT, 0.5, None)])
    assert [m.peer for _, m in chart.lines(board) if m] == ["xnnpack"]
    manual = tmp_path / "scoreboard.md"
    manual.write_text(old := f"Title\n{publish.START}old figures{publish.END}Method\n")
    twice = [dataclasses.replace(m, ratios=m.ratios[:2]) for m in board.measurements]
    with pytest.raises(BoardError, match="fewer than 3 runs"):
        publish.publish(Board(CONTEXT, twice), tmp_path)
    assert manual.read_text() == old

    publish.publish(board, tmp_path)
    assert manual.read_text() == old.replace("old figures", f"\n{page.markdown(board, publish.CHART)}\n")
    words = "".join(ElementTree.parse(tmp_path / publish.CHART).getroot().itertext())
    assert CONTEXT["cpu"] in words
    assert "0.90× XNNPACK 7.1 (10% differ)" in words


@pytest.mark.parametrize(("version", "shown"), [(1, "FBGEMM in PyTorch 2.13.0"), (2, "median of 3 runs")])
def test_each_format_opens_and_is_written_back_unchanged(root, tmp_path, version, shown):
    board = Board.read(root / f"tests/samples/scoreboard-v{version}.json")
    assert shown in page.markdown(board)
    board.write(tmp_path / "copy.json")
    assert Board.read(tmp_path / "copy.json") == board


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"format": "quantkern-scoreboard", "format_version": 3}'])
def test_other_files_are_refused(tmp_path, text):
    (tmp_path / "other.json").write_text(text)
    with pytest.raises(BoardError, match=r"other\.json: not a scoreboard"):
        Board.read(tmp_path / "other.json")


def test_manual_shows_committed_figures(root):
    manual = (root / "docs/scoreboard.md").read_text()
    published = manual[manual.index(publish.START) + len(publish.START) : manual.index(publish.END)].strip()
    boards = map(Board.read, (root / "results/scoreboard").glob("*.json"))
    assert published in ([page.markdown(board, publish.CHART).strip() for board in boards] or [""])


def test_requests_that_cannot_be_met_are_refused_before_measuring(scoreboard):
    assert "no job matches 'quantise'" in scoreboard("--filter", "quantise", status=2)
    assert "at least 3 with --publish" in scoreboard("--publish", "--runs", "2", status=2)


@pytest.mark.slow
def test_measures_one_job_beside_peers_of_both_kinds(scoreboard, tmp_path):
    path = tmp_path / "board.json"
    assert "median of 2 runs" in scoreboard("--filter", "quantize/1Mi", "--runs", "2", "-o", path)
    board = Board.read(path)
    best, *held = ({m.peer: m for m in board.measurements if m.tier == tier} for tier in board.tiers())
    assert best["onnxruntime"].wrong == 0
    assert best["xnnpack"].peer_version
    assert LIMIT in best
    assert all("xnnpack" in peers and "onnxruntime" not in peers for peers in held)

    dataclasses.replace(board, context=board.context | {"fingerprint": "0"}).write(path)
    before = path.read_bytes()
    said = scoreboard("--filter", "requantize_float", "--runs", "1", "-o", path, status=2)
    assert "another machine" in said
    assert path.read_bytes() == before
