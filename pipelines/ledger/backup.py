"""Back up all that people have put into a data folder as one zip file, and restore it."""

import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import date, datetime
from pathlib import Path

from pipelines.lake import failures, store
from pipelines.lake.disk import flush, whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import BATCH_NAME, IMPORT, REVIEW
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import DamagedBatch, check_batch, open_batch
from pipelines.lake.words import tell
from pipelines.ledger import repair, snapshot
from pipelines.ledger.file import Ledger, connected, reading, transaction
from pipelines.ledger.opening import open_ledger
from pipelines.ledger.tables import DamagedLedger
from ulti_core.errors import UltiError

NIGHTS_KEPT = 14
_NIGHTLY, _BEFORE_RESTORE = "nightly-", "before-restore-"


def _own_files(folder: DataFolder) -> Iterator[Path]:
    """The files that users write themselves: settings, names, words, rules and studies."""
    single = folder.settings, folder.players, folder.words, folder.dagster_home / "dagster.yaml"
    return filter(Path.is_file, [*single, *sorted(folder.rules.rglob("*")), *sorted(folder.studies.rglob("*"))])


def back_up(folder: DataFolder, target: Path) -> None:
    if target.resolve().is_relative_to(folder.lake) or target.resolve() in (folder.ledger, folder.database):
        raise UltiError(tell("backup.inside", path=target))
    if not target.parent.is_dir():
        raise UltiError(tell("backup.no_folder", path=target.parent))
    with exclusive(folder, "snapshot"):  # so that no batch is erased meanwhile
        _write(folder, target, with_batches=True)


