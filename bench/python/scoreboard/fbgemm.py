"""Builds the peer module for FBGEMM, which is only to be had inside PyTorch."""

import os
import platform
import shlex
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "peers" / "fbgemm" / "module.cc"
# Importing it would take seconds.
DESCRIBE_TORCH = (
    "from importlib import metadata, util; "
    "print(util.find_spec('torch').submodule_search_locations[0]); print(metadata.version('torch'))"
)


def build_module(torch_python: Path, folder: Path, held: bool) -> dict[str, str]:
    """Returns the environment in which `quantkern bench` finds the module, or nothing without FBGEMM."""
    described = subprocess.run(
        [torch_python, "-c", DESCRIBE_TORCH], stdout=subprocess.PIPE, text=True, check=True
    )
    package, version = described.stdout.splitlines()
    headers = Path(package, "include")
    library = Path(package, "lib", "libtorch_cpu.so").resolve()
    if platform.machine() != "x86_64" or not (headers / "fbgemm").is_dir():
        return {}
    folder.mkdir(exist_ok=True)
    root = SOURCE.parents[3]
    command = [*shlex.split(os.environ.get("CXX", "c++")), "-std=c++20", "-shared", "-fPIC", str(SOURCE)]
    # Its dequantize is a loop in a header, and gets the flags that suit it best.
    command += ["-O3", "-DNDEBUG", "-march=x86-64-v3" if held else "-march=native"]
    command += [f'-DFBGEMM_VERSION="of PyTorch {version}"']
    command += [f"-I{root}", f"-I{root / 'include'}", "-isystem", str(headers)]
    command += [str(library), f"-Wl,-rpath,{library.parent}", "-o", str(folder / "fbgemm.so")]
    subprocess.run(command, check=True)
    # conda's PyTorch needs its own, newer C++ library, and the command would load the system's first.
    runtime = library.with_name("libstdc++.so.6")
    return {"QUANTKERN_PEERS": str(folder)} | ({"LD_PRELOAD": str(runtime)} if runtime.exists() else {})
