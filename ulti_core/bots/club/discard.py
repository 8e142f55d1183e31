"""Which two cards to put down. An additive model proposes one pair for each aim; the appraisal chooses."""

from typing import Annotated

from ulti_core.bots.brain import DISCARD_NETS, DISCARD_ROWS, Brain, Features, begin
from ulti_core.bots.club.traits import note_holdings, note_talon, talon_card
from ulti_core.bots.lanes import PACKED_UNIT
from ulti_core.kernel.cards import holding, married_kings, suit_cards
from ulti_core.kernel.codes import NONE, Part
from ulti_core.kernel.jit import Floats, Struct, compiled, inlined
from ulti_core.kernel.native import count, local, lowest
from ulti_core.kernel.state import Rules

_PARTI_BESIDE_ULTI = 0.3
_NEEDED_MARRIAGE = 5.0


class _Gains(Struct):
    by_card: Annotated[Floats, float, 32]


@inlined
def _net(trump: int) -> int:
    return DISCARD_NETS + DISCARD_ROWS * (trump == NONE)


@compiled
def discard_features(hand: int, trump: int, talon: int, features: Features) -> None:
    """This model has no hidden layer: lane n of the summed rows is the log-odds of part n."""
    begin(features, _net(trump), 0)
    note_holdings(features, hand, trump)
    note_talon(features, hand, trump, talon)


@inlined
def _merit(brain: Brain, row: int, aim: int) -> float:
    lanes = brain.rows[row].lanes
    return PACKED_UNIT * (lanes[aim] + _PARTI_BESIDE_ULTI * lanes[Part.PARTI] * (aim == Part.ULTI))


@inlined
def _suit_merit(brain: Brain, hand: int, trump: int, aim: int, suit: int) -> float:
    merit = _merit(brain, _net(trump) + holding(hand, suit) + 256 * (suit == trump), aim)
    return merit + _NEEDED_MARRIAGE * (aim == Part.HUNDRED_20 and married_kings(holding(hand, suit)) != 0)


@inlined
def _talon_merit(brain: Brain, hand: int, trump: int, aim: int, card: int) -> float:
    return _merit(brain, _net(trump) + 512 + talon_card(hand, trump, card), aim)


@compiled
def best_discard(rules: Rules, brain: Brain, hand: int, trump: int, aim: int) -> int:
    """The two of twelve cards whose going most helps one part."""
    cards = hand & ~rules.barred_discards
    if trump != NONE and count(cards & ~suit_cards(trump)) >= 2:
        cards &= ~suit_cards(trump)
    singles, best, most, seen = local(_Gains), 0, -1e9, 0
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        suit, rest = card >> 3, hand ^ 1 << card
        before = _suit_merit(brain, hand, trump, aim, suit)
        single = _suit_merit(brain, rest, trump, aim, suit) - before + _talon_merit(brain, rest, trump, aim, card)
        singles.by_card[card], others = single, seen
        while others:
            other = lowest(others)
            others &= others - 1
            gain = single + singles.by_card[other]
            if other >> 3 == suit:
                left = rest ^ 1 << other
                gain = _suit_merit(brain, left, trump, aim, suit) - before
                gain += _talon_merit(brain, left, trump, aim, card) + _talon_merit(brain, left, trump, aim, other)
            if gain > most:
                best, most = 1 << card | 1 << other, gain
        seen |= 1 << card
    return best


@inlined
def aim_of(parts: int) -> int:
    """The part of a contract that the discard should serve."""
    for part in (
        Part.BETLI,
        Part.DURCHMARS,
        Part.SCHWARZ,
        Part.HUNDRED_20,
        Part.HUNDRED_40,
        Part.SCHNEIDER,
        Part.ULTI,
    ):
        if parts >> part & 1:
            return part
    return Part.PARTI
