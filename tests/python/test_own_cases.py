"""bench and compare on libraries that declare their own cases."""

import itertools
import json
from xml.etree import ElementTree

import pytest

LOOSE = ["--quick", "--threshold", "100"]
EXAMPLE_ROWS = ["rms_norm/own/4096", "rms_norm/own/65536", "silu/own/4096"]


@pytest.fixture(scope="module")
def library(run, tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("own"), itertools.count()

    def make(*flags, source="tests/python/mock_cases.c", compiler="cc"):
        path = folder / f"{next(numbers)}.so"
        run(*compiler.split(), "-shared", "-fPIC", "-Iinclude", source, *flags, "-lm", "-o", path)
        return path

    return make


@pytest.fixture(scope="module")
def plain(library):
    return library()


def test_the_example_gives_the_same_bits_as_c_and_as_cpp(quantkern, library, tmp_path):
    strict = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-fvisibility=hidden"]
    c = library(*strict, source="examples/own_kernels.c")
    cpp = library(*strict, source="examples/own_kernels.c", compiler="c++ -std=c++11 -x c++")
    result = json.loads(quantkern("compare", c, cpp, *LOOSE, "--json").stdout)
    assert [case["name"] for case in result["cases"] if "ratio" in case] == EXAMPLE_ROWS
    assert quantkern("bench", cpp, "--list").stdout.split() == EXAMPLE_ROWS

    files = [tmp_path / "c.json", tmp_path / "cpp.json"]
    for path, file in zip([c, cpp], files, strict=True):
        assert "silu" in quantkern("bench", path, "--quick", "--filter", "silu", "-o", file).stdout
    assert "0 with changed bits" in quantkern("compare", *files, "--threshold", "10000").stdout


def test_each_kind_of_change_gets_its_verdict(quantkern, library, plain, tmp_path):
    report = tmp_path / "report.xml"
    done = quantkern("compare", plain, library("-DCHANGED"), *LOOSE, "--json", "--junit", report, status=1)
    result = json.loads(done.stdout)
    cases = {case["name"].replace("/own", ""): case for case in result["cases"]}
    codes = cases.pop("codes/8")
    assert [codes[key] for key in ["changed_outputs", "outputs", "largest_change_steps"]] == [2, 8, 2]
    assert result["counts"]["bits changed"] == 1
    assert cases.pop("naps/8")["verdict"] in ("slower", "inconclusive")  # a busy machine wakes it late
    assert {name: case["verdict"] for name, case in cases.items()} == {
        "declines/8": "in neither",
        "crashes/8": "broken",
        "resized/8": "only in old",
        "resized/16": "only in new",
    }
    suite = ElementTree.parse(report).find("testsuite")
    failures = {test.get("name"): test[0].get("message") for test in suite if test[0].tag == "failure"}
    assert "2 of 8 outputs, by up to 2" in failures["codes/own/8"]
    assert set(failures) - {"naps/own/8"} == {"codes/own/8", "crashes/own/8", "resized/own/8"}
    assert (suite.get("tests"), suite.get("failures")) == ("6", str(len(failures)))


def test_bench_skips_a_case_that_declines(quantkern, plain):
    results = json.loads(
        quantkern("bench", plain, "--quick", "--json", "--filter", "*des", "--filter", "decl*").stdout
    )
    assert [row["name"] for row in results["benchmarks"]] == ["codes/own/8"]


@pytest.mark.parametrize(
    ("ending", "cause"), [("raise(SIGSEGV)", "Segmentation"), ("exit(0)", "ended the process")]
)
def test_bench_names_a_case_that_dies_and_times_the_rest(quantkern, library, ending, cause):
    path = library("-DCHANGED", f"-DENDING={ending}")
    done = quantkern("bench", path, "--quick", "--json", "--filter", "c*", status=1)
    assert "crashes/own/8: " in done.stderr and cause in done.stderr
    assert [row["name"] for row in json.loads(done.stdout)["benchmarks"]] == ["codes/own/8"]


def test_what_a_case_prints_stays_out_of_the_results(quantkern, library):
    path = library("-DCHANGED", "-DENDING=usleep(2000)")
    done = quantkern("bench", path, "--quick", "--json", "--filter", "crashes")
    assert "last words" in done.stderr
    assert len(json.loads(done.stdout)["benchmarks"]) == 1


def test_names_stay_text(quantkern, library, tmp_path):
    path = library(r'-DNAME="</a>|%s&\033[2J\377\357\277\277"')
    pair = [path, path, *LOOSE, "--filter", "<*"]
    for output in [
        quantkern("compare", *pair, "--junit", tmp_path / "report.xml"),
        quantkern("bench", path, "--list"),
        quantkern("bench", path, "--quick", "--filter", "<*", "-o", tmp_path / "results.json"),
        quantkern("compare", tmp_path / "results.json", tmp_path / "results.json"),
    ]:
        assert "<_a>|%s&\\x1b[2J_" in output.stdout.replace("x1B", "x1b")
    name = ElementTree.parse(tmp_path / "report.xml").find(".//testcase").get("name")
    assert name == "<_a>|%s&\ufffd[2J_\ufffd/own/8"
    assert r"\<\_a\>\|%s\&" in quantkern("compare", *pair, "--markdown").stdout


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("-DVERSION=2", "version 2, which is newer"),
        ("-DNAME=0", "case 1 needs a name"),
        (f'-DNAME="{"x" * 81}"', "1 to 80 bytes"),
        ('-DNAME="naps"', "two cases are named 'naps'"),
    ],
)
def test_bad_lists_are_refused(quantkern, library, plain, flag, cause):
    path = library(flag)
    for command in [["compare", plain, path], ["bench", path]]:
        message = quantkern(*command, status=2).stderr
        assert path.name in message
        assert cause in message


def test_outputs_of_another_type_are_named(quantkern, library, plain):
    done = quantkern("compare", plain, library("-DTYPE=QNT_INT8"), *LOOSE, "--filter", "codes", status=1)
    assert "another type or size" in done.stdout


def test_a_request_that_cannot_be_met_breaks_the_case(quantkern, library, plain):
    done = quantkern("compare", plain, library("-DTYPE=999"), *LOOSE, "--filter", "codes", status=1)
    assert "broken (new: the set-up asks for an unknown type)" in done.stdout


def test_what_does_not_fit_a_users_library_is_refused(quantkern, build, plain):
    for command, cause in [
        (["compare", plain, build / "libquantkern.so"], "declares its own cases"),
        (["compare", plain, plain, "--isa", "scalar"], "--isa is for quantkern's cases"),
        (["compare", plain, plain, "--filter", "typo"], "no case matches 'typo'"),
        (["bench", plain, "--peers"], "for quantkern's cases"),
        (["bench", plain, "-o", plain], "--force"),
        (["bench", build / "libquantkern.so"], "is a build of libquantkern"),
        (["bench", __file__], "not a shared library"),
    ]:
        assert cause in quantkern(*command, status=2).stderr


def test_a_library_that_both_builds_share_is_named(quantkern, library):
    shared = library(source="examples/own_kernels.c")
    path = library("-Wl,--no-as-needed", shared)
    assert f"needs {shared}" in quantkern("compare", path, path, *LOOSE, "--filter", "codes").stderr
