"""The library as other build systems meet it: installed, as a subproject, and from the source archive."""

import json
import re
import shutil

import pytest
from consumers import EXAMPLE_OUTPUT, WARNINGS, defined_symbols, digest_program
from harness import on_x86, passes

pytestmark = pytest.mark.unsanitized


@pytest.fixture(scope="session")
def prefix(run, build, tmp_path_factory):
    """Installed in one place and then moved, since the packages must not depend on where they are."""
    folder = tmp_path_factory.mktemp("installed")
    run("meson", "install", "-C", build, "--no-rebuild", "--destdir", folder / "staged")
    (header,) = folder.glob("staged/**/include/quantkern.h")
    return header.parents[1].rename(folder / "prefix")


@pytest.fixture(scope="session")
def libdir(prefix):
    return next(prefix.glob("**/libquantkern.so")).parent


def build_with_pkg_config(run, prefix, source, program, *extra):
    (package,) = prefix.glob("**/quantkern.pc")
    flags = run("pkg-config", f"--define-variable=prefix={prefix}", "--cflags", "--libs", package).split()
    compiler = ["c++", "-std=c++11"] if source.endswith(".cc") else ["cc", "-std=c11"]
    run(
        *compiler,
        *WARNINGS,
        source,
        *flags,
        f"-Wl,-rpath,{package.parents[1]}",
        "-pthread",
        *extra,
        "-o",
        program,
    )
    return program


@pytest.mark.parametrize("name", EXAMPLE_OUTPUT)
def test_examples_build_with_pkg_config(run, prefix, tmp_path, name):
    assert (
        run(build_with_pkg_config(run, prefix, f"examples/{name}", tmp_path / "program"))
        == EXAMPLE_OUTPUT[name]
    )


@pytest.mark.parametrize(("name", "status"), [("layer.c", 0), ("quantize.c", 0), ("calibrate.c", -6)])
def test_only_calibration_touches_the_heap(run, prefix, libdir, tmp_path, name, status):
    wraps = "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc"
    sources = [f"examples/{name}", "tests/consumers/no_heap.c", libdir / "libquantkern.a"]
    run("cc", f"-I{prefix}/include", *sources, wraps, "-pthread", "-lm", "-o", tmp_path / "program")
    assert run(tmp_path / "program", status=status) == (EXAMPLE_OUTPUT[name] if status == 0 else "")


def test_the_manuals_are_installed(prefix):
    for path in [
        "man/man1/quantkern.1",
        "bash-completion/completions/quantkern",
        "zsh/site-functions/_quantkern",
    ]:
        assert "calibrate" in (prefix / "share" / path).read_text()


@on_x86
def test_self_test_notices_changed_float_controls(run, prefix, tmp_path):
    program = build_with_pkg_config(run, prefix, "tests/consumers/self_test.c", tmp_path / "program", "-lm")
    assert run(program, env={"QUANTKERN_ISA": "scalar"}).startswith("scalar: ")
    for control in ["flush-to-zero", "denormals-are-zero", "upward", "toward-zero"]:
        assert "flush" in run(program, control, status=1)


def test_the_libraries_export_the_api_and_need_only_libc(run, prefix, libdir):
    headers = "".join(path.read_text() for path in prefix.glob("include/quantkern/*.h"))
    declared = set(re.findall(r"^QNT_API [^(]*?(\w+)\(", headers, re.MULTILINE))
    assert defined_symbols(run, "--dynamic", libdir / "libquantkern.so") == declared
    assert all(name.startswith("qnt_") for name in defined_symbols(run, libdir / "libquantkern.a"))
    dynamic = run("readelf", "--dynamic", libdir / "libquantkern.so")
    assert "[libquantkern.so.0]" in dynamic
    assert all(re.match(r"lib[cm]\.|ld-", name) for name in re.findall(r"NEEDED.*\[(.*)\]", dynamic))


@pytest.mark.parametrize(
    "compiler", ["gcc -xc -std=c11", "clang -xc -std=c11", "g++ -xc++ -std=c++11", "clang++ -xc++ -std=c++20"]
)
def test_each_header_compiles_alone(run, prefix, compiler):
    headers = list(prefix.glob("include/**/*.h"))
    assert len(headers) > 10
    run(*compiler.split(), *WARNINGS, "-pedantic", "-fsyntax-only", *headers)


