"""The questions about held records."""

from functools import partial

import streamlit as st

from dashboards.components.tables import draw_rows
from dashboards.components.text import note, notice, section
from dashboards.components.words import number, say, spoken
from dashboards.records.outcome import Action, carry_out
from pipelines.imports import questions
from pipelines.imports.evenings import Answer, Doubt
from pipelines.imports.questions import Question
from pipelines.lake.folder import DataFolder
from pipelines.statistics.snapshot import Snapshot

_MOST_SHOWN = 10


def draw_questions(warehouse: Snapshot) -> None:
    asked = questions.open_questions(warehouse.scope())
    if asked:
        section("data.held")
    for question in asked[:_MOST_SHOWN]:
        with st.container(border=True, key=f"question_{question.held.number}"):
            notice(spoken(question.text), warning=True)
            rows = [
                {"version": say(f"data.side_{side}"), "line": line, "row": row}
                for side, line, row in question.differences
            ]
            draw_rows(rows, ("version", "line", "row"))
            if not rows:
                note(say("data.no_difference"))
            _draw_answers(warehouse.folder, question)
    if asked[_MOST_SHOWN:]:
        note(say("data.more_questions", count=number(len(asked) - _MOST_SHOWN)))


def _draw_answers(folder: DataFolder, question: Question) -> None:
    answer = partial(questions.answer, folder, question.id)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if possible := question.held.heading.possible_stake:
            stake = st.number_input(say("data.point_worth"), 2, 10**6, possible, key=f"stake {question.id}", width=180)
            choices = {"money": partial(answer, stake=stake), "points": partial(answer, stake=1)}
        elif question.has_rival and question.held.heading.doubt == Doubt.STALE:
            choices = {"go_back": partial(answer, Answer.REPLACE), "keep_both": partial(answer, Answer.KEEP_BOTH)}
        elif question.has_rival:
            choices = {"replace": partial(answer, Answer.REPLACE), "keep_both": partial(answer, Answer.KEEP_BOTH)}
        else:
            choices = {"keep": partial(answer, Answer.KEEP_BOTH)}
        actions: dict[str, Action] = {**choices, "leave_out": partial(questions.leave_out, folder, question.id)}
        pressed = [name for name in actions if st.button(say(f"data.answer_{name}"), key=f"{name} {question.id}")]
    for name in pressed:
        carry_out(actions[name])
