"""Verdicts as the rows that an import stages."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from pipelines.club.versions import reject_fields
from pipelines.lake.columns import played_columns
from pipelines.lake.schemas import SCHEMAS, TEXT
from ulti_core.game.logs import Log
from ulti_core.kernel.jit import Array
from ulti_core.kernel.logs import DealColumns
from ulti_core.records.columns import Column, distinct
from ulti_core.records.fields import HEADING
from ulti_core.records.model import Deal, Verdict
from ulti_core.records.sifting import SoundDeals
from ulti_core.rules import RuleSet
from ulti_core.text.languages import to_store

Numbered = Sequence[tuple[int, Verdict]]  # each with its position in the file
_SEATS, _NOBODY = ("player_0", "player_1", "player_2", "dealer"), (None,) * 4
_FACTS = {  # the fields of a `Deal`, and their columns
    **{name: name for name in (*HEADING, "population", "written")},
    "played_at": "written_at",
    "players": None,
}
_OF_A_VERDICT = ("position", "line", "record_id", "status", "evidence", "message", "wording")


def deal_tables(accepted: Numbered) -> list[tuple[RuleSet, Any]]:
    """A table for each group of deals that were scored together. It lacks `rules`, which only the lake can label."""
    by_columns: dict[int, list[tuple[int, Verdict]]] = {}
    for each in accepted:
        by_columns.setdefault(id(each[1].scored), []).append(each)
    return [_deal_table(group) for group in by_columns.values()]


def _deal_table(group: Numbered) -> tuple[RuleSet, Any]:
    positions, verdicts = zip(*group, strict=True)
    deals: list[Deal] = [verdict.deal for verdict in verdicts]
    facts = {name: distinct(map(attrgetter(name), deals)) for name in _FACTS}
    columns = {
        "position": positions,
        "line": [verdict.entry.line for verdict in verdicts],
        "record_id": [verdict.id for verdict in verdicts],
        "status": [verdict.status for verdict in verdicts],
        "evidence": [verdict.evidence for verdict in verdicts],
        "message": [verdict.message for verdict in verdicts],
        "wording": [verdict.message and to_store(verdict.message)[1] for verdict in verdicts],
    }
    rules, rows = deals[0].rules, np.array([verdict.row for verdict in verdicts])
    return rules, _table(rules, verdicts[0].scored, rows, facts, columns)


def sound_table(deals: SoundDeals, first: int, lines: Sequence[Any]) -> Any:
    """`lines` is their chunk, which begins at the position `first`."""
    same = np.zeros(len(deals.places), np.int64)
    columns = {
        "position": first + deals.places,
        "line": [lines[place][0] for place in deals.places.tolist()],
        "record_id": deals.facts["id"],
        "status": Column(["ok"], same),
        "evidence": Column(["play"], same),
    }
    return _table(deals.rules, deals.scored, deals.rows, deals.facts, columns)


def _table(
    rules: RuleSet, scored: DealColumns, rows: Array, facts: Mapping[str, Column], own: Mapping[str, Any]
) -> Any:
    played = pa.table(played_columns(rules, scored, rows[-1] + 1))
    played = played if len(played) == len(rows) else played.take(rows)
    tables, codes = facts["players"]
    players = {name: Column([(each + _NOBODY)[seat] for each in tables], codes) for seat, name in enumerate(_SEATS)}
    columns: dict[str, Any] = {name: facts[fact] for fact, name in _FACTS.items() if name} | players
    columns |= {name: own.get(name) for name in _OF_A_VERDICT}
    arrays = [_array(values, SCHEMAS["held"].field(name).type, len(rows)) for name, values in columns.items()]
    return pa.Table.from_arrays([*played.columns, *arrays], [*played.column_names, *columns])


def _array(values: Column | Sequence[Any] | None, kind: Any, rows: int) -> Any:
    """Texts that repeat stay a dictionary, on which DuckDB works out a function once for each."""
    if not isinstance(values, Column):
        return pa.nulls(rows, kind) if values is None else pa.array(values, kind)
    seen = pa.array(values.values, kind)
    return (seen.dictionary_encode() if kind == TEXT and 4 * len(seen) < rows else seen).take(values.codes)


def table_key(deal: Deal | None) -> str | None:
    """Who played, and when."""
    if deal is None:
        return None
    return msgspec.json.encode([sorted(filter(None, deal.players)), (deal.played_at or "")[:10]]).decode()


def cards_key(verdict: Verdict) -> str | None:
    log = verdict.deal.facts if verdict.deal else None
    if not isinstance(log, Log) or verdict.reason == "bad_deal":
        return None
    return str(log.dealt if log.dealt[0] else log.hands)


def reject_table(rejected: Numbered) -> Any:
    rows = [
        reject_fields(verdict)
        | {"position": position, "table_key": table_key(verdict.deal), "cards_key": cards_key(verdict)}
        for position, verdict in rejected
    ]
    return pa.Table.from_pylist(rows, SCHEMAS["rejects"])
