"""Replay people's deals with club bots: once in the people's contract, and once bidding for themselves."""

from typing import Annotated

import numpy as np

from ulti_core.bots.network.model import brains_for
from ulti_core.bots.table import Kind, Players, play_for_score, seat_all
from ulti_core.kernel.auction import trump_choices
from ulti_core.kernel.codes import NONE, Phase
from ulti_core.kernel.jit import Array, Floats, Struct, compiled, entry
from ulti_core.kernel.judging import main_parts
from ulti_core.kernel.logs import Logs
from ulti_core.kernel.native import local
from ulti_core.kernel.payment import Payment
from ulti_core.kernel.replay import Finding, replay_bidding
from ulti_core.kernel.state import Rules, Table
from ulti_core.kernel.turns import begin_play, start
from ulti_core.rules import RuleSet

_REPLAYS = 4  # the bots mix their close calls, so each deal is played a few times


class Opinion(Struct):
    """Means over the replays, with points by seat."""

    made: float  # how often the parts that name the people's contract are made
    points: Annotated[Floats, float, 3]  # in that contract
    points_if_rebid: Annotated[Floats, float, 3]  # NaN unless the cards are known as they were dealt
    declarers_points_if_rebid: float  # those of whichever bot then declares


@compiled
def _go_to_first_lead(rules: Rules, logs: Logs, row: int, table: Table) -> bool:
    """Replay a log's auction up to the play, or the naming of trumps. Returns whether there is a contract to play."""
    board = table.board
    if replay_bidding(rules, logs, row, table, local(Finding)) or board.declarer == NONE:
        return False
    if board.talon_from != NONE:
        table.seats[board.talon_from].discarded = table.talon
    if board.trump == NONE and trump_choices(rules, board.contract):  # it was conceded first
        board.turn, board.phase = board.declarer, Phase.TRUMP
        return not rules.one_round
    begin_play(rules, table)
    return True


@entry
def _replay_by_bots(rules: Rules, brains: Array, logs: Logs, opinions: Array) -> None:
    table, players, score = local(Table), local(Players), local(Payment)
    for row in range(len(opinions)):
        opinion, dealt = opinions[row], logs.heads[row].dealt
        for replay in range(_REPLAYS):
            if not _go_to_first_lead(rules, logs, row, table):
                opinion.made = np.nan
                break
            luck, named = table.seats[0].hand, main_parts(rules.contracts[table.board.contract].parts)
            seat_all(players, Kind.CLUB, luck, replay)
            play_for_score(rules, brains, table, players, score)
            opinion.made += (score.made_parts & named == named) / _REPLAYS
            for seat in range(3):
                opinion.points[seat] += score.seats[seat] / _REPLAYS
            if dealt[0]:
                start(rules, table, (dealt[0], dealt[1], dealt[2]))
                seat_all(players, Kind.CLUB, luck, replay)
                play_for_score(rules, brains, table, players, score)
            for seat in range(3):
                opinion.points_if_rebid[seat] += score.seats[seat] / _REPLAYS if dealt[0] else np.nan
            declarers = score.seats[table.board.declarer] if table.board.declarer != NONE else 0
            opinion.declarers_points_if_rebid += declarers / _REPLAYS if dealt[0] else np.nan


def second_opinions(rules: RuleSet, logs: Logs) -> Array:
    """An `Opinion` for each log. Its `made` is NaN where there is no contract to play."""
    opinions = np.zeros(len(logs.heads), Opinion.dtype)
    _replay_by_bots(rules.kernel, brains_for(rules), logs, opinions)
    return opinions
