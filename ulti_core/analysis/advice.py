"""What to bid with these cards. Every option is played on the same sampled deals, by club bots."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from ulti_core.bots.options.bench import PEOPLE, Bench, Option, at_worse_table
from ulti_core.bots.options.menu import PASS, TAKE_TALON, candidates_of
from ulti_core.bots.seating import BOTS
from ulti_core.errors import UltiError, Unreadable, quoted
from ulti_core.game.cards import CARDS, SUITS, mask_of, spell
from ulti_core.game.game import Game
from ulti_core.game.position import Position
from ulti_core.game.seeds import derive_seed
from ulti_core.game.spelling import Cards, read_cards
from ulti_core.kernel.auction import trump_choices
from ulti_core.kernel.codes import NONE, Move, Phase
from ulti_core.kernel.jit import Array
from ulti_core.rules import RuleSet

ASSUMED_BOTS = BOTS["club"].label
_Z = 1.96  # the samples are far too many for Student's t to differ
_FIRST_BIDS, _FIRST_DISCARDS, _SHOWN = 14, 4, 8
_LEAST_BIDS, _SIFTING_SAMPLES = 4, 100
_NEAR = 6.0  # points below the best bid


class Choice(NamedTuple):
    move: Move
    contract: int
    trump: int
    discard: int
    bench: Bench
    option: Option


@dataclass(frozen=True)
class Advice:
    action: str  # bid, bid_without_talon, take_talon or pass
    contract: str  # for the last two, "take the talon" and "pass"
    trump: str | None
    discard: str | None
    ev: float  # the seat's mean points, whoever ends up declaring
    ev_low: float
    ev_high: float
    samples: int
    declares: float  # how often the bid stands, or the seat declares after all
    declared_samples: int
    success_rate: float | None  # when it does
    bots: str = ASSUMED_BOTS


@dataclass(frozen=True)
class Answer:
    options: list[Advice]  # best first


def advise(
    cards: Cards, rules: RuleSet, over: str | None = None, bidder_is_next: bool = False, samples: int = 4000
) -> Answer:
    """`over` is a standing bid. The forehand made it, and sits just before us unless `bidder_is_next`."""
    hand, seat = _read_hand(cards), 1 + bidder_is_next if over else 0
    if over and rules.find(over) is None:
        raise UltiError(f"{quoted(over)} is not a contract under the rules {quoted(rules.name)}.")
    if len(hand) == 10 and not over and rules.options.auction.style == "robbing":
        raise UltiError("With 10 cards there is a bid to beat: say which. The forehand opens with 12.")
    benches = [Bench(position, derive_seed(mask_of(hand)), PEOPLE) for position in _positions(rules, hand, seat, over)]
    if not benches:
        raise UltiError("No contract is higher than that bid.")
    with ThreadPoolExecutor(4) as pool:
        trials = _Trials(benches, pool)
        choices = trials.first_choices()
        if len(choices) > _SHOWN:
            choices = _best_of_each(trials.ranked(choices, samples // 16), 2, _SHOWN + 2)
            choices = _best_of_each(trials.ranked(choices, samples // 4), 1, _SHOWN)
        # The winners of a choice look better than they are, so the figures come from fresh deals.
        advice = [_summarise(rules, *each) for each in zip(choices, trials.play(choices, samples), strict=True)]
    return Answer(sorted(advice, key=lambda each: -each.ev))


def _read_hand(cards: Cards) -> list[int]:
    (hand,) = read_cards([cards])
    if twice := {CARDS[card] for card in hand if hand.count(card) > 1}:
        raise Unreadable(f"The hand has {' '.join(sorted(twice))} more than once.")
    if len(hand) not in (10, 12):
        raise Unreadable(f"A hand has 10 cards, or 12 with the talon; this has {len(hand)}.")
    return list(hand)


def _positions(rules: RuleSet, hand: list[int], seat: int, over: str | None) -> Iterator[Position]:
    """The seat's view at its turn. Twelve cards in a single round have won it: a view for each contract and trumps."""

    def game_at_turn() -> Game:
        """The others get any cards, since the seat does not see them."""
        own, rest = (
            sorted(cards, key=lambda card: (-(card & 7), card)) for cards in (hand, set(range(32)) - set(hand))
        )
        talon, hands = spell(mask_of(own[10:] or rest[20:])), [rest[:10], rest[10:20]]
        hands.insert(seat, own[:10])
        dealt = [spell(mask_of(each)) for each in hands]
        game = Game(rules, dealt=dealt if rules.kernel.one_round else [f"{dealt[0]} {talon}", *dealt[1:]])
        if over:
            game.apply(*[f"discard {talon}"] * (not rules.kernel.one_round), f"bid {over}", *["pass"] * (seat - 1))
        return game

    game = game_at_turn()
    if len(hand) == 10 or game.table.board.phase == Phase.DISCARD:
        yield Position.at(rules, game.table)
    elif not rules.kernel.one_round and TAKE_TALON in Position.at(rules, game.table).actions():
        game.apply("take_talon")
        game.table.seats[seat].talons[0] = 0  # we are not told which two they were
        yield Position.at(rules, game.table)
    elif rules.kernel.one_round:
        for bid, trump in product((each for each in game.legal_actions() if each.kind == "bid"), range(NONE, 4)):
            suits = int(trump_choices(rules.kernel, rules.find(bid.value) or 0))
            if suits == 0 if trump == NONE else suits >> trump & 1:
                won = game_at_turn()
                won.apply(bid, *["pass"] * (2 - seat), *[f"name_trump {SUITS[trump]}"] * (suits.bit_count() > 1))
                yield Position.at(rules, won.table)


