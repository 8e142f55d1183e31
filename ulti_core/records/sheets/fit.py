"""How well a change of the players' points fits what its row tells. This settles the unit and the kind of cells."""

from contextlib import suppress
from functools import cache

from ulti_core.errors import Unreadable
from ulti_core.records.claims import possible_scores
from ulti_core.records.payments import Points, is_even, is_personal
from ulti_core.records.sheets.story import Story, claim_of
from ulti_core.rules import RuleSet

ROUND_SUM = 5  # a stake is a multiple of this, unless much evidence says otherwise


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
        written = [change[place] for place in paid]
        with suppress(Unreadable):
            claim = claim_of(story, tuple([self.names[place] for place in paid]), self.rules)
            if claim and (payments := possible_scores(self.rules, claim)):
                if not any(written) and tuple(written) in payments:
                    return None  # nothing is any multiple of nothing
                return frozenset(filter(None, (multiple_of(written, payment) for payment in payments)))
        return None

    def _oddness(self, story: Story, change: Points) -> int:
        """0 for a deal's right payment, or one of the usual shape; up to 4 for what no deal pays."""
        if sum(change):
            return 1  # a slip, however the sheet is read
        multiples = self.multiples(story, change) if story.contract else None
        if multiples is None:
            return 0 if is_even(change) else 1 if is_personal(change) or not any(change) else 3
        if any(times == 1 or (times > 0 and times % ROUND_SUM == 0) for times in multiples):
            return 0
        return 2 if is_even(change) else 4


def multiple_of(points: Points | list[int], unit: Points) -> int | None:
    """The whole number by which some points are another's."""
    largest = max(unit, key=abs)
    times = points[unit.index(largest)] // largest if largest else 0
    return times if times and all(each == times * one for each, one in zip(points, unit, strict=True)) else None
