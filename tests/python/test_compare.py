"""quantkern compare, on mock libraries with gross faults and on edited results files."""

import json
import subprocess

import pytest

FAULTY, SOUND = "convert_f32_f16/scalar/4Ki", "convert_f32_bf16/scalar/4Ki"
BOTH = ["--quick", "--filter", FAULTY, "--filter", SOUND, "--threshold", "200"]


@pytest.fixture(scope="module")
def mocks(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mocks")
    source = root / "tests/python/mock_library.c"
    for fault in ["PLAIN", "SLOW", "WRONG", "CRASH", "LACKING", "MORE_TIERS"]:
        flags = ["-shared", "-fPIC", f"-I{root}/include", f"-D{fault}"]
        subprocess.run(["cc", *flags, source, "-o", folder / fault], check=True)
    return folder


def compare(quantkern, *args, status=0):
    result = json.loads(quantkern("compare", "--json", *args, status=status).stdout)
    assert result["passed"] == (status == 0)
    return {case["name"]: case for case in result["cases"]}


def verdicts(cases):
    return {name: case["verdict"] for name, case in cases.items()}


def test_only_the_slowed_kernel_is_blamed(quantkern, mocks):
    cases = compare(quantkern, mocks / "PLAIN", mocks / "SLOW", *BOTH, status=1)
    assert verdicts(cases) == {FAULTY: "slower", SOUND: "same"}
    assert 3 < cases[FAULTY]["interval"][0] <= cases[FAULTY]["ratio"] <= cases[FAULTY]["interval"][1]
    assert verdicts(compare(quantkern, mocks / "SLOW", mocks / "PLAIN", *BOTH))[FAULTY] == "faster"


def test_changed_bits_fail_unless_allowed(quantkern, mocks):
    pair = [mocks / "PLAIN", mocks / "WRONG", *BOTH]
    cases = compare(quantkern, *pair, "--allow-changed", "convert_f32_bf16", status=1)
    assert [name for name in cases if cases[name]["bits_changed"]] == [FAULTY]
    assert [cases[FAULTY][key] for key in ["changed_outputs", "outputs", "largest_change"]] == [
        1,
        4096,
        2**-24,
    ]
    assert "bits changed (allowed)" in quantkern("compare", *pair, "--allow-changed", "*_f16").stdout


def test_a_crash_is_one_cases_failure(quantkern, mocks):
    cases = compare(quantkern, mocks / "PLAIN", mocks / "CRASH", *BOTH, status=1)
    assert verdicts(cases) == {FAULTY: "broken", SOUND: "same"}
    assert "crashed" in cases[FAULTY]["note"]
    assert verdicts(compare(quantkern, mocks / "CRASH", mocks / "PLAIN", *BOTH))[FAULTY] == "only in new"


def test_comparing_nothing_is_an_error(quantkern, mocks):
    cases = compare(quantkern, mocks / "LACKING", mocks / "PLAIN", *BOTH, status=2)
    assert set(verdicts(cases).values()) == {"only in new"}
    assert cases[SOUND]["note"] == "old: no function qnt_convert"


def test_a_lost_function_fails_unless_allowed(quantkern, mocks):
    pair = [mocks / "PLAIN", mocks / "LACKING", *BOTH]
    assert set(verdicts(compare(quantkern, *pair, status=1)).values()) == {"only in old"}
    cases = compare(quantkern, *pair, "--allow-lost", "*_f16", status=1)
    assert [name for name in cases if cases[name]["loss_allowed"]] == [FAULTY]
    assert "'typo' matches no case" in quantkern("compare", *pair, "--allow-lost", "typo", status=2).stderr


def test_a_lost_tier_fails_even_if_the_command_lacks_it_too(quantkern, mocks):
    pair = [mocks / "MORE_TIERS", mocks / "PLAIN", *BOTH]
    assert verdicts(compare(quantkern, *pair, status=1))["all/future/all"] == "only in old"
    compare(quantkern, *pair, "--allow-lost", "*/future")


def test_the_real_library_gives_its_own_bits(quantkern, build, tmp_path):
    library = build / "libquantkern.so"
    args = ["--quick", "--filter", "quantize_f32_u8/*/4Ki", "--threshold", "200"]
    done = quantkern("compare", library, library, *args, env={"TMPDIR": str(tmp_path)})
    assert "0 slower, 0 faster" in done.stdout
    assert not list(tmp_path.iterdir())


def test_a_build_with_prefixed_symbols_compares(quantkern, root, mocks, tmp_path):
    names = [f"-D{name}=my_2{name}" for name in ["qnt_set_isa", "qnt_convert"]]
    flags = ["-shared", "-fPIC", f"-I{root}/include", "-DWRONG", *names]
    subprocess.run(["cc", *flags, root / "tests/python/mock_library.c", "-o", tmp_path / "my.so"], check=True)
    cases = compare(quantkern, mocks / "PLAIN", tmp_path / "my.so", *BOTH, status=1)
    assert {name: case["bits_changed"] for name, case in cases.items()} == {FAULTY: True, SOUND: False}
    assert set(verdicts(cases).values()) == {"same"}


def test_unusable_libraries_are_refused(quantkern, root, mocks, tmp_path):
    (tmp_path / "cut.so").write_bytes((mocks / "PLAIN").read_bytes()[:1000])
    subprocess.run(["cc", "-shared", "-x", "c", "/dev/null", "-o", tmp_path / "other.so"], check=True)
    for path, cause in [
        (tmp_path / "cut.so", "load"),
        (tmp_path / "other.so", "not a build of libquantkern"),
        (root / "tests/samples/results-v1.json", "two libraries, or two results files"),
    ]:
        message = quantkern("compare", mocks / "PLAIN", path, *BOTH, status=2).stderr
        assert path.name in message
        assert cause in message


ROW = "quantize_f32_i8/avx2/64Ki"


@pytest.fixture
def stored(root, tmp_path):
    """Gives the sample with its noise taken out, and a copy after `edit(context, rows by name)`."""

    def make(edit, **more_fields):
        results = json.loads((root / "tests/samples/results-v1.json").read_text())
        for row in results["benchmarks"]:
            row.update(samples=[row["cpu_time"]] * 5, **more_fields)
        (tmp_path / "old.json").write_text(json.dumps(results))
        rows = {row["name"]: row for row in results["benchmarks"]}
        edit(results["context"], rows)
        (tmp_path / "new.json").write_text(json.dumps({**results, "benchmarks": list(rows.values())}))
        return tmp_path / "old.json", tmp_path / "new.json"

    return make


def slow_down(row, factor, keys=("cpu_time", "real_time")):
    row.update({key: row[key] * factor for key in keys if key in row})


def test_the_sample_of_version_1_opens(quantkern, root):
    sample = root / "tests/samples/results-v1.json"
    cases = compare(quantkern, sample, sample)
    assert cases[ROW]["ratio"] == 1


def test_a_stored_slowdown_is_found_beyond_the_noise_floor_only(quantkern, stored):
    cases = verdicts(compare(quantkern, *stored(lambda _, rows: slow_down(rows[ROW], 1.3)), status=1))
    assert {name: verdict for name, verdict in cases.items() if verdict != "same"} == {ROW: "slower"}
    assert verdicts(compare(quantkern, *stored(lambda _, rows: slow_down(rows[ROW], 1.05))))[ROW] == "same"


def test_a_slower_machine_is_no_regression(quantkern, stored):
    def edit(_, rows):
        for row in rows.values():
            slow_down(row, 1.5, ("cpu_time", "real_time", "limit_time"))

    assert set(verdicts(compare(quantkern, *stored(edit), "--strict")).values()) == {"same"}


def test_stored_times_are_shown_as_corrected(quantkern, stored):
    def edit(_, rows):
        for row in rows.values():
            slow_down(row, 2, ("cpu_time", "real_time", "limit_time"))

    case = compare(quantkern, *stored(edit))[ROW]
    assert case["new_ns"] == pytest.approx(2 * case["corrected_new_ns"]) == pytest.approx(2 * case["old_ns"])
    cells = quantkern("compare", *stored(edit), "--filter", ROW).stdout.splitlines()[1].split()
    assert cells[1:3] == cells[3:5]


def test_the_worst_come_first_and_the_rest_are_counted(quantkern, stored):
    def edit(_, rows):
        for number, row in enumerate(rows.values()):
            slow_down(row, 10 + number)
        rows[ROW].update(digest="f" * 16)
        rows.update({size: {**rows[ROW], "name": f"added/avx2/{size}"} for size in range(30)})

    files = stored(edit)
    count = len(compare(quantkern, *files, status=1))
    lines = quantkern("compare", *files, status=1).stdout.splitlines()
    assert lines[1].startswith(ROW)
    ratios = [float(line.split()[5]) for line in lines[2:15] if line.endswith("slower")]
    assert len(ratios) > 5
    assert ratios == sorted(ratios, reverse=True)
    assert lines[15].startswith(f"{count - 14} more cases")
    assert lines[-1].startswith("Failed: ")
    assert len(lines) < 24
    assert len(quantkern("compare", *files, "--verbose", status=1).stdout.splitlines()) == count + 4


def test_junit_spares_the_inputs(quantkern, stored):
    old, new = stored(lambda *_: None)
    assert "--force" in quantkern("compare", old, new, "--junit", old, status=2).stderr
    assert json.loads(old.read_text())


@pytest.mark.parametrize(
    ("old_loop", "new_loop", "factor", "status"),
    [(None, None, 3, 1), (None, None, 1.8, 0), (None, 900, 3, 1), (900, 900, 1.5, 1), (900, 2700, 3, 0)],
)
def test_the_compute_loop_tells_slower_code_from_a_slower_machine(
    quantkern, stored, old_loop, new_loop, factor, status
):
    def edit(_, rows):
        for row in rows.values():
            slow_down(row, factor)
            row.update({"compute_time": new_loop} if new_loop else {})

    files = stored(edit, **({"compute_time": old_loop} if old_loop else {}))
    assert (verdicts(compare(quantkern, *files, status=status))[ROW] == "slower") == (status == 1)


def test_with_the_compute_loop_one_case_is_blamed_for_slowing_on_all_tiers(quantkern, stored):
    names = [f"minmax_f32/{tier}/4Ki" for tier in ["scalar", "sse4", "avx2"]]
    files = stored(lambda _, rows: [slow_down(rows[name], 2) for name in names], compute_time=900)
    cases = verdicts(compare(quantkern, *files, status=1))
    assert [name for name in cases if cases[name] != "same"] == names


@pytest.mark.parametrize(
    ("context", "status"), [({}, 1), ({"input": "1" * 16}, 1), ({"fingerprint": "0" * 16}, 0)]
)
def test_a_stored_row_may_be_lost_only_on_another_machine(quantkern, stored, context, status):
    files = stored(lambda old_context, rows: (old_context.update(context), rows.pop(ROW)))
    assert ("NEW has lost 1" in quantkern("compare", *files, status=status).stdout) == (status == 1)
    compare(quantkern, *files, "--allow-lost", "quantize")
    compare(quantkern, *files, "--filter", "minmax")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--quick", "--quick is for libraries"),
        ("--awkward", "--awkward is for libraries"),
        ("--filter minmax --filter typo", "no case matches 'typo'"),
        ("--allow-changed typo", "--allow-changed 'typo' matches no case"),
        ("--isa neon", "no case matches"),
    ],
)
def test_idle_options_are_refused(quantkern, stored, options, cause):
    assert cause in quantkern("compare", *stored(lambda *_: None), *options.split(), status=2).stderr


