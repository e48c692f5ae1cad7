"""What the tests of the single file and of the installed library share."""

EXAMPLE_OUTPUT = {
    "quantize.c": "scale 0.5: -2 0 2\nscale 0.0079: -127 32 95\nscale 0.3150: 32 64 -127\n",
    "drop_in.c": "-2 0 2 127\n",
    "calibrate.c": "codes cover +-2.000\n",
    "layer.c": "0 2 4 6 -> 0 0 3 7\n",
    "linear.c": "y[0][0] is 0.21, and 0.23 with float weights\n"
    "alone, the first row has 64 of its 64 outputs the same\n",
    "from_cpp.cc": "1000 * 255 * -128 = -32640000\n",
}
WARNINGS = ["-Wall", "-Wextra", "-Werror"]


def defined_symbols(run, *arguments):
    lines = run("nm", "--defined-only", "--extern-only", *arguments).splitlines()
    return {line.split()[2] for line in lines if len(line.split()) == 3}


def digest_program(run, root, compiler, library, folder, linking=()):
    """Links tests/consumers/digests.c and the kernels' cases with a build of the library."""
    sources = [root / "tests/consumers/digests.c"]
    sources += [root / f"verify/{name}.c" for name in ["catalog", "inputs", "trial"]]
    sources += root.glob("verify/cases/*.c")
    # A cross compiler may see this header, but not the host's others.
    (folder / "xxhash.h").symlink_to("/usr/include/xxhash.h")
    includes = [f"-I{root}", f"-I{root}/include", f"-I{folder}"]
    flags = ["-Og", "-ffp-contract=off", *includes, *linking]
    run(*compiler.split(), *flags, *sources, library, "-lm", "-o", folder / "digests.exe")
    return folder / "digests.exe"
