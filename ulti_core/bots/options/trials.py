"""Play an option to the end of the deal."""

from typing import Annotated

from ulti_core.bots.club.offers import Offer
from ulti_core.bots.club.player import call_of, first_step
from ulti_core.bots.options.certainties import careful_speech, sure_step
from ulti_core.bots.options.sampling import World, lay_world, set_table
from ulti_core.bots.table import Kind, Players, play_for_score, play_on_quickly, seat_all
from ulti_core.kernel.codes import BID_PARTS, NONE, PARTS, Move, Phase
from ulti_core.kernel.jit import Array, Ints, Struct, compiled, entry, inlined
from ulti_core.kernel.native import copy, local
from ulti_core.kernel.payment import Payment, score_deal
from ulti_core.kernel.state import Board, Rules, Seat, Table
from ulti_core.kernel.turns import action, apply_action

MOST_ACTIONS = BID_PARTS + 1


class Line(Struct):
    """An option in the form that compiled code takes. See `bench.Option`, and `bench.Company` for `wary`."""

    actions: Annotated[Ints, int, MOST_ACTIONS]  # ended by NONE
    trump: int
    unopposed: int
    stays: int
    must_stand: int
    wary: int


class Trial(Struct):
    """How one option went in one world."""

    score: Annotated[int, "i4"]  # the seat's own
    careful_score: Annotated[int, "i4"]  # if `wary`: the score if the others double only when sure
    undoubled_score: Annotated[int, "i4"]  # if `must_stand`: the score with every kontra removed
    scores: Annotated[Ints, "i4", 3]
    made_parts: Annotated[int, "i2"]
    silent_made: Annotated[int, "i2"]  # the silent bonuses that the declarer earned,
    silent_lost: Annotated[int, "i2"]  # and those that it paid for
    contract: Annotated[int, "i1"]
    trump: Annotated[int, "i1"]
    declared: bool  # the seat ended as the declarer,
    stood: bool  # and nobody bid after the option
    made: bool
    doubled: bool


@compiled
def line_of(rules: Rules, board: Board, seat: Seat, offer: Offer, line: Line) -> None:
    line.unopposed = line.stays = line.must_stand = line.wary = False
    line.trump, length = offer.trump, 1
    line.actions[0] = first_step(rules, board, seat, offer)
    if line.actions[0] == action(Move.TAKE_TALON, 0):
        line.actions[1], length = action(Move.DISCARD, offer.discard), 2
    if length == 2 or (board.phase == Phase.DISCARD and not rules.one_round):
        line.actions[length], length = call_of(offer), length + 1
    line.actions[length] = NONE


@inlined
def apply_line(rules: Rules, table: Table, line: Line) -> None:
    step = 0
    while line.actions[step] != NONE:
        apply_action(rules, table, line.actions[step])
        step += 1


@compiled
def bid_out(rules: Rules, brains: Array, table: Table, players: Players, line: Line) -> bool:
    """Take an option, and let the bots finish the auction. Returns whether the seat's bid stood."""
    board, seat = table.board, table.board.turn
    apply_line(rules, table, line)
    bids = board.bids
    while board.phase < Phase.SPEAK:
        has_its_word_back = board.turn == seat == board.declarer and board.bids == bids
        if line.must_stand and (board.bids > bids or (board.phase == Phase.DISCARD and not rules.one_round)):
            return False
        sure = sure_step(rules, board, table.seats[seat]) if line.wary and board.turn == seat else NONE
        if board.phase == Phase.CALL and (line.unopposed or (line.stays and has_its_word_back)):
            apply_action(rules, table, action(Move.PASS, 0))
        elif board.phase == Phase.TRUMP and has_its_word_back and line.trump != NONE:
            apply_action(rules, table, action(Move.NAME_TRUMP, line.trump))
        elif sure != NONE:
            apply_action(rules, table, sure)
        else:
            play_on_quickly(rules, brains, table, players, 1)
    return board.declarer == seat and board.bids == bids


@compiled
def _undoubled(rules: Rules, table: Table, score: Payment, seat: int) -> int:
    for part in range(PARTS):
        for defender in range(3):
            table.board.levels[part][defender] = 0
    score_deal(rules, table, score)
    return int(score.seats[seat])


