"""Bots playing deals among themselves."""

from dataclasses import dataclass

import numpy as np

from ulti_core.bots.network.model import brains_for
from ulti_core.bots.seating import Bot, Seating, brains_at, find_bot
from ulti_core.bots.table import Kind, judge_way_out, play_deals
from ulti_core.errors import UltiError
from ulti_core.game.game import Game
from ulti_core.game.logs import new_deal_columns
from ulti_core.kernel.jit import Array
from ulti_core.kernel.logs import DealColumns
from ulti_core.rules import RuleSet
from ulti_core.text.languages import tell


@dataclass(frozen=True)
class Lineup:
    """The bots at a table. In matches the deal moves round the table; otherwise each bot keeps its seat."""

    bots: tuple[Bot, ...]
    match_length: int = 0  # 0 for no matches

    @classmethod
    def of(cls, names: str, players: int | None = None, match_length: int = 0) -> "Lineup":
        """Build a lineup from one bot name for everybody, or from a name for each player, separated by commas."""
        bots = tuple(map(find_bot, names.split(",")))
        players = players or max(3, len(bots))
        if players not in (3, 4) or len(bots) not in (1, players):
            raise UltiError(tell("lineup.count"))
        return cls(bots * (players // len(bots)), match_length or (12 if players == 4 else 0))

    @property
    def population(self) -> str:
        if len(set(self.bots)) == 1:
            return self.bots[0].label
        return ", ".join(bot.label for bot in self.bots) + (", rotating" if self.match_length else "")

    @property
    def names(self) -> list[str]:
        return [f"{bot.name} {number}" for number, bot in enumerate(self.bots, 1)]

    def seating(self, numbers: Array) -> Array:
        """For each deal, the players in seats 0 to 2, and then the dealer who sits out, if any."""
        size = len(self.bots)
        rotations = ((np.arange(size)[:, None] + np.arange(size)) % size).astype(np.int8)
        return np.take(rotations, numbers % self.match_length % size if self.match_length else 0 * numbers, axis=0)


def play(
    rules: RuleSet, lineup: Lineup, seed: int, start: int, stop: int, scored: DealColumns | None = None
) -> DealColumns:
    """Play the deals numbered from `start` up to `stop`. Each depends on the seed and its number alone."""
    numbers = np.arange(start, stop)
    kinds = np.take(np.array([bot.kind for bot in lineup.bots], np.int8), lineup.seating(numbers))
    return play_seated(rules, seed, numbers, kinds, scored)


def play_seated(
    rules: RuleSet, seed: int, numbers: Array, kinds: Array, scored: DealColumns | None = None
) -> DealColumns:
    """Play the deals with these numbers, and return their results. `kinds` has a row of three bots for each."""
    scored = new_deal_columns(rules, len(numbers)) if scored is None else scored
    if not (kinds == Kind.SEARCH).any():
        play_deals(rules.kernel, brains_at(rules, kinds), seed, numbers, kinds, scored)
        return scored
    for row, number in enumerate(numbers.tolist()):
        game = Game(rules, seed=seed, number=number)
        Seating(rules, kinds[row, :3].tolist(), seed, number).play(game.table)
        game.write_to(scored, row)
        declarer = int(kinds[row, max(game.table.board.declarer, 0)])
        scored.results["way_out"][row] = judge_way_out(rules.kernel, brains_for(rules), game.table, declarer)
    return scored
