"""Kontra and rekontra."""

from ulti_core.bots.brain import KONTRA_NETS, KONTRA_ROWS, Brain, Features, begin, note, summed
from ulti_core.bots.club.appraisal import impossible_parts
from ulti_core.bots.club.stakes import CHANCES, chances, unit_worth
from ulti_core.bots.club.traits import (
    CONTRACT_KINDS,
    kind_on_board,
    known_talon,
    note_bidders,
    note_holdings,
    note_talon,
    rivals_of,
)
from ulti_core.kernel.cards import ACES, COUNTERS, KINGS, OVERS, SEVENS, has, same_suit
from ulti_core.kernel.codes import BID_PARTS, NONE, Part
from ulti_core.kernel.jit import compiled, inlined
from ulti_core.kernel.native import count, local, lowest
from ulti_core.kernel.state import Board, Rules, Seat
from ulti_core.kernel.tricks import beaters, following


@inlined
def doubled_by(board: Board, seat: int) -> int:
    """What a seat has doubled: the parti (1), ulti (2), or anything else (4)."""
    doubled = 0
    for call in range(board.kontras):
        if board.kontra_seats[call] == seat:
            part = board.kontra_parts[call]
            doubled |= 1 if part == Part.PARTI else 2 if part == Part.ULTI else 4
    return doubled


@compiled
def kontra_features(rules: Rules, board: Board, seat: Seat, features: Features) -> None:
    me, trump, hand = seat.number, board.trump, seat.hand
    declares = me == board.declarer
    begin(features, KONTRA_NETS + KONTRA_ROWS * (declares + 2 * (trump == NONE)), BID_PARTS * CHANCES)
    note_holdings(features, hand, trump)
    note_talon(features, hand, trump, known_talon(board, me, seat.discarded))
    note_bidders(features, rivals_of(rules, board, me), trump)
    terms = rules.contracts[board.contract]
    note(features, kind_on_board(rules, board) + CONTRACT_KINDS * terms.face_up, 2 * CONTRACT_KINDS)
    note(features, min(board.bids, 4) + 5 * terms.hearts + 10 * ((me - board.declarer) % 3), 30)
    for other in range(me, me + 3):
        note(features, min(2 * board.forties[other % 3] + board.twenties[other % 3], 4), 5)
        note(features, doubled_by(board, other % 3), 8)
    lead = 0 if board.plays == 0 else 1 + (board.cards[0] & 7) + 8 * has(board.trumps, board.cards[0])
    note(features, lead + 17 * min(board.plays // 2, 1), 34)
    if board.trick:
        can_win = following(hand, board.led, board.trumps) & beaters(board.best, board.trumps, board.order) != 0
        state = 1 + can_win + 2 * (hand & same_suit(board.led) == 0) + 4 * (board.best_seat == board.declarer)
    else:
        state = 0 if board.plays == 0 else 9 + (board.declarer_tricks & 1)
    note(features, state + 11 * min(count(board.played & COUNTERS), 2), 33)
    note(
        features,
        board.lacks[(me + 1) % 3] & board.trumps != 0 or board.lacks[(me + 2) % 3] & board.trumps != 0,
        2,
    )
    note(features, count(hand & board.trumps) + 9 * count(hand & ACES), 45)


@inlined
def certainly_lost(board: Board, seat: Seat) -> int:
    """The parts that this seat's own cards rule out."""
    cards = seat.hand | board.spent[seat.number]
    if seat.number == board.declarer:
        return impossible_parts(cards, board.trump, 0)
    trumps = cards & board.trumps
    return (
        (trumps & SEVENS != 0) << Part.ULTI
        | (trumps & (KINGS | OVERS) != 0) << Part.HUNDRED_40
        | (trumps & ACES != 0) << Part.DURCHMARS
        | (trumps & ACES != 0) << Part.FOUR_ACES
    )


@compiled
def part_to_double(rules: Rules, brain: Brain, board: Board, seat: Seat, parts: int) -> int:
    """One of these parts on which doubling pays, the other side's answer included; or NONE."""
    features = local(Features)
    kontra_features(rules, board, seat, features)
    sums, lost = summed(brain, features), certainly_lost(board, seat)
    declares = seat.number == board.declarer
    while parts:
        part = lowest(parts)
        parts &= parts - 1
        levels = board.levels[part]
        level = max(levels[0], levels[1], levels[2]) if declares else levels[seat.number]
        made, raised_if_made, raised_if_lost = chances(brain, sums, features.outputs + part * CHANCES)
        made = 0.0 if has(lost, part) else made
        doubled = unit_worth(rules, part, level + 1, (made, raised_if_made, raised_if_lost), 1)
        gain = doubled - unit_worth(rules, part, level + 0, (made, 0.0, 0.0), 1)
        # The network has seen little beyond rekontra, so there it takes certainty.
        if (gain > 0) == declares and (level < 2 or has(lost, part)):
            return part
    return NONE