class _Trials:
    def __init__(self, benches: list[Bench], pool: ThreadPoolExecutor) -> None:
        self._benches, self._pool = benches, pool

    def _offers(self) -> Iterator[tuple[float, Choice]]:
        """Each with what the club bot thinks it worth if it stands."""
        for bench in self._benches:
            candidates = candidates_of(bench.position, 0)
            offers = candidates["offer"][["worth", "contract", "trump", "discard", "takes_talon"]].tolist()
            for (worth, contract, trump, discard, takes_talon), line in zip(
                offers, candidates["line"]["actions"].tolist(), strict=True
            ):
                move = Move.PASS if contract == NONE else Move.BID if takes_talon else Move.BID_WITHOUT_TALON
                option = Option(tuple(line[: line.index(NONE)]), trump, stays=True)
                yield worth, Choice(move, contract, trump, discard, bench, option)

    def first_choices(self) -> list[Choice]:
        """What the club bot thinks best, and passing where that is allowed."""
        bench = self._benches[0]
        if bench.position.board.phase == Phase.CALL and not bench.position.rules.kernel.one_round:
            calls = {PASS: Move.PASS, TAKE_TALON: Move.TAKE_TALON}
            return [
                Choice(calls[each], NONE, NONE, 0, bench, Option((each,)))
                for each in bench.position.actions()
                if each in calls
            ]
        offers = list(self._offers())
        passes = [choice for _, choice in offers if choice.move == Move.PASS]
        return self._earnest([each for each in offers if each[1].move != Move.PASS]) + passes[:_FIRST_DISCARDS]

    def _earnest(self, bids: list[tuple[float, Choice]]) -> list[Choice]:
        """The bids that one could be left to play."""
        best: dict[int, float] = {}
        groups: dict[tuple[int, ...], list[Choice]] = {}
        for estimate, bid in sorted(bids, key=lambda each: -each[0]):
            if bid[:3] in groups or _is_near(estimate, best.setdefault(bid.contract, estimate)):
                groups.setdefault(bid[:3], []).append(bid)
        if not groups:
            return []
        # The bot's estimate orders the discards; what each contract would pay is tried out.
        firsts = [group[0]._replace(option=group[0].option._replace(unopposed=True)) for group in groups.values()]
        worths = [float(results["score"].mean()) for results in self.play(firsts, _SIFTING_SAMPLES)]
        ranked = sorted(zip(worths, groups, strict=True), reverse=True)
        floor = min(ranked[:_LEAST_BIDS][-1][0], ranked[0][0] - max(_NEAR, ranked[0][0] / 2))
        return [bid for worth, key in ranked[:_FIRST_BIDS] if worth >= floor for bid in groups[key][:_FIRST_DISCARDS]]

    def play(self, choices: list[Choice], deals: int) -> list[Array]:
        worlds = self._benches[0].draw(deals)
        return list(
            self._pool.map(lambda choice: _without_gifts(choice.bench.play([choice.option], worlds)[0]), choices)
        )

    def ranked(self, choices: list[Choice], deals: int) -> list[Choice]:
        means = [results["score"].mean() for results in self.play(choices, max(deals, 8))]
        return [choices[position] for position in np.argsort(np.negative(means), kind="stable")]


def _without_gifts(trials: Array) -> Array:
    """A careful table never doubles a bid that it cannot beat, so such a bid may not count on a kontra."""
    trials["score"] = at_worse_table(trials)
    return trials


def _is_near(worth: float, best: float) -> bool:
    return worth >= best - max(0.5, abs(best) / 4)


def _best_of_each(ranked: list[Choice], discards: int, bids: int) -> list[Choice]:
    """The first few discards of each of the first few bids. Passing is always kept, as the bids' rival."""
    groups: dict[tuple[int, ...], list[Choice]] = {}
    for option in ranked:
        if option[:3] in groups or len(groups) < bids or option.move == Move.PASS:
            groups.setdefault(option[:3], []).append(option)
    return [option for group in groups.values() for option in group[:discards]]


def _summarise(rules: RuleSet, option: Choice, results: Array) -> Advice:
    scores, declared = results["score"], results[results["declared" if option.contract == NONE else "stood"]]
    ev, margin = float(scores.mean()), float(_Z * scores.std(ddof=1) / len(scores) ** 0.5)
    is_bid = option.contract != NONE
    return Advice(
        action=option.move.label,
        contract=rules.ladder[option.contract].name
        if is_bid
        else "pass"
        if option.move == Move.PASS
        else "take the talon",
        trump=None if option.trump == NONE else SUITS[option.trump],
        discard=spell(option.discard) or None,
        ev=ev,
        ev_low=ev - margin,
        ev_high=ev + margin,
        samples=len(scores),
        declares=len(declared) / len(scores),
        declared_samples=len(declared),
        success_rate=float(declared["made"].mean()) if len(declared) and option.move != Move.PASS else None,
    )
