"""Dates as people write them, in English or Hungarian."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from dateutil import parser

from ulti_core.errors import Unreadable, quoted
from ulti_core.text.words import fold

_HUNGARIAN_MONTHS = (
    "januar", "februar febr", "marcius marc", "aprilis", "majus maj", "junius",
    "julius", "augusztus", "szeptember szept", "oktober okt", "november", "december",
)  # fmt: skip
_HUNGARIAN_DAYS = ("hetfo", "kedd", "szerda", "csutortok", "pentek", "szombat", "vasarnap")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_DAY_AND_MONTH = re.compile(r"(\d\d?)([/-])(\d\d?)\2\d{2,4}\b")


class _Words(parser.parserinfo):
    MONTHS = [  # noqa: RUF012
        (*english, *hungarian.split())  # type: ignore[misc]
        for english, hungarian in zip(parser.parserinfo.MONTHS, _HUNGARIAN_MONTHS, strict=True)
    ]
    JUMP = [*parser.parserinfo.JUMP, *_HUNGARIAN_DAYS, "(", ")"]  # noqa: RUF012


_PARSER = parser.parser(_Words())


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """What some dates like 13/03/2026 show of their writer's habit, if anything."""
    matches = [match for text in texts if (match := _DAY_AND_MONTH.match(text.strip()))]
    habits = {int(match[1]) > 12 for match in matches if max(int(match[1]), int(match[3])) > 12}
    return habits.pop() if len(habits) == 1 else None


def parse_time(text: str, day_first: bool | None = None) -> str:
    """A date, or a date and time, in ISO form."""
    text = text.strip()
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = _parse_freely(text, day_first)
    if not 1800 <= moment.year <= 2200:
        raise Unreadable(f"{quoted(text)} is not a likely date")
    return date.isoformat(moment) if moment.tzinfo is None and not moment.hour + moment.minute else moment.isoformat()


def _parse_freely(text: str, day_first: bool | None) -> datetime:
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text) * 86400))
    words = re.sub(r"\.(\s+|$)", " ", re.sub(r"(?<=\d)\.\s+(?=\d\d?\b(?!:)|\d{4})", ".", fold(text[:100])))
    words = re.sub(r"(?<=\d)t(?=\d)|(?<=\d)z$|\butc\b", lambda match: match[0].upper(), words)
    if re.match(r"\d{4}", words):
        orders = [False]
    elif not re.search(r"\d{4}", words) and not re.match(
        r"\d\d?/(1[3-9]|[23]\d)/\d\d\b", words
    ):  # 26-03-13 can be either way round
        raise Unreadable(f"{quoted(text)} is not a date with a full year; write it like 2026-03-13")
    elif re.match(r"\d\d?\.\d", words):
        orders = [True]
    else:
        orders = [True, False] if day_first is None else [day_first]
    try:
        # Two different defaults give away a date that lacks its day or month.
        readings = [
            {_PARSER.parse(words, default=datetime(2000, fill, fill), dayfirst=order) for fill in (1, 3)}
            for order in orders
        ]
    except (ValueError, ArithmeticError):
        readings = []
    if not readings or len(readings[0]) > 1:
        raise Unreadable(f"{quoted(text)} is not a date; write it like 2026-03-13")
    if readings[0] != readings[-1]:
        raise Unreadable(f"the date {quoted(text)} can be read day first or month first; write it like 2026-03-13")
    return readings[0].pop()
