"""Puts a tier's name on all that its kernels define at file scope, so that one file can hold every tier."""

import re

from . import COMMENT, without_comments

# A name may be pasted together in a macro, as in general_##type.
DEFINITIONS = [
    r"(?:QNT_INLINE|QNT_NOINLINE|^static)\s[^(;={\[]*?([\w#]+)\s*[(\[=;]",
    r"^(?:typedef )?(?:struct|union|enum) (\w+) \{",
    r"^typedef [^;{(]*?(\w+)[;(\[]",
    r"^\} (\w+);",
]
ENUM = re.compile(r"^(?:typedef )?enum[\w ]*\{([^}]*)\} ?(\w*)", re.MULTILINE)
# What keeps its name: comments, strings, exported kernels and members. Then any other word.
TOKEN = re.compile(rf'{COMMENT}|"(?:\\.|[^"\\\n])*"|\bKERNEL\([^)]*\)|(?:\.|->)\w+|(\w[\w#]*)')


def defined_names(text: str) -> set[str]:
    code = without_comments(text)
    names = {name for pattern in DEFINITIONS for name in re.findall(pattern, code, re.MULTILINE)}
    for constants, name in ENUM.findall(code):
        names.update([name], re.findall(r"(?:^|,)\s*(\w+)", constants))
    return names - {""}


def add_suffix(text: str, suffix: str) -> str:
    names = defined_names(text)
    stems = tuple(name.split("##")[0] for name in names if "_##" in name)

    def renamed(token: re.Match[str]) -> str:
        word = token[1] or ""
        # A call may paste a name that was defined whole, or spell out one that was pasted.
        called = text.startswith("(", token.end())
        if "_##" in word:
            ours = word in names or (called and any(name.startswith(word.split("##")[0]) for name in names))
            return f"{word}##{suffix}" if ours else word
        return word + suffix if word in names or (called and word.startswith(stems)) else token[0]

    return TOKEN.sub(renamed, text)