@compiled
def _others_doubled(board: Board, seat: int, since: int) -> bool:
    doubled = False
    for call in range(since, board.kontras):
        doubled |= board.kontra_seats[call] != seat
    return doubled


@compiled
def _among_careful_players(rules: Rules, brains: Array, table: Table, players: Players, seat: int) -> int:
    """The seat's score if, from here on, the others double only what they can see themselves winning."""
    board, score = table.board, local(Payment)
    while board.phase != Phase.OVER and board.plays <= 3:
        if board.phase == Phase.SPEAK and board.turn != seat:
            apply_action(rules, table, careful_speech(rules, board, table.seats[board.turn]))
        else:
            play_on_quickly(rules, brains, table, players, 1)
    play_for_score(rules, brains, table, players, score)
    return int(score.seats[seat])


@compiled
def _play_out(rules: Rules, brains: Array, table: Table, players: Players, line: Line, trial: Trial) -> None:
    board, score, after_auction = table.board, local(Payment), local(Table)
    seat = board.turn
    trial.stood = bid_out(rules, brains, table, players, line)
    if line.must_stand and not trial.stood:
        return
    players.seats[seat].mind.plays_on = line.must_stand != 0
    may_differ = line.wary and not line.must_stand and board.plays <= 3
    if may_differ:
        copy(after_auction, table)
    play_for_score(rules, brains, table, players, score)
    for each in range(3):
        trial.scores[each] = score.seats[each]
    trial.score = trial.careful_score = trial.undoubled_score = score.seats[seat]
    trial.made_parts, trial.contract, trial.trump = score.made_parts, board.contract, board.trump
    trial.declared, trial.made = board.declarer == seat, score.made_parts == board.parts != 0
    trial.doubled, trial.silent_made, trial.silent_lost = board.kontras > 0, 0, 0
    for place in range(score.item_count):
        item = score.items[place]
        trial.silent_made |= int(item.silent and item.made and not item.by_defence) << item.part
        trial.silent_lost |= int(item.silent and item.points < 0) << item.part
    if may_differ and _others_doubled(board, seat, after_auction.board.kontras):
        trial.careful_score = _among_careful_players(rules, brains, after_auction, players, seat)
    if line.must_stand and board.kontras:
        trial.undoubled_score = _undoubled(rules, table, score, seat)


@compiled
def try_line(rules: Rules, brains: Array, start: Table, kind: int, luck: int, line: Line, trial: Trial) -> None:
    """Play a line out with bots of one kind. With the same `luck`, they decide alike from the same views."""
    table, players = local(Table), local(Players)
    copy(table, start)
    seat_all(players, kind, luck, 0)
    _play_out(rules, brains, table, players, line, trial)


@inlined
def would_repeat(world: World, last: Table) -> bool:
    """Whether a world repeats the last one's scores: the same hands, after trick one, when `club` has no noise."""
    hands, seats = world.hands, last.seats
    return last.board.plays > 3 and (hands[0], hands[1], hands[2]) == (seats[0].hand, seats[1].hand, seats[2].hand)


@entry
def try_lines(
    rules: Rules, brains: Array, board: Board, seat: Seat, kind: int, worlds: Array, lines: Array, trials: Array
) -> None:
    """Play each line in each world, filling a row of `trials` for each line."""
    start = local(Table)
    set_table(board, seat, start)
    for number in range(len(worlds)):
        is_repeated = number > 0 and kind == Kind.CLUB and would_repeat(worlds[number], start)
        lay_world(worlds[number], start)
        for place in range(len(lines)):
            if is_repeated:
                copy(trials[place, number], trials[place, number - 1])
            else:
                try_line(rules, brains, start, kind, worlds[number].luck, lines[place], trials[place, number])


@entry
def finish_line(
    rules: Rules, brains: Array, board: Board, seat: Seat, kind: int, world: World, line: Line, table: Table
) -> None:
    """Play a line out in one world, leaving its final state in `table`."""
    players = local(Players)
    set_table(board, seat, table)
    lay_world(world, table)
    seat_all(players, kind, world.luck, 0)
    _play_out(rules, brains, table, players, line, local(Trial))
