"""Judge each decision of a played deal on what its player knew."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ulti_core.analysis.coach.advice import shortlist
from ulti_core.analysis.coach.answers import Advice, describe
from ulti_core.analysis.coach.choices import Choice, every_choice
from ulti_core.analysis.coach.raising import with_best_raises
from ulti_core.analysis.coach.sifting import advisable
from ulti_core.analysis.coach.weighing import (
    FEWEST_DEALS,
    Estimate,
    bench_for,
    measure,
    ranked,
    require_samples,
    split_blocking,
)
from ulti_core.analysis.decisions import decision_at
from ulti_core.bots.club.player import weighs_conceding
from ulti_core.bots.options.bench import Bench
from ulti_core.bots.options.menu import CONCEDE, PASS
from ulti_core.game.actions import from_number
from ulti_core.game.cores import on_cores
from ulti_core.game.logs import Log
from ulti_core.game.position import Position
from ulti_core.game.retracing import Turn, turns
from ulti_core.kernel.codes import NONE, Part, Phase
from ulti_core.rules import RuleSet
from ulti_core.text.languages import tell

EFFORT = 1000  # deals for each option
_LEAST_MARGIN = 0.5  # points; however large the sample, the bots' play is only a model
_FEWER_AT_FIRST = 6  # the first sample, which finds the best option, is this many times smaller
_MOST_OF_EFFORT = 0.6
_PRECISION = 0.35  # the margin that is aimed at, as a share of the loss
_OWN_VARIANTS, _USUAL_DECISIONS = 6, 40


@dataclass(frozen=True)
class Decision:
    """One choice that a player had. The best action is chosen on one sample, and the loss measured on another."""

    step: int  # the number of calls and cards before it
    move: int  # the number of actions before it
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
    why: tuple[str, ...] = ()  # why the best is better, for a mistake

    @property
    def better(self) -> Advice:
        """The option that begins with `best`."""
        return next(each for each in self.options if each.actions[0] == self.best)


class _Verdict(NamedTuple):
    best: int
    loss: Estimate
    options: list[Advice]
    points: float = 0.0  # the mean points of what was chosen; 0 unless something else seemed better


def judge_deal(
    rules: RuleSet, log: Log, effort: int = EFFORT, with_options: bool = True, cores: int | None = None
) -> list[Decision]:
    """Judge each decision of a deal. With many decisions each gets fewer samples, so that no review takes long."""
    require_samples(effort)
    played = turns(rules, log)
    following = [*(turn.action for turn in played[1:]), NONE]
    choices = [(turn, move) for move, turn in enumerate(played) if turn.is_known and len(turn.position.actions()) > 1]
    deals = max(effort * _USUAL_DECISIONS // max(len(choices), _USUAL_DECISIONS), FEWEST_DEALS)
    judged = on_cores(lambda choice: _judge(*choice, deals, with_options, following[choice[1]]), choices, cores)
    decisions = {decision.move: decision for decision, _ in judged}
    for passing, points in judged:
        if passing.is_mistake and points < 0 and (move := _bid_left_standing(played, passing)) in decisions:
            # A player who lets a losing bid stand meant it. Judge the bid again, with no raise, and clear the pass.
            bid, _ = _judge(played[move], move, deals, with_options, NONE, is_meant=True)
            if bid.is_mistake and bid.loss > passing.loss / 2:
                decisions |= {move: bid, passing.move: _blameless(passing)}
    return list(decisions.values())


def _blameless(decision: Decision) -> Decision:
    no_loss: dict[str, Any] = dict.fromkeys(("loss", "loss_low", "loss_high", "unbiased_loss"), 0.0)
    return replace(decision, **no_loss, best=decision.chosen, is_mistake=False, why=(tell("why.stood_by_it"),))


def _bid_left_standing(played: list[Turn], passing: Decision) -> int:
    """If this pass lets the seat's own bid stand, that bid's move; else NONE, as for a parti (maybe a feint)."""
    rules, board, seat = played[passing.move].position
    if played[passing.move].action != PASS or board.declarer != seat.number:
        return NONE
    if rules.ladder[board.contract].values.keys() == {Part.PARTI}:
        return NONE
    return max(move for move, turn in enumerate(played[: passing.move]) if turn.position.seat.number == seat.number)


def judge(turn: Turn, move: int, effort: int = EFFORT, with_options: bool = True, following: int = NONE) -> Decision:
    """Judge one decision. `following` is the deal's next action, used only as the bid that went with a discard."""
    return _judge(turn, move, effort, with_options, following)[0]


