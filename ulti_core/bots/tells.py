"""What a seat's calls say about its cards: the log-likelihood of a hand, up to a constant."""

from ulti_core.bots.brain import TELL_NETS, TELL_ROWS, Features, begin, note
from ulti_core.bots.club.doubling import doubled_by
from ulti_core.bots.club.traits import CONTRACT_KINDS, kind_on_board, last_bid_kind, note_holdings, note_talon
from ulti_core.kernel.cards import ACES, HEARTS, has, holding
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.jit import compiled, inlined
from ulti_core.kernel.native import count
from ulti_core.kernel.state import Board, Rules


@compiled
def conduct_features(rules: Rules, board: Board, seat: int, features: Features) -> None:
    """What the seat has said."""
    declares, terms = seat == board.declarer, rules.contracts[board.contract]
    begin(features, TELL_NETS + TELL_ROWS * (declares + 2 * (board.trump == NONE)), 1)
    note(features, kind_on_board(rules, board) + CONTRACT_KINDS * terms.face_up, 2 * CONTRACT_KINDS)
    note(features, min(board.bids, 3) + 4 * (terms.factor == 2) + 8 * (seat == 0) + 16 * board.hand_game, 32)
    note(features, last_bid_kind(rules, board, seat) + 8 * (board.trump == HEARTS), 16)
    others = doubled_by(board, (seat + 1) % 3) | doubled_by(board, (seat + 2) % 3)
    note(
        features,
        doubled_by(board, seat) + 8 * (others != 0) + 16 * (has(board.has_spoken, seat) and rules.top_level > 0),
        32,
    )


@inlined
def tell_features(board: Board, hand: int, talon: int, features: Features) -> None:
    """Its hand at the first lead, and the talon if it put that down. These go on from its conduct."""
    note_holdings(features, hand, board.trump)
    note_talon(features, hand, board.trump, talon)
    hearts = holding(hand, HEARTS)
    note(features, count(hearts) + 9 * (hearts & 1) + 18 * (board.trump == HEARTS), 36)
    note(features, count(hand & board.trumps) + 9 * count(hand & ACES), 45)
