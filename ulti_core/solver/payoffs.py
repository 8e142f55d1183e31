"""What each way of ending a deal is worth, asked of the kernel once, before a search.

A deal's end is the declarer's card points, a few `Mark`s, and the `Fate` of the trump 7.
"""

from collections.abc import Sequence
from typing import Annotated

from ulti_core.kernel.cards import ACES, DECK, SEVENS, TENS, card_points, has
from ulti_core.kernel.codes import NONE, Part
from ulti_core.kernel.jit import Code, Ints, Struct, compiled, inlined
from ulti_core.kernel.judging import (
    ALL_TRICKS,
    Haul,
    feats,
    last_trick_points,
    outcome_of,
    silent_on_offer,
    talon_shares,
)
from ulti_core.kernel.native import local
from ulti_core.kernel.payment import Payment, settle
from ulti_core.kernel.state import Board, Rules, Table

MOST_POINTS = 120
MARKS = 128
UNBOUNDED = 1 << 30
_SOME_TRICKS, _LAST_TWO_TRICKS = 0b1, 0b11 << 8


class Mark(Code):
    """Bit flags for what the declarer has won or lost so far. Only TRUMPED_HOME can be cleared once set."""

    WON_TRICK = 1
    LOST_TRICK = 2
    WON_ACE = 4
    LOST_ACE = 8
    WON_TEN = 16
    LOST_TEN = 32
    TRUMPED_HOME = 64  # the declarer won the ninth trick with a trump; at the end, the tenth too


class Fate(Code):
    """What becomes of the trump 7."""

    FALLS_EARLY = 0
    WINS_LAST = 1
    LOSES_LAST = 2


class Aim(Code):
    PAYMENT = 0  # the declarer's score, silent bonuses and kontras included
    CARD_POINTS = 1
    PARTS = 2  # 1 if the given parts are all made, else 0


class Payoffs(Struct):
    tracked: int  # the marks that may matter
    step: int  # card points come in multiples of this
    total: int  # the points in the ten tricks
    seven_seat: int  # the seat that holds the trump 7, or NONE if its fate cannot matter
    rising: bool  # more card points never pay less
    values: Annotated[Sequence[Sequence[Ints]], "i4", MARKS, 3, MOST_POINTS + 1]  # by marks, fate and points


@inlined
def next_subset(subset: int, whole: int) -> int:
    """The next subset of the mask `whole`. Starting from 0, it visits every subset and returns to 0."""
    return subset - whole & whole


@compiled
def _marks_that_matter(rules: Rules, board: Board, ours: int, theirs: int) -> int:
    marriages_need_tricks = rules.marriage_needs_trick and (ours | theirs) & ~(1 << Part.ULTI) and board.trump != NONE
    every_trick = 1 << Part.DURCHMARS | 1 << Part.SCHWARZ
    return (
        Mark.WON_TRICK * (marriages_need_tricks or has(ours, Part.BETLI) or theirs & every_trick != 0)
        | Mark.LOST_TRICK * (marriages_need_tricks or ours & every_trick != 0)
        | Mark.LOST_ACE * has(ours, Part.FOUR_ACES)
        | Mark.WON_ACE * has(theirs, Part.FOUR_ACES)
        | Mark.LOST_TEN * has(ours, Part.FOUR_TENS)
        | Mark.WON_TEN * has(theirs, Part.FOUR_TENS)
        | Mark.TRUMPED_HOME * has(ours, Part.DOUBLE_ULTI)
    )


@inlined
def extreme(tracked: int, marks: int) -> int:
    """The missing mark if one side took every trick (WON_TRICK: the defenders; LOST_TRICK: the declarer), or 0."""
    missing = tracked & ~marks & (Mark.WON_TRICK | Mark.LOST_TRICK)
    return 0 if missing == Mark.WON_TRICK | Mark.LOST_TRICK else missing


