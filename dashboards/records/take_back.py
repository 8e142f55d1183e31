"""Take an import back, or all those of one file."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from dashboards.components.tables import draw_rows
from dashboards.components.text import note, notice
from dashboards.components.words import say
from dashboards.records import actions
from pipelines.club.corrections import stored_evenings
from pipelines.figures.words import Row
from pipelines.imports.forget import copies_left, forget
from pipelines.lake.folder import DataFolder
from pipelines.ledger.file import reading
from pipelines.ledger.model import Import, number_of
from ulti_core.text.languages import joined, spoken


def named(row: Row) -> str:
    return f"{row['file']} · {row['finished_at'].astimezone():%Y-%m-%d %H:%M} · {row['run_id']}"


def draw_take_back(folder: DataFolder, imports: Sequence[Row]) -> None:
    rows, taken = {row["run_id"]: row for row in imports}, st.session_state.get("taken back", 0)
    run = st.selectbox(
        say("data.take_back"), list(rows), None, {run: named(row) for run, row in rows.items()}.__getitem__,
        key=f"take back {taken}", placeholder=say("data.choose_import"), width=560,
    )  # fmt: skip
    if run is None:
        return

    def offer(words: str, runs: tuple[str, ...], kind: str) -> None:
        """Draw a button that takes back these runs. It names runs, not their file, which may get new imports."""
        _draw_contents(folder, runs)
        actions.button(
            words, runs, _identity(folder, runs), lambda _: _take_back(folder, runs),
            lambda _: st.session_state.update({"taken back": taken + 1}), partial(_identity, folder, runs), type=kind,
        )  # fmt: skip

    notice(say("data.take_back_warning"), warning=True)
    offer(say("data.take_back_one"), (run,), "primary")
    if len(of_file := tuple(each for each, row in rows.items() if row["file"] == rows[run]["file"])) > 1:
        note(say("data.same_file", count=len(of_file)))
        offer(say("data.take_back_all", count=len(of_file)), of_file, "secondary")


def _imports(folder: DataFolder, runs: Sequence[str]) -> list[Import]:
    with reading(folder) as ledger:
        return [source for run in runs if (source := ledger.imports.get(number_of(run)))]


def _identity(folder: DataFolder, runs: Sequence[str]) -> tuple[str, ...]:
    """The digests of these imports. After a backup is restored, a run's number may mean another import."""
    return tuple(each.digest for each in _imports(folder, runs))


def _draw_contents(folder: DataFolder, runs: Sequence[str]) -> None:
    evenings, rows = stored_evenings(folder), list[Row]()
    for source in _imports(folder, runs):
        days = " – ".join(dict.fromkeys(filter(None, (source.first_day, source.last_day))))
        held = [spoken(evenings[each]) for each in sorted(source.evenings) if each in evenings] or [days]
        rows.append({"run_id": source.run_id, "read": source.counts.get("read"), "holds": "; ".join(held)})
    draw_rows(rows, ("run_id", "read", "holds"))


def _take_back(folder: DataFolder, runs: Sequence[str]) -> str:
    done = forget(folder, runs, everything=True)
    return joined("\n", [done.summary, *copies_left(folder, done.runs)])
