"""scripts/amalgamate: the single file, built outside the checkout as a user would."""

import ast
import json
import re
import shlex
import shutil
from fnmatch import filter as matching

import pytest
from amalgamation import api, assemble, choice, families
from consumers import EXAMPLE_OUTPUT, WARNINGS, defined_symbols, digest_program
from harness import on_x86, passes

pytestmark = pytest.mark.unsanitized
slow, release = pytest.mark.slow, pytest.mark.release

ARM_CLANG = "clang --target=aarch64-linux-gnu"
ARM_RUNNER = "qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu max"
HOSTILE = "-O3 -march=native -std=gnu11 -flto -ffp-contract=fast"


@pytest.fixture(scope="session")
def amalgamate(run, tmp_path_factory):
    def amalgamate(*options):
        folder = tmp_path_factory.mktemp("single")
        run("scripts/amalgamate", *options, "-o", folder)
        return folder

    return amalgamate


@pytest.fixture(scope="session")
def whole(amalgamate):
    return amalgamate()


def build_single_file(run, root, whole, folder, compiler, flags, linking=()):
    run(*compiler.split(), *flags.split(), *WARNINGS, "-c", whole / "quantkern.c", cwd=folder)
    if "-flto" in flags:
        linking = ["-flto"] + ["-fuse-ld=lld"] * ("clang" in compiler)
    return digest_program(run, root, compiler, folder / "quantkern.o", folder, linking)


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [
        pytest.param("gcc", "-O2", marks=slow),
        pytest.param("clang", "-O2", marks=release),
        pytest.param("gcc", HOSTILE, marks=release),
        pytest.param("clang", HOSTILE, marks=release),
        pytest.param("clang", "-O2 -funsafe-math-optimizations", marks=[slow, on_x86]),
    ],
)
def test_same_digests(run, root, quantkern, whole, tmp_path, compiler, flags):
    output = run(build_single_file(run, root, whole, tmp_path, compiler, flags))
    assert passes(output)
    assert f"isa: {json.loads(quantkern('cpu', '--json').stdout)['isa']}\n" in output


@on_x86
@pytest.mark.parametrize(
    ("compiler", "flags", "runner", "tier"),
    [
        pytest.param("aarch64-linux-gnu-gcc", "-O2", ARM_RUNNER, "neoni8mm", marks=release),
        pytest.param(ARM_CLANG, "-O2 -ffp-contract=fast", ARM_RUNNER, "neoni8mm", marks=slow),
        pytest.param(
            "arm-linux-gnueabihf-gcc",
            "-O2 -Wno-psabi",
            "qemu-arm -L /usr/arm-linux-gnueabihf",
            "scalar",
            marks=release,
        ),
        pytest.param(
            "riscv64-linux-gnu-gcc", "-O2", "qemu-riscv64 -L /usr/riscv64-linux-gnu", "scalar", marks=release
        ),
        pytest.param("x86_64-w64-mingw32-gcc", "-O2", "wine", None, marks=release),
    ],
)
def test_same_digests_elsewhere(run, root, whole, tmp_path, compiler, flags, runner, tier):
    program = build_single_file(run, root, whole, tmp_path, compiler, flags)
    output = run(*runner.split(), program, env={"WINEPREFIX": str(root / ".cache/wine"), "WINEDEBUG": "-all"})
    assert passes(output)
    assert f"isa: {tier}\n" in output if tier else "isa: scalar" not in output


def test_an_unknown_compiler_gets_the_scalar_tier(run, whole, tmp_path):
    run("clang", "-fgnuc-version=0", "-U__clang__", "-std=c11", "-c", whole / "quantkern.c", cwd=tmp_path)
    sources = [tmp_path / "quantkern.o", "tests/consumers/self_test.c"]
    run("clang", f"-I{whole}", *sources, "-lm", "-o", tmp_path / "program")
    assert run(tmp_path / "program").startswith("scalar: ")


@pytest.mark.parametrize(
    ("compiler", "flag"),
    [
        ("gcc", "-ffast-math"),
        ("gcc", "-funsafe-math-optimizations"),
        ("gcc", "-ffinite-math-only"),
        ("clang", "-Ofast"),
        pytest.param(ARM_CLANG, "-funsafe-math-optimizations", marks=[slow, on_x86]),
    ],
)
def test_inexact_arithmetic_stops_the_build(run, amalgamate, tmp_path, compiler, flag):
    source = amalgamate("--only", "bitstream") / "quantkern.c"
    output = run(
        *compiler.split(), "-O1", flag, "-Wfatal-errors", "-c", source, "-o", tmp_path / "o", status=1
    )
    assert "quantkern needs exact arithmetic" in output


def listed(folder, title):
    names = re.search(rf"{title}: (.*(?:\n \*   .*)*)", (folder / "quantkern.h").read_text())
    return re.findall(r"\w+", names[1]) if names else []


