"""Whatever goes wrong while writing, old files stay whole and nothing partial is left."""

import contextlib
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from tensor_files import framed, load, save, weights

NOBODY = 65534
OLD = b"the old file"


@pytest.fixture
def folder(quantkern, tmp_path):
    save(tmp_path / "quantize.in", {"w": weights(512, 512)})
    quantkern("quantize", "quantize.in", "-o", "dequantize.in", cwd=tmp_path)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/old").write_bytes(OLD)
    return tmp_path


def assert_untouched(folder):
    assert {path.name: path.read_bytes() for path in (folder / "out").iterdir()} == {"old": OLD}


@pytest.mark.parametrize("command", ["quantize", "dequantize"])
@pytest.mark.parametrize("limit", [20, 100_000])
def test_file_size_limit(quantkern, folder, command, limit):
    def set_limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    done = quantkern(command, f"{command}.in", "-o", "out/old", status=2, cwd=folder, preexec_fn=set_limit)
    assert "out/old: cannot write" in done.stderr
    assert_untouched(folder)


def test_full_disk(build, folder):
    """A small file system of the test's own, which only this one process tree sees."""
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = "mount -t tmpfs -o size=64k none out"
    if subprocess.run([*private, mount], cwd=folder, capture_output=True, check=False).returncode != 0:
        pytest.skip("this system allows no private mounts; test_file_size_limit takes the same path")
    script = f'{mount} && printf old >out/old; "$0" quantize quantize.in -o out/old; '
    script += "echo $?; ls -A out; cat out/old"
    done = subprocess.run(
        [*private, script, build / "quantkern"], cwd=folder, capture_output=True, text=True, check=True
    )
    assert "out/old: cannot write: No space left on device" in done.stderr
    assert done.stdout.split() == ["2", "old", "old"]


@pytest.mark.parametrize("output", ["out/old", "out/new"])
def test_unwritable_folder(build, folder, output):
    shutil.copy(build / "quantkern", folder)  # root may write anywhere, so this runs as another user
    folder.chmod(0o755)
    (folder / "out/old").chmod(0o666)
    (folder / "out").chmod(0o555)
    command = ["./quantkern", "quantize", "quantize.in", "-o", output]
    user = NOBODY if os.geteuid() == 0 else None
    done = subprocess.run(command, cwd=folder, user=user, capture_output=True, text=True, check=False)
    (folder / "out").chmod(0o755)
    assert done.returncode == 2
    assert f"{output}: cannot write: Permission denied" in done.stderr
    assert_untouched(folder)


@pytest.mark.parametrize("output", ["out", "absent/q.safetensors"])
def test_output_that_cannot_be_a_file(quantkern, folder, output):
    assert (
        f"{output}: cannot write"
        in quantkern("quantize", "quantize.in", "-o", output, status=2, cwd=folder).stderr
    )
    assert_untouched(folder)


def test_a_pipe_serves_as_input(quantkern, folder):
    with subprocess.Popen(["cat", "quantize.in"], cwd=folder, stdout=subprocess.PIPE) as writer:
        quantkern("quantize", "/dev/stdin", "-o", "piped", cwd=folder, stdin=writer.stdout)
    assert (folder / "piped").read_bytes() == (folder / "dequantize.in").read_bytes()


def has_a_file_open_in(process, folder):
    with contextlib.suppress(FileNotFoundError):
        return any(folder in link.readlink().parents for link in Path(f"/proc/{process.pid}/fd").iterdir())
    return False


@pytest.mark.unsanitized
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_interruption(quantkern, build, folder, number):
    size = 1 << 32  # all holes, and seconds of work
    with (folder / "large").open("wb") as file:
        file.write(framed({"w": {"dtype": "F64", "shape": [size // 8], "data_offsets": [0, size]}}))
        file.truncate(file.tell() + size)
    command = [build / "quantkern", "quantize", "large", "-o", "out/old", "--threads", "2"]
    # A shell's background job starts with SIGINT ignored.
    with subprocess.Popen(["env", "--default-signal", *command], cwd=folder) as process:
        while not has_a_file_open_in(process, folder / "out") and process.poll() is None:
            time.sleep(0.002)
        process.send_signal(number)
    assert process.returncode == -number
    if number == signal.SIGKILL:  # on some file systems it takes the next run to clear up
        quantkern("quantize", "quantize.in", "-o", "out/next", cwd=folder)
        (folder / "out/next").unlink()
    assert_untouched(folder)


@pytest.mark.parametrize("command", ["quantize", "dequantize"])
def test_output_is_input(quantkern, folder, command):
    path = folder / f"{command}.in"
    path.chmod(0o640)
    quantkern(command, path, "-o", folder / "elsewhere")
    assert "--force" in quantkern(command, path, "-o", path, status=2).stderr
    quantkern(command, path, "-o", path, "--force")
    assert path.read_bytes() == (folder / "elsewhere").read_bytes()
    assert path.stat().st_mode & 0o777 == 0o640
    assert load(path)["w"].dtype == ("int8" if command == "quantize" else "float32")


def test_failure_when_output_is_input(quantkern, folder):
    path = save(folder / "x", {"a": weights(8, 8), "b": weights(8, 8) * float("nan")})
    before, names = path.read_bytes(), set(folder.iterdir())
    assert "NaN" in quantkern("quantize", path, "-o", path, "--force", status=2).stderr
    assert (path.read_bytes(), set(folder.iterdir())) == (before, names)
