"""What does a house rule do?"""

import re
from collections.abc import Sequence
from typing import Any

import polars as pl
import streamlit as st

from dashboards.components import address, context
from dashboards.components.charts import draw_chart
from dashboards.components.tables import download, draw_rows, figure
from dashboards.components.text import method, notice, section, verdict
from dashboards.components.visitor import heavy_work
from dashboards.components.words import catalogue, say
from dashboards.records import actions
from pipelines.figures import changes
from pipelines.figures.sweep import sweep
from pipelines.figures.words import Row
from pipelines.simulation.compare import USUAL_DEALS, Comparison
from pipelines.simulation.house_rules import menus, save_house_rule
from pipelines.simulation.workers import Workers
from ulti_core.errors import UltiError
from ulti_core.rules import RuleSet
from ulti_core.rules.library import with_options
from ulti_core.text.languages import language

MOST_VALUES = 6
EXAMPLE = {"change": "kontra.ceiling", "kontra.ceiling": "2"}


def option_name(option: str) -> str:
    return say(f"rule.{option}")


def value_name(option: str, value: object) -> str:
    texts, spelled = catalogue(language()), str(value).lower()
    return (
        texts.get(f"rule_values.{option}.{spelled}")
        or texts.get(f"terms.{spelled}")
        or say("rules.unset" if value is None else "rules.number", value=value)
    )


def numbers_in(text: str, option: str, most: int) -> list[int]:
    has_fraction = re.search(r"\d,\d", text) and re.search(r"[\s;]", text.strip())  # as Hungarians write 4.5
    if has_fraction or not re.fullmatch(rf"\s*\d{{1,4}}([\s,;]+\d{{1,4}}){{0,{most - 1}}}[\s,;]*", text, re.ASCII):
        raise UltiError(
            say("rules.not_numbers" if most > 1 else "rules.not_a_number", option=option_name(option), most=most)
        )
    return sorted(set(map(int, re.findall(r"\d+", text))))


def new_value(option: str) -> Any:
    now = base.flat_options()[option]
    label = say("rules.now", option=option_name(option), value=value_name(option, now))
    if values := menus()[option]:
        other = next(each for each in values if each != now)
        return address.choice(option, label, values, other, lambda each: value_name(option, each))
    return numbers_in(address.text(option, label, str(now or 1)), option, 1)[0]


def changed_by_menus() -> list[RuleSet]:
    is_first_look = not st.session_state.get("saw rules") and st.query_params.keys().isdisjoint({"task", "change"})
    if is_first_look and base.options.kontra.ceiling > 2:
        st.query_params.update(EXAMPLE)
    st.session_state["saw rules"] = True
    options = address.several("change", say("rules.what"), list(menus()), option_name)
    return [with_options(base, say("rules.changed"), {each: new_value(each) for each in options})] if options else []


def with_other_prices() -> list[RuleSet]:
    prices = [option for option, values in menus().items() if not values]
    option = address.choice("vary", say("rules.which_price"), prices, "values.20-100", option_name)
    now = base.flat_options()[option] or 2
    usual = ", ".join(map(str, sorted({max(now // 2, 1), max(3 * now // 4, 1), now, now + max(now // 4, 1)})))
    values = numbers_in(address.text("values", say("rules.prices"), usual), option, MOST_VALUES)
    return [with_options(base, f"{option_name(option)} = {value}", {option: value}) for value in values]


def another_rule_set() -> list[RuleSet]:
    library = context.rule_library()
    names = [name for name in library.names() if name != base.name]
    return [library.named(address.choice("against", say("rules.against"), names, None, str))]


@st.cache_data(max_entries=32, show_spinner=False, hash_funcs={RuleSet: hash})
def compared(rule_sets: Sequence[RuleSet]) -> pl.DataFrame:
    with heavy_work():
        workers = Workers.on_this_machine(context.current().warehouse.folder)
        return pl.DataFrame(Comparison.of(rule_sets, deals=USUAL_DEALS).run(workers))


def draw_changes(rows: Sequence[Row], name: str) -> None:
    def in_words(row: Row) -> Row:
        before, after, change, reach = changes.cells(row)
        return {
            "what": changes.measure_name(row),
            "base": figure(before),
            "value": figure(after),
            "change": figure(change, reach),
        }

    headings = {"base": base.name, "value": name, "change": say("compare.change")}
    with st.container(key="changes"):
        draw_rows(list(map(in_words, changes.worth_listing(rows))), ("what", *headings), headings=headings)


def draw_saving(rules: RuleSet) -> None:
    section("rules.save")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(say("rules.name"), key="house rule name", width=240)
        actions.button(
            say("rules.save_button"), "house rule", rules.options, lambda _: save_house_rule(folder, name, rules)
        )


context.draw_title()
actions.draw_outcomes()
folder, answer = context.current().warehouse.folder, st.container()
tasks = {"menus": changed_by_menus, "prices": with_other_prices, "other": another_rule_set}
left, right = st.columns([2, 3], gap="medium")
with left:
    base = context.choose_rules()
    task = address.switch("task", say("rules.task"), list(tasks), lambda each: say(f"rules.{each}"), follows=True)
    others = tasks[task]()
if not others:
    with answer:
        verdict(say("rules.pick"), is_decided=False)
    raise context.PageEnds
with answer, st.spinner(say("rules.playing", deals=USUAL_DEALS)):
    figures = compared([base, *others])
    shown = others[0]
    if task == "prices":
        draw_chart("sweep", sweep(figures))
        by_name = {rules.name: rules for rules in others}
        usual = next((rules.name for rules in others if rules.options != base.options), None)
        shown = by_name[address.choice("detail", say("rules.detail"), list(by_name), usual, str, follows=True)]
    differences = [(key, value) for key, value in shown.flat_options().items() if value != base.flat_options()[key]]
    change = "; ".join(f"{option_name(key)}: {value_name(key, value)}" for key, value in differences)
    heading = say("rules.suppose", change=change if change and task != "other" else shown.name)
    rows = figures.filter(rules=shown.name).to_dicts()
    verdict(f"{heading} {changes.in_short(rows)}", details=changes.what_changes(rows, USUAL_DEALS))
    for warning in Comparison.of([base, shown]).warnings(option_name):
        notice(warning)
with right:
    draw_changes(rows, shown.name)
    method(say("rules.method", deals=USUAL_DEALS))
    download(figures, "compare")
if task != "other":
    with left:
        draw_saving(shown)
