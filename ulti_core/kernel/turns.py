"""A live deal: whose turn it is, what that seat may do, and what follows.

An action is a number that holds its kind (a `Move`) and one argument.
"""

from ulti_core.kernel.announcements import countable_marriages, doubled_defenders, may_announce, say_kontra
from ulti_core.kernel.auction import (
    auction_is_over,
    call_fault,
    can_be_overcalled,
    declarer_exchanges_last,
    is_opening,
    lay_out,
    make_call,
    may_discard,
    put_down,
    set_trump,
    take_talon,
    trump_choices,
)
from ulti_core.kernel.cards import has, next_seat
from ulti_core.kernel.codes import NONE, Ending, Fault, Move, Phase, Said, Stop
from ulti_core.kernel.endings import finish, may_concede, no_trump_is_lost, played_out
from ulti_core.kernel.jit import compiled, inlined
from ulti_core.kernel.native import count, lowest
from ulti_core.kernel.needs import lacks_cards_for, nameable_trumps
from ulti_core.kernel.state import Board, Rules, Seat, Table
from ulti_core.kernel.tricks import first_leader, legal_cards, play_card, prepare_play, show_hands, why_not

EVERY_SEAT = 0b111


@inlined
def action(move: int, argument: int) -> int:
    return argument << 4 | move


@inlined
def split_action(chosen: int) -> tuple[int, int]:
    return chosen & 15, chosen >> 4


@compiled
def start(rules: Rules, table: Table, hands: tuple[int, int, int]) -> None:
    lay_out(table, hands)
    table.board.phase = Phase.CALL if rules.one_round else Phase.DISCARD


@compiled
def open_kontras(rules: Rules, board: Board, seat: int) -> int:
    """The parts that a seat may double now. After its first word it can only answer."""
    parts, candidates = 0, board.parts
    while candidates:
        part = lowest(candidates)
        candidates &= candidates - 1
        too_late = seat != board.declarer and has(board.has_spoken, seat) and board.levels[part][seat] == 0
        if not too_late and doubled_defenders(rules, board, seat, part):
            parts |= 1 << part
    return parts


@compiled
def open_marriages(rules: Rules, board: Board, seat: Seat) -> tuple[int, int]:
    """The forties and twenties that a seat may still announce."""
    if has(board.has_spoken, seat.number):
        return 0, 0
    forties, twenties = countable_marriages(rules, board, seat.number, seat.hand | board.spent[seat.number])
    return forties - board.forties[seat.number], twenties - board.twenties[seat.number]


@inlined
def next_marriage(rules: Rules, board: Board, seat: Seat) -> int:
    """The action that announces the seat's best open marriage, or NONE."""
    forties, twenties = open_marriages(rules, board, seat)
    return action(Move.ANNOUNCE, 40 if forties else 20) if forties + twenties else NONE


@inlined
def can_concede(rules: Rules, board: Board) -> bool:
    asked = Phase.TRUMP <= board.phase <= Phase.PLAY
    return asked and board.turn == board.declarer and may_concede(rules, board)


@compiled
def action_fault(rules: Rules, board: Board, seat: Seat, chosen: int) -> int:
    """Judge an action of the seat whose turn it is. It needs only that seat's view."""
    move, argument = split_action(chosen)
    phase = board.phase
    if phase == Phase.PLAY and move == Move.PLAY:
        if not 0 <= argument < 32:
            return Fault.CARD_NOT_HELD
        return Fault.NONE if has(legal_cards(rules, board, seat), argument) else why_not(rules, board, seat, argument)
    if move == Move.CONCEDE:
        return Fault.NONE if can_concede(rules, board) else Fault.BAD_END
    if phase == Phase.DISCARD and move == Move.DISCARD:
        return Fault.NONE if may_discard(rules, seat.hand, argument) else Fault.BAD_DISCARD
    if phase == Phase.TRUMP and move == Move.NAME_TRUMP:
        return Fault.NONE if has(nameable_trumps(rules, board, seat), argument) else Fault.BAD_TRUMP
    if phase == Phase.SPEAK:
        return _speech_fault(rules, board, seat, move, argument)
    if phase == Phase.CALL or phase == Phase.BID:
        return _auction_fault(rules, board, seat, move, argument)
    return Fault.OUT_OF_TURN


@compiled
def bid_fault(rules: Rules, board: Board, seat: Seat, contract: int, takes_talon: bool) -> int:
    fault = call_fault(rules, board, contract, takes_talon)
    if fault == Fault.NONE and lacks_cards_for(rules, board, seat, contract, takes_talon):
        return Fault.CONTRACT_NOT_ALLOWED
    return fault


@compiled
def _auction_fault(rules: Rules, board: Board, seat: Seat, move: int, contract: int) -> int:
    holds_talon = board.phase == Phase.BID
    if move == Move.PASS and (not holds_talon or is_opening(rules, board)):
        return call_fault(rules, board, NONE, False)
    if move == Move.TAKE_TALON and not holds_talon and not rules.one_round:
        return Fault.NONE if can_be_overcalled(rules, board) else Fault.BID_NOT_HIGHER
    if move == Move.BID and (holds_talon or rules.one_round):
        return bid_fault(rules, board, seat, contract, True)
    if move == Move.BID_WITHOUT_TALON and not holds_talon:
        return bid_fault(rules, board, seat, contract, False)
    return Fault.BAD_AUCTION


