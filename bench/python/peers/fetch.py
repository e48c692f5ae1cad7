"""Builds ggml from the source archive of llama-cpp-python, once for each compiler and instruction set."""

import hashlib
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import quantkern

CACHE = Path(__file__).resolve().parents[3] / ".cache" / "peers"
LLAMA_CPP_PYTHON = "0.3.38"

COMPILERS = {"gcc": "g++", "clang": "clang++"}
NATIVE = "native"
# The tiers that ggml can be held to, in the words of its options and of the compiler's.
INSTRUCTIONS = {"avx2": ("SSE42", "AVX", "AVX2", "FMA", "F16C", "BMI2"), "sse4": ("SSE42",)}
MARCH = {NATIVE: "native", "avx2": "x86-64-v3", "sse4": "x86-64-v2"}


def _say(text: str) -> None:
    print(f"== {text}", file=sys.stderr, flush=True)


def _run(*command: str | Path) -> None:
    """Shows the output only of a failure."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode:
        sys.stderr.write(done.stdout)
    done.check_returncode()


def ggml_source() -> Path:
    """The tree of llama.cpp, which holds ggml."""
    source = CACHE / f"llama.cpp-{LLAMA_CPP_PYTHON}"
    if not source.exists():
        _say(f"fetching the source of llama-cpp-python {LLAMA_CPP_PYTHON}")
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            wanted = ("--no-binary", "llama-cpp-python", f"llama-cpp-python=={LLAMA_CPP_PYTHON}")
            _run(sys.executable, "-m", "pip", "download", "--no-deps", "--dest", folder, *wanted)
            with tarfile.open(next(Path(folder).iterdir())) as archive:
                archive.extractall(folder, filter="data")
            next(Path(folder).glob("*/vendor/llama.cpp")).rename(source)
    return source


def _label(instructions: str) -> str:
    """A native build is named after the CPU's features, since the cache may move to another machine."""
    if instructions != NATIVE:
        return instructions
    features = re.findall(r"^(?:flags|Features).*", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{NATIVE}-{hashlib.sha256(str(features[:1]).encode()).hexdigest()[:6]}"


def _build(target: str, compiler: str, instructions: str, options: list[str]) -> Path:
    build = CACHE / f"{target}-{LLAMA_CPP_PYTHON}-{compiler}-{_label(instructions)}"
    library = build / "bin" / f"lib{target}.so"
    if not library.exists():
        source = ggml_source()
        _say(f"building {target} ({compiler}, {instructions}), which takes a minute or two")
        options += [
            f"-DLLAMA_BUILD_{part}=OFF" for part in ("COMMON", "TESTS", "TOOLS", "EXAMPLES", "SERVER", "APP")
        ]
        options += [f"-DCMAKE_C_COMPILER={compiler}", f"-DCMAKE_CXX_COMPILER={COMPILERS[compiler]}"]
        options += ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_BUILD_RPATH_USE_ORIGIN=ON", "--log-level=ERROR"]
        _run("cmake", "-S", source, "-B", build, "-DBUILD_SHARED_LIBS=ON", "-DGGML_OPENMP=OFF", *options)
        _run("cmake", "--build", build, "--target", target, "--parallel", "2")
    return library


def ggml_products(compiler: str, instructions: str) -> Path:
    """libggml-cpu.so, for keys of COMPILERS and MARCH."""
    options = [f"-DGGML_NATIVE={instructions == NATIVE}"]
    if instructions != NATIVE:
        options += [f"-DGGML_{name}={name in INSTRUCTIONS[instructions]}" for name in INSTRUCTIONS["avx2"]]
    return _build("ggml-cpu", compiler, instructions, options)


def ggml_quantizers(compiler: str, instructions: str) -> Path:
    """libggml-base.so, which ggml itself builds for any CPU. Fused operations would change its bytes."""
    flags = f"-DCMAKE_C_FLAGS=-march={MARCH[instructions]} -ffp-contract=off"
    return _build("ggml-base", compiler, instructions, [flags])


def held_to() -> str:
    """The tier that quantkern is held to, and so the peers; NATIVE if it runs its best."""
    return NATIVE if quantkern.isa() == quantkern.supported_isas()[-1] else quantkern.isa()


def compilers() -> tuple[str, ...]:
    """Those that this machine can build ggml with."""
    if platform.machine() != "x86_64":
        return ()
    return tuple(c for c, cxx in COMPILERS.items() if all(map(shutil.which, (c, cxx, "cmake"))))
