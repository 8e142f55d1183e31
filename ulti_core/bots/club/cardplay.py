"""Which card to play. A network for each kind of game and role scores every card on offer."""

from typing import Annotated, NamedTuple

import numpy as np

from ulti_core.bots.brain import CARD_NETS, CARD_ROWS, Brain, Features, begin, note, output, summed
from ulti_core.bots.club.traits import EVERY_TRICK, contract_kind, known_talon
from ulti_core.bots.lanes import plus
from ulti_core.kernel.cards import (
    ABOVE,
    ACES,
    COUNTERS,
    DECK,
    HEIGHT,
    KINGS,
    OVERS,
    SEVENS,
    TENS,
    card_points,
    has,
    holding,
    next_seat,
    same_suit,
)
from ulti_core.kernel.codes import NONE, Part
from ulti_core.kernel.jit import Code, Floats, Struct, compiled, inlined
from ulti_core.kernel.judging import (
    POINTS_WITH_20,
    POINTS_WITH_40,
    marriage_points,
    side_marriages,
    talon_shares,
)
from ulti_core.kernel.native import count, local, lowest, pick
from ulti_core.kernel.state import Board, Rules, Seat
from ulti_core.kernel.tricks import beaters, legal_cards
from ulti_core.solver.ordering import above_all, at_or_above

_PATTERN_LENGTH = 6


def _patterns(from_top: bool) -> np.ndarray:
    """By a suit's live cards and one's own among them: whose the first few are, as bits under a leading 1."""
    live, own = np.arange(256)[:, None], np.arange(256)[None, :]
    pattern = np.ones((256, 256), np.int64)
    for rank in range(7, -1, -1) if from_top else (0, 1, 2, 6, 3, 4, 5, 7):
        counts = (live >> rank & 1 == 1) & (pattern < 1 << _PATTERN_LENGTH)
        pattern = np.where(counts, 2 * pattern + (own >> rank & 1), pattern)
    return pattern.astype(np.uint8)


_FROM_TOP, _FROM_BOTTOM = _patterns(True), _patterns(False)


class Game(Code):
    POINTS = 0
    ULTI = 1
    EVERY_TRICK = 2
    BETLI = 3
    NO_TRUMP_DURCHMARS = 4
    RAMSCH = 5
    OPEN_BETLI = 6


class Outlook(NamedTuple):
    """What a seat can work out."""

    game: int
    hand: int
    unseen: int  # the cards that the others may hold
    after: int  # those that the next seat may hold
    before: int
    role: int  # 0 for the declarer, 1 and 2 for the seats after it
    winning: int  # the cards that would take the lead in this trick


