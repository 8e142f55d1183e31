"""Keep tonight's score: say what was bid and how it ended, and the points are worked out."""

from datetime import date
from functools import partial

import streamlit as st
from msgspec.structs import replace

from dashboards.components import address
from dashboards.components.tables import draw_rows
from dashboards.components.text import notice
from dashboards.components.words import say, spoken, term
from dashboards.records.deal_form import draw_deal_form
from dashboards.records.outcome import carry_out
from dashboards.records.verdicts import cause_of, draw_standings, named_scores
from pipelines.imports import score_keeping
from pipelines.imports.evenings import Heading
from pipelines.imports.preview import Tally
from pipelines.imports.score_keeping import Draft
from pipelines.imports.typed import TypedEvening, TypedRow, verdicts_of
from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import load_settings
from pipelines.statistics.snapshot import Snapshot
from ulti_core.records import limits
from ulti_core.records.model import LOGS, Verdict
from ulti_core.rules import RuleLibrary
from ulti_core.text.words import tidy_name

_NEW = "new"


def draw_tonight(warehouse: Snapshot) -> None:
    drafts = score_keeping.drafts(warehouse.folder)
    labels = {
        name: spoken(Heading(tuple(each.evening.players), each.evening.day).label) for name, each in drafts.items()
    }
    labels[_NEW] = say("tonight.new")
    name = address.choice("table", say("tonight.table"), list(labels), None, labels.__getitem__) if drafts else _NEW
    if name == _NEW:
        _draw_start(warehouse)
    else:
        _draw_evening(warehouse.folder, name, drafts[name])


def _draw_start(warehouse: Snapshot) -> None:
    folder, library = warehouse.folder, RuleLibrary(warehouse.folder.rules)
    members = warehouse.frame("SELECT DISTINCT player FROM {league} WHERE population = $logs ORDER BY 1", logs=LOGS)
    typed = st.multiselect(
        say("tonight.players"), members["player"].to_list(), max_selections=4, accept_new_options=True,
        placeholder=say("tonight.players_hint"), key="tonight_players",
    )  # fmt: skip
    players = [name[: limits.NAME_LENGTH] for name in map(tidy_name, typed) if name]
    names, usual = library.names(), load_settings(folder).inbox.rules
    with st.container(horizontal=True, vertical_alignment="bottom"):
        day = st.date_input(say("columns.day"), date.today(), format="YYYY-MM-DD", width=150)
        rules = st.selectbox(say("common.rules"), names, names.index(usual) if usual in names else 0, width=190)
        stake = st.number_input(say("data.point_worth"), 0, 10**6, 0, width=170)

    def begin() -> None:
        evening = TypedEvening(players, day.isoformat(), stake=stake or None)
        st.query_params["table"] = score_keeping.begin(folder, library.named(rules), evening)

    if st.button(
        say("tonight.begin"), type="primary", disabled=not 3 <= len(set(map(str.lower, players))) == len(players)
    ):
        carry_out(begin)


def _draw_evening(folder: DataFolder, name: str, draft: Draft) -> None:
    evening, rules, tally = draft.evening, draft.rules, Tally()
    # A click counts for the score that was on the screen when it was made.
    seen = st.session_state.get(f"seen {name}", len(evening.rows))
    st.session_state[f"seen {name}"] = len(evening.rows)

    added_here = st.session_state.setdefault("deals added", 0)  # another phone's deal must not clear this one's form

    def judge(rows: list[TypedRow]) -> list[Verdict]:
        return verdicts_of(folder, replace(evening, rows=rows), rules)

    def change(added: TypedRow | None = None, removed: int | None = None) -> None:
        with score_keeping.changing(folder, name, seen) as now:
            now.evening.rows = [row for place, row in enumerate(now.evening.rows) if place != removed]
            now.evening.rows += [added] if added else []

    verdicts = judge(evening.rows)
    tally.add(verdicts)
    draw_standings(tally)
    with st.container(border=True):
        row = draw_deal_form(evening, rules, judge, f"{name} {added_here}")
        verdict = judge([row])[0] if row else None
        is_right = verdict is not None and verdict.status == "ok"
        if verdict:
            notice(named_scores(verdict) if is_right else cause_of(verdict), not is_right)
        if st.button(say("tonight.add"), type="primary", disabled=not is_right):
            carry_out(partial(change, added=row), lambda: st.session_state.update({"deals added": added_here + 1}))
    if verdicts:
        _draw_deals(evening, verdicts)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        finish = st.button(say("tonight.finish"), disabled=not verdicts)
        with st.popover(say("tonight.remove"), disabled=not verdicts):
            place = st.number_input(say("columns.deal"), 1, max(1, len(verdicts)), max(1, len(verdicts)))
            remove = st.button(say("tonight.remove_it"))
        with st.popover(say("tonight.discard")):
            discard = st.button(say("tonight.discard_it"))
    if finish or discard:
        carry_out(partial(score_keeping.finish if finish else score_keeping.discard, folder, name, seen))
    if remove:
        carry_out(partial(change, removed=place - 1))


def _draw_deals(evening: TypedEvening, verdicts: list[Verdict]) -> None:
    rows = [
        {
            "deal": place,
            "scores": named_scores(verdict),
            "declarer_name": row.fields.get("declarer"),
            "what": "; ".join(
                f"{say(f'tonight.{name}')}: {term(text)}" if name != "contract" else term(text)
                for name, text in row.fields.items()
                if text and name not in ("declarer", "sitter")
            ),
        }
        for place, (row, verdict) in enumerate(zip(evening.rows, verdicts, strict=True), 1)
    ]
    draw_rows(rows[::-1], ("deal", "scores", "declarer_name", "what"))
