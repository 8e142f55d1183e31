"""Put a run's records where its SQL looks for them: the deals in the view `incoming`, and the rejects in `refused`."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from pipelines.imports.chunks import ChunkReader, Receipt, Task
from pipelines.imports.corrections import OpenRejects, RejectsByPlace
from pipelines.imports.crew import Crew
from pipelines.imports.rows import Sheets
from pipelines.imports.runs import Run
from pipelines.imports.spool import Spool, reading_key
from pipelines.imports.staging import CHUNKS, Staging
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.lake.schemas import SCHEMAS
from pipelines.statistics.files import no_rows
from pipelines.statistics.text import literal
from ulti_core.game.cores import all_cores
from ulti_core.records.verify import Examination, Verifier

Listener = Callable[[Receipt], None]  # told of each chunk, in order
_LARGE = 1 << 20  # bytes of a file that is worth resuming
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
    examination = Examination(verifier, path, run.notes)
    reader = ChunkReader(examination.examiner, earlier.by_place if earlier else RejectsByPlace(), Sheets())
    key = reading_key(path, run.digest, reader) if path.stat().st_size >= _LARGE else None
    spool = Spool(stage.path / CHUNKS, run.number, key, rule_sets)
    for receipt in _spooled(examination, reader, spool):
        listener(receipt)
        run.read += receipt.read
        run.rejected += receipt.rejected
        if earlier:
            earlier.mended |= receipt.mended
    stage.rule_sets |= spool.labels
    deals = f"SELECT {_AS_READ} FROM {no_rows('held')}"
    if spooled := spool.rows("deals"):
        deals = f"""
            SELECT *, written_at::TIMESTAMPTZ AS played_at, written_at[:10]::DATE AS day,
                written_at[20:] SIMILAR TO '.*[+-].*' AS has_zone
            FROM {spooled}
        """
    _present(stage, run, deals, f"FROM {spool.rows('refused') or no_rows('rejects')}")
    return reader.sheets


def _spooled(examination: Examination, reader: ChunkReader, spool: Spool) -> Iterator[Receipt]:
    """Bring each chunk into the spool, unless a killed import has left it there."""
    tasks, position = _tasks(examination), 1

    def taken_in(task: Task, receipt: Receipt) -> Receipt:
        nonlocal position
        examination.remember(task.chunk, receipt.samples)
        position += receipt.read
        return receipt

    for task in tasks:
        if receipt := spool.recover(task.first):
            yield taken_in(task, receipt)
        else:
            tasks = chain([task], tasks)
            break
    with Crew(reader.read, all_cores(), is_portable=Task.is_portable) as crew:
        for task, rows in crew.map(tasks):
            yield taken_in(task, spool.add(task.first, rows, is_kept=task.is_portable()))
    if (judged := examination.conclude()).verdicts:
        yield spool.add(position, reader.rows_of(Task(position, ()), judged), is_kept=False)


def _tasks(examination: Examination) -> Iterator[Task]:
    first = 1
    for chunk in examination.leading_chunks():
        yield Task(first, chunk)
        first += len(chunk)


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
