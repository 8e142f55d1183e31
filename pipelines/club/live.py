"""Standings and money of scores that are still being kept. They come from the same SQL as the league's."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa

from pipelines.club.pad_score import PadScore, in_its_place, on_paper
from pipelines.club.season import Season
from pipelines.lake.folder import DataFolder
from pipelines.ledger.file import Ledger
from pipelines.statistics.files import no_rows
from pipelines.statistics.queries import Scope
from pipelines.statistics.reader import Reader, Selection
from ulti_core.records import LOGS
from ulti_core.records.sheets import judge_typed

_SEATINGS = pa.schema(
    dict.fromkeys(("player", "board"), pa.string())
    | dict.fromkeys(("evening_id", "deal_id", "seat", "score"), pa.int64())
    | {"has_played": pa.bool_(), "stake": pa.decimal128(18, 4)}
)
_AS_NAMED_SEATINGS = f"""(
    SELECT *, '' AS rules, '{LOGS}' AS population, NULL::DATE AS began, evening_id AS match_id, '' AS match FROM live
)"""


class ScoredDeal(NamedTuple):
    points: dict[str, int]  # by player: the three who played, in their seats, and then any who sat out
    board: str | None
    stake: Decimal | None
    is_penalty: bool = False


def scored_deals(score: PadScore, rows: Any = None) -> list[ScoredDeal]:
    """Score some typed rows, by default the score's current deals. A row that the rules refuse has no points."""
    evening = score.evening if rows is None else msgspec.structs.replace(score.heading, rows=rows)
    deals = []
    for row, verdict in zip(evening.rows, judge_typed(evening, score.rules), strict=True):
        names = verdict.deal.players if verdict.deal else ()
        points = {name: each for name, each in zip(names, verdict.seat_scores or (), strict=False) if name}
        deals.append(ScoredDeal(points, row.fields.get("board") or None, evening.stake))
    return deals


def deals_that_count(ledger: Ledger, score: PadScore) -> list[ScoredDeal]:
    """A score's deals, or those of the stored evenings that count in its place. A sheet does while the pad is open."""
    if (evenings := on_paper(ledger, score) or in_its_place(ledger, score)) is None:
        return scored_deals(score)
    return [
        ScoredDeal(dict(zip(row.players, row.scores, strict=False)), row.cells.get("board"), row.stake, row.is_penalty)
        for evening in evenings
        for row in evening.current.rows
        if row.played and row.id not in evening.repeated
    ]


class _LiveReader(Reader):
    def __init__(self, folder: DataFolder, tables: Iterable[list[ScoredDeal]]) -> None:
        super().__init__(folder)
        self._connection.from_arrow(pa.Table.from_pylist(list(_seatings(tables)), _SEATINGS)).create("live")

    def scope(self, selection: Selection | None = None) -> Scope:
        return Scope(no_rows, overrides={"named_seatings": _AS_NAMED_SEATINGS})


def _seatings(tables: Iterable[list[ScoredDeal]]) -> Iterator[dict[str, Any]]:
    for table, deals in enumerate(tables):
        for number, deal in enumerate(deals):
            place = {"evening_id": table, "deal_id": number, "board": deal.board, "stake": deal.stake}
            for seat, (player, score) in enumerate(deal.points.items()):
                has_played = seat < 3 and not deal.is_penalty
                yield place | {"player": player, "seat": seat, "score": score, "has_played": has_played}


def season_of_tables(folder: DataFolder, tables: Iterable[list[ScoredDeal]]) -> Season:
    """A season that has only these tables, each as one evening."""
    return Season(_LiveReader(folder, tables))