@compiled
def _speech_fault(rules: Rules, board: Board, seat: Seat, move: int, argument: int) -> int:
    if move == Move.ANNOUNCE:
        forties, twenties = open_marriages(rules, board, seat)
        held = (argument == 40 and forties > 0) or (argument == 20 and twenties > 0)
        return Fault.NONE if held else Fault.BAD_MARRIAGE
    if move == Move.KONTRA:
        return Fault.NONE if has(open_kontras(rules, board, seat.number), argument) else Fault.BAD_KONTRA
    return Fault.NONE if move == Move.DONE else Fault.OUT_OF_TURN


@compiled
def apply_action(rules: Rules, table: Table, chosen: int) -> None:
    """Carry out an action that has no fault."""
    board = table.board
    move, argument = split_action(chosen)
    if move == Move.PLAY:
        play_on(rules, table, argument)
    elif move == Move.CONCEDE:
        if board.phase == Phase.TRUMP:
            set_trump(rules, board, NONE)
            prepare_play(rules, table)
        finish(board, Ending.CONCEDED)
    elif board.phase == Phase.SPEAK:
        _speak(rules, table, move, argument)
    elif move == Move.TAKE_TALON:
        take_talon(table, board.turn)
        board.phase = Phase.DISCARD
    elif move == Move.DISCARD:
        put_down(table, board.turn, argument)
        board.phase = Phase.BID
        if rules.one_round:
            table.discards[board.turn] = argument
            begin_play(rules, table)
    elif move == Move.NAME_TRUMP:
        _name_trump(rules, table, argument)
    else:
        _call(rules, table, move, argument)


@compiled
def _call(rules: Rules, table: Table, move: int, contract: int) -> None:
    board = table.board
    discarded = board.phase == Phase.BID
    contract = NONE if move == Move.PASS else contract
    make_call(rules, table, contract, discarded or move == Move.BID, table.talon if discarded else 0)
    board.turn, board.phase = board.calls % 3, Phase.CALL
    if not auction_is_over(rules, board):
        return
    choices = trump_choices(rules, board.contract)
    if count(choices) > 1:
        board.turn, board.phase = board.declarer, Phase.TRUMP
    else:
        _name_trump(rules, table, lowest(choices) if choices else NONE)


@compiled
def _name_trump(rules: Rules, table: Table, trump: int) -> None:
    board = table.board
    set_trump(rules, board, trump)
    if declarer_exchanges_last(rules, board):
        take_talon(table, board.declarer)
        board.turn, board.phase = board.declarer, Phase.DISCARD
    else:
        begin_play(rules, table)


@compiled
def begin_play(rules: Rules, table: Table) -> None:
    board = table.board
    prepare_play(rules, table)
    board.to_speak = 0 if board.declarer == NONE else EVERY_SEAT
    _give_the_word(rules, table)
    if board.declarer == NONE and not rules.ramsch:
        finish(board, Ending.ALL_PASS)


@compiled
def _speak(rules: Rules, table: Table, move: int, argument: int) -> None:
    board = table.board
    seat = board.turn
    if move == Move.KONTRA:
        say_kontra(rules, board, seat, argument)
        board.to_speak |= EVERY_SEAT ^ 1 << seat if seat == board.declarer else 1 << board.declarer
    elif move == Move.ANNOUNCE:
        board.forties[seat] += argument == 40
        board.twenties[seat] += argument == 20
    else:
        _fall_silent(board)
        _give_the_word(rules, table)


@inlined
def _fall_silent(board: Board) -> None:
    board.to_speak &= ~(1 << board.turn)
    board.has_spoken |= 1 << board.turn


@compiled
def _might_speak(rules: Rules, board: Board) -> bool:
    """Judged from the board alone, so that a skipped turn gives nothing away."""
    seat = board.turn
    if not has(board.has_spoken, seat):
        if may_announce(rules, board, seat) and not rules.marriages_automatic:
            return True
        if seat == board.declarer != first_leader(rules, board) and may_concede(rules, board):
            return True
    return open_kontras(rules, board, seat) != 0


@compiled
def _offer_word(rules: Rules, board: Board, seat: int) -> bool:
    """Give the turn to a seat that is owed a word, if it may have one to say."""
    board.turn, board.phase = seat, Phase.SPEAK
    if has(board.to_speak, seat) and _might_speak(rules, board):
        return True
    _fall_silent(board)
    return False


@compiled
def _give_the_word(rules: Rules, table: Table) -> None:
    """Hand the turn to the next seat that has something to say, or else to the one that must play."""
    board = table.board
    leader = first_leader(rules, board)
    if rules.said != Said.BEFORE_FIRST_LEAD:
        place = board.plays - (rules.said == Said.AFTER_FIRST_CARD)
        speaker = (leader + place) % 3
        if 0 <= place < 3 and not has(board.has_spoken, speaker) and _offer_word(rules, board, speaker):
            return
    if rules.said == Said.BEFORE_FIRST_LEAD or board.plays == 3:
        while board.to_speak:
            if _offer_word(rules, board, board.turn):
                return
            board.turn = next_seat(board.turn)
    board.turn, board.phase = (leader + board.plays) % 3, Phase.PLAY
    if board.plays == 3:
        board.turn = board.best_seat
        show_hands(rules, table)


@inlined
def play_on(rules: Rules, table: Table, card: int) -> None:
    """Play a legal card. A no-trump game that is lost ends there, if the rules let play stop."""
    board = table.board
    play_card(rules, table, card)
    if board.plays == 30:
        finish(board, played_out(board))
    elif rules.stop != Stop.NEVER and no_trump_is_lost(board):
        finish(board, Ending.DECIDED)
    elif board.plays <= 3:
        _give_the_word(rules, table)
