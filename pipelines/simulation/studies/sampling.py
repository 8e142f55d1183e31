"""Find and play an experiment group's next situations. The workers do both; the `where` condition is applied here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from pipelines.lake.columns import named
from pipelines.simulation.shards import require_same_bots
from pipelines.simulation.studies.plans import ExperimentGroup
from pipelines.simulation.workers import Progress, Workers
from pipelines.statistics.conditions import Condition
from ulti_core.analysis.studies.choices import UNNARROWED
from ulti_core.analysis.studies.experiment import Experiment
from ulti_core.analysis.studies.situations import MOST_STEPS, StudiedDecision
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.jit import Array
from ulti_core.rules import RuleSet

_FIRST_ROUND, _LARGEST_ROUND = 2_000, 400_000  # deals, or situations if a deal has several
_LARGEST_TASK = 5_000  # situations per task; a task that only scans deals is quicker, and takes ten times as many
# Deals to scan before giving up: a base, and more per situation. Ten times that for the opening, which needs no play.
_PATIENCE, _DEALS_A_SITUATION = 250_000, 500


@dataclass
class SituationSampler:
    """Samples situations in the order of the deals, so the result depends on neither the workers nor the rounds."""

    group: ExperimentGroup
    condition: Condition
    workers: Workers
    cursor: int  # the position (deal * MOST_STEPS + step) of the first situation not yet looked at
    deals: int = 0  # deals scanned in this run
    legal: int = 0  # situations among them in which the choices were legal
    found: int = 0

    def rounds(self, wanted: int, progress: Progress) -> Iterator[tuple[Array, Array]]:
        """Yield batches of situations with their outcomes, until there are enough or they prove too rare."""
        ease = 10 if self.group.experiments[0].decision == StudiedDecision.OPENING else 1
        while self.found < wanted and (left := ease * self._allowance(wanted) - self.deals) > 0:
            situations = self._next_situations(min(self._round_size(wanted), left), wanted - self.found)
            if not len(situations):
                continue
            largest = min(_LARGEST_TASK, self.group.experiments[0].bot.shard)
            pieces = np.array_split(situations, self._tasks(len(situations), largest))
            play = partial(_play, self.group.experiments)
            outcomes = np.concatenate(self.workers.run_in_order(play, pieces, progress))
            are_legal = outcomes["is_legal"].all(axis=1)
            self.found += int(are_legal.sum())
            yield situations[are_legal], outcomes[are_legal]

    def seldom_legal(self) -> list[str]:
        """Name the choices that are never legal in a trial scan. Empty if the decision itself never comes up."""
        first = self.group.experiments[0]
        alone = (replace(first, choices=(choice,)) for choice in (UNNARROWED, *first.choices))
        comes_up, *are_legal = (len(each.situations(0, 10 * _FIRST_ROUND)) > 0 for each in alone)
        return [name for name, is_legal in zip(self.group.names, are_legal, strict=False) if comes_up and not is_legal]

    def _allowance(self, wanted: int) -> int:
        return _PATIENCE + _DEALS_A_SITUATION * min(wanted, 10 * self.found)

    def _round_size(self, wanted: int) -> int:
        if not self.deals:
            return min(_FIRST_ROUND, 20 * wanted)
        enough = 1.02 * (wanted - self.found + 10) * self.deals / max(self.found, 1)
        # Limit the round's growth, since a rate estimated from a few situations may be far too low.
        trusted = self.deals * (4 + self.found)
        return int(min(enough, trusted, _LARGEST_ROUND * self.deals / max(self.legal, self.deals))) + 1

    def _next_situations(self, deals: int, most: int) -> Array:
        experiment, start = self.group.experiments[0], self.cursor // MOST_STEPS
        edges = np.linspace(start, start + deals, self._tasks(deals, 10 * _LARGEST_TASK) + 1, dtype=int).tolist()
        situations = np.concatenate(self.workers.run_in_order(partial(_scan, experiment), map(range, edges, edges[1:])))
        situations = situations[np.searchsorted(_places(situations), self.cursor) :]
        met = situations[self.condition(pa.table(situation_columns(experiment.rules, situations)))][:most]
        self.deals, self.legal = self.deals + deals, self.legal + len(situations)
        self.cursor = int(_places(met)[-1]) + 1 if len(met) == most else (start + deals) * MOST_STEPS
        return met

    def _tasks(self, size: int, largest: int) -> int:
        return min(size, self.workers.threads * -(-size // (largest * self.workers.threads)))


def _places(situations: Array) -> Array:
    places: Array = situations["deal"] * MOST_STEPS + situations["step"]
    return places


def _scan(experiment: Experiment, deals: range) -> Array:
    require_same_bots([experiment.bot])
    return experiment.situations(deals.start, deals.stop)


def _play(experiments: Sequence[Experiment], situations: Array) -> Array:
    require_same_bots([each.bot for each in experiments])
    return np.hstack([each.outcomes(situations) for each in experiments])


def contract_names(rules: RuleSet, contracts: Array) -> Any:
    return named(contracts.copy(), [each.name for each in rules.ladder])


def situation_columns(rules: RuleSet, situations: Array) -> dict[str, Any]:
    """Convert situations to the columns that are stored, and that `sql/columns/known.sql` reads."""
    renamed = {"hand": "cards", "trump": "suit", "declarer": "bidder"}
    columns = {renamed.get(name, name): situations[name].copy() for name in situations.dtype.names or ()}
    contracts, values = columns["contract"], np.array([each.total for each in rules.ladder], np.int32)
    standing = {
        "contract": contract_names(rules, contracts),
        "value": pa.array(values[contracts], mask=contracts == NONE),
    }
    return columns | standing
