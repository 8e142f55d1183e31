"""Measure how far figures depend on the bots: each weaker bot replays a simulation's deals, and the two are compared.

Only sums are stored, so the comparison survives pruning. `sql/views/bot_differences.sql` turns them into figures.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pipelines.lake.columns import SCORES, played_columns
from pipelines.lake.schemas import PAIR_SUMS
from pipelines.simulation.shards import Shard, kernel_seed
from pipelines.simulation.workers import Workers
from pipelines.statistics.populations import STRONG_BOTS
from ulti_core.analysis.selfplay import play
from ulti_core.bots.seating import BOTS, Bot
from ulti_core.kernel.jit import Array

_COLUMNS = ["contract", "declarer", "made", "main_made", "kontras", *SCORES]
Key = tuple[str, str | None, str]  # the weaker bot; a contract, or None for all; a measure
_LEFT, _RIGHT = zip((0, 0), (0, 1), (1, 1), (2, 2), (2, 3), (3, 3), (0, 2), (1, 2), (0, 3), (1, 3), strict=True)


class Measure(NamedTuple):
    """A figure defined as the mean of `values` over the deals that count."""

    contract: str | None
    name: str
    included: Array  # for each deal, whether it counts toward the mean
    values: Array


def pair_sums(shards: Sequence[Shard], workers: Workers) -> list[dict[str, Any]]:
    """Have the weaker bots replay these shards, and return the `pair_sums` rows to store with them."""
    sums: dict[tuple[object, ...], Array] = defaultdict(lambda: np.zeros(len(PAIR_SUMS)))
    for shard, found in workers.run(_compare, [each for each in shards if _weaker_bots(each)]):
        for key, more in found.items():
            sums[shard.stream.rules, shard.stream.population, shard.day, *key] += more
    names = ("rules", "population", "day", "baseline", "contract", "measure", *PAIR_SUMS)
    return [dict(zip(names, (*key, *sums[key].tolist()), strict=True)) for key in sorted(sums, key=str)]


def _weaker_bots(shard: Shard) -> Sequence[Bot]:
    bot, *others = set(shard.lineup.bots)
    strong = [BOTS[name] for name in STRONG_BOTS]
    return strong[: strong.index(bot)] if bot in strong and not others else ()


def _compare(shard: Shard) -> dict[Key, Array]:
    ours, found = pq.ParquetFile(shard.path).read(_COLUMNS, use_threads=False), dict[Key, Array]()
    ladder = [each.name for each in shard.rules.ladder]
    contracts = {None: ladder} | {name: [name] for name in ladder}
    for bot in _weaker_bots(shard):
        lineup = replace(shard.lineup, bots=(bot,) * len(shard.lineup.bots))
        scored = play(shard.rules, lineup, kernel_seed(shard.stream), shard.start, shard.stop)
        theirs = pa.table(played_columns(shard.rules, scored, shard.deals))
        sums = paired_sums(contract_measures(ours, contracts), contract_measures(theirs, contracts))
        found |= {(bot.label, *key): each for key, each in sums.items()}
    return found


def numbers(column: Any) -> Array:
    values: Array = column.cast(pa.float64()).fill_null(0).to_numpy()
    return values


def contract_measures(
    deals: Any, groups: Mapping[str | None, Sequence[str]], only_meant: bool = False
) -> Iterator[Measure]:
    """Yield the measures of each named group of contracts. With `only_meant`, ways out do not count."""
    contracts = list(dict.fromkeys(name for group in groups.values() for name in group))
    played = pc.index_in(deals["contract"].cast(pa.string()), pa.array(contracts, pa.string()))
    has_declarer, played = played.is_valid().to_numpy(), played.fill_null(0).to_numpy()
    included = has_declarer & (numbers(deals["way_out"]) == 0) if only_meant else has_declarer
    declarer = np.maximum(numbers(deals["declarer"]).astype(int), 0)
    figures = {
        "success_rate": numbers(deals["made"]),
        "main_rate": numbers(deals["main_made"]),
        "ev": np.choose(declarer, [numbers(deals[name]) for name in SCORES]),
        "doubled": numbers(pc.not_equal(deals["kontras"], "")),
    }
    for contract, group in groups.items():
        is_it = included & np.isin(contracts, group)[played]
        yield Measure(contract, "share", has_declarer, is_it)
        yield from (Measure(contract, name, is_it, values) for name, values in figures.items())


def paired_sums(ours: Iterable[Measure], base: Iterable[Measure]) -> dict[tuple[str | None, str], Array]:
    """Compute the `PAIR_SUMS` of each measure, for the same deals played in two ways."""
    found = {}
    for one, other in zip(ours, base, strict=True):
        if len(deals := np.flatnonzero(one.included | other.included)):
            # Each sum is the dot product of two of these rows: each side's flags of what counts, and its values.
            rows = np.array([one.included[deals], one.values[deals], other.included[deals], other.values[deals]], float)
            rows[1::2] *= rows[::2]
            found[one.contract, one.name] = (rows @ rows.T)[_LEFT, _RIGHT]
    return found
