"""What to bid with these cards. Every option is played on the same sampled deals, by club bots."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ulti_core.analysis.selfplay import derive_seed
from ulti_core.bots import trials
from ulti_core.bots.model import brains_for
from ulti_core.bots.seating import BOTS
from ulti_core.errors import UltiError, Unreadable, quoted
from ulti_core.game.cards import CARDS, SUITS, cards_in, mask_of, spell
from ulti_core.game.spelling import Cards, read_cards
from ulti_core.kernel.auction import trump_choices
from ulti_core.kernel.codes import NONE, Move
from ulti_core.kernel.jit import Array
from ulti_core.rules import RuleSet

ASSUMED_BOTS = BOTS["club"].label
_Z = 1.96  # the samples are far too many for Student's t to differ
_FIRST_BIDS, _FIRST_DISCARDS, _SHOWN = 14, 4, 8
_LEAST_BIDS, _SIFTING_SAMPLES = 4, 100
_NEAR = 6.0  # points below the best bid
_CANDIDATE_WORLDS = 25  # dealt for each one needed, over a standing bid
_LEAST_WORLDS = 0.25  # as a share of those wanted


class Option(NamedTuple):
    move: int
    contract: int = NONE
    trump: int = NONE
    discard: int = 0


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
    unusual_bid: bool  # the bots seldom open with the standing bid, so the nearest hands stand in


def advise(
    cards: Cards, rules: RuleSet, over: str | None = None, bidder_is_next: bool = False, samples: int = 4000
) -> Answer:
    """`over` is a standing bid. The forehand made it, and sits just before us unless `bidder_is_next`."""
    question = _question(cards, rules, over, bidder_is_next)
    with ThreadPoolExecutor(4) as pool:
        bench = _Bench(rules, question, pool)
        options = bench.first_options()
        if len(options) > _SHOWN:
            options = _best_of_each(bench.ranked(options, "narrow", samples // 16), 2, _SHOWN + 2)
            options = _best_of_each(bench.ranked(options, "choose", samples // 4), 1, _SHOWN)
        # The winners of a choice look better than they are, so the figures come from fresh deals.
        worlds, unusual = bench.worlds("report", samples)
        advice = [_summarise(rules, *each) for each in zip(options, bench.play(options, worlds), strict=True)]
    return Answer(sorted(advice, key=lambda each: -each.ev), unusual)


def _question(cards: Cards, rules: RuleSet, over: str | None, bidder_is_next: bool) -> trials.Question:
    (hand,) = read_cards([cards])
    if twice := {CARDS[card] for card in hand if hand.count(card) > 1}:
        raise Unreadable(f"The hand has {' '.join(sorted(twice))} more than once.")
    if len(hand) not in (10, 12):
        raise Unreadable(f"A hand has 10 cards, or 12 with the talon; this has {len(hand)}.")
    standing = rules.find(over) if over else NONE
    if standing is None:
        raise UltiError(f"{quoted(over)} is not a contract under the rules {quoted(rules.name)}.")
    if len(hand) == 10 and not over and rules.options.auction.style == "robbing":
        raise UltiError("With 10 cards there is a bid to beat: say which. The forehand opens with 12.")
    question = trials.Question.new()
    question.hand, question.standing, question.seat = (
        mask_of(hand),
        standing,
        1 + bidder_is_next if over else 0,
    )
    return question


class _Bench:
    def __init__(self, rules: RuleSet, question: trials.Question, pool: ThreadPoolExecutor) -> None:
        self._rules, self._question, self._pool = rules, question, pool
        self._arguments = rules.kernel, brains_for(rules), question

    def _bids(self) -> Iterator[Option]:
        rules, hand, standing = self._rules, int(self._question.hand), self._question.standing
        floor = NONE if standing == NONE else rules.ladder[standing].rank
        discards = [mask_of(pair) for pair in combinations(cards_in(hand & ~int(rules.kernel.barred_discards)), 2)]
        for position, contract in enumerate(rules.ladder):
            suits = int(trump_choices(rules.kernel, position))
            for trump in [suit for suit in range(4) if suits >> suit & 1] or [NONE]:
                if hand.bit_count() == 12 and contract.rank > floor:
                    yield from (Option(Move.BID, position, trump, discard) for discard in discards)
                elif hand.bit_count() == 10 and rules.kernel.one_round:
                    yield from [Option(Move.BID, position, trump)] * (contract.rank > floor)
                    if rules.kernel.bid_without_talon and contract.rank_without_talon > floor:
                        yield Option(Move.BID_WITHOUT_TALON, position, trump)

    def _earnest(self, bids: list[Option]) -> list[Option]:
        """The bids that one could be left to play. Feints may pay against bots, but are no advice."""
        estimates = np.zeros(len(bids))
        trials.appraise_options(*self._arguments, _records(bids), estimates)
        best: dict[int, float] = {}
        groups: dict[tuple[int, ...], list[Option]] = {}
        for position in np.argsort(-estimates, kind="stable").tolist():
            bid, estimate = bids[position], estimates[position]
            if bid[:3] in groups or _is_near(estimate, best.setdefault(bid.contract, estimate)):
                groups.setdefault(bid[:3], []).append(bid)
        # The bot's estimate orders the discards; what each contract would pay is tried out.
        firsts, worlds = [group[0] for group in groups.values()], self.worlds("sift", _SIFTING_SAMPLES)[0]
        self._question.unopposed = True
        worths = [float(results["score"].mean()) for results in self.play(firsts, worlds)]
        self._question.unopposed = False
        ranked = sorted(zip(worths, firsts, strict=True), reverse=True)
        floor = min(ranked[:_LEAST_BIDS][-1][0], ranked[0][0] - max(_NEAR, ranked[0][0] / 2))
        return [
            bid
            for worth, first in ranked[:_FIRST_BIDS]
            if worth >= floor
            for bid in groups[first[:3]][:_FIRST_DISCARDS]
        ]

    def first_options(self) -> list[Option]:
        """What the club bot thinks best, and passing where that is allowed."""
        kernel, has_talon = self._rules.kernel, int(self._question.hand).bit_count() == 12
        bids = list(self._bids())
        if not bids and has_talon:
            raise UltiError("No contract is higher than that bid.")
        options = self._earnest(bids) if bids else []
        if not has_talon:
            can_rob = (
                not kernel.one_round and self._rules.ladder[self._question.standing].rank < self._rules.ladder[-1].rank
            )
            return [Option(Move.PASS), *options, *[Option(Move.TAKE_TALON)] * bool(can_rob)]
        if kernel.opener_may_pass and not kernel.one_round and self._question.seat == 0:
            options += [Option(Move.PASS, discard=each) for each in dict.fromkeys(bid.discard for bid in options[:8])]
        return options

    def worlds(self, purpose: str, wanted: int) -> tuple[Array, bool]:
        """Deals in which a club bot would have made the standing bid; if those are few, also the nearest."""
        worlds = np.zeros(wanted * (1 if self._question.standing == NONE else _CANDIDATE_WORLDS), trials.World.dtype)
        pieces = enumerate(np.array_split(worlds, 4))
        seeds = ((derive_seed(int(self._question.hand), purpose, number), piece) for number, piece in pieces)
        list(self._pool.map(lambda each: trials.deal_worlds(*self._arguments, *each), seeds))
        fitting, least = np.count_nonzero(worlds["regret"] == 0), int(_LEAST_WORLDS * wanted)
        nearest = np.argsort(worlds["regret"], kind="stable")[: min(max(fitting, least), wanted)]
        return worlds[nearest], bool(fitting < least)

    def play(self, options: list[Option], worlds: Array) -> list[Array]:
        def one(option: trials.Option) -> Array:
            results = np.zeros(len(worlds), trials.Trial.dtype)
            trials.try_option(*self._arguments, option, worlds, results)
            return results

        return list(self._pool.map(one, _records(options)))

    def ranked(self, options: list[Option], purpose: str, samples: int) -> list[Option]:
        means = [results["score"].mean() for results in self.play(options, self.worlds(purpose, max(samples, 8))[0])]
        return [options[position] for position in np.argsort(np.negative(means), kind="stable")]


def _is_near(worth: float, best: float) -> bool:
    return worth >= best - max(0.5, abs(best) / 4)


def _records(options: list[Option]) -> Array:
    return np.array(options, np.int64).reshape(-1).view(trials.Option.dtype)


def _best_of_each(ranked: list[Option], discards: int, bids: int) -> list[Option]:
    """The first few discards of each of the first few bids. Passing is always kept, as the bids' rival."""
    groups: dict[tuple[int, ...], list[Option]] = {}
    for option in ranked:
        if option[:3] in groups or len(groups) < bids or option.move == Move.PASS:
            groups.setdefault(option[:3], []).append(option)
    return [option for group in groups.values() for option in group[:discards]]


def _summarise(rules: RuleSet, option: Option, results: Array) -> Advice:
    scores, declared = results["score"], results[results["declared"]]
    ev, margin = float(scores.mean()), float(_Z * scores.std(ddof=1) / len(scores) ** 0.5)
    is_bid = option.contract != NONE
    return Advice(
        action=Move(option.move).label,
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
