"""A player's reviewed mistakes, as drills."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pipelines.lake.stored import log_of
from pipelines.practice.drills import OWN, Drill, person_behind
from pipelines.statistics.populations import OF_SAMPLES
from pipelines.statistics.snapshot import Snapshot
from ulti_core.analysis.coach.puzzles import CLEARLY, puzzle_at
from ulti_core.game.retracing import turns

_MISTAKES = f"""
    SELECT deal_id, day, step, move, decision, loss, loss_low FROM {{reviewed_decisions}}
    WHERE lower(player) = lower($player) AND is_mistake AND reviewer = current_bot('club')
        AND decision = coalesce($decision, decision) AND starts_with(population, '{OF_SAMPLES}') = $of_samples
    ORDER BY loss DESC, deal_id, move
"""


def mistakes_of(
    warehouse: Snapshot, player: str, decision: str | None = None, of_samples: bool = False
) -> list[dict[str, Any]]:
    """A player's reviewed mistakes in all their deals, the costliest first; or those of the samples' namesake."""
    person = person_behind(warehouse.folder, player)
    return warehouse.rows(_MISTAKES, player=person, decision=decision, of_samples=of_samples)


def as_drills(warehouse: Snapshot, mistakes: Sequence[Mapping[str, Any]]) -> Iterator[Drill]:
    for mistake in (each for each in mistakes if each["loss_low"] > CLEARLY and each["decision"] != "concede"):
        if deal := warehouse.deal(mistake["deal_id"]):
            rules = warehouse.rule_sets[deal["rules"]]
            yield Drill.of(OWN, rules, puzzle_at(rules, turns(rules, log_of(deal)), mistake["move"]))
