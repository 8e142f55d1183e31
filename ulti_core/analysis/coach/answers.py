"""Advice as plain data, and how it is read off the trials."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from ulti_core.analysis.coach.choices import Choice
from ulti_core.analysis.coach.odds import Break, Outcomes, breaks, part_chances, when_standing
from ulti_core.analysis.coach.weighing import Sample
from ulti_core.bots.club.offers import may_pass
from ulti_core.bots.options.bench import Bench
from ulti_core.bots.options.menu import PASS, TAKE_TALON
from ulti_core.bots.seating import BOTS
from ulti_core.game.actions import Action, from_number
from ulti_core.game.cards import SUITS
from ulti_core.game.position import Position
from ulti_core.kernel.codes import NONE, Part, Phase
from ulti_core.kernel.jit import Array
from ulti_core.rules.contracts import PART_NAMES

ASSUMED_BOTS = BOTS["club"].label
SELDOM = 0.5  # a bid that is played less often than this is a plan
_TRIFLE, _FAR_BEHIND = 0.1, 8.0  # points
_LEAST_SHOWN = 3


@dataclass(frozen=True)
class Advice:
    """One option. Points are the seat's own."""

    action: str  # with `value`, as in `Action`; for a discard and its bid, those of the bid
    value: str
    actions: tuple[str, ...]  # all that it has the seat do now, in order
    contract: str  # that it bids, or else that stands; or "pass", or "take the talon"
    trump: str | None
    discard: str | None
    ev: float  # whoever ends up declaring, at the worse of the two tables
    ev_low: float
    ev_high: float
    samples: int
    rank: int  # from 1; options that cannot be told apart share one
    declares: float  # how often this very bid is played; for any other option, how often the seat declares
    declared_samples: int
    success_rate: float | None  # how often every part is then made
    parts: dict[str, float] | None = None  # for a bid: how often each part is made, if it stands
    if_it_stands: float | None = None  # and its points then, with no kontra
    breaks: tuple[Break, ...] = ()
    ruled_out: tuple[str, ...] = ()  # the parts that the seat's own cards cannot make
    way_out: bool = False  # the seat has to bid, and expects to lose by every bid
    then: str | None = None  # what the seat most often goes on to declare,
    then_trump: str | None = None
    then_rate: float = 0.0  # in this share of all deals;
    goes_on: float = 0.0  # and the share in which it goes on to declare anything
    is_own: bool = False  # the option that was asked about, or in a review the one taken
    bots: str = ASSUMED_BOTS

    @property
    def first_action(self) -> Action:
        return Action(*self.actions[0].split(" ", 1))


def describe(bench: Bench, sample: Sample, own: Choice | None) -> list[Advice]:
    """Best first."""
    position, deals, order = bench.position, len(sample.worlds), _worth_showing(bench.position, sample, own)
    declaring = [each for each in order if each.contract != NONE]
    standing = when_standing(bench, declaring, deals) if declaring else {}
    rules, board, _ = position
    must_bid = board.phase < Phase.TRUMP and not rules.kernel.one_round and not may_pass(rules.kernel, board)
    all_lose = all(each.trials["undoubled_score"].mean() < 0 for each in standing.values())
    found, leader, rank = [], order[0], 1
    for place, choice in enumerate(order, 1):
        behind = sample.points(leader, over=choice)
        if behind.mean > max(behind.margin, _TRIFLE):
            leader, rank = choice, place
        (ev, margin), trials = sample.points(choice), sample.trials_of(choice)
        figures = _when_declaring(choice, trials)
        if choice in standing:
            figures |= _if_it_stands(position, choice, standing[choice])
        if board.phase < Phase.TRUMP:
            figures |= _sequel(position, choice, trials)
        found.append(
            Advice(
                **_names(position, choice),
                **figures,
                ev=ev,
                ev_low=ev - margin,
                ev_high=ev + margin,
                samples=deals,
                rank=rank,
                way_out=bool(must_bid and (all_lose or (choice.ruled_out and choice != own))),
                is_own=choice == own,
            )
        )
    return found


def _worth_showing(position: Position, sample: Sample, own: Choice | None) -> list[Choice]:
    """Best first. Beyond the first few, bids that turn out to be far behind would only be clutter."""
    order = sample.best_first()
    best = sample.points(order[0]).mean
    floor = best - max(_FAR_BEHIND, abs(best) / 2)
    is_bidding = position.board.phase < Phase.TRUMP
    return [
        each
        for place, each in enumerate(order)
        if not (is_bidding and each.is_bid) or place < _LEAST_SHOWN or each == own or sample.points(each).mean >= floor
    ]


def _names(position: Position, choice: Choice) -> dict[str, Any]:
    rules, board, _ = position
    contract = board.contract if choice.contract == NONE else choice.contract
    trump = board.trump if choice.option.trump == NONE else choice.option.trump
    name = "ramsch" if contract == NONE else rules.ladder[contract].name
    kind, value = from_number(rules, choice.heading)
    actions = [from_number(rules, each) for each in choice.option.actions]
    return {
        "action": kind,
        "value": value,
        "actions": tuple(map(str, actions)),
        "contract": {PASS: "pass", TAKE_TALON: "take the talon"}.get(choice.heading, name),
        "trump": None if trump == NONE else SUITS[trump],
        "discard": next((each.value for each in actions if each.kind == "discard"), None),
    }


def _when_declaring(choice: Choice, trials: Array) -> dict[str, Any]:
    declared = trials[trials["stood" if choice.is_bid else "declared"]]
    return {
        "declares": len(declared) / len(trials),
        "declared_samples": len(declared),
        "success_rate": float(declared["made"].mean()) if len(declared) and choice.heading != PASS else None,
    }


def _if_it_stands(position: Position, choice: Choice, outcomes: Outcomes) -> dict[str, Any]:
    trials = outcomes.trials
    return {
        "declared_samples": len(trials),
        "success_rate": float(trials["made"].mean()),
        "parts": part_chances(position, trials),
        "if_it_stands": float(trials["undoubled_score"].mean()),
        "breaks": breaks(position, outcomes),
        "ruled_out": tuple(PART_NAMES[part] for part in Part if choice.ruled_out >> part & 1),
    }


def _sequel(position: Position, choice: Choice, trials: Array) -> dict[str, Any]:
    is_bid = choice.heading not in (PASS, TAKE_TALON)
    declared = trials[trials["declared"] & ~(trials["stood"] & is_bid)]
    if not len(declared) or (is_bid and trials["stood"].mean() >= SELDOM):
        return {}
    ((contract, times),) = Counter(declared["contract"].tolist()).most_common(1)
    ((trump, _),) = Counter(declared["trump"][declared["contract"] == contract].tolist()).most_common(1)
    return {
        "then": position.rules.ladder[contract].name,
        "then_trump": None if trump == NONE else SUITS[trump],
        "then_rate": times / len(trials),
        "goes_on": len(declared) / len(trials),
    }
