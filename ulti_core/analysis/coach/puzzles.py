"""Decisions that are worth drilling: one option is clearly best, and somebody has missed it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ulti_core.analysis.coach.answers import Advice
from ulti_core.analysis.coach.fields import write_position
from ulti_core.analysis.coach.judging import Decision, judge, judge_deal
from ulti_core.analysis.coach.reading import read_position
from ulti_core.bots.seating import bot
from ulti_core.errors import UltiError
from ulti_core.game.actions import from_number, to_number
from ulti_core.game.game import Game
from ulti_core.game.retracing import Turn, turns
from ulti_core.game.view import View, view_of
from ulti_core.kernel.codes import NONE, Part
from ulti_core.rules import RuleSet

THEMES = ("bid", "discard", "talon", "kontra", "lead", "endgame", "betli")
EFFORT = 1200
CLEARLY = 1.0  # points, beyond both margins, by which a wrong answer is behind
_AS_GOOD = 0.5  # points
_WEAKER_BOTS = ("casual", "beginner", "casual")
_ENDGAME_FROM = 15  # cards played
_MOST_CHOICES, _FIRST_LOOK = 4, 300


class Puzzle(NamedTuple):
    """A position, and what somebody did there. Its answer is always worked out afresh."""

    position: dict[str, Any]  # as `read_position` takes it
    lure: str
    following: str | None = None  # the bid that went with a discard


class Solution(NamedTuple):
    view: View
    options: list[Advice]  # to choose from, best first

    def is_right(self, option: Advice) -> bool:
        return self.options[0].ev - option.ev < _AS_GOOD or option.rank <= self.options[0].rank

    @property
    def has_one_answer(self) -> bool:
        """Whether the best option is no feint and all others are clearly worse. Equal cards count as one option."""
        best = self.options[0]
        wrong = [each for each in self.options if each.ev != best.ev]
        return bool(wrong) and not best.is_feint and all(_is_clearly_behind(each, best) for each in wrong)


def _is_clearly_behind(option: Advice, best: Advice) -> bool:
    return option.ev_high + CLEARLY < best.ev_low


def puzzle_at(rules: RuleSet, played: list[Turn], move: int) -> Puzzle:
    lure, *rest = (str(from_number(rules, turn.action)) for turn in played[move : move + 2])
    return Puzzle(write_position(view_of(played[move].position)), lure, rest[0] if rest and "discard" in lure else None)


def solve(rules: RuleSet, puzzle: Puzzle, effort: int = EFFORT) -> Solution:
    """Work out the options to offer: every card in play; otherwise the best and a few that are clearly worse."""
    view = read_position(puzzle.position, rules)
    following = to_number(rules, puzzle.following) if puzzle.following else NONE
    decision = judge(Turn(view.position, to_number(rules, puzzle.lure), 0, True), 0, effort, True, following)
    best, *others = sorted(decision.options, key=lambda each: each is not decision.better)
    if view.phase == "play":
        best, *others = (each for each in (best, *others) if each.action == "play")
    else:
        worse = {frozenset(each.actions): each for each in others if _is_clearly_behind(each, best)}
        worse.pop(frozenset(best.actions), None)
        others = sorted(worse.values(), key=lambda each: not each.is_own)[: _MOST_CHOICES - 1]
    return Solution(view, [best, *sorted(others, key=lambda each: -each.ev)])


def theme_of(view: View, lure: str) -> str | None:
    """The decision's theme, one of `THEMES`. None for a card before the endgame that is no lead, except in betli."""
    if view.phase in ("call", "discard"):
        return "discard" if view.phase == "discard" else "bid" if lure.startswith("bid") else "talon"
    if view.phase != "play":
        return "kontra" if view.phase == "speak" else "bid"
    if view.position.board.parts >> Part.BETLI & 1:
        return "betli"
    return "endgame" if len(view.plays) >= _ENDGAME_FROM else None if view.trick else "lead"


def find_puzzles(rules: RuleSet, seed: int, number: int, themes: frozenset[str]) -> list[tuple[str, Puzzle]]:
    """Play one deal among weaker bots, and return at most one puzzle from it for each of these themes."""
    game, players = Game(rules, seed=seed, number=number), [bot(name, seed) for name in _WEAKER_BOTS]
    while not game.is_over:
        game.apply(players[game.turn or 0](game.view()))
    played, found = turns(rules, game.log()), dict[str, Puzzle]()
    for decision in _dear_mistakes(judge_deal(rules, game.log(), _FIRST_LOOK, with_options=False, cores=1)):
        theme = theme_of(view_of(played[decision.move].position), decision.chosen)
        if theme in themes - found.keys() and _is_fit(rules, puzzle := puzzle_at(rules, played, decision.move)):
            found[theme] = puzzle
    return list(found.items())


def _dear_mistakes(decisions: list[Decision]) -> Iterator[Decision]:
    """The decisions that clearly lost points, except those about conceding, which teach little."""
    return (each for each in decisions if each.loss_low > CLEARLY and each.decision != "concede")


def _is_fit(rules: RuleSet, puzzle: Puzzle) -> bool:
    try:
        solution = solve(rules, puzzle)
    except UltiError:  # a position that cannot be written down whole
        return False
    return solution.has_one_answer and any(each.is_own and not solution.is_right(each) for each in solution.options)
