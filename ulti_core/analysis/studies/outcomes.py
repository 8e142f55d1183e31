"""Try each choice in each situation. The cards lie as they were dealt, and all choices have the same luck."""

from typing import Annotated, NamedTuple

from ulti_core.analysis.studies.narrowing import NAMED_PARTS, StudyChoice, fill_line, is_legal
from ulti_core.analysis.studies.situations import MOST_STEPS, Afterwards, Setting, Walk, begin_walk, walk_on
from ulti_core.bots.options.sampling import World
from ulti_core.bots.options.trials import Line, apply_line, try_lines
from ulti_core.bots.table import Players, play_on_quickly, seat_all
from ulti_core.kernel.cards import has
from ulti_core.kernel.codes import NONE, Move, Phase
from ulti_core.kernel.dice import stirred
from ulti_core.kernel.jit import Array, Struct, compiled, entry, inlined
from ulti_core.kernel.judging import main_parts
from ulti_core.kernel.native import clear, copy, local
from ulti_core.kernel.state import Rules, Table
from ulti_core.kernel.turns import EVERY_SEAT, action, apply_action


class StudyOutcome(Struct):
    """How one choice went in one situation."""

    points: Annotated[int, "i4"]  # the seat's own
    contract: Annotated[int, "i1"]
    is_legal: bool
    stood: bool  # what was played is what the choice was about: after a call, the seat's own bid
    made: bool
    main_made: bool


class Scratch(NamedTuple):
    """Buffers with which `try_lines` tries one line in one world."""

    worlds: Array
    lines: Array
    trials: Array


@inlined
def _as_world(table: Table, world: World) -> None:
    world.talon = table.talon
    for seat in range(3):
        world.hands[seat], world.discarded[seat] = table.seats[seat].hand, table.seats[seat].discarded


@compiled
def _finish_auction(rules: Rules, brains: Array, table: Table, players: Players, passers: int, line: Line) -> None:
    """Apply the line's actions and empty it, then finish the auction: `passers` pass, and the others bid freely."""
    board, seat = table.board, table.board.turn
    apply_line(rules, table, line)
    while board.phase < Phase.TRUMP:
        if board.phase == Phase.CALL and has(passers, board.turn):
            apply_action(rules, table, action(Move.PASS, 0))
        else:
            play_on_quickly(rules, brains, table, players, 1)
    line.actions[0], line.trump = NONE, line.trump if board.declarer == seat else NONE


@inlined
def _passers(setting: Setting, choice: StudyChoice, seat: int) -> int:
    """The mask of seats that may bid no more. A bot that picks its own bid may be feinting, so it is not stopped."""
    names_its_call = choice.move in (Move.PASS, Move.BID, Move.BID_WITHOUT_TALON)
    others = EVERY_SEAT ^ 1 << seat if setting.afterwards == Afterwards.ALL_PASS else 0
    return others | (names_its_call and setting.afterwards != Afterwards.BOTS) << seat


@compiled
def _try_choice(
    rules: Rules,
    brains: Array,
    setting: Setting,
    walk: Walk,
    choice: StudyChoice,
    scratch: Scratch,
    outcome: StudyOutcome,
) -> None:
    """Play one choice out into `scratch`, and set the outcome's `stood` and `contract`. The caller sets the rest."""
    table, players, world, line = local(Table), local(Players), scratch.worlds[0], scratch.lines[0]
    copy(table, walk.table)
    board, seat = table.board, table.board.turn
    is_auction, world.luck = board.phase < Phase.TRUMP, stirred(setting.seed, walk.deal * MOST_STEPS + walk.step)
    seat_all(players, setting.kind, world.luck, 0)
    fill_line(rules, brains[0], board, table.seats[seat], table.talon, players.seats[seat], choice, line)
    passers = _passers(setting, choice, seat) if is_auction else 0
    if passers:
        _finish_auction(rules, brains, table, players, passers, line)
    _as_world(table, world)
    try_lines(
        rules, brains, board, table.seats[board.turn], setting.kind, scratch.worlds, scratch.lines, scratch.trials
    )
    trial = scratch.trials[0, 0]
    declared = board.declarer == seat if passers else trial.declared
    is_its_bid = choice.contract == NONE or choice.contract == trial.contract
    outcome.stood = trial.contract != NONE and (not is_auction or (declared and is_its_bid))
    outcome.contract = trial.contract


@inlined
def _parts_in_question(choices: Array, parts: int) -> int:
    """The parts that `main_made` is about: those that some choice doubles, or else the contract's main parts."""
    doubled = 0
    for place in range(len(choices)):
        doubled |= main_parts(parts) if choices[place].parts == NAMED_PARTS else choices[place].parts
    return doubled or main_parts(parts)


@entry
def try_choices(
    rules: Rules, brains: Array, setting: Setting, choices: Array, situations: Array, scratch: Scratch, outcomes: Array
) -> None:
    """Fill a row of `outcomes` for each situation. One that was found under other rules may never be reached."""
    walk, trial = local(Walk), scratch.trials[0, 0]
    walk.deal = NONE
    for row in range(len(situations)):
        situation = situations[row]
        if walk.deal != situation.deal:
            begin_walk(rules, brains, setting, situation.deal, walk)
        while walk.step < situation.step and walk_on(rules, brains, setting, walk):
            pass
        board = walk.table.board
        is_reached = walk.step == situation.step and board.turn == situation.seat
        for place in range(len(choices)):
            choice, outcome = choices[place], outcomes[row, place]
            clear(outcome)
            is_open = is_reached and is_legal(rules, board, walk.table.seats[board.turn], choice)
            outcome.is_legal = is_open or choice.move == NONE
            if outcome.is_legal:
                _try_choice(rules, brains, setting, walk, choice, scratch, outcome)
                outcome.points = trial.scores[situation.seat]
                if outcome.stood:
                    asked = _parts_in_question(choices, rules.contracts[trial.contract].parts)
                    outcome.made, outcome.main_made = trial.made, trial.made_parts & asked == asked
