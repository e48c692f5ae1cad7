"""Each way to install the package, into an environment outside the checkout. Each compiles the library."""

import re
import shutil
import sys
import zipfile

import pytest

PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check")
QUICK_START_OUTPUT = "int8 (64,) 0.016\n(64,) 0.998\n-2.58 2.58\n"


def test_the_manual_shows_the_example_and_its_output(run, root, build):
    example, manual = root / "examples/quick_start.py", (root / "docs/python.md").read_text()
    assert run(sys.executable, example, env={"PYTHONPATH": str(build / "python")}) == QUICK_START_OUTPUT
    assert example.read_text() in manual and QUICK_START_OUTPUT in manual


@pytest.mark.slow
def test_a_build_goes_on_without_pythons_headers(run, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sysconfig\n"
        "paths = sysconfig.get_paths\n"
        f"sysconfig.get_paths = lambda *a, **k: paths(*a, **k) | {{'include': {str(tmp_path)!r}}}\n"
    )
    setup, env = ("meson", "setup", "-Dcli=disabled"), {"PYTHONPATH": str(tmp_path)}
    assert "the Python package is left out" in run(*setup, tmp_path / "auto", env=env)
    assert "python3-dev" in run(*setup, tmp_path / "asked", "-Dpython=enabled", env=env, status=1)


@pytest.fixture
def python(run, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    return tmp_path / "venv/bin/python"


@pytest.fixture
def install_and_use(run, root, python, tmp_path):
    def check(source):
        run(*PIP, "--python", python, "install", "--no-compile", source)
        installed = run(*PIP, "--python", python, "freeze")
        assert re.findall(r"^\w+", installed, re.MULTILINE) == ["numpy", "quantkern"]
        example = shutil.copy(root / "examples/quick_start.py", tmp_path)
        assert run(python, "-I", example) == QUICK_START_OUTPUT
        (in_readme,) = re.findall(r"```python\n(.*?)```", (root / "README.md").read_text(), re.DOTALL)
        assert run(python, "-I", "-c", in_readme) == "int8 (3, 64)\n"
        where = run(python, "-I", "-c", "import quantkern; quantkern.self_test(); print(quantkern.__file__)")
        assert where.startswith(str(tmp_path / "venv"))

    return check


@pytest.mark.slow
def test_from_a_built_file(run, root, install_and_use, tmp_path):
    """Unoptimised, which is far quicker to compile, and with none of the command's libraries in sight."""
    options = ["--no-deps", "-w", tmp_path, "--config-settings=setup-args=-Doptimization=0"]
    run(*PIP, "wheel", *options, root, env={"PKG_CONFIG_LIBDIR": str(tmp_path)})
    (wheel,) = tmp_path.glob("quantkern-*-abi3-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packaged = {name for name in archive.namelist() if ".dist-info/" not in name and name[-1] != "/"}
        extension = archive.extract("quantkern/_native.abi3.so", tmp_path / "unpacked")
    sources = [path for path in (root / "python/quantkern").glob("*.*") if path.name != "meson.build"]
    assert packaged == {"quantkern/_native.abi3.so", *(f"quantkern/{path.name}" for path in sources)}
    assert run("nm", "-D", "--defined-only", "--format=just-symbols", extension) == "PyInit__native\n"
    install_and_use(wheel)


@pytest.mark.release
def test_from_the_source_archive(run, root, install_and_use, tmp_path):
    """The archive, like the next test's clone, holds the last commit."""
    run(*PIP, "install", "--no-compile", "--target", tmp_path / "tools", "build")
    # -P, or the checkout's build folder could pass for that module.
    run(
        sys.executable,
        "-P",
        "-m",
        "build",
        "--sdist",
        "-o",
        tmp_path,
        root,
        env={"PYTHONPATH": str(tmp_path / "tools")},
    )
    install_and_use(*tmp_path.glob("quantkern-*.tar.gz"))


@pytest.mark.release
def test_from_a_git_url(run, root, install_and_use):
    install_and_use(f"git+{root.as_uri()}@{run('git', 'rev-parse', 'HEAD').strip()}")
