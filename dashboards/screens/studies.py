"""What if? Every study with its answer, and a new one from menus."""

from collections.abc import Sequence

import streamlit as st

from dashboards.answers.builder import build_study
from dashboards.answers.keeping import draw_editor, draw_keep, draw_orphaned_edits
from dashboards.answers.panel import draw_study
from dashboards.answers.questions import under_rules
from dashboards.components import address, context
from dashboards.components.tables import draw_rows
from dashboards.components.text import note, notice, section
from dashboards.components.words import say
from dashboards.records import actions
from pipelines.figures.words import Row
from pipelines.simulation.studies.files import Study, all_studies
from pipelines.simulation.studies.plans import plan_of
from ulti_core.errors import UltiError
from ulti_core.text.languages import language, number

_EXAMPLE = {"decision": "opening", "choices": "bid parti,bid ulti", "by": "trumps", "if": "seven"}


def draw_file(study: Study) -> None:
    with st.expander(say("studies.file")):
        st.code(study.as_toml(), "toml", wrap_lines=True)


def draw_list(studies: Sequence[Study]) -> None:
    stored = {row["series"]: row for row in warehouse.frame("FROM {studies}").to_dicts()}

    def state_of(study: Study) -> Row:
        try:
            found = stored.get(plan_of(warehouse.folder, study).series, {})
        except UltiError:  # its own panel says why
            found = {}
        margin = found.get("margin")
        return {
            "name": study.name,
            "question": study.question(language()),
            "origin": say("studies.shipped" if study.is_shipped else "studies.own"),
            "situations": found.get("situations", 0),
            "margin": f"± {number(margin, '.2f')}" if margin is not None and margin < float("inf") else "–",
        }

    section("studies.list")
    columns = ("question", "situations", "margin", "origin")
    draw_rows(list(map(state_of, studies)), columns, lambda row: address.link("studies", study=row["name"]))


def draw_existing() -> None:
    draw_orphaned_edits(warehouse.folder)
    found, mistakes = all_studies(warehouse.folder)
    studies = {study.name: fitted for study in found if (fitted := under_rules(study))}
    for broken, mistake in mistakes.items():
        notice(mistake, warning=True)
        draw_editor(warehouse.folder, broken)
    if not studies:
        context.end_page(say("answers.none_here"))
    # A select box knows an option by its label, and two studies may ask the same.
    labels = {
        name: study.question(language()) + (f" ({name})" if not study.is_shipped else "")
        for name, study in studies.items()
    }
    name = address.choice("study", say("answers.question"), list(studies), "kontra-ulti", labels.__getitem__, width=560)
    draw_study(studies[name])
    if studies[name].is_shipped:
        draw_file(studies[name])
    elif name not in mistakes:
        draw_editor(warehouse.folder, name)
    draw_list(list(studies.values()))


def draw_new() -> None:
    if not any(key in st.query_params for key in ("choices", "compare", "decision")):
        st.query_params.update(_EXAMPLE)
        note(say("studies.example"))
    if (study := build_study()) is None:
        note(say("studies.incomplete"))
        return
    if draw_study(study):
        draw_keep(warehouse.folder, study)
    draw_file(study)


context.draw_title()
warehouse = context.current().warehouse
task = address.switch(
    "task", say("studies.title"), ["answers", "new"], lambda each: say(f"studies.task_{each}"),
    label_visibility="collapsed",
)  # fmt: skip
actions.draw_outcomes()
if task == "new":
    draw_new()
else:
    draw_existing()
