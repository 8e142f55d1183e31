"""Figures and the game's terms, in the reader's language."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from pipelines.lake.words import WORDS
from ulti_core.records import LOGS
from ulti_core.rules.contracts import accented
from ulti_core.text.languages import language, number

Row = Mapping[str, Any]
THIN = 30  # deals; a figure that rests on fewer is drawn faint
say = WORDS.say


def term(value: object) -> str:
    """Translate an internal value, such as a role or a contract, for display."""
    key = str(value).lower() if isinstance(value, bool) else str(value)
    return WORDS.texts(language()).get(f"terms.{key}") or accented(key)


def column_name(column: str) -> str:
    return WORDS.texts(language()).get(f"columns.{column}", column)


def amount(value: Decimal) -> str:
    """Money or a stake, exactly and with no trailing zeros."""
    return number(value.normalize(), ",f")


def percent(value: float | None) -> str:
    return number(value, ".1%")


def points(value: float | None) -> str:
    return number(value, "+z,.2f")


def interval(low: float | None, high: float | None, show: Callable[[float], str]) -> str:
    return "–" if low is None or high is None else f"{show(low)} … {show(high)}"


def rate_with_interval(row: Row, stem: str = "success") -> str:
    return f"{percent(row[f'{stem}_rate'])} ({interval(row[f'{stem}_low'], row[f'{stem}_high'], percent)})"


def mean_with_interval(row: Row) -> str:
    return f"{points(row['ev'])} ({interval(row['ev_low'], row['ev_high'], points)})"


def bot_names(text: str) -> str:
    """Put the names of the built-in bots, as in "club v3", into the reader's language."""
    texts = WORDS.texts(language())
    return re.sub(r"\w+(?= v\d)", lambda name: texts.get(f"terms.bot_{name[0]}", name[0]), text)


def population_name(population: str) -> str:
    """A population's name for display. It keeps the bot's version, since versions are never pooled."""
    texts, origin = WORDS.texts(language()), population.removeprefix(f"{LOGS}: ")
    if population == LOGS:
        return say("populations.club_records")
    if origin == population:
        bot = population.partition(" ")[0]
        known = "," not in population and f"populations.{bot}" in texts
        return say(f"populations.{bot}" if known else "populations.other", name=bot_names(population))
    if ours := re.fullmatch(r"(samples) by (.*) bots|(practice|replay) against (.*)", origin):
        return say(f"populations.{ours[1] or ours[3]}", name=bot_names(ours[2] or ours[4]))
    return say("populations.logs", name=origin)
