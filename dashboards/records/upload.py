"""Upload files, see how they were read, put a column right, and store them."""

import hashlib
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import streamlit as st

from dashboards.components.markup import table_row, tag
from dashboards.components.tables import draw_rows
from dashboards.components.text import label, note, notice, tiles
from dashboards.components.words import say
from dashboards.records import actions
from dashboards.records.stakes import stake_input
from dashboards.records.verdicts import draw_standings, draw_totals, draw_verdicts, named_scores
from pipelines.club.habits import Columns, verifier_for
from pipelines.club.preview import SheetPreview
from pipelines.club.runs import ImportReport
from pipelines.figures.words import term
from pipelines.imports.ingest import ingest
from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import load_settings
from ulti_core.records.model import Verdict
from ulti_core.records.sheets import COLUMN_ROLES, Cells, Reading, role_name
from ulti_core.records.verify import Verifier
from ulti_core.rules import RuleLibrary
from ulti_core.text.languages import number, spoken

Upload = tuple[str, bytes]
_STATUSES = ("ok", "score_mismatch", "illegal", "unreadable")
_MOST_VERDICTS, _MOST_ROWS, _MOST_TABLES = 75, 200, 6


@dataclass
class Preview:
    statuses: Counter[str] = field(default_factory=Counter)
    verdicts: list[Verdict] = field(default_factory=list)  # the first of each status
    notes: list[str] = field(default_factory=list)
    tally: SheetPreview = field(default_factory=SheetPreview)


@contextmanager
def saved(uploads: list[Upload]) -> Iterator[list[Path]]:
    with tempfile.TemporaryDirectory() as folder:
        names = (Path(name).name[-120:].strip(".") or "upload" for name, _ in uploads)
        paths = [Path(folder, str(place), name) for place, name in enumerate(names)]
        for path, (_, data) in zip(paths, uploads, strict=True):
            path.parent.mkdir()
            path.write_bytes(data)
        yield paths


def _preview(uploads: list[Upload], identity: object, verifier: Verifier) -> Preview:
    """Judge the uploads without storing them. The result is cached until the files or the reading options change."""
    words = verifier.vocabulary.stat().st_mtime_ns if verifier.vocabulary and verifier.vocabulary.exists() else None
    habits = repr((verifier.columns, verifier.remembered, list(verifier.tournament_tables)))
    key = identity, verifier.rules, verifier.force, verifier.cells, verifier.stake, habits, words
    if st.session_state.get("preview", [None])[0] != key:
        found, seen = Preview(), Counter[str]()
        with st.spinner(say("common.working")), saved(uploads) as paths:
            for judged in (each for path in paths for each in verifier.judge(path, found.notes, found.tally.readings)):
                found.tally.add(judged.verdicts)
                found.statuses += judged.statuses()
                found.statuses -= Counter(each.status for each in judged.verdicts if each.entry.question)
                for verdict in (each for each in judged.verdicts if not each.entry.question):
                    seen[verdict.status] += 1
                    found.verdicts += [verdict] if seen[verdict.status] <= _MOST_VERDICTS else []
        st.session_state["preview"] = key, found
    preview: Preview = st.session_state["preview"][1]
    return preview


def _draw_reading(reading: Reading) -> None:
    # Past the first rows of a long sheet, show only those that are not deals: they are the ones to check.
    rows = [row for place, row in enumerate(reading.rows) if place < _MOST_ROWS or row[1] != "deal"][: 2 * _MOST_ROWS]
    lines = [table_row([say("data.read_as"), "", *map(role_name, reading.columns)], "th")]
    lines.append(table_row(["", say("columns.line"), *reading.header], "th"))
    for at, role, cells in rows:
        lines.append(table_row([role_name(role), str(at), *cells], kind="thin" if role != "deal" else ""))
    st.html(tag("div", tag("table", *lines, kind="sheet reading"), kind="scroll", style="max-height: 20rem"))
    if reading.cells:
        note(f"{say('data.cells')}: {say(f'data.cells_{reading.cells}').lower()}.")


