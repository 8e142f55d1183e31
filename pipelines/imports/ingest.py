"""Verify files and stage one batch of their deals and rejects; check it; publish it."""

import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
import pyarrow.parquet as pq

from pipelines.imports.corrections import OpenRejects, Reject
from pipelines.imports.identity import Identity
from pipelines.imports.rows import deal_tables, reject_table
from pipelines.lake import checks, failures, store
from pipelines.lake.columns import LOG_COLUMNS, SCORES
from pipelines.lake.disk import checksum, require_space
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import Batch, Manifest
from pipelines.lake.rule_sets import StoredRuleSets, to_stored
from pipelines.lake.runs import run_row, settings_text
from pipelines.lake.schemas import write_rows
from pipelines.lake.stored import failed_logs, tables_in
from pipelines.statistics.files import published
from pipelines.statistics.generated import generated
from pipelines.statistics.queries import connect
from pipelines.statistics.text import exact_path, literal, read_parquet
from ulti_core.kernel.codes import Ending
from ulti_core.records.model import Verdict
from ulti_core.records.verify import Verifier
from ulti_core.text.words import printable, tidy_name

KIND = "import"
_ROWS_A_RUN = 10**9  # a row's revision, and a reject's id, is its run's number times this plus its position
COUNTS = ("read", "accepted", "duplicate", "rejected", "mismatched", "replaced")
_ROW_GROUP = 20_000

Listener = Callable[[list[Verdict]], None]


@dataclass
class FileReport:
    run_id: str
    file: str
    read: int = 0
    accepted: int = 0
    duplicate: int = 0
    rejected: int = 0
    mismatched: int = 0
    replaced: int = 0
    notes: list[str] = field(default_factory=list)


@dataclass
class StagedImport:
    folder: DataFolder
    stage: Path
    name: str
    manifest: Manifest
    reports: list[FileReport]
    corrected_within: int  # deals that one of its files stored and a later one replaced

    def total(self, count: str) -> int:
        return sum(getattr(report, count) for report in self.reports)


def ingest(
    folder: DataFolder, paths: Sequence[Path], verifier: Verifier, listener: Listener = lambda _: None
) -> StagedImport:
    """All three steps."""
    with exclusive(folder, KIND):
        staged = stage_files(folder, paths, verifier, listener)
        checks.require(check(staged))
        publish(staged)
    return staged


def counters(folder: DataFolder) -> dict[str, int]:
    """The last run number and deal id in use. Those of batches that were set aside stay used."""
    used = {"run": 0, "deal": 0}
    for manifest in store.manifests_ever(folder, KIND):
        used = {name: max(last, manifest.counters.get(name, 0)) for name, last in used.items()}
    return used


def scratch_database(stage: Path) -> duckdb.DuckDBPyConnection:
    """Bounded in memory: what does not fit goes to the staging folder."""
    return connect(
        memory_limit="320MB", threads=1, temp_directory=str(stage / "spill"), preserve_insertion_order="false"
    )


def stage_files(
    folder: DataFolder, paths: Sequence[Path], verifier: Verifier, listener: Listener = lambda _: None
) -> StagedImport:
    """Hold the import lock from here to `publish`."""
    stage = store.fresh_stage(folder, KIND)
    require_space(folder, 2 * sum(path.stat().st_size for path in paths))
    try:
        with scratch_database(stage) as connection:
            importer = _Importer(folder, stage, connection, verifier, listener)
            reports = [importer.add(path) for path in paths]
            return StagedImport(folder, stage, importer.batch, importer.finish(), reports, importer.corrected_within())
    except BaseException:
        shutil.rmtree(stage, ignore_errors=True)
        raise


