"""Who achieved what: from the tricks to the parts made and the silent bonuses earned."""

from typing import NamedTuple

from ulti_core.kernel.cards import ACES, DECK, SEVENS, TENS, card_points, has
from ulti_core.kernel.codes import HUNDREDS, NONE, Ending, Part, TalonPoints
from ulti_core.kernel.jit import compiled, inlined
from ulti_core.kernel.native import count
from ulti_core.kernel.state import Board, Rules, Table, Terms

ALL_TRICKS = (1 << 10) - 1
LAST_TRICK = 9
LAST_TRICK_POINTS = 10
# The card points that a 100 needs beside its marriage, and the most that a schneider leaves.
POINTS_WITH_40, POINTS_WITH_20, SCHNEIDER_POINTS = 60, 80, 30


class Haul(NamedTuple):
    """How the ten tricks fell."""

    points: int  # the declarer's card points
    their_points: int
    sets: int  # the four aces and the four tens, as parts, if the declarer took them
    their_sets: int
    tricks: int  # bit n is set if the declarer won trick n
    seven_seat: int  # who played the trump 7 to the last trick, or NONE
    seven_won: bool
    trumps_last: bool  # the declarer's last two cards were trumps


class Outcome(NamedTuple):
    """All that the payment depends on, beside the contract and the stakes. A score sheet gives just this."""

    made: int  # bid parts
    declarer_silent: int  # bonuses that the declarer earned
    defence_silent: int
    seven_seat: int  # who tried for a silent ulti, or NONE
    conceded: bool


@inlined
def main_parts(parts: int) -> int:
    """The parts that name a contract: all but an attached parti."""
    return parts & ~(1 << Part.PARTI) or parts


@inlined
def last_trick_points(rules: Rules) -> int:
    return 0 if rules.full_count else LAST_TRICK_POINTS


@inlined
def talon_shares(rules: Rules, talon: int) -> tuple[int, int]:
    """The points that the declarer and the defenders get from the talon."""
    points = card_points(talon, rules.full_count)
    return points * (rules.talon_points == TalonPoints.DECLARER), points * (rules.talon_points == TalonPoints.DEFENDERS)


@inlined
def _sets(cards: int) -> int:
    return (cards & ACES == ACES) << Part.FOUR_ACES | (cards & TENS == TENS) << Part.FOUR_TENS


@compiled
def _haul(rules: Rules, table: Table, cards: int, tricks: int, finale: tuple[int, bool, bool]) -> Haul:
    """What is neither in the declarer's tricks nor in the talon is the defenders'."""
    theirs = DECK ^ table.talon ^ cards
    points, their_points = talon_shares(rules, table.talon)
    points += card_points(cards, rules.full_count) + last_trick_points(rules) * has(tricks, LAST_TRICK)
    their_points += card_points(theirs, rules.full_count) + last_trick_points(rules) * (not has(tricks, LAST_TRICK))
    return Haul(points, their_points, _sets(cards), _sets(theirs), tricks, finale[0], finale[1], finale[2])


@inlined
def _declarer_played(board: Board, first_play: int) -> int:
    cards = 0
    for play in range(first_play, board.plays):
        cards |= (board.players[play] == board.declarer) << board.cards[play]
    return cards


@compiled
def final_haul(rules: Rules, table: Table) -> Haul:
    """The haul of a deal that was played to its last card."""
    board = table.board
    seven_seat = NONE
    for play in range(27, 30):
        if has(board.trumps & SEVENS, board.cards[play]):
            seven_seat = board.players[play]
    finale = seven_seat, seven_seat == board.best_seat, _declarer_played(board, 24) & ~board.trumps == 0
    return _haul(rules, table, board.won[board.declarer], board.declarer_tricks, finale)


@compiled
def haul_with_rest(rules: Rules, table: Table, to_declarer: bool) -> Haul:
    """The haul if one side takes the trick in progress and all after it."""
    board = table.board
    cards, tricks = board.won[board.declarer], board.declarer_tricks
    hand = table.seats[board.declarer].hand
    seven = to_declarer and (hand | _declarer_played(board, 27)) & board.trumps & SEVENS != 0
    two_trumps = to_declarer and count((hand | _declarer_played(board, 24)) & board.trumps) >= 2
    if to_declarer:
        cards |= DECK ^ table.talon ^ board.won[0] ^ board.won[1] ^ board.won[2]
        tricks |= ALL_TRICKS & ALL_TRICKS << board.plays // 3
    return _haul(rules, table, cards, tricks, (board.declarer if seven else NONE, seven, two_trumps))


@inlined
def side_marriages(rules: Rules, board: Board, of_declarer: bool, won_a_trick: bool) -> tuple[int, int]:
    """The forties and twenties that count for a side."""
    if rules.marriage_needs_trick and not won_a_trick:
        return 0, 0
    forties, twenties = board.forties[board.declarer], board.twenties[board.declarer]
    if of_declarer:
        return forties, twenties
    return (
        board.forties[0] + board.forties[1] + board.forties[2] - forties,
        board.twenties[0] + board.twenties[1] + board.twenties[2] - twenties,
    )


@inlined
def marriage_points(rules: Rules, marriages: tuple[int, int]) -> int:
    return 0 if rules.marriage_bonus else 40 * marriages[0] + 20 * marriages[1]


