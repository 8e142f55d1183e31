"""What if? Every study with its answer, and a new one from menus."""

from collections.abc import Sequence

import streamlit as st

from dashboards.answers.builder import build_study
from dashboards.answers.panel import draw_study
from dashboards.answers.questions import under_chosen_rules
from dashboards.components import address, context
from dashboards.components.tables import Row, draw_rows
from dashboards.components.text import note, notice, section, title
from dashboards.components.words import language, number, say
from pipelines.simulation.studies.files import Study, all_studies, save_study
from pipelines.simulation.studies.plans import plan_of
from ulti_core.errors import UltiError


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
    found, mistakes = all_studies(warehouse.folder)
    studies = {study.name: under_chosen_rules(study) for study in found}
    for mistake in mistakes.values():
        notice(mistake, warning=True)
    # A select box knows an option by its label, and two studies may ask the same.
    labels = {
        name: study.question(language()) + f" ({name})" * (not study.is_shipped) for name, study in studies.items()
    }
    name = address.choice("study", say("answers.question"), list(studies), "kontra-ulti", labels.__getitem__, width=560)
    draw_study(studies[name])
    draw_file(studies[name])
    draw_list(list(studies.values()))


def draw_new() -> None:
    if (study := build_study()) is None:
        note(say("studies.incomplete"))
        return
    draw_study(study)
    if st.button(say("studies.keep"), key="keep study"):
        plan_of(warehouse.folder, study)  # a study with a mistake would only fail every night
        notice(say("studies.kept", path=save_study(warehouse.folder, study).path))
    draw_file(study)


title("studies")
warehouse = context.current().warehouse
task = address.switch(
    "task", say("studies.title"), ["answers", "new"], lambda each: say(f"studies.task_{each}"),
    label_visibility="collapsed",
)  # fmt: skip
if task == "new":
    draw_new()
else:
    draw_existing()
