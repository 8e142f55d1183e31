"""Users' logs. The grain of each asset is one import of one or more files."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from pipelines.defs.resources import WriterLock, check_results, check_specs, reported
from pipelines.imports import ingest
from pipelines.imports.forget import was_forgotten
from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import load_settings
from ulti_core.records.files import files_in
from ulti_core.records.verify import Verifier
from ulti_core.rules import RuleLibrary

inbox = dg.AssetSpec("inbox", group_name="logs", description="The files that users put in the data folder's inbox/.")


class ImportConfig(dg.Config):
    files: list[str] | None = None  # within the inbox; all of it, if left out
    rules: str | None = None  # for records that name none
    force_rules: bool = False


def _works(staged: ingest.StagedImport) -> list[str]:
    return [ingest.work_of(report.file) for report in staged.reports]


@dg.asset(deps=[inbox], group_name="logs", kinds={"parquet"})
def ingested_logs(config: ImportConfig, import_lock: WriterLock) -> dg.Output[ingest.StagedImport]:
    """The files' records, judged and staged as new deals, duplicates and rejects."""
    folder = DataFolder.default()
    present = {path.relative_to(folder.inbox).as_posix(): path for path in files_in(folder.inbox)}
    paths = [present[name] for name in (present if config.files is None else config.files) if name in present]
    with reported(*(ingest.work_of(path.name) for path in paths)):
        library = RuleLibrary(folder.rules)
        rules = library.named(config.rules or load_settings(folder).inbox.rules)
        unwanted = was_forgotten(folder, paths)
        paths = [path for path in paths if path not in unwanted]
        staged = ingest.stage_files(folder, paths, Verifier(rules, config.force_rules, library))
    metadata: dict[str, Any] = {count: staged.total(count) for count in ingest.COUNTS}
    metadata |= {
        "files": [each.file for each in staged.reports],
        "notes": [n for each in staged.reports for n in each.notes],
    }
    return dg.Output(staged, metadata=metadata)


@dg.asset(check_specs=check_specs("verified_logs"), group_name="logs", kinds={"parquet"})
def verified_logs(ingested_logs: ingest.StagedImport) -> Iterator[Any]:
    """The staged deals, read back and replayed once more."""
    with reported(*_works(ingested_logs)):
        found = ingest.check(ingested_logs)
    yield dg.Output(ingested_logs, metadata={"deals": ingested_logs.total("accepted")})
    yield from check_results(found, *_works(ingested_logs))


@dg.asset(group_name="logs", kinds={"parquet"})
def published_logs(verified_logs: ingest.StagedImport) -> dg.MaterializeResult[None]:
    """The import as one batch in the warehouse."""
    with reported(*_works(verified_logs)):
        batch = ingest.publish(verified_logs)
    return dg.MaterializeResult(metadata={"batch": batch.name})
