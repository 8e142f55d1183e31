"""The choice of any rule set: shipped, the user's own, or one that deals are stored under."""

from typing import Any

from dashboards.components import address, context
from dashboards.components.words import say
from ulti_core.rules import RuleSet


def choose_rules(**extra: Any) -> RuleSet:
    warehouse, library = context.current().warehouse, context.rule_library()
    known = dict.fromkeys(context.current().populations["rules"], warehouse.rule_sets.__getitem__)
    known = dict.fromkeys(library.names(), library.named) | known
    name = address.choice("under", say("common.rules"), list(known), context.chosen_rules(), str, lasting=True, **extra)
    return known[name](name)
