"""Bring files, and answers about held records, into a staged batch."""

import time
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from pipelines.imports import sheets
from pipelines.imports.arrival import Listener, read_file, read_held
from pipelines.imports.book import Book
from pipelines.imports.corrections import OpenRejects
from pipelines.imports.decisions import Decider
from pipelines.imports.evenings import Answer, Doubt, Evening, Version
from pipelines.imports.identity import stage_deals
from pipelines.imports.runs import COUNTS, Run
from pipelines.imports.staging import KIND, Staging
from pipelines.lake.disk import checksum
from pipelines.lake.manifests import Manifest
from pipelines.lake.rule_sets import StoredRuleSets, to_stored
from pipelines.lake.runs import run_row, settings_text
from pipelines.statistics.words import tell
from ulti_core.errors import UltiError
from ulti_core.records.verify import Verifier
from ulti_core.text.words import printable, tidy_name


def file_name(path: Path | str) -> str:
    """What a file is known by."""
    return printable(tidy_name(Path(path).name))


class Importer:
    def __init__(self, stage: Staging, rule_sets: StoredRuleSets) -> None:
        self._stage, self._rule_sets, self.book = stage, rule_sets, Book(stage.ask)
        self.runs: list[Run] = []
        self._rows: list[dict[str, Any]] = []
        self._seen = set(
            stage.ask("SELECT what, sha256, settings FROM {runs_files} ANTI JOIN {forgotten} USING (run_id)")
        )

    def add_file(self, path: Path, verifier: Verifier, answer: Answer | None, listener: Listener) -> None:
        started, stage = time.time(), self._stage
        run = Run(stage.take_number("run"), file_name(path), checksum(path), answer)
        settings = _settings_of(verifier)
        run.is_repeat = (run.file, run.digest, settings_text(settings)) in self._seen
        earlier = OpenRejects(stage, run)
        found = read_file(stage, self._rule_sets, run, path, verifier, listener, earlier)
        kept: set[int] = set()
        if found.numbers:
            versions = sheets.arrivals(stage, run, found.headings(run.digest, "file"))
            kept = sheets.stage_evenings(stage, self.book, run, versions)
        kept_ids = sorted(kept) if earlier.by_place.rejects else []
        stage.ask("CREATE OR REPLACE TABLE kept AS SELECT unnest(?::BIGINT[]) AS deal_id", [kept_ids])
        if not found.numbers and run.read > run.rejected:
            with stage.only_deals(run.read):
                stage_deals(stage, self.book, run)
            stage.ask("INSERT INTO kept SELECT deal_id FROM settled WHERE EXISTS (FROM open_rejects)")
        earlier.stage()
        self._end(run, started, settings)

    def add_correction(self, path: Path, verifier: Verifier, evening: Evening) -> None:
        """A sheet of one evening, which the user has written to replace a stored one."""
        started, stage = time.time(), self._stage
        run = Run(stage.take_number("run"), evening.versions[-1].file, checksum(path), Answer.REPLACE)
        found = read_file(stage, self._rule_sets, run, path, verifier)
        versions = sheets.arrivals(stage, run, found.headings(run.digest, "grid"))
        if run.rejected or not versions:
            raise UltiError(tell("error.not_an_evening"))
        decider = Decider(self.book, run.file, run.answer)
        rivals = [[evening.id], *[[]] * (len(versions) - 1)]
        decisions = [decider.decide_held(*each, Doubt.REWRITE) for each in zip(versions, rivals, strict=True)]
        sheets.stage_decisions(stage, self.book, run, decisions)
        self._end(run, started, _settings_of(verifier) | {"source": "grid"})

    def add_answer(self, held: Version, answer: Answer | None, stake: int | None) -> None:
        """Bring held records in again, as if their file had been read with this answer."""
        started, stage, heading = time.time(), self._stage, held.heading
        run = Run(stage.take_number("run"), held.file, heading.digest or "", answer, read=len(held.rows))
        read_held(stage, run, held.number)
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
        stage = self._stage
        stage.sql.register("touched", pa.table({"deal_id": pa.array(self.book.touched, pa.int64())}))
        stage.show("FROM touched")
        stage.add_rows("runs", self._rows)
        stage.absorb_small_batches()
        return stage.manifest({label: to_stored(self._rule_sets[label]) for label in sorted(stage.rule_sets)})


def _settings_of(verifier: Verifier) -> dict[str, object]:
    settings = {"rules": verifier.rules.name, "force_rules": verifier.force, "cells": verifier.cells}
    return settings | ({"stake": verifier.stake} if verifier.stake else {})