@compiled
def _haul(rules: Rules, talon: int, payoffs: Payoffs, marks: int, fate: int, points: int) -> Haul:
    """Build a `Haul` with these marks, fate and card points, for the kernel to score."""
    tricks = _SOME_TRICKS | (_LAST_TWO_TRICKS if marks & Mark.TRUMPED_HOME else 0)
    if extreme(payoffs.tracked, marks):
        tricks, points = (0, 0) if extreme(payoffs.tracked, marks) == Mark.WON_TRICK else (ALL_TRICKS, payoffs.total)
    never = payoffs.tracked & ~marks
    possible = (talon & ACES == 0) << Part.FOUR_ACES | (talon & TENS == 0) << Part.FOUR_TENS
    ours = (never & Mark.LOST_ACE != 0) << Part.FOUR_ACES | (never & Mark.LOST_TEN != 0) << Part.FOUR_TENS
    theirs = (never & Mark.WON_ACE != 0) << Part.FOUR_ACES | (never & Mark.WON_TEN != 0) << Part.FOUR_TENS
    our_share, their_share = talon_shares(rules, talon)
    return Haul(
        points + our_share,
        payoffs.total - points + their_share,
        ours & possible,
        theirs & ~ours & possible,
        tricks,
        NONE if fate == Fate.FALLS_EARLY else payoffs.seven_seat,
        fate == Fate.WINS_LAST,
        marks & Mark.TRUMPED_HOME != 0,
    )


@compiled
def _worth(rules: Rules, board: Board, talon: int, haul: Haul, aim: int, parts: int) -> int:
    if aim == Aim.CARD_POINTS:
        return haul.points - talon_shares(rules, talon)[0]
    if aim == Aim.PARTS:
        return int(feats(rules, board, haul)[0] & parts == parts)
    score = local(Payment)
    settle(rules, board, outcome_of(rules, board, haul, silent_on_offer(rules, board)), score)
    return score.seats[board.declarer]


@compiled
def _seven_holder(table: Table) -> int:
    board, seven = table.board, table.board.trumps & SEVENS
    for play in range(27, board.plays):
        if has(seven, board.cards[play]):
            return board.players[play]
    for seat in range(3):
        if table.seats[seat].hand & seven:
            return seat
    return NONE


@compiled
def tabulate(rules: Rules, table: Table, aim: int, parts: int, payoffs: Payoffs) -> None:
    board = table.board
    silent = silent_on_offer(rules, board) if aim == Aim.PAYMENT else 0
    ours = board.parts | silent if aim == Aim.PAYMENT else parts
    payoffs.tracked = _marks_that_matter(rules, board, ours, 0 if rules.silent_for_declarer_only else silent)
    payoffs.seven_seat = _seven_holder(table) if has(ours, Part.ULTI) else NONE
    payoffs.step = 1 if rules.full_count else 10
    payoffs.total = card_points(DECK ^ table.talon, rules.full_count) + last_trick_points(rules)
    payoffs.rising = True
    marks = 0
    while True:
        for fate in range(1 if payoffs.seven_seat == NONE else 3):
            values = payoffs.values[marks][fate]
            for points in range(0, payoffs.total + 1, payoffs.step):
                if points and (extreme(payoffs.tracked, marks) or (board.trump == NONE and aim != Aim.CARD_POINTS)):
                    values[points] = values[0]
                    continue
                haul = _haul(rules, table.talon, payoffs, marks, fate, points)
                values[points] = _worth(rules, board, table.talon, haul, aim, parts)
                payoffs.rising &= points == 0 or values[points] >= values[points - payoffs.step]
        marks = next_subset(marks, payoffs.tracked)
        if marks == 0:
            return


@compiled
def neighbours(payoffs: Payoffs, target: int) -> tuple[int, int]:
    """The highest payoff below a target, and the lowest that reaches it."""
    below, reaching, marks = -UNBOUNDED, UNBOUNDED, 0
    while True:
        for fate in range(1 if payoffs.seven_seat == NONE else 3):
            for points in range(0, payoffs.total + 1, payoffs.step):
                value = payoffs.values[marks][fate][points]
                below = max(below, value) if value < target else below
                reaching = min(reaching, value) if value >= target else reaching
        marks = next_subset(marks, payoffs.tracked)
        if marks == 0:
            return below, reaching
