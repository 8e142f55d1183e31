"""Take the cards of a deal back, and play them again."""

from ulti_core.kernel.announcements import doubled_defenders, say_kontra
from ulti_core.kernel.cards import has
from ulti_core.kernel.codes import DEFENCE, NONE, PARTS, Phase, Said
from ulti_core.kernel.jit import compiled, entry
from ulti_core.kernel.state import Board, Rules, Seat, Table
from ulti_core.kernel.tricks import first_leader, play_card, show_hands


@compiled
def rewind(rules: Rules, table: Table) -> None:
    """Take every card back. The contract, the marriages and the stakes stay."""
    board = table.board
    for seat in range(3):
        table.seats[seat].hand |= board.spent[seat]
        board.won[seat] = board.spent[seat] = board.lacks[seat] = board.shown[seat] = 0
    board.plays = board.played = board.trick = board.declarer_tricks = board.winners = board.to_speak = 0
    board.turn, board.phase, board.ending, board.has_spoken = first_leader(rules, board), Phase.PLAY, 0, 0b111
    if board.talon_from != NONE:
        table.seats[board.talon_from].discarded = table.talon


@compiled
def play_again(rules: Rules, table: Table, card: int) -> None:
    """Play a card of a rewound deal, where all has been said."""
    play_card(rules, table, card)
    if table.board.plays == 3:
        show_hands(rules, table)


@compiled
def unsay(rules: Rules, board: Board, seat: Seat) -> None:
    """In the first trick of a rewound deal, take back what had not yet been said when this seat played."""
    if board.plays >= 3 or rules.said == Said.BEFORE_FIRST_LEAD:
        return
    board.has_spoken = int(rules.said == Said.WITH_FIRST_CARD) << seat.number
    for play in range(board.plays):
        board.has_spoken |= 1 << board.players[play]
    for other in range(3):
        if not has(board.has_spoken, other) and not rules.marriages_automatic and other != seat.number:
            board.forties[other] = board.twenties[other] = 0
        for part in range(PARTS):
            board.levels[part][other] = 0
    calls, board.kontras, board.doublers = board.kontras, 0, 0
    for call in range(calls):
        caller, part = board.kontra_seats[call], board.kontra_parts[call]
        heard = board.plays == 2 if caller == DEFENCE else has(board.has_spoken, caller)
        if heard and caller != board.declarer and doubled_defenders(rules, board, caller, part):
            say_kontra(rules, board, caller, part)


@entry
def take_back_cards(rules: Rules, table: Table) -> None:
    rewind(rules, table)


@entry
def step_forward(rules: Rules, table: Table, card: int) -> None:
    play_again(rules, table, card)
