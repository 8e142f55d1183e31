"""Go on from a position action by action, for what a trial does not record."""

from collections import Counter

import numpy as np

from ulti_core.bots.network.model import brains_for
from ulti_core.bots.options.bench import Option
from ulti_core.bots.options.menu import PASS
from ulti_core.bots.table import TO_THE_END, Kind, Players, advance, seat_players
from ulti_core.game.position import Position
from ulti_core.kernel import live
from ulti_core.kernel.codes import NONE, Move, Part, Phase
from ulti_core.kernel.jit import Array
from ulti_core.kernel.needs import known_talon
from ulti_core.kernel.payment import Score
from ulti_core.kernel.state import Table
from ulti_core.kernel.turns import action
from ulti_core.rules.contracts import PART_NAMES

_REPLAYS, _MATTERS = 400, 0.1  # deals; and the least chance that is told


def table_at(position: Position) -> Table:
    """With only the cards that the seat knows of: its own, and the talon if it put that down."""
    table = Table.new()
    table.board, table.talon = position.board, int(known_talon(position.board, position.seat))
    for number in range(3):
        table.seats[number].number = number
    np.asarray(table.seats)[position.seat.number] = position.seat
    return table


def silent_chances(position: Position, option: Option, worlds: Array) -> dict[str, float]:
    """How often the seat earns each silent bonus that matters, in these worlds, where the others let its bid stand."""
    rules, brains, me = position.rules.kernel, brains_for(position.rules), position.seat.number
    start, players, score, kinds = table_at(position), Players.new(), Score.new(), np.full(3, Kind.CLUB, np.int8)
    worlds, earned = worlds[:: max(len(worlds) // _REPLAYS, 1)], Counter[int]()
    naming = NONE if option.trump == NONE else action(Move.NAME_TRUMP, option.trump)
    tables: Array = np.full(len(worlds), start, Table.dtype)
    tables["talon"], tables["first_hands"] = worlds["talon"], worlds["hands"] | position.board.spent
    tables["seats"]["hand"], tables["seats"]["discarded"] = worlds["hands"], worlds["discarded"]
    for table, luck in zip(tables, worlds["luck"].tolist(), strict=True):
        seat_players(players, kinds, luck, 0)
        for each in option.actions:
            live.try_action(rules, table, each)
        while (phase := table["board"]["phase"]) < Phase.SPEAK:
            planned = {Phase.CALL: PASS, Phase.TRUMP: naming}.get(phase, NONE)
            if planned == NONE or live.try_action(rules, table, planned):
                advance(rules, brains, table, players, 1)
        players.seats[me].mind.plays_on = True
        advance(rules, brains, table, players, TO_THE_END)
        live.fill_score(rules, table, score)
        items = np.asarray(score.items)[: score.item_count][["part", "silent", "made", "by_defence"]].tolist()
        earned.update(part for part, silent, made, by_defence in items if silent and made and not by_defence)
    chances = {PART_NAMES[Part(part)]: times / len(worlds) for part, times in earned.most_common()}
    return {name: chance for name, chance in chances.items() if chance >= _MATTERS}
