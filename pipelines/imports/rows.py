"""Verdicts as the rows that an import stages."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from pipelines.lake.columns import ledger_columns
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.lake.schemas import SCHEMAS
from ulti_core.game.ledger import Log
from ulti_core.records.model import Deal, Verdict
from ulti_core.records.privacy import keepable, without_addresses
from ulti_core.text.words import printable

Numbered = Sequence[tuple[int, Verdict]]  # each with its position in the file
_NOBODY = (None,) * 4


def deal_tables(accepted: Numbered, rule_sets: StoredRuleSets) -> list[Any]:
    """A table for each ledger that holds some of these deals."""
    by_ledger: dict[int, list[tuple[int, Verdict]]] = {}
    for each in accepted:
        by_ledger.setdefault(id(each[1].ledger), []).append(each)
    return [_deal_table(group, rule_sets) for group in by_ledger.values()]


def _deal_table(group: Numbered, rule_sets: StoredRuleSets) -> Any:
    positions, verdicts = zip(*group, strict=True)
    deals: list[Deal] = [verdict.deal for verdict in verdicts]
    rules, rows = deals[0].rules, np.array([verdict.row for verdict in verdicts])
    played = pa.table(ledger_columns(rules, verdicts[0].ledger, rows[-1] + 1)).take(rows)
    players = [[(deal.players + _NOBODY)[seat] for deal in deals] for seat in range(4)]
    columns = {
        "position": positions,
        "line": [verdict.entry.line for verdict in verdicts],
        "record_id": [verdict.id for verdict in verdicts],
        "status": [verdict.status for verdict in verdicts],
        "evidence": [verdict.evidence for verdict in verdicts],
        "message": [verdict.message for verdict in verdicts],
        "rules": [rule_sets.label(rules)] * len(deals),
        "population": [deal.population for deal in deals],
        "match": [deal.match for deal in deals],
        "written_at": [deal.played_at for deal in deals],
        "written": [deal.written for deal in deals],
        **dict(zip(("player_0", "player_1", "player_2", "dealer"), players, strict=True)),
    }
    for name, values in columns.items():
        played = played.append_column(name, pa.array(values, SCHEMAS["logged"].field(name).type))
    return played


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
        {
            "line": verdict.entry.line,
            "position": position,
            "record_id": verdict.id and printable(verdict.id),
            "status": verdict.status,
            "reason": verdict.reason,
            "at": verdict.at,
            "message": without_addresses(verdict.message or ""),
            "raw": keepable(verdict.entry.raw),
            "table_key": table_key(verdict.deal),
            "cards_key": cards_key(verdict),
        }
        for position, verdict in rejected
    ]
    return pa.Table.from_pylist(rows, SCHEMAS["rejects"])
