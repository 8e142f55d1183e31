"""A study under one rule set, in the form that is handed to workers."""

from dataclasses import astuple, dataclass, replace
from math import comb

import numpy as np

from ulti_core.analysis.studies.choices import UNNARROWED, CardClass, Narrowing
from ulti_core.analysis.studies.narrowing import StudyChoice, suit_for
from ulti_core.analysis.studies.outcomes import Scratch, StudyOutcome, try_choices
from ulti_core.analysis.studies.situations import Afterwards, Setting, Situation, StudiedDecision, find_situations
from ulti_core.bots.options.sampling import World
from ulti_core.bots.options.trials import Line, Trial
from ulti_core.bots.seating import Bot, brains_at
from ulti_core.errors import UltiError
from ulti_core.kernel.auction import forehand_size
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.jit import Array
from ulti_core.kernel.state import Rules
from ulti_core.rules import RuleSet
from ulti_core.text.languages import tell

_OF_THE_DECLARER = (StudiedDecision.CONCEDE, StudiedDecision.REKONTRA, StudiedDecision.LEAD)


@dataclass(frozen=True)
class Experiment:
    """Finds a study's situations and plays its choices. Each deal depends only on the seed and its number."""

    rules: RuleSet
    bot: Bot
    seed: int
    decision: StudiedDecision
    choices: tuple[Narrowing, ...]
    afterwards: Afterwards = Afterwards.BOTS
    hand: int = 0
    imposed: Narrowing = UNNARROWED

    def __post_init__(self) -> None:
        most = forehand_size(self.rules.kernel) if self.decision == StudiedDecision.OPENING else 10
        if self.hand.bit_count() > most:
            raise UltiError(tell("choice.long_hand", decision=self.decision.label, most=most))

    def situations(self, start: int, stop: int) -> Array:
        """A `Situation` for each decision of these deals at which every choice is legal."""
        deals, found = np.arange(start, stop), np.empty(0, Situation.dtype)
        recurs = self.decision in (StudiedDecision.CALL, StudiedDecision.OVERCALL, StudiedDecision.CARD)
        length = len(deals) * (32 if recurs else 2)
        while length > len(found):
            found = np.empty(length, Situation.dtype)
            length = find_situations(*self._for_the_kernel(), deals, found)
        return found[:length].copy()

    def outcomes(self, situations: Array) -> Array:
        """A `StudyOutcome` for each situation and choice."""
        found = np.empty((len(situations), len(self.choices)), StudyOutcome.dtype)
        scratch = Scratch(np.zeros(1, World.dtype), np.zeros(1, Line.dtype), np.zeros((1, 1), Trial.dtype))
        try_choices(*self._for_the_kernel(), situations.astype(Situation.dtype), scratch, found)
        return found

    def _for_the_kernel(self) -> tuple[Rules, Array, Setting, Array]:
        codes = self.seed, self.bot.kind, self.decision, self.afterwards, self.hand
        bids = astuple(self._imposed_bid()), astuple(self._bid_in_view())
        setting = np.array([(*codes, self._odds(), *bids)], Setting.dtype)[0]
        choices = np.array([astuple(each) for each in self.choices], StudyChoice.dtype)
        return self.rules.kernel, brains_at(self.rules, [self.bot.kind]), setting, choices

    def _odds(self) -> list[int]:
        """Each seat's relative odds of being dealt `hand`. A forehand with twelve cards holds it more often."""
        if self.decision == StudiedDecision.OPENING:
            return [1, 0, 0]
        if self.imposed.move != NONE:
            return [int(self.decision != StudiedDecision.KONTRA), *[int(self.decision not in _OF_THE_DECLARER)] * 2]
        given, first = self.hand.bit_count(), forehand_size(self.rules.kernel)
        if given == 10 < first and self.decision not in _OF_THE_DECLARER:
            return [0, 1, 1]  # a whole hand, as it was dealt
        return [comb(size, given) for size in (first, 10, 10)]

    def _imposed_bid(self) -> Narrowing:
        """The imposed bid, narrowed so that the forehand keeps its given cards. Ten given cards also fix its suit."""
        bid, others = self.imposed, ~CardClass.of(self.hand)
        if bid.move == NONE or self.decision == StudiedDecision.KONTRA or self.rules.kernel.one_round:
            return bid
        if bid.trump == NONE and self.hand.bit_count() == 10 and self.decision in _OF_THE_DECLARER:
            bid = replace(bid, trump=int(suit_for(self.rules.kernel, bid.contract, self.hand)))
        return replace(bid, first=others, second=others)

    def _bid_in_view(self) -> Narrowing:
        """The bid whose suit stands in for trumps: the choices' trump bid with most parts, the last on a tie."""
        ladder = self.rules.ladder
        bids = [each for each in self.choices if each.contract != NONE and not ladder[each.contract].bid.no_trump]
        return max(reversed(bids), key=lambda each: len(ladder[each.contract].bid.parts), default=UNNARROWED)