def test_a_spell_that_slows_all_of_a_cases_tiers_is_not_blamed_on_the_code(quantkern, stored):
    def edit(_, rows):
        for tier in ["scalar", "sse4", "avx2"]:
            slow_down(rows[f"minmax_f32/{tier}/4Ki"], 3)

    assert "slower" not in verdicts(compare(quantkern, *stored(edit))).values()


def test_other_load_on_an_all_cores_row_is_not_blamed_on_the_code(quantkern, stored):
    name = "quantize_f32_i8/avx2/64Mi:all-cores"
    cases = compare(quantkern, *stored(lambda _, rows: slow_down(rows[name], 3)))
    assert cases[name]["verdict"] == "inconclusive"


def test_inconclusive_fails_only_when_strict(quantkern, stored):
    files = stored(lambda _, rows: rows[ROW].update(samples=[1, 2, 3, 4, 5]))
    assert verdicts(compare(quantkern, *files))[ROW] == "inconclusive"
    compare(quantkern, *files, "--strict", status=1)


def test_machines_are_shown_side_by_side_and_must_agree_in_bits(quantkern, stored):
    def edit(context, rows):
        context["fingerprint"] = "0" * 16
        for row in rows.values():
            row["name"] = row["name"].replace("avx2", "neon")
        slow_down(rows[ROW], 3)

    cases = compare(quantkern, *stored(edit))
    assert set(verdicts(cases).values()) == {"no verdict"}
    assert cases["quantize_f32_i8/best/64Ki"]["ratio"] == pytest.approx(3)
    files = stored(lambda context, rows: (edit(context, rows), rows[ROW].update(digest="f" * 16)))
    assert "avx2, neon, BITS CHANGED" in quantkern("compare", *files, status=1).stdout