def _judge(
    turn: Turn, move: int, effort: int, with_options: bool, following: int, is_meant: bool = False
) -> tuple[Decision, float]:
    rules, _, seat = turn.position
    best, (gain, margin), options, points = _weigh(
        turn.position, turn.action, following, effort, with_options, is_meant
    )
    best, loss, margin = (best, gain, max(margin, _LEAST_MARGIN)) if gain > 0 else (turn.action, 0.0, 0.0)
    chosen = from_number(rules, turn.action)
    decision = Decision(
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
    return replace(decision, why=decision.better.why) if options and decision.is_mistake else decision, points


def _weigh(
    position: Position, chosen: int, following: int, effort: int, with_options: bool, is_meant: bool
) -> _Verdict:
    """Find the best action and the chosen one's loss. Each gets its best sequel: no discard is blamed for its bid."""
    bench, choices = bench_for(position), every_choice(position, chosen)
    rivals, sequels = _contenders(position, choices, chosen, is_meant)
    glance = max(effort // _FEWER_AT_FIRST, FEWEST_DEALS)
    _, order = split_blocking(bench, ranked(bench, list(dict.fromkeys([*rivals, *sequels])), glance))
    rival = order[0]
    own = rival if rival.first == chosen else ranked(bench, sequels, glance)[0]
    as_bid = [each for each in choices if each.option.actions == (chosen, following)][:1]
    if own != rival and not is_meant and (raised := with_best_raises(position, [own, *as_bid], glance)):
        # Credit the best later raise, or a missed contract would be charged both here and at the later pass.
        contest = measure(bench, [own, *raised, rival], glance // 2).best_first()
        own = min(own, *raised, key=contest.index)
        rival = min(own, rival, key=contest.index)
    loss, points = _loss(bench, rival, own, glance, effort) if own != rival else (Estimate(0.0, 0.0), 0.0)
    if not with_options:
        return _Verdict(rival.first, loss, [], points)
    sample = measure(bench, _shown(position, order, own, rival), effort)
    return _Verdict(rival.first, loss, describe(bench, sample, own, rival), points)


def _contenders(
    position: Position, choices: list[Choice], chosen: int, is_meant: bool
) -> tuple[list[Choice], list[Choice]]:
    """The choices that may be advised instead of the chosen action, and the ways to follow that action up."""
    if chosen != CONCEDE and not weighs_conceding(position.rules.kernel, position.board):  # it can concede later
        choices = [each for each in choices if each.first != CONCEDE]
    sequels = _sequels(position, [each for each in choices if each.first == chosen])
    sequels = [each for each in sequels if each.option.stays or not is_meant] or sequels
    rivals = advisable(position, choices)
    if position.board.phase != Phase.DISCARD and any(each.option.stays and each.worth > 0 for each in sequels):
        # A feint's gain depends on the bots, so a sound bid is compared only with bids that are meant.
        rivals = [each for each in rivals if each.option.stays or not each.is_bid]
    return rivals, sequels


def _shown(position: Position, best_first: list[Choice], own: Choice, rival: Choice) -> list[Choice]:
    """The choices to list: the player's own, and the shortlist without mere variants of it."""
    is_discard, shown = position.board.phase == Phase.DISCARD, shortlist(position, best_first)
    shown = [each for each in shown if is_discard or each.heading != own.heading or each == rival]
    shown = [each for each in shown if each.option.actions != own.option.actions or not own.raised]
    return list(dict.fromkeys([own, *shown]))


def _loss(bench: Bench, best: Choice, own: Choice, glance: int, effort: int) -> tuple[Estimate, float]:
    """The loss of `own` against `best`, and its mean points. A pilot sample sets the size of the real one."""
    gap, margin = measure(bench, [own, best], first := max(glance // 4, FEWEST_DEALS)).points(best, over=own)
    wanted = first * (margin / max(_LEAST_MARGIN, abs(gap) * _PRECISION)) ** 2
    sample = measure(bench, [own, best], int(min(max(wanted, glance / 2), effort * _MOST_OF_EFFORT)))
    return sample.points(best, over=own), sample.points(own).mean


def _sequels(position: Position, choices: list[Choice]) -> list[Choice]:
    """The ways to follow up the chosen action: the advisable ones, and each bid also as a feint to be raised."""
    if position.board.phase >= Phase.TRUMP:
        return choices
    meant = (advisable(position, choices) or choices)[:_OWN_VARIANTS]
    feints = [each._replace(option=each.option._replace(stays=False)) for each in meant if each.heading == each.first]
    return list(dict.fromkeys(meant + feints))
