"""A program built against an earlier release must run with this one."""

import platform
import re

import pytest

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(platform.machine() != "x86_64", reason="the baseline is for x86-64"),
]


def test_the_interface_keeps_the_baseline(run):
    assert "keeps everything" in run("scripts/abi")


@pytest.mark.parametrize(
    ("old", "new", "blamed"),
    [
        ("qnt_quantize_f32_i8'", "qnt_since_removed'", "qnt_since_removed"),
        (r"(name='QNT_ERROR_SCALE' value=')\d+", r"\g<1>99", "QNT_ERROR_SCALE"),
        (r"(name='qnt_encoding' size-in-bits=')\d+", r"\g<1>64", "qnt_encoding"),
    ],
    ids=["function", "enumerator", "struct"],
)
def test_a_break_is_reported(run, root, tmp_path, old, new, blamed):
    changed, count = re.subn(old, new, (root / "tests/abi/x86_64.xml").read_text())
    assert count
    (tmp_path / "baseline.xml").write_text(changed)
    assert blamed in run("scripts/abi", tmp_path / "baseline.xml", status=1)
