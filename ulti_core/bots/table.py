"""Seat the quick bots and let them play."""

from collections.abc import Sequence
from typing import Annotated

from ulti_core.bots import random
from ulti_core.bots.club import player as club
from ulti_core.bots.club.bidding import Mind
from ulti_core.kernel.codes import Move, Phase
from ulti_core.kernel.dice import Dice, seed_dice
from ulti_core.kernel.jit import Array, Code, Struct, compiled, entry, inlined
from ulti_core.kernel.live import hands_of
from ulti_core.kernel.logs import Ledger, write_deal
from ulti_core.kernel.native import local
from ulti_core.kernel.payment import Score, score_deal
from ulti_core.kernel.state import Rules, Table
from ulti_core.kernel.turns import apply_action, play_on, split_action, start


class Kind(Code):
    RANDOM = 0
    CLUB = 1
    # The quick table waits for these.
    SEARCH = 2
    OUTSIDER = 3


class Player(Struct):
    kind: int
    brain: int  # which of the brains at hand it uses
    dice: Dice
    mind: Mind


class Players(Struct):
    seats: Annotated[Sequence[Player], Player, 3]


@inlined
def seat_player(player: Player, kind: int, seed: int, number: int, seat: int) -> None:
    player.kind, player.brain, player.mind.whim.is_set, player.mind.planned_hand = kind, 0, False, 0
    seed_dice(player.dice, seed, number, seat)


@inlined
def seat_club(players: Players) -> None:
    for seat in range(3):
        seat_player(players.seats[seat], Kind.CLUB, 0, 0, seat)


@inlined
def quick_decision(rules: Rules, brains: Array, table: Table, player: Player) -> int:
    """This is where a bot gets its view: the board and its own seat."""
    board, seat = table.board, table.seats[table.board.turn]
    if player.kind == Kind.RANDOM:
        return random.decide(rules, board, seat, player.dice)
    return club.decide(rules, brains[player.brain], board, seat, player.mind)


@compiled
def play_on_quickly(rules: Rules, brains: Array, table: Table, players: Players, actions: int) -> None:
    """Play until the deal is over, a slower player is to act, or this many actions have been taken."""
    board = table.board
    while actions and board.phase != Phase.OVER and players.seats[board.turn].kind < Kind.SEARCH:
        chosen = quick_decision(rules, brains, table, players.seats[board.turn])
        move, card = split_action(chosen)
        if move == Move.PLAY:
            play_on(rules, table, card)
        else:
            apply_action(rules, table, chosen)
        actions -= 1


TO_THE_END = -1


@compiled
def play_for_score(rules: Rules, brains: Array, table: Table, players: Players, score: Score) -> None:
    play_on_quickly(rules, brains, table, players, TO_THE_END)
    score_deal(rules, table, score)


@entry
def play_deals(rules: Rules, brains: Array, seed: int, numbers: Array, kinds: Array, ledger: Ledger) -> None:
    """Play the deals with these numbers. `kinds` has a row of three quick bots for each."""
    table, players, score = local(Table), local(Players), local(Score)
    for row, number in enumerate(numbers):
        start(rules, table, hands_of(rules, seed, number))
        for seat in range(3):
            seat_player(players.seats[seat], kinds[row, seat], seed, number, seat)
        play_for_score(rules, brains, table, players, score)
        write_deal(rules, table, score, ledger, row)


@entry
def seat_players(players: Players, kinds: Array, seed: int, number: int) -> None:
    for seat in range(3):
        seat_player(players.seats[seat], kinds[seat], seed, number, seat)


@entry
def advance(rules: Rules, brains: Array, table: Table, players: Players, actions: int) -> None:
    play_on_quickly(rules, brains, table, players, actions)
