"""Whole GGUF files equal llama-quantize's, byte for byte.

The quick tests compare with digests of its files, and the slow ones check those against it. With
QUANTKERN_WRITE_DIGESTS=1 and a single worker, they rewrite the digests.
"""

import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path
from pydoc_data.topics import topics

import pytest
from checkpoints import to_gguf
from gguf_models import KINDS, PRESETS, write_imatrix, write_legacy_imatrix, write_model
from harness import on_x86

DIGESTS = Path(__file__).with_name("gguf_digests.json")

# Each run is the input, the preset and the options.
RUNS = {
    kind: [(f"{kind}.gguf", preset, more) for preset in PRESETS for more in ["", f"--imatrix {kind}.imatrix"]]
    for kind in KINDS
}
RUNS["options"] = [
    ("dense.gguf", "q4_k", "--pure"),
    ("dense.gguf", "15", "--leave-output-tensor"),
    ("dense.gguf", "Q4_K_M", "--output-tensor-type q8_0 --token-embedding-type bf16"),
    ("gqa.gguf", "Q4_K_M", "--output-tensor-type q5_K"),
    ("gqa.gguf", "Q3_K_M", "--token-embedding-type F32"),
    ("dense.gguf", "Q4_K_M", r"--tensor-type blk\.(?:1|\d\d)\.ffn_down=q8_0 --tensor-type ffn=q2_k"),
    ("dense.gguf", "Q4_K_M", "--tensor-type attn_v=q4_K --tensor-type output=f16"),
    ("odd.gguf", "Q4_0", "--tensor-type attn_q=q6_K"),
    ("moe8.gguf", "IQ4_XS", "--imatrix moe8.legacy"),
    ("dense.gguf", "Q4_0", "--imatrix dense.bare"),
    ("dense.gguf", "Q5_K_S", "--imatrix " + "./" * 70 + "dense.imatrix"),
    ("narrow.gguf", "Q4_K_M", "--output-tensor-type f16"),
    ("quantized.gguf", "Q4_K_M", "--allow-requantize"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, build):
    folder = tmp_path_factory.mktemp("gguf")
    for kind, shape in KINDS.items():
        tensors = write_model(folder / f"{kind}.gguf", **shape)
        write_imatrix(folder / f"{kind}.imatrix", tensors)
        write_legacy_imatrix(folder / f"{kind}.legacy", tensors)
        write_legacy_imatrix(folder / f"{kind}.bare", tensors, ending=b"")
    write_model(folder / "narrow.gguf", hidden=40, half="F32")
    command = [build / "quantkern", "quantize", "dense.gguf", "-o", "quantized.gguf", "--type", "Q6_K"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder


def digest(path):
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def by_quantkern(quantkern, folder, source, preset, options, **more):
    quantkern("quantize", source, "-o", "ours.gguf", "--type", preset, *options.split(), cwd=folder, **more)
    return folder / "ours.gguf"


def llama(llama_cpp, program, *args, cwd):
    command = [llama_cpp / "bin" / f"llama-{program}", *map(str, args)]
    done = subprocess.run(
        command,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def by_llama_cpp(llama_cpp, folder, source, preset, options):
    llama(llama_cpp, "quantize", *options.split(), source, "theirs.gguf", preset, 1, cwd=folder)
    return folder / "theirs.gguf"


@pytest.mark.parametrize("group", RUNS)
def test_files_have_the_digests_of_llama_quantize(quantkern, folder, group):
    expected = json.loads(DIGESTS.read_text())[group].split()
    digests = [digest(by_quantkern(quantkern, folder, *run)) for run in RUNS[group]]
    assert [run for run, a, b in zip(RUNS[group], digests, expected, strict=True) if a != b] == []


@pytest.mark.slow
@pytest.mark.parametrize("group", RUNS)
def test_the_digests_are_those_of_llama_quantize(llama_cpp, folder, group):
    digests = " ".join(digest(by_llama_cpp(llama_cpp, folder, *run)) for run in RUNS[group])
    if os.environ.get("QUANTKERN_WRITE_DIGESTS"):
        DIGESTS.write_text(json.dumps(json.loads(DIGESTS.read_text()) | {group: digests}, indent=2) + "\n")
    assert json.loads(DIGESTS.read_text())[group] == digests


def test_tiers_and_threads_change_no_byte(quantkern, tmp_path):
    def enlarge(_, tensors):
        tensors["blk.0.ffn_up_exps.weight"] = tensors["blk.0.ffn_up_exps.weight"].repeat(77, 1)

    write_imatrix(tmp_path / "imatrix", write_model(tmp_path / "in", layers=2, experts=5, change=enlarge))
    tiers = json.loads(quantkern("cpu", "--json").stdout)["supported"]
    results = {
        digest(
            by_quantkern(
                quantkern,
                tmp_path,
                "in",
                "Q3_K_M",
                f"--imatrix imatrix --threads {i + 1}",
                env={"QUANTKERN_ISA": tier},
            )
        )
        for i, tier in enumerate(tiers)
    }
    assert len(results) == 1
    assert len(tiers) > 1


@pytest.mark.slow
@on_x86
@pytest.mark.parametrize("preset", ["Q4_K_M", "Q2_K", "IQ4_XS"])
def test_aarch64_writes_the_same_file(run, build, folder, preset):
    source, imatrix, output = (folder / name for name in ["gqa.gguf", "gqa.imatrix", "ours.gguf"])
    digests = []
    for command in ["scripts/arm", build / "quantkern"]:
        run(command, "quantize", source, "-o", output, "--type", preset, "--imatrix", imatrix)
        digests.append(digest(output))
    assert digests[0] == digests[1]


@pytest.mark.slow
@pytest.mark.parametrize("more", [[], ["--no-tensor-first-split"]])
def test_split_models(quantkern, llama_cpp, folder, tmp_path, more):
    shutil.copy(folder / "dense.imatrix", tmp_path)
    llama(
        llama_cpp, "gguf-split", "--split-max-tensors", 50, *more, folder / "dense.gguf", "in", cwd=tmp_path
    )
    first, *others = sorted(tmp_path.glob("in-*"))
    run = first, "Q4_K_M", "--imatrix dense.imatrix"
    assert digest(by_quantkern(quantkern, tmp_path, *run)) == digest(by_llama_cpp(llama_cpp, tmp_path, *run))
    run = first, "Q4_K_M", "--imatrix dense.imatrix --keep-split"
    by_quantkern(quantkern, tmp_path, *run)
    by_llama_cpp(llama_cpp, tmp_path, *run)
    ours, theirs = (
        [digest(path) for path in sorted(tmp_path.glob(f"{who}-*"))] for who in ["ours", "theirs"]
    )
    assert ours == theirs
    assert len(ours) == len(others) + 1 > 2


@pytest.mark.slow
@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("model", "prompt", "answer"),
    [
        ("openai-community/gpt2", "Monday, Tuesday, Wednesday,", "Thursday"),
        ("HuggingFaceTB/SmolLM2-135M-Instruct", "The capital of France is", "Paris"),
    ],
)
def test_real_models(quantkern, llama_cpp, tmp_path, model, prompt, answer):
    source = to_gguf.convert(to_gguf.download(model), tmp_path / "in.gguf")
    (tmp_path / "text").write_text(topics["objects"])
    llama(llama_cpp, "imatrix", "-m", source, "-f", "text", "-c", 32, "--chunks", 1, "-t", 1, cwd=tmp_path)
    for options in ["", "--imatrix imatrix.gguf"]:
        ours = by_quantkern(quantkern, tmp_path, source, "Q4_K_M", options)
        assert digest(ours) == digest(by_llama_cpp(llama_cpp, tmp_path, source, "Q4_K_M", options))
    options = ["-n", 4, "--temp", 0, "-c", 64, "-t", 1, "-no-cnv"]
    assert answer in llama(llama_cpp, "completion", "-m", ours, "-p", prompt, *options, cwd=tmp_path)
    shutil.rmtree(tmp_path)
