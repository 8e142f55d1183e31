"""Advice for bare cards, with at most one bid on the table."""

from collections.abc import Iterator
from typing import Any

from ulti_core.analysis.coach.advice import SAMPLES, Answer, advise_seat, answer, own_choices
from ulti_core.analysis.coach.choices import Choice, every_choice
from ulti_core.analysis.coach.reading import read_position
from ulti_core.analysis.coach.refusals import Refusal
from ulti_core.analysis.coach.sifting import advisable
from ulti_core.analysis.coach.weighing import ForkedBench
from ulti_core.errors import UltiError
from ulti_core.game.cards import CARDS, SUITS
from ulti_core.game.position import Position
from ulti_core.game.spelling import Cards, read_cards
from ulti_core.game.view import View
from ulti_core.kernel.auction import trump_choices
from ulti_core.kernel.codes import NONE, Move
from ulti_core.kernel.turns import action
from ulti_core.rules import RuleSet, load_rules


def advise(what: View | Cards, rules: RuleSet | str | None = None, **asked: Any) -> Answer:
    """Rank the options of a seat's `View`, or of bare cards such as "HA HK …".

    `bid`, `discard` and `trump` add an option of your own, and `samples` sets the effort. Bare cards also take
    `rules`, `over` and `bidder_is_next`.
    """
    if isinstance(what, View):
        if (rules and load_rules(rules) != what.rules) or {"over", "bidder_is_next"} & asked.keys():
            raise UltiError("A view has its own rules and auction. `rules` and `over` are for bare cards.")
        return advise_seat(what, **asked)
    return advise_hand(what, load_rules(rules) if rules else load_rules(), **asked)


def advise_hand(
    cards: Cards,
    rules: RuleSet,
    over: str | None = None,
    bidder_is_next: bool = False,
    *,
    bid: str | None = None,
    discard: Cards | None = None,
    trump: str | None = None,
    samples: int = SAMPLES,
) -> Answer:
    """Advise on 10 or 12 cards. `over` is the forehand's bid; it sits just before us unless `bidder_is_next`."""
    hand = [CARDS[card] for card in read_cards([cards])[0]]
    if len(hand) not in (10, 12):
        raise Refusal("not_a_hand", held=len(hand))
    if len(hand) == 10 and not over and not rules.kernel.one_round:
        raise Refusal("no_bid_to_beat")
    auction = [{"seat": 0, "bid": over}] if over else []
    fields = {"seat": 1 + bidder_is_next if over else 0, "hand": hand, "auction": auction}
    if len(hand) == 10 or not rules.kernel.one_round:
        return advise_seat(read_position(fields, rules), bid=bid, discard=discard, trump=trump, samples=samples)
    if not (positions := dict(_ways_to_have_won(rules, fields))):
        raise Refusal("nothing_higher")
    bench, choices = ForkedBench(positions), list(_bids_and_discards(positions))
    own = own_choices(bench.position, choices, bid, discard, trump)
    return answer(bench, advisable(bench.position, choices), own, samples)


def _ways_to_have_won(rules: RuleSet, fields: dict[str, Any]) -> Iterator[tuple[tuple[int, int], Position]]:
    """For twelve cards in a one-round auction, yield the position at the discard after each bid and trump suit."""
    before = read_position(fields | {"hand": fields["hand"][:10]}, rules).position
    for contract, terms in enumerate(rules.ladder):
        suits, bid = trump_choices(rules.kernel, contract), action(Move.BID, contract)
        auction = [*fields["auction"], {"seat": fields["seat"], "bid": terms.name}]
        for trump in ([suit for suit in range(4) if suits >> suit & 1] or [NONE]) * (bid in before.actions()):
            named = {"auction": auction, "trump": None if trump == NONE else SUITS[trump]}
            yield (bid, trump), read_position(fields | named, rules).position


def _bids_and_discards(positions: dict[tuple[int, int], Position]) -> Iterator[Choice]:
    for (bid, _), position in positions.items():
        for each in every_choice(position):
            option = each.option._replace(actions=(bid, *each.option.actions))
            yield each._replace(option=option, heading=bid, prior=each.worth)