def named_families(folder):
    return set(listed(folder, "Families"))


def declared_functions(folder):
    return set(re.findall(r"^QNT_API [^(]*?(\w+)\(", (folder / "quantkern.h").read_text(), re.MULTILINE))


def missing_kernels(run, folder, kernels):
    """Those that a declared function names, though they are left out. The linker does the search."""
    chosen = named_families(folder)
    absent = "|".join(kernel["name"] for kernel in kernels if kernel["family"] not in chosen)
    text = (folder / "quantkern.c").read_text()
    (folder / "marked.c").write_text(re.sub(rf"kernels->({absent})\b", r"kernels[missing_\1()].\1", text))
    flags = ["-fgnuc-version=0", "-w", "-std=gnu11", "-Wno-error=implicit-function-declaration"]
    run("clang", *flags, "-ffunction-sections", "-fdata-sections", "-c", "marked.c", cwd=folder)
    roots = [f"-u{name}" for name in declared_functions(folder)]
    run("ld", "-r", "--gc-sections", *roots, "marked.o", "-o", "kept", cwd=folder)
    return set(re.findall(r"\bmissing_(\w+)", run("objdump", "-r", folder / "kept")))


@slow
def test_each_family_stands_alone(run, root, quantkern, amalgamate):
    kernels = json.loads(quantkern("list", "--json").stdout)["kernels"]
    for family in {kernel["family"] for kernel in kernels}:
        folder = amalgamate("--only", family)
        assert not missing_kernels(run, folder, kernels), family
        # Without the vector tiers, which are most of the compiler's work and add no dependency.
        run("clang", "-fgnuc-version=0", "-std=c11", "-c", "quantkern.c", cwd=folder)
        run("clang", "-I.", "quantkern.o", root / "tests/consumers/self_test.c", "-lm", cwd=folder)
        run(folder / "a.out")
        own = {f"qnt_{kernel['name']}_scalar" for kernel in kernels if kernel["family"] == family}
        assert declared_functions(folder) | own <= defined_symbols(run, folder / "quantkern.o"), family


@slow
def test_the_linear_layer_comes_without_the_convolutions(run, amalgamate, tmp_path):
    folder = amalgamate("--only", "linear")
    assert not {"gemm", "depthwise"} & named_families(folder)
    assert "winograd" not in (folder / "quantkern.c").read_text()
    run("cc", f"-I{folder}", "examples/linear.c", folder / "quantkern.c", "-lm", "-o", tmp_path / "program")
    assert run(tmp_path / "program") == EXAMPLE_OUTPUT["linear.c"]


def test_the_header_has_the_functions_of_each_family_that_it_names(amalgamate):
    folder = amalgamate("--only", "gemm")
    assert {"params", "quantize"} <= named_families(folder)
    assert {"qnt_gemm_u8_i32", "qnt_choose_params", "qnt_quantize_f32_i8"} <= declared_functions(folder)


@slow
@on_x86
@pytest.mark.parametrize(
    ("compiler", "flags", "runner"),
    [
        ("gcc", "-O0", ""),
        pytest.param("aarch64-linux-gnu-gcc", "-O1 -mcpu=neoverse-n1", ARM_RUNNER, marks=release),
        pytest.param("clang", "-O0", "", marks=release),
        pytest.param(ARM_CLANG, "-O0", ARM_RUNNER, marks=release),
    ],
)
def test_same_digests_from_some_families(run, root, amalgamate, tmp_path, compiler, flags, runner):
    # The cases of the other families name functions that are not there, and are never run.
    unresolved = ["-no-pie", "-Wl,--unresolved-symbols=ignore-all"]
    program = build_single_file(
        run, root, amalgamate("--only", "gemm"), tmp_path, compiler, flags, unresolved
    )
    output = run(*runner.split(), program)
    assert passes(output)
    assert "isa: neoni8mm" in output if runner else "isa: scalar" not in output


@on_x86
@pytest.mark.parametrize(
    "flag",
    ["-march=armv8-a", "-march=armv8-a+crypto", "-march=armv8.4-a", "-mcpu=neoverse-n1", "-mcpu=a64fx"],
)
def test_the_arm_target_keeps_the_users_features(run, whole, tmp_path, flag):
    """The single file's own pragmas, around the two things that can fail: forced inlining and assembly."""
    text = (whole / "quantkern.c").read_text().split("#define QNT_TIER neoni8mm")[1]
    pragmas = re.search(r"#pragma GCC push_options\n(?s:.*?)#endif\n", text)[0]
    (tmp_path / "region.c").write_text(f"""
static inline __attribute__((always_inline)) int shared(int x) {{ return x + 1; }}
{pragmas}
int tile(int x) {{ __asm__("sdot v0.4s, v1.16b, v2.16b; smmla v0.4s, v1.16b, v2.16b"); return shared(x); }}
""")
    run("aarch64-linux-gnu-gcc", "-O1", flag, *WARNINGS, "-c", tmp_path / "region.c", "-o", tmp_path / "o")


