"""The top of the page: one machine's card, or several with their ratios."""

from collections.abc import Mapping, Sequence
from statistics import geometric_mean

from markup import Content, Html, join, noted, table, tag
from runs import Card, Row

LIMITS = {"memory": "bandwidth", "int8": "int8 peak", "float": "float peak"}
ALONE = "ResNet-50 (int8) and the Llamas (q4_K linear layers) count those layers alone."


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def times(ratio: float) -> str:
    return f"× {ratio:.{3 if ratio < 0.1 else 2}f}"


def threads(count: int) -> str:
    return f"{count} thread{'s' * (count != 1)}"


def verdict(card: Card, subject: str = "") -> Html:
    if card.verified:
        bits = tag(
            "p",
            tag("b", subject, "Bits verified."),
            f" On {card.tier}, every kernel gives the published results.",
            class_="good",
        )
    else:
        bits = tag(
            "p",
            tag("b", subject, "WRONG BITS."),
            f" On {card.tier}, some kernels do not give the published results.",
            class_="bad",
        )
    warning = tag("p", subject, "Warning: ", "; ".join(card.warnings), class_="warning")
    return join([bits, warning] if card.warnings else [bits])


def speed_with_share(row: Row, column: int) -> Html:
    share = row.shares[column]
    filled = tag("span", style=f"width: {min(share, 1):.0%}")
    words = f"{share:.0%} of {LIMITS.get(row.limit, row.limit)}"
    return join(
        [tag("b", number(row.speeds[column])), tag("span", filled, class_="bar"), tag("small", words)]
    )


def card_section(card: Card) -> Html:
    rows = (
        [noted(row.title, row.unit), speed_with_share(row, 0), speed_with_share(row, 1)]
        for row in card.rows.values()
    )
    return join(
        [
            verdict(card),
            table(["", threads(1), threads(card.threads)], rows, "card"),
            tag(
                "p",
                ALONE,
                " The limits are measured in the same run: plain reads from memory, "
                "and the tier's arithmetic on registers.",
            ),
        ]
    )


def ratio_table(titles: Sequence[Content], speeds: Mapping[Html, Sequence[float]]) -> Html:
    """Each row has a speed for each title. The first is the base of the ratios."""
    rows: list[list[Content]] = [
        [label, tag("b", number(first)), *(noted(tag("b", number(s)), times(s / first)) for s in others)]
        for label, (first, *others) in speeds.items()
    ]
    means = [geometric_mean(row[index] / row[0] for row in speeds.values()) for index in range(len(titles))]
    rows.append([tag("b", "Geometric mean"), *(tag("b", times(mean)) for mean in means)])
    return table(["", *titles], rows, "card")


def cards_side_by_side(cards: Mapping[str, Card]) -> Html:
    """Only cards with the newest version of the rows are compared."""
    version = max(card.rows_version for card in cards.values())
    alike = {title: card for title, card in cards.items() if card.rows_version == version}
    parts = [verdict(card, f"{title}: ") for title, card in cards.items()]
    parts += [
        tag("p", f"{title} has an older version of the rows, so its card is not compared.", class_="warning")
        for title in cards
        if title not in alike
    ]
    first = next(iter(alike.values()))
    shared = {
        name: row for name, row in first.rows.items() if all(name in card.rows for card in alike.values())
    }
    if len(alike) < 2 or not shared:
        return join(parts)
    tables = []
    for column, heading in [(1, "All cores"), (0, "One thread")]:
        titles = [
            noted(title, f"{card.tier}, {threads(card.threads if column else 1)}")
            for title, card in alike.items()
        ]
        speeds = {
            noted(row.title, row.unit): [card.rows[name].speeds[column] for card in alike.values()]
            for name, row in shared.items()
        }
        tables.append(tag("div", tag("h3", heading), ratio_table(titles, speeds)))
    return join([*parts, tag("div", *tables, class_="pair"), tag("p", ALONE)])
