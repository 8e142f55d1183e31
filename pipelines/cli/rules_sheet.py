"""What `ulti rules` prints."""

from contextlib import suppress
from itertools import groupby
from operator import itemgetter

from pipelines.cli.options import find_rules, library
from pipelines.cli.output import say, say_json, say_table
from pipelines.lake.folder import DataFolder
from ulti_core.errors import RulesError
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES
from ulti_core.rules.options import all_options
from ulti_core.text.tables import toml_value


def listing() -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for name in library().names():
        try:
            rules = library().named(name)
            rows.append({"name": name, "contracts": len(rules.ladder), "description": rules.description})
        except RulesError as problem:
            rows.append({"name": name, "contracts": None, "description": str(problem)})
    return rows


def find_any(name: str) -> RuleSet:
    """Find a rule set by name or path or, if there is none, by the label under which deals were stored."""
    try:
        return find_rules(name)
    except RulesError:
        from pipelines.lake.rule_sets import StoredRuleSets

        if name not in library().names():
            with suppress(RulesError):
                return StoredRuleSets(DataFolder.default())[name]
        raise


def describe(rules: RuleSet, as_json: bool) -> None:
    ladder = [
        {
            "rank": each.rank,
            "contract": each.name,
            "value": each.total,
            "parts": {PART_NAMES[part]: value for part, value in each.values.items()},
        }
        for each in rules.ladder
    ]
    if as_json:
        say_json({"name": rules.name, "description": rules.description, "ladder": ladder, "options": rules.tables()})
        return
    say(f"{rules.name}: {rules.description}".rstrip(": "))
    say()
    ranks = sorted({each.rank for each in rules.ladder})
    say_table(
        ("rung", "contract", "value", "parts"),
        (
            (ranks.index(each.rank) + 1, each.name, each.total, " + ".join(map(str, each.values.values())))
            for each in rules.ladder
        ),
    )
    tables = rules.tables()
    for section, options in groupby(all_options(), itemgetter(0)):
        say()
        say(f"[{section}]")
        for _, name, meaning, _ in options:
            value = tables[section][name]
            shown = "[…]" if isinstance(value, list) and value else toml_value(value)
            setting = f"# {name}" if value is None else f"{name} = {shown}"
            say(f"{setting:<34} # {meaning}")