def test_it_keeps_to_python_3_9(root):
    for path in [
        root / "scripts/amalgamate",
        root / "scripts/lib/tiers.py",
        *root.glob("scripts/amalgamation/*.py"),
    ]:
        text = path.read_text()
        ast.parse(text, feature_version=(3, 9))
        assert " | None" not in text or "from __future__ import annotations" in text, path


def test_only_takes_no_more_than_it_needs(run, amalgamate):
    folder = amalgamate("--only", "quantize")
    assert "Families: convert, quantize\n" in (folder / "quantkern.c").read_text()
    header = (folder / "quantkern.h").read_text()
    assert "qnt_quantize_f32_i8(" in header
    assert not re.search(r"qnt_(gemm|dequantize|observe)\w*\(", header)
    (folder / "main.c").write_text("""
        #include "quantkern.h"
        static qnt_status quantize_to(qnt_type type) {
            const qnt_tensor x = {(double[32]){3}, QNT_FLOAT64, 1, {32}};
            return qnt_quantize(&x, &(qnt_encoding){.type = type}, &(float){1}, 0, 1, (char[64]){0}, 0);
        }
        int main(void) {
            return qnt_self_test() || quantize_to(QNT_INT16) || quantize_to(QNT_INT4) != QNT_ERROR_TYPE ||
                   quantize_to(QNT_FLOAT8_E5M2) != QNT_ERROR_TYPE || quantize_to(QNT_Q8_0) != QNT_ERROR_TYPE;
        }""")
    run("cc", *WARNINGS, folder / "quantkern.c", folder / "main.c", "-o", folder / "program")
    run(folder / "program")
    assert not matching(defined_symbols(run, folder / "program"), "qnt_dequantize_*_scalar")


def build_drop_in(run, folder, *flags):
    run("gcc", *flags, *WARNINGS, "-c", "quantkern.c", cwd=folder)
    for source, program in [("examples/drop_in.c", "example"), ("tests/consumers/self_test.c", "self_test")]:
        run("gcc", f"-I{folder}", source, folder / "quantkern.o", "-lm", "-o", folder / program)
    assert run(folder / "example") == EXAMPLE_OUTPUT["drop_in.c"]


@slow
@on_x86
def test_one_function_is_small_and_has_every_tier(run, quantkern, amalgamate):
    folder = amalgamate("--only", "qnt_quantize_f32_i8")
    build_drop_in(run, folder, "-O2")
    assert run(folder / "self_test").startswith(json.loads(quantkern("cpu", "--json").stdout)["isa"] + ": ")
    assert set(re.findall(r"qnt_(\w+)_avx2\n", run("nm", folder / "quantkern.o"))) == {
        "table",
        "quantize_f32_i8",
    }
    assert int(run("size", folder / "quantkern.o").splitlines()[1].split()[0]) < 100_000


@on_x86
def test_tiers_that_are_left_out_are_refused(run, amalgamate):
    folder = amalgamate("--only", "qnt_quantize_f32_i8", "--tiers", "sse4,neondot")
    assert listed(folder, "Tiers") == ["scalar", "sse4", "neon", "neondot"]
    build_drop_in(run, folder)
    assert run(folder / "self_test").startswith("sse4: ")
    assert "cannot run that tier" in run(folder / "example", env={"QUANTKERN_ISA": "avx2"}, status=1)


def test_a_tier_brings_only_those_whose_kernels_it_runs():
    assert choice.choose(set(), {"avx512vnni"}).tiers == ["scalar", "avx512", "avx512vnni"]


def test_a_function_comes_with_the_others_of_its_handle():
    chosen = choice.choose({"qnt_gemm_u8_i32"}, set())
    assert {"qnt_weights_pack_i8", "qnt_weights_size", "qnt_weights_free"} <= chosen.functions
    assert "qnt_layer_create" not in chosen.functions
    assert "quantize_f32_q4_K" not in chosen.kernels


def test_a_family_beside_a_function_of_every_type_takes_every_type():
    assert "unpack_i4" not in choice.choose({"dequantize", "qnt_quantize_f32_i8"}, set()).kernels
    assert "unpack_i4" in choice.choose({"dequantize", "qnt_quantize"}, set()).kernels


