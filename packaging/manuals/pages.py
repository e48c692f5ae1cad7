"""The command reference, as a man page and as Markdown."""

from __future__ import annotations

import re

from commands import Command, Option

MANNERS = (
    "Tables go to stdout, and progress and errors to stderr. A value follows its option after a space or an "
    "equals sign. The exit status is 0 if all is fine, 1 if a check failed, and 2 for bad usage, bad input "
    "or an I/O error. QUANTKERN_ISA in the environment names the tier to use in place of the best one."
)


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return re.sub(r"^\.", r"\\&.", escaped, flags=re.MULTILINE)


def man_options(options: list[Option]) -> list[str]:
    lines = []
    for option in options:
        value = rf" \fI{roff(option.value)}\fR" if option.value else ""
        lines += [".TP", rf"\fB{roff(', '.join(option.names))}\fR{value}", roff(option.help)]
    return lines


def man_page(commands: list[Command], version: str) -> list[str]:
    lines = [f'.TH QUANTKERN 1 "" "quantkern {version}"', ".nh", ".ad l", ".SH NAME"]
    lines += [r"quantkern \- quantization kernels that give the same bits on every CPU", ".SH SYNOPSIS"]
    for command in commands:
        lines += [rf"\fBquantkern {roff(command.name)}\fR {roff(command.synopsis)}", ".br"]
    lines += [".SH DESCRIPTION", roff(MANNERS), ".PP", "Every command takes these:"]
    lines += man_options(commands[0].shared_options)
    for command in commands:
        lines += [f".SH {roff(command.name.upper())}", roff(f"{command.summary}.")]
        lines += [".PP", roff(command.details)] if command.details else []
        lines += [*man_options(command.options), ".PP", ".EX", *map(roff, command.examples), ".EE"]
    return lines


def markdown(text: str) -> str:
    """Quoted commands and options become code, and nothing else is markup."""
    parts = re.split(r"(?<![\w-])('[^'\n]+'(?!\w)|--[a-z][a-z-]*|-[a-z]\b)", text)
    parts[::2] = [re.sub(r"[\\`*<>\[\]]", r"\\\g<0>", prose) for prose in parts[::2]]
    parts[1::2] = ["`{}`".format(code.strip("'")) for code in parts[1::2]]
    return "".join(parts).replace("|", r"\|")


def markdown_options(options: list[Option]) -> list[str]:
    lines = ["| Option | Meaning |", "|---|---|"]
    for option in options:
        usage = " ".join(filter(None, [", ".join(option.names), option.value])).replace("|", r"\|")
        lines.append(f"| `{usage}` | {markdown(option.help)} |")
    return [*lines, ""] if options else []


def reference(commands: list[Command], _version: str) -> list[str]:
    lines = ["# Command reference", "", "<!-- Generated from the option tables; see CONTRIBUTING.md. -->", ""]
    lines += ["| Command | What it does |", "|---|---|"]
    lines += [f"| [`{each.name}`](#{each.name}) | {markdown(each.summary)} |" for each in commands]
    lines += ["", MANNERS.replace("QUANTKERN_ISA", "`QUANTKERN_ISA`"), ""]
    lines += ["`meson install` adds this page as `man quantkern`, with completions for bash and zsh."]
    lines += ["Every command takes these options:", "", *markdown_options(commands[0].shared_options)]
    for command in commands:
        lines += [f"## {command.name}", "", f"`quantkern {command.name} {command.synopsis}`", ""]
        lines += [markdown(command.details), ""] if command.details else []
        lines += [*markdown_options(command.options), "```sh", *command.examples, "```", ""]
    return lines[:-1]
