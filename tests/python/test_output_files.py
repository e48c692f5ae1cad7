"""Where a command's output goes: links, pipes, closed streams and files of other owners."""

import json
import os
import stat
import subprocess

import numpy as np
import pytest
from safetensors import safe_open
from tensor_files import framed, save, weights

COMMANDS = ["quantize", "calibrate"]
NOBODY = 65534


@pytest.fixture
def folder(tmp_path):
    save(tmp_path / "in", {"w": weights(512, 512), "ids": np.arange(4)})
    return tmp_path


@pytest.fixture(params=COMMANDS)
def command(request):
    return request.param


@pytest.fixture
def expected(quantkern, folder, command):
    quantkern(command, "in", "-o", "expected", cwd=folder)
    return (folder / "expected").read_bytes()


@pytest.mark.parametrize("target", ["blob", "absent", "out"])
def test_a_link_is_replaced_itself(quantkern, folder, command, expected, target):
    (folder / "blob").write_text("old")
    (folder / "blob").chmod(0o400)
    (folder / "out").symlink_to(target)
    quantkern(command, "in", "-o", "out", cwd=folder)
    assert not (folder / "out").is_symlink()
    assert (folder / "out").read_bytes() == expected
    assert (folder / "blob").read_text() == "old"
    assert set(os.listdir(folder)) == {"in", "expected", "blob", "out"}
    assert target != "blob" or stat.S_IMODE((folder / "out").stat().st_mode) == 0o600


def test_owner_and_mode_are_kept(quantkern, folder, command, expected):
    out = folder / "out"
    out.write_text("old")
    out.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(out, NOBODY, NOBODY)
    before = out.stat()
    quantkern(command, "in", "-o", out, cwd=folder)
    after = out.stat()
    assert (after.st_uid, after.st_gid, after.st_mode) == (before.st_uid, before.st_gid, before.st_mode)
    assert out.read_bytes() == expected


@pytest.mark.parametrize(
    ("redirection", "before"), [("| cat >got", b""), (">got", b""), (">>got", b"old")], ids=str
)
def test_stdout_gets_the_output_and_no_report(build, folder, command, expected, redirection, before):
    (folder / "got").write_text("old")
    (folder / "stdout").symlink_to("/dev/fd/1")  # like /dev/stdout, but a failure here harms nothing
    script = f'"$0" {command} in -o stdout {redirection}'
    subprocess.run(["sh", "-c", script, build / "quantkern"], cwd=folder, check=True)
    assert (folder / "got").read_bytes() == before + expected
    assert (folder / "stdout").is_symlink()


def test_a_named_pipe_is_written_through_a_link(quantkern, folder, command, expected):
    os.mkfifo(folder / "pipe")
    (folder / "link").symlink_to("pipe")
    with subprocess.Popen(["timeout", "60", "cp", "pipe", "got"], cwd=folder):
        quantkern(command, "in", "-o", "link", cwd=folder)
    assert (folder / "got").read_bytes() == expected
    assert (folder / "link").is_fifo()


@pytest.mark.parametrize(
    ("closed", "status"), [("2>&-", 0), ("<&- 2>&-", 0), (">&-", 2), ("<&- >&- 2>&-", 2)]
)
def test_closed_streams_corrupt_nothing(build, folder, command, expected, closed, status):
    script = f'"$0" {command} in -o out {closed}'
    done = subprocess.run(["sh", "-c", script, build / "quantkern"], cwd=folder, check=False)
    assert done.returncode == status
    assert (folder / "out").read_bytes() == expected


def one_tensor(name="w", dtype="F32", **header):
    entry = {"dtype": dtype, "shape": [64, 64], "data_offsets": [0, 64 * 64 * 4]}
    return framed({name: entry, **header}) + weights(64, 64).tobytes()


def test_nul_in_metadata_comes_back_whole(quantkern, tmp_path):
    metadata = {"note": "before\0after", "only": "\0"}
    (tmp_path / "in").write_bytes(one_tensor(__metadata__=metadata))
    quantkern("quantize", "in", "-o", "codes", cwd=tmp_path)
    quantkern("dequantize", "codes", "-o", "back", cwd=tmp_path)
    with safe_open(tmp_path / "back", "np") as back:
        assert back.metadata() == metadata


@pytest.mark.parametrize("change", [{"name": "w\0x"}, {"dtype": "F32\0x"}, {"__metadata__": {"a\0b": "c"}}])
def test_nul_in_a_name_is_refused_rather_than_cut(quantkern, tmp_path, change):
    (tmp_path / "in").write_bytes(one_tensor(**change))
    assert "\\u0000" in quantkern("quantize", "in", "-o", "out", status=2, cwd=tmp_path).stderr


def test_broken_utf16_is_located(quantkern, folder):
    index = json.dumps({"weight_map": {"w": "in", "ids": "in"}}).encode("utf-16-le")
    (folder / "model.safetensors.index.json").write_bytes(index[:8] + b"\0\xd8" + index[8:])
    done = quantkern("quantize", "model.safetensors.index.json", "--dry-run", status=2, cwd=folder)
    assert "byte 8 is not UTF-16LE" in done.stderr
