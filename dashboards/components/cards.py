"""Cards that look like cards."""

import base64
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

from dashboards.components.clicks import button
from dashboards.components.markup import Markup, tag
from dashboards.components.words import say
from pipelines.figures.words import term
from ulti_core.game.cards import CARD_NUMBERS, CARDS, SUIT_NAMES, SUITS
from ulti_core.kernel.cards import HEIGHT, TEN_HIGH

_HERE = Path(__file__).parent


@cache
def stylesheet() -> str:
    rules = [(_HERE / name).read_text(encoding="utf-8") for name in ("style.css", "felt.css")]
    for suit in SUITS:
        image = base64.b64encode((_HERE / "suits" / f"{suit}.svg").read_bytes()).decode()
        rules.append(f'.suit-{suit} {{ background-image: url("data:image/svg+xml;base64,{image}"); }}')
    return f"<style>{''.join(rules)}</style>"


def suit_name(suit: str) -> str:
    return term(SUIT_NAMES[SUITS.index(suit)])


def card_name(card: str) -> str:
    return say("common.card", suit=suit_name(card[0]), rank=say(f"ranks.{card[1]}"))


def corner(card: str) -> str:
    return say(f"corners.{card[1]}")


def card(name: str, mark: str = "") -> Markup:
    label = card_name(name)
    return tag("span", corner(name), kind=f"card suit-{name[0]} {mark}", role="img", title=label, aria_label=label)


def card_button(name: str, verb: str, pressed: bool | None = None, enabled: bool = True, mark: str = "") -> Markup:
    return button(corner(name), f"{verb} {name}", f"card suit-{name[0]} {mark}", pressed, enabled, card_name(name))


def suit_icon(suit: str) -> Markup:
    return tag("span", kind=f"suit suit-{suit}", aria_hidden="true")


def hand(names: Iterable[str], faulty: int | None = None) -> Markup:
    """The markup of a row of small cards. `faulty` is the position of a card to highlight, from 1."""
    cards = (card(name, "faulty" if place == faulty else "") for place, name in enumerate(names, 1))
    return tag("div", *cards, kind="hand small")


def inline(names: Iterable[str]) -> Markup:
    """The markup of small cards within a line of text."""
    return tag("span", *map(card, names), kind="small inline")


def in_order(names: Iterable[str], order: int = TEN_HIGH) -> list[str]:
    """Sort cards by suit, and within a suit highest first."""
    return sorted(names, key=lambda name: (SUITS.index(name[0]), -HEIGHT[order][CARD_NUMBERS[name]]))


def deck(verb: str, chosen: Collection[str] | None, enabled: Collection[str]) -> Markup:
    """The card picker: a row of buttons for each suit. If `chosen` is given, they are toggles."""
    buttons = (
        card_button(name, verb, None if chosen is None else name in chosen, name in enabled) for name in in_order(CARDS)
    )
    return tag("div", *buttons, kind="deck", role="group")