def _draw_column_choices(reading: Reading, chosen: Columns, prefix: str, is_open: bool) -> None:
    def choose(column: int, key: str) -> None:
        chosen.setdefault(reading.key, {})[column] = st.session_state[key]

    names = {role: spoken(role_name(role)) for role in COLUMN_ROLES}
    with st.expander(say("data.fix_columns"), expanded=is_open), st.container(horizontal=True):
        for column, (header, role) in enumerate(zip(reading.header, reading.columns, strict=False)):
            key = f"{prefix} {reading.key} {column}"
            st.session_state[key] = role
            st.selectbox(
                label(header[:30] or say("data.column", number=column + 1)), COLUMN_ROLES, key=key,
                format_func=names.__getitem__, on_change=choose, args=(column, key), width=170,
            )  # fmt: skip


def _draw_preview(preview: Preview, chosen: Columns, prefix: str) -> None:
    tiles((term(status), number(preview.statuses[status]), "") for status in _STATUSES)
    for text in preview.notes:
        notice(text)
    draw_verdicts(preview.verdicts)
    for question in preview.tally.questions:
        with st.container(border=True):
            notice(f"{spoken(question.text)} {say('data.will_ask', count=number(question.rows))}", warning=True)
            for choice in question.choices:
                note(choice.label)
                draw_totals(choice.standings)
    draw_standings(preview.tally)
    by_header = {reading.key: reading for reading in reversed(preview.tally.readings)}
    waiting = {question.layout for question in preview.tally.questions}
    for place, reading in enumerate(preview.tally.readings):
        is_unread = reading.cells is None and reading.layout not in waiting
        if place < _MOST_TABLES or is_unread:
            _draw_reading(reading)
            if by_header[reading.key] is reading:
                _draw_column_choices(reading, chosen, prefix, is_unread)
    if records := [each for each in preview.verdicts if each.seat_scores and not each.entry.evening]:
        rows = [{"line": each.entry.line, "status": each.status, "scores": named_scores(each)} for each in records]
        draw_rows(rows, ("line", "status", "scores"))
        if len(preview.verdicts) < preview.statuses.total():
            note(say("data.first_of_each", count=_MOST_VERDICTS))


def _choose_verifier(folder: DataFolder, prefix: str) -> tuple[Verifier, bool]:
    """Draw the import options. Returns their verifier, and whether the user chose the rules explicitly."""
    library = RuleLibrary(folder.rules)
    names, usual = library.names(), load_settings(folder, with_nights=False).inbox.rules
    labels = {each: say(f"data.cells_{each}") for each in ("auto", *Cells)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rules = st.selectbox(say("data.rules"), names, None, key=f"{prefix} rules", placeholder=usual, width=220)
        force = st.toggle(say("data.force"), key=f"{prefix} force")
        cells = st.selectbox(
            say("data.cells"), list(labels), format_func=labels.__getitem__, key=f"{prefix} cells", width=260
        )
        stake = stake_input(say("data.stake"), f"{prefix} stake", placeholder=say("data.cells_auto"), width=220)
    given = None if cells == "auto" else Cells(cells)
    return verifier_for(folder, library.named(rules or usual), force, given, stake), rules is not None


def draw_upload(folder: DataFolder) -> None:
    # New keys are the only way to empty the upload box.
    stored = st.session_state.get("uploads", 0)
    prefix = f"upload {stored}"
    left, right = st.columns(2)
    files = left.file_uploader(say("data.upload"), accept_multiple_files=True, key=f"{prefix} files")
    pasted = right.text_area(say("data.paste"), height=68, key=f"{prefix} text").encode(errors="replace")
    uploads = [(file.name, file.getvalue()) for file in files]
    uploads += [(f"pasted-{hashlib.sha256(pasted).hexdigest()[:8]}.txt", pasted)] if pasted.strip() else []
    if not uploads:
        st.session_state.pop("preview", None)
        return
    usual, has_chosen_rules = _choose_verifier(folder, prefix)
    chosen: Columns = st.session_state.setdefault(f"{prefix} columns", {})
    changed = {key: {**usual.columns.get(key, {}), **roles} for key, roles in chosen.items()}
    verifier = replace(usual, columns={**usual.columns, **changed})
    identity = *(file.file_id for file in files), hashlib.sha256(pasted).digest()
    _draw_preview(_preview(uploads, identity, verifier), chosen, prefix)

    def store(_: str) -> ImportReport:
        with saved(uploads) as paths:
            return ingest(folder, paths, verifier, keeps_rules=not has_chosen_rules, columns=changed)

    actions.button(
        say("data.store"), prefix, None, store, lambda _: st.session_state.update(uploads=stored + 1), type="primary"
    )
