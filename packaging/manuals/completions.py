"""Completions for bash and zsh."""

from __future__ import annotations

import re
from dataclasses import dataclass
from shlex import quote

from commands import Command, Option

PATH = re.compile(r"FILE|FOLDER|OUT|LIBRARY")

BASH = r"""# bash completion for quantkern
_quantkern() {
    local word=$2 before=$3 words="" files=""
    # bash splits --name=value into three words.
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
    if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
        words=@COMMANDS@
    else
        case "${COMP_WORDS[1]} $before" in
@CASES@
        esac
    fi
    [[ -z $files ]] || { compopt -o default 2>/dev/null; return 0; }
    COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -F _quantkern quantkern"""

ZSH = r"""#compdef quantkern
if ((CURRENT == 2)) || [[ $words[2] == help ]]; then
    local -a subcommands=(@COMMANDS@)
    _describe command subcommands
    return
fi
shift words
((CURRENT--))
case $words[1] in
@CASES@
esac"""

# The words for a value that the command reads as plain text.
ASKED_OF_THE_COMMAND = {"TIER": "$(quantkern cpu 2>/dev/null | sed -n 's/^supported *//p')"}


@dataclass(frozen=True)
class Completion:
    option: Option
    words: str  # separated by spaces, for the shell to expand

    @property
    def takes_path(self) -> bool:
        return bool(PATH.search(self.option.value or ""))


def completions(command: Command) -> list[Completion]:
    """An option with several rows, such as --type for tensors and for GGUF, gets all their words."""
    rows: dict[str, list[Option]] = {}
    for option in command.options + command.shared_options:
        rows.setdefault(option.names[-1], []).append(option)
    result = []
    for options in rows.values():
        words = " ".join(word for option in options for word in option.choices)
        result.append(Completion(options[0], words or ASKED_OF_THE_COMMAND.get(options[0].value or "", "")))
    return result


def bash_cases(command: Command) -> list[str]:
    cases, names = [], []
    for each in completions(command):
        names += each.option.names
        if each.option.value:
            pattern = " | ".join(quote(f"{command.name} {name}") for name in each.option.names)
            cases.append(f"{pattern}) " + ("files=1" if each.takes_path else f'words="{each.words}"') + " ;;")
    offer = f"words={quote(' '.join(names))}"
    if command.takes_operands:
        offer = f"if [[ $word == -* ]]; then {offer}; else files=1; fi"
    return [*cases, f"{quote(command.name + ' ')}*) {offer} ;;"]


def bash(commands: list[Command], _version: str) -> list[str]:
    names = quote(" ".join([*(command.name for command in commands), "--help", "--version"]))
    cases = "\n".join(" " * 8 + case for command in commands for case in bash_cases(command))
    return [BASH.replace("@COMMANDS@", names).replace("@CASES@", cases)]


def zsh_text(text: str) -> str:
    return re.sub(r"[\\\[\]:]", r"\\\g<0>", text)


def zsh_specs(command: Command) -> list[str]:
    specs = ["*:file:_files"] if command.takes_operands else []
    for each in completions(command):
        option = each.option
        action = "_files" if each.takes_path else f"{{compadd -- {each.words}}}" if each.words else " "
        value = f":{zsh_text(option.value)}:{action}" if option.value else ""
        for name in option.names:
            joiner = "=" if option.value and name.startswith("--") else ""
            specs.append(f"*{name}{joiner}[{zsh_text(option.help)}]{value}")
    return specs


def zsh(commands: list[Command], _version: str) -> list[str]:
    names = "".join(f"\n        {quote(f'{command.name}:{command.summary}')}" for command in commands)
    cases = [
        " \\\n    ".join([f"{command.name}) _arguments -S", *map(quote, zsh_specs(command))]) + " ;;"
        for command in commands
    ]
    return [ZSH.replace("@COMMANDS@", names).replace("@CASES@", "\n".join(cases))]
