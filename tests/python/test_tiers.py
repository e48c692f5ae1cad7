"""The table in kernels/tiers.h, and the builds and systems that it must serve."""

import json
import re
import runpy
import shlex
from collections import defaultdict

import pytest
from harness import on_x86

# Each system's way to ask for the dot-product extension, which these headers answer with PRESENT.
AUXV = """
#include <stddef.h>
#define AT_HWCAP 25
static int elf_aux_info(int type, void *value, int size) {
    *(unsigned long *)value = PRESENT ? 1UL << 20 : ~(1UL << 20);
    return type != AT_HWCAP || size != sizeof(unsigned long);
}"""
ARMREG = "struct aarch64_sysctl_cpu_id { unsigned long ac_midr, ac_aa64isar0; };"
SYSCTL = """
static int sysctlbyname(const char *name, void *value, size_t *size, const void *in, size_t in_size) {
    ((struct aarch64_sysctl_cpu_id *)value)->ac_aa64isar0 = PRESENT ? 1UL << 44 : ~(15UL << 44);
    return __builtin_strcmp(name, "machdep.cpu0.cpu_id");
}"""
BSD_HEADERS = {
    "FreeBSD": {"sys/auxv.h": AUXV},
    "OpenBSD": {"sys/auxv.h": AUXV},
    "NetBSD": {"aarch64/armreg.h": ARMREG, "sys/sysctl.h": SYSCTL},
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
    specific = re.compile(r"\bQNT_ON\b|\bQNT_ON_[A-Z]|\bMM\(|\b_mm\d*_|\bv\w+q_[suf]\d+\(")
    assert [path for path in users if len(users[path]) > 1 and specific.search(path.read_text())] == []


@pytest.mark.slow
@on_x86
@pytest.mark.parametrize("system", BSD_HEADERS)
def test_the_bsds_detect_the_dot_product(run, tmp_path, system):
    for name, text in BSD_HEADERS[system].items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "main.c").write_text(
        '#include "dispatch/tiers.h"\nint main(void) { return qnt_detect_tiers() >> QNT_TIER_neondot & 1; }'
    )
    sources = [tmp_path / "main.c", "dispatch/cpu.c", "dispatch/tiers.c"]
    for present in [0, 1]:
        flags = ["-static", "-U__linux__", f"-D__{system}__", f"-DPRESENT={present}", f"-I{tmp_path}", "-I."]
        run("clang", "--target=aarch64-linux-gnu", *flags, *sources, "-o", tmp_path / "program")
        run("qemu-aarch64", tmp_path / "program", status=present)


@pytest.mark.slow
@on_x86
def test_emulated_tiers_compile_whatever_cflags_switch_on(run, tmp_path):
    flags = "-march=native -mavx2 -mavx512bw -mgfni"
    run("meson", "setup", tmp_path, "-Dbench=disabled", "-Demulated=enabled", env={"CFLAGS": flags})
    commands = json.loads((tmp_path / "compile_commands.json").read_text())
    entries = [entry for entry in commands if re.search(r"emulated_(avx2|avx512vnni)\.", entry["output"])]
    assert len(entries) == 2
    for entry in entries:
        run("env", "-C", tmp_path, *shlex.split(entry["command"]), "-fsyntax-only")
