"""The columns, decisions and choices that a study can use under a rule set."""

import re
from collections.abc import Iterable

from pipelines.lake.schemas import KNOWN
from pipelines.simulation.studies.files import Study
from pipelines.statistics.text import literal
from pipelines.statistics.views import column_comment
from ulti_core.analysis.decisions import DECISIONS
from ulti_core.analysis.studies.choices import ACTIONS, CLASSES, OWN_CHOICE, SPREADS, read_choice
from ulti_core.errors import UltiError
from ulti_core.game.cards import CARDS, SUIT_NAMES
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES


def columns() -> dict[str, str]:
    """Map each column that `where` and `by` may use to its description. `schemas.KNOWN` has their types."""
    return {name: column_comment("study_trials", name) for name in KNOWN}


def column_words(rule_sets: Iterable[RuleSet]) -> dict[str, list[str]]:
    """The values that each text column can have."""
    return {
        "contract": list(dict.fromkeys(contract.name for rules in rule_sets for contract in rules.ladder)),
        "trump": list(SUIT_NAMES),
        "lead": ["trump", "side ace", "side"],
        "lead_card": list(CARDS),
    }


def decisions_under(rules: RuleSet) -> list[str]:
    """The kinds of decision that a player ever has under these rules."""
    kernel = rules.kernel
    exists = {
        "overcall": not kernel.one_round,
        "concede": kernel.may_concede,
        "kontra": kernel.top_level > 0,
        "rekontra": kernel.top_level > 1,
    }
    return [decision for decision in DECISIONS if exists.get(decision, True)]


def fitted_to(rules: RuleSet, study: Study) -> Study | None:
    """Cut a shipped study down to the choices and contracts that these rules have. None if no question is left."""
    asked, contracts = study.definition, [contract.name for contract in rules.ladder]

    def is_possible(choice: str) -> bool:
        try:
            read_choice(rules, str(asked.decision), choice)
        except UltiError:
            return False
        return not (rules.kernel.one_round and "discard" in choice)  # one round: the discard follows the bid

    # If the rules have no plain parti, the lowest bid replaces it as the choice for a weak hand.
    opening = {contracts[0]: f"bid {contracts[0]}"} if "parti" in asked.choices and "parti" not in contracts else {}
    choices = opening | {name: choice for name, choice in asked.choices.items() if is_possible(choice)}
    where = asked.where
    if named := re.search(r"contract (?:= '[^']*'|IN \([^)]*\))", where):
        wanted = re.findall(r"'([^']*)'", named[0])
        if not (kept := [name for name in wanted if name in contracts]):
            return None
        where = where if kept == wanted else where.replace(named[0], f"contract IN ({', '.join(map(literal, kept))})")
    has_first = bool(opening) or next(iter(asked.choices)) in choices
    if "forty" in where and not rules.options.contracts.hundreds:
        return None
    if asked.decision not in decisions_under(rules) or len(choices) < 2 or not has_first:
        return None
    return study.changed(rules=rules.name, choices=choices, where=where)


def choices_at(decision: str, rules: RuleSet) -> list[str]:
    """List the simple choices at a kind of decision. A study file may also name cards, and join choices by commas."""
    contracts = [contract.name for contract in rules.ladder]
    parts = [PART_NAMES[part] for part in sorted({part for contract in rules.ladder for part in contract.values})]
    kernel, is_call = rules.kernel, decision == "call" or bool(rules.kernel.one_round)
    values = {
        "bid": contracts,
        "bid_without_talon": contracts if is_call and kernel.bid_without_talon else [],
        "discard": [] if kernel.one_round else [*CLASSES, *(f"no {name}" for name in CLASSES), *SPREADS],
        "take_talon": [] if kernel.one_round else [""],
        "concede": [""] if kernel.may_concede else [],
        "kontra": parts,
        "play": [""] if decision == "concede" else list(CLASSES),
        "pass": [""] if is_call or kernel.opener_may_pass else [],
        "done": [] if decision == "concede" else [""],
        "name_trump": [],
    }
    return [*(f"{kind} {value}".strip() for kind in ACTIONS[decision] for value in values.get(kind, [""])), OWN_CHOICE]