@pytest.mark.slow
@pytest.mark.parametrize("through_link", [False, True])
def test_cmake_package(run, root, prefix, tmp_path, through_link):
    if through_link:  # as /lib leads to /usr/lib
        (tmp_path / "top").mkdir()
        for folder in prefix.glob("lib*"):
            (tmp_path / "top" / folder.name).symlink_to(folder)
        prefix = tmp_path / "top"
    shutil.copy(root / "tests/consumers/cmake/CMakeLists.txt", tmp_path)
    shutil.copy(root / "examples/quantize.c", tmp_path)
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path / "build")
    for program in ["with_shared", "with_static"]:
        assert run(tmp_path / "build" / program) == EXAMPLE_OUTPUT["quantize.c"]


@pytest.fixture
def parent_build(run, root, tmp_path):
    """Like the source archive, the subproject is the last commit and not the working tree."""
    shutil.copy(root / "tests/consumers/meson/meson.build", tmp_path)
    shutil.copy(root / "examples/quantize.c", tmp_path)
    (tmp_path / "subprojects").mkdir()
    wrap = f"[wrap-git]\nurl = {root.as_uri()}\nrevision = HEAD\n\n[provide]\ndependency_names = quantkern\n"
    (tmp_path / "subprojects/quantkern.wrap").write_text(wrap)
    run("meson", "setup", "--force-fallback-for=quantkern", tmp_path / "build", tmp_path)
    return tmp_path / "build"


@pytest.mark.slow
def test_a_subproject_builds_only_the_library(run, parent_build):
    targets = json.loads(run("meson", "introspect", "--targets", parent_build))
    assert [target["name"] for target in targets if target["type"] == "executable"] == ["consumer"]
    run("ninja", "-C", parent_build, "consumer.p/quantize.c.o")


@pytest.mark.release
def test_subproject_from_git(run, parent_build):
    run("meson", "compile", "-C", parent_build)
    assert run(parent_build / "consumer") == EXAMPLE_OUTPUT["quantize.c"]


@pytest.mark.slow
def test_install_from_the_source_archive(run, build, tmp_path):
    run("meson", "dist", "-C", build, "--no-tests", "--allow-dirty", "--formats", "gztar")
    (archive,) = build.glob("meson-dist/*.tar.gz")
    run("tar", "-xf", archive, "-C", tmp_path, "--strip-components=1")
    prefix = tmp_path / "prefix"
    run(
        "meson",
        "setup",
        f"--prefix={prefix}",
        "-Dwerror=true",  # as in CI's own build, whose objects ccache then reuses
        "-Dpeers=disabled",
        "-Dtests=disabled",
        tmp_path / "build",
        tmp_path,
    )
    run("meson", "install", "-C", tmp_path / "build")
    shutil.rmtree(tmp_path / "build")
    assert passes(run(prefix / "bin/quantkern", "verify", "--filter", "dequantize"))
    assert "dequantize_i8_f32" in run(
        prefix / "bin/quantkern", "bench", "--quick", "--filter", "dequantize_i8_f32"
    )
    program = build_with_pkg_config(run, prefix, "examples/quantize.c", tmp_path / "program")
    assert run(program) == EXAMPLE_OUTPUT["quantize.c"]


@pytest.mark.release
@on_x86
def test_windows_dll(run, root, tmp_path):
    run("meson", "setup", "--cross-file", "tests/toolchains/windows.ini", tmp_path)
    run("meson", "compile", "-C", tmp_path)
    wine = {"WINEPREFIX": str(root / ".cache/wine"), "WINEDEBUG": "-all"}
    for source in ["tests/consumers/self_test.c", "examples/quantize.c"]:
        run(
            "x86_64-w64-mingw32-gcc",
            "-Iinclude",
            source,
            tmp_path / "libquantkern.dll.a",
            "-o",
            tmp_path / "program.exe",
        )
        output = run("wine", tmp_path / "program.exe", env=wine)
    assert output.endswith(EXAMPLE_OUTPUT["quantize.c"])
    program = digest_program(run, root, "x86_64-w64-mingw32-gcc", tmp_path / "libquantkern.a", tmp_path)
    assert passes(run("wine", program, env=wine))
