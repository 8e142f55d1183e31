"""What should I do here?"""

import streamlit as st

from dashboards.components import context, moves, options
from dashboards.components.advice import draw_answer
from dashboards.components.own_option import NO_OWN_OPTION, OwnOption, choose_own_option
from dashboards.components.position_builder import PositionBuilder
from dashboards.components.text import notice
from dashboards.components.visitor import heavy_work
from dashboards.components.words import say
from ulti_core.analysis.coach.advice import Answer
from ulti_core.analysis.coach.hands import advise_hand
from ulti_core.errors import UltiError
from ulti_core.rules import RuleSet


@st.cache_resource(max_entries=16, show_spinner=False, hash_funcs={RuleSet: hash})
def ask_of_hand(hand: str, rules: RuleSet, over: str | None, bidder_is_next: bool, own: OwnOption) -> Answer:
    with heavy_work():
        return advise_hand(hand, rules, over, bidder_is_next, bid=own.bid, discard=own.discard, trump=own.trump)


def ask(own: OwnOption) -> Answer:
    with right, st.spinner(say("common.working")):
        if view:
            return options.ask(view, own)
        over = next((call.bid for call in reversed(sketch.calls) if call.bid), None)
        return ask_of_hand(sketch.hand, rules, over, sketch.seat == 2, own)


def advise() -> None:
    actions = (*view.legal_actions, *sketch.calls_after_a_discard(view)) if view else ()
    open_bids = {action.value for action in actions if action.kind in moves.BIDS}
    contracts = [each.name for each in rules.ladder if each.name in open_bids or not view]
    with left:
        own = choose_own_option(sketch.hand.split(), contracts)
    try:
        answer = ask(own)
    except UltiError as problem:
        answer = ask(NO_OWN_OPTION)
        with left:
            notice(problem.message, warning=True)
    with right:
        draw_answer(answer, view or moves.any_view(rules))


context.draw_title()
left, right = st.columns(2, gap="medium")
with left:
    rules = context.choose_rules(width=220)
    builder = PositionBuilder(rules)
    builder.draw()
sketch, view = builder.sketch, builder.view
if view.legal_actions if view else sketch.is_bare_twelve(rules):
    advise()
else:
    with right:
        builder.draw_what_is_missing()