def _write(folder: DataFolder, target: Path, with_batches: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch, whole_file(target) as unfinished:
        copy = Path(scratch, folder.ledger.name)
        _copy_ledger(folder.ledger, copy)
        repair.require_sound(copy)
        with transaction(copy, writes=False) as ledger:
            batches = [open_batch(folder.batches / each.id) for each in ledger.batches.where() if with_batches]
        with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.write(copy, copy.name)
            for path in _own_files(folder):
                archive.write(path, path.relative_to(folder.root))
            for batch in batches:
                check_batch(batch, thorough=True)
                for path in sorted(batch.path.iterdir()):
                    archive.write(path, path.relative_to(folder.root), zipfile.ZIP_STORED)


def _copy_ledger(source: Path, target: Path) -> None:
    """Copy a ledger with SQLite's online backup, so that other processes may go on using both files."""
    with connected(source) as original, closing(sqlite3.connect(target, 600)) as copy:
        original.backup(copy)


def nightly_backups(folder: DataFolder) -> list[Path]:
    """The nightly backups, oldest first."""
    return sorted(folder.backups.glob(f"{_NIGHTLY}*.zip"))


def back_up_nightly(folder: DataFolder) -> None:
    """Make today's backup, unless it exists. A failure shows on the dashboard, and stops no other work."""
    if not _todays(folder).exists():
        with (
            suppress(UltiError, OSError),
            failures.recording(folder, tell("work.nightly_backup")),
            exclusive(folder, "snapshot"),
        ):
            _back_up_today(folder)


def _todays(folder: DataFolder) -> Path:
    return folder.backups / f"{_NIGHTLY}{date.today()}.zip"


def _back_up_today(folder: DataFolder) -> None:
    """Write today's backup and delete the oldest. It leaves out the batches of large logs, which never change."""
    folder.backups.mkdir(exist_ok=True)
    _write(folder, _todays(folder), with_batches=False)
    for path in nightly_backups(folder)[:-NIGHTS_KEPT]:
        path.unlink()


def renew_backups(folder: DataFolder, since: float) -> None:
    """Replace the nightly backups made since this time, which may hold a forgotten import, with a new one."""
    since -= 2  # some file systems round modification times
    if tainted := [path for path in nightly_backups(folder) if path.stat().st_mtime >= since]:
        for path in tainted:
            path.unlink()
        with suppress(DamagedLedger):  # reported when the damaged part is next read
            _back_up_today(folder)


def kept_before_restores(folder: DataFolder) -> list[Path]:
    """The backups made before restores. Each may be the only copy of some records, so only the user deletes them."""
    return sorted(folder.backups.glob(f"{_BEFORE_RESTORE}*.zip"))


def holds_records(folder: DataFolder) -> bool:
    try:
        with reading(folder) as ledger:
            has_scores = ledger.connection.execute(
                "SELECT 1 FROM scores UNION ALL SELECT 1 FROM tournaments UNION ALL SELECT 1 FROM learners"
            ).fetchone()
            is_used = has_scores or ledger.imports.select("id") or ledger.practice.select("id")
    except DamagedLedger:
        return True
    return bool(is_used) or any(path.name != "dagster.yaml" for path in _own_files(folder))


def restore(folder: DataFolder, source: Path, replace: bool = False) -> Path | None:
    """Restore a backup into the data folder. Returns the backup made of the folder's earlier contents, if any."""
    from pipelines.lake import rule_sets  # which loads the engine

    open_ledger(folder)
    folder.staging.mkdir(parents=True, exist_ok=True)
    with (
        snapshot.adding_batches(folder, IMPORT),
        snapshot.adding_batches(folder, REVIEW),
        tempfile.TemporaryDirectory(dir=folder.staging) as scratch,
    ):
        backup = _unpacked(source, Path(scratch))
        if (is_used := holds_records(folder)) and not replace:
            raise UltiError(tell("backup.not_empty", path=folder.root))
        with transaction(backup.ledger, writes=False) as ledger:
            rule_sets.adopt(folder, {each.id: each.rules for each in ledger.rule_sets.where()})
        before = _keep_what_is_there(folder) if is_used else None
        with transaction(backup.ledger, writes=True) as ledger:
            _bring_batches(folder, backup, ledger)
            ledger.state.names_from = None
        for path in list(_own_files(folder)):
            path.unlink()
        for path in _own_files(backup):
            (place := folder.root / path.relative_to(backup.root)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, place)
        _copy_ledger(backup.ledger, folder.ledger)
        flush(folder.root)
    snapshot.refresh(folder)
    return before


def _unpacked(source: Path, scratch: Path) -> DataFolder:
    backup = DataFolder(scratch)
    try:
        with zipfile.ZipFile(source) as archive:
            if sum(each.file_size for each in archive.infolist()) > shutil.disk_usage(scratch).free:
                raise UltiError(tell("backup.too_large", name=source.name))
            archive.extractall(scratch)
        repair.require_sound(backup.ledger)
        for path in backup.batches.glob("*"):
            check_batch(open_batch(path), thorough=True)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, DamagedLedger, DamagedBatch):
        raise UltiError(tell("backup.unreadable", name=source.name)) from None
    return backup


def _keep_what_is_there(folder: DataFolder) -> Path | None:
    target = folder.backups / f"{_BEFORE_RESTORE}{datetime.now():%Y-%m-%d-%H%M%S-%f}.zip"
    folder.backups.mkdir(exist_ok=True)
    try:
        back_up(folder, target)
    except (DamagedLedger, DamagedBatch):  # no backup can be made, so keep the files in lake/damaged
        for path in [folder.ledger, *_own_files(folder)]:
            store.set_aside(folder, path)
        return None
    return target


def _bring_batches(folder: DataFolder, backup: DataFolder, ledger: Ledger) -> None:
    """Move a backup's batches into the lake under new names. A nightly backup only names batches already there."""
    ledger.state.trash, ledger.state.erase_since = [], None
    wanted = [each for each in ledger.batches.where() if BATCH_NAME.fullmatch(each.id)]
    ledger.batches.delete("true")
    for each in wanted:
        kind = each.id.partition("-")[0]
        if (path := backup.batches / each.id).exists():
            snapshot.add_batch(folder, ledger, kind, path, open_batch(path).manifest, each.source)
        elif kind == IMPORT or (folder.batches / each.id).exists():  # lost reviews are made again
            ledger.batches.put(each)
    if folder.ledger.exists():
        with reading(folder) as present:
            for each in (each for each in present.batches.where() if not ledger.batches.get(each.id)):
                snapshot.discard_batch(folder, ledger, each.id)