class _Importer:
    def __init__(
        self,
        folder: DataFolder,
        stage: Path,
        connection: duckdb.DuckDBPyConnection,
        verifier: Verifier,
        listener: Listener,
    ) -> None:
        self._stage, self._sql, self._verifier, self._listener = stage, connection, verifier, listener
        self._scope, self._rule_sets = published(folder), StoredRuleSets(folder)
        self.batch = store.next_name(folder, KIND)
        used = counters(folder)
        self._run_number = used["run"]
        self._identity = Identity(connection, self._scope, self.batch, used["deal"])
        self._runs: list[dict[str, Any]] = []
        self._cleared: list[dict[str, Any]] = []
        self._labels: set[str] = set()
        connection.execute(self._scope.expand("CREATE TABLE open_rejects AS FROM {live_rejects}"))
        earlier = connection.execute(
            self._scope.expand("SELECT what, sha256, settings FROM {runs_files} ANTI JOIN {forgotten} USING (run_id)")
        )
        self._seen = set(earlier.fetchall())

    def add(self, path: Path) -> FileReport:
        started = time.time()
        self._run_number += 1
        report = FileReport(f"{KIND}-{self._run_number}", printable(tidy_name(path.name)))
        verifier = self._verifier
        settings = {"rules": verifier.rules.name, "force_rules": verifier.force, "cells": verifier.cells}
        digest = checksum(path)
        reading = report.file, digest, settings_text(settings)
        is_repeat = reading in self._seen
        self._seen.add(reading)
        chunks = self._stage / "chunks"
        chunks.mkdir()
        self._read(path, report, chunks)
        if report.read > report.rejected:
            self._keep_deals(report, chunks, is_repeat)
        shutil.rmtree(chunks)
        report.duplicate = report.read - report.rejected - report.accepted
        counts = {name: getattr(report, name) for name in COUNTS if name != "read"}
        self._runs.append(
            run_row(report.run_id, KIND, started, report.file, settings, notes=report.notes, sha256=digest, **counts)
        )
        return report

    def _read(self, path: Path, report: FileReport, chunks: Path) -> None:
        earlier = self._sql.execute(
            f"SELECT {', '.join(Reject._fields[:-1])}, raw[:2000] FROM open_rejects WHERE file = ? AND line > 0",
            [report.file],
        )
        open_rejects = OpenRejects(map(Reject._make, earlier.fetchall()))
        self._sql.execute("CREATE OR REPLACE TABLE refused AS FROM open_rejects LIMIT 0")
        for verdicts in self._verifier.verify(path, report.notes):
            self._listener(verdicts)
            numbered = list(enumerate(verdicts, report.read + 1))
            report.read += len(verdicts)
            open_rejects.compare(numbered)
            if rejected := [each for each in numbered if each[1].ledger is None]:
                report.rejected += len(rejected)
                self._sql.from_arrow(reject_table(rejected)).insert_into("refused")
            accepted = [each for each in numbered if each[1].ledger is not None]
            for number, table in enumerate(deal_tables(accepted, self._rule_sets)):
                self._labels.add(table["rules"][0].as_py())
                pq.write_table(
                    table,
                    chunks / f"{report.read:012}-{number}.parquet",
                    use_dictionary=False,
                    store_schema=False,
                )
        self._keep_rejects(report, open_rejects.cleared)

    def _keep_rejects(self, report: FileReport, superseded: set[int]) -> None:
        """A reject that is there already stays as it is; one with a later version is cleared."""
        names = {"file": report.file, "run_id": report.run_id, "base": self._run_number * _ROWS_A_RUN}
        self._sql.execute("UPDATE refused SET file = $file, run_id = $run_id, reject_id = $base + position", names)
        same = "USING (file, position, raw, message)"
        unchanged = self._sql.execute(f"SELECT reject_id FROM open_rejects SEMI JOIN refused {same}").fetchall()
        # A fault of a whole file holds no deal, and is over once a file of that name has been read again.
        whole = self._sql.execute("SELECT reject_id FROM open_rejects WHERE file = ? AND line IS NULL", [report.file])
        cleared = sorted((superseded | {each for (each,) in whole.fetchall()}) - {each for (each,) in unchanged})
        self._cleared += [{"reject_id": each, "run_id": report.run_id} for each in cleared]
        self._write("rejects", f"FROM refused ANTI JOIN open_rejects {same}")
        self._sql.execute(f"INSERT INTO open_rejects FROM refused ANTI JOIN open_rejects {same}")
        self._sql.execute("DELETE FROM open_rejects WHERE reject_id IN (SELECT unnest(?::BIGINT[]))", [cleared])

    def _keep_deals(self, report: FileReport, chunks: Path, is_repeat: bool) -> None:
        self._sql.execute("SET VARIABLE file = ?", [report.file])
        self._sql.execute(f"""
            CREATE OR REPLACE VIEW incoming AS
            SELECT *, getvariable('file') AS file, written_at::TIMESTAMPTZ AS played_at, written_at[:10]::DATE AS day,
                written_at[20:] SIMILAR TO '.*[+-].*' AS has_zone
            FROM {read_parquet([exact_path(chunks) + "/*"])}
        """)
        base = self._run_number * _ROWS_A_RUN
        settlement = self._identity.settle(report.file, report.run_id, base)
        report.accepted, report.replaced = settlement.stored, settlement.replaced
        report.notes += [f"{report.file}: {note}." for note in settlement.notes]
        rows = f"""
            SELECT *, {base} + position AS revision, {literal(report.run_id)} AS run_id, {literal(self.batch)} AS batch
            FROM incoming JOIN settled USING (position)
            JOIN (SELECT position, occurrence FROM arrivals) USING (position)
        """
        self._write("logged", f"{rows} WHERE is_stored")
        if not is_repeat and report.accepted < report.read - report.rejected:
            self._write("copies", f"{rows} WHERE NOT is_stored")
        wrong = self._sql.execute(f"SELECT count(*) FROM ({rows} WHERE is_stored AND status <> 'ok')")
        ((report.mismatched,),) = wrong.fetchall()

    def _write(self, kind: str, query: str) -> None:
        pieces = self._stage / kind
        pieces.mkdir(exist_ok=True)
        copy_as(self._sql, kind, query, pieces / f"{self._run_number:09}.parquet")

    def finish(self) -> Manifest:
        for kind in ("logged", "copies", "rejects"):
            pieces = sorted((self._stage / kind).glob("*.parquet"))
            if len(pieces) == 1:
                pieces[0].rename(self._stage / f"{kind}.parquet")
            elif pieces:
                copy_as(
                    self._sql,
                    kind,
                    f"FROM {read_parquet(map(exact_path, pieces))}",
                    self._stage / f"{kind}.parquet",
                )
        # A deal that one file of this batch stored and a later one corrected must not hide its correction.
        if self.corrected_within():
            self._demote_corrected()
        copy_as(
            self._sql,
            "removed",
            f"FROM removals WHERE batch <> {literal(self.batch)}",
            self._stage / "removed.parquet",
        )
        write_rows(self._stage, "runs", self._runs)
        write_rows(self._stage, "cleared", self._cleared)
        return Manifest(
            rule_sets={label: to_stored(self._rule_sets[label]) for label in sorted(self._labels)},
            counters={"run": self._run_number, "deal": self._identity.last_deal},
        )

    def corrected_within(self) -> int:
        return len(self._sql.execute("FROM removals WHERE batch = ?", [self.batch]).fetchall())

    def _demote_corrected(self) -> None:
        logged, copies = (self._stage / f"{kind}.parquet" for kind in ("logged", "copies"))
        files = read_parquet(exact_path(path) for path in (logged, copies) if path.exists())
        self._sql.execute(f"CREATE TABLE versions AS FROM {files}")
        shown = "(SELECT revision FROM known WHERE shown IS NOT NULL)"
        copy_as(self._sql, "logged", f"FROM versions WHERE revision IN {shown}", logged)
        copy_as(self._sql, "copies", f"FROM versions WHERE revision NOT IN {shown}", copies)


