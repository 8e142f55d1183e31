"""Put a run's records where its SQL looks for them: the deals in the view `incoming`, and the rejects in `refused`."""

import shutil
from collections.abc import Callable
from pathlib import Path

import pyarrow.parquet as pq

from pipelines.imports.corrections import OpenRejects
from pipelines.imports.rows import Sheets, deal_tables, reject_table
from pipelines.imports.runs import Run
from pipelines.imports.staging import Staging
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.lake.schemas import SCHEMAS
from pipelines.statistics.files import no_rows
from pipelines.statistics.text import exact_path, literal, read_parquet
from ulti_core.records.model import Verdict
from ulti_core.records.verify import Verifier

Listener = Callable[[list[Verdict]], None]
_OF_REJECTS = [f'"{name}"' for name in SCHEMAS["rejects"].names if name not in SCHEMAS["logged"].names]
_ASSIGNED = "deal_id, match_id, occurrence, evening, heading, sheet_turn, stake, file, run_id, batch, revision"
_AS_READ = f"* EXCLUDE ({_ASSIGNED}, {', '.join(_OF_REJECTS)})"  # of a held row


def read_file(
    stage: Staging,
    rule_sets: StoredRuleSets,
    run: Run,
    path: Path,
    verifier: Verifier,
    listener: Listener = lambda _: None,
    earlier: OpenRejects | None = None,
) -> Sheets:
    chunks, found = stage.path / "chunks", Sheets()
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
        for number, table in enumerate(deal_tables(accepted, rule_sets, found)):
            stage.rule_sets.add(table["rules"][0].as_py())
            pq.write_table(
                table, chunks / f"deals-{run.read:012}-{number}.parquet", use_dictionary=False, store_schema=False
            )
    deals = f"""
        SELECT *, written_at::TIMESTAMPTZ AS played_at, written_at[:10]::DATE AS day,
            written_at[20:] SIMILAR TO '.*[+-].*' AS has_zone
        FROM {read_parquet([exact_path(chunks) + "/deals-*"])}
    """
    if not any(chunks.glob("deals-*")):
        deals = f"SELECT {_AS_READ} FROM {no_rows('held')}"
    _present(stage, run, deals, f"FROM {read_parquet([exact_path(chunks) + '/refused*'])}")
    return found


def read_held(stage: Staging, run: Run, version: int) -> None:
    stage.ask(
        f"CREATE OR REPLACE TABLE again AS SELECT * REPLACE (1 AS version) FROM {{waiting}} WHERE version = {version}"
    )
    of_rejects = ", ".join(f'"{name}"' for name in SCHEMAS["rejects"].names)
    deals = f"SELECT {_AS_READ} FROM again WHERE evidence IS NOT NULL"
    _present(stage, run, deals, f"SELECT {of_rejects} FROM again WHERE evidence IS NULL")


def _present(stage: Staging, run: Run, deals: str, rejects: str) -> None:
    stage.sql.execute("SET VARIABLE file = ?", [run.file])
    source, revision = f"getvariable('file') AS file, {literal(run.run_id)} AS run_id", f"{run.base} + position"
    stage.sql.execute(f"""
        CREATE OR REPLACE VIEW incoming AS SELECT *, {source}, run_id AS batch, {revision} AS revision FROM ({deals});
        CREATE OR REPLACE VIEW refused AS
        SELECT * REPLACE ({source}, {revision} AS reject_id), {revision} AS revision FROM ({rejects})
    """)
