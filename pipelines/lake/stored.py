"""Stored deals, read back as logs and records."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import pyarrow.compute as pc
import pyarrow.parquet as pq

from pipelines.lake.columns import SCORES, SEATS, failed_replays
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.lake.schemas import LOG_TEXTS
from ulti_core.game.cores import on_cores
from ulti_core.game.ledger import Log
from ulti_core.game.writing import to_record
from ulti_core.records import LOGS
from ulti_core.rules import RuleSet

Result = TypeVar("Result")
Row = Mapping[str, Any]  # of the query `stored`


def map_pieces(work: Callable[[Any], Result], path: Path, columns: list[str]) -> list[Result]:
    """The work's result for each row group of a Parquet file, on every core."""
    footer = pq.read_metadata(path)

    def on_piece(group: int) -> Result:
        return work(pq.ParquetFile(path, metadata=footer).read_row_group(group, columns, use_threads=False))

    return on_cores(on_piece, range(footer.num_row_groups))


def failed_logs(table: Any, rule_sets: StoredRuleSets) -> list[int]:
    """`failed_replays` for rows of any rule sets, some of which may have no cards."""
    carded = pc.greater(table["hand_0"], 0)
    failed = []
    for label in table["rules"].unique().to_pylist():
        chosen = pc.and_(carded, pc.equal(table["rules"], label))
        if (rows := table if pc.all(chosen).as_py() else table.filter(chosen)).num_rows:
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
    players = [row[f"player_{seat}"] for seat in SEATS] + ([row["dealer"]] if row["dealer"] is not None else [])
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
