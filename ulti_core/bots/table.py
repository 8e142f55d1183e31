"""Seat the bots and let them play."""

from collections.abc import Sequence
from typing import Annotated

from ulti_core.bots import first_club, random
from ulti_core.kernel.codes import Move, Phase
from ulti_core.kernel.dice import Dice, seed_dice
from ulti_core.kernel.jit import Array, Code, Struct, compiled, entry
from ulti_core.kernel.native import local
from ulti_core.kernel.live import hands_of
from ulti_core.kernel.logs import Ledger, write_deal
from ulti_core.kernel.payment import Score, score_deal
from ulti_core.kernel.state import Rules, Table
from ulti_core.kernel.turns import apply_action, play_on, split_action, start


class Kind(Code):
    RANDOM = 0
    CLUB = 1


class Player(Struct):
    kind: int
    dice: Dice


class Players(Struct):
    seats: Annotated[Sequence[Player], Player, 3]


@compiled
def play_out(rules: Rules, table: Table, players: Players) -> None:
    board = table.board
    while board.phase != Phase.OVER:
        player, seat = players.seats[board.turn], table.seats[board.turn]
        if player.kind == Kind.RANDOM:
            chosen = random.decide(rules, board, seat, player.dice)
        else:
            chosen = first_club.decide(rules, board, seat)
        move, card = split_action(chosen)
        if move == Move.PLAY:
            play_on(rules, table, card)
        else:
            apply_action(rules, table, chosen)


@entry
def play_deals(rules: Rules, seed: int, numbers: Array, kinds: Array, ledger: Ledger) -> None:
    """Play the deals with these numbers. `kinds` has a row of three bots for each."""
    table, players, score = local(Table), local(Players), local(Score)
    for row, number in enumerate(numbers):
        start(rules, table, hands_of(rules, seed, number))
        for seat in range(3):
            players.seats[seat].kind = kinds[row, seat]
            seed_dice(players.seats[seat].dice, seed, number, seat)
        play_out(rules, table, players)
        score_deal(rules, table, score)
        write_deal(rules, table, score, ledger, row)
