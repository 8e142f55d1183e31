"""Measure a bot's leaks, and store them deal by deal."""

from functools import partial
from typing import Any

import numpy as np

from pipelines.lake.folder import DataFolder
from pipelines.simulation.series import Series, measure
from pipelines.simulation.workers import Progress, Workers
from ulti_core.analysis.decisions import DECISIONS
from ulti_core.analysis.duel import OwnBot
from ulti_core.analysis.leaks import leaks
from ulti_core.bots.seating import Bot
from ulti_core.kernel.jit import Array
from ulti_core.rules import RuleSet

KIND = "leak"
_SHARD = 2


def run_leaks(
    folder: DataFolder,
    rules: RuleSet,
    bot: Bot | OwnBot,
    deals: int,
    seed: int | None,
    workers: Workers,
    progress: Progress = lambda _: None,
) -> tuple[int, list[dict[str, Any]]]:
    """Measure and store a bot's leaks. Returns the seed, and these deals' `leak_stats` rows in the order of play."""
    series = Series(
        KIND, f"The leaks of {bot.label}", rules, {"bot": bot}, _SHARD, partial(leaks, rules, bot), _columns
    )
    seed, rows = measure(folder, series, deals, seed, workers, progress)
    return seed, sorted(rows, key=lambda row: row["step"])


def _columns(found: Array) -> dict[str, Array]:
    numbers, steps = np.indices(found.shape).reshape(2, -1)
    rows = found.ravel()
    return {
        "number": numbers,
        "step": steps + 1,
        "decision": np.array(DECISIONS)[steps],
        "decisions": rows["decisions"].copy(),
        "gain": rows["gain"].copy(),
    }
