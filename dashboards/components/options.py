"""Advice as it is shown: in a hint, on the Advisor, and in a review."""

from collections.abc import Iterator, Mapping, Sequence

import streamlit as st

from dashboards.components import cards, moves
from dashboards.components.markup import Markup, joined, sentence, table_row, tag
from dashboards.components.own_option import NO_OWN_OPTION, OwnOption
from dashboards.components.visitor import heavy_work
from dashboards.components.words import say
from pipelines.figures.words import term
from ulti_core.analysis.coach.advice import Answer, behind_feint
from ulti_core.analysis.coach.answers import SELDOM, Advice
from ulti_core.analysis.coach.fields import write_position
from ulti_core.analysis.coach.hands import advise
from ulti_core.game.actions import Action
from ulti_core.game.view import View
from ulti_core.rules import RuleSet
from ulti_core.text.languages import number, spoken, tell

_WORTH_A_WORD, _OFTEN = 0.05, 0.3  # shares of the deals


def ask(view: View, own: OwnOption = NO_OWN_OPTION) -> Answer:
    return _ask(view.rules, write_position(view), own, view)


@st.cache_resource(max_entries=64, show_spinner=False, hash_funcs={RuleSet: hash})
def _ask(rules: RuleSet, position: object, own: OwnOption, _view: View) -> Answer:
    """Cached `advise`. `rules` and `position` are only the cache's key, in place of the unhashed view."""
    with heavy_work():
        return advise(_view, bid=own.bid, discard=own.discard, trump=own.trump)


def actions_in(option: Advice) -> list[Action]:
    return [moves.parse(text) for text in option.actions]


def chance(rate: float) -> str:
    """Format a rate in whole percents, without rounding it to 0% or 100%."""
    return f"<{0.01:.0%}" if 0 < rate < 0.005 else f">{0.99:.0%}" if 0.995 <= rate < 1 else f"{rate:.0%}"


def gain(points: float) -> str:
    return number(points, "+z,.1f")


def in_trumps(words: str, trump: str | None) -> str:
    is_told = trump is None or "piros" in words
    return words if is_told else say("options.in_trumps", contract=words, suit=cards.suit_name(trump or ""))


def label(option: Advice, view: View, in_a_sentence: bool = False, with_trump: bool = False) -> Markup:
    """An option's actions in words, joined by "and"."""

    def deed(action: Action) -> str:
        if action.kind not in moves.BIDS:
            shown = moves.shown(action, view)
            return sentence("options.play", card=shown) if action.kind == "play" and in_a_sentence else shown
        matters = with_trump or option.declares >= _WORTH_A_WORD or option.is_own
        trump = option.trump if matters else None
        return say("options.bid", contract=in_trumps(moves.in_words(action, view), trump))

    actions = actions_in(option)
    return joined((deed(each) for each in actions if each.kind != "done" or len(actions) == 1), say("options.and"))


def _distinct(options: Sequence[Advice]) -> list[Advice]:
    """Drop the options that repeat the same actions in another order. Of such twins, the player's own is kept."""
    kept: dict[object, Advice] = {}
    for option in options:
        key = frozenset(option.actions), option.trump
        if key not in kept or option.is_own:
            kept[key] = option
    return list(kept.values())


def verdict(options: Sequence[Advice], view: View) -> Markup:
    """The markup of the best option in a sentence, with its reasons, its plan, any ties and the player's own option."""
    best, *others = _distinct(options)
    first = sentence("options.best", option=label(best, view, in_a_sentence=True))
    if best.then and best.then_rate >= _OFTEN and not _stands_by_bid(best):
        key = "options.best_with_talon" if best.action == "take_talon" else "options.best_with_plan"
        first = sentence(key, option=label(best, view), then=in_trumps(term(best.then), best.then_trump))
    first = joined([first, tag("mark", say("options.way_out"))]) if best.way_out else first
    why = "" if best.why == (tell("why.close"),) and any(each.rank == best.rank for each in others) else reasons(best)
    remarks = [say("options.way_out_explained") if best.way_out else "", why, " ".join(_plan(best))]
    if feint := behind_feint(options):
        plain, added = feint
        may_raise = [say("options.may_raise")] if view.rules.kernel.closing_passes == 3 else []
        why_low = say("options.feint_adds", points=added, worth=gain(plain.if_it_stands or 0.0))
        remarks = [" ".join([why_low, *may_raise]), " ".join(_plan(best))]
        first = sentence("options.feint", option=label(best, view), contract=game_of(plain))
    if equals := [label(each, view) for each in others if each.rank == best.rank]:
        remarks.append(sentence("options.equal", options=joined(equals, "; ")))
    for own in (each for each in others if each.is_own):
        remarks.append(sentence("options.own", option=label(own, view), points=gain(own.ev), best=gain(best.ev)))
    return tag("div", *(tag("p", each) for each in (first, *remarks) if each), kind="verdict")