def lone_object(run, folder, functions):
    """Holds a whole build for these functions, and shows only them."""
    name = min(functions)
    for file, text in assemble.assemble(choice.choose({name}, {"scalar"}), "").items():
        (folder / file).write_text(text)
    (folder / "main.c").write_text("int qnt_self_test(void); int main(void) { return qnt_self_test(); }")
    run("cc", *WARNINGS, "-c", "quantkern.c", cwd=folder)
    run("cc", "main.c", "quantkern.o", "-lm", cwd=folder)
    run(folder / "a.out")
    run("objcopy", *(f"-G{function}" for function in functions), "quantkern.o", f"{name}.o", cwd=folder)
    assert defined_symbols(run, folder / f"{name}.o") == functions
    return folder / f"{name}.o"


def test_every_kernel_is_traced_to_a_function(quantkern):
    listed_kernels = {kernel["name"] for kernel in json.loads(quantkern("list", "--json").stdout)["kernels"]}
    assert set().union(*map(choice.kernels_for, api.FUNCTIONS)) == listed_kernels


@release
def test_each_function_stands_alone(run, build, tmp_path):
    """The unit tests, with each function replaced by a build of it alone. A missing kernel crashes them."""
    functions = set(api.FUNCTIONS) - api.matching(families.ALWAYS.split())
    groups = {frozenset(api.with_handles({name})) for name in functions}
    # These builds are scalar, and the tests must be told so: some look at how a tier packs its weights.
    groups.add(frozenset({"qnt_isa", "qnt_set_isa", "qnt_supported_isa"}))
    objects = [lone_object(run, tmp_path, group) for group in groups]
    targets = r"tests/unit/(?:affine|calibrate|layers|lowbit|mnn|range)_\w+(?=: c\w*_LINKER)"
    programs = re.findall(targets, run("ninja", "-C", build, "-t", "targets", "all"))
    assert len(programs) > 10
    for program in programs:
        linker, *words = shlex.split(run("ninja", "-C", build, "-t", "commands", "-s", program))
        words[words.index("-o") + 1] = tmp_path / "unit"
        run(linker, *objects, "-Wl,--allow-multiple-definition", *words, cwd=build)
        run(tmp_path / "unit")


def test_it_leaves_nothing_in_the_checkout(run, root, tmp_path):
    copy = tmp_path / "checkout"
    for folder in ["base", "dispatch", "include", "kernels", "quant", "scripts"]:
        shutil.copytree(root / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(root / "LICENSE", copy)
    before = set(copy.rglob("*"))
    options = ["--only", "qnt_version", "-o", tmp_path / "out"]
    run("scripts/amalgamate", *options, cwd=copy, env={"PYTHONDONTWRITEBYTECODE": ""})
    assert set(copy.rglob("*")) == before


@slow
def test_two_prefixed_copies_live_in_one_program(run, amalgamate, tmp_path):
    objects = []
    for prefix in ["one_", "two_"]:
        folder = amalgamate("--prefix", prefix, *(["--only", "params,quantize"] if prefix == "two_" else []))
        run("cc", *WARNINGS, "-c", folder / "quantkern.c", "-o", folder / "library.o")
        symbols = defined_symbols(run, folder / "library.o")
        assert prefix + "qnt_quantize" in symbols
        assert all(name.startswith(prefix) for name in symbols)
        run("cc", f"-I{folder}", f"-Dmain={prefix}main", "-c", "examples/quantize.c", "-o", folder / "user.o")
        objects += [folder / "library.o", folder / "user.o"]
    (tmp_path / "main.c").write_text(
        "int one_main(void), two_main(void); int main(void) { return one_main() || two_main(); }"
    )
    run("cc", tmp_path / "main.c", *objects, "-o", tmp_path / "program")
    assert run(tmp_path / "program") == 2 * EXAMPLE_OUTPUT["quantize.c"]


def test_both_files_carry_version_and_licence(quantkern, root, whole):
    for name in ["quantkern.c", "quantkern.h"]:
        banner = (whole / name).read_text().split("*/")[0]
        assert quantkern("--version").stdout.strip() in banner
        assert all(line in banner for line in (root / "LICENSE").read_text().splitlines())
    assert set(re.findall(r'#include "(.*)"', (whole / "quantkern.c").read_text())) == {"quantkern.h"}
    assert "simde/" not in (whole / "quantkern.c").read_text()


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--only", "quantise", "Did you mean quantize?"),
        ("--only", "quantize,qnt_quantize_f32_int8", "Did you mean qnt_quantize_f32_i8?"),
        ("--only", "minmax_f32", "Did you mean qnt_minmax_f32?"),
        ("--only", "", "the families are"),
        ("--tiers", "AVX2", "Did you mean avx2?"),
        ("--tiers", "mips", "The tiers are scalar, "),
        ("--prefix", "a-b", "must be a letter"),
    ],
)
def test_a_bad_option_writes_nothing(run, tmp_path, option, value, cause):
    assert cause in run("scripts/amalgamate", option, value, "-o", tmp_path / "out", status=2)
    assert not (tmp_path / "out").exists()
