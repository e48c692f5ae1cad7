"""The library as WebAssembly under Node.js: from Meson and from the single file, with SIMD and without."""

import re

import pytest
from consumers import EXAMPLE_OUTPUT, WARNINGS, digest_program
from harness import passes

pytestmark = [pytest.mark.slow, pytest.mark.unsanitized]

CLANG = ["clang", "--target=wasm32-wasi"]
STACK = "-Wl,-z,stack-size=1048576"


@pytest.fixture
def link(run, tmp_path):
    def link(source, *library):
        run(*CLANG, "-O2", *WARNINGS, STACK, source, *library, "-o", tmp_path / "program.wasm")
        return tmp_path / "program.wasm"

    return link


@pytest.fixture(scope="module")
def single(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("single")
    run("scripts/amalgamate", "-o", folder)
    return folder


def check_dispatch(run, program, tiers):
    """`program` is consumers/self_test.c, and `tiers` those that it should have, with the best last."""

    def self_test(tier, status=0):
        return run("scripts/wasm", program, env={"QUANTKERN_ISA": tier}, status=status)

    assert self_test("").startswith(f"{tiers[-1]}: ")
    for tier in ["scalar", "wasm128", "sse4", "neon"]:
        if tier in tiers:
            assert self_test(tier).startswith(f"{tier}: ")
        else:
            assert self_test(tier, status=1).startswith("none: ")
    # A module lists the features that its code uses.
    assert (b"+\x07simd128" in program.read_bytes()) == ("wasm128" in tiers)


def test_every_kernel_matches_scalar_and_its_digest(run, quantkern):
    output = run("scripts/wasm", "verify")
    assert "isa: wasm128\n" in output
    assert passes(output) == passes(quantkern("verify", "--isa", "scalar").stdout)


def test_verify_takes_patterns(run):
    assert passes(run("scripts/wasm", "verify", "linear", "quantize_f32_?8")) == 3
    assert "no kernel" in run("scripts/wasm", "verify", "nothing", status=2)


def test_the_benchmark_gives_a_table(run):
    rows = re.findall(r"^\| (.*?),.*(?: \| \d+\.\d+){3} \|$", run("scripts/wasm", "bench", 1), re.MULTILINE)
    assert rows == ["float32 to int8", "int8 GEMM", "q4_0 linear", "q4_0 linear"]
    assert "number of turns" in run("scripts/wasm", "bench", 0, status=2)


def test_the_installed_library_serves_the_examples(run, variant, link, tmp_path):
    run("meson", "install", "-C", variant("wasm"), "--no-rebuild", "--destdir", tmp_path)
    library = [f"-I{next(tmp_path.rglob('include'))}", next(tmp_path.rglob("libquantkern.a"))]
    check_dispatch(run, link("tests/consumers/self_test.c", *library), ["scalar", "wasm128"])
    for name in ["quantize.c", "calibrate.c", "linear.c"]:
        assert run("scripts/wasm", link(f"examples/{name}", *library)) == EXAMPLE_OUTPUT[name]


def test_meson_without_simd(run, link, tmp_path):
    options = ["--cross-file", "tests/toolchains/wasm.ini", "-Dc_args=", "-Doptimization=0", "-Dwerror=true"]
    run("meson", "setup", tmp_path / "build", *options)
    run("ninja", "-C", tmp_path / "build")
    program = link("tests/consumers/self_test.c", "-Iinclude", tmp_path / "build/libquantkern.a")
    check_dispatch(run, program, ["scalar"])


@pytest.mark.parametrize(("flags", "tiers"), [([], ["scalar"]), (["-msimd128"], ["scalar", "wasm128"])])
def test_the_single_file(run, root, single, link, tmp_path, flags, tiers):
    library = tmp_path / "quantkern.o"
    run(*CLANG, "-O2", *flags, *WARNINGS, "-c", single / "quantkern.c", "-o", library)
    check_dispatch(run, link("tests/consumers/self_test.c", f"-I{single}", library), tiers)
    if flags:
        digests = digest_program(run, root, " ".join(CLANG), library, tmp_path, [STACK])
        assert passes(run("scripts/wasm", digests.rename(tmp_path / "digests.wasm")))


def test_relaxed_simd_is_refused(run, single):
    command = [*CLANG, "-msimd128", "-mrelaxed-simd", "-E", "-o", "/dev/null", single / "quantkern.c"]
    assert "add -mno-relaxed-simd" in run(*command, status=1)
    run(*command, "-mno-relaxed-simd")
