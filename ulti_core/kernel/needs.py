"""The cards that a contract needs, and the house rule that forbids a bid without them."""

from ulti_core.kernel.announcements import marriages_in
from ulti_core.kernel.auction import is_opening, rank_of, trump_choices
from ulti_core.kernel.cards import ACES, SEVENS, TENS, suit_cards
from ulti_core.kernel.codes import NONE, Part
from ulti_core.kernel.jit import compiled, inlined
from ulti_core.kernel.native import count, pick
from ulti_core.kernel.state import Board, Rules, Seat

EVERY_TRICK = 1 << Part.DURCHMARS | 1 << Part.SCHWARZ


@inlined
def trumps_of(trump: int) -> int:
    return pick(trump == NONE, 0, suit_cards(trump & 3))


@inlined
def impossible_parts(hand: int, trump: int, talon: int) -> int:
    """The parts that a declarer's own cards rule out."""
    trumps = trumps_of(trump)
    forties, twenties = marriages_in(hand, trumps)
    return (
        (hand & trumps & SEVENS == 0) << Part.ULTI
        | (forties == 0) << Part.HUNDRED_40
        | (twenties == 0) << Part.HUNDRED_20
        | (talon & ACES != 0) << Part.FOUR_ACES
        | (talon & TENS != 0) << Part.FOUR_TENS
        | pick(talon != 0 and trumps & ACES & ~(hand | talon) != 0, EVERY_TRICK | 1 << Part.FOUR_ACES, 0)
    )


@inlined
def known_talon(board: Board, seat: Seat) -> int:
    return pick(board.talon_from == seat.number, seat.discarded, 0)


@compiled
def _backed_suits(rules: Rules, board: Board, seat: Seat, contract: int) -> int:
    """As bits, the trump suits in which the seat's cards rule out no part of a contract."""
    suits, parts = 0, rules.contracts[contract].parts
    for suit in range(4):
        suits |= (parts & impossible_parts(seat.hand, suit, known_talon(board, seat)) == 0) << suit
    return suits & trump_choices(rules, contract)


@inlined
def _is_backed(rules: Rules, board: Board, seat: Seat, contract: int) -> bool:
    return rules.contracts[contract].no_trump or _backed_suits(rules, board, seat, contract) != 0


@inlined
def _can_be_checked(rules: Rules, seat: Seat) -> bool:
    """A position that is told from one seat has no cards for the others."""
    return rules.bids_need_cards and count(seat.hand) == 10


@compiled
def lacks_cards_for(rules: Rules, board: Board, seat: Seat, contract: int, takes_talon: bool) -> bool:
    """Whether `bids_need_cards` forbids this bid. A seat that has to bid, and can back none, may make any."""
    if not _can_be_checked(rules, seat) or _is_backed(rules, board, seat, contract):
        return False
    has_a_choice = not takes_talon or (is_opening(rules, board) and rules.opener_may_pass)
    for other in range(rules.contract_count):
        has_a_choice |= rank_of(rules, other, True) > board.rank and _is_backed(rules, board, seat, other)
    return has_a_choice


@compiled
def nameable_trumps(rules: Rules, board: Board, seat: Seat) -> int:
    """As bits, the suits that the declarer may name for its bid."""
    backed = _backed_suits(rules, board, seat, board.contract) if _can_be_checked(rules, seat) else 0
    return backed or trump_choices(rules, board.contract)
