"""Migrate the list of imports, and the records of logs, from the old batches."""

import glob
from decimal import Decimal
from itertools import groupby
from pathlib import Path
from typing import Any

import duckdb
import msgspec
import pyarrow as pa

from pipelines.lake import store
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import IMPORT
from pipelines.lake.manifests import Batch, Manifest, StoredRules
from pipelines.lake.schemas import SCHEMAS, TEXT
from pipelines.ledger.file import PAGE_ROWS, Ledger
from pipelines.ledger.migration.evenings import move_evenings
from pipelines.ledger.model import NUMBERS_A_READING, Doubt, Import, ImportSettings, Question, StoredBatch, number_of

_KINDS = ("logged", "copies", "rejects", "held")
_OF_THAT_TIME = pa.schema({"batch": TEXT, "version": pa.int64(), "heading": TEXT, "cells": TEXT})
_OLD_SCHEMAS = {
    **{kind: pa.unify_schemas([SCHEMAS[kind], _OF_THAT_TIME]) for kind in ("logged", "copies", "rejects")},
    "held": pa.unify_schemas([SCHEMAS["held"].remove(len(SCHEMAS["held"]) - 1), SCHEMAS["rejects"], _OF_THAT_TIME]),
    "runs": SCHEMAS["runs"].remove(len(SCHEMAS["runs"]) - 1),
    "removed": pa.schema({"batch": TEXT, "deal_id": pa.int64()}),
    "cleared": pa.schema({"reject_id": pa.int64(), "run_id": TEXT, "version": pa.int64()}),
    "forgotten": pa.schema({"run_id": TEXT}),
}
_ABOUT_LOGS = f"""
    SELECT run_id, count(*), min(day)::VARCHAR, max(day)::VARCHAR, list(DISTINCT rules)
    FROM ({" UNION ALL BY NAME ".join(f"FROM new_{kind}" for kind in _KINDS)}) GROUP BY run_id
"""
_DEALT_WITH = """
    SELECT own.run_id, ousted.run_id, list(DISTINCT revision)
    FROM (SELECT run_id, reject_id AS revision FROM new_rejects UNION ALL SELECT run_id, revision FROM new_held) AS own
    JOIN ousted USING (revision) GROUP BY ALL
"""
_QUESTIONS = """
    SELECT question, count(*), count(*) FILTER (closer IS NULL), max(closer)
    FROM new_held LEFT JOIN (SELECT revision, max(run_id) AS closer FROM ousted GROUP BY ALL) USING (revision)
    GROUP BY ALL
"""


