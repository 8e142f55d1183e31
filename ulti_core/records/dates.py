"""Dates as people write them, in English or Hungarian."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from ulti_core.errors import Unreadable, quoted
from ulti_core.text.languages import tell
from ulti_core.text.words import fold, words_in

_HUNGARIAN_MONTHS = (
    "januar i", "februar febr ii", "marcius marc iii", "aprilis iv", "majus maj v", "junius vi",
    "julius vii", "augusztus viii", "szeptember szept szep ix", "oktober okt x", "november xi", "december xii",
)  # fmt: skip
_HUNGARIAN_DAYS = ("hetfo", "kedd", "szerda", "csutortok", "pentek", "szombat", "vasarnap")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


class _Words(parser.parserinfo):
    MONTHS = [  # noqa: RUF012
        (*english, *hungarian.split())  # type: ignore[misc]
        for english, hungarian in zip(parser.parserinfo.MONTHS, _HUNGARIAN_MONTHS, strict=True)
    ]


_PARSER = parser.parser(_Words())
_ENGLISH_DAYS = [name.lower() for names in _Words.WEEKDAYS for name in names]
_MONTH = rf"(?<![a-z])(?:{'|'.join(name.lower() for names in _Words.MONTHS for name in names)})(?![a-z])"
_GAP = r"[ ./,_-]{1,3}"
# Words to strip from a date: weekdays, fillers, and the endings of "13-án", "1-jei" and "13th".
_PADDING = re.compile(
    rf"\b(?:{'|'.join((*_HUNGARIAN_DAYS, *_ENGLISH_DAYS))}|este|of)\b|[()]|(?<=\d)(?:\.?-?j?[ae][ni]?|-i|st|nd|rd|th)\b"
)
_DAY_AND_MONTH = re.compile(r"(\d\d?)([/-])(\d\d?)\2\d{2,4}\b")
_IN_ISO_FORM = re.compile(r"\d{4}-\d\d-\d\dT(?!24)\d\d:\d\d:\d\d\+\d\d:[03]0", re.ASCII)
_DOTTED = re.compile(r"\d\d?\. ?\d\d?\. ?\d{4}")
_YEAR = r"(?:19|20)\d\d"
_FULL_DATE = re.compile(
    rf"(?<!\d)(?:{_YEAR}{_GAP}(?:\d\d?|{_MONTH}){_GAP}\d\d?|\d\d?{_GAP}(?:\d\d?|{_MONTH}){_GAP}{_YEAR}"
    rf"|{_MONTH}{_GAP}\d\d?{_GAP}{_YEAR}|{_YEAR}[01]\d[0-3]\d)(?!\d)"
)
_WITHOUT_YEAR = re.compile(rf"(?:{_MONTH}(?:{_GAP})?\d\d?|\d\d?{_GAP}{_MONTH}|(\d\d?)([./-]) ?(\d\d?))\.?")
_MONTH_NAME = rf"(?![ivx]+(?![a-z])){_MONTH}"  # a Roman numeral in a heading is likelier a round or a table
_DAY_IN_WORDS = re.compile(rf"{_MONTH_NAME}\.? \d\d?(?![\d:])|(?<!\d)\d\d? {_MONTH_NAME}(?!\.? \d\d?(?![\d:]))")


def _without_padding(text: str) -> str:
    return " ".join(_PADDING.sub(" ", fold(text[:200])).split()).strip(" ,:")


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """Infer from dates like 13/03/2026 whether their writer puts the day first. None if unclear or mixed."""
    habits = set()
    for text in texts:
        if (match := _DAY_AND_MONTH.match(text)) and max(int(match[1]), int(match[3])) > 12:
            habits.add(int(match[1]) > 12)
        elif _DOTTED.match(text):
            habits.add(True)
    return habits.pop() if len(habits) == 1 else None


@lru_cache(maxsize=4096)
def lacks_year(text: str) -> bool:
    """Whether a text is a month and a day, and nothing else."""
    return bool(_WITHOUT_YEAR.fullmatch(_without_padding(text)))


@lru_cache(maxsize=4096)
def date_in(text: str) -> str | None:
    """Extract the date from a title or a line: its only full date, or the whole text if that is a month and a day."""
    found = _FULL_DATE.findall(_without_padding(text))
    return found[0].replace("_", "-") if len(found) == 1 else text if lacks_year(text) else None


def date_in_heading(text: str) -> str | None:
    """As `date_in`, or else the only month and day among other words, as in "November 27, a friendly"."""
    found = [] if re.search(_YEAR, text) else _DAY_IN_WORDS.findall(_without_padding(text))
    return date_in(text) or (found[0] if len(found) == 1 else None)


def is_only_a_date(text: str) -> bool:
    """Whether a text is a date, perhaps with a time or a word like "date:", and not a remark that has one."""
    found = date_in(text)
    return found is not None and len(_without_padding(text)) <= len(found) + len(" 20:15:00+01:00")


def is_plain_date(text: str) -> bool:
    """Whether a text is a date with no more than its weekday and its time."""
    if not date_in(text):
        return False
    with suppress(Unreadable):
        return bool(lacks_year(text) or parse_moment(text, day_first=True))
    return not words_in(text)


def year_in(text: str) -> int | None:
    years = set(re.findall(rf"(?<!\d){_YEAR}(?!\d)", text))
    return int(years.pop()) if len(years) == 1 else None


def parse_day_near(text: str, near: date, day_first: bool | None) -> date:
    """Parse a date that has no year, picking the year that puts it from three months before `near` to nine after."""
    words = _without_padding(text)
    if (match := _WITHOUT_YEAR.fullmatch(words)) and match[1]:
        first, second = int(match[1]), int(match[3])
        if match[2] == "/" and day_first is None and max(first, second) <= 12 and first != second:
            raise Unreadable(tell("date.either_order", text=quoted(text)))
        words = f"{second}.{first}" if first > 12 or (day_first and second <= 12) else f"{first}.{second}"
    days, ends_with_month = list[date](), words.rstrip(".")[-1:].isalpha()
    for year in near.year - 1, near.year, near.year + 1:
        with suppress(Unreadable):
            days.append(parse_moment(f"{words} {year}" if ends_with_month else f"{year}. {words}").date())
    if not days:
        raise Unreadable(tell("date.not_a_date", text=quoted(text)))
    return min(days, key=lambda day: abs((day - near).days - 91))


def parse_time(text: str) -> str:
    """Parse a date, or a date and time, and return it in ISO form."""
    moment = parse_moment(text)
    if _IN_ISO_FORM.fullmatch(text):
        return text  # formatting a time zone is slow
    return date.isoformat(moment) if moment.tzinfo is None and not moment.hour + moment.minute else moment.isoformat()


def parse_moment(text: str, day_first: bool | None = None) -> datetime:
    text = text.strip()
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = _parse_freely(text, day_first)
    if not 1800 <= moment.year <= 2200:
        raise Unreadable(tell("date.unlikely", text=quoted(text)))
    return moment


@lru_cache(maxsize=4096)
def _parse_freely(text: str, day_first: bool | None) -> datetime:
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text) * 86400))
    words = re.sub(r"(?<=[a-z])\.|\.(?=[a-z])", " ", _without_padding(text))
    words = re.sub(r"\.(\s+|$)", " ", re.sub(r"(?<=\d)\.\s+(?=\d\d?\b(?!:)|\d{4})", ".", words))
    words = re.sub(r"(?<=\d)t(?=\d)|(?<=\d)z$|\butc\b", lambda match: match[0].upper(), words)
    if re.match(r"\d{4}", words):
        orders = [False]
    elif not re.search(r"\d{4}", words) and not re.match(r"\d\d?/(1[3-9]|[23]\d)/\d\d\b", words):
        raise Unreadable(tell("date.no_year", text=quoted(text)))  # 26-03-13 can be either way round
    elif re.match(r"\d\d?\.\d", words):
        orders = [True]
    else:
        orders = [True, False] if day_first is None else [day_first]
    try:
        # Parse with two different defaults: if the results differ, the text lacks its day or month.
        readings = [
            {_PARSER.parse(words, default=datetime(2000, fill, fill), dayfirst=order) for fill in (1, 3)}
            for order in orders
        ]
    except (ValueError, ArithmeticError):
        readings = []
    if not readings or len(readings[0]) > 1:
        raise Unreadable(tell("date.not_a_date", text=quoted(text)))
    if readings[0] != readings[-1]:
        raise Unreadable(tell("date.either_order", text=quoted(text)))
    return readings[0].pop()
