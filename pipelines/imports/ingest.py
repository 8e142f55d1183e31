"""Verify files and stage one batch of their deals and rejects; check it; publish it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from pipelines.imports.arrival import Listener
from pipelines.imports.evenings import Answer
from pipelines.imports.importer import Importer, file_name
from pipelines.imports.runs import Run
from pipelines.imports.staging import KIND, staging, with_files
from pipelines.lake import checks, failures, store
from pipelines.lake.columns import LOG_COLUMNS, SCORES
from pipelines.lake.disk import require_space
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import Batch, Manifest
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.lake.stored import failed_logs, map_pieces
from pipelines.statistics.files import published
from pipelines.statistics.people import refresh_aliases
from pipelines.statistics.queries import Scope, asker
from ulti_core.kernel.codes import Ending
from ulti_core.records.verify import Verifier

_RAMSCH = int(Ending.RAMSCH)


@dataclass
class StagedImport:
    folder: DataFolder
    stage: Path
    name: str
    manifest: Manifest
    runs: list[Run]

    def total(self, count: str) -> int:
        return sum(getattr(run, count) for run in self.runs)

    def scope(self) -> Scope:
        """The warehouse as it will be."""
        return with_files(
            published(self.folder, without=self.manifest.absorbs),
            {path.stem: [path] for path in self.stage.glob("*.parquet")},
        )


def ingest(
    folder: DataFolder,
    paths: Sequence[Path],
    verifier: Verifier,
    listener: Listener = lambda _: None,
    answer: Answer | None = None,
) -> StagedImport:
    """`answer` is for whatever would otherwise be held."""
    return import_with(folder, reading(folder, paths, verifier, listener, answer))


def reading(
    folder: DataFolder,
    paths: Sequence[Path],
    verifier: Verifier,
    listener: Listener = lambda _: None,
    answer: Answer | None = None,
) -> Callable[[Importer], None]:
    def work(importer: Importer) -> None:
        require_space(folder, 2 * sum(path.stat().st_size for path in paths))
        for path in paths:
            importer.add_file(path, verifier, answer, listener)

    return work


def import_with(folder: DataFolder, work: Callable[[Importer], None]) -> StagedImport:
    """All three steps."""
    with exclusive(folder, KIND):
        staged = stage(folder, work)
        checks.require(check(staged))
        publish(staged)
    return staged


def stage(folder: DataFolder, work: Callable[[Importer], None]) -> StagedImport:
    """Hold the import lock from here to `publish`."""
    with staging(folder) as batch:
        importer = Importer(batch, StoredRuleSets(folder))
        work(importer)
        return StagedImport(folder, batch.path, batch.name, importer.finish(), importer.runs)


def check(staged: StagedImport) -> list[checks.Check]:
    """Read the staged deals back, and replay them once more."""
    path, rule_sets = staged.stage / "logged.parquet", StoredRuleSets(staged.folder)

    def replayed(table: Any) -> tuple[int, list[int], int]:
        must_balance = pc.and_(pc.not_equal(table["evidence"], "points"), pc.not_equal(table["ending"], _RAMSCH))
        sums = sum(table[name].to_numpy() for name in SCORES)
        return table.num_rows, failed_logs(table, rule_sets), int((must_balance.to_numpy() & (sums != 0)).sum())

    columns = ["deal_id", "rules", "evidence", *LOG_COLUMNS, *SCORES]
    pieces = map_pieces(replayed, path, columns) if path.exists() else []
    rows, unbalanced = sum(each[0] for each in pieces), sum(each[2] for each in pieces)
    failed = [deal_id for _, ids, _ in pieces for deal_id in ids]
    before, after = map(_deals_in, (published(staged.folder), staged.scope()))
    return [
        checks.deals_replay(failed, rows),
        checks.counts_reconcile(before + staged.total("accepted") - staged.total("replaced"), after),
        checks.scores_balance(unbalanced),
    ]


def _deals_in(scope: Scope) -> int:
    with asker(scope) as ask:
        return int(ask("SELECT count(*) FROM {shown_logs}")[0][0])


def publish(staged: StagedImport) -> Batch:
    batch = store.publish(staged.folder, staged.stage, staged.name, staged.manifest, erase_at_once=False)
    refresh_aliases(staged.folder)
    for run in staged.runs:
        failures.clear(staged.folder, work_of(run.file))
    return batch


def work_of(file: str) -> str:
    return f"import of {file_name(file)}"
