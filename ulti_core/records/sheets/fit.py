"""How well a change of the players' points fits what its row tells. This settles the unit and the kind of cells."""

from contextlib import suppress
from functools import cache

from ulti_core.errors import Unreadable
from ulti_core.records.claims import possible_scores
from ulti_core.records.payments import ROUND_SUM, Points, is_even, is_personal, multiple_of
from ulti_core.records.sheets.story import Story, claim_of
from ulti_core.rules import RuleSet

# How odd a row is, if the sheet is read in some way.
RIGHT = 0  # it pays what its contract does, or has the usual shape
RARE = 1  # a personal kontra, a deal without payment, or a slip
MISPRICED = 2
NO_PAYMENT = 3
WRONG = 4  # neither its contract's payment nor any deal's


class Fit:
    def __init__(self, names: tuple[str, ...], rules: RuleSet) -> None:
        self.names, self.rules = names, rules
        self.multiples, self.oddness = cache(self._multiples), cache(self._oddness)

    def _multiples(self, story: Story, change: Points) -> frozenset[int] | None:
        """How many times a change may be the payment for a story. None if that cannot be told."""
        paid = [place for place, name in enumerate(self.names) if change[place] or name == story.declarer]
        if len(paid) > 3:
            return frozenset() if story.names_a_contract else None
        paid = sorted([*paid, *(place for place in range(len(change)) if place not in paid)][:3])
        written = tuple([change[place] for place in paid])
        with suppress(Unreadable):
            claim = claim_of(story, tuple([self.names[place] for place in paid]), self.rules)
            if claim and (payments := possible_scores(self.rules, claim)):
                if not any(written) and written in payments:
                    return None  # nothing is any multiple of nothing
                return frozenset(filter(None, (multiple_of(written, payment) for payment in payments)))
        return None

    def _oddness(self, story: Story, change: Points) -> int:
        if sum(change):
            return RARE
        multiples = self.multiples(story, change) if story.contract else None
        if multiples is None:
            return RIGHT if is_even(change) else RARE if is_personal(change) or not any(change) else NO_PAYMENT
        if any(times == 1 or (times > 0 and times % ROUND_SUM == 0) for times in multiples):
            return RIGHT
        return MISPRICED if is_even(change) else WRONG
