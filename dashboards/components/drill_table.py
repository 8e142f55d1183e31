"""One drill at a time: its position, the learner's answer, and why."""

import random
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

import streamlit as st
from babel.dates import format_timedelta

from dashboards.components import cards, options, turn
from dashboards.components.clicks import Click, Clickable, button
from dashboards.components.example import both_ways, seat_names
from dashboards.components.felt import felt, playing_area
from dashboards.components.markup import Markup, fold, joined, row, sentence, tag
from dashboards.components.text import notice
from dashboards.components.visitor import heavy_work
from dashboards.components.words import say
from pipelines.figures.words import term
from pipelines.lake.folder import DataFolder
from pipelines.practice import drills
from pipelines.practice.drills import Drill
from ulti_core.analysis.coach.puzzles import Solution, solve
from ulti_core.game.view import View
from ulti_core.text.languages import language


class Attempt(NamedTuple):
    asked: tuple[str, ...] = ()  # the learner's name and the filters that the drill was picked for
    drill: Drill | None = None
    answers_before: int = 0
    chosen: int | None = None  # a place among the solution's options
    has_counted: bool = False

    @property
    def moment(self) -> str:
        return f"{self.drill and self.drill.id} {self.answers_before} {self.chosen}"


@st.cache_resource(max_entries=64, show_spinner=False, hash_funcs={Drill: lambda drill: drill.id})
def solution_of(drill: Drill) -> Solution:
    with heavy_work():
        return solve(drill.rules, drill.puzzle)


class DrillTable:
    def __init__(self, folder: DataFolder, asked: tuple[str, ...], pick: Callable[[], Drill | None]) -> None:
        """`asked` is the learner's name, then the filters. When it changes, `pick` is called for another drill."""
        self._folder, self._name, self._asked, self._pick = folder, asked[0], asked, pick
        self._clickable = Clickable("drill", Attempt(), checks_moments=True)
        self._clickable.take_clicks(self._apply)
        if self._clickable.state.asked != asked or not self._clickable.state.drill:
            self._clickable.set(self._next())
        self._attempt = self._clickable.state

    def _next(self) -> Attempt:
        return Attempt(self._asked, self._pick(), drills.learner(self._folder, self._name).answers)

    def _apply(self, attempt: Attempt, click: Click) -> Attempt:
        if click.moment != attempt.moment or attempt.asked != self._asked or not attempt.drill:
            return attempt
        if click.verb == "next":
            return self._next()
        solution = solution_of(attempt.drill)
        named = [
            each.actions[0] if solution.view.phase == "play" else str(place)
            for place, each in enumerate(solution.options)
        ]
        if click.argument not in named or attempt.chosen is not None:
            return attempt
        chosen = named.index(click.argument)
        is_right = solution.is_right(solution.options[chosen])
        has_counted = drills.answer(self._folder, self._name, attempt.drill, is_right, attempt.answers_before)
        return attempt._replace(chosen=chosen, has_counted=has_counted)

    def draw(self, if_none: str) -> None:
        if (drill := self._attempt.drill) is None:
            notice(if_none)
            return
        solution, chosen = solution_of(drill), self._attempt.chosen
        view = solution.view
        names = seat_names(view)
        is_tapped = chosen is None and view.phase == "play"
        table = felt(
            view, names, own_card=(lambda card: turn.own_card(view, (), (), card)) if is_tapped else cards.card
        )
        about = say("drills.about", theme=say(f"themes.{drill.theme}"), rules=view.rules.name)
        about += "" if drill.theme == drills.OWN else " · " + say("drills.its_rating", rating=drill.rating)
        asked = self._question(drill, solution) if chosen is None else self._outcome(drill, solution, chosen)
        side = joined([asked, _so_far(view, names), tag("p", about, kind="note")])
        self._clickable.draw(playing_area(table, side, [], []), self._attempt.moment)

    def _question(self, drill: Drill, solution: Solution) -> Markup:
        view, offered = solution.view, list(enumerate(solution.options))
        if view.phase == "play":
            return turn.question(view)
        random.Random(f"{drill.id} {self._attempt.answers_before}").shuffle(offered)
        chips = (button(options.label(each, view, with_trump=True), f"choose {place}") for place, each in offered)
        return joined([tag("p", say("drills.which"), kind="ask"), row(*chips)])

    def _outcome(self, drill: Drill, solution: Solution, chosen: int) -> Markup:
        view, best, own = solution.view, solution.options[0], solution.options[chosen]
        is_right, label = solution.is_right(own), options.label(best, view, with_trump=True)
        said: list[str] = [
            sentence("drills.right" if is_right else "drills.wrong", best=label, points=options.gain(own.ev - best.ev))
        ]
        whose, about = ("best", best) if is_right or own.is_own else ("yours", own)
        said.append(say(f"drills.with_{whose}", why=options.reasons(about)))
        if not self._attempt.has_counted:
            said.append(say("drills.not_counted"))
        elif due := drills.learner(self._folder, self._name).coming_back.get(drill.id):
            wait = format_timedelta(
                due - datetime.now(UTC), granularity="minute", add_direction=True, locale=language()
            )
            said.append(say("drills.comes_back", when=wait))
        verdict = tag("div", *(tag("p", each) for each in said), kind="verdict" if is_right else "verdict wrong")
        marked = [replace(each, is_own=each is own) for each in solution.options]
        everything = fold(say("practice.options"), options.ranking(marked, view, "options.chosen"))
        return joined(
            [verdict, row(button(say("drills.next"), "next", "chip main")), both_ways(marked, view), everything]
        )


def _so_far(view: View, names: list[str]) -> Markup:
    """The markup of the deal so far: the calls, the seat's own discard, and the finished tricks."""
    calls = [f"{names[seat]}: {term(bid or 'pass')}" for seat, bid in view.auction]
    parts = [tag("p", ", ".join(calls), kind="note")] if calls else []
    if view.talons and (discard := view.talons[-1][1]):
        parts.append(row(say("felt.put_down"), cards.inline(discard)))
    tricks = (view.plays[start : start + 3] for start in range(0, len(view.plays) - len(view.trick), 3))
    rows = [row(cards.inline([card for _, card in each]), say("example.led", who=names[each[0][0]])) for each in tricks]
    return joined([*parts, fold(say("drills.tricks"), *rows, is_open=True)])
