"""Take imports back, and erase them. A deal that another import holds stays, and one that they replaced returns."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from pipelines.imports.importer import file_name
from pipelines.imports.staging import KIND, Staging, staging
from pipelines.lake import store
from pipelines.lake.disk import checksum
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import Batch
from pipelines.statistics.files import published, read_batches
from pipelines.statistics.people import refresh_aliases
from pipelines.statistics.queries import asker
from pipelines.statistics.words import tell
from ulti_core.errors import UltiError, quoted
from ulti_core.records.files import files_in
from ulti_core.text.languages import Message, joined

_RECORDS = ("logged", "copies", "rejects", "held")  # the kinds of file that hold what was imported
_REVIEW, _REVIEWS = "review", ("reviews", "decisions")
_IMPORTS = f"""
    SELECT run_id, what, sha256, run_id IN (FROM {{forgotten}}),
        run_id IN ({" UNION ".join(f"SELECT run_id FROM {{{kind}_files}}" for kind in _RECORDS)})
    FROM {{runs_files}} WHERE kind = '{KIND}' ORDER BY split_part(run_id, '-', 2)::BIGINT
"""
_NOTES = ("notes", "notes_hu")
_EVERY_DEAL = "SELECT deal_id FROM {logged} UNION ALL SELECT deal_id FROM {copies}"


class Import(NamedTuple):
    run_id: str
    file: str
    digest: str
    is_forgotten: bool
    has_records: bool


class Forgotten(NamedTuple):
    runs: list[str]
    removed: int
    kept: int  # because another import holds them, perhaps in an earlier version

    @property
    def summary(self) -> Message:
        gone = tell("advice.forgot", runs=", ".join(self.runs), removed=self.removed)
        return joined("", [gone, tell("advice.kept", kept=self.kept)]) if self.kept else gone


def forget(folder: DataFolder, names: Sequence[str]) -> Forgotten:
    """Each name is a run, such as `import-3`, or an imported file with all its versions."""
    with exclusive(folder, KIND):
        with staging(folder) as stage:  # first, so that even a wrong name clears what a killed import has left
            # An earlier release left on the disk what it forgot.
            imports = [each for each in _imports(folder) if each.has_records or not each.is_forgotten]
            named = {each for name in names for each in _named(name, imports)}
            runs = [each.run_id for each in imports if any(_go_together(each, other) for other in named)]
            stage.add_rows("forgotten", ({"run_id": run} for run in runs))
            unsettled, kept = stage.show(_EVERY_DEAL)
            _erase(stage)
        store.publish(folder, stage.path, stage.name, stage.manifest())
        refresh_aliases(folder)
    _erase_reviews(folder)
    return Forgotten(runs, unsettled - kept, kept)


def _erase_reviews(folder: DataFolder) -> None:
    with exclusive(folder, _REVIEW):
        if store.batches(folder, _REVIEW):
            with staging(folder, _REVIEW) as stage:
                _erase(stage)
            if (manifest := stage.manifest()).absorbs:
                store.publish(folder, stage.path, stage.name, manifest)


def resettle(folder: DataFolder) -> None:
    """After a batch has been set aside, show exactly one of the remaining versions of each deal."""
    with exclusive(folder, KIND):
        with staging(folder) as stage:
            stage.show(_EVERY_DEAL)
        store.publish(folder, stage.path, stage.name, stage.manifest())


def was_forgotten(folder: DataFolder, paths: Sequence[Path]) -> set[Path]:
    """The files that were imported just as they are now, and then taken back."""
    digests = {each.digest for each in _imports(folder) if each.is_forgotten}
    return {path for path in paths if digests and checksum(path) in digests}


def left_in_inbox(folder: DataFolder, runs: Sequence[str]) -> list[str]:
    """The files of these runs that the inbox still has. They are the user's to delete."""
    names = {each.file for each in _imports(folder) if each.run_id in runs}
    return [file_name(path) for path in files_in(folder.inbox) if file_name(path) in names]


def _imports(folder: DataFolder) -> list[Import]:
    with asker(published(folder)) as ask:
        return list(map(Import._make, ask(_IMPORTS)))


def _named(name: str, imports: list[Import]) -> list[Import]:
    found = [each for each in imports if each.run_id == name] or [
        each for each in imports if each.file == file_name(name)
    ]
    if not found:
        raise UltiError(tell("error.no_import", name=quoted(name)))
    return found


def _go_together(each: Import, named: Import) -> bool:
    """Reading the very same file again stored nothing, so such a run goes with the one that did."""
    is_same_file = (each.file, each.digest) == (named.file, named.digest)
    return each == named or (is_same_file and named.has_records and not each.has_records)


def _erase(stage: Staging) -> None:
    """Stage all that is to stay of the batches that hold anything of a forgotten import."""
    stage.ask("CREATE TABLE gone AS FROM {forgotten}")
    stage.absorb([batch for batch in stage.batches if _holds_any_gone(stage, batch)], _staying)


def _staying(kind: str, rows: str) -> str:
    if kind == "runs":
        notes = ", ".join(f"CASE WHEN run_id NOT IN (FROM gone) THEN {each} END AS {each}" for each in _NOTES)
        return f"SELECT * REPLACE ({notes}) FROM {rows}"
    return f"FROM {rows}" + " ANTI JOIN gone USING (run_id)" * (kind in _RECORDS + _REVIEWS)


def _holds_any_gone(stage: Staging, batch: Batch) -> bool:
    def has(kinds: Iterable[str], condition: str = "true") -> bool:
        files = (read_batches(kind, [batch]) for kind in kinds if kind in batch.contents)
        queries = (f"FROM {each} SEMI JOIN gone USING (run_id) WHERE {condition} LIMIT 1" for each in files)
        return any(stage.sql.execute(query).fetchall() for query in queries)

    return has(_RECORDS + _REVIEWS) or has(["runs"], "len(notes) > 0")
