"""Marriages and kontra."""

from ulti_core.kernel.cards import has, married_kings
from ulti_core.kernel.codes import DEFENCE, HUNDREDS, NONE, KontraBinds, Part
from ulti_core.kernel.jit import compiled, inlined
from ulti_core.kernel.native import count
from ulti_core.kernel.state import Board, Rules


@inlined
def may_announce(rules: Rules, board: Board, seat: int) -> bool:
    """Whether this seat's marriages count in this contract, apart from the one that a 100 is bid on."""
    if board.trump == NONE:
        return False
    if seat == board.declarer and board.parts & HUNDREDS:
        return False
    if seat != board.declarer and rules.marriage_bonus:
        return False
    return rules.marriages_without_parti or has(board.parts, Part.PARTI)


@inlined
def marriages_in(hand: int, trumps: int) -> tuple[int, int]:
    """How many forties and twenties a hand holds."""
    kings = married_kings(hand)
    return count(kings & trumps), count(kings & ~trumps)


@compiled
def implied_marriages(board: Board, seat: int, hand: int) -> tuple[int, int]:
    """The forty or twenty that a bid of 100 announces by itself."""
    forties, twenties = marriages_in(hand, board.trumps)
    if seat == board.declarer and has(board.parts, Part.HUNDRED_40):
        return forties, 0
    if seat == board.declarer and has(board.parts, Part.HUNDRED_20):
        return 0, min(twenties, 1)
    return 0, 0


@compiled
def countable_marriages(rules: Rules, board: Board, seat: int, hand: int) -> tuple[int, int]:
    """All the forties and twenties that can count for a seat."""
    if may_announce(rules, board, seat):
        return marriages_in(hand, board.trumps)
    return implied_marriages(board, seat, hand)


@compiled
def unspoken_marriages(rules: Rules, board: Board, seat: int, hand: int) -> tuple[int, int]:
    """The forties and twenties that count without a word from the seat."""
    if rules.marriages_automatic:
        return countable_marriages(rules, board, seat, hand)
    return implied_marriages(board, seat, hand)


@compiled
def doubled_defenders(rules: Rules, board: Board, seat: int, part: int) -> int:
    """The defenders whose stake on a part this seat's call would double, as bits. None: no such call."""
    if not has(board.parts, part):
        return 0
    binds_both = rules.kontra_binds == KontraBinds.BOTH or (
        rules.kontra_binds == KontraBinds.BOTH_WITH_TRUMPS and not rules.contracts[board.contract].no_trump
    )
    answers = seat == board.declarer
    defenders = 0
    for defender in range(3):
        level = board.levels[part][defender]
        bound = defender != board.declarer and (answers or binds_both or seat in (defender, DEFENCE))
        if bound and level < rules.top_level and (level % 2 == 1) == answers:
            defenders |= 1 << defender
    return defenders


@compiled
def say_kontra(rules: Rules, board: Board, seat: int, part: int) -> None:
    defenders = doubled_defenders(rules, board, seat, part)
    for defender in range(3):
        board.levels[part][defender] += defenders >> defender & 1
    board.kontra_seats[board.kontras] = seat
    board.kontra_parts[board.kontras] = part
    board.kontras += 1
    board.doublers |= 1 << seat