def game_of(option: Advice) -> str:
    return in_trumps(term(option.then if _stands_by_bid(option) else option.contract), option.trump)


def reasons(option: Advice) -> str:
    return " ".join(map(spoken, option.why))


def _stands_by_bid(option: Advice) -> bool:
    return option.action == "pass" and bool(option.parts)


def _plan(option: Advice) -> Iterator[str]:
    """Yield sentences on how the auction is likely to go on after this option."""
    seldom_stands = option.action in moves.BIDS and option.declares < SELDOM
    if _stands_by_bid(option):
        yield say("options.stand_by_it")
    elif seldom_stands:
        yield say(
            "options.seldom_stands" if option.declares >= _WORTH_A_WORD else "options.hardly_stands",
            rate=chance(option.declares),
        )
    if option.then and option.then_rate >= _WORTH_A_WORD and not _stands_by_bid(option):
        then, others = in_trumps(term(option.then), option.then_trump), option.goes_on - option.then_rate
        key = "options.then_or_others" if others >= _WORTH_A_WORD else "options.then"
        yield say(key, then=then, rate=chance(option.then_rate), others=chance(others))
    if seldom_stands and option.declares + option.goes_on < SELDOM:
        yield say("options.defend")


def part_chances(parts: Mapping[str, float]) -> str:
    return ", ".join(f"{term(part)}:\u00a0{chance(rate)}" for part, rate in parts.items())


def bid_chances(option: Advice) -> str:
    """The chances of a bid's parts and of its notable silent bonuses, as text."""
    silent = (say("options.silent", chance=part_chances({part: rate})) for part, rate in option.silent.items())
    return ", ".join([part_chances(option.parts or {}), *silent])


def _details(option: Advice) -> Iterator[str]:
    if option.parts and option.if_it_stands is not None and (option.declares >= _WORTH_A_WORD or option.is_own):
        yield say("options.if_it_stands", parts=bid_chances(option), points=gain(option.if_it_stands))
    if option.ruled_out:
        yield say("options.ruled_out", parts=", ".join(map(term, option.ruled_out)))
    elif option.blocks or (not option.parts and option.rank > 1):
        yield reasons(option)
    yield from _plan(option)


def tags(option: Advice, own: str = "options.yours") -> Markup:
    marks = {own: option.is_own, "options.way_out": option.way_out, "options.blocks": option.blocks}
    return joined(tag("mark", say(key)) for key, applies in marks.items() if applies)


def ranking(options: Sequence[Advice], view: View, own: str = "options.yours") -> Markup:
    """A table of the options, best first. Ties share a number. `own` is the key of the tag on the player's option."""
    options = _distinct(options)
    ranks = [each.rank for each in options]
    rows = [table_row(["#", say("columns.option"), say("columns.points")], "th")]
    for option in options:
        place = f"{sum(rank < option.rank for rank in ranks) + 1}{'=' if ranks.count(option.rank) > 1 else ''}"
        margin = number((option.ev_high - option.ev_low) / 2, ".1f")
        cells = (
            tag("td", place),
            tag("td", label(option, view), tags(option, own), tag("small", " ".join(_details(option)))),
            tag("td", tag("b", gain(option.ev)), tag("span", f"\u00a0±{margin}", kind="margin")),
        )
        rows.append(tag("tr", *cells, kind="own" if option.is_own else ""))
    return tag("table", *rows, kind="options ranking")
