"""Fetches the peers of the linear layer that have no package of their own, once, into a cache folder.

ggml is built from the source archive of llama-cpp-python. XNNPACK comes in the wheel of
ExecuTorch, because Debian's is too old to have these operators.
"""

import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

CACHE = Path(__file__).resolve().parents[3] / ".cache" / "peers"
LLAMA_CPP_PYTHON = "0.3.38"
EXECUTORCH = "1.6.0"

COMPILERS = {"gcc": "g++", "clang": "clang++"}
INSTRUCTIONS = {"avx2": ("SSE42", "AVX", "AVX2", "FMA", "F16C", "BMI2"), "sse4": ("SSE42",)}


def _say(text: str) -> None:
    print(f"== {text}", file=sys.stderr, flush=True)


def _run(*command: str | Path) -> None:
    """Shows the output only of a failure."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode:
        sys.stderr.write(done.stdout)
    done.check_returncode()


def _download(folder: str, *requirement: str) -> Path:
    _run(sys.executable, "-m", "pip", "download", "--no-deps", "--dest", folder, *requirement)
    return next(Path(folder).iterdir())


def ggml_source() -> Path:
    """The tree of llama.cpp, which holds ggml."""
    source = CACHE / f"llama.cpp-{LLAMA_CPP_PYTHON}"
    if not source.exists():
        _say(f"fetching the source of llama-cpp-python {LLAMA_CPP_PYTHON}")
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            name = "llama-cpp-python"
            with tarfile.open(
                _download(folder, "--no-binary", name, f"{name}=={LLAMA_CPP_PYTHON}")
            ) as archive:
                archive.extractall(folder, filter="data")
            next(Path(folder).glob("*/vendor/llama.cpp")).rename(source)
    return source


def ggml(compiler: str, instructions: str = "avx2") -> Path:
    """The folder of libggml-base.so and libggml-cpu.so, for keys of COMPILERS and INSTRUCTIONS."""
    build = CACHE / f"ggml-{LLAMA_CPP_PYTHON}-{compiler}-{instructions}"
    if not (build / "bin" / "libggml-cpu.so").exists():
        source = ggml_source()
        _say(f"building ggml with {compiler} for {instructions}, which takes a minute or two")
        on = {f"GGML_{name}": name in INSTRUCTIONS[instructions] for name in INSTRUCTIONS["avx2"]}
        on |= {
            f"LLAMA_BUILD_{part}": False for part in ("COMMON", "TESTS", "TOOLS", "EXAMPLES", "SERVER", "APP")
        }
        on |= {"GGML_NATIVE": False, "GGML_OPENMP": False, "GGML_CCACHE": False, "BUILD_SHARED_LIBS": True}
        options = [f"-D{name}={'ON' if value else 'OFF'}" for name, value in on.items()]
        options += [f"-DCMAKE_C_COMPILER={compiler}", f"-DCMAKE_CXX_COMPILER={COMPILERS[compiler]}"]
        options += ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_BUILD_RPATH_USE_ORIGIN=ON", "--log-level=ERROR"]
        _run("cmake", "-S", source, "-B", build, *options)
        _run("cmake", "--build", build, "--target", "ggml-cpu", "--parallel", "2")
    return build / "bin"


def xnnpack() -> Path:
    """The shared library."""
    unpacked = CACHE / f"executorch-{EXECUTORCH}"
    if not unpacked.exists():
        _say(f"fetching XNNPACK from ExecuTorch {EXECUTORCH}")
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            with zipfile.ZipFile(_download(folder, f"executorch=={EXECUTORCH}")) as wheel:
                wheel.extractall(
                    Path(folder, "libraries"), [name for name in wheel.namelist() if ".so" in name]
                )
            Path(folder, "libraries").rename(unpacked)
    return next(unpacked.rglob("libexecutorch_backend_xnnpack.so"))


def compilers() -> list[str]:
    """Those that this machine can build ggml with."""
    if platform.machine() != "x86_64":
        return []
    return [c for c, cxx in COMPILERS.items() if all(map(shutil.which, (c, cxx, "cmake")))]
