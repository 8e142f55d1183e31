"""The common code of duels and leaks: play a seed's numbered deals, and store each deal's result only once."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipelines.lake import store
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import Manifest
from pipelines.lake.rule_sets import StoredRuleSets, to_stored
from pipelines.lake.runs import run_row
from pipelines.lake.schemas import write_rows, write_table
from pipelines.simulation.self_play import FIRST_FREE_SEED
from pipelines.simulation.workers import Progress, Workers
from pipelines.statistics.files import published
from pipelines.statistics.queries import Scope, arrow_table, connect
from ulti_core.analysis.duel import OwnBot
from ulti_core.bots.seating import Bot
from ulti_core.game.seeds import derive_seed
from ulti_core.kernel.jit import Array
from ulti_core.rules import RuleSet


@dataclass(frozen=True)
class Series:
    kind: str  # the kind of batch; its file has this name with an "s" added, and its view with "_stats"
    what: str
    rules: RuleSet
    bots: dict[str, Bot | OwnBot]  # by the column that stores the bot's label
    shard: int  # deals per task
    play: Callable[[int, int, int], Array]  # (seed, start, stop) -> a row for each of those deals
    columns: Callable[[Array], dict[str, Array]]  # all the rows -> the columns to store, including `number`


def measure(
    folder: DataFolder, series: Series, deals: int, seed: int | None, workers: Workers, progress: Progress
) -> tuple[int, list[dict[str, Any]]]:
    """Play the deals and store the new ones. Returns the seed, and the view's rows for just the deals played."""
    started, file = time.time(), f"{series.kind}s"
    key = {"rules": StoredRuleSets(folder).label(series.rules)} | {name: bot.label for name, bot in series.bots.items()}
    known = "SELECT coalesce(max(number + 1) FILTER (seed = $seed), 0), coalesce(max(seed) + 1, 0)"
    known += f" FROM {{{file}}} WHERE {' AND '.join(f'{name} = ${name}' for name in key)}"
    with exclusive(folder, series.kind), connect() as connection:
        scope = published(folder)
        ((stored, next_seed),) = connection.execute(scope.expand(known), key | {"seed": seed}).fetchall()
        seed = max(next_seed, FIRST_FREE_SEED) % 2**63 if seed is None else seed
        table = pa.table(series.columns(_play(series, deals, derive_seed(series.kind, seed), workers, progress)))
        run_id = store.next_name(folder, series.kind)
        constants = key | {"run_id": run_id, "seed": seed}
        for name, value in constants.items():
            table = table.append_column(name, pa.repeat(value, table.num_rows))
        if deals > stored:
            stage = store.fresh_stage(folder, series.kind)
            write_table(stage, file, table.filter(pc.field("number") >= stored))
            run = run_row(
                run_id, series.kind, started, series.what, constants, accepted=deals - stored, duplicate=stored
            )
            write_rows(stage, "runs", [run])
            store.publish(folder, stage, run_id, Manifest(rule_sets={key["rules"]: to_stored(series.rules)}))
        connection.register("these_deals", table)
        figures = Scope(scope.files, overrides={file: "these_deals"}).expand(f"FROM {{{series.kind}_stats}}")
        return seed, arrow_table(connection, figures).to_pylist()


def _play(series: Series, deals: int, seed: int, workers: Workers, progress: Progress) -> Array:
    # A user's bot may keep state, so it plays on one thread.
    pool = Workers(1) if any(isinstance(bot, OwnBot) for bot in series.bots.values()) else workers
    starts = range(0, deals, series.shard)
    pieces = pool.run_in_order(lambda at: series.play(seed, at, min(at + series.shard, deals)), starts, progress)
    return np.concatenate(pieces)
