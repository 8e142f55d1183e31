"""Earlier names of what is now in `coach.review` and `hindsight`."""

from ulti_core.analysis.coach import review as coach
from ulti_core.analysis.hindsight import first_position, open_card_steps
from ulti_core.game.ledger import Log
from ulti_core.rules import RuleSet

__all__ = ["first_position", "open_card_steps", "review"]


def review(rules: RuleSet, log: Log) -> coach.Review:
    return coach.review((rules, log))
