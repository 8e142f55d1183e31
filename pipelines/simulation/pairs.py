"""How far the figures depend on the bots: each weaker bot plays a simulation's deals again, and the two are compared.

Only sums are stored, so the comparison outlasts the deals. `sql/views/bot_differences.sql` makes figures of them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pipelines.lake.columns import SCORES, ledger_columns
from pipelines.lake.schemas import PAIR_SUMS
from pipelines.simulation.shards import Shard, kernel_seed
from pipelines.simulation.workers import Workers
from ulti_core.analysis.selfplay import play
from ulti_core.bots.seating import BY_STRENGTH, Bot
from ulti_core.kernel.jit import Array

_COLUMNS = ["contract", "declarer", "made", "main_made", "kontras", *SCORES]
Key = tuple[str, str | None, str]  # the weaker bot; a contract, or None for all; a measure


def pair_sums(shards: Sequence[Shard], workers: Workers) -> list[dict[str, Any]]:
    """The rows to store beside some shards."""
    sums: dict[tuple[object, ...], Array] = defaultdict(lambda: np.zeros(len(PAIR_SUMS)))
    for shard, found in workers.run(_compare, [each for each in shards if _weaker_bots(each)]):
        for key, more in found.items():
            sums[shard.stream.rules, shard.stream.population, shard.day, *key] += more
    names = ("rules", "population", "day", "baseline", "contract", "measure", *PAIR_SUMS)
    return [dict(zip(names, (*key, *sums[key].tolist()), strict=True)) for key in sorted(sums, key=str)]


def _weaker_bots(shard: Shard) -> Sequence[Bot]:
    bot, *others = set(shard.lineup.bots)
    return BY_STRENGTH[: BY_STRENGTH.index(bot)] if bot in BY_STRENGTH and not others else ()


def _compare(shard: Shard) -> dict[Key, Array]:
    ours, found = pq.ParquetFile(shard.path).read(_COLUMNS, use_threads=False), {}
    contracts = [None, *(each.name for each in shard.rules.ladder)]
    for bot in _weaker_bots(shard):
        lineup = replace(shard.lineup, bots=(bot,) * len(shard.lineup.bots))
        ledger = play(shard.rules, lineup, kernel_seed(shard.stream), shard.start, shard.stop)
        theirs = pa.table(ledger_columns(shard.rules, ledger, shard.deals))
        both = zip(_measures(ours, contracts), _measures(theirs, contracts), strict=True)
        for (contract, measure, counts, values), (*_, base_counts, base_values) in both:
            if counts.any() or base_counts.any():
                found[bot.label, contract, measure] = _sums(counts, values, base_counts, base_values)
    return found


def _measures(deals: Any, contracts: list[str | None]) -> Iterator[tuple[str | None, str, Array, Array]]:
    """For each figure, which deals it is a mean over, and their values."""

    def numbers(column: Any) -> Array:
        values: Array = column.cast(pa.float64()).fill_null(0).to_numpy()
        return values

    played = np.array(deals["contract"].to_pylist(), object)
    declarer = np.maximum(numbers(deals["declarer"]).astype(int), 0)
    figures = {
        "success_rate": numbers(deals["made"]),
        "main_rate": numbers(deals["main_made"]),
        "ev": np.choose(declarer, [numbers(deals[name]) for name in SCORES]),
        "doubled": numbers(pc.not_equal(deals["kontras"], "")),
    }
    has_declarer = played.astype(bool)
    for contract in contracts:
        is_it = has_declarer if contract is None else played == contract
        yield contract, "share", has_declarer, is_it.astype(float)
        yield from ((contract, measure, is_it, values) for measure, values in figures.items())


def _sums(counts: Array, values: Array, base_counts: Array, base_values: Array) -> Array:
    """In the order of `PAIR_SUMS`."""
    values, base_values = values * counts, base_values * base_counts
    own, base = (counts, values, values**2), (base_counts, base_values, base_values**2)
    shared = counts & base_counts, values * base_counts, base_values * counts, values * base_values
    return np.array([each.sum() for each in (*own, *base, *shared)], float)
