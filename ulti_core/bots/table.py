"""Seat the compiled bots and let them play."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ulti_core.bots import amateur, random
from ulti_core.bots.club import player as club
from ulti_core.bots.club.appraisal import Prospect, worth_of_standing
from ulti_core.bots.club.cardplay import CardScores
from ulti_core.bots.club.mixing import key_of
from ulti_core.bots.club.player import Mind
from ulti_core.bots.network.brain import Brain
from ulti_core.kernel.auction import declarer_exchanges_last
from ulti_core.kernel.codes import NONE, Move, Phase
from ulti_core.kernel.dice import Dice, seed_dice, stirred
from ulti_core.kernel.jit import Array, Code, Struct, compiled, entry, inlined
from ulti_core.kernel.live import hands_of
from ulti_core.kernel.logs import DealColumns, write_deal
from ulti_core.kernel.native import call_at, clear, local
from ulti_core.kernel.needs import impossible_parts
from ulti_core.kernel.payment import Payment, score_deal
from ulti_core.kernel.state import Board, Rules, Seat, Table
from ulti_core.kernel.turns import apply_action, play_on, split_action, start


class Kind(Code):
    RANDOM = 0
    BEGINNER = 1
    CASUAL = 2
    REGULAR = 3
    CLUB = 4
    EXPERT = 5
    # These two act from Python: the compiled loop returns when it is their turn.
    SEARCH = 6
    OUTSIDER = 7


# Indexed by `Kind`. Against two `club` bots, the three amateurs lose about 8, 4 and 2 points a deal.
_SLOPPINESS = np.array([0.0, 1.14, 0.65, 0.52, 0.0, 0.0, 0.0, 0.0])


class Player(Struct):
    kind: int
    brain: int  # its index in the array of brains
    dice: Dice
    mind: Mind


class Players(Struct):
    seats: Annotated[Sequence[Player], Player, 3]


@inlined
def seat_player(player: Player, kind: int, seed: int, number: int, seat: int) -> None:
    player.kind, player.brain, mind = kind, 0, player.mind
    mind.seed, mind.plays_on, mind.planned_discard = stirred(seed, number), False, 0
    mind.sloppiness = _SLOPPINESS[kind]
    seed_dice(player.dice, seed, number, seat)


@inlined
def seat_all(players: Players, kind: int, seed: int, number: int) -> None:
    for seat in range(3):
        seat_player(players.seats[seat], kind, seed, number, seat)


@compiled
def _ask_expert(rules: Rules, brains: Array, board: Board, seat: Seat, seed: int) -> int:
    """Get the expert's action by calling its address. Its trials use this table, so it cannot be compiled in."""
    assert brains[0].expert
    bonuses = local(CardScores)
    clear(bonuses)
    return call_at(brains[0].expert, (rules, brains, board, seat, Kind.EXPERT, seed, bonuses))


@inlined
def quick_decision(rules: Rules, brains: Array, board: Board, seat: Seat, player: Player) -> int:
    if player.kind == Kind.RANDOM:
        return random.decide(rules, board, seat, player.dice)
    if player.kind == Kind.EXPERT:
        return _ask_expert(rules, brains, board, seat, player.mind.seed)
    brain, mind = brains[player.brain], player.mind
    chosen = club.decide(rules, brain, board, seat, mind)
    return amateur.spoil(rules, brain, board, seat, mind, chosen) if mind.sloppiness else chosen


@compiled
def play_on_quickly(rules: Rules, brains: Array, table: Table, players: Players, actions: int) -> int:
    """Play until the deal ends, a Python-side player is to act, or `actions` run out. Returns the actions left."""
    board = table.board
    while actions and board.phase != Phase.OVER and players.seats[board.turn].kind < Kind.SEARCH:
        # This is where a bot gets its view: the board and its own seat.
        chosen = quick_decision(rules, brains, board, table.seats[board.turn], players.seats[board.turn])
        move, card = split_action(chosen)
        if move == Move.PLAY:
            play_on(rules, table, card)
        else:
            apply_action(rules, table, chosen)
        actions -= 1
    return actions


TO_THE_END = -1


@compiled
def play_for_score(rules: Rules, brains: Array, table: Table, players: Players, score: Payment) -> None:
    play_on_quickly(rules, brains, table, players, TO_THE_END)
    score_deal(rules, table, score)


@compiled
def way_out_of(rules: Rules, brain: Brain, table: Table, kind: int) -> int:
    """1 if the declarer's bid was a way out, 0 if it was meant, and NONE if we cannot say for a bot of this kind.

    It did not if its own cards rule out a part, or if it had to bid and expected to lose by its best bid.
    """
    board = table.board
    if board.declarer == NONE or kind < Kind.CLUB or kind == Kind.OUTSIDER:
        return NONE
    hand, call = table.first_hands[board.declarer], board.calls - board.passes - 1
    talon = table.talon if board.talon_from == board.declarer else 0
    prospect = Prospect(hand, board.trump, talon, declarer_exchanges_last(rules, board))
    # One who takes the talon after the auction is judged on the dealt cards, or only lucky gambles would be meant.
    held, put_down = (table.dealt[board.declarer], 0) if prospect.will_exchange else (hand, talon)
    if rules.contracts[board.contract].parts & impossible_parts(held, board.trump, put_down):
        return 1
    if rules.one_round or not board.call_took_talon[call] or (call == 0 and rules.opener_may_pass):
        return 0
    return int(worth_of_standing(rules, brain, board, prospect) < 0)


@entry
def judge_way_out(rules: Rules, brains: Array, table: Table, kind: int) -> int:
    return way_out_of(rules, brains[0], table, kind)


@entry
def play_deals(rules: Rules, brains: Array, seed: int, numbers: Array, kinds: Array, scored: DealColumns) -> None:
    """Play the deals with these numbers into `scored`. `kinds` has a row of three compiled bots for each deal."""
    table, players, score = local(Table), local(Players), local(Payment)
    for row, number in enumerate(numbers):
        start(rules, table, hands_of(rules, seed, number))
        for seat in range(3):
            seat_player(players.seats[seat], kinds[row, seat], seed, number, seat)
        play_for_score(rules, brains, table, players, score)
        write_deal(rules, table, score, scored, row)
        scored.results[row].way_out = way_out_of(rules, brains[0], table, kinds[row, max(table.board.declarer, 0)])


@entry
def quick_action(rules: Rules, brains: Array, board: Board, seat: Seat, kind: int, seed: int) -> int:
    """A compiled bot's next action, which depends only on the seed and this view."""
    player = local(Player)
    seat_player(player, kind, seed, 0, 0)
    seed_dice(player.dice, key_of(seed, board, seat.hand), board.kontras << 8 | board.phase, 0)
    player.mind.seed = seed
    return quick_decision(rules, brains, board, seat, player)


@entry
def seat_players(players: Players, kinds: Array, seed: int, number: int) -> None:
    for seat in range(3):
        seat_player(players.seats[seat], kinds[seat], seed, number, seat)


@entry
def advance(rules: Rules, brains: Array, table: Table, players: Players, actions: int) -> int:
    return play_on_quickly(rules, brains, table, players, actions)
