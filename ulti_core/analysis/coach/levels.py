"""Which bot a player's decisions are most like."""

from math import log

FEWEST_DEALS = 10
# The share of each bot's decisions that a review finds to be clear mistakes, by `python -m tests.bench levels`.
# A rate by the deal would count against whoever declares more often, and so has more to decide.
MISTAKE_SHARES = {"beginner": 0.151, "casual": 0.108, "regular": 0.079, "club": 0.047}


def level_of(mistakes: int, decisions: int, deals: int) -> str | None:
    """The bot whose share of mistakes is nearest, by ratio. None if there are too few deals to tell."""
    if deals < FEWEST_DEALS:
        return None
    share = max(mistakes, 1) / max(decisions, 1)
    return min(MISTAKE_SHARES, key=lambda name: abs(log(share / MISTAKE_SHARES[name])))
