"""The luck of the cards: what a deal was worth to each seat before anybody could be to blame.

It has a mean of zero however the seats play, so a result with the luck taken out has the same mean, and less spread.
"""

import numpy as np

from ulti_core.bots.options.bench import CLUB_BOTS, Bench, Option
from ulti_core.bots.options.sampling import World
from ulti_core.game.cards import cards_in
from ulti_core.game.logs import Log
from ulti_core.game.retracing import turns
from ulti_core.game.seeds import derive_seed
from ulti_core.kernel.cards import DECK
from ulti_core.kernel.codes import Phase
from ulti_core.kernel.jit import Array
from ulti_core.rules import RuleSet

_DEALS, _REPLAYS = 400, 80
# The deal is averaged with similar ones, as people do not play just like club bots. This undoes the shrinkage.
_UNDILUTED = 1.2


def luck_of(rules: RuleSet, log: Log) -> tuple[float, ...] | None:
    """Each seat's luck in points, as club bots would play. None unless the cards are known as they were dealt.

    The cards fall in two steps: the forehand's, and then, since it opens without seeing them, the others'.
    Each step brings the deal's worth after it, less its worth before.
    """
    played = turns(rules, log) if log.dealt[0] else []
    if not played:
        return None
    start, seed = played[0].position, derive_seed("luck", log.dealt)
    bench, dice = Bench(start, seed, CLUB_BOTS), np.random.default_rng(seed)
    opening = Option(tuple(each.action for each in played[: 2 if start.board.phase == Phase.DISCARD else 1]))

    def worth(option: Option, worlds: Array) -> Array:
        scores: Array = bench.play([option], worlds)[0]["scores"].mean(axis=0)
        return scores

    same_forehand, anything = bench.draw(_DEALS), Option(())
    forehands = worth(anything, same_forehand) - worth(anything, _any_deals(log.dealt, dice))
    others = worth(opening, _deals_like(log.dealt, dice)) - worth(opening, same_forehand)
    return tuple((forehands + _UNDILUTED * others).tolist())


def _any_deals(dealt: tuple[int, ...], dice: np.random.Generator) -> Array:
    piles = np.cumsum(dice.permuted(np.tile(1 << np.arange(32), (_DEALS, 1)), axis=1), axis=1)
    return _worlds(np.diff(piles[:, np.cumsum([hand.bit_count() for hand in dealt]) - 1], prepend=0), dice)


def _deals_like(dealt: tuple[int, ...], dice: np.random.Generator) -> Array:
    """Worlds like the deal: half are the deal itself, half swap a card between seats 1 and 2 (just as likely)."""
    hands = np.tile(dealt, (2 * _REPLAYS, 1))
    for hand in dealt[1:]:
        hands[_REPLAYS:, 1:] ^= 1 << dice.choice(cards_in(hand), (_REPLAYS, 1))
    return _worlds(hands, dice)


def _worlds(hands: Array, dice: np.random.Generator) -> Array:
    worlds = np.zeros(len(hands), World.dtype)
    worlds["hands"], worlds["talon"] = hands, DECK ^ hands.sum(axis=1)
    worlds["luck"] = dice.integers(1 << 30, size=len(hands))
    return worlds
