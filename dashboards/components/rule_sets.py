"""The choice of any rule set: shipped, the user's own, or one that deals are stored under."""

from typing import Any

from dashboards.components import address, context
from dashboards.components.words import say
from ulti_core.rules import DEFAULT_RULES, RuleLibrary, RuleSet


def choose_rules(**extra: Any) -> RuleSet:
    warehouse, selection = context.current().warehouse, context.current().selection
    library = RuleLibrary(warehouse.folder.rules)
    known = dict.fromkeys(context.current().populations["rules"], warehouse.rule_sets.__getitem__)
    known = dict.fromkeys(library.names(), library.named) | known
    default = selection.rules if selection else DEFAULT_RULES
    name = address.choice("under", say("common.rules"), list(known), default, str, lasting=True, **extra)
    return known[name](name)
