"""The words from which a study can be put together."""

from collections.abc import Iterable

from pipelines.lake.schemas import KNOWN
from pipelines.statistics.views import column_comment
from ulti_core.analysis.studies.choices import ACTIONS, CLASSES, OWN_CHOICE, SPREADS
from ulti_core.game.cards import CARDS, SUIT_NAMES
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES


def columns() -> dict[str, str]:
    """Those for `where` and `by`, each with what it means. `schemas.KNOWN` has their types."""
    return {name: column_comment("study_trials", name) for name in KNOWN}


def column_words(rule_sets: Iterable[RuleSet]) -> dict[str, list[str]]:
    """The values that each column of words can have."""
    return {
        "contract": list(dict.fromkeys(contract.name for rules in rule_sets for contract in rules.ladder)),
        "trump": list(SUIT_NAMES),
        "lead": ["trump", "side ace", "side"],
        "lead_card": list(CARDS),
    }


def choices_at(decision: str, rules: RuleSet) -> list[str]:
    """The plain choices at a kind of decision. A file may also name cards, and join choices by commas."""
    contracts = [contract.name for contract in rules.ladder]
    parts = [PART_NAMES[part] for part in sorted({part for contract in rules.ladder for part in contract.values})]
    kernel, is_call = rules.kernel, decision == "call" or bool(rules.kernel.one_round)
    values = {
        "bid": contracts,
        "bid_without_talon": contracts if is_call and kernel.bid_without_talon else [],
        "discard": [*CLASSES, *(f"no {name}" for name in CLASSES), *SPREADS],
        "kontra": parts,
        "play": [""] if decision == "concede" else list(CLASSES),
        "pass": [""] if is_call or kernel.opener_may_pass else [],
        "done": [] if decision == "concede" else [""],
        "name_trump": [],
    }
    return [*(f"{kind} {value}".strip() for kind in ACTIONS[decision] for value in values.get(kind, [""])), OWN_CHOICE]
