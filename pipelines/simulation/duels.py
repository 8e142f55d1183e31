"""Play a duel, store its deals' scores, and give its figures."""

import time
from typing import NamedTuple

import numpy as np
import pyarrow as pa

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
from pipelines.statistics.queries import Scope, connect
from ulti_core.analysis.duel import OwnBot, duel
from ulti_core.analysis.selfplay import derive_seed
from ulti_core.bots.seating import Bot
from ulti_core.rules import RuleSet

KIND = "duel"
_STORED = """
    SELECT coalesce(max(number + 1) FILTER (seed = $seed), 0), coalesce(max(seed) + 1, 0) FROM {duels}
    WHERE rules = $rules AND bot = $bot AND opponents = $opponents
"""


class DuelResult(NamedTuple):
    bot: str
    opponents: str
    seed: int
    deals: int
    mean: float
    low: float | None
    high: float | None


def run_duel(
    folder: DataFolder,
    rules: RuleSet,
    bots: tuple[Bot | OwnBot, Bot | OwnBot],
    deals: int,
    seed: int | None,
    workers: Workers,
    progress: Progress = lambda _: None,
) -> DuelResult:
    """Deals that are stored already, under this seed, are played but not stored again."""
    started = time.time()
    pairing = {"rules": StoredRuleSets(folder).label(rules), "bot": bots[0].label, "opponents": bots[1].label}
    with exclusive(folder, KIND), connect() as connection:
        scope = published(folder)
        ((stored, next_seed),) = connection.execute(scope.expand(_STORED), pairing | {"seed": seed}).fetchall()
        seed = max(next_seed, FIRST_FREE_SEED) % 2**63 if seed is None else seed
        scores = _play(rules, bots, deals, derive_seed(KIND, seed), workers, progress)
        run_id = store.next_name(folder, KIND)
        constants = pairing | {"run_id": run_id, "seed": seed}
        table = pa.table(
            {name: pa.repeat(value, deals) for name, value in constants.items()}
            | {"number": np.arange(deals), **{f"score_{seat}": scores[:, seat] for seat in range(3)}}
        )
        if deals > stored:
            stage = store.fresh_stage(folder, KIND)
            write_table(stage, "duels", table.slice(stored))
            what = f"{bots[0].label} against two {bots[1].label}"
            run = run_row(run_id, KIND, started, what, constants, accepted=deals - stored, duplicate=stored)
            write_rows(stage, "runs", [run])
            store.publish(folder, stage, run_id, Manifest(rule_sets={pairing["rules"]: to_stored(rules)}))
        connection.register("this_duel", table)
        figures = Scope(scope.files, overrides={"duels": "this_duel"}).expand(
            "SELECT mean, low, high FROM {duel_stats}"
        )
        return DuelResult(bots[0].label, bots[1].label, seed, deals, *connection.execute(figures).fetchall()[0])


def _play(
    rules: RuleSet,
    bots: tuple[Bot | OwnBot, Bot | OwnBot],
    deals: int,
    seed: int,
    workers: Workers,
    progress: Progress,
) -> np.ndarray:
    size = min(min(bot.shard for bot in bots), 5_000)
    # A user's bot may keep state, so it plays on one thread.
    pool = Workers(1) if any(isinstance(bot, OwnBot) for bot in bots) else workers
    scores = np.zeros((deals, 3), np.int32)
    for start, played in pool.run(
        lambda at: duel(rules, *bots, seed, at, min(at + size, deals)), range(0, deals, size)
    ):
        scores[start : start + size] = played
        progress(len(played))
    return scores
