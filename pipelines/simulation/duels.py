"""Play a duel, store its deals' scores, and give its figures."""

from functools import partial
from typing import NamedTuple

import numpy as np

from pipelines.lake.folder import DataFolder
from pipelines.simulation.series import Series, measure
from pipelines.simulation.workers import Progress, Workers
from ulti_core.analysis.duel import OwnBot, duel
from ulti_core.bots.seating import Bot
from ulti_core.kernel.jit import Array
from ulti_core.rules import RuleSet

KIND = "duel"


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
    bot, opponents = bots
    what, shard = f"{bot.label} against two {opponents.label}", min(bot.shard, opponents.shard, 5_000)
    by_column = {"bot": bot, "opponents": opponents}
    series = Series(KIND, what, rules, by_column, shard, partial(duel, rules, *bots), _columns)
    seed, (row,) = measure(folder, series, deals, seed, workers, progress)
    return DuelResult(bot.label, opponents.label, seed, deals, row["mean"], row["low"], row["high"])


def _columns(scores: Array) -> dict[str, Array]:
    return {"number": np.arange(len(scores))} | {f"score_{seat}": scores[:, seat].copy() for seat in range(3)}
