"""What waits in the inbox, and what became of earlier imports."""

from pathlib import Path

import polars as pl
import streamlit as st

from dashboards.components import address
from dashboards.components.tables import download, draw_rows, table
from dashboards.components.text import note, notice, section, tiles
from dashboards.components.words import say, stored_message
from dashboards.records import actions
from dashboards.records.take_back import draw_take_back, named
from dashboards.records.verdicts import draw_faults, offence
from pipelines.club.runs import file_name
from pipelines.figures.words import bot_names, term
from pipelines.imports.ingest import ingest_from_inbox
from pipelines.lake.disk import cached_checksum
from pipelines.ledger.file import reading
from pipelines.statistics.snapshot import Snapshot
from ulti_core.records.files import files_in
from ulti_core.text.languages import from_store, number, spoken

_IMPORTS = "FROM {runs_files} WHERE kind = 'import' AND forgotten IS NOT true ORDER BY finished_at DESC"
_MOST_NOTED, _MOST_FAULTS = 10, 100


def draw_inbox(warehouse: Snapshot) -> None:
    folder = warehouse.folder
    read = set(warehouse.frame("SELECT what, sha256 FROM {runs_files} WHERE kind = 'import'").rows())
    waiting = [path for path in files_in(folder.inbox) if (file_name(path), _checksum(path)) not in read]
    if waiting:
        section("data.inbox")
        draw_rows([{"file": path.relative_to(folder.inbox).as_posix()} for path in waiting], ["file"])
        actions.button(
            say("data.read_now"), tuple(waiting), None,
            lambda _: ingest_from_inbox(folder, [path for path in waiting if path.exists()]),
        )  # fmt: skip


def _checksum(path: Path) -> str | None:
    try:
        return cached_checksum(path)
    except OSError:  # it has just been moved away, or cannot be read
        return None


def draw_imports(warehouse: Snapshot) -> None:
    imports = warehouse.frame(_IMPORTS).rename({"what": "file"})
    if imports.is_empty():
        return
    section("data.imports")
    listed = imports.select(
        "file", "finished_at", "read", "accepted", "duplicate", "rejected", "held", "replaced", "run_id"
    )
    table(listed, "imports", listed.columns)
    rows = imports.to_dicts()
    noted = [row for row in rows if row["notes"]][:_MOST_NOTED]
    if noted:
        with st.expander(say("data.notes"), expanded=noted[0] is rows[0]):
            for row in noted:
                texts = map(spoken, map(from_store, row["notes"], row["wordings"] or row["notes_hu"] or row["notes"]))
                notice("\n".join([named(row), *texts]))
    draw_take_back(warehouse.folder, rows)


def draw_quality(warehouse: Snapshot) -> None:
    section("data.quality")
    totals = warehouse.frame("FROM {import_totals}").row(0, named=True)
    with reading(warehouse.folder) as ledger:  # an import's own count stays as it was when its questions are answered
        totals["held"] = sum(each.rows for each in ledger.questions.where("closed_by IS NULL"))
    tiles((say(f"columns.{name}"), number(total), "") for name, total in totals.items())
    reasons = warehouse.frame("FROM {reject_reasons} ORDER BY times DESC")
    if len(reasons):
        section("data.rejects")
        note(" · ".join(f"{term(row['status'])}: {number(row['times'])}" for row in reasons.to_dicts()))
        rejects = warehouse.frame("FROM {live_rejects} ORDER BY reject_id DESC LIMIT 10000")
        draw_faults(
            (row["reason"] or row["status"], stored_message(row), offence(row["raw"], row["at"]))
            for row in rejects.head(_MOST_FAULTS).to_dicts()
        )
        download(rejects.select("file", "line", "status", "reason", "at", "message", "raw"), "rejects")
    mismatches = warehouse.frame("FROM {mismatches} ORDER BY deal_id DESC LIMIT 10000")
    if len(mismatches):
        section("data.mismatches")
        draw_rows(
            [row | {"message": stored_message(row)} for row in mismatches.head(_MOST_FAULTS).to_dicts()],
            ["message"],
            lambda row: address.link("deals", deal=row["deal_id"], rules=row["rules"], population=row["population"]),
        )
        download(mismatches.drop("message_hu", "wording"), "mismatches")


def draw_other_runs(warehouse: Snapshot) -> None:
    runs = warehouse.frame("FROM {runs} WHERE kind <> 'import' ORDER BY finished_at DESC LIMIT 100")
    if len(runs):
        section("data.runs")
        runs = runs.with_columns(what=pl.Series([bot_names(each or "") for each in runs["what"]]))
        table(runs, "runs", ("finished_at", "kind", "what", "accepted", "run_id"))
