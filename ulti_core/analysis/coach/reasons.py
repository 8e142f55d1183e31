"""Explain why one option is better than another, from the sampled deals on which both were tried."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ulti_core.analysis.coach.choices import Choice
from ulti_core.analysis.coach.lies import Lie, lies
from ulti_core.analysis.coach.replaying import Example, play_both_ways
from ulti_core.analysis.coach.weighing import Sample, margin_of
from ulti_core.bots.club.facts import certainly_lost
from ulti_core.bots.options.bench import Bench, at_worse_table
from ulti_core.bots.options.menu import CONCEDE, arguments_of
from ulti_core.game.cards import SUITS
from ulti_core.game.position import Position
from ulti_core.kernel.cards import ACES, KINGS, OVERS, SEVENS
from ulti_core.kernel.codes import NONE, Move, Part, Phase
from ulti_core.kernel.jit import Array
from ulti_core.rules.contracts import PART_NAMES, accented
from ulti_core.text.languages import Message, tell

_SURE = 1.4  # a claim must exceed its 95% margin by this factor, since it is picked as the best of several
_ENOUGH_DEALS = 0.3  # the least share of deals for a contract to be compared, or for a seat to count as declaring
_EXPLAINS = 0.25  # the least share of the gain that a reason must explain to be mentioned
_MOST_OF_THE_GAIN, _TOO_USUAL = 0.7, 0.7  # a decisive lie's least share of the gain, and greatest share of the deals
_STOPPERS = {
    "seven": (SEVENS, {Part.ULTI}),
    "king": (KINGS, {Part.HUNDRED_40}),
    "over": (OVERS, {Part.HUNDRED_40}),
    "ace": (ACES, {Part.DURCHMARS, Part.FOUR_ACES}),
}


class Reason(NamedTuple):
    """A claim that something happens more often after one option than after the other."""

    key: str  # of its message in the locale table `why`
    part: int
    rates: tuple[float, float]  # how often it happens after the better option, and after the other
    evidence: Array  # one value per deal; the mean is above zero if the claim is true
    points: float  # about how much of the gain it explains


def sure_kontras(position: Position, choice: Choice) -> list[int]:
    """The parts that an option doubles and that the seat can see to be lost."""
    _, board, seat = position
    if board.phase != Phase.SPEAK or seat.number == board.declarer:
        return []
    return [part for part in _doubled(choice) if certainly_lost(board, seat) >> part & 1]


def _doubled(choice: Choice) -> list[int]:
    return arguments_of(list(choice.option.actions), Move.KONTRA)


def _the(part: int) -> Message:
    return tell(f"the_part.{PART_NAMES[Part(part)]}")


def _usual(values: Array) -> int:
    found, counts = np.unique(values, return_counts=True)
    return int(found[counts.argmax()])


def _is_clear(evidence: Array) -> bool:
    return bool(evidence.mean() > _SURE * margin_of(evidence))


class Contrast:
    """Compares two options that were tried on the same sample of deals, and explains the difference."""

    def __init__(self, bench: Bench, sample: Sample, better: Choice, other: Choice) -> None:
        self._bench, self._position, self._sample, self._choices = bench, bench.position, sample, (better, other)
        self._trials = np.stack([sample.trials_of(better), sample.trials_of(other)])
        self._scores = at_worse_table(self._trials).astype(float)
        self.gains = self._scores[0] - self._scores[1]
        self._mean_gain = float(self.gains.mean())

    def sentences(self, is_close: bool, for_better: bool = True) -> tuple[Message, ...]:
        """Explain the difference in words, from the side of the better option or, if not `for_better`, of the other."""
        order = slice(None, None, 1 if for_better else -1)
        said = list(self._certainties())
        if not is_close and not said and (claims := self.clear_claims()):
            for each in claims[:2]:
                rate, other_rate = each.rates if for_better else each.rates[::-1]
                said.append(tell(f"why.{each.key}", part=_the(each.part), rate=rate, other_rate=other_rate))
        elif not is_close and self._position.board.phase < Phase.TRUMP and self.fates[0] != self.fates[1]:
            said += [self._fate(row, way) for row, way in zip([0, 1][order], ("this", "other"), strict=True)]
        if not is_close and len(said) < 2 and (lie := self.lie):
            inside, outside = self.gains[lie.holds].mean(), self.gains[~lie.holds].mean()
            words = lie.in_words(self._position)
            said.append(tell("why.lie", lie=words, chance=lie.holds.mean(), inside=inside, outside=outside))
        sentences = said or [tell("why.close" if is_close else "why.spread")]
        return tuple(tell("words.capital", text=each) for each in sentences)

    def _certainties(self) -> Iterator[Message]:
        better, other = self._choices
        trumps = int(self._position.seat.hand & self._position.board.trumps)
        for part in set(sure_kontras(self._position, better)) - set(_doubled(other)):
            held = (name for name, (cards, parts) in _STOPPERS.items() if trumps & cards and part in parts)
            yield tell(f"why.holds_{next(held, 'proof')}", part=_the(part))
        for part in (part for part in Part if (other.ruled_out & ~better.ruled_out) >> part & 1):
            yield tell("why.ruled_out", part=_the(part))

    def clear_claims(self) -> list[Reason]:
        """The claims that are statistically clear and explain enough of the gain, the most important first."""
        claims = (each for each in self.claims() if each.points > _EXPLAINS * self._mean_gain > 0)
        return sorted((each for each in claims if _is_clear(each.evidence)), key=lambda each: -each.points)

    def claims(self) -> Iterator[Reason]:
        rules, trials = self._position.rules, self._trials
        contract, declares = self.fates[0] if self._position.board.phase < Phase.TRUMP else self._standing()
        alike = ((trials["contract"] == contract) & (trials["declared"] == declares)).all(axis=0)
        if contract == NONE or alike.mean() < _ENOUGH_DEALS:
            return
        trials, side = trials[:, alike], 1 if declares else -1
        stake = (1 + declares) * alike.mean()  # the declarer is paid by two

        def claim(key: str, part: int, happens: Array, worth: float) -> Reason:
            evidence = (happens[0].astype(float) - happens[1]) * np.sign(worth)
            return Reason(key, part, tuple(happens.mean(axis=1)), evidence, evidence.mean() * abs(worth) * stake)

        values = rules.ladder[contract].values
        for part, value in values.items():
            made = trials["made_parts"] >> part & 1
            yield from self._wagers(part, made, side)
            if CONCEDE not in (each.first for each in self._choices):
                worth = 2 * side * value * (1 + trials["doubled"].mean())
                yield claim("made" if declares else "declarer_makes", part, made, worth)
        for part in PART_NAMES:
            value = side * rules.kernel.silent[part] * rules.kernel.contracts[contract].factor
            yield claim("silent" if declares else "their_silent", part, trials["silent_made"] >> part & 1, value)
            yield claim("silent_lost", part, trials["silent_lost"] >> part & 1, -value)
        if declares and self._position.board.phase < Phase.PLAY:
            yield claim("doubled", Part.PARTI, trials["doubled"], -rules.ladder[contract].total / 4)

    def _wagers(self, part: int, made: Array, side: int) -> Iterator[Reason]:
        """Reasons for or against a kontra (does our side usually win the part?) and conceding (is it often made?)."""
        for row, choice in enumerate(self._choices):
            rates, wins = (made[row].mean(),) * 2, side * (made[row] - 0.5)
            if part in _doubled(choice) and part not in _doubled(self._choices[1 - row]):
                key, evidence = ("kontra_loses", -wins) if row else ("kontra_pays", wins)
                yield Reason(key, part, rates, evidence, self._mean_gain)
            if self._choices[1 - row].first == CONCEDE:
                yield Reason("playing_on", part, rates, 0.5 - made[row] if row else made[row], self._mean_gain)

    def _standing(self) -> tuple[int, bool]:
        _, board, seat = self._position
        return int(board.contract), bool(board.declarer == seat.number)

    @cached_property
    def fates(self) -> list[tuple[int, bool]]:
        """For each option, the seat's commonest contract and True; or (NONE, False) if it seldom declares."""
        declared = [trials["contract"][trials["declared"]] for trials in self._trials]
        enough = _ENOUGH_DEALS * len(self.gains)
        return [(_usual(each), True) if len(each) > enough else (NONE, False) for each in declared]

    def _fate(self, row: int, way: str) -> Message:
        trials, (contract, declares) = self._trials[row], self.fates[row]
        deals = (trials["declared"] == declares) & ((trials["contract"] == contract) | (not declares))
        figures = {"way": tell(f"why.{way}_way"), "chance": deals.mean(), "points": self._scores[row, deals].mean()}
        if not declares:
            return tell("why.always_defends" if deals.all() else "why.defends", **figures)
        terms, trump = self._position.rules.ladder[contract], _usual(trials["trump"][deals])
        rates = {part: (trials["made_parts"][deals] >> part & 1).mean() for part in terms.values}
        weakest = min(rates, key=lambda part: (part == Part.PARTI, rates[part]))
        name: str = accented(terms.name)
        if trump > 0:
            name = tell("why.in_suit", contract=name, suit=tell(f"suit.{SUITS[trump]}"))
        return tell("why.plays", contract=name, part=_the(weakest), rate=rates[weakest], **figures)

    @cached_property
    def lies(self) -> list[Lie]:
        return list(lies(self._position, self._sample.worlds, int(self._position.board.trump)))

    @cached_property
    def lie(self) -> Lie | None:
        """The lie of the cards that gives most of the gain, if any: picked on half the deals, tested on the rest."""
        holds, half = np.array([each.holds for each in self.lies]), len(self.gains) // 2
        early = self.gains[:half]
        lifts = holds[:, :half] @ (early - early.mean()) * [each.appeal for each in self.lies]
        is_fit = (holds @ self.gains > _MOST_OF_THE_GAIN * self.gains.sum()) & (holds.mean(axis=1) < _TOO_USUAL)
        best = self.lies[(lifts * is_fit).argmax()]
        is_shown = self._mean_gain > 0 and (lifts * is_fit).max() > 0 and _is_clear(self.lift(best)[half:])
        return best if is_shown else None

    def lift(self, lie: Lie) -> Array:
        """Per-deal evidence for a lie of the cards. Its mean is above zero if the gain is larger where it holds."""
        lift: Array = (lie.holds - lie.holds.mean()) * (self.gains - self._mean_gain)
        return lift

    def example(self) -> Example | None:
        """Play out both options on a deal with a median gain, among those where the decisive lie (if any) holds."""
        among_bots = self._trials["score"]  # the example is played by the bots, so it must show a gain against them
        shows = (self.gains > 0) & (among_bots[0] > among_bots[1])
        (places,) = np.nonzero(shows & self.lie.holds if self.lie else shows)
        if not len(places):
            return None
        world = self._sample.worlds[places[self.gains[places].argsort(kind="stable")[len(places) // 2]]]
        options = [self._sample.tried[self._sample.choices.index(each)] for each in self._choices]
        found = play_both_ways(self._bench, options, world)
        return found if found.better.points > found.other.points else None
