"""The asset, job and sensor for the user's studies, with one partition for each file in studies/."""

import hashlib
from datetime import UTC, datetime
from pathlib import Path

import dagster as dg
import msgspec

from pipelines.defs.resources import WarehouseResource
from pipelines.defs.results import table_of
from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import load_settings
from pipelines.simulation.calendar import latest_night
from pipelines.simulation.studies.files import own_files, read_study
from pipelines.simulation.studies.nights import advance_studies
from pipelines.simulation.studies.results import stored_rows
from pipelines.simulation.workers import Workers
from pipelines.statistics.reader import Reader
from ulti_core.errors import UltiError, quoted

study_files = dg.DynamicPartitionsDefinition(name="studies")


@dg.asset(partitions_def=study_files, group_name="studies", kinds={"parquet"})
def study_stats(context: dg.AssetExecutionContext, warehouse: WarehouseResource) -> dg.MaterializeResult[None]:
    """One study's rows in the view study_stats. It first adds the latest night's situations, if they are missing."""
    folder, name = warehouse.prepared(), context.partition_key
    try:
        if (path := own_files(folder).get(name)) is None:
            raise UltiError(f"There is no study {quoted(name)} in {folder.studies}.")
        settings = load_settings(folder)
        night = latest_night(settings.nightly, datetime.now(UTC))
        report = advance_studies(folder, night, 0, Workers.asked_for(settings), [name])[name]
        if report.mistake:
            raise UltiError(report.mistake)
    except (UltiError, OSError) as error:
        raise dg.Failure(str(error)) from None
    if report.shortfall:
        context.log.warning(report.shortfall)
    situations = {"new situations": report.added, "situations": report.added + report.already_stored}
    return dg.MaterializeResult(
        metadata={**situations, "figures": table_of(stored_rows(Reader(folder), read_study(path)))}
    )


def _nameable_files(folder: DataFolder) -> dict[str, Path]:
    """The study files whose names Dagster accepts as partition keys. The nights still run the others."""
    return {name: path for name, path in own_files(folder).items() if name.isprintable() and "..." not in name}


studies_job = dg.define_asset_job(
    "studies", [study_stats], description="Answer one of your studies now. Each night adds to all of them."
)


@dg.sensor(job=studies_job, minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING)
def studies_sensor(context: dg.SensorEvaluationContext, warehouse: WarehouseResource) -> dg.SensorResult:
    """Keep a partition for each file in studies/, and run one that is new or edited, unless the nights are off."""
    folder = warehouse.folder
    files = {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in _nameable_files(folder).items()}
    seen = msgspec.json.decode(context.cursor or "{}", type=dict[str, str])
    partitions = set(context.instance.get_dynamic_partitions("studies"))
    is_on = load_settings(folder).nightly.enabled
    return dg.SensorResult(
        run_requests=[dg.RunRequest(partition_key=name) for name in files if is_on and files[name] != seen.get(name)],
        cursor=msgspec.json.encode(files if is_on else seen).decode(),
        dynamic_partitions_requests=[
            study_files.build_add_request(sorted(files.keys() - partitions)),
            study_files.build_delete_request(sorted(partitions - files.keys())),
        ],
    )