def test_names_stay_text(quantkern, stored):
    files = stored(lambda _, rows: rows[ROW].update(name="<img>|@me\x1b[2J/avx2/*1*"))
    files = *files, "--allow-lost", ROW
    assert verdicts(compare(quantkern, *files))[ROW] == "only in old"
    assert "\x1b" not in quantkern("compare", *files).stdout
    assert r"| \<img\>\|\@&zwj;me\x1b\[2J/avx2/\*1\* |" in quantkern(
        "compare", *files, "--markdown"
    ).stdout.replace("x1B", "x1b")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda context, _: context.update(format_version=2), "format version 2 is newer"),
        (lambda context, _: context.pop("format"), "not a results file"),
        (lambda context, _: context.update(warnings=[1]), '"warnings" should be'),
        (lambda _, rows: rows[ROW].update(cpu_time=0), '"cpu_time" should be a positive number'),
        (lambda _, rows: rows[ROW].pop("digest"), f'({ROW}): "digest" is missing'),
        (lambda _, rows: rows.update(again=rows[ROW]), "the same name"),
    ],
)
def test_bad_results_are_refused_with_the_cause(quantkern, stored, edit, cause):
    message = quantkern("compare", *stored(edit), status=2).stderr.splitlines()[-1]
    assert "new.json" in message
    assert cause in message


def test_truncated_results_are_refused(quantkern, stored):
    old, new = stored(lambda *_: None)
    new.write_bytes(new.read_bytes()[:-40])
    assert "new.json: damaged" in quantkern("compare", old, new, status=2).stderr


def test_a_slower_family_does_not_raise_the_floor_over_itself(quantkern, stored):
    def edit(_, rows):
        for row in rows.values():
            slow_down(row, 10 if row["name"].startswith("quantize_f32_i8/") else 1)

    assert verdicts(compare(quantkern, *stored(edit), status=1))[ROW] == "slower"
