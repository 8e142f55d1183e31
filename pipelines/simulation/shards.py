"""A shard: the piece of a simulation that one worker plays, writes and replays."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pipelines.lake.checks import Replayed
from pipelines.lake.columns import LOG_COLUMNS, SCORES, count_unbalanced, failed_replays, named, played_columns
from pipelines.lake.disk import whole_file
from pipelines.lake.manifests import SERIES_SIZE, Stream, shard_name
from pipelines.lake.schemas import SCHEMAS
from ulti_core.analysis.selfplay import Lineup, play
from ulti_core.bots.seating import Bot, find_bot
from ulti_core.errors import UltiError
from ulti_core.game.cores import all_cores
from ulti_core.game.logs import new_deal_columns
from ulti_core.game.seeds import derive_seed
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.logs import DealColumns
from ulti_core.rules import RuleSet

_SCHEMA = SCHEMAS["simulated"]
_COUNTING_UP = ("deal_id", "match_id")
_RANDOM = (
    "play",
    "auction",
    "discards",
    "winners",
    *(f"{name}_{seat}" for name in ("dealt", "hand") for seat in range(3)),
)
_ENCODING = {
    "use_dictionary": [name for name in _SCHEMA.names if name not in (*_COUNTING_UP, *_RANDOM)]
    + ["items.list.element"],
    "column_encoding": dict.fromkeys(_COUNTING_UP, "DELTA_BINARY_PACKED")
    | dict.fromkeys(("play", "auction", "discards"), "DELTA_LENGTH_BYTE_ARRAY"),
    "write_statistics": ["deal_id", "match_id", "rules", "population", "day", "night", "run_id"],
    "compression": "zstd",
    "store_schema": False,
}


@dataclass(frozen=True)
class Shard:
    stage: Path
    run_id: str
    day: date
    stream: Stream
    rules: RuleSet
    lineup: Lineup
    start: int
    stop: int

    @property
    def path(self) -> Path:
        return self.stage / shard_name(_SCHEMA.names, self.stream.series, self.start, self.stop)

    @property
    def deals(self) -> int:
        return self.stop - self.start


def kernel_seed(stream: Stream) -> int:
    return derive_seed(stream.seed, stream.night and stream.night.isoformat(), stream.seating)


def require_same_bots(bots: Iterable[Bot]) -> None:
    if any(find_bot(bot.name) != bot for bot in bots):
        raise UltiError("A worker has other versions of the bots. Install the same release everywhere.")


def play_shard(shard: Shard) -> None:
    if not shard.stage.is_dir():
        raise UltiError(f"A worker cannot see {shard.stage}. The data folder must be on shared storage.")
    require_same_bots(shard.lineup.bots)
    scored = _own_columns(shard.rules, shard.deals, threading.get_ident())
    play(shard.rules, shard.lineup, kernel_seed(shard.stream), shard.start, shard.stop, scored)
    columns = _labels(shard) | played_columns(shard.rules, scored, shard.deals)
    with whole_file(shard.path) as scratch:
        pq.write_table(pa.table(columns).select(_SCHEMA.names), scratch, **_ENCODING)


@lru_cache(maxsize=all_cores())
def _own_columns(rules: RuleSet, rows: int, _thread: int) -> DealColumns:
    """Reuse one set of deal columns per thread: touching fresh memory costs a third as much as the play."""
    return new_deal_columns(rules, rows)


def _labels(shard: Shard) -> dict[str, Any]:
    stream, lineup = shard.stream, shard.lineup
    numbers = np.arange(shard.start, shard.stop)
    ids, same = stream.series * SERIES_SIZE + numbers, np.zeros(shard.deals, np.int8)
    seating = lineup.seating(numbers)
    matches = ids - numbers % lineup.match_length if lineup.match_length else None
    return {
        "deal_id": ids,
        "run_id": named(same, [shard.run_id]),
        "rules": named(same, [stream.rules]),
        "population": named(same, [stream.population]),
        "day": pa.repeat(pa.scalar(shard.day), shard.deals),
        "night": pa.repeat(pa.scalar(stream.night, pa.date32()), shard.deals),
        "match_id": pa.nulls(shard.deals, pa.int64()) if matches is None else matches,
        **{f"player_{seat}": named(seating[:, seat], lineup.names) for seat in range(3)},
        "dealer": named(seating[:, 3] if len(lineup.bots) == 4 else same + NONE, lineup.names),
    }


def replay_shard(shard: Shard) -> Replayed:
    """Read a shard back from the disk, and replay it like any log."""
    try:
        table = pq.ParquetFile(shard.path).read(["deal_id", *LOG_COLUMNS, *SCORES], use_threads=False)
    except (OSError, pa.ArrowException):
        return Replayed(0, [], 0)
    return Replayed(table.num_rows, failed_replays(shard.rules, table), count_unbalanced(table))
