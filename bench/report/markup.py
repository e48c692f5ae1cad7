"""HTML in which plain strings are always escaped."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape


@dataclass(frozen=True)
class Html:
    source: str


Content = Html | str


def join(parts: Iterable[Content]) -> Html:
    return Html("".join(part.source if isinstance(part, Html) else escape(part) for part in parts))


def tag(name: str, *content: Content, **attributes: str) -> Html:
    """Write `class_` for class."""
    listed = "".join(f' {key.rstrip("_")}="{escape(value)}"' for key, value in attributes.items())
    return Html(f"<{name}{listed}>" + ("" if name == "img" else f"{join(content).source}</{name}>"))


def noted(content: Content, note: str) -> Html:
    return join([content, tag("small", note)])


def table(headings: Sequence[Content], rows: Iterable[Sequence[Content]], kind: str = "figures") -> Html:
    head = tag("tr", *(tag("th", heading) for heading in headings))
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("div", tag("table", head, *body, class_=kind), class_="scroll")


def figure(title: str, svg: bytes) -> Html:
    """As an image, a chart can run no script, and its identifiers cannot clash with another's."""
    image = tag(
        "img", src="data:image/svg+xml;base64," + base64.b64encode(svg).decode(), alt=f"Chart: {title}"
    )
    return tag("figure", tag("figcaption", title), image)


def grid(figures: Iterable[Html]) -> Html:
    return tag("div", *figures, class_="grid")


def folded(summary: str, *content: Content) -> Html:
    return tag("details", tag("summary", summary), *content)
