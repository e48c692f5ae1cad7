"""What the tests of emulators, compilers and sanitizers share."""

import platform
import re

import pytest

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 build")


def conda_install(run, prefix, *packages):
    run("micromamba", "create", "-qy", "-p", prefix, "--override-channels", "-c", "conda-forge", *packages)


def passes(output):
    """The count of a report that ends in "N passed, 0 failed", with N above 0."""
    last_line = re.fullmatch(r"([1-9]\d*) passed, 0 failed", output.splitlines()[-1])
    assert last_line, output
    return int(last_line[1])
