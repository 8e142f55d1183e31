"""Advice for bare cards, with at most one bid on the table."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ulti_core.analysis.coach.advice import SAMPLES, Answer, advise, answer, own_choices
from ulti_core.analysis.coach.choices import Choice, every_choice
from ulti_core.analysis.coach.reading import read_position
from ulti_core.analysis.coach.refusals import Refusal
from ulti_core.analysis.coach.sifting import advisable
from ulti_core.analysis.coach.weighing import seed_of
from ulti_core.bots.options.bench import PEOPLE, Bench, Option
from ulti_core.game.cards import CARDS, SUITS
from ulti_core.game.position import Position
from ulti_core.game.spelling import Cards, read_cards
from ulti_core.kernel.auction import trump_choices
from ulti_core.kernel.codes import NONE, Move
from ulti_core.kernel.jit import Array
from ulti_core.kernel.turns import action
from ulti_core.rules import RuleSet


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
    """`over` is a standing bid. The forehand made it, and sits just before us unless `bidder_is_next`."""
    hand = [CARDS[card] for card in read_cards([cards])[0]]
    if len(hand) not in (10, 12):
        raise Refusal("not_a_hand", held=len(hand))
    if len(hand) == 10 and not over and not rules.kernel.one_round:
        raise Refusal("no_bid_to_beat")
    auction = [{"seat": 0, "bid": over}] if over else []
    fields = {"seat": 1 + bidder_is_next if over else 0, "hand": hand, "auction": auction}
    if len(hand) == 10 or not rules.kernel.one_round:
        return advise(read_position(fields, rules), bid=bid, discard=discard, trump=trump, samples=samples)
    bench = _WonAuction(dict(_ways_to_have_won(rules, fields)))
    choices = list(bench.choices())
    own = own_choices(bench.position, choices, bid, discard, trump)
    return answer(bench, advisable(bench.position, choices), own, samples)


def _ways_to_have_won(rules: RuleSet, fields: dict[str, Any]) -> Iterator[tuple[tuple[int, int], Position]]:
    """Twelve cards in a one-round auction: the position at the discard, for each bid and trump suit."""
    before = read_position(fields | {"hand": fields["hand"][:10]}, rules).position
    for contract, terms in enumerate(rules.ladder):
        suits, bid = trump_choices(rules.kernel, contract), action(Move.BID, contract)
        auction = [*fields["auction"], {"seat": fields["seat"], "bid": terms.name}]
        for trump in ([suit for suit in range(4) if suits >> suit & 1] or [NONE]) * (bid in before.actions()):
            named = {"auction": auction, "trump": None if trump == NONE else SUITS[trump]}
            yield (bid, trump), read_position(fields | named, rules).position


class _WonAuction(Bench):
    """An option is a bid and then a discard. The hidden cards are the same whichever bid it was."""

    def __init__(self, positions: dict[tuple[int, int], Position]) -> None:
        if not positions:
            raise Refusal("nothing_higher")
        first = next(iter(positions.values()))
        super().__init__(first, seed_of(first), PEOPLE)
        self._benches = {key: Bench(position, 0, PEOPLE) for key, position in positions.items()}

    def choices(self) -> Iterator[Choice]:
        for (bid, _), bench in self._benches.items():
            for each in every_choice(bench.position):
                option = each.option._replace(actions=(bid, *each.option.actions))
                yield each._replace(option=option, heading=bid, prior=each.worth)

    def play(self, options: Sequence[Option], worlds: Array) -> Array:
        benches = (self._benches[each.actions[0], each.trump] for each in options)
        discards = (each._replace(actions=each.actions[1:]) for each in options)
        return np.vstack([bench.play([discard], worlds) for bench, discard in zip(benches, discards, strict=True)])
