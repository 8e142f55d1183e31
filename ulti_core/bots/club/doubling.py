"""Kontra and rekontra."""

from typing import Annotated

from ulti_core.bots.club.appraisal import Appraisal, Prospect, appraise, sums_under
from ulti_core.bots.club.facts import certainly_lost, losers_of
from ulti_core.bots.club.mixing import key_of, noise
from ulti_core.bots.club.traits import (
    auction_of,
    bid_kind,
    doubled_by,
    note_auction,
    note_contract,
    note_discarded,
    note_doubling_rules,
    note_holdings,
    note_playing_rules,
)
from ulti_core.bots.network.brain import Brain, Features, begin, note, output, row_of, summed
from ulti_core.bots.network.layout import NO_CARD, Chances, Doubling
from ulti_core.kernel.cards import ACES, HEARTS, has, same_suit
from ulti_core.kernel.codes import BID_PARTS
from ulti_core.kernel.jit import Floats, Struct, compiled, inlined
from ulti_core.kernel.native import count, local, lowest, pick
from ulti_core.kernel.needs import EVERY_TRICK, known_talon
from ulti_core.kernel.state import Board, Rules, Seat
from ulti_core.kernel.tricks import beaters, following

_MIXING = 0.03  # the temperature, as a share of the part's value
_CERTAIN = 2.0  # the gain of a doubling that cannot go wrong, also as a share of the value


class Gains(Struct):
    by_part: Annotated[Floats, float, BID_PARTS]  # in points


@inlined
def _losers_now(board: Board, seat: Seat) -> tuple[int, int]:
    return losers_of(seat.hand, board.played | known_talon(board, seat), board.trump)


@compiled
def _note_own_chances(rules: Rules, brain: Brain, board: Board, seat: Seat, features: Features) -> None:
    """Add the declarer's pre-play chance of each part as features. Rekontras are too rare to learn these from."""
    appraisal, rows = local(Appraisal), local(Features)
    prospect = Prospect(seat.hand | board.spent[seat.number], board.trump, known_talon(board, seat), False)
    appraise(rules, brain, board, auction_of(rules, board, seat.number), prospect, appraisal)
    sums = sums_under(rules, brain, appraisal, board.contract, rows)
    for part in range(BID_PARTS):
        if has(board.parts, part):
            logit = output(brain, sums, row_of(rows, Chances.made, part))
            note(features, Doubling.own_chance, part, int(1.5 * logit + 4))


@compiled
def doubling_features(rules: Rules, brain: Brain, board: Board, seat: Seat, features: Features) -> None:
    """Collect the `Doubling` features. A seat's own kontras are left out, so its plan holds while it speaks."""
    me, trumps, cards = seat.number, board.trumps, seat.hand | board.spent[seat.number]
    role = (me - board.declarer) % 3
    begin(features, Doubling.copies, role == 0, trumps == 0)
    note_holdings(features, Doubling.holding, cards, board.trump)
    note_discarded(features, Doubling.discarded_card, board, seat, board.trump)
    forties_against = board.forties[0] + board.forties[1] + board.forties[2] - board.forties[me]
    note(features, Doubling.shape, count(cards & trumps), count(cards & ACES & ~trumps), forties_against)
    losers, trumps_out = _losers_now(board, seat)
    note(features, Doubling.losers, losers, trumps_out)
    described = Doubling.contract, Doubling.height, Doubling.contract_by_custom
    note_contract(features, described, rules, board.contract, board.overcalled_rank)
    note(features, Doubling.bidder, bid_kind(rules, board.earlier_bid), role)
    note_auction(features, Doubling.rival, Doubling.own_bids, auction_of(rules, board, me), board.trump == HEARTS)
    for place in range(3):
        other, card = (me + place) % 3, board.cards[place]
        note(features, Doubling.marriages, place, board.forties[other], board.twenties[other])
        if place:
            note(features, Doubling.kontras, place - 1, role, doubled_by(board, other))
        if place < board.plays:
            note(features, Doubling.played_card, place, card & 7, has(trumps, card), has(same_suit(board.led), card))
        else:
            note(features, Doubling.played_card, place, NO_CARD, False, False)
    can_win = (
        board.trick != 0 and following(seat.hand, board.led, trumps) & beaters(board.best, trumps, board.order) != 0
    )
    in_suit = count(cards & same_suit(board.led)) * (board.plays > 0)
    note(features, Doubling.trick, board.plays, board.plays > 0 and board.best_seat == board.declarer, can_win, in_suit)
    note_doubling_rules(features, Doubling.doubling_rules, rules)
    note_playing_rules(features, Doubling.playing_rules, rules)
    if role == 0:
        _note_own_chances(rules, brain, board, seat, features)


@inlined
def settled_parts(board: Board, seat: Seat) -> tuple[int, int]:
    """Two masks of parts: those that this seat knows its side will win, and those that it knows it will lose."""
    lost = certainly_lost(board, seat)
    if seat.number != board.declarer:
        return lost, 0
    losers, trumps_out = _losers_now(board, seat)
    return pick(losers + trumps_out == 0 and board.plays == 3 and board.declarer_tricks == 1, EVERY_TRICK, 0), lost


@inlined
def is_first_raise(board: Board, seat: Seat, part: int) -> bool:
    """Whether doubling this part would be a kontra or a rekontra. The bot goes higher only when sure to win."""
    levels = board.levels[part]
    return (max(levels[0], levels[1], levels[2]) if seat.number == board.declarer else levels[seat.number]) < 2


@compiled
def parts_to_double(rules: Rules, brain: Brain, board: Board, seat: Seat, seed: int, parts: int, gains: Gains) -> int:
    """The mask of `parts` worth doubling, allowing for the other side's answer. Each part's gain goes to `gains`."""
    features, key, wanted = local(Features), key_of(seed, board, seat.hand), 0
    doubling_features(rules, brain, board, seat, features)
    sums, (won, lost) = summed(brain, features), settled_parts(board, seat)
    while parts:
        part = lowest(parts)
        parts &= parts - 1
        gain = output(brain, sums, row_of(features, Doubling.gain, part))
        gain += _MIXING * (noise(key, part) - noise(key, part + BID_PARTS))
        if has(won | lost, part) or not is_first_raise(board, seat, part):
            gain = _CERTAIN if has(won, part) else -_CERTAIN
        gains.by_part[part] = gain * rules.contracts[board.contract].values[part]
        wanted |= (gain > 0) << part
    return wanted
