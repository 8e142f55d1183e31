"""One sampled deal that shows a reason, played both ways a trick at a time."""

from collections.abc import Sequence
from itertools import zip_longest

from dashboards.components import cards, options
from dashboards.components.markup import Markup, fold, joined, tag
from dashboards.components.words import say
from pipelines.figures.words import term
from ulti_core.analysis.coach.answers import Advice
from ulti_core.analysis.coach.replaying import Way
from ulti_core.game.view import View

_WAYS = "better", "other"


def seat_names(view: View) -> list[str]:
    """Labels for the seats of a position without players' names: "you", and the other seats' names."""
    return [say("example.you") if seat == view.seat else say(f"seats.{seat}") for seat in range(3)]


def both_ways(ranked: Sequence[Advice], view: View) -> Markup:
    """The markup of an example deal played with the better option and with the other. Empty if no option has one."""
    if not (best := next((each for each in ranked if each.example), None)) or not (example := best.example):
        return Markup()
    names = seat_names(view)
    held = [*zip(names, example.hands, strict=True), (say("felt.talon"), example.talon)]
    hands = (_pair(name, cards.hand(hand.split())) for name, hand in held if hand)
    ways = example.better, example.other
    steps = _pair(*(tag("b", say("example.result", points=options.gain(way.points))) for way in ways))
    for tricks in reversed(list(zip_longest(*(_tricks(way, names) for way in ways), fillvalue=""))):
        steps = joined([_pair(*tricks), fold(say("example.next"), steps)])
    headings = (
        joined([tag("b", say(f"example.{key}")), _game(way, names)]) for key, way in zip(_WAYS, ways, strict=True)
    )
    return fold(say("example.title"), tag("div", *hands, _pair(*headings), steps, kind="example"), key="example")


def _pair(left: str, right: str) -> Markup:
    return tag("div", tag("div", left), tag("div", right), kind="pair")


def _game(way: Way, names: Sequence[str]) -> Markup:
    if way.contract is None or way.declarer is None:
        return Markup()
    return tag("small", f"{names[way.declarer]}: {options.in_trumps(term(way.contract), way.trump)}")


def _tricks(way: Way, names: Sequence[str]) -> list[str]:
    """The markup of each trick, with the name of its leader."""
    tricks = (way.plays[start : start + 3] for start in range(0, len(way.plays), 3))
    return [
        joined([cards.inline([card for _, card in each]), tag("small", say("example.led", who=names[each[0][0]]))])
        for each in tricks
    ]
