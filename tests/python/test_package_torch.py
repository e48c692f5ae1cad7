"""The package with PyTorch, which lives in an environment of its own."""

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def with_torch(run, torch_python, build):
    return lambda *args: run(torch_python, *args, env={"PYTHONPATH": str(build / "python")})


def test_tensors(with_torch):
    assert with_torch("tests/python/torch_tensors.py").endswith("all checked\n")


def test_transformers_example(with_torch):
    assert "The capital of France is Paris" in with_torch("examples/transformers_linear.py")
