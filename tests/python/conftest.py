"""Fixtures that all the Python tests share.

QUANTKERN_BUILD names the build folder under test. QUANTKERN_SANITIZED names a sanitized command for the
`quantkern` fixture to run in place of that folder's; then only the tests that use the fixture run.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("QUANTKERN_BUILD", ROOT / "build")).resolve()
SANITIZED = os.environ.get("QUANTKERN_SANITIZED")

sys.path.insert(0, str(BUILD / "python"))  # the package under test


def pytest_collection_modifyitems(items):
    if SANITIZED:
        items[:] = [item for item in items if "quantkern" in item.fixturenames]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return BUILD


@pytest.fixture(scope="session")
def quantkern(build):
    """Runs the command, checks its exit status and returns the finished process."""

    def run(*args, status=0, env=None, **options):
        command = [SANITIZED or str(build / "quantkern"), *map(str, args)]
        environment = {**os.environ, **(env or {})}
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", env=environment, check=False, **options
        )
        assert done.returncode == status, f"{command}\n{done.stdout}\n{done.stderr}"
        return done

    return run


@pytest.fixture(scope="session")
def hub_file():
    """Downloads a file of a public model once, and returns its path in the local cache."""
    from huggingface_hub import hf_hub_download

    return lambda model, name="model.safetensors": Path(hf_hub_download(model, name))


@pytest.fixture(scope="session")
def llama_cpp():
    """The folder of llama.cpp's build 9222, with bin/ and lib/. Only for tests that are marked slow."""
    folder = ROOT / ".cache" / "llama.cpp"
    assert (folder / "bin" / "llama-quantize").exists(), f"scripts/test --all installs llama.cpp in {folder}"
    return folder


@pytest.fixture(scope="session")
def torch_python():
    """A Python that has PyTorch, transformers and compressed-tensors. Only for tests that are marked slow."""
    python = ROOT / ".cache" / "torch" / "bin" / "python"
    assert python.exists(), f"scripts/test --all installs PyTorch in {python.parents[1]}"
    return python


@pytest.fixture(scope="session")
def run():
    """Runs any program, from the project's root by default. Checks its status and returns all it printed."""

    def run(*command, status=0, env=None, cwd=ROOT):
        done = subprocess.run(
            [str(word) for word in command],
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            check=False,
        )
        assert done.returncode == status, f"{command}\n{done.stdout[-20000:]}"
        return done.stdout

    return run


@pytest.fixture(scope="session")
def variant(run):
    """Builds targets, or everything, with scripts/variant. Returns the build folder."""
    return lambda name, *targets: Path(run("scripts/variant", name, *targets).splitlines()[-1])
