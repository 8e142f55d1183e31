"""An evening that is typed field by field, so that nothing about its layout is left to work out."""

from decimal import Decimal

import msgspec

from ulti_core.errors import UltiError, Unreadable, quoted
from ulti_core.records.judge import judge
from ulti_core.records.model import Entry, Evening, Verdict
from ulti_core.records.record import find_seat
from ulti_core.records.sheets.cells import CellReader
from ulti_core.records.sheets.reading import STORY
from ulti_core.records.sheets.row import SheetRow
from ulti_core.records.sheets.story import Story
from ulti_core.rules import RuleSet
from ulti_core.text.languages import tell
from ulti_core.text.vocabulary import STANDARD
from ulti_core.text.words import tidy_name

FIELDS = ("time", "deal", "board", "stake", *STORY, "sitter", "penalty", "origin", "slip")


class TypedRow(msgspec.Struct):
    fields: dict[str, str] = {}  # one that is absent or blank means "none", and "?" is not told
    points: list[str] = []  # by player, and blank for whoever is not in the deal; with none, they are worked out


class TypedEvening(msgspec.Struct):
    players: list[str]
    day: str | None
    rows: list[TypedRow] = []
    stake: Decimal | None = None  # of the rows without their own
    name: str | None = None
    origin: str | None = None


def judge_typed(evening: TypedEvening, rules: RuleSet) -> list[Verdict]:
    """A verdict for each row."""
    names = tuple(map(tidy_name, evening.players))
    if len(names) < 3 or not all(names) or len({name.casefold() for name in names}) < len(names):
        raise UltiError(tell("sheet.bad_names", names=", ".join(map(quoted, names))))
    heading, read = Evening(1, names, evening.day, evening.name), CellReader(STANDARD)
    entries = []
    for row in evening.rows:
        try:
            entries.append(Entry(None, "", _sheet_row(row, evening, names, read), evening=heading))
        except Unreadable as problem:
            cells = row.fields | dict(zip(names, row.points, strict=False))
            entries.append(Entry(None, "", problem, row.fields.get("deal"), heading, cells))
    return judge(entries, lambda _: rules)


def _sheet_row(row: TypedRow, evening: TypedEvening, names: tuple[str, ...], read: CellReader) -> SheetRow:
    fields = dict.fromkeys(FIELDS, "") | row.fields
    texts = row.points or [""] * len(names)
    if odd := [text for text in texts if read.score(text).is_text]:
        raise Unreadable(tell("sheet.not_points", text=quoted(odd[0])))
    points = [read.score(text).points for text in texts]
    out = find_seat(fields["sitter"], names) if fields["sitter"] else None
    places = [at for at, each in enumerate(points) if len(names) <= 4 or each is not None or at == out]
    if len(places) == 4 and out is None:
        out = next((at for at in reversed(places) if not points[at]), None)
    if len(places) not in (3, 4) or (len(places) == 4 and out is None):
        raise Unreadable(tell("sheet.who_sits_out"))
    return SheetRow(
        fields["deal"] or None,
        Story(*(fields[name] for name in STORY)),
        tuple(names[at] for at in places),
        tuple(points[at] or 0 for at in places) if any(each is not None for each in points) else None,
        places.index(out) if out is not None and len(places) == 4 else None,
        fields["time"] if "T" in fields["time"] else evening.day,
        evening.name or " ".join(filter(None, (evening.day, ", ".join(sorted(names))))),
        fields["origin"] or evening.origin or "",
        fields["board"],
        stake=Decimal(fields["stake"]) if fields["stake"] else evening.stake,
        is_penalty=bool(fields["penalty"]),
    )
