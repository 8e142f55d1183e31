"""Which card to play. A network for each kind of game and role scores every card on offer."""

from typing import Annotated, NamedTuple

import numpy as np

from ulti_core.bots.club.facts import cannot_lose_a_trick, masters_of
from ulti_core.bots.club.traits import KIND_OF_PARTS, bid_hearts, may_hold_discard
from ulti_core.bots.network.brain import Brain, Features, begin, note, output, row_of, sum_and_clear
from ulti_core.bots.network.lanes import plus
from ulti_core.bots.network.layout import Cards
from ulti_core.kernel.cards import (
    ABOVE,
    ACES,
    COUNTERS,
    DECK,
    HEARTS,
    HEIGHT,
    KINGS,
    OVERS,
    SEVENS,
    TENS,
    card_points,
    either,
    has,
    holding,
    next_seat,
    same_suit,
)
from ulti_core.kernel.codes import NONE, Part
from ulti_core.kernel.jit import Code, Floats, Struct, compiled, inlined
from ulti_core.kernel.judging import POINTS_WITH_20, POINTS_WITH_40, marriage_points, side_marriages, talon_shares
from ulti_core.kernel.native import count, local, lowest, pick
from ulti_core.kernel.needs import EVERY_TRICK, known_talon
from ulti_core.kernel.state import Board, Rules, Seat
from ulti_core.kernel.tricks import beaters, legal_cards
from ulti_core.solver.ordering import above_all, at_or_above

_PATTERN_LENGTH = 6


def _patterns(from_top: bool) -> np.ndarray:
    """A table by a suit's live cards and own cards: a bit for each of the first six, 1 if own, after a leading 1."""
    live, own = np.arange(256)[:, None], np.arange(256)[None, :]
    pattern = np.ones((256, 256), np.int64)
    for rank in range(7, -1, -1) if from_top else (0, 1, 2, 6, 3, 4, 5, 7):
        counts = (live >> rank & 1 == 1) & (pattern < 1 << _PATTERN_LENGTH)
        pattern = np.where(counts, 2 * pattern + (own >> rank & 1), pattern)
    return pattern.astype(np.uint8)


_FROM_TOP, _FROM_BOTTOM = _patterns(True), _patterns(False)


class GameKind(Code):
    POINTS = 0
    ULTI = 1
    EVERY_TRICK = 2
    BETLI = 3
    NO_TRUMP_DURCHMARS = 4
    RAMSCH = 5
    OPEN_BETLI = 6


class Outlook(NamedTuple):
    """What a seat can deduce about the deal when it is to play a card."""

    game: int
    hand: int
    unseen: int  # the cards that the others may hold
    after: int  # those that the next seat may hold
    before: int
    role: int  # 0 for the declarer, 1 and 2 for the seats after it
    winning: int  # the cards that would beat the best one in this trick


