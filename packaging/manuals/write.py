"""Usage: write.py VERSION OUTPUT COMMAND.json...  The output's name says which manual to write."""

import sys
from pathlib import Path

from commands import read_command
from completions import bash, zsh
from pages import man_page, reference

WRITERS = {"quantkern.1": man_page, "commands.md": reference, "quantkern": bash, "_quantkern": zsh}

version, output, *descriptions = sys.argv[1:]
lines = WRITERS[Path(output).name]([read_command(Path(path)) for path in descriptions], version)
Path(output).write_bytes("".join(f"{line}\n" for line in lines).encode())