def copy_as(connection: duckdb.DuckDBPyConnection, kind: str, query: str, path: Path) -> None:
    """Write a query's rows with exactly the columns and types of a kind of file."""
    columns = ", ".join(f'"{name}"::{type_} AS "{name}"' for name, type_ in generated().columns[kind].items())
    options = f"COMPRESSION zstd, ROW_GROUP_SIZE {_ROW_GROUP}"
    connection.execute(f"COPY (SELECT {columns} FROM ({query})) TO {literal(path)} ({options})")


def check(staged: StagedImport) -> list[checks.Check]:
    """Read the staged deals back, and replay them once more."""
    rows, unbalanced, failed = 0, 0, []
    rule_sets = StoredRuleSets(staged.folder)
    path = staged.stage / "logged.parquet"
    columns = ["deal_id", "rules", "evidence", "status", *LOG_COLUMNS, *SCORES]
    for table in tables_in(path, columns) if path.exists() else ():
        rows += table.num_rows
        failed += failed_logs(table, rule_sets)
        frame = {name: table[name].to_numpy() for name in ("evidence", "ending", *SCORES)}
        must_balance = (frame["evidence"] != "points") & (frame["ending"] != Ending.RAMSCH)
        unbalanced += int((must_balance & (sum(frame[name] for name in SCORES) != 0)).sum())
    expected = staged.total("accepted") - staged.corrected_within
    return [
        checks.deals_replay(failed, rows),
        checks.counts_reconcile(expected, rows),
        checks.scores_balance(unbalanced),
    ]


def publish(staged: StagedImport) -> Batch:
    batch = store.publish(staged.folder, staged.stage, staged.name, staged.manifest)
    for report in staged.reports:
        failures.clear(staged.folder, work_of(report.file))
    return batch


def work_of(file: str) -> str:
    return f"import of {printable(tidy_name(Path(file).name))}"
