"""A deal's review: each decision as its player saw it, and hindsight apart."""

from collections.abc import Callable, Sequence

import streamlit as st

from dashboards.components import cards, moves, options
from dashboards.components.charts import draw_chart
from dashboards.components.example import both_ways
from dashboards.components.markup import Markup, fold, joined, sentence, tag
from dashboards.components.tables import draw_rows
from dashboards.components.text import note, section
from dashboards.components.visitor import heavy_work
from dashboards.components.words import say
from pipelines.figures.plots import COLOURS, Plot, measure_axis, plain
from pipelines.figures.words import term
from ulti_core.analysis.coach.judging import Decision
from ulti_core.analysis.coach.review import Losses, Review, review
from ulti_core.game.logs import Log, calls_in
from ulti_core.game.retracing import turns
from ulti_core.game.view import View, view_of
from ulti_core.rules import RuleSet
from ulti_core.text.languages import number, spoken

StepLink = Callable[[int], str]


@st.cache_resource(max_entries=64, show_spinner=False, hash_funcs={RuleSet: hash})
def _review(rules: RuleSet, log: Log) -> tuple[Review, list[View]]:
    with heavy_work():
        return review((rules, log)), [view_of(turn.position) for turn in turns(rules, log)]


class Reviewed:
    def __init__(self, rules: RuleSet, log: Log, names: Sequence[str], link: StepLink | None) -> None:
        with st.spinner(say("common.working")):
            self._review, self._views = _review(rules, log)
        self._names, self._link, self._calls = names, link, len(calls_in(log))

    @property
    def losses(self) -> Losses:
        return Losses(self._review.decisions, self._review.luck)

    def draw_step(self, step: int) -> None:
        """Draw the decisions made at this step, each with its options."""
        decisions = [each for each in self._review.decisions if each.step == step]
        shown = max(decisions, key=lambda each: each.loss * each.is_mistake, default=None)
        heading = tag("p", say("review.next"), kind="note") if decisions else ""
        st.html(tag("div", heading, *(self._fold(each, each is shown) for each in decisions), kind="decisions next"))

    def draw_decisions(self, seats: Sequence[int] = range(3), first_move: int = 0) -> None:
        section("review.title")
        decisions = [each for each in self._review.decisions if each.seat in seats and each.move >= first_move]
        mistakes = sorted((each for each in decisions if each.is_mistake), key=lambda each: -each.loss)
        summaries = (tag("p", self._summary(seat, decisions)) for seat in seats)
        listed = (self._fold(each, False, self._link) for each in mistakes)
        everything = fold(say("review.all"), *(self._fold(each, False, self._link) for each in decisions))
        st.html(tag("div", *summaries, *listed, everything, kind="decisions review"))

    def _summary(self, seat: int, decisions: Sequence[Decision]) -> str:
        own = [each for each in decisions if each.seat == seat]
        losses = [each.loss for each in own if each.is_mistake]
        figures = {"decisions": len(own), "mistakes": len(losses), "loss": number(sum(losses), ".1f")}
        text = say("review.summary" if losses else "review.flawless", who=self._names[seat], **figures)
        text += " " + say("review.in_all", loss=number(sum(each.unbiased_loss for each in own), "z.1f"))
        luck = self._review.luck
        return f"{text} {say('review.luck', points=options.gain(luck[seat]))}" if luck else text

    def _fold(self, decision: Decision, is_open: bool, link: StepLink | None = None) -> Markup:
        view = self._views[decision.move]
        chosen, best = (moves.shown(moves.parse(text), view) for text in (decision.chosen, decision.best))
        when = (
            say("review.trick", trick=len(view.plays) // 3 + 1) if view.phase == "play" else say(f"review.{view.phase}")
        )
        if decision.is_mistake:
            if (better := decision.better).then and better.is_feint:
                then = options.in_trumps(term(better.then), better.then_trump)
                best = sentence("review.with_plan", option=options.label(better, view), then=then)
            loss = number(decision.loss, ".1f")
            judged = tag("span", sentence("review.mistake", best=best, loss=loss), kind="mistake")
        else:
            key = "review.close" if decision.loss else "review.counted" if decision.why else "review.right"
            judged = tag("span", say(key), kind="sound")
        heading = [tag("small", when), f"{self._names[decision.seat]}:", chosen, judged]
        if link:
            heading.append(tag("a", say("review.show"), href=link(decision.step)))
        ranking = options.ranking(
            decision.options, view, "options.chosen_discard" if decision.kind == "discard" else "options.chosen"
        )
        why = tag("p", " ".join(map(spoken, decision.why)), kind="why")
        reach = tag("p", say("review.reach", low=decision.loss_low, high=decision.loss_high), kind="note")
        shown = [why, reach if decision.is_mistake else "", both_ways(decision.options, view)] if decision.why else []
        return fold(joined(heading, " "), cards.hand(view.hand), *shown, ranking, is_open=is_open)

    def draw_hindsight(self) -> None:
        found, names, link = self._review, self._names, self._link
        if not found.steps:
            return
        section("review.hindsight")
        labels = (f"{plain(names[step.seat])}: {cards.card_name(step.card)}" for step in found.steps)
        values = {
            "x": [play / 3 for play in range(len(found.steps) + 1)],
            "y": [found.opening_value, *(step.value for step in found.steps)],
            "hovertext": [say("deals.dealt"), *labels],
            "hoverinfo": "text+y",
            "mode": "lines+markers",
            "line": {"shape": "hv", "color": COLOURS[0]},
            "marker": {"color": COLOURS[4], "size": [0, *(11 * (step.loss > 0) for step in found.steps)]},
        }
        yaxis = measure_axis("ev", say("review.value_axis")) | {"rangemode": "tozero"}
        draw_chart(
            "review", Plot([values], 260, {"xaxis": {"title": say("review.tricks_axis"), "dtick": 1}, "yaxis": yaxis})
        )
        rows = [
            {
                "step": self._calls + each.step.number - 1,
                "trick": each.step.trick,
                "player": names[each.step.seat],
                "played": cards.hand([each.step.card]),
                "loss": each.step.loss,
                "better": cards.hand(each.step.better),
                "foreseeable": each.foreseeable,
            }
            for each in found.mistakes
        ]
        columns = ("trick", "player", "played", "loss", "better", "foreseeable")
        draw_rows(rows, columns, (lambda row: link(row["step"])) if link else None)
        if not rows:
            note(say("review.no_hindsight"))
