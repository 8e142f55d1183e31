"""Test whether a row's change in scores is a payment that its deal could produce. All readings face this test."""

from functools import cache, lru_cache

from ulti_core.errors import Unreadable
from ulti_core.records.claims import legal_payments
from ulti_core.records.model import Claim
from ulti_core.records.payments import Points, is_payment, is_ramsch, without_dealer
from ulti_core.records.sheets.cells import CENTS
from ulti_core.records.sheets.story import NO_STORY, Story, claim_of
from ulti_core.rules import RuleSet

ROUND_SUM = 5 * CENTS  # a usual stake is a multiple of this; any other needs more evidence
# How badly a reading fails to explain a row. 0 is no fault.
MISPRICED = 1  # it looks like a payment, but not one of its contract; or it is a typo that the sheet's totals correct
UNEXPLAINED = 2


class Fit:
    def __init__(self, names: tuple[str, ...], rules: RuleSet) -> None:
        self.names, self.rules = names, rules
        self.pays_any_shape = rules.options.kontra.binds == "caller"  # since either defender may double any part
        self.prices, self.fault = cache(self._prices), cache(self._fault)

    def _prices(self, story: Story, change: Points) -> dict[int, float] | None:
        """Map each stake (in cents) at which the story pays this change to its weight. None if no contract is known."""
        # The declarer comes first and the smallest share last, which is the dealer's if four are paid.
        places = sorted(range(len(change)), key=lambda at: (self.names[at] != story.declarer, -abs(change[at])))
        seats = [*sorted(places[:3]), *(at for at in places[3:] if change[at])]
        try:
            claim = claim_of(story, tuple([self.names[at] for at in seats[:3]]), self.rules)
        except Unreadable:
            return None
        paid = tuple([change[at] for at in seats])
        if paid[3:] and paid[3] not in paid[:3]:  # a dealer pays like a defender
            return {} if claim else None
        return _prices(self.rules, claim, without_dealer(paid, claim.declarer) if paid[3:] else paid) if claim else None

    def _fault(self, story: Story, change: Points) -> int:
        if sum(change):
            return 0 if is_ramsch(self.rules, tuple(each // CENTS for each in change)) else UNEXPLAINED
        prices = self.prices(story, change) if story.contract else None
        if prices is None and is_payment(change, CENTS):
            sizes = [abs(each) for each in change if each]
            return MISPRICED if max(sizes) == 5 * min(sizes) else 0  # a rekontra against one defender alone is rare
        if prices is None:
            return UNEXPLAINED * any(change)
        if any(price == CENTS or price % ROUND_SUM == 0 for price in prices):
            return 0
        return MISPRICED if prices or is_payment(change) else UNEXPLAINED

    def could_be_a_deal(self, change: Points) -> bool:
        return any(change) and self.fault(NO_STORY, change) < UNEXPLAINED


@lru_cache(maxsize=16384)
def _prices(rules: RuleSet, claim: Claim, change: Points) -> dict[int, float]:
    payments, largest = legal_payments(rules, claim), max(change, key=abs)
    if not largest:
        return {CENTS: 1.0} if change in payments else {}
    seat = change.index(largest)
    prices = {payment: largest // payment[seat] for payment in payments if payment[seat] * largest > 0}
    fitting = (payment for payment, price in prices.items() if change == tuple([price * each for each in payment]))
    return {prices[payment]: sum(weight for weight, _ in payments[payment]) for payment in fitting}
