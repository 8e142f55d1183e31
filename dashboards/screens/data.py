"""Bring logs in, and see what became of them."""

import hashlib
import tempfile
from collections import Counter
from pathlib import Path

import streamlit as st

from dashboards.components import address, cards, context
from dashboards.components.tables import MOST_ROWS, Row, download, draw_rows, table
from dashboards.components.text import Markup, note, notice, section, tiles, title
from dashboards.components.words import number, say, term
from pipelines.imports.ingest import COUNTS, ingest
from ulti_core.records.json_reader import played_cards
from ulti_core.records.sheets import Cells
from ulti_core.records.verify import Verifier
from ulti_core.rules import RuleLibrary

Upload = tuple[str, bytes]


def offence(raw: str, at: int | None) -> Markup | None:
    """The trick with the wrong card, as far as that card."""
    played = played_cards(raw) if at else []
    return cards.hand(played[(at - 1) // 3 * 3 : at], small=True, faulty=(at - 1) % 3 + 1) if at and played else None


def saved(uploads: list[Upload], folder: str) -> list[Path]:
    paths = [Path(folder, str(number), Path(name).name[-120:] or "upload") for number, (name, _) in enumerate(uploads)]
    for path, (_, data) in zip(paths, uploads, strict=True):
        path.parent.mkdir()
        path.write_bytes(data)
    return paths


def draw_verdicts(uploads: list[Upload], verifier: Verifier) -> None:
    statuses, notes, rows = Counter[str](), list[str](), list[Row]()
    with tempfile.TemporaryDirectory() as folder:
        for verdict in (
            each for path in saved(uploads, folder) for chunk in verifier.verify(path, notes) for each in chunk
        ):
            statuses[verdict.status] += 1
            if statuses[verdict.status] <= MOST_ROWS // 4:
                scores = verdict.scores and "  ".join(number(each, "+") for each in verdict.scores)
                found = {
                    "line": verdict.entry.line,
                    "status": verdict.status,
                    "scores": scores,
                    "message": verdict.message,
                }
                rows.append(found | {"offence": offence(verdict.entry.raw, verdict.at)})
    tiles((term(status), number(statuses[status]), "") for status in ("ok", "score_mismatch", "illegal", "unreadable"))
    for text in notes:
        notice(text)
    draw_rows(
        sorted(rows, key=lambda row: row["status"] == "ok"),
        ("line", "status", "scores", "offence", "message"),
    )


def draw_upload() -> None:
    library = RuleLibrary(warehouse.folder.rules)
    left, right = st.columns(2)
    files = left.file_uploader(say("data.upload"), accept_multiple_files=True)
    pasted = right.text_area(say("data.paste"), height=68).encode(errors="replace")
    uploads = [(file.name, file.getvalue()) for file in files]
    uploads += [(f"pasted-{hashlib.sha256(pasted).hexdigest()[:8]}.txt", pasted)] * bool(pasted.strip())
    if "stored" in st.session_state:
        notice(st.session_state.pop("stored"))
    if not uploads:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = library.names()
        rules = st.selectbox(say("data.rules"), names, names.index("rablo"), width=220)
        labels = {each: say(f"data.cells_{each}") for each in ("auto", *Cells)}
        cells = st.selectbox(say("data.cells"), list(labels), format_func=labels.__getitem__, width=220)
        force = st.toggle(say("data.force"))
    verifier = Verifier(library.named(rules), force, library, None if cells == "auto" else Cells(cells))
    with st.spinner(say("common.working")):
        draw_verdicts(uploads, verifier)
    if st.button(say("data.store"), type="primary"):
        with st.spinner(say("common.working")), tempfile.TemporaryDirectory() as folder:
            staged = ingest(warehouse.folder, saved(uploads, folder), verifier)
        summary = say("data.stored", **{count: number(staged.total(count)) for count in COUNTS})
        st.session_state["stored"] = "\n".join([summary, *(text for report in staged.reports for text in report.notes)])
        st.rerun()


def draw_quality() -> None:
    section("data.quality")
    totals = warehouse.frame("FROM {import_totals}").row(0, named=True)
    tiles((say(f"columns.{name}"), number(total), "") for name, total in totals.items())
    reasons = warehouse.frame("FROM {reject_reasons} ORDER BY times DESC")
    if len(reasons):
        section("data.rejects")
        note(" · ".join(f"{term(row['status'])}: {number(row['times'])}" for row in reasons.to_dicts()))
        rejects = warehouse.frame("FROM {live_rejects} ORDER BY reject_id DESC LIMIT 10000").select(
            "file", "line", "status", "reason", "at", "message", "raw"
        )
        rows = [
            row | {"status": row["reason"] or row["status"], "offence": offence(row["raw"], row["at"])}
            for row in rejects.head(100).to_dicts()
        ]
        draw_rows(rows, ("file", "line", "status", "offence", "message"))
        download(rejects, "rejects")
    mismatches = warehouse.frame("FROM {mismatches} ORDER BY deal_id DESC LIMIT 10000")
    if len(mismatches):
        section("data.mismatches")
        table(
            mismatches,
            "mismatches",
            ("file", "line", "contract", "message"),
            lambda row: address.link("deals", deal=row["deal_id"], rules=row["rules"], population=row["population"]),
        )


title("data")
warehouse = context.current().warehouse
context.draw_missed_nights()
draw_upload()
draw_quality()
section("data.runs")
runs = warehouse.frame("FROM {runs} WHERE NOT forgotten ORDER BY finished_at DESC LIMIT 100")
table(runs, "runs", ("finished_at", "kind", "what", "read", "accepted", "duplicate", "rejected", "run_id"))
