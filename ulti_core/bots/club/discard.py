"""Rank the 66 possible discards quickly, so that only the best few need their bids valued."""

from collections.abc import Sequence
from typing import Annotated

from ulti_core.bots.club.traits import (
    AuctionSoFar,
    custom_of,
    likely_trumps,
    note_auction,
    note_kind,
    note_talon,
    note_unnamed_holdings,
    role_of,
    stake_of,
    standing_value,
)
from ulti_core.bots.network.brain import Brain, Features, begin, note, output, row_of, summed
from ulti_core.bots.network.lanes import Lanes, PackedRow, load, minus, plus, store
from ulti_core.bots.network.layout import Discards
from ulti_core.kernel.cards import DECK, holding, same_suit
from ulti_core.kernel.codes import Phase
from ulti_core.kernel.jit import Ints, Struct, compiled, inlined
from ulti_core.kernel.native import count, local, lowest, pick
from ulti_core.kernel.state import Board, Rules

MOST_DISCARDS = 66
_KEYS_A_UNIT = 1 << 12
_TAKEN = -(1 << 62)


class Shortlist(Struct):
    count: int
    keys: Annotated[Ints, int, MOST_DISCARDS]  # sortable: the merit in the high bits, the two cards in the low 32


class _Changes(Struct):
    by_card: Annotated[Sequence[PackedRow], PackedRow, 32]


@inlined
def main_suit_of(rules: Rules, board: Board, twelve: int) -> int:
    return board.trump if rules.one_round and board.phase == Phase.DISCARD else likely_trumps(twelve)


@inlined
def setting_features(rules: Rules, board: Board, auction: AuctionSoFar, features: Features) -> None:
    begin(features, Discards.copies, stake_of(rules, board))
    note_kind(features, Discards.standing, rules, board.contract)
    note(features, Discards.standing_value, standing_value(rules, board), custom_of(rules))
    note_auction(features, Discards.rival, Discards.own_bids, auction, False)


@inlined
def discard_features(twelve: int, discard: int, main_suit: int, features: Features) -> None:
    note_unnamed_holdings(features, Discards.holding, twelve ^ discard, main_suit)
    note_talon(features, Discards.talon_card, twelve ^ discard, main_suit, discard)


@inlined
def _kept(brain: Brain, features: Features, hand: int, suit: int, main_suit: int) -> Lanes:
    return load(brain.rows[row_of(features, Discards.holding, role_of(suit, main_suit), holding(hand, suit))])


@inlined
def _put_down(brain: Brain, features: Features, hand: int, card: int, main_suit: int) -> Lanes:
    role, left = role_of(card >> 3, main_suit), count(holding(hand, card >> 3))
    return load(brain.rows[row_of(features, Discards.talon_card, card & 7, role, left)])


@inlined
def _list(shortlist: Shortlist, merit: float, discard: int) -> None:
    shortlist.keys[shortlist.count] = int(merit * _KEYS_A_UNIT) << 32 | discard
    shortlist.count += 1


@compiled
def rate_discards(
    rules: Rules, brain: Brain, board: Board, auction: AuctionSoFar, twelve: int, shortlist: Shortlist
) -> None:
    """Fill `shortlist` with every discard's merit. Like `discard_features` on each, but sharing the sums by card."""
    features, changes, main_suit = local(Features), local(_Changes), main_suit_of(rules, board, twelve)
    setting_features(rules, board, auction, features)
    note_unnamed_holdings(features, Discards.holding, twelve, main_suit)
    whole, merit = summed(brain, features), row_of(features, Discards.merit)
    cards, seen, shortlist.count = twelve & ~rules.barred_discards, 0, 0
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        suit, rest = card >> 3, twelve ^ 1 << card
        other_suits = minus(whole, _kept(brain, features, twelve, suit, main_suit))
        alone = plus(_kept(brain, features, rest, suit, main_suit), _put_down(brain, features, rest, card, main_suit))
        alone = plus(other_suits, alone)
        store(changes.by_card[card], minus(alone, whole))
        others = seen & ~same_suit(card)
        while others:
            sums = plus(alone, load(changes.by_card[lowest(others)]))
            _list(shortlist, output(brain, sums, merit), 1 << card | others & -others)
            others &= others - 1
        others = seen & same_suit(card)
        while others:
            left = rest ^ others & -others
            sums = plus(other_suits, _kept(brain, features, left, suit, main_suit))
            sums = plus(sums, _put_down(brain, features, left, card, main_suit))
            sums = plus(sums, _put_down(brain, features, left, lowest(others), main_suit))
            _list(shortlist, output(brain, sums, merit), twelve ^ left)
            others &= others - 1
        seen |= 1 << card


@inlined
def next_discard(shortlist: Shortlist) -> tuple[int, float]:
    """Remove the best discard from the list, and return its cards and merit. The cards are 0 once none is left."""
    best = _TAKEN
    for place in range(shortlist.count):
        best = max(best, shortlist.keys[place])
    for place in range(shortlist.count):
        shortlist.keys[place] = pick(shortlist.keys[place] == best, _TAKEN, shortlist.keys[place])
    return best & DECK, (best >> 32) / _KEYS_A_UNIT
