"""A study put together from menus."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
import streamlit as st

from dashboards.components import address, context
from dashboards.components.words import catalogue, say
from pipelines.figures.words import column_name
from pipelines.lake.schemas import KNOWN
from pipelines.simulation.studies import menus
from pipelines.simulation.studies.files import Study, name_for
from pipelines.statistics.text import literal
from ulti_core.rules import DEFAULT_RULES
from ulti_core.text.languages import LANGUAGES, language, number, speaking

_SIZES = (500, 2_000, 10_000, 40_000, 100_000)
_SIGNS = {"at_least": ">=", "exactly": "=", "at_most": "<="}
_IN_AUCTION = ("opening", "call", "overcall")
_COLUMNS = [name for name in KNOWN if name != "hand"]


def build_study() -> Study | None:
    """Draw the menus and return the study that they describe; None until there is something to compare."""
    library, chosen = context.rule_library(), context.chosen_rules()
    left, right = st.columns(2, gap="medium")
    with left:
        usual = chosen if chosen in library.names() else DEFAULT_RULES
        rules = address.several("compare", say("studies.rules", usual=usual), library.names(), str) or [usual]
        rule_sets = [library.named(name) for name in rules]
        decisions = _common([menus.decisions_under(each) for each in rule_sets])
        decision = address.choice(
            "decision", say("columns.decision"), decisions, "kontra" if "kontra" in decisions else None, _decision_name
        )
        offered = _common([menus.choices_at(decision, each) for each in rule_sets])
        choices = address.several("choices", say("studies.choices"), offered, _choice_name)
        tables: dict[str, Any] = {
            "rules": rules,
            "decision": decision,
            "by": address.several("by", say("studies.by"), _COLUMNS, column_name),
        }
        if decision in _IN_AUCTION and choices:
            tables["afterwards"] = address.choice(
                "afterwards", say("studies.afterwards"), ["bots", "pass", "all pass"], "pass", _afterwards_name
            )
        tables["situations"] = address.choice("situations", say("columns.situations"), _SIZES, 2_000, number)
    with right:
        words = menus.column_words(rule_sets[:1])
        conditions = [
            _condition(name, words) for name in address.several("if", say("studies.if"), _COLUMNS, column_name)
        ]
        if written := address.text("where", say("studies.where"), placeholder="trumps + side_aces >= 6").strip():
            conditions.append(f"({written})")
        tables |= {
            "where": " AND ".join(conditions),
            "hand": address.text("hand", say("studies.hand"), placeholder="BA BT B7"),
        }
    if not choices and len(rules) < 2:
        return None
    questions = {tongue: _usual_question(decision, choices, rules, tongue) for tongue in LANGUAGES}
    key = name_for(" ".join(choices or [decision, *rules]))
    with right:
        name = name_for(address.text("name", say("studies.name"), key))
        question = address.text("title", say("studies.question"), questions[language()])
    is_usual = question in questions.values()
    tables |= {"question": questions["en"], "question_hu": questions["hu"]} if is_usual else {"question": question}
    tables["choices"] = {_choice_name(each, "en"): each for each in choices}
    tables["choices_hu"] = {_choice_name(each, "en"): _choice_name(each, "hu") for each in choices}
    # The key determines the deals and does not depend on the name, so renaming a study keeps its results.
    return Study.of(name, tables | {"key": key})


def _usual_question(decision: str, choices: list[str], rules: list[str], tongue: str) -> str:
    with speaking(tongue):
        options = " / ".join(map(_choice_name, choices) if choices else rules)
        key = "studies.which" if choices else "studies.which_rules"
        return say(key, options=options, decision=_decision_name(decision))


def _common(lists: Sequence[Sequence[str]]) -> list[str]:
    """What is in all the lists, in the order of the first."""
    return [item for item in lists[0] if all(item in other for other in lists)]


def _decision_name(decision: str) -> str:
    return say(f"decisions.{decision}")


def _afterwards_name(afterwards: str) -> str:
    return say(f"studies.afterwards_{afterwards.replace(' ', '_')}")


def _choice_name(choice: str, tongue: str | None = None) -> str:
    texts = catalogue(tongue or language())
    kind, _, value = choice.partition(" ")
    if not value:
        return texts.get(f"choices.{kind}", choice)
    is_refused, value = value.startswith("no "), value.removeprefix("no ")
    what = texts.get(f"classes.{value}", value)
    return texts.get(f"choices.{kind}_{'no' if is_refused else 'of'}", f"{kind} {{what}}").format(what=what)


def _condition(column: str, words: Mapping[str, Sequence[str]]) -> str:
    key, label = f"if_{column}", column_name(column)
    if column in words:
        return f"{column} = {literal(address.choice(key, label, words[column], 'ulti'))}"
    if KNOWN[column] == pa.bool_():
        return column if address.switch(key, label, [True, False]) else f"NOT {column}"
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
        sign = address.choice(f"{key}_is", label, list(_SIGNS))
        amount = address.choice(
            key, label, range(49 if column == "value" else 13), 1, str, label_visibility="collapsed"
        )
    return f"{column} {_SIGNS[sign]} {amount}"
