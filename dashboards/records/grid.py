"""Correct a stored evening in a grid."""

import re
from datetime import date

import polars as pl
import streamlit as st
from msgspec.structs import replace

from dashboards.components import address
from dashboards.components.text import note, notice
from dashboards.components.words import say
from dashboards.records import actions
from dashboards.records.stakes import stake_input
from dashboards.records.verdicts import draw_faults, draw_standings
from pipelines.club.corrections import Opened, open_evening, save_evening, stored_evenings
from pipelines.club.preview import SheetPreview
from pipelines.lake.folder import DataFolder
from ulti_core.errors import UltiError
from ulti_core.records.sheets import FIELDS, TypedEvening, TypedRow, judge_typed, role_name
from ulti_core.text.languages import spoken
from ulti_core.text.words import tidy_name

_USUAL = ("stake", "declarer", "contract", "kontra", "rekontra", "failed", "silent", "penalty")
_WITH_NAMES = ("declarer", "kontra", "rekontra", "szubkontra", "silent", "sitter", "slip")


def draw_grid(folder: DataFolder) -> None:
    labels = {str(number): spoken(text) for number, text in stored_evenings(folder).items()}
    if not labels:
        notice(say("data.no_evenings"))
        return
    asked = address.asked("evening", lasting=False)
    offered = labels | {asked: "?"} if asked and asked not in labels else labels
    chosen = address.choice("evening", say("data.which_evening"), list(offered), None, offered.__getitem__)
    if chosen not in labels:
        notice(say("data.evening_gone"))
        return
    opened = open_evening(folder, int(chosen))
    prefix, seen = f"grid {chosen} {opened.version}", st.session_state.get("grid seen")
    with st.container():
        if seen and seen[0] == chosen and seen[1] != opened.version:
            notice(say("data.evening_changed"), warning=True)
        if opened.with_cards:
            notice(say("data.rows_with_cards", rows=", ".join(map(str, opened.with_cards))), warning=True)
    heading = _draw_heading(opened.typed, prefix)
    note(say("data.grid_help"))
    edited = replace(heading, rows=_draw_rows(opened.typed, heading, prefix))
    is_edited, is_readable = _plain(edited) != _plain(opened.typed), _draw_verdicts(opened, edited)
    st.session_state["grid seen"] = chosen, opened.version
    actions.button(
        say("data.save"), chosen, opened.version, lambda _: save_evening(folder, opened, edited),
        lambda _: st.session_state.pop("grid seen", None), type="primary", disabled=not (is_edited and is_readable),
    )  # fmt: skip


def _draw_verdicts(opened: Opened, edited: TypedEvening) -> bool:
    """Draw the edited evening's faults and standings. Returns whether it can be stored."""
    try:
        verdicts, tally = judge_typed(edited, opened.rules), SheetPreview()
    except UltiError as problem:
        notice(problem.message, warning=True)
        return False
    tally.add(verdicts)
    draw_faults(
        (each.reason or each.status, say("data.row_fault", number=place, message=each.message or ""), None)
        for place, each in enumerate(verdicts, 1)
        if each.status != "ok"
    )
    draw_standings(tally)
    return bool(tally.totals) and all(verdict.entry.evening for verdict in verdicts)


def _plain(evening: TypedEvening) -> TypedEvening:
    rows = [TypedRow({name: text for name, text in row.fields.items() if text}, row.points) for row in evening.rows]
    return replace(evening, rows=rows)


def _draw_heading(evening: TypedEvening, prefix: str) -> TypedEvening:
    with st.container(horizontal=True):
        day = st.date_input(
            say("columns.day"), date.fromisoformat(evening.day) if evening.day else None, address.FIRST_DAY,
            address.LAST_DAY, f"{prefix} day", format="YYYY-MM-DD", width=150,
        )  # fmt: skip
        stake = stake_input(say("data.point_worth"), f"{prefix} stake", evening.stake, width=170)
        names = [
            tidy_name(st.text_input(say("data.nth_player", number=place), name, key=f"{prefix} {place}", width=150))
            or name
            for place, name in enumerate(evening.players, 1)
        ]
        newcomer = tidy_name(st.text_input(say("data.another_player"), key=f"{prefix} newcomer", width=150))
    return replace(evening, day=day and day.isoformat(), stake=stake, players=names + ([newcomer] if newcomer else []))


def _draw_rows(evening: TypedEvening, heading: TypedEvening, prefix: str) -> list[TypedRow]:
    """Draw the grid and return its rows. New titles reset the widget, so its edits are carried over to the new one."""
    used = {name for row in evening.rows for name, text in row.fields.items() if text}
    fields = [name for name in FIELDS if name in used or name in _USUAL or (name == "sitter" and heading.players[3:])]
    seats = [f"player {place}" for place in range(len(heading.players))]
    titles = dict(zip(seats, heading.players, strict=True)) | {name: spoken(role_name(name)) for name in fields}
    key, first, names = f"{prefix} rows {titles}", evening.rows, evening.players
    last_key, last_first, last_rows, last_names = st.session_state.get("grid", ("", [], [], []))
    if last_key.startswith(f"{prefix} ") and last_key in st.session_state:
        first, names = last_first if key == last_key else last_rows, last_names
    if len(set(map(str.lower, heading.players))) == len(heading.players):  # not while a swap repeats a name
        first, names = [_renamed(row, names, heading.players) for row in first], heading.players
    frame = pl.DataFrame(
        [
            {"order": place, **row.fields, **dict(zip(seats, row.points, strict=False))}
            for place, row in enumerate(first, 1)
        ],
        {"order": pl.Float64, **dict.fromkeys(titles, pl.String)},
    )
    edited = st.data_editor(
        frame.to_arrow(), key=key, num_rows="dynamic", hide_index=True, placeholder="",
        column_config={"order": st.column_config.NumberColumn("#", width=50, step=0.1, format="%g")}
        | {name: st.column_config.TextColumn(title) for name, title in titles.items()},
    )  # fmt: skip
    rows = [
        TypedRow({name: (row[name] or "").strip() for name in fields}, [(row[seat] or "").strip() for seat in seats])
        for row in pl.DataFrame(edited).sort("order", nulls_last=True, maintain_order=True).to_dicts()
    ]
    st.session_state["grid"] = key, first, rows, names
    return [row for row in rows if any((*row.fields.values(), *row.points))]


def _renamed(row: TypedRow, old: list[str], new: list[str]) -> TypedRow:
    changed = {name.lower(): other for name, other in zip(old, new, strict=False) if name != other}
    if not changed:
        return row
    names = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, changed))})(?!\w)", re.IGNORECASE)
    renamed = {
        name: names.sub(lambda found: changed.get(found[0].lower(), found[0]), text)
        for name, text in row.fields.items()
        if name in _WITH_NAMES
    }
    return TypedRow(row.fields | renamed, row.points)
