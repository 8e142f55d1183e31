"""Play options out from a position to get what a `Trial` does not record, such as the cards played."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ulti_core.bots.options.bench import Bench, Option
from ulti_core.bots.options.sampling import World
from ulti_core.game.cards import spell
from ulti_core.game.position import Position
from ulti_core.game.view import view_of
from ulti_core.kernel import live
from ulti_core.kernel.needs import known_talon
from ulti_core.kernel.payment import Payment
from ulti_core.kernel.state import Table


@dataclass(frozen=True)
class Way:
    """How a deal ends after one option."""

    contract: str | None
    trump: str | None
    declarer: int | None
    plays: tuple[tuple[int, str], ...]  # by seat and card, from the start of the present trick
    points: int


@dataclass(frozen=True)
class Example:
    """One of the sampled deals, played after the better option and after the other."""

    hands: tuple[str, ...]  # by seat, at the decision
    talon: str
    better: Way
    other: Way


def table_at(position: Position) -> Table:
    """A table with only the cards that the seat knows of: its own, and the talon if it put that down."""
    table = Table.new()
    table.board, table.talon = position.board, int(known_talon(position.board, position.seat))
    for number in range(3):
        table.seats[number].number = number
    np.asarray(table.seats)[position.seat.number] = position.seat
    return table


def play_both_ways(bench: Bench, options: Sequence[Option], world: World) -> Example:
    rules, board, seat = bench.position

    def way(option: Option) -> Way:
        table, score = bench.finish(option, world), Payment.new()
        live.fill_score(rules.kernel, table, score)
        end = view_of(Position.at(rules, table, seat.number))
        plays = end.plays[board.plays // 3 * 3 :]
        return Way(end.contract, end.trump, end.declarer, tuple(plays), int(score.seats[seat.number]))

    first, second = map(way, options)
    return Example(tuple(spell(int(hand)) for hand in world["hands"]), spell(int(world["talon"])), first, second)  # type: ignore[index]
