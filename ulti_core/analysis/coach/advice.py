"""What to do at any decision, from what one seat knows."""

from collections.abc import Sequence
from dataclasses import dataclass

from ulti_core.analysis.coach.answers import Advice, describe
from ulti_core.analysis.coach.choices import Choice, every_choice, with_trump
from ulti_core.analysis.coach.odds import Break, Outcomes, breaks, holders, part_chances
from ulti_core.analysis.coach.refusals import Refusal
from ulti_core.analysis.coach.sifting import advisable
from ulti_core.analysis.coach.weighing import (
    bench_for,
    by_heading,
    measure,
    playable,
    ranked,
    require_samples,
    split_blocking,
)
from ulti_core.analysis.decisions import decision_at
from ulti_core.bots.options.bench import Bench
from ulti_core.bots.options.menu import PASS, TAKE_TALON
from ulti_core.errors import quoted
from ulti_core.game.actions import Action
from ulti_core.game.cards import mask_of
from ulti_core.game.cores import all_cores
from ulti_core.game.position import Position
from ulti_core.game.spelling import Cards, parse_suit, read_cards
from ulti_core.game.view import View
from ulti_core.kernel.auction import trump_choices
from ulti_core.kernel.codes import NONE, Phase
from ulti_core.rules.contracts import suit_in_bid

SAMPLES = 4000
_HEADINGS, _OTHER_DISCARDS = 4, 2  # how many are shown in the auction, beside passing and taking the talon
_WITH_NATURAL = 2  # the top headings for which the most natural discard is measured too


@dataclass(frozen=True)
class Answer:
    decision: str  # one of `DECISIONS`
    options: list[Advice]  # best first
    holders: dict[str, tuple[float, ...]]  # each unseen card's chance to be with seats 0, 1 and 2, and in the talon
    # These two are filled only once trumps are named, and assume that the best option is taken.
    parts: dict[str, float] | None  # how often the declarer makes each part
    breaks: tuple[Break, ...]

    @property
    def best(self) -> Action:
        """The next action of the best option."""
        return self.options[0].first_action

    @property
    def playable(self) -> list[Advice]:
        """The bids that the cards can really play, one for each contract, by their points if they stand."""
        bids = [each for each in self.options if each.parts and (not (each.ruled_out or each.blocks) or each.is_own)]
        if any(_points_if_it_stands(each) > 0 for each in bids):
            bids = [each for each in bids if _points_if_it_stands(each) > 0 or each.is_own]
        best = {(each.contract, each.is_own): each for each in sorted(bids, key=_points_if_it_stands)}
        return sorted(best.values(), key=_points_if_it_stands, reverse=True)


def behind_feint(options: Sequence[Advice]) -> tuple[Advice, float] | None:
    """If the best option is a feint: the best bid to play, and the feint's gain over the best other sound bid."""
    bids = [each for each in options if _points_if_it_stands(each) > 0 and not (each.ruled_out or each.blocks)]
    plain = [each.ev for each in bids if not each.is_feint]
    if not plain or not options[0].is_feint:
        return None
    return max(bids, key=_points_if_it_stands), max(options[0].ev - max(plain), 0.0)


def _points_if_it_stands(advice: Advice) -> float:
    return advice.if_it_stands or 0.0


def advise_seat(
    view: View,
    *,
    bid: str | None = None,
    discard: Cards | None = None,
    trump: str | None = None,
    samples: int = SAMPLES,
) -> Answer:
    """Rank the seat's options. `bid`, `discard` and `trump` add your own; the coach chooses any that you omit."""
    if view.turn is None:
        raise Refusal("nothing_to_decide")
    if view.turn != view.seat:
        raise Refusal("not_your_turn", turn=view.turn, seat=view.seat)
    choices = every_choice(view.position)
    own = own_choices(view.position, choices, bid, discard, trump)
    return answer(bench_for(view.position, all_cores()), advisable(view.position, choices), own, samples)


def answer(bench: Bench, choices: list[Choice], own: list[Choice], samples: int) -> Answer:
    require_samples(samples)
    position = bench.position
    blocking, played = list[Choice](), list[Choice]()
    if position.board.phase != Phase.PLAY:
        blocking, order = split_blocking(bench, ranked(bench, choices, samples), _HEADINGS)
        shown = shortlist(position, order)
        played = playable(bench, order, shown, samples)
        choices = shown + played + blocking[:1]
    best_own = ranked(bench, own, samples)[0] if own else None
    sample = measure(bench, list(dict.fromkeys([*choices, *filter(None, [best_own])])), samples)
    trials = sample.trials_of(sample.best_first()[0])
    is_played = position.board.phase > Phase.TRUMP and position.board.declarer != NONE
    return Answer(
        decision_at(position),
        describe(bench, sample, best_own, None, played, blocking[:1]),
        holders(position, sample.worlds),
        part_chances(position, trials) if is_played else None,
        breaks(position, Outcomes(sample.worlds, trials)) if is_played else (),
    )


def shortlist(position: Position, best_first: list[Choice]) -> list[Choice]:
    """The best choice under each heading. In the auction: only the top headings, and a few other discards."""
    groups = by_heading(best_first)
    leaders = [group[0] for group in groups]
    if position.board.phase >= Phase.TRUMP:
        return leaders
    shown = [each for place, each in enumerate(leaders) if place < _HEADINGS or each.heading in (PASS, TAKE_TALON)]
    discards = {each.discard: each for each in reversed(groups[0]) if each.discard != shown[0].discard}
    others = sorted(discards.values(), key=groups[0].index) if position.board.phase == Phase.DISCARD else []
    # An odd discard has to beat the best natural one, so that one must be measured too.
    natural = (min(group, key=lambda each: each.odd_discards(each.option.trump)) for group in groups[:_WITH_NATURAL])
    return list(dict.fromkeys([*shown, *others[:_OTHER_DISCARDS], *natural]))


def own_choices(
    position: Position, choices: list[Choice], bid: str | None, discard: Cards | None, trump: str | None
) -> list[Choice]:
    """The choices that match the bid, discard and trumps that the user asks about."""
    if not (bid or discard or trump):
        return []
    rules, own = position.rules, choices
    if bid:
        if (contract := rules.find(bid)) is None:
            raise Refusal("no_such_contract", bid=quoted(bid), rules=quoted(rules.name))
        own = [each for each in own if each.is_bid and each.contract == contract]
        trump = trump or suit_in_bid(bid)
    if discard:
        (cards,) = read_cards([discard])
        own = [each for each in own if each.discard == mask_of(cards) and len(cards) == 2]
    if trump:
        own = _in_suit(position, own, parse_suit(trump))
    if not own:
        raise Refusal("cannot_price", seat=position.seat.number)
    return advisable(position, own) or own


def _in_suit(position: Position, choices: list[Choice], suit: int) -> list[Choice]:
    """The choices with this suit as trumps. The club bot lists only likely suits, so bids may be moved to it."""
    if (listed := [each for each in choices if each.option.trump == suit]) or position.board.phase >= Phase.TRUMP:
        return listed
    bids = (each for each in choices if each.is_bid and position.board.trump == NONE)
    return [
        with_trump(position, each, suit)
        for each in bids
        if trump_choices(position.rules.kernel, each.contract) >> suit & 1
    ]
