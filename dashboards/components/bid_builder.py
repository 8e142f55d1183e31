"""A bid put together from its words: tap "piros", "40-100" and "ulti", and then bid it."""

from collections.abc import Collection, Sequence

from dashboards.components.clicks import button
from dashboards.components.markup import Markup, joined, row, tag
from dashboards.components.words import say
from pipelines.figures.words import term
from ulti_core.game.actions import Action
from ulti_core.rules import RuleSet
from ulti_core.rules.ladder import Contract


def price(contract: Contract) -> Markup:
    return tag("small", "+".join(map(str, sorted(contract.values.values(), reverse=True))))


def bid_builder(rules: RuleSet, bids: Sequence[Action], chosen: Collection[str], enabled: bool = True) -> Markup:
    """Buttons that build one of `bids`, all of one kind. A word clicks as `word`, and is greyed if it leads to none."""
    if not bids:
        return Markup()
    offered, taken = {frozenset(each.value.split()): each for each in bids}, frozenset(chosen)
    words = dict.fromkeys(
        word for each in rules.ladder for word in each.name.split() if any(word in bid for bid in offered)
    )
    chips = (
        button(
            term(word),
            f"word {word}",
            pressed=word in taken,
            enabled=word in taken or any(taken | {word} <= each for each in offered),
        )
        for word in words
    )
    if bid := offered.get(taken):
        contract = next(each for each in rules.ladder if each.name == bid.value)
        label = joined([say("moves.make_bid", contract=term(bid.value)), price(contract)])
        return joined([row(*chips), row(button(label, f"move {bid}", "chip main", enabled=enabled))])
    lowest = next((each.value for parts, each in offered.items() if taken <= parts), bids[0].value)
    return joined([row(*chips), tag("p", say("moves.build", contract=term(lowest)), kind="note")])