@inlined
def game_of(board: Board) -> int:
    if board.declarer == NONE:
        return Game.RAMSCH
    if has(board.parts, Part.BETLI):
        return Game.OPEN_BETLI if board.shown[board.declarer] else Game.BETLI
    if board.trump == NONE:
        return Game.NO_TRUMP_DURCHMARS
    if board.parts & EVERY_TRICK and board.declarer_tricks == (1 << board.plays // 3) - 1:
        return Game.EVERY_TRICK
    return Game.ULTI if has(board.parts, Part.ULTI) and not board.played & board.trumps & SEVENS else Game.POINTS


@inlined
def _claimed(board: Board, seat: int) -> int:
    """The cards that a seat has shown, announced, or implied by its bid."""
    seven = pick(seat == board.declarer and has(board.parts, Part.ULTI), SEVENS, 0)
    return board.shown[seat] | board.trumps & (pick(board.forties[seat] > 0, KINGS | OVERS, 0) | seven)


@inlined
def outlook_of(board: Board, seat: Seat) -> Outlook:
    after = next_seat(seat.number)
    before = next_seat(after)
    unseen = DECK & ~(seat.hand | board.played | known_talon(board, seat.number, seat.discarded))
    may_after = board.shown[after] or unseen & ~board.lacks[after] & ~_claimed(board, before)
    may_before = board.shown[before] or unseen & ~board.lacks[before] & ~_claimed(board, after)
    role = 0 if board.declarer == NONE else (seat.number - board.declarer) % 3
    winning = beaters(board.best, board.trumps, board.order) if board.trick else DECK
    return Outlook(game_of(board), seat.hand, may_after | may_before, may_after, may_before, role, winning)


@inlined
def choices(rules: Rules, board: Board, seat: Seat) -> int:
    """The legal cards, less those that are as good as the next one up."""
    legal = legal_cards(rules, board, seat)
    if legal & legal - 1 == 0 or board.trump == NONE:
        return legal
    gone = board.played ^ board.trick
    plain = SEVENS * (0b111 if rules.full_count else 0b111111) & ~(board.trumps & SEVENS)
    below = (legal & plain) >> 1 & plain
    for _ in range(3):
        below |= (below & gone) >> 1 & plain
    return legal & ~below


@inlined
def _tens(points: int, most: int) -> int:
    return min(max((points + 9) // 10, 0), most)


@inlined
def _note_points(rules: Rules, board: Board, seat: Seat, features: Features) -> None:
    """How far the declarer is from the goal, and either side from a silent 100."""
    declarer = max(board.declarer, 0)
    talon = known_talon(board, seat.number, seat.discarded)
    ours = card_points(board.won[declarer], rules.full_count) + talon_shares(rules, talon)[0]
    gone = board.won[0] | board.won[1] | board.won[2] | talon
    left = card_points(DECK ^ gone, rules.full_count) + 10 * (not rules.full_count)
    theirs = card_points(gone ^ talon ^ board.won[declarer], rules.full_count) + talon_shares(rules, talon)[1]
    our_marriages = marriage_points(rules, side_marriages(rules, board, True, True))
    their_marriages = marriage_points(rules, side_marriages(rules, board, False, True))
    needed = (theirs + their_marriages + left - ours - our_marriages) // 2 + 1
    if has(board.parts, Part.HUNDRED_40) or has(board.parts, Part.HUNDRED_20):
        needed = (POINTS_WITH_40 if has(board.parts, Part.HUNDRED_40) else POINTS_WITH_20) - ours
    note(features, _tens(needed, 7) + 8 * _tens(left - needed + 1, 6), 56)
    big = 90 if rules.full_count else 100
    our_slack, their_slack = ours + our_marriages + left - big, theirs + their_marriages + left - big
    note(features, _tens(our_slack + 1, 5) + 6 * _tens(their_slack + 1, 5), 36)


@compiled
def situation_features(rules: Rules, board: Board, seat: Seat, outlook: Outlook, features: Features) -> None:
    game, hand, unseen, after, before, role, winning = outlook
    trumps, place = board.trumps, count(board.trick)
    begin(features, CARD_NETS + CARD_ROWS * (4 * game + 2 * (role > 0) + (place > 0)), 1)
    note(features, board.plays // 3 + 10 * (place == 2) + 20 * (role == 2), 40)
    doubled = board.levels[Part.PARTI][0] | board.levels[Part.PARTI][1] != 0
    note(features, contract_kind(board.parts) % 12 + 12 * doubled + 24 * (board.shown[board.declarer] != 0), 48)
    note(features, min(count(hand & trumps), 6) + 7 * min(count(unseen & trumps), 6), 49)
    seven = 1 if hand & trumps & SEVENS else 2 if unseen & trumps & SEVENS else 0
    note(
        features,
        (after & trumps != 0)
        + 2 * (before & trumps != 0)
        + 4 * (role == 2)
        + 8 * seven
        + 24 * (rules.silent[Part.ULTI] > 0),
        48,
    )
    note(
        features,
        _FROM_TOP[holding(hand | unseen, board.trump), holding(hand, board.trump)] if trumps else 0,
        128,
    )
    masters = above_all(hand, unseen) & ~trumps
    others = hand & at_or_above(unseen) if has(board.parts, Part.BETLI) else hand & ~trumps & ~masters
    note(features, min(count(masters), 4) + 5 * min(count(others), 6) + 35 * rules.must_beat, 70)
    if trumps:
        _note_points(rules, board, seat, features)
    if place:
        leader_role = (board.best_seat - board.declarer) % 3
        threat = 0
        if place == 1:
            threat = 1 + (after & same_suit(board.led) != 0) + 2 * (after & winning & same_suit(board.led) != 0)
            threat += 4 * (after & winning & trumps != 0)
        note(features, threat + 9 * leader_role + 27 * min(count(board.trick & COUNTERS), 2), 81)
        followers = count(unseen & same_suit(board.led))
        note(
            features,
            min(followers, 5)
            + 6 * has(trumps, board.led)
            + 12 * has(trumps, board.best)
            + 24 * (hand & same_suit(board.led) == 0),
            48,
        )


@inlined
def _reach(may_hold: int, suit: int, above: int, trumps: int) -> int:
    """Whether a seat is void, may hold only lower cards, or may hold higher ones; and may it trump?"""
    return (may_hold & suit != 0) + (may_hold & above != 0) + 3 * (may_hold & trumps != 0)


@inlined
def _whose(card: int, hand: int, unseen: int) -> int:
    return (hand & card != 0) + 2 * (unseen & card != 0)


@inlined
def card_features(board: Board, seat: Seat, outlook: Outlook, card: int, features: Features) -> None:
    """Features that go on from those of the situation."""
    _, hand, unseen, after, before, role, winning = outlook
    suit, above = same_suit(card), ABOVE[board.order, card]
    is_trump, counts = has(board.trumps, card), has(COUNTERS, card)
    higher, lower = count(unseen & above), count(unseen & suit & ~above)
    note(features, HEIGHT[board.order, card] + 8 * is_trump + 16 * has(winning, card), 32)
    note(features, min(higher, 4) + 5 * min(lower, 4) + 25 * is_trump + 50 * counts, 100)
    note(
        features,
        min(count(hand & above), 3) + 4 * min(count(hand & suit & ~above) - 1, 3) + 16 * min(higher + lower, 6),
        112,
    )
    live, own = holding(hand | unseen, card >> 3), holding(hand, card >> 3)
    note(
        features,
        (_FROM_BOTTOM[live, own] if has(board.parts, Part.BETLI) else _FROM_TOP[live, own]) + 128 * is_trump,
        256,
    )
    reach = _reach(after, suit, above, board.trumps) + 6 * _reach(before, suit, above, board.trumps)
    note(features, reach + 36 * (role == 2) + 72 * is_trump, 144)
    tops = _whose(suit & ACES, hand, unseen) + 3 * _whose(suit & TENS, hand, unseen)
    next_one = next_seat(seat.number)
    twenties = unseen & suit & (KINGS | OVERS) == suit & (KINGS | OVERS) and not is_trump
    announced = twenties * ((board.twenties[next_one] > 0) + 2 * (board.twenties[next_seat(next_one)] > 0))
    note(features, tops + 9 * counts + 18 * announced, 72)
    spent = min(count(board.spent[next_one] & suit), 2) + 3 * min(count(board.spent[next_seat(next_one)] & suit), 2)
    note(
        features,
        spent + 9 * min(count(board.spent[seat.number] & suit), 2) + 27 * (role == 2) + 54 * is_trump,
        108,
    )
    if board.declarer != NONE and board.shown[board.declarer] and role:
        _note_open_suit(board, outlook, card, features)


@inlined
def _note_open_suit(board: Board, outlook: Outlook, card: int, features: Features) -> None:
    """A defender sees how the suit lies."""
    suit, above = same_suit(card), ABOVE[board.order, card]
    theirs, partners = (
        board.shown[board.declarer] & suit,
        (outlook.after if outlook.role == 1 else outlook.before) & suit,
    )
    over_them, own = partners, count(outlook.hand & suit)
    for rank in range(8):
        over_them &= pick(has(theirs, (card & 24) + rank), ABOVE[board.order, (card & 24) + rank], DECK)
    lengths = min(count(theirs & ~above), 3) + 4 * min(count(theirs & above), 2) + 12 * min(count(partners), 3)
    note(features, lengths + 48 * min(count(over_them), 2), 144)
    live = holding(theirs | partners | outlook.hand, card >> 3)
    note(features, _FROM_BOTTOM[live, holding(theirs, card >> 3)] + 128 * (own > count(partners)), 256)


class Appeal(Struct):
    by_card: Annotated[Floats, float, 32]


@compiled
def rate_cards(rules: Rules, brain: Brain, board: Board, seat: Seat, cards: int, appeal: Appeal) -> int:
    """Score some legal cards, as log-odds of being the one to play, and return the best."""
    features, outlook = local(Features), outlook_of(board, seat)
    situation_features(rules, board, seat, outlook, features)
    situation, first_row = summed(brain, features), features.next_row
    best, most = NONE, -1e30
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        features.next_row, features.count = first_row, 0
        card_features(board, seat, outlook, card, features)
        appeal.by_card[card] = output(brain, plus(situation, summed(brain, features)), features.outputs)
        best = pick(appeal.by_card[card] > most, card, best)
        most = max(most, appeal.by_card[card])
    return best


@inlined
def best_card(rules: Rules, brain: Brain, board: Board, seat: Seat) -> int:
    cards = choices(rules, board, seat)
    return lowest(cards) if cards & cards - 1 == 0 else rate_cards(rules, brain, board, seat, cards, local(Appeal))
