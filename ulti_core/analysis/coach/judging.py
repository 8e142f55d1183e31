"""Judge each decision of a played deal on what its player knew."""

from dataclasses import dataclass
from typing import NamedTuple

from ulti_core.analysis.coach.advice import shortlist
from ulti_core.analysis.coach.answers import Advice, describe
from ulti_core.analysis.coach.choices import Choice, every_choice
from ulti_core.analysis.coach.raising import with_best_raises
from ulti_core.analysis.coach.sifting import advisable
from ulti_core.analysis.coach.weighing import FEWEST_DEALS, Estimate, bench_for, measure, ranked, require_samples
from ulti_core.analysis.decisions import decision_at
from ulti_core.bots.club.player import weighs_conceding
from ulti_core.bots.options.menu import CONCEDE
from ulti_core.game.actions import from_number
from ulti_core.game.cores import on_cores
from ulti_core.game.ledger import Log
from ulti_core.game.position import Position
from ulti_core.game.retracing import Turn, turns
from ulti_core.kernel.codes import NONE, Phase
from ulti_core.rules import RuleSet

EFFORT = 1000  # deals for each option
_LEAST_MARGIN = 0.5  # points; however large the sample, the bots' play is only a model
_OWN_VARIANTS, _USUAL_DECISIONS = 6, 40


@dataclass(frozen=True)
class Decision:
    """One choice that a player had. The best action is chosen on one sample, and the loss measured on another."""

    step: int  # the calls and cards before it
    move: int  # the actions before it
    seat: int
    kind: str  # that of the `Action`
    decision: str  # one of `DECISIONS`
    chosen: str
    best: str
    loss: float  # in points, never below zero
    loss_low: float
    loss_high: float
    unbiased_loss: float  # for adding up: below zero where the second sample favours what was chosen
    is_mistake: bool  # the whole interval is above zero
    options: list[Advice]  # best first

    @property
    def better(self) -> Advice:
        """The option that begins with `best`."""
        return next(each for each in self.options if each.actions[0] == self.best)


class _Verdict(NamedTuple):
    best: int
    loss: Estimate
    options: list[Advice]


def judge_deal(
    rules: RuleSet, log: Log, effort: int = EFFORT, with_options: bool = True, cores: int | None = None
) -> list[Decision]:
    """A deal with many decisions gives each fewer samples, so that no review takes long."""
    require_samples(effort)
    played = turns(rules, log)
    following = [*(turn.action for turn in played[1:]), NONE]
    choices = [(turn, move) for move, turn in enumerate(played) if turn.is_known and len(turn.position.actions()) > 1]
    deals = max(effort * _USUAL_DECISIONS // max(len(choices), _USUAL_DECISIONS), FEWEST_DEALS)
    return on_cores(lambda choice: judge(*choice, deals, with_options, following[choice[1]]), choices, cores)


def judge(turn: Turn, move: int, effort: int = EFFORT, with_options: bool = True, following: int = NONE) -> Decision:
    """`following` is the deal's next action. It counts only as the bid that went with a discard."""
    rules, _, seat = turn.position
    best, (gain, margin), options = _weigh(turn.position, turn.action, following, effort, with_options)
    best, loss, margin = (best, gain, max(margin, _LEAST_MARGIN)) if gain > 0 else (turn.action, 0.0, 0.0)
    chosen = from_number(rules, turn.action)
    return Decision(
        step=turn.step,
        move=move,
        seat=int(seat.number),
        kind=chosen.kind,
        decision="concede" if CONCEDE in (turn.action, best) else decision_at(turn.position),
        chosen=str(chosen),
        best=str(from_number(rules, best)),
        loss=loss,
        loss_low=loss - margin,
        loss_high=loss + margin,
        unbiased_loss=gain,
        is_mistake=loss > margin,
        options=options,
    )


def _weigh(position: Position, chosen: int, following: int, effort: int, with_options: bool) -> _Verdict:
    """An action is credited with the best that can follow it, so a discard is not blamed for its bid."""
    bench, choices = bench_for(position), every_choice(position)
    if chosen != CONCEDE and not weighs_conceding(position.rules.kernel, position.board):  # it can still do so later
        choices = [each for each in choices if each.first != CONCEDE]
    sequels = _sequels(position, [each for each in choices if each.first == chosen])
    order = ranked(bench, list(dict.fromkeys([*advisable(position, choices), *sequels])), effort)
    rival = order[0]
    own = rival if rival.first == chosen else ranked(bench, sequels, effort)[0]
    as_bid = [each for each in choices if each.option.actions == (chosen, following)][:1]
    if own != rival and (raised := with_best_raises(position, [own, *as_bid], effort)):
        # Or a missed contract would be charged both here and at the pass that lets the bid stand.
        contest = measure(bench, [own, *raised, rival], effort // 2).best_first()
        own = min(own, *raised, key=contest.index)
        rival = min(own, rival, key=contest.index)
    if own == rival and not with_options:
        return _Verdict(chosen, Estimate(0.0, 0.0), [])
    shown = shortlist(position, order) if with_options or position.board.phase == Phase.PLAY else [rival]
    is_discard = position.board.phase == Phase.DISCARD
    shown = [each for each in shown if is_discard or each.heading != own.heading or each == rival]
    shown = [each for each in shown if each.option.actions != own.option.actions or not own.raised]
    sample = measure(bench, list(dict.fromkeys([own, *shown])), effort)
    return _Verdict(
        rival.first, sample.points(rival, over=own), describe(bench, sample, own, rival) if with_options else []
    )


def _sequels(position: Position, choices: list[Choice]) -> list[Choice]:
    """A player may have meant a bid as a feint, and to raise it."""
    if position.board.phase >= Phase.TRUMP:
        return choices
    meant = (advisable(position, choices) or choices)[:_OWN_VARIANTS]
    feints = [each._replace(option=each.option._replace(stays=False)) for each in meant if each.heading == each.first]
    return list(dict.fromkeys(meant + feints))
