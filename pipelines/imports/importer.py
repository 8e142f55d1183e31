"""Bring files, and answers about held records, into a staged batch."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from pipelines.imports import sheets
from pipelines.imports.book import Book
from pipelines.imports.corrections import OpenRejects
from pipelines.imports.decisions import Decider
from pipelines.imports.evenings import Answer, Doubt, Version
from pipelines.imports.identity import stage_deals
from pipelines.imports.rows import Sheets, deal_tables, reject_table
from pipelines.imports.runs import COUNTS, Run
from pipelines.imports.staging import KIND, Staging
from pipelines.lake.disk import checksum
from pipelines.lake.manifests import Manifest
from pipelines.lake.rule_sets import StoredRuleSets, to_stored
from pipelines.lake.runs import run_row, settings_text
from pipelines.lake.schemas import SCHEMAS
from pipelines.statistics.text import exact_path, literal, read_parquet
from pipelines.statistics.words import tell
from ulti_core.errors import UltiError
from ulti_core.records.model import Verdict
from ulti_core.records.verify import Verifier
from ulti_core.text.words import printable, tidy_name

Listener = Callable[[list[Verdict]], None]
_REJECT_COLUMNS = ", ".join(f'"{name}"' for name in SCHEMAS["rejects"].names)
_ASSIGNED = "deal_id, match_id, occurrence, evening, heading, sheet_turn, stake, file, run_id, batch, revision"
_OF_REJECTS = ", ".join(f'"{name}"' for name in SCHEMAS["rejects"].names if name not in SCHEMAS["logged"].names)


def file_name(path: Path | str) -> str:
    """What a file is known by."""
    return printable(tidy_name(Path(path).name))


class Importer:
    def __init__(self, stage: Staging, rule_sets: StoredRuleSets) -> None:
        self._stage, self._rule_sets, self.book = stage, rule_sets, Book(stage.ask)
        self.runs: list[Run] = []
        self._rows: list[dict[str, Any]] = []
        self._labels: set[str] = set()
        self._seen = set(
            stage.ask("SELECT what, sha256, settings FROM {runs_files} ANTI JOIN {forgotten} USING (run_id)")
        )

    def add_file(self, path: Path, verifier: Verifier, answer: Answer | None, listener: Listener) -> None:
        started, stage = time.time(), self._stage
        run = Run(stage.take_number("run"), file_name(path), checksum(path), answer)
        settings = _settings_of(verifier)
        run.is_repeat = (run.file, run.digest, settings_text(settings)) in self._seen
        earlier = OpenRejects(stage, run)
        found = self._read(path, verifier, run, listener, earlier)
        kept: set[int] = set()
        if found.numbers:
            versions = sheets.arrivals(stage, run, found.headings(run.digest, "file"))
            kept = sheets.stage_evenings(stage, self.book, run, versions)
        stage.ask("CREATE OR REPLACE TABLE kept AS SELECT unnest(?::BIGINT[]) AS deal_id", [sorted(kept)])
        if not found.numbers and run.read > run.rejected:
            stage_deals(stage, self.book, run)
            stage.ask("INSERT INTO kept SELECT deal_id FROM settled WHERE EXISTS (FROM open_rejects)")
        earlier.stage()
        self._end(run, started, settings)

    def add_correction(self, path: Path, verifier: Verifier, evening: int) -> None:
        """A sheet of one evening, which the user has written to replace a stored one."""
        started, stage = time.time(), self._stage
        run = Run(
            stage.take_number("run"), self.book.evenings[evening].versions[-1].file, checksum(path), Answer.REPLACE
        )
        versions = sheets.arrivals(stage, run, self._read(path, verifier, run).headings(run.digest, "grid"))
        if run.rejected or not versions:
            raise UltiError(tell("error.not_an_evening"))
        decider = Decider(self.book, run.file, run.answer)
        rivals = [[evening], *[[]] * (len(versions) - 1)]
        decisions = [decider.decide_held(*each, Doubt.REWRITE) for each in zip(versions, rivals, strict=True)]
        sheets.stage_decisions(stage, self.book, run, decisions)
        self._end(run, started, _settings_of(verifier) | {"source": "grid"})

    def add_answer(self, held: Version, answer: Answer | None, stake: int | None) -> None:
        """Bring held records in again, as if their file had been read with this answer."""
        started, stage, heading = time.time(), self._stage, held.heading
        run = Run(stage.take_number("run"), held.file, heading.digest or "", answer, read=len(held.rows))
        rows = f"(SELECT * REPLACE (1 AS version) FROM {{waiting}} WHERE version = {held.number})"
        stage.ask(f"CREATE OR REPLACE TABLE again AS FROM {rows}")
        self._receive(run, f"SELECT * EXCLUDE ({_ASSIGNED}, {_OF_REJECTS}) FROM again WHERE evidence IS NOT NULL")
        self._refuse(run, f"SELECT {_REJECT_COLUMNS} FROM again WHERE evidence IS NULL")
        if heading.doubt == Doubt.CARDS:
            stage_deals(stage, self.book, run)
        else:
            plain = msgspec.structs.replace(heading, source="answer", doubt=None, rivals=())
            (new,) = sheets.arrivals(stage, run, {1: plain})
            if not (scaled := new.at_stake(stake) if stake else new):
                raise UltiError(tell("error.not_that_stake", stake=stake))
            decision = Decider(self.book, run.file, answer).decide_held(scaled, heading.rivals, heading.doubt)
            sheets.stage_decisions(stage, self.book, run, [decision])
        self._end(run, started, {"question": held.number, "stake": stake})

    def _read(
        self,
        path: Path,
        verifier: Verifier,
        run: Run,
        listener: Listener = lambda _: None,
        earlier: OpenRejects | None = None,
    ) -> Sheets:
        """Leaves the file's deals in `incoming`, and its rejects in `refused`."""
        chunks, found = self._stage.path / "chunks", Sheets()
        shutil.rmtree(chunks, ignore_errors=True)
        chunks.mkdir()
        pq.write_table(SCHEMAS["rejects"].empty_table(), chunks / "refused.parquet")
        for verdicts in verifier.verify(path, run.notes):
            listener(verdicts)
            found.add(verdicts)
            numbered = list(enumerate(verdicts, run.read + 1))
            run.read += len(verdicts)
            if earlier:
                earlier.compare(numbered)
            if rejected := [each for each in numbered if each[1].ledger is None]:
                run.rejected += sum(verdict.entry.evening is None for _, verdict in rejected)
                pq.write_table(reject_table(rejected, found), chunks / f"refused-{run.read:012}.parquet")
            accepted = [each for each in numbered if each[1].ledger is not None]
            for number, table in enumerate(deal_tables(accepted, self._rule_sets, found)):
                self._labels.add(table["rules"][0].as_py())
                _write_quickly(table, chunks / f"deals-{run.read:012}-{number}.parquet")
        self._refuse(run, f"FROM {read_parquet([exact_path(chunks) + '/refused*'])}")
        if any(chunks.glob("deals-*")):
            self._receive(run, f"""
                SELECT *, written_at::TIMESTAMPTZ AS played_at, written_at[:10]::DATE AS day,
                    written_at[20:] SIMILAR TO '.*[+-].*' AS has_zone
                FROM {read_parquet([exact_path(chunks) + "/deals-*"])}
            """)  # fmt: skip
        else:
            nothing = self._stage.scope.expand("FROM {held_files} LIMIT 0")
            self._receive(run, f"SELECT * EXCLUDE ({_ASSIGNED}, {_OF_REJECTS}) FROM ({nothing})")
        return found

    def _receive(self, run: Run, deals: str) -> None:
        self._stage.sql.execute("SET VARIABLE file = ?", [run.file])
        self._stage.sql.execute(f"""
            CREATE OR REPLACE VIEW incoming AS
            SELECT *, getvariable('file') AS file, {literal(run.run_id)} AS run_id, run_id AS batch,
                {run.base} + position AS revision
            FROM ({deals})
        """)

    def _refuse(self, run: Run, rejects: str) -> None:
        self._stage.sql.execute(f"""
            CREATE OR REPLACE VIEW refused AS
            SELECT * REPLACE (
                    {literal(run.file)} AS file, {literal(run.run_id)} AS run_id, {run.base} + position AS reject_id
                ),
                {run.base} + position AS revision
            FROM ({rejects})
        """)

    def _end(self, run: Run, started: float, settings: dict[str, object]) -> None:
        if run.is_answered:
            settings = settings | {"answer": run.answer}
        self._seen.add((run.file, run.digest, settings_text(settings)))
        counts = {name: getattr(run, name) for name in COUNTS if name != "read"}
        self._rows.append(
            run_row(run.run_id, KIND, started, run.file, settings, notes=run.notes, sha256=run.digest, **counts)
        )
        self.runs.append(run)

    def finish(self) -> Manifest:
        self._stage.show("FROM {sheet_deals}")
        self._stage.add_rows("runs", self._rows)
        rule_sets = {label: to_stored(self._rule_sets[label]) for label in sorted(self._labels)}
        return Manifest(rule_sets=rule_sets, counters=self._stage.counters)


def _settings_of(verifier: Verifier) -> dict[str, object]:
    settings = {"rules": verifier.rules.name, "force_rules": verifier.force, "cells": verifier.cells}
    return settings | ({"stake": verifier.stake} if verifier.stake else {})


def _write_quickly(table: pa.Table, path: Path) -> None:
    pq.write_table(table, path, use_dictionary=False, store_schema=False)
