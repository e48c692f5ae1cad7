"""The table in kernels/tiers.h, and the builds and systems that it must serve."""

import json
import re
import runpy
import shlex
from collections import defaultdict

import pytest
from consumers import WARNINGS
from harness import on_x86

BSD = {"": "neon", "dotprod": "neondot", "dotprod i8mm": "neoni8mm", "i8mm": "neon"}
DOTPROD, I8MM, AVX512 = "hw.optional.arm.FEAT_DotProd", "hw.optional.arm.FEAT_I8MM", "hw.optional.avx512f"
# The tier for what each system reports; see tests/systems/main.c.
# An Intel Mac's answers start with Darwin's release.
SYSTEMS = {
    ("aarch64", "__FreeBSD__"): BSD,
    ("aarch64", "__OpenBSD__"): BSD,
    ("aarch64", "__NetBSD__"): BSD,
    ("aarch64", "__APPLE__"): {"": "neon", DOTPROD: "neondot", f"{DOTPROD} {I8MM}": "neoni8mm"},
    ("aarch64", "_WIN32"): {"": "neon", "43": "neondot", "43 66": "neoni8mm", "43 57": "neoni8mm"},
    ("x86_64", "__APPLE__"): {
        "23.0.0": "avx2",
        f"20.6.0 {AVX512}": "avx2",
        f"21.2.0 {AVX512}": "avx2",
        f"21.3.0 {AVX512}": "avx512vnni",
        f"22.0.0 {AVX512}": "avx512vnni",
    },
}


def test_the_command_has_the_rows_in_their_order(quantkern, root):
    rows = re.findall(r"^#define QNT_ROW_(\w+)", (root / "kernels/tiers.h").read_text(), re.MULTILINE)
    assert list(json.loads(quantkern("list", "--json").stdout)["kernels"][0]["tiers"]) == rows


@pytest.mark.unsanitized
def test_a_tier_runs_every_kernel_that_it_defines(quantkern, run, build):
    """One that is missing from the tier's overrides would be compiled, and never used."""
    symbols = set(run("nm", "--defined-only", build / "quantkern").split())
    found = 0
    for kernel in json.loads(quantkern("list", "--json").stdout)["kernels"]:
        for tier, code in kernel["tiers"].items():
            if symbols & {f"qnt_{kernel['name']}_{tier}", f"qnt_{kernel['name']}_emulated_{tier}"}:
                assert code == tier, kernel["name"]
                found += 1
    assert found


def test_what_architectures_share_does_not_ask_which_it_is_on(root):
    tiers = runpy.run_path(str(root / "scripts/lib/tiers.py"))["TIERS"]
    users = defaultdict(set)

    def follow(path, architectures):
        users[path] |= architectures
        for name in re.findall(r'#include "(kernels/(?!simd/|tier).*)"', path.read_text()):
            follow(root / name, architectures)

    for path in root.glob("kernels/*/*.c"):
        follow(path, {tier.arch for tier in tiers.values() if path.stem in tier.stems})
    specific = re.compile(r"\bQNT_ON\b|\bQNT_ON_[A-Z]|\bMM\(|\b_mm\d*_|\bv\w+q_[suf]\d+\(|\bwasm_\w+\(")
    assert [path for path in users if len(users[path]) > 1 and specific.search(path.read_text())] == []


@pytest.mark.slow
@on_x86
@pytest.mark.parametrize(("arch", "system"), SYSTEMS)
def test_other_systems_detect_their_best_tier(run, tmp_path, arch, system):
    """QEMU's x86 CPUs have no AVX-512 state in XCR0, like a new thread on a Mac."""
    flags = ["-static", "-U__linux__", f"-D{system}", "-D__declspec(x)=", "-Itests/systems", "-I."]
    sources = ["tests/systems/main.c", "dispatch/cpu.c", "dispatch/tiers.c"]
    run("clang", f"--target={arch}-linux-gnu", *WARNINGS, *flags, *sources, "-o", tmp_path / "program")
    for answers, tier in SYSTEMS[arch, system].items():
        assert run(f"qemu-{arch}", "-cpu", "max", tmp_path / "program", *answers.split()) == f"{tier}\n"


@pytest.mark.slow
@on_x86
def test_emulated_tiers_compile_whatever_cflags_switch_on(run, tmp_path):
    flags = "-march=native -mavx2 -mavx512bw -mgfni"
    run("meson", "setup", tmp_path, "-Dbench=disabled", "-Demulated=enabled", env={"CFLAGS": flags})
    commands = json.loads((tmp_path / "compile_commands.json").read_text())
    entries = [
        entry for entry in commands if re.search(r"emulated_(avx2|avxvnni|avx512vnni)\.", entry["output"])
    ]
    assert len(entries) == 3
    for entry in entries:
        run("env", "-C", tmp_path, *shlex.split(entry["command"]), "-fsyntax-only")


# All that the library takes from the C library's headers. Windows's own cannot be had here.
C_LIBRARY = """#include <stddef.h>
void *memcpy(void *, const void *, size_t), *memset(void *, int, size_t), *calloc(size_t, size_t);
void free(void *);
size_t strlen(const char *);
char *getenv(const char *);
"""


@pytest.mark.slow
@pytest.mark.unsanitized
@pytest.mark.parametrize("level", ["/Od", pytest.param("/O2", marks=pytest.mark.release)])
@pytest.mark.parametrize(
    ("target", "arch", "instructions"),
    [
        ("x86_64", "x86", [r"\bcpuid", r"\{vex\}\s+vpdpbusd", r"vpdpbusd\s+%zmm"]),
        ("aarch64", "arm", ["IsProcessorFeaturePresent", r"\bsdot", r"\bsmmla"]),
    ],
)
def test_clang_cl_gets_the_vector_tiers(run, root, tmp_path, target, arch, instructions, level):
    run("scripts/amalgamate", "-o", tmp_path)
    for header in ["math.h", "stdlib.h", "string.h"]:
        (tmp_path / header).write_text(C_LIBRARY)
    compiler = ["clang-19", "--driver-mode=cl", f"--target={target}-pc-windows-msvc", "/clang:-ffreestanding"]
    run(*compiler, level, "/std:c11", "/WX", "/imsvc.", "/c", "quantkern.c", cwd=tmp_path)
    tiers = runpy.run_path(str(root / "scripts/lib/tiers.py"))["TIERS"]
    tables = re.findall(r" qnt_table_(\w+)", run("llvm-nm-19", tmp_path / "quantkern.obj"))
    assert set(tables) == {tier.name for tier in tiers.values() if tier.arch in ("any", arch)}
    code = run("llvm-objdump-19", "--disassemble", "--reloc", tmp_path / "quantkern.obj")
    assert [pattern for pattern in instructions if not re.search(pattern, code)] == []
