"""An evening that is typed on the dashboard. It is written out as a sheet, and read like any other."""

import csv
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import msgspec

from pipelines.imports.habits import verifier_for
from pipelines.lake.folder import DataFolder
from ulti_core.records.model import Verdict
from ulti_core.records.sheets import Cells
from ulti_core.records.sheets.reading import STORY
from ulti_core.records.verify import Verifier
from ulti_core.rules import RuleSet

FIELDS = ("time", "deal", "board", *STORY, "sitter")  # of a row, beside its points


class TypedRow(msgspec.Struct):
    fields: dict[str, str] = {}
    points: list[str] = []  # by player; with none, they are worked out


class TypedEvening(msgspec.Struct):
    players: list[str]
    day: str | None
    rows: list[TypedRow] = []
    stake: int | None = None
    name: str | None = None
    origin: str | None = None


@contextmanager
def as_sheet(folder: DataFolder, evening: TypedEvening, rules: RuleSet, file: str) -> Iterator[tuple[Path, Verifier]]:
    """The file, and the way to read it in which nothing is left to work out."""
    common = {"date": evening.day, "match": evening.name, "origin": evening.origin, "stake": evening.stake}
    common = {name: value for name, value in common.items() if value}
    used = {name for row in evening.rows for name, text in row.fields.items() if text}
    fields, blank = [name for name in FIELDS if name in used or name == "failed"], [""] * len(evening.players)
    verifier = verifier_for(folder, rules, True, Cells.CHANGES, None if evening.stake else 1)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, file)
        with path.open("w", encoding="utf-8-sig", newline="") as text:
            sheet = csv.writer(text, quoting=csv.QUOTE_ALL)
            sheet.writerow([*common, *fields, *evening.players])
            for row in evening.rows:
                sheet.writerow(
                    [*common.values(), *(row.fields.get(name, "") for name in fields), *(row.points or blank)]
                )
        yield path, replace(verifier, columns={}, explain=False)


def verdicts_of(folder: DataFolder, evening: TypedEvening, rules: RuleSet) -> list[Verdict]:
    if not evening.rows:
        return []
    with as_sheet(folder, evening, rules, "evening.csv") as (path, verifier):
        return [verdict for chunk in verifier.verify(path, []) for verdict in chunk]
