"""Put a log's records where its SQL looks for them: the deals in the view `incoming`, and the rejects in `refused`."""

from collections.abc import Callable, Iterator
from contextlib import closing

from pipelines.club.runs import Run
from pipelines.imports.chunks import ChunkReader, Receipt, Task
from pipelines.imports.process_pool import map_on_processes
from pipelines.imports.rejects import OpenRejects
from pipelines.imports.spool import Spool
from pipelines.imports.staging import Staging, chunks_folder
from pipelines.ledger.file import reading
from pipelines.ledger.model import NUMBERS_A_READING
from pipelines.statistics.files import no_rows
from pipelines.statistics.text import literal
from ulti_core.game.cores import all_cores
from ulti_core.records.model import Chunk
from ulti_core.records.verify import Examination

Listener = Callable[[Receipt], None]  # told of each chunk, in order
_AS_READ = "* EXCLUDE (deal_id, match_id, occurrence, file, run_id, revision, question)"  # of a held row


def load_file(stage: Staging, run: Run, examination: Examination, earlier: OpenRejects, listener: Listener) -> None:
    reader = ChunkReader(examination.examiner, earlier.by_place)
    spool = Spool(chunks_folder(stage.folder), stage.rule_sets)
    for receipt in _spooled(examination, reader, spool):
        listener(receipt)
        run.counts.update(read=receipt.read, rejected=receipt.rejected)
        earlier.mended |= receipt.mended
    stage.labels |= spool.labels
    deals = f"SELECT {_AS_READ} FROM {no_rows('held')}"
    if spooled := spool.rows("deals"):
        if zone := examination.examiner.verifier.zone:
            stage.sql.execute(f"SET TimeZone = {literal(zone)}")
        deals = f"""
            SELECT *, written_at::TIMESTAMPTZ AS played_at, written_at[20:] SIMILAR TO '.*[+-].*' AS has_zone,
                CASE WHEN has_zone THEN played_at::DATE ELSE written_at[:10]::DATE END AS day
            FROM {spooled}
        """
    _present(stage, run, deals, f"FROM {spool.rows('refused') or no_rows('rejects')}")


def _spooled(examination: Examination, reader: ChunkReader, spool: Spool) -> Iterator[Receipt]:
    """Judge each chunk on some core, and put its rows into the spool."""
    position = 1
    tasks = _tasks(examination.leading_chunks())
    with closing(map_on_processes(reader.read, tasks, all_cores(), Task.is_portable)) as results:
        for task, rows in results:
            examination.remember(task.chunk, rows.receipt.samples)
            position += rows.receipt.read
            yield spool.add(task.first, rows)
    if (judged := examination.conclude()).verdicts:
        yield spool.add(position, reader.rows_of(Task(position, ()), judged))


def _tasks(chunks: Iterator[Chunk]) -> Iterator[Task]:
    first = 1
    for chunk in chunks:
        yield Task(first, chunk)
        first += len(chunk)


def load_held(stage: Staging, run: Run, question: int) -> None:
    stage.ask(f"CREATE TABLE again AS SELECT {_AS_READ} FROM {{waiting}} WHERE question = {question}")
    stage.labels.update(label for (label,) in stage.ask("SELECT DISTINCT rules FROM again"))
    ((run.counts["read"],),) = stage.ask("SELECT count(*) FROM again")
    _present(stage, run, "FROM again", f"FROM {no_rows('rejects')}")


def _present(stage: Staging, run: Run, deals: str, rejects: str) -> None:
    with reading(stage.folder) as ledger:
        number = ledger.state.counters.get("reading", 0) + 1  # which `DealWriter.commit` takes
    stage.sql.execute("SET VARIABLE file = ?", [run.source.file])
    source = f"getvariable('file') AS file, {literal(run.source.run_id)} AS run_id"
    revision = f"{number * NUMBERS_A_READING} + position"
    stage.sql.execute(f"""
        CREATE VIEW incoming AS SELECT *, {source}, {revision} AS revision FROM ({deals});
        CREATE VIEW refused AS SELECT * REPLACE ({source}, {revision} AS reject_id) FROM ({rejects})
    """)