def move_imports(
    folder: DataFolder,
    ledger: Ledger,
    sql: duckdb.DuckDBPyConnection,
    batches: list[Batch],
    rule_sets: dict[str, StoredRules],
) -> set[str]:
    """Put the old batches' imports into the ledger. Returns the labels of the rule sets that they use."""
    if not batches:
        return set()
    _open(sql, batches)
    logs = {number_of(run_id): rest for run_id, *rest in sql.execute(_ABOUT_LOGS).fetchall()}
    used = dict(
        sql.execute(
            "SELECT run_id, list(DISTINCT rules) FROM (FROM versions UNION ALL BY NAME FROM held) GROUP BY ALL"
        ).fetchall()
    )
    runs = rows_of(
        sql, "SELECT *, run_id IN (FROM forgotten) AS is_forgotten FROM runs ORDER BY split_part(run_id, '-', 2)::INT"
    )
    imports = _imports(runs, used)
    for number, (_, first_day, last_day, _) in logs.items():
        imports[number].first_day, imports[number].last_day = first_day, last_day
    large = [imports[number].run_id for number, (rows, *_) in logs.items() if rows > PAGE_ROWS]
    for kind in _KINDS:
        small = (
            f"SELECT {_columns(kind)} FROM new_{kind} WHERE run_id NOT IN (SELECT unnest(?::VARCHAR[])) ORDER BY run_id"
        )
        for run_id, rows in groupby(rows_of(sql, small, [large]), lambda row: row["run_id"]):
            ledger.add_records(imports[number_of(run_id)], kind, list(rows))
    for run_id in large:
        labels = {label: rule_sets[label] for label in logs[number_of(run_id)][-1] if label}
        ledger.batches.put(StoredBatch(_batch_of(folder, sql, run_id, labels), number_of(run_id)))
    for number, rows_held, waiting, closer in sql.execute(_QUESTIONS).fetchall():
        source, place = imports[number // NUMBERS_A_READING], number % NUMBERS_A_READING
        question = Question(
            source=source.id, number=place, file=source.file, doubt=Doubt.CARDS, rows=waiting or rows_held
        )
        question.closed_by = None if waiting else number_of(closer)
        question.is_left_out = question.closed_by == source.id
        source.questions.add(place)
        ledger.questions.put(question)
    move_evenings(ledger, lambda query: rows_of(sql, query), imports)
    for source in imports.values():
        ledger.save_import(source)
    for own, by, revisions in sql.execute(_DEALT_WITH).fetchall():
        ledger.supersede(number_of(own), revisions, number_of(by))
    return {each.settings.rules for each in imports.values()}.union(*used.values())


def rows_of(sql: duckdb.DuckDBPyConnection, query: str, parameters: object = None) -> list[dict[str, Any]]:
    return list(sql.sql(query, params=parameters).to_arrow_table().to_pylist())


def _open(sql: duckdb.DuckDBPyConnection, batches: list[Batch]) -> None:
    """Create a view over each kind of old file, with the columns of every format, and then run old.sql."""
    for kind, schema in _OLD_SCHEMAS.items():
        rows = sql.from_arrow(schema.empty_table())
        rows.create(f"no_{kind}")
        paths = [_exact(batch.path / f"{kind}.parquet") for batch in batches if kind in batch.contents]
        options = "union_by_name = true, hive_partitioning = false"
        files = f" UNION ALL BY NAME FROM read_parquet([{', '.join(paths)}], {options})"
        sql.execute(f"CREATE VIEW {kind} AS FROM no_{kind}{files if paths else ''}")
    sql.execute(Path(__file__).with_name("old.sql").read_text(encoding="utf-8"))


def _exact(path: Path) -> str:
    """A path as an SQL literal, with its wildcard characters escaped."""
    return "'" + glob.escape(path.as_posix()).replace("'", "''") + "'"


def _columns(kind: str) -> str:
    return ", ".join(f'"{name}"' for name in SCHEMAS[kind].names)


def _batch_of(
    folder: DataFolder, sql: duckdb.DuckDBPyConnection, run_id: str, rule_sets: dict[str, StoredRules]
) -> str:
    stage = store.fresh_stage(folder, "migrated")
    for kind in _KINDS:
        rows = sql.sql(f"SELECT {_columns(kind)} FROM new_{kind} WHERE run_id = '{run_id}'")
        if rows.limit(1).count("*").fetchall()[0][0]:
            rows.to_parquet(str(stage / f"{kind}.parquet"), compression="zstd", row_group_size=20_000)
    return store.place(folder, stage, store.next_name(folder, IMPORT), Manifest(rule_sets=rule_sets)).name


def _imports(runs: list[dict[str, Any]], used: dict[str, list[str | None]]) -> dict[int, Import]:
    imports: dict[int, Import] = {}
    for run in runs:
        said, number = msgspec.json.decode(run["settings"]), number_of(run["run_id"])
        # An answer used to be a separate import. It gets its question's settings, so that both are forgotten together.
        asked = imports.get(said.get("question", 0) // NUMBERS_A_READING)
        name = said.get("rules", "")
        label = next((each for each in used.get(run["run_id"], ()) if each and each.partition("#")[0] == name), name)
        stake = Decimal(said["stake"]) if said.get("stake") else None
        own = ImportSettings(label, bool(said.get("force_rules")), said.get("cells"), stake)
        notes = [] if run["is_forgotten"] else run["notes"] or []
        imports[number] = Import(
            id=number,
            file=run["what"],
            digest=run["sha256"] or "",
            settings=asked.settings if asked else own,
            finished_at=run["finished_at"],
            started=run["finished_at"].timestamp() - run["seconds"],
            counts={
                name: run[name] or 0 for name in ("read", "accepted", "rejected", "mismatched", "replaced", "held")
            },
            notes=list(zip(notes, run["notes_hu"] or notes, strict=False)),
            is_forgotten=run["is_forgotten"],
        )
    return imports
