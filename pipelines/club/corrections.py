"""Correct a stored evening without its file."""

import hashlib
from dataclasses import dataclass

import msgspec

from pipelines.club.filing import replacing
from pipelines.club.runs import ImportReport, Run, import_for, importing
from pipelines.club.sheets import store_decisions
from pipelines.club.stored import StoredEvenings
from pipelines.club.versions import versions_of
from pipelines.lake.folder import DataFolder
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.lake.words import tell
from pipelines.ledger.file import reading, writing
from pipelines.ledger.model import Evening, EveningVersion, ImportSettings, Row, Source
from ulti_core.errors import UltiError
from ulti_core.records.model import origin_of
from ulti_core.records.sheets import FIELDS, TypedEvening, TypedRow, judge_typed
from ulti_core.rules import RuleSet
from ulti_core.text.languages import Message, joined


@dataclass(frozen=True)
class Opened:
    """A stored evening, opened for editing."""

    evening: int
    version: str  # changes whenever the evening does
    rules: RuleSet
    typed: TypedEvening
    with_cards: list[int]  # the places, from 1, of the rows for which logged deals count


def stored_evenings(folder: DataFolder) -> dict[int, Message]:
    """The label of each evening that counts, by id, the latest first."""
    with reading(folder) as ledger:
        return {
            each.id: joined(" · ", [each.current.label, *filter(None, [each.current.rules, each.file])])
            for each in ledger.evenings.each("shape IS NOT NULL ORDER BY day DESC, id DESC")
        }


def open_evening(folder: DataFolder, number: int) -> Opened:
    with reading(folder) as ledger:
        evening = ledger.evenings.get(number)
    if evening is None or not evening.is_in_force:
        raise UltiError(tell("error.evening_changed"))
    with_cards = [place for place, row in enumerate(evening.rows, 1) if row.id in evening.hidden - evening.repeated]
    return Opened(number, evening.stamp, StoredRuleSets(folder)[evening.current.rules], _as_typed(evening), with_cards)


def _as_typed(evening: Evening) -> TypedEvening:
    version, rows = evening.current, evening.rows
    stakes = {row.stake for row in rows if row.played}
    stake = stakes.pop() if len(stakes) == 1 else None
    typed = [_typed_row(row, version, has_own_stake=bool(stakes)) for row in rows]
    return TypedEvening(list(version.players), version.day, typed, stake, version.name, origin_of(version.population))


def _typed_row(row: Row, version: EveningVersion, has_own_stake: bool) -> TypedRow:
    fields = {name: row.cells[name] for name in FIELDS if name in row.cells and name not in ("stake", "origin")}
    fields |= {"deal": row.number or "", "stake": f"{row.stake:f}" if row.stake and has_own_stake else ""}
    paid = dict(zip(row.players, map(str, row.written or ()), strict=False)) if row.played else row.cells
    if row.played and not row.written and len(version.players) > 4:  # only their cells say who played
        paid = dict(zip(row.players, map(str, row.scores), strict=False))
    paid = {name.lower(): text for name, text in paid.items()}
    return TypedRow(fields, [paid.get(name.lower(), "") for name in version.players])


def save_evening(folder: DataFolder, opened: Opened, edited: TypedEvening) -> ImportReport:
    """Store the edits as the evening's latest version, in an import that `forget` can undo like any other."""
    verdicts, rule_sets = judge_typed(edited, opened.rules), StoredRuleSets(folder)
    if not any(each.scored for each in verdicts):
        raise UltiError(tell("error.not_an_evening"))
    digest = hashlib.sha256(msgspec.json.encode([opened.evening, opened.version, edited])).hexdigest()
    with importing(folder), writing(folder) as ledger:
        stored = StoredEvenings(ledger)
        evening = next(iter(stored.counting([opened.evening])), None)
        if evening and evening.current.sources[-1].digest == digest:
            return ImportReport()  # saved twice
        if evening is None or evening.stamp != opened.version:
            raise UltiError(tell("error.evening_changed"))
        run = Run(import_for(ledger, evening.file, digest, ImportSettings(evening.current.rules)))
        run.counts["read"] = len(verdicts)
        versions = versions_of([verdicts], Source(run.source.id, "", digest), evening.current.rules)
        if evening.takes_stake and set(versions[0].said_stakes) == {opened.typed.stake}:
            versions[0].said_stakes = []  # it still follows the page before
        store_decisions(folder, stored, run, replacing(versions, [evening]))
        run.save(ledger, rule_sets)
    return ImportReport([run])
