"""What the option tables give: suggestions, the man page and the shells' completions."""

import json
import os
import pty
import re
import subprocess

import pytest


@pytest.fixture(scope="module")
def manuals(build):
    return build / "packaging/manuals"


@pytest.fixture
def commands(quantkern):
    names = re.findall(r"^  ([a-z-]+)  ", quantkern("--help").stdout, re.MULTILINE)
    assert "quantize" in names
    return [json.loads(quantkern(name, "--help", "--json").stdout) for name in names]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("quantise", "quantize"),
        ("qauntize", "quantize"),
        ("VERIFY", "verify"),
        ("benchmark", "bench"),
        ("quantize_model", "quantize-model"),
        ("version", "--version"),
        ("quantize --thread 2", "--threads"),
        ("quantize --tpye=int4", "--type"),
        ("quantize -type int4", "--type"),
        ("quantize --dryrun", "--dry-run"),
        ("quantize --calib t.json", "--calibration"),
        ("quantize --ouptut x", "--output"),
        ("cpu --jsno", "--json"),
    ],
)
def test_a_near_miss_gets_a_suggestion(quantkern, typed, meant):
    assert f"did you mean '{meant}'?" in quantkern(*typed.split(), status=2).stderr


@pytest.mark.parametrize("typed", ["frobnicate", "x" * 5000, "quantize --colour", "quantize -x", "cpu ---"])
def test_a_far_miss_gets_none(quantkern, typed):
    message = quantkern(*typed.split(), status=2).stderr
    assert "unknown" in message
    assert "did you mean" not in message


def test_json_help_has_the_options_of_the_text(quantkern, commands):
    for command in commands:
        listed = re.findall(
            r"^  (?:-\w, )?(--[\w-]+)", quantkern(command["name"], "--help").stdout, re.MULTILINE
        )
        assert [option["names"][-1] for option in command["options"] + command["shared_options"]] == listed


@pytest.mark.slow
def test_the_man_page_renders_every_option(run, manuals, commands):
    page = run("groff", "-man", "-Tascii", "-P-cbu", "-ww", manuals / "quantkern.1")
    assert "warning" not in page
    for command in commands:
        for option in command["options"]:
            assert ", ".join(option["names"]) in page


SHELLS = {
    "bash": (["bash", "--norc", "-i"], "source {}/quantkern"),
    "zsh": (["zsh", "-f", "-i"], "fpath=({} $fpath); autoload compinit; compinit -u -D"),
}
COMPLETED = {
    "deq\t": "dequantize",
    "help cal\t": "help calibrate",
    "quantize we\t": "quantize weights.npy",
    "quantize weights.npy --dry\t": "quantize weights.npy --dry-run",
    "quantize --type iq4_x\t": "quantize --type iq4_xs",
    "quantize --type=Q3_K_L\t--ties aw\t": "quantize --type=Q3_K_L --ties away",
    "quantize -o we\t": "quantize -o weights.npy",
    "calibrate --method=ent\t": "calibrate --method=entropy",
    "verify --isa sca\t": "verify --isa scalar",
    "verify --seed we\t": "verify --seed we",
}


@pytest.mark.parametrize("shell", ["bash", pytest.param("zsh", marks=pytest.mark.slow)])
def test_tab_completes_in_the_real_shell(manuals, build, tmp_path, shell):
    (tmp_path / "weights.npy").touch()
    command, load = SHELLS[shell]
    record = f'quantkern() {{ if [[ $1 == cpu ]]; then {build}/quantkern cpu; else echo "$*" >>typed; fi; }}'
    lines = [load.format(manuals), record, *(f"quantkern {keys}" for keys in COMPLETED), "exit"]
    keyboard, terminal = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "TERM": "dumb"}
    with subprocess.Popen(
        command,
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        cwd=tmp_path,
        env=environment,
        start_new_session=True,
    ) as process:
        os.write(keyboard, "".join(f"{line}\n" for line in lines).encode())
        process.wait(timeout=120)
    os.close(keyboard)
    os.close(terminal)
    assert (tmp_path / "typed").read_text().splitlines() == list(COMPLETED.values())
