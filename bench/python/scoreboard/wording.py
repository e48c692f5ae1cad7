"""How the page and the chart write names and figures."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence

from scoreboard.measurement import Measurement

LIBRARIES = {
    "xnnpack": "XNNPACK",
    "onednn": "oneDNN",
    "fbgemm": "FBGEMM",
    "onnxruntime": "ONNX Runtime",
    "torch": "PyTorch",
    "numpy": "NumPy",
}
RARE = 0.001


def library_title(library: str, version: str = "") -> str:
    return f"{LIBRARIES.get(library, library)} {version}".strip()


def peer_title(m: Measurement) -> str:
    return library_title(m.library, m.peer_version) if m.is_peer else m.peer


def ratio_text(ratio: float) -> str:
    """Rounded down, so that a loss never prints as 1."""
    digits = 2 if ratio < 10 else 1 if ratio < 100 else 0
    return f"{math.floor(ratio * 10**digits + 1e-9) / 10**digits:.{digits}f}×"


def spread_text(m: Measurement) -> str:
    return "" if m.spread is None else f" ±{m.spread:.0%}"


def rate_text(m: Measurement) -> str:
    return f"{float(f'{m.rate / 1e9:.3g}'):g}" if m.rate >= 1e6 else f"{m.rate:,.0f} {m.unit}"


def share_text(share: float | None) -> str:
    if share is None:
        return ""
    if share == 0:
        return "none"
    return f"{float(f'{100 * share:.2g}'):g}%" if share >= RARE else f"1 in {float(f'{1 / share:.2g}'):,.0f}"


def escaped(text: str) -> str:
    """For Markdown."""
    return re.sub(r"[\\`*<>&|\[\]$]", r"\\\g<0>", " ".join(text.split()))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1) -> Iterator[str]:
    """The columns after the first `labels` hold figures."""
    rule = ["---"] * labels + ["--:"] * (len(headings) - labels)
    for cells in (headings, rule, *rows):
        yield "| " + " | ".join(cells) + " |"
    yield ""