@inlined
def game_of(board: Board) -> int:
    if board.declarer == NONE:
        return GameKind.RAMSCH
    if has(board.parts, Part.BETLI):
        return GameKind.OPEN_BETLI if board.shown[board.declarer] else GameKind.BETLI
    if board.trump == NONE:
        return GameKind.NO_TRUMP_DURCHMARS
    if board.parts & EVERY_TRICK and board.declarer_tricks == (1 << board.plays // 3) - 1:
        return GameKind.EVERY_TRICK
    if has(board.parts, Part.ULTI) and not board.played & board.trumps & SEVENS:
        return GameKind.ULTI
    return GameKind.POINTS


@inlined
def _claimed(board: Board, seat: int) -> int:
    """The cards that a seat has shown, announced, or implied by its bid."""
    seven = pick(seat == board.declarer and has(board.parts, Part.ULTI), SEVENS, 0)
    return board.shown[seat] | board.trumps & (pick(board.forties[seat] > 0, KINGS | OVERS, 0) | seven)


@inlined
def _barred(board: Board, seat: Seat, other: int) -> int:
    return board.lacks[other] | pick(may_hold_discard(board, seat, other), 0, seat.discarded)


@inlined
def outlook_of(board: Board, seat: Seat) -> Outlook:
    after = next_seat(seat.number)
    before = next_seat(after)
    unseen = DECK & ~(seat.hand | board.played | known_talon(board, seat))
    may_after = either(board.shown[after], unseen & ~_barred(board, seat, after) & ~_claimed(board, before))
    may_before = either(board.shown[before], unseen & ~_barred(board, seat, before) & ~_claimed(board, after))
    role = 0 if board.declarer == NONE else (seat.number - board.declarer) % 3
    winning = beaters(board.best, board.trumps, board.order) if board.trick else DECK
    return Outlook(game_of(board), seat.hand, may_after | may_before, may_after, may_before, role, winning)


@compiled
def _sure_leads(board: Board, seat: Seat, legal: int) -> int:
    """If the hand cannot lose a trick, narrow the leads to top cards, trumps first. Otherwise return `legal`."""
    gone = board.played | known_talon(board, seat)
    if not cannot_lose_a_trick(seat.hand, gone, board.trump):
        return legal
    trumps_are_out = board.trumps & ~(seat.hand | gone) != 0
    return either(legal & masters_of(seat.hand, gone, board.trump) & pick(trumps_are_out, board.trumps, DECK), legal)


@inlined
def choices(rules: Rules, board: Board, seat: Seat) -> int:
    """The cards worth rating: the legal ones, keeping only the highest of equal small cards in a trump game."""
    legal = legal_cards(rules, board, seat)
    if board.parts & EVERY_TRICK and not board.trick and seat.number == board.declarer:
        legal = _sure_leads(board, seat, legal)
    if legal & legal - 1 == 0 or board.trump == NONE:
        return legal
    gone = board.played ^ board.trick
    plain = SEVENS * (0b111 if rules.full_count else 0b111111) & ~(board.trumps & SEVENS)
    below = (legal & plain) >> 1 & plain
    for _ in range(3):
        below |= (below & gone) >> 1 & plain
    return legal & ~below


@inlined
def _tens(points: int) -> int:
    return (points + 9) // 10


@inlined
def _note_points(rules: Rules, board: Board, seat: Seat, features: Features) -> None:
    """Add features for how far the declarer is from the points needed, and either side from a silent 100."""
    declarer = max(board.declarer, 0)
    talon = known_talon(board, seat)
    ours = card_points(board.won[declarer], rules.full_count) + talon_shares(rules, talon)[0]
    gone = board.won[0] | board.won[1] | board.won[2] | talon
    left = card_points(DECK ^ gone, rules.full_count) + 10 * (not rules.full_count)
    theirs = card_points(gone ^ talon ^ board.won[declarer], rules.full_count) + talon_shares(rules, talon)[1]
    our_marriages = marriage_points(rules, side_marriages(rules, board, True, True))
    their_marriages = marriage_points(rules, side_marriages(rules, board, False, True))
    needed = (theirs + their_marriages + left - ours - our_marriages) // 2 + 1
    if has(board.parts, Part.HUNDRED_40) or has(board.parts, Part.HUNDRED_20):
        needed = (POINTS_WITH_40 if has(board.parts, Part.HUNDRED_40) else POINTS_WITH_20) - ours
    note(features, Cards.goal, _tens(needed), _tens(left - needed + 1))
    big = 90 if rules.full_count else 100
    our_slack, their_slack = ours + our_marriages + left - big, theirs + their_marriages + left - big
    note(features, Cards.hundreds, _tens(our_slack + 1), _tens(their_slack + 1))


@inlined
def _pattern(board: Board, outlook: Outlook, suit: int) -> int:
    live, own = holding(outlook.hand | outlook.unseen, suit), holding(outlook.hand, suit)
    return int(_FROM_BOTTOM[live, own] if has(board.parts, Part.BETLI) else _FROM_TOP[live, own])


@inlined
def situation_features(rules: Rules, board: Board, seat: Seat, outlook: Outlook, features: Features) -> None:
    game, hand, unseen, after, before, role, winning = outlook
    trumps, place, next_one = board.trumps, count(board.trick), next_seat(seat.number)
    begin(features, Cards.copies, game, role > 0, place > 0)
    note(features, Cards.moment, board.plays // 3, place == 2, role == 2)
    parti, ulti = board.levels[Part.PARTI], board.levels[Part.ULTI]
    is_open = board.shown[board.declarer] != 0
    note(features, Cards.contract, KIND_OF_PARTS[board.parts] % 12, is_open, parti[0] | parti[1] | parti[2])
    next_doubled, last_doubled = has(board.doublers, next_one), has(board.doublers, next_seat(next_one))
    note(features, Cards.doublers, max(ulti[0], ulti[1], ulti[2]), next_doubled, last_doubled, role)
    note(features, Cards.trumps, count(hand & trumps), count(unseen & trumps))
    seven, silent_ulti = _whose(trumps & SEVENS, hand, unseen), rules.silent[Part.ULTI]
    note(features, Cards.trump_holders, after & trumps != 0, before & trumps != 0, role == 2, seven, silent_ulti)
    masters = above_all(hand, unseen) & ~trumps
    others = pick(has(board.parts, Part.BETLI), hand & at_or_above(unseen), hand & ~trumps & ~masters)
    note(features, Cards.masters, count(masters), count(others), rules.must_beat)
    if trumps:
        note(features, Cards.trump_pattern, _pattern(board, outlook, board.trump))
        _note_points(rules, board, seat, features)
    if place == 0:
        for suit in range(4):
            note(features, Cards.side_pattern, pick(suit == board.trump, 0, _pattern(board, outlook, suit)))
        return
    led = same_suit(board.led)
    threat = 1 + (after & led != 0) + 2 * (after & winning & led != 0) + 4 * (after & winning & trumps != 0)
    leader_role, is_void = (board.best_seat - board.declarer) % 3, hand & led == 0
    note(features, Cards.threat, threat * (place == 1), leader_role, count(board.trick & COUNTERS))
    note(features, Cards.led_suit, count(unseen & led), has(trumps, board.led), has(trumps, board.best), is_void)


@inlined
def _reach(may_hold: int, suit: int, above: int, trumps: int) -> int:
    """Encode what a seat may hold in a suit: 0 nothing, 1 only lower cards, 2 higher ones; plus 3 if trumps."""
    return (may_hold & suit != 0) + (may_hold & above != 0) + 3 * (may_hold & trumps != 0)


@inlined
def _whose(card: int, hand: int, unseen: int) -> int:
    return (hand & card != 0) + 2 * (unseen & card != 0)


@inlined
def card_features(rules: Rules, board: Board, seat: Seat, outlook: Outlook, card: int, features: Features) -> None:
    """Add the features of one card. The caller adds their sum to that of `situation_features`."""
    _, hand, unseen, after, before, role, winning = outlook
    suit, above, trumps = same_suit(card), ABOVE[board.order, card], board.trumps
    is_trump, counts, next_one = has(trumps, card), has(COUNTERS, card), next_seat(seat.number)
    last_one, marriage = next_seat(next_one), suit & (KINGS | OVERS)
    note(features, Cards.card, HEIGHT[board.order, card], is_trump, has(winning, card))
    note(features, Cards.rivals, count(unseen & above), count(unseen & suit & ~above), is_trump, counts)
    note(features, Cards.neighbours, count(hand & above), count(hand & suit & ~above) - 1, count(unseen & suit))
    note(features, Cards.pattern, _pattern(board, outlook, card >> 3), is_trump)
    next_reach, last_reach = _reach(after, suit, above, trumps), _reach(before, suit, above, trumps)
    note(features, Cards.reach, next_reach, last_reach, role == 2, is_trump)
    twenties = (board.twenties[next_one] > 0) + 2 * (board.twenties[last_one] > 0)
    twenties *= (unseen & marriage == marriage) & (not is_trump)
    note(features, Cards.tops, _whose(suit & ACES, hand, unseen), _whose(suit & TENS, hand, unseen), counts, twenties)
    by_next, by_last = count(board.spent[next_one] & suit), count(board.spent[last_one] & suit)
    note(features, Cards.spent, by_next, by_last, count(board.spent[seat.number] & suit), role == 2, is_trump)
    is_hearts = card >> 3 == HEARTS
    next_bid_it = is_hearts & bid_hearts(rules, board, next_one)
    last_bid_it = is_hearts & bid_hearts(rules, board, last_one)
    note(features, Cards.auction, next_bid_it, last_bid_it, count(seat.discarded & unseen & suit), role)
    if board.declarer != NONE and board.shown[board.declarer] and role:
        _note_open_suit(board, outlook, card, features)


@inlined
def _note_open_suit(board: Board, outlook: Outlook, card: int, features: Features) -> None:
    """Add features for how the card's suit lies, for a defender who sees the declarer's open hand."""
    suit, above = same_suit(card), ABOVE[board.order, card]
    theirs = board.shown[board.declarer] & suit
    partners = (outlook.after if outlook.role == 1 else outlook.before) & suit
    over_them, own = partners, count(outlook.hand & suit)
    for rank in range(8):
        over_them &= pick(has(theirs, (card & 24) + rank), ABOVE[board.order, (card & 24) + rank], DECK)
    note(features, Cards.open_suit, count(theirs & ~above), count(theirs & above), count(partners), count(over_them))
    live = holding(theirs | partners | outlook.hand, card >> 3)
    note(features, Cards.open_pattern, _FROM_BOTTOM[live, holding(theirs, card >> 3)], own > count(partners))


class CardScores(Struct):
    by_card: Annotated[Floats, float, 32]


@compiled
def rate_cards(rules: Rules, brain: Brain, board: Board, seat: Seat, cards: int, appeal: CardScores) -> int:
    """Score some legal cards, as log-odds of being the one to play, and return the best."""
    features, outlook = local(Features), outlook_of(board, seat)
    situation_features(rules, board, seat, outlook, features)
    situation, appeal_row = sum_and_clear(brain, features), row_of(features, Cards.appeal)
    best, most = NONE, -1e30
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        card_features(rules, board, seat, outlook, card, features)
        appeal.by_card[card] = output(brain, plus(situation, sum_and_clear(brain, features)), appeal_row)
        best = pick(appeal.by_card[card] > most, card, best)
        most = max(most, appeal.by_card[card])
    return best


@inlined
def best_card(rules: Rules, brain: Brain, board: Board, seat: Seat) -> int:
    cards = choices(rules, board, seat)
    return lowest(cards) if cards & cards - 1 == 0 else rate_cards(rules, brain, board, seat, cards, local(CardScores))
