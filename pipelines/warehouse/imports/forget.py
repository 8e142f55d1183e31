"""Take imports back. A deal that another import also holds stays, and one that they corrected returns."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pipelines.folder import DataFolder
from pipelines.warehouse import lake
from pipelines.warehouse.imports.ingest import KIND, copy_as, counters, scratch_database
from pipelines.warehouse.queries import Scope, every_batch, literal
from pipelines.warehouse.schemas import write_rows
from ulti_core.errors import UltiError, quoted
from ulti_core.text import printable, tidy_name

_IMPORTS = "SELECT run_id, what, sha256 FROM {runs_files} ANTI JOIN {forgotten} USING (run_id) WHERE kind = 'import'"
_LEAVING = "CREATE TABLE leaving AS SELECT batch, deal_id FROM {stored_logs} SEMI JOIN dropped USING (run_id)"
# The richest version that is left; of those, the latest that was ever shown, or else the first copy.
_RETURNING = """
    CREATE TABLE heirs AS
    FROM (SELECT *, true AS was_shown FROM {logged} UNION ALL BY NAME SELECT *, false AS was_shown FROM {copies})
    SEMI JOIN leaving USING (deal_id) ANTI JOIN dropped USING (run_id) ANTI JOIN {forgotten} USING (run_id)
    QUALIFY 1 = row_number() OVER (
        PARTITION BY deal_id
        ORDER BY list_position(['play', 'outcome', 'points'], evidence), was_shown DESC,
            CASE WHEN was_shown THEN -revision ELSE revision END
    )
"""


class Forgotten(NamedTuple):
    runs: list[str]
    removed: int
    kept: int  # because another import holds them, perhaps in an earlier version


def forget(folder: DataFolder, names: Sequence[str]) -> Forgotten:
    """Each name is a run, such as `import-3`, or an imported file."""
    scope = Scope(every_batch(folder))
    with lake.exclusive(folder, KIND):
        stage, batch = lake.fresh_stage(folder, KIND), lake.next_name(folder, KIND)
        with scratch_database(stage) as connection:
            imports = connection.execute(scope.expand(_IMPORTS)).fetchall()
            runs = sorted({run for name in names for run in _runs_named(name, imports)})
            connection.execute("CREATE TABLE dropped AS SELECT unnest(?::VARCHAR[]) AS run_id", [runs])
            connection.execute(scope.expand(_LEAVING))
            connection.execute(scope.expand(_RETURNING))
            copy_as(connection, "removed", "FROM leaving", stage / "removed.parquet")
            heirs = f"SELECT * REPLACE ({literal(batch)} AS batch) FROM heirs"
            copy_as(connection, "logged", heirs, stage / "logged.parquet")
            ((leaving, kept),) = connection.execute(
                "SELECT (SELECT count(*) FROM leaving), (SELECT count(*) FROM heirs)"
            ).fetchall()
        write_rows(stage, "forgotten", ({"run_id": run} for run in runs))
        lake.publish(folder, stage, batch, lake.Manifest(counters=counters(folder)))
    return Forgotten(runs, leaving - kept, kept)


def _runs_named(name: str, imports: list[tuple[str, str, str]]) -> list[str]:
    if any(run == name for run, _, _ in imports):
        return [name]
    found = [(run, digest) for run, file, digest in imports if file == printable(tidy_name(Path(name).name))]
    if not found:
        raise UltiError(f"No import is called {quoted(name)}. `ulti forget` alone lists them.")
    if len({digest for _, digest in found}) > 1:
        raise UltiError(
            f"Different files were imported as {quoted(name)}: {', '.join(run for run, _ in found)}. "
            "Name the runs to forget; `ulti forget` alone lists them."
        )
    return [run for run, _ in found]
