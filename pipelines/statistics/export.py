"""Take deals out of the warehouse: as records, as a Parquet file, or as a database that stands alone."""

import gzip
from dataclasses import dataclass
from pathlib import Path

import duckdb

from pipelines.lake.disk import whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.json_lines import RECORD_COLUMNS, json_lines
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.statistics.definitions import statistics, views
from pipelines.statistics.files import no_rows, published
from pipelines.statistics.generated import generated
from pipelines.statistics.queries import Scope, connect
from pipelines.statistics.text import literal
from pipelines.statistics.views import create_views, views_named_in, write_comments
from ulti_core.errors import UltiError, nearest, quoted

_BATCH_ROWS = 10_000
_KEPT_WHOLE = ("ladders", "runs", "superseded", "aliases")  # not filtered in an export of some deals


@dataclass
class Exported:
    deals: int = 0
    rows: int | None = None  # of a Parquet file
    without_cards: int = 0  # rows of score sheets, which are no records


def export(
    folder: DataFolder, target: Path, where: str | None = None, limit: int | None = None, view: str | None = None
) -> Exported:
    """Export the deals that meet `where`, a condition on `deals`. A Parquet file holds one `view`, by default that."""
    name = target.name.lower()
    if not name.endswith((".jsonl", ".jsonl.gz", ".parquet", ".duckdb")):
        raise UltiError("Export to a file that ends in .jsonl, .jsonl.gz, .parquet or .duckdb.")
    if view is not None and not name.endswith(".parquet"):
        raise UltiError("A single view goes into a file that ends in .parquet.")
    if view is not None and view not in views():
        raise UltiError(f"There is no view {quoted(view)}. Did you mean '{nearest(view, views())}'?")
    if target.resolve() == folder.database or target.resolve().is_relative_to(folder.lake):
        raise UltiError(f"{target} is the warehouse itself. Export to another place.")
    if not target.parent.is_dir():
        raise UltiError(f"There is no folder {target.parent}.")
    scope = published(folder)
    spill = folder.staging / "export"
    with connect(memory_limit="1GB", temp_directory=str(spill)) as connection, whole_file(target) as scratch:
        as_records = name.endswith((".jsonl", ".jsonl.gz"))
        create_views(connection, scope, {"deals", *views_named_in(where or "")})
        chosen = connection.sql("FROM deals").filter(where or "true")
        if limit is not None:
            chosen = chosen.filter("evidence = 'play'" if as_records else "true").order("deal_id").limit(limit)
        chosen.select("deal_id").create("chosen")
        if as_records:
            # Keep the names as they were written, or importing the export would not recognise the deals as duplicates.
            as_written = Scope(scope.files, overrides={"aliases": no_rows("aliases")})
            stored = f"(FROM {as_written.source('stored')} SEMI JOIN chosen USING (deal_id))"
            return _write_records(connection, stored, StoredRuleSets(folder), scratch, name.endswith(".gz"))
        if where is not None or limit is not None:
            scope = _narrowed_to_chosen(scope)
        ((deals,),) = connection.execute("SELECT count(*) FROM chosen").fetchall()
        if name.endswith(".parquet"):
            copy = f"COPY {scope.source(view or 'deals')} TO {literal(scratch)} (FORMAT parquet, COMPRESSION zstd)"
            ((rows,),) = connection.execute(copy).fetchall()
            return Exported(deals, rows)
        _write_database(connection, scope, scratch)
        return Exported(deals)


def _write_records(
    connection: duckdb.DuckDBPyConnection, deals: str, rule_sets: StoredRuleSets, path: Path, packed: bool
) -> Exported:
    ((without_cards,),) = connection.execute(f"SELECT count(*) FROM {deals} WHERE evidence <> 'play'").fetchall()
    exported = Exported(without_cards=without_cards)
    with gzip.open(path, "wb", 6) if packed else path.open("wb") as file:
        query = f"SELECT {', '.join(RECORD_COLUMNS)} FROM {deals} WHERE evidence = 'play' ORDER BY deal_id"
        for batch in connection.sql(query).to_arrow_reader(_BATCH_ROWS):
            file.write(json_lines(batch, rule_sets))
            exported.deals += batch.num_rows
    return exported


def _write_database(connection: duckdb.DuckDBPyConnection, scope: Scope, path: Path) -> None:
    """Write a DuckDB file with every view as a real table."""
    connection.execute(f"ATTACH {literal(path)} AS export (STORAGE_VERSION 'v1.0.0')")
    for name in views():
        connection.execute(f"CREATE TABLE export.{name} AS FROM {scope.source(name)}")
    connection.execute("USE export")
    for name in views():
        write_comments(connection, name, "TABLE")
    connection.execute("USE memory; DETACH export")


def _narrowed_to_chosen(scope: Scope) -> Scope:
    """A scope with only the deals in the table `chosen`, from which the statistics are counted again."""

    def files(kind: str) -> str:
        if kind in _KEPT_WHOLE:
            return scope.files(kind)
        is_of_deals = "deal_id" in generated().columns.get(kind, ())
        return f"(FROM {scope.files(kind)} {'SEMI JOIN chosen USING (deal_id)' if is_of_deals else 'LIMIT 0'})"

    recounted = {f"{name}_counts": Scope(files).count(each, "stored") for name, each in statistics().items()}
    return Scope(files, overrides=recounted)
