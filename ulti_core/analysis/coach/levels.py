"""Which bot a player's decisions are most like."""

from math import log

FEWEST_DEALS = 10
# The clear mistakes that a review finds in each bot's deals, measured with `python -m tests.bench levels`.
MISTAKES_A_DEAL = {"beginner": 1.67, "casual": 1.17, "regular": 0.95, "club": 0.52}


def level_of(mistakes: int, deals: int) -> str | None:
    """The bot whose rate of mistakes is nearest, by ratio. None if there are too few deals to tell."""
    if deals < FEWEST_DEALS:
        return None
    return min(MISTAKES_A_DEAL, key=lambda name: abs(log(max(mistakes, 1) / deals / MISTAKES_A_DEAL[name])))
