"""Play an option to the end of the deal."""

from typing import Annotated

from ulti_core.bots.club.offers import Offer
from ulti_core.bots.club.player import call_of, first_step
from ulti_core.bots.options.sampling import lay_world, set_table
from ulti_core.bots.table import Players, play_for_score, play_on_quickly, seat_all
from ulti_core.kernel.codes import BID_PARTS, NONE, PARTS, Move, Phase
from ulti_core.kernel.jit import Array, Ints, Struct, compiled, entry
from ulti_core.kernel.native import copy, local
from ulti_core.kernel.payment import Score, score_deal
from ulti_core.kernel.state import Board, Rules, Seat, Table
from ulti_core.kernel.turns import action, apply_action

MOST_ACTIONS = BID_PARTS + 1


class Line(Struct):
    """An option as compiled code takes it: see `bench.Option`."""

    actions: Annotated[Ints, int, MOST_ACTIONS]  # and after them NONE
    trump: int
    unopposed: int
    stays: int


class Trial(Struct):
    """How one option went in one world."""

    score: Annotated[int, "i4"]  # the seat's own
    gift: Annotated[int, "i4"]  # what it owes to kontras, if its bid stood and was made
    made_parts: Annotated[int, "i2"]
    contract: Annotated[int, "i1"]
    declared: bool  # the seat ended as the declarer,
    stood: bool  # and nobody bid after the option
    made: bool


@compiled
def line_of(rules: Rules, board: Board, seat: Seat, offer: Offer, line: Line) -> None:
    line.trump, line.unopposed, line.stays, length = offer.trump, False, False, 1
    line.actions[0] = first_step(rules, board, seat, offer)
    if line.actions[0] == action(Move.TAKE_TALON, 0):
        line.actions[1], length = action(Move.DISCARD, offer.discard), 2
    if length == 2 or (board.phase == Phase.DISCARD and not rules.one_round):
        line.actions[length], length = call_of(offer), length + 1
    line.actions[length] = NONE


@compiled
def bid_out(rules: Rules, brains: Array, table: Table, players: Players, line: Line) -> bool:
    """Take an option, and let the bots finish the auction. Returns whether the seat's bid stood."""
    board, seat, step = table.board, table.board.turn, 0
    while line.actions[step] != NONE:
        apply_action(rules, table, line.actions[step])
        step += 1
    bids = board.bids
    while board.phase < Phase.SPEAK:
        has_its_word_back = board.turn == seat == board.declarer and board.bids == bids
        if board.phase == Phase.CALL and (line.unopposed or (line.stays and has_its_word_back)):
            apply_action(rules, table, action(Move.PASS, 0))
        elif board.phase == Phase.TRUMP and has_its_word_back and line.trump != NONE:
            apply_action(rules, table, action(Move.NAME_TRUMP, line.trump))
        else:
            play_on_quickly(rules, brains, table, players, 1)
    return board.declarer == seat and board.bids == bids


@compiled
def _undoubled(rules: Rules, table: Table, score: Score, seat: int) -> int:
    for part in range(PARTS):
        for defender in range(3):
            table.board.levels[part][defender] = 0
    score_deal(rules, table, score)
    return int(score.seats[seat])


@entry
def try_lines(
    rules: Rules, brains: Array, board: Board, seat: Seat, kind: int, worlds: Array, lines: Array, trials: Array
) -> None:
    """A row of trials for each line. Bots of one kind play on, and in one world they have the same luck each time."""
    start, table, players, score = local(Table), local(Table), local(Players), local(Score)
    set_table(board, seat, start)
    for number in range(len(worlds)):
        lay_world(worlds[number], start)
        for place in range(len(lines)):
            copy(table, start)
            seat_all(players, kind, worlds[number].luck, 0)
            trial, end = trials[place, number], table.board
            trial.stood = bid_out(rules, brains, table, players, lines[place])
            play_for_score(rules, brains, table, players, score)
            trial.score, trial.made_parts, trial.contract = score.seats[seat.number], score.made_parts, end.contract
            trial.declared, trial.made = end.declarer == seat.number, score.made_parts == end.parts != 0
            if trial.stood and trial.made and end.kontras:
                trial.gift = trial.score - _undoubled(rules, table, score, seat.number)
