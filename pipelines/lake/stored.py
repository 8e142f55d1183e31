"""Stored deals, read back as logs and records."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pipelines.lake.columns import SCORES, SEATS, failed_replays
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.lake.schemas import LOG_TEXTS
from ulti_core.game.ledger import Log
from ulti_core.game.writing import to_record
from ulti_core.records.model import LOGS
from ulti_core.rules import RuleSet

Row = Mapping[str, Any]  # of the query `stored`


def tables_in(path: Path, columns: list[str]) -> Iterator[Any]:
    """A Parquet file in pieces of bounded size."""
    for piece in pq.ParquetFile(path).iter_batches(50_000, columns=columns, use_threads=False):
        yield pa.Table.from_batches([piece])


def failed_logs(table: Any, rule_sets: StoredRuleSets) -> list[int]:
    """`failed_replays` for rows of any rule sets, some of which may have no cards."""
    carded = pc.greater(table["hand_0"], 0)
    failed = []
    for label in table["rules"].unique().to_pylist():
        if (rows := table.filter(pc.and_(carded, pc.equal(table["rules"], label)))).num_rows:
            failed += failed_replays(rule_sets[label], rows)
    return failed


def log_of(row: Row) -> Log:
    hands = (row[f"{name}_{seat}"] for name in ("dealt", "hand") for seat in SEATS)
    return Log((*hands, row["trump"], row["ending"], 1), *(row[name] for name in LOG_TEXTS))


def origin_of(population: str) -> str | None:
    """Deals of bots stay apart from people's when they are imported again."""
    return None if population == LOGS else population.removeprefix(f"{LOGS}: ")


def record_of(row: Row, rules: RuleSet) -> dict[str, Any]:
    """A stored deal with cards as a record, with the scores that the rules give."""
    players = [row[f"player_{seat}"] for seat in SEATS] + [row["dealer"]] * (row["dealer"] is not None)
    heading = {
        "id": str(row["deal_id"]),
        "origin": origin_of(row["population"]),
        "match": row["match"] or (row["match_id"] and str(row["match_id"])),
        "match_key": row["match"] and row["match_id"] and str(row["match_id"]),
        "board": row["board"],
        "played_at": row["written_at"],
        "players": players if any(players) else None,
    }
    scores = [row[name] for name in SCORES] + [0] * (len(players) - 3)
    return {key: value for key, value in heading.items() if value} | to_record(rules, log_of(row)) | {"scores": scores}
