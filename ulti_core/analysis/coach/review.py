"""The review of a deal: each decision as its player saw it, and apart from that, hindsight and luck."""

from dataclasses import dataclass
from typing import NamedTuple

from ulti_core.analysis.coach.judging import EFFORT, Decision, judge_deal
from ulti_core.analysis.coach.luck import luck_of
from ulti_core.analysis.hindsight import Step, first_position, open_card_steps
from ulti_core.errors import UltiError
from ulti_core.game.game import Game
from ulti_core.game.logs import Log, calls_in
from ulti_core.rules import RuleSet
from ulti_core.text.languages import tell

Deal = Game | tuple[RuleSet, Log]  # finished, or as it is stored


@dataclass(frozen=True)
class Mistake:
    """A card that lost points with open cards, and what its player could tell."""

    step: Step
    likely_best: str
    expected_loss: float
    foreseeable: bool
    why: tuple[str, ...]


@dataclass(frozen=True)
class Review:
    decisions: list[Decision]
    luck: tuple[float, ...] | None  # by seat; None where the cards as dealt are not known
    # Hindsight. There is none without a declarer, before trumps are named, or where the solver cannot be exact.
    opening_value: int | None  # the declarer's score with open cards and perfect play
    steps: list[Step]
    mistakes: list[Mistake]  # the dearest first


class Losses(NamedTuple):
    """The part of a review that is stored."""

    decisions: list[Decision]  # without their options
    luck: tuple[float, ...] | None


def _stored(deal: Deal) -> tuple[RuleSet, Log]:
    return (deal.rules, deal.log()) if isinstance(deal, Game) else deal


def review(deal: Deal, effort: int = EFFORT) -> Review:
    """Review a finished deal. `effort` is the number of deals on which each option is measured."""
    rules, log = _stored(deal)
    decisions, luck = judge_deal(rules, log, effort), luck_of(rules, log)
    try:
        opening_value, steps = first_position(rules, log).payment(), open_card_steps(rules, log)
    except UltiError:  # a deal without hindsight; see `Review`
        return Review(decisions, luck, None, [], [])
    by_card = {each.step - len(calls_in(log)) + 1: each for each in decisions if each.kind == "play"}
    mistakes = [_mistake(step, by_card.get(step.number)) for step in steps if step.loss]
    return Review(decisions, luck, opening_value, steps, sorted(mistakes, key=lambda each: -each.step.loss))


def _mistake(step: Step, decision: Decision | None) -> Mistake:
    if decision is None or not decision.best.startswith("play "):
        return Mistake(step, step.card, 0.0, False, (tell("why.hindsight"),))
    why = decision.why or (tell("why.hindsight"),)
    return Mistake(step, decision.best.removeprefix("play "), decision.loss, decision.is_mistake, why)


def losses(deal: Deal, effort: int = EFFORT) -> Losses:
    """The decisions' losses and the luck, as in `review`, but much faster and on one core."""
    rules, log = _stored(deal)
    return Losses(judge_deal(rules, log, effort, with_options=False, cores=1), luck_of(rules, log))
