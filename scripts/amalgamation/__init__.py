"""The parts of scripts/amalgamate. They run on Python 3.9, and rely on the sources being clang-formatted."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMENT = r"/\*(?s:.*?)\*/"


def read(path: str) -> str:
    return (ROOT / path).read_text(encoding="utf-8")


def without_comments(text: str) -> str:
    return re.sub(COMMENT, "", text)
