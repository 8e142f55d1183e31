"""Features that several of the networks share."""

from ulti_core.bots.brain import Features, note, note_shared
from ulti_core.kernel.cards import HEARTS, has, holding
from ulti_core.kernel.codes import HUNDREDS, NONE, Part
from ulti_core.kernel.jit import compiled, inlined
from ulti_core.kernel.native import count, lowest
from ulti_core.kernel.state import Board, Rules

EVERY_TRICK = 1 << Part.DURCHMARS | 1 << Part.SCHWARZ
CONTRACT_KINDS = 48
BID_KINDS = 8


@inlined
def contract_kind(parts: int) -> int:
    """Its points part (3), ulti (2), four of a kind or double ulti (2), and every trick or none (4)."""
    points = 1 if parts & (1 << Part.HUNDRED_40) else 2 if parts & (HUNDREDS | 1 << Part.SCHNEIDER) else 0
    extra = parts & (1 << Part.FOUR_ACES | 1 << Part.FOUR_TENS | 1 << Part.DOUBLE_ULTI) != 0
    tricks = 1 if parts & EVERY_TRICK else 2 if has(parts, Part.BETLI) else 0
    return points + 3 * has(parts, Part.ULTI) + 6 * extra + 12 * tricks


@inlined
def kind_on_board(rules: Rules, board: Board) -> int:
    terms = rules.contracts[board.contract]
    return contract_kind(terms.parts) + 24 * (terms.no_trump and has(terms.parts, Part.DURCHMARS))


@compiled
def last_bid_kind(rules: Rules, board: Board, seat: int) -> int:
    """0 before a seat's first call, 1 after only passes, and more for what it last bid."""
    kind = 0
    for call in range(seat, board.calls, 3):
        if board.call_contracts[call] == NONE:
            kind = max(kind, 1)
            continue
        terms = rules.contracts[board.call_contracts[call]]
        if terms.no_trump:
            kind = 6 + has(terms.parts, Part.BETLI)
        else:
            kind = 2 + terms.hearts + 2 * (terms.parts != 1 << Part.PARTI)
    return kind


@inlined
def note_holdings(features: Features, hand: int, trump: int) -> None:
    """Each suit as it is. Plain suits are all alike."""
    for suit in range(4):
        note_shared(features, holding(hand, suit) + 256 * (suit == trump))
    features.next_row += 512


@inlined
def talon_card(hand: int, trump: int, card: int) -> int:
    return (card & 7) + 8 * min(count(holding(hand, card >> 3)), 3) + 32 * (card >> 3 == trump)


@inlined
def note_talon(features: Features, hand: int, trump: int, talon: int) -> None:
    """Each card put down, and what is left of its suit."""
    while talon:
        note_shared(features, talon_card(hand, trump, lowest(talon)))
        talon &= talon - 1
    features.next_row += 64


@inlined
def note_bidders(features: Features, rivals: tuple[int, int], trump: int) -> None:
    note(features, rivals[0] + BID_KINDS * (trump == HEARTS), 2 * BID_KINDS)
    note(features, rivals[1] + BID_KINDS * (trump == HEARTS), 2 * BID_KINDS)


@inlined
def rivals_of(rules: Rules, board: Board, seat: int) -> tuple[int, int]:
    return last_bid_kind(rules, board, (seat + 1) % 3), last_bid_kind(rules, board, (seat + 2) % 3)


@inlined
def known_talon(board: Board, seat: int, discarded: int) -> int:
    return discarded if board.talon_from == seat else 0
