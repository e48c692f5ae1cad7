"""The committed digests, with one thing changed at a time from the default of gcc -O3 and Debian's SIMDe."""

import pytest
from proofs import passes

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["clang", "gcc-O0", pytest.param("clang-O0", marks=pytest.mark.release)])
def test_same_digests(run, variant, name):
    assert passes(run(variant(name, "quantkern") / "quantkern", "verify"))
