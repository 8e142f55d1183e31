"""What a part is worth, given its chances and the rules of kontra."""

from ulti_core.bots.brain import Brain, logistic, output
from ulti_core.bots.lanes import Lanes
from ulti_core.kernel.jit import Code, inlined
from ulti_core.kernel.payment import loss
from ulti_core.kernel.state import Rules


class Chance(Code):
    """The three outputs that a network has for a part."""

    MADE = 0
    RAISED_IF_MADE = 1  # the other side doubles
    RAISED_IF_LOST = 2


CHANCES = len(Chance)


@inlined
def chances(brain: Brain, sums: Lanes, row: int) -> tuple[float, float, float]:
    return (
        logistic(output(brain, sums, row + Chance.MADE)),
        logistic(output(brain, sums, row + Chance.RAISED_IF_MADE)),
        logistic(output(brain, sums, row + Chance.RAISED_IF_LOST)),
    )


@inlined
def unit_worth(rules: Rules, part: int, level: int, likely: tuple[float, float, float], win_factor: int) -> float:
    """The declarer's expected gain on a part of value 1, doubled `level` times, before the other side's word."""
    made, raised_if_made, raised_if_lost = likely
    if level >= rules.top_level:
        raised_if_made = raised_if_lost = 0.0
    stake = 1 << level
    cost = loss(rules, part, 1, stake) * (1 - raised_if_lost) + loss(rules, part, 1, 2 * stake) * raised_if_lost
    return made * win_factor * stake * (1 + raised_if_made) - (1 - made) * cost
