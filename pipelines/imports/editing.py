"""Correct a stored evening without its file."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from pipelines.imports.book import Book
from pipelines.imports.evenings import Version
from pipelines.imports.importer import Importer
from pipelines.imports.ingest import StagedImport, import_with
from pipelines.imports.typed import FIELDS, TypedEvening, TypedRow, as_sheet
from pipelines.lake.folder import DataFolder
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.lake.settings import load_settings
from pipelines.statistics.queries import Scope, asker
from pipelines.statistics.words import tell
from ulti_core.errors import UltiError
from ulti_core.game.ledger import pairs_in
from ulti_core.kernel.codes import Ending, Part
from ulti_core.records.model import LOGS
from ulti_core.rules import RuleLibrary, RuleSet
from ulti_core.rules.contracts import PART_NAMES

_ROWS = """
    SELECT struct_pack(*COLUMNS(*)) FROM (
        SELECT revision, cells, rules, written_at, record_id, kontras, ending, hand_game, declarer AS seat, contract,
            [player_0, player_1, player_2, dealer] AS seats,
            [{{'part': part_name({{item.part}}), 'silent': {{item.silent}} = 1, 'made': {{item.made}} = 1,
                'theirs': {{item.by_defence}} = 1}} FOR item IN items] AS parts
        FROM (FROM {{log_versions}} UNION ALL BY NAME SELECT reject_id AS revision, cells FROM {{rejects_files}})
        WHERE revision BETWEEN {first} AND {last}
    )
"""
_LEVELS = ("kontra", "rekontra", "szubkontra")


@dataclass(frozen=True)
class Opened:
    """A stored evening as its rows can be edited."""

    evening: int
    version: int  # the latest when it was opened
    rules: RuleSet
    typed: TypedEvening


def stored_evenings(scope: Scope) -> dict[int, Version]:
    """The latest first."""
    with asker(scope) as ask:
        evenings = Book(ask).every()
    ordered = sorted(evenings, key=lambda each: (each.current.heading.day or "", each.current.number), reverse=True)
    return {each.id: each.current for each in ordered}


def open_evening(folder: DataFolder, scope: Scope, evening_id: int) -> Opened:
    with asker(scope) as ask:
        (evening,) = Book(ask).fetch([evening_id])
        richest = {
            row.deal_id or row.revision: row for row in sorted(evening.live, key=lambda row: row.evidence == "outcome")
        }
        rows = [richest.get(row.deal_id or row.revision, row) for row in evening.current.rows]
        revisions = [row.revision for row in rows]
        stored = {each["revision"]: each for (each,) in ask(_ROWS.format(first=min(revisions), last=max(revisions)))}
    heading, typed_rows = evening.current.heading, []
    columns = [name.lower() for name in heading.players]
    for row in rows:
        kept = stored[row.revision]
        cells = msgspec.json.decode(kept["cells"]) if kept["cells"] else _story_of(kept)
        fields = {name: cells[name] for name in FIELDS if name in cells} | {"deal": row.number or ""}
        paid = {name.lower(): text for name, text in cells.items()}
        if row.evidence:
            fields |= {
                "time": kept["written_at"][11:16] if kept["written_at"] else "",
                "sitter": kept["seats"][3] or "",
            }
            paid = {name.lower(): str(points) for name, points in zip(row.players, row.written, strict=True)}
        typed_rows.append(TypedRow(fields, [paid.get(name, "") for name in columns]))
    label = next((each["rules"] for row in rows if (each := stored[row.revision])["rules"]), None)
    rules = (
        StoredRuleSets(folder)[label] if label else RuleLibrary(folder.rules).named(load_settings(folder).inbox.rules)
    )
    origin = None if heading.population == LOGS else heading.population.removeprefix(f"{LOGS}: ")
    typed = TypedEvening(list(heading.players), heading.day, typed_rows, heading.stake, heading.name, origin)
    return Opened(evening_id, evening.versions[-1].number, rules, typed)


def _story_of(deal: Mapping[str, Any]) -> dict[str, str]:
    """Format 1 kept what a row meant, and not its words."""
    if not deal["contract"]:
        return {}
    failed = [each["part"] for each in deal["parts"] if not each["silent"] and not each["made"]]
    bonuses = [
        "-" * (not each["made"]) + "def " * each["theirs"] + each["part"] for each in deal["parts"] if each["silent"]
    ]
    said: dict[str, list[str]] = {level: [] for level in _LEVELS}
    answers = Counter[int]()
    for seat, part in pairs_in(deal["kontras"]):
        is_answer = seat == deal["seat"]
        who = f":{deal['seats'][seat]}" if 0 <= seat < 3 and not is_answer else ""
        said[_LEVELS[min(2 * answers[part] + is_answer, 2)]].append(PART_NAMES[Part(part)] + who)
        answers[part] += is_answer
    return {level: ", ".join(parts) for level, parts in said.items()} | {
        "declarer": deal["seats"][deal["seat"]],
        "contract": deal["contract"] + " hand" * deal["hand_game"],
        "failed": "conceded" if deal["ending"] == Ending.CONCEDED else ", ".join(failed),
        "silent": ", ".join(bonuses),
    }


def save_evening(folder: DataFolder, opened: Opened, edited: TypedEvening) -> StagedImport:
    """It becomes the evening's latest version, which `forget` takes back like any other."""

    def work(importer: Importer) -> None:
        evening = next(iter(importer.book.fetch([opened.evening])), None)
        if evening is None or evening.versions[-1].number != opened.version:
            raise UltiError(tell("error.evening_changed"))
        with as_sheet(folder, edited, opened.rules, evening.versions[-1].file[-120:]) as (path, verifier):
            importer.add_correction(path, verifier, evening)

    return import_with(folder, work)
