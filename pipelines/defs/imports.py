"""The asset that imports users' logs from the inbox. Each run imports one or more files."""

from collections.abc import Iterator
from typing import Any

import dagster as dg
from pydantic import Field

from pipelines.defs.resources import WarehouseResource
from pipelines.defs.results import check_specs, results_of
from pipelines.imports.ingest import ingest_from_inbox
from pipelines.lake.checks import Listener
from ulti_core.errors import quoted
from ulti_core.records.files import files_in

inbox = dg.AssetSpec("inbox", group_name="logs", description="The files that users put in the data folder's inbox/.")


class ImportConfig(dg.Config):
    files: list[str] | None = Field(default=None, description="Within the inbox. All of it, if left out.")
    rules: str | None = Field(default=None, description="The rule set for records that name none.")
    force_rules: bool = False


@dg.asset(deps=[inbox], check_specs=check_specs("ingested_logs"), group_name="logs", kinds={"sqlite", "parquet"})
def ingested_logs(
    context: dg.AssetExecutionContext, config: ImportConfig, warehouse: WarehouseResource
) -> Iterator[Any]:
    """The records of the inbox's files: judged, replayed as a check, and stored in one transaction for each file."""

    def store(on_checks: Listener) -> dict[str, Any]:
        folder = warehouse.prepared()
        present = {path.relative_to(folder.inbox).as_posix(): path for path in files_in(folder.inbox)}
        names = list(present) if config.files is None else config.files
        for name in sorted(set(names) - set(present)):  # only a warning: it may have moved since the sensor saw it
            context.log.warning(f"There is no file {quoted(name)} in the inbox.")
        paths = [present[name] for name in names if name in present]
        report = ingest_from_inbox(folder, paths, config.rules, config.force_rules, on_checks)
        return report.totals() | {
            # No notes: they may name people, and `forget` cannot erase Dagster's log. They are in the view `runs`.
            "runs": [f"{run.source.run_id}: {run.source.file}" for run in report.runs]
        }

    yield from results_of(store)