@inlined
def _side_feats(sets: int, tricks: int, points: int, total: int, marriages: tuple[int, int]) -> int:
    """The feats that are judged alike for either side."""
    return (
        (marriages[0] > 0 and points >= POINTS_WITH_40) << Part.HUNDRED_40
        | (marriages[1] > 0 and points >= POINTS_WITH_20) << Part.HUNDRED_20
        | (total >= 100) << Part.HUNDRED
        | sets
        | (tricks == ALL_TRICKS) << Part.DURCHMARS
        | (tricks == ALL_TRICKS) << Part.SCHWARZ
        | (marriages[0] + marriages[1] > 0) << Part.MARRIAGE
    )


@inlined
def counted_marriages(rules: Rules, board: Board, haul: Haul) -> tuple[tuple[int, int], tuple[int, int]]:
    """The declarer's forties and twenties, and the defenders'."""
    ours = side_marriages(rules, board, True, haul.tricks != 0)
    return ours, side_marriages(rules, board, False, haul.tricks != ALL_TRICKS)


@compiled
def feats(rules: Rules, board: Board, haul: Haul) -> tuple[int, int]:
    """Every part, bid or not, that the declarer and the defenders achieved."""
    our_points, their_points = haul.points, haul.their_points
    our_marriages, their_marriages = counted_marriages(rules, board, haul)
    our_total = our_points + marriage_points(rules, our_marriages)
    their_total = their_points + marriage_points(rules, their_marriages)

    ours = _side_feats(haul.sets, haul.tricks, our_points, our_total, our_marriages)
    theirs = _side_feats(haul.their_sets, ALL_TRICKS ^ haul.tricks, their_points, their_total, their_marriages)
    if our_total > their_total:
        ours |= 1 << Part.PARTI
        theirs &= ~(1 << Part.HUNDRED)
    else:
        ours &= ~(1 << Part.HUNDRED)
    ours |= (haul.seven_won and haul.seven_seat == board.declarer) << Part.ULTI
    theirs |= (haul.seven_won and haul.seven_seat != board.declarer) << Part.ULTI
    ours |= (haul.tricks == 0) << Part.BETLI
    ours |= (haul.trumps_last and haul.tricks >> 8 == 0b11) << Part.DOUBLE_ULTI
    ours |= (their_points <= SCHNEIDER_POINTS) << Part.SCHNEIDER
    theirs |= (our_points <= SCHNEIDER_POINTS) << Part.SCHNEIDER
    return ours, theirs


@inlined
def bonuses_beside(rules: Rules, terms: Terms) -> int:
    """The silent bonuses that can be earned beside a contract."""
    offered = 0 if terms.no_trump else rules.silent_parts & ~terms.parts
    if terms.parts & HUNDREDS:
        offered &= ~HUNDREDS
    return offered if has(terms.parts, Part.PARTI) else offered & ~(1 << Part.HUNDRED)


@inlined
def silent_on_offer(rules: Rules, board: Board) -> int:
    return bonuses_beside(rules, rules.contracts[board.contract])


@inlined
def _one_hundred(bonuses: int) -> int:
    """A side that has both silent 100s is paid for the 20-100."""
    return bonuses & ~(1 << Part.HUNDRED_40) if has(bonuses, Part.HUNDRED_20) else bonuses


@compiled
def paid_outcome(rules: Rules, board: Board, ours: int, theirs: int, seven_seat: int, offered: int) -> Outcome:
    """Of all that each side achieved, what is paid for: the bid parts, and the bonuses on offer."""
    seven_seat = seven_seat if has(offered, Part.ULTI) else NONE
    if rules.silent_for_declarer_only:
        theirs, seven_seat = 0, seven_seat if seven_seat == board.declarer else NONE
    return Outcome(ours & board.parts, _one_hundred(ours & offered), _one_hundred(theirs & offered), seven_seat, False)


@compiled
def outcome_of(rules: Rules, board: Board, haul: Haul, offered: int) -> Outcome:
    ours, theirs = feats(rules, board, haul)
    return paid_outcome(rules, board, ours, theirs, haul.seven_seat, offered)


@compiled
def is_decided(rules: Rules, table: Table) -> bool:
    """Whether every part has the same result whichever side takes the remaining tricks."""
    best = feats(rules, table.board, haul_with_rest(rules, table, True))[0]
    worst = feats(rules, table.board, haul_with_rest(rules, table, False))[0]
    return (best ^ worst) & table.board.parts == 0


@compiled
def judge(rules: Rules, table: Table) -> Outcome:
    """The outcome of a deal that has a declarer and is over."""
    board = table.board
    if board.ending == Ending.CONCEDED:
        return Outcome(0, 0, 0, NONE, True)
    if board.ending == Ending.REVOKE:
        return Outcome(0 if board.offender == board.declarer else board.parts, 0, 0, NONE, False)
    offered = silent_on_offer(rules, board)
    if board.ending == Ending.PLAYED:
        return outcome_of(rules, board, final_haul(rules, table), offered)
    offered &= 1 << Part.MARRIAGE if board.ending == Ending.DECIDED else ~(1 << Part.ULTI)
    return outcome_of(rules, board, haul_with_rest(rules, table, board.ending == Ending.REST_TO_DECLARER), offered)
