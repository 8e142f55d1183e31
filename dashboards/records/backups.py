"""Download a backup, and restore one."""

import tempfile
from datetime import date, datetime
from functools import partial
from pathlib import Path

import streamlit as st

from dashboards.components.text import note, notice, section
from dashboards.components.words import say
from dashboards.records import actions
from dashboards.records.upload import saved
from pipelines.lake import failures
from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from pipelines.ledger import backup
from ulti_core.text.languages import joined


def draw_backup(folder: DataFolder) -> None:
    section("backup.title")
    st.download_button(
        say("backup.download"), partial(_made_now, folder), f"ulti-backup-{date.today()}.zip", "application/zip",
        on_click="ignore", type="primary", icon=":material/download:",
    )  # fmt: skip


def _made_now(folder: DataFolder) -> bytes:
    """Make a backup and return its bytes. It runs outside the page, so a failure is recorded for the banner."""
    with failures.recording(folder, tell("work.backup")), tempfile.TemporaryDirectory() as scratch:
        backup.back_up(folder, target := Path(scratch, "backup.zip"))
        return target.read_bytes()


def draw_restore(folder: DataFolder) -> None:
    """Draw the form that restores a backup. It works with a damaged ledger too."""
    section("backup.restore")
    if nightly := backup.nightly_backups(folder):
        made = datetime.fromtimestamp(nightly[-1].stat().st_mtime)
        note(say("backup.nightly", when=f"{made:%Y-%m-%d %H:%M}", path=nightly[-1].relative_to(folder.root)))
    else:
        note(say("backup.no_nightly"))
    restored = st.session_state.get("restores", 0)  # a new key is the only way to empty the box
    if (file := st.file_uploader(say("backup.upload"), "zip", key=f"restore {restored}")) is None:
        return
    last_change, is_used = _last_change(folder), backup.holds_records(folder)
    if is_used:
        notice(say("backup.warning", name=file.name), warning=True)
    is_sure = not is_used or st.checkbox(say("backup.sure"), key=f"sure {file.file_id}")

    def restore(_: str) -> str:
        with saved([(file.name, file.getvalue())]) as (path,):
            before = backup.restore(folder, path, replace=is_used)
        kept = [tell("backup.kept", path=before.relative_to(folder.root))] if before else []
        return joined(" ", [tell("backup.restored", name=file.name), *kept])

    actions.button(
        say("backup.restore_it"), file.file_id, last_change, restore,
        lambda _: st.session_state.update(restores=restored + 1), partial(_last_change, folder),
        type="primary", disabled=not is_sure,
    )  # fmt: skip


def _last_change(folder: DataFolder) -> int | None:
    return folder.ledger.stat().st_mtime_ns if folder.ledger.exists() else None
