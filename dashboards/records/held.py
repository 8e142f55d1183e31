"""The questions about held records."""

import streamlit as st

from dashboards.components.tables import draw_rows
from dashboards.components.text import note, notice, section
from dashboards.components.words import say
from dashboards.records import actions
from dashboards.records.stakes import stake_input
from dashboards.records.verdicts import draw_totals
from pipelines.club.questions import Asked, open_questions
from pipelines.club.runs import Resolution
from pipelines.imports.answers import Reply, answer, leave_out
from pipelines.lake.folder import DataFolder
from pipelines.ledger.model import Doubt
from ulti_core.records import sheets
from ulti_core.text.languages import number, spoken

_MOST_SHOWN = 10
_REPLACING: dict[str, str] = {Doubt.STALE: "go_back", Doubt.LOGGED: "same"}


def draw_questions(folder: DataFolder) -> None:
    asked = open_questions(folder)
    if asked:
        section("data.held")
    for question in asked[:_MOST_SHOWN]:
        with st.container(border=True, key=f"question_{question.id}"):
            notice(question.text, warning=True)
            (_draw_readings if question.options else _draw_differences)(folder, question)
    if asked[_MOST_SHOWN:]:
        note(say("data.more_questions", count=number(len(asked) - _MOST_SHOWN)))


def _offer(folder: DataFolder, question: Asked, words: str, reply: Reply | None, disabled: bool = False) -> None:
    """Draw a button that answers a question with `reply`. If that is None, it leaves the records out."""

    def work(_: str) -> actions.Outcome:
        if reply is None:
            leave_out(folder, question.id, question.state)
            return None
        return answer(folder, question.id, reply, question.state)

    version = question.state, str(question.text), repr(question.options)
    target = question.id, reply if isinstance(reply, int) else None
    actions.button(words, target, version, work, disabled=disabled)


def _draw_readings(folder: DataFolder, question: Asked) -> None:
    for place, option in enumerate(question.options, 1):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            _offer(folder, question, spoken(option.label), place)
            draw_totals(option.standings)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if question.doubt == "stake":
            stake = stake_input(say("data.other_stake"), f"stake {question.id}", width=220)
            _offer(folder, question, say("data.answer_money"), sheets.SheetAnswer(stake=stake), disabled=not stake)
        _offer(folder, question, say("data.answer_leave_out"), None)


def _draw_differences(folder: DataFolder, question: Asked) -> None:
    rows = [{"version": say(f"data.side_{side}"), "line": line, "row": row} for side, line, row in question.differences]
    draw_rows(rows, ("version", "line", "row"))
    if not rows:
        note(say("data.no_difference"))
    replies = {"keep": Resolution.KEEP_BOTH}
    if question.has_rival:
        replies = {_REPLACING.get(question.doubt, "replace"): Resolution.REPLACE}
        replies["keep_both"] = Resolution.KEEP_BOTH
    with st.container(horizontal=True):
        for name, reply in (*replies.items(), ("leave_out", None)):
            _offer(folder, question, say(f"data.answer_{name}"), reply)
