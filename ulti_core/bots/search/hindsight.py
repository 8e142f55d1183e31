"""What a seat could have known when it played a card of a recorded deal."""

from ulti_core.bots.search.player import Thinker
from ulti_core.bots.search.sampling import draw, observe
from ulti_core.kernel.dice import Dice, seed_dice
from ulti_core.kernel.jit import Array, entry
from ulti_core.kernel.native import copy, local
from ulti_core.kernel.position import unsay_the_future
from ulti_core.kernel.state import Board, Rules, Seat
from ulti_core.kernel.tricks import legal_cards
from ulti_core.solver.payoffs import Aim
from ulti_core.solver.values import CardValues, prepare, value_cards

ROUND = 32  # samples come in multiples of this
_MOST_NODES = 3_000_000


@entry
def sampled_values(rules: Rules, brains: Array, thinker: Thinker, board: Board, seat: Seat, values: Array) -> int:
    """For each of some deals that fit the seat's view, a row with the open-card value of each legal card.

    Returns how many rows it filled: fewer than all if the positions are hard.
    """
    heard, dice, found = local(Board), local(Dice), local(CardValues)
    copy(heard, board)
    unsay_the_future(rules, heard, seat)
    seed_dice(dice, seat.hand, board.plays, 0)
    observe(thinker.sampler, rules, brains[0], heard, seat)
    thinker.solver.search.epoch += 1
    thinker.solver.search.nodes = thinker.solver.guess = 0
    for sample in range(len(values)):
        if sample % ROUND == 0 and thinker.solver.search.nodes > _MOST_NODES:
            return sample
        draw(thinker.sampler, rules, brains[0], dice)
        prepare(thinker.solver, rules, thinker.sampler.world, Aim.PAYMENT, 0)
        value_cards(thinker.solver, thinker.sampler.world, legal_cards(rules, board, seat), found)
        for card in range(32):
            values[sample, card] = found.values[card]
    return len(values)
