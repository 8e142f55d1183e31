"""Rule sets as data."""

from ulti_core.rules.library import DEFAULT_RULES, RuleLibrary, load_rules
from ulti_core.rules.ruleset import RuleSet

__all__ = ["DEFAULT_RULES", "RuleLibrary", "RuleSet", "load_rules"]
