"""Cards that look like cards."""

import base64
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from dashboards.components.text import Markup, safe
from dashboards.components.words import say, term
from ulti_core.game.cards import SUIT_NAMES, SUITS

_HERE = Path(__file__).parent


@cache
def stylesheet() -> str:
    rules = [(_HERE / "style.css").read_text(encoding="utf-8")]
    for suit in SUITS:
        image = base64.b64encode((_HERE / "suits" / f"{suit}.svg").read_bytes()).decode()
        rules.append(
            f'.card.{suit}, [class*="st-key-pick_{suit}"] button '
            f'{{ background-image: url("data:image/svg+xml;base64,{image}") !important; }}'
        )
    return f"<style>{''.join(rules)}</style>"


def suit_name(suit: str) -> str:
    return term(SUIT_NAMES[SUITS.index(suit)])


def card_name(card: str) -> str:
    return say("common.card", suit=suit_name(card[0]), rank=say(f"ranks.{card[1]}"))


def corner(card: str) -> str:
    return say(f"corners.{card[1]}")


def card(name: str, mark: str = "") -> Markup:
    label = safe(card_name(name))
    return Markup(
        f'<span class="card {name[0]} {mark}" role="img" title="{label}" aria-label="{label}">{corner(name)}</span>'
    )


def hand(names: Iterable[str], small: bool = False, faulty: int | None = None) -> Markup:
    """`faulty` is the position of a card to point out, from 1."""
    cards = "".join(card(name, "faulty" * (place == faulty)) for place, name in enumerate(names, 1))
    return Markup(f'<div class="hand{" small" * small}">{cards}</div>')


def card_table(
    seats: Sequence[tuple[str, Sequence[str], bool]],
    trick: Sequence[tuple[str, str, bool]],
    talon: Sequence[str],
) -> Markup:
    """A seat is a caption, a hand and whether it just acted. The first sits in front; play goes to the right."""

    def place(seat: int, width: str = "") -> str:
        caption, cards, acts = seats[seat]
        return f'<div class="place {width}"><span class="{"turn" * acts}">{safe(caption)}</span>{hand(cards)}</div>'

    played = "".join(
        f'<div class="place">{card(name, "winning" * wins)}<br>{safe(who)}</div>' for who, name, wins in trick
    )
    aside = f'<div class="place">{hand(talon, small=True)}{safe(say("deals.talon"))}</div>' if talon else ""
    return Markup(
        f'<div class="felt">{place(2)}{place(1)}<div class="trick wide">{played}{aside}</div>{place(0, "wide")}</div>'
    )
