"""Correct a stored evening in a grid."""

import re
from datetime import date

import polars as pl
import streamlit as st
from msgspec.structs import replace

from dashboards.components import address
from dashboards.components.text import note, notice
from dashboards.components.words import say, spoken
from dashboards.records.outcome import carry_out
from dashboards.records.verdicts import cause_of, draw_faults, draw_standings
from pipelines.imports.editing import open_evening, save_evening, stored_evenings
from pipelines.imports.preview import Tally
from pipelines.imports.typed import FIELDS, TypedEvening, TypedRow, verdicts_of
from pipelines.statistics.snapshot import Snapshot
from ulti_core.records.sheets import role_name
from ulti_core.text.words import tidy_name

_USUAL = ("declarer", "contract", "kontra", "rekontra", "failed", "silent")


def draw_grid(warehouse: Snapshot) -> None:
    evenings = stored_evenings(warehouse.scope())
    if not evenings:
        notice(say("data.no_evenings"))
        return
    labels = {number: f"{spoken(each.heading.label)} · {each.file}" for number, each in evenings.items()}
    chosen = address.choice("evening", say("data.which_evening"), list(labels), None, labels.__getitem__)
    opened = open_evening(warehouse.folder, warehouse.scope(), chosen)
    prefix = f"grid {opened.version}"
    heading = _draw_heading(opened.typed, prefix)
    note(say("data.grid_help"))
    rows = [_renamed(row, opened.typed.players, heading.players) for row in _draw_rows(opened.typed, heading, prefix)]
    edited, tally = replace(heading, rows=rows), Tally()
    verdicts = verdicts_of(warehouse.folder, edited, opened.rules)
    tally.add(verdicts)
    draw_faults(
        (each.reason or each.status, say("data.row_fault", number=place, message=cause_of(each)), None)
        for place, each in enumerate(verdicts, 1)
        if each.status != "ok"
    )
    draw_standings(tally)
    is_readable = bool(tally.totals) and all(verdict.entry.evening for verdict in verdicts)
    if st.button(say("data.save"), type="primary", disabled=_plain(edited) == _plain(opened.typed) or not is_readable):
        carry_out(lambda: save_evening(warehouse.folder, opened, edited))


def _plain(evening: TypedEvening) -> TypedEvening:
    rows = [TypedRow({name: text for name, text in row.fields.items() if text}, row.points) for row in evening.rows]
    return replace(evening, rows=rows)


def _draw_heading(evening: TypedEvening, prefix: str) -> TypedEvening:
    with st.container(horizontal=True):
        day = st.date_input(
            say("columns.day"), date.fromisoformat(evening.day) if evening.day else None, date(1800, 1, 1),
            date(2200, 1, 1), f"{prefix} day", format="YYYY-MM-DD", width=150,
        )  # fmt: skip
        stake = st.number_input(say("data.point_worth"), 0, 10**6, evening.stake or 0, key=f"{prefix} stake", width=170)
        names = [
            tidy_name(st.text_input(say("data.nth_player", number=place), name, key=f"{prefix} {place}", width=150))
            or name
            for place, name in enumerate(evening.players, 1)
        ]
    return replace(evening, day=day and day.isoformat(), stake=stake or None, players=names)


def _draw_rows(evening: TypedEvening, heading: TypedEvening, prefix: str) -> list[TypedRow]:
    used = {name for row in evening.rows for name, text in row.fields.items() if text}
    fields = [name for name in FIELDS if name in used or name in _USUAL or (name == "sitter" and evening.players[3:])]
    seats = [f"player {place}" for place in range(len(evening.players))]
    frame = pl.DataFrame(
        [
            [place, *row.points, *(row.fields.get(name, "") for name in fields)]
            for place, row in enumerate(evening.rows, 1)
        ],
        {"order": pl.Float64, **dict.fromkeys([*seats, *fields], pl.String)},
        orient="row",
    )
    titles = {name: spoken(role_name(name)) for name in fields} | dict(zip(seats, heading.players, strict=True))
    edited = st.data_editor(
        frame.to_arrow(), key=f"{prefix} rows", num_rows="dynamic", hide_index=True, placeholder="",
        column_config={"order": st.column_config.NumberColumn("#", width=50, step=0.1, format="%g")}
        | {name: st.column_config.TextColumn(title) for name, title in titles.items()},
    )  # fmt: skip
    rows = [
        TypedRow({name: (row[name] or "").strip() for name in fields}, [(row[seat] or "").strip() for seat in seats])
        for row in pl.DataFrame(edited).sort("order", nulls_last=True, maintain_order=True).to_dicts()
    ]
    return [row for row in rows if any((*row.fields.values(), *row.points))]


def _renamed(row: TypedRow, old: list[str], new: list[str]) -> TypedRow:
    changed = {name.lower(): other for name, other in zip(old, new, strict=True) if name != other}
    if not changed:
        return row
    names = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, changed))})(?!\w)", re.IGNORECASE)
    fields = {name: names.sub(lambda found: changed[found[0].lower()], text) for name, text in row.fields.items()}
    return TypedRow(fields, row.points)
