"""Fixtures that all the Python tests share.

QUANTKERN_BUILD names the build folder under test. QUANTKERN_SANITIZED names a sanitized command for the
`quantkern` fixture to run in place of that folder's; then only the tests that use the fixture run.
"""

import os
import subprocess
from pathlib import Path

import pytest
from bindings.library import Library

ROOT = Path(__file__).resolve().parents[2]
SANITIZED = os.environ.get("QUANTKERN_SANITIZED")


def pytest_collection_modifyitems(items):
    if SANITIZED:
        items[:] = [item for item in items if "quantkern" in item.fixturenames]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return Path(os.environ.get("QUANTKERN_BUILD", ROOT / "build")).resolve()


@pytest.fixture(scope="module")
def library(build):
    loaded = Library(build)
    yield loaded
    loaded.set_isa(None)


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
def run():
    """Runs any program from the project's root, checks its exit status and returns all that it printed."""

    def run(*command, status=0, env=None):
        done = subprocess.run(
            [str(word) for word in command],
            cwd=ROOT,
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
