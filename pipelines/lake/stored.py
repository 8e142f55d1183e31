"""Stored deals, read back as logs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow.compute as pc
import pyarrow.parquet as pq

from pipelines.lake.checks import Replayed
from pipelines.lake.columns import LOG_COLUMNS, SCORES, SEATS, count_unbalanced, failed_replays
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.lake.schemas import LOG_TEXTS
from ulti_core.game.cores import on_cores
from ulti_core.game.logs import Log

Row = Mapping[str, Any]  # of the query `stored`


def replay_file(path: Path, rule_sets: StoredRuleSets) -> list[Replayed]:
    """Replay a Parquet file of deals on every core, and return the result for each row group."""
    footer, columns = pq.read_metadata(path), ["deal_id", "rules", *LOG_COLUMNS, *SCORES]

    def replay_group(group: int) -> Replayed:
        table = pq.ParquetFile(path, metadata=footer).read_row_group(group, columns, use_threads=False)
        return Replayed(table.num_rows, _failed_logs(table, rule_sets), count_unbalanced(table))

    return on_cores(replay_group, range(footer.num_row_groups))


def _failed_logs(table: Any, rule_sets: StoredRuleSets) -> list[int]:
    """The ids of the deals that fail `failed_replays`, under any mix of rule sets. Skips rows without cards."""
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
