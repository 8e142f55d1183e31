"""Commands that query, export and prune what is stored."""

from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Annotated, Literal

import typer

from pipelines.cli.options import AsCsv, AsJson, ready_folder
from pipelines.cli.output import as_json, note, say, say_csv, say_json, say_table
from ulti_core.errors import UltiError

app = typer.Typer()
_TABLE_ROWS = 10_000


@app.command()
def sql(
    query: str,
    form: Annotated[Literal["table", "csv", "json"], typer.Option("--format")] = "table",
    json_array: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Query the warehouse. `show tables` lists the views."""
    from pipelines.statistics.sql_command import run_query

    with run_query(ready_folder(), query, note) as result:
        header = [column[0] for column in result.description]
        rows = (row for rows in iter(lambda: result.fetchmany(2048), []) for row in rows)
        if form == "json" or json_array:
            keys = [name if name not in header[:place] else f"{name}_{place}" for place, name in enumerate(header)]
            print("[", end="")
            for number, row in enumerate(rows):
                print((",\n " if number > 0 else "") + as_json(dict(zip(keys, row, strict=True))), end="")
            print("]")
        elif form == "csv" or as_csv:
            say_csv(header, rows)
        else:
            say_table(header, result.fetchmany(_TABLE_ROWS))
            if result.fetchone():
                note(f"Only the first {_TABLE_ROWS:,} rows are shown. --format csv or json gives them all.")


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="Ending in .jsonl, .jsonl.gz, .parquet or .duckdb.")],
    where: Annotated[str | None, typer.Option(metavar="SQL", help="A condition on the view `deals`.")] = None,
    limit: Annotated[int | None, typer.Option(min=0)] = None,
    view: Annotated[str | None, typer.Option(metavar="NAME", help="For .parquet; by default `deals`.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    as_json: AsJson = False,
) -> None:
    """Export deals as JSON records, as Parquet, or as a standalone DuckDB database."""
    from pipelines.statistics.export import export as write_out

    if file.exists() and file.stat().st_size and not overwrite:
        raise UltiError(f"{file} exists. Choose another name, or add --overwrite.")
    exported = write_out(ready_folder(), file, where, limit, view)
    if exported.without_cards:
        note(
            f"{exported.without_cards:,} rows of score sheets were left out: they have no cards. A .duckdb holds them."
        )
    if as_json:
        say_json({"deals": exported.deals} | ({} if exported.rows is None else {"rows": exported.rows}))
    elif view:
        say(f"Wrote {exported.rows:,} rows of {view} to {file}.")
    else:
        say(f"Wrote {exported.deals:,} deals to {file}.")


@app.command()
def prune(
    older_than: Annotated[int | None, typer.Option(metavar="DAYS", min=0, max=36500)] = None,
    before: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"])] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be freed.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete old simulated deals to free space. Their statistics stay, and logs are never touched."""
    from pipelines.lake.manifests import is_shard
    from pipelines.service import upkeep

    if (older_than is None) == (before is None):
        raise UltiError("Say which deals to free: either --older-than DAYS or --before DATE.")
    folder = ready_folder()
    # Deals at least `older_than` days old go, so with 0, today's go too.
    cutoff = before.date() if before else date.today() - timedelta((older_than or 0) - 1)
    batches = upkeep.prunable(folder, cutoff)
    deals = sum(stream.stop - stream.start for batch in batches for stream in batch.manifest.streams)
    size = sum(file.size for batch in batches for name, file in batch.manifest.files.items() if is_shard(name))
    if not dry_run:
        upkeep.prune(folder, batches)
    if as_json:
        say_json({"batches": len(batches), "deals": deals, "bytes": size})
    else:
        say(
            f"{'Would free' if dry_run else 'Freed'} {size / 1e6:,.1f} MB: {deals:,} deals in {len(batches):,} batches."
        )
