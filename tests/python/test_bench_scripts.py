"""scripts/report, scripts/dist, scripts/regress and scripts/detector-rates."""

import base64
import json
import os
import platform
import re
import runpy
import subprocess
import sys
import tarfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

HOSTILE = "_</title><script>$\\x$&\x1b"
SHORT_RUN = ["--quick", "--json", "--filter", "minmax_f32/*/4Ki"]


def run(*command, status=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


@pytest.fixture
def report(root):
    environment = {**os.environ, "QUANTKERN_VENV": sys.prefix}
    return lambda *args, status=0: run(root / "scripts/report", *args, status=status, env=environment)


@pytest.fixture
def sample(root):
    return json.loads((root / "tests/samples/results-v1.json").read_text())


def test_the_report_shows_everything_and_keeps_names_as_text(report, sample, tmp_path):
    (tmp_path / "first.json").write_text(json.dumps(sample))
    sample["context"].update(commit="later", date="2999", commit_date="2999")
    (tmp_path / "second.json").write_text(json.dumps(sample))
    sample["context"].update(machine=HOSTILE, cpu=HOSTILE, fingerprint="0" * 16)
    for row in sample["benchmarks"]:
        row.update(name=row["name"].replace("xnnpack", "_<script>$\\x$"), digest="f" * 16)
    (tmp_path / "third.json").write_text(json.dumps(sample))
    (tmp_path / "unrelated.json").write_text("[]")
    assert "unrelated.json" in report(tmp_path, "-o", tmp_path / "page.html").stderr

    page = (tmp_path / "page.html").read_text()
    for part in ["Speed-up over scalar", "Against peers", "History", "Machines side by side", "bits differ"]:
        assert part in page
    assert "<script" not in page
    assert "\x1b" not in page
    assert "&lt;script&gt;" in page
    assert all(link.startswith(("data:", "#")) for link in re.findall('(?:src|href)="([^"]*)', page))
    charts = [ElementTree.fromstring(base64.b64decode(data)) for data in re.findall('base64,([^"]*)', page)]
    texts = {text for chart in charts for text in chart.itertext()}
    assert {"memory limit", "avx2", "later", "_<script>$\\x$"} <= texts


def test_the_report_opens_with_the_card_and_ends_with_the_build(report, root, sample, tmp_path):
    card = json.loads((root / "tests/samples/score-v1.json").read_text())
    row = {
        **sample["benchmarks"][0],
        "name": "gemm/avx2/1x576x1536:weight-zp",
        "family": "gemm",
        "unit": "operations",
    }
    (tmp_path / "a.json").write_text(json.dumps({**sample, "score": card, "benchmarks": [row]}))
    report(tmp_path, "-o", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    words = "1 row, 1536 inputs to 576 outputs; weights with a zero point"
    places = [
        page.index(part) for part in ["Bits verified", "Llama 8B", "GEMM: ", words, "Build details", "-O3"]
    ]
    assert places == sorted(places)

    card.update(cpu=HOSTILE, fingerprint="0" * 16, date="2999", verified=False)
    for row in card["rows"]:
        row["all_cores"]["speed"] *= 3
    card["rows"][0]["unit"] = HOSTILE
    (tmp_path / "b.json").write_text(json.dumps(card))
    report(tmp_path, "-o", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    top = page.split("<h2")[1]
    assert "Machines side by side" in top
    assert "WRONG BITS" in top
    assert top.count("× 3.00") == len(card["rows"]) + 1
    assert "<script" not in page


@pytest.mark.parametrize("change", [{"tier": "sse4"}, {"verified": False}])
def test_one_machines_unlike_cards_stand_side_by_side_in_the_order_given(report, root, tmp_path, change):
    later = root / "tests/samples/score-v1.json"
    card = json.loads(later.read_text()) | change | {"date": "2000"}
    for row in card["rows"]:
        row["all_cores"]["speed"] /= 20
    (tmp_path / "earlier.json").write_text(json.dumps(card))
    report(later, tmp_path / "earlier.json", "-o", tmp_path / "page.html")
    assert "× 0.050" in (tmp_path / "page.html").read_text()


def test_the_report_has_words_for_every_size_and_variant(root, quantkern):
    words = runpy.run_path(str(root / "bench/report/words.py"))
    for name in (
        quantkern("bench", "--list").stdout + quantkern("bench", "--list", "--awkward").stdout
    ).split():
        kernel, _, label = name.split("/")
        size, _, variant = label.partition(":")
        assert words["size_words"](size), name
        assert not variant or words["variant_words"](kernel, variant), name


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (
            lambda text: text.replace('"format_version": 1', '"format_version": 2'),
            "format version 2 is newer",
        ),
        (lambda text: text.replace('"speedup"', '"other"'), 'damaged row 1: "speedup"'),
        (lambda text: text.replace('"benchmarks"', '"score": 1, "benchmarks"'), "damaged card"),
        (lambda text: text[:-99], "damaged"),
    ],
)
def test_the_report_refuses_bad_results_and_keeps_the_old_page(report, sample, tmp_path, edit, cause):
    (tmp_path / "bad.json").write_text(edit(json.dumps(sample)))
    (tmp_path / "page.html").write_text("old")
    assert (
        f"bad.json: {cause}" in report(tmp_path / "bad.json", "-o", tmp_path / "page.html", status=2).stderr
    )
    assert (tmp_path / "page.html").read_text() == "old"


def unpack(root, build, folder):
    archive = run(root / "scripts/dist", "--build", build, "-o", folder).stdout.strip()
    with tarfile.open(archive) as opened:
        assert not [name for name in opened.getnames() if re.search("xnnpack|dnnl", name, re.IGNORECASE)]
    place = folder / "a place: $elsewhere"
    place.mkdir()
    run("tar", "-xf", archive, "-C", place)
    return next(place.iterdir())


@pytest.mark.slow
def test_the_archive_needs_nothing_from_the_system(root, build, tmp_path):
    tree = unpack(root, build, tmp_path)
    tools = tmp_path / "tools"
    tools.mkdir()
    for tool in ["dirname", "readlink"]:
        (tools / tool).symlink_to(Path("/usr/bin") / tool)
    done = run(tree / "quantkern", "bench", *SHORT_RUN, env={"PATH": str(tools), "LD_DEBUG": "libs"})
    assert json.loads(done.stdout)["benchmarks"]
    # The lines before the command's own loader starts are the shell's and its tools'.
    loaded = re.findall("calling init: (.*)", done.stderr[done.stderr.index("libjansson") :])
    assert len(loaded) > 5
    assert all(path.startswith(str(tree)) for path in loaded)
    assert (tree / "licenses/libjansson.so.4.txt").exists() or not Path("/etc/debian_version").exists()


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs the cross compiler")
def test_the_aarch64_archive_runs_and_warns_of_the_emulator(root, variant, tmp_path):
    tree = unpack(root, variant("aarch64"), tmp_path)
    loader = ["qemu-aarch64", "-cpu", "max", tree / "lib/ld-linux-aarch64.so.1", "--library-path", "$ORIGIN"]
    results = json.loads(run(*loader, tree / "lib/quantkern", "bench", *SHORT_RUN).stdout)
    assert [row["name"] for row in results["benchmarks"]] == ["minmax_f32/scalar/4Ki", "minmax_f32/neon/4Ki"]
    assert "sve" in results["context"]["unused_features"]
    if Path("/proc/sys/kernel/arch").exists():
        assert any("emulator" in warning for warning in results["context"]["warnings"])


PROJECT = """project('quantkern', 'c')
shared_library('quantkern', 'library.c', include_directories: 'include', version: '1.0.0')
configure_file(input: 'command', output: 'quantkern', copy: true)
"""


@pytest.fixture
def checkout(root, build, tmp_path):
    """A small repository whose library is the mock, and whose command is the one under test."""
    folder = tmp_path / "a checkout"
    folder.mkdir()
    run("cp", "-r", root / "include", root / "meson_options.txt", folder)
    run("cp", root / "tests/python/mock_library.c", folder)
    run("cp", root / "scripts/regress", tmp_path)
    (folder / "meson.build").write_text(PROJECT)
    (folder / "command").write_text(f'#!/bin/sh\nexec "{build}/quantkern" "$@"\n')
    (folder / "command").chmod(0o755)
    run("git", "init", "-q", folder)
    run("git", "config", "user.name", "test", cwd=folder)
    run("git", "config", "user.email", "test@example.com", cwd=folder)
    return folder


def commit(folder, first_line):
    (folder / "library.c").write_text(first_line + '\n#include "mock_library.c"\n')
    run("git", "add", "-A", cwd=folder)
    run("git", "commit", "-qm", "Change", cwd=folder)
    return run("git", "rev-parse", "HEAD", cwd=folder).stdout.strip()


@pytest.mark.slow
def test_regress_drives_a_bisection_and_leaves_the_checkout_alone(checkout, tmp_path):
    options = {"cwd": checkout, "env": {**os.environ, "QUANTKERN_REGRESS": str(tmp_path / "cache")}}
    lines = ["", "#error", "/* fine */", "#define WRONG", "#define WRONG /* still */"]
    good, broken, _, culprit, last = [commit(checkout, line) for line in lines]
    regress, cases = tmp_path / "regress", ["--filter", "convert_f32_f16/scalar/4Ki", "--threshold", "200"]
    run("git", "bisect", "start", last, good, **options)
    assert (
        f"{culprit} is the first bad commit"
        in run("git", "bisect", "run", regress, good, *cases, **options).stdout
    )
    run("git", "bisect", "reset", **options)

    assert "does not build" in run(regress, broken, *cases, status=128, **options).stderr
    (checkout / "library.c").write_text("#error")
    run(regress, good, *cases, status=125, **options)
    assert run("git", "status", "--short", "--ignored", **options).stdout == " M library.c\n"

    run("git", "clone", "-q", "--depth", "1", checkout.as_uri(), tmp_path / "shallow")
    options["cwd"] = tmp_path / "shallow"
    assert "git fetch" in run(regress, "HEAD~1", status=128, **options).stderr


@pytest.mark.slow
def test_regress_works_in_another_repository(root, build, tmp_path):
    """The kernels are in a submodule, so each revision needs its own of that too."""
    folder, inner = tmp_path / "their project", tmp_path / "their project/kernels"
    options = {"cwd": folder, "env": {**os.environ, "QUANTKERN_REGRESS": str(tmp_path / "cache")}}
    run("git", "init", "-q", folder)
    run("git", "init", "-q", inner)
    example = (root / "examples/own_kernels.c").read_text()
    (inner / "cases.c").write_text(example)
    (folder / ".gitattributes").write_text("* export-ignore\n")
    for place in [inner, folder]:
        run("git", "add", "-A", cwd=place)
        run(
            "git", "-c", "user.name=test", "-c", "user.email=t@example.com", "commit", "-qm", "Add", cwd=place
        )
    making = f"cc -shared -fPIC '-I{root}/include' kernels/*.c -lm -o cases.plugin"
    regress = [root / "scripts/regress", "--quantkern", build / "quantkern", "--build", making]
    cases = ["--quick", "--threshold", "200", "--filter", "*/4096"]

    assert "Passed: 0 slower" in run(*regress, "--library", "cases.plugin", "HEAD", *cases, **options).stdout
    assert "made no typo" in run(*regress, "--library", "typo", status=128, **options).stderr
    assert "both --build and --library" in run(*regress, status=128, **options).stderr
    regress += ["--library", "cases.plugin", *cases]
    (inner / "untracked.c").write_text("#error")
    assert "#error" in run(*regress, status=125, **options).stderr
    (inner / "untracked.c").unlink()
    (inner / "cases.c").write_text(example.replace("1e-6F", "1e-3F"))
    done = run(*regress, "--junit", tmp_path / "report.xml", status=1, **options)
    assert "1 with changed bits" in done.stdout
    assert "building HEAD" not in done.stderr
    assert (tmp_path / "report.xml").exists()
    assert not (folder / "cases.plugin").exists()


@pytest.mark.slow
def test_regress_sees_a_backdated_file_and_stops_at_a_typo(root, build, tmp_path):
    folder = tmp_path / "project"
    options = {"cwd": folder, "env": {**os.environ, "QUANTKERN_REGRESS": str(tmp_path / "cache")}}
    run("git", "init", "-q", folder)
    example = (root / "examples/own_kernels.c").read_text()
    (folder / "cases.c").write_text(example)
    run("git", "add", "-A", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=t@example.com", "commit", "-qm", "Add", cwd=folder)
    run("git", "rm", "-q", "--cached", "cases.c", cwd=folder)
    making = f"[ cases.so -nt cases.c ] || cc -shared -fPIC '-I{root}/include' cases.c -lm -o cases.so"
    regress = [root / "scripts/regress", "--quantkern", build / "quantkern", "--build", making]
    regress += ["--library", "cases.so", "--quick", "--threshold", "200", "--filter", "*/4096"]
    for typo in [["--treshold", "2"], ["HEAD"]]:
        assert "building" not in run(*regress, *typo, status=128, **options).stderr
    run(*regress, **options)
    (folder / "cases.c").write_text(example.replace("1e-6F", "1e-3F"))
    os.utime(folder / "cases.c", (10**9, 10**9))
    assert "1 with changed bits" in run(*regress, status=1, **options).stdout


@pytest.mark.slow
def test_the_detectors_measurement_runs(root, build):
    command = [
        root / "scripts/detector-rates",
        "--build",
        build,
        "--count",
        "1",
        "--filter",
        "minmax_f16/scalar/4Ki",
        "--threshold",
        "200",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert re.search(
        "alarms in 1 .*quantize_f32_u8/.*alarms in 1 .*gemm/.*linear/.* s.$", done.stdout, re.DOTALL
    ), done.stderr
    assert "blamed: " not in done.stdout
