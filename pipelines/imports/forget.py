"""Take imports back. A deal that another import also holds stays, and one that they corrected returns."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pipelines.imports.ingest import KIND, copy_as, counters, scratch_database
from pipelines.lake import store
from pipelines.lake.disk import checksum
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import Manifest
from pipelines.lake.schemas import write_rows
from pipelines.statistics.files import published
from pipelines.statistics.queries import connect
from pipelines.statistics.text import literal
from ulti_core.errors import UltiError, quoted
from ulti_core.text.words import printable, tidy_name

_IMPORTS = "SELECT run_id, what, sha256 FROM {runs_files} WHERE kind = 'import' AND (run_id IN (FROM {forgotten})) = ?"
_VERSIONS = """
    CREATE VIEW versions AS
    FROM (FROM {logged} UNION ALL BY NAME FROM {copies})
    ANTI JOIN dropped USING (run_id) ANTI JOIN {forgotten} USING (run_id)
"""
# The deals that do not have exactly one version in the views, from an import that still counts.
_UNSETTLED = """
    CREATE TABLE unsettled AS
    SELECT deal_id FROM {stored_logs} GROUP BY deal_id HAVING count(*) > 1 OR bool_or(run_id IN (FROM dropped))
    UNION
    SELECT deal_id FROM versions ANTI JOIN {stored_logs} USING (deal_id)
"""
_LEAVING = "SELECT batch, deal_id FROM {stored_logs} SEMI JOIN unsettled USING (deal_id)"
_HEIRS = """
    CREATE TABLE heirs AS FROM versions SEMI JOIN unsettled USING (deal_id)
    QUALIFY 1 = row_number() OVER (
        PARTITION BY deal_id ORDER BY list_position(['play', 'outcome', 'points'], evidence), revision DESC
    )
"""


class Forgotten(NamedTuple):
    runs: list[str]
    removed: int
    kept: int  # because another import holds them, perhaps in an earlier version


def forget(folder: DataFolder, names: Sequence[str]) -> Forgotten:
    """Each name is a run, such as `import-3`, or an imported file."""
    with exclusive(folder, KIND):
        imports = _imports(folder, forgotten=False)
        named = {run for name in names for run in _runs_named(name, imports)}
        # Reading the very same file again stored nothing, so such runs go together.
        files = {each[1:] for each in imports if each[0] in named}
        return _settle(folder, sorted(each[0] for each in imports if each[1:] in files))


def resettle(folder: DataFolder) -> None:
    """After a batch has been set aside, show exactly one of the remaining versions of each deal."""
    with exclusive(folder, KIND):
        _settle(folder, [])


def was_forgotten(folder: DataFolder, paths: Sequence[Path]) -> set[Path]:
    """The files that were imported just as they are now, and then taken back."""
    digests = {digest for _, _, digest in _imports(folder, forgotten=True)}
    return {path for path in paths if digests and checksum(path) in digests}


def _imports(folder: DataFolder, forgotten: bool) -> list[tuple[str, str, str]]:
    with connect() as connection:
        return connection.execute(published(folder).expand(_IMPORTS), [forgotten]).fetchall()


def _settle(folder: DataFolder, runs: list[str]) -> Forgotten:
    """Publish a batch that drops these runs. Of a deal's other versions, the richest and then the latest shows."""
    scope = published(folder)
    stage, batch = store.fresh_stage(folder, KIND), store.next_name(folder, KIND)
    with scratch_database(stage) as connection:
        connection.execute("CREATE TABLE dropped AS SELECT unnest(?::VARCHAR[]) AS run_id", [runs])
        connection.execute(scope.expand(";".join((_VERSIONS, _UNSETTLED, _HEIRS))))
        copy_as(connection, "removed", scope.expand(_LEAVING), stage / "removed.parquet")
        heirs = f"SELECT * REPLACE ({literal(batch)} AS batch) FROM heirs"
        copy_as(connection, "logged", heirs, stage / "logged.parquet")
        counts = "SELECT (SELECT count(*) FROM unsettled), (SELECT count(*) FROM heirs)"
        ((unsettled, kept),) = connection.execute(counts).fetchall()
    write_rows(stage, "forgotten", ({"run_id": run} for run in runs))
    store.publish(folder, stage, batch, Manifest(counters=counters(folder)))
    return Forgotten(runs, unsettled - kept, kept)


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
