"""A night of self-play. The grain of each asset is one night."""

from collections.abc import Iterator
from datetime import date
from typing import Any

import dagster as dg
import msgspec

from pipelines.defs.resources import WriterLock, check_results, check_specs, reported
from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import Nightly, Settings, load_settings
from pipelines.simulation import self_play, studies
from pipelines.simulation.calendar import finish_night, work_of
from pipelines.simulation.night import orders_for, study_of
from pipelines.simulation.workers import Workers
from ulti_core.errors import UltiError
from ulti_core.text.tables import convert_tables


def settings_at_load() -> Settings:
    """Broken settings must not keep Dagster from loading: each run reads them again, and fails with the cause."""
    try:
        return load_settings(DataFolder.default())
    except UltiError:
        return Settings()


# A night's date is today's when it runs, so today is a partition too.
NIGHTS = dg.DailyPartitionsDefinition(
    start_date="2025-01-01", timezone=settings_at_load().nightly.zone.key, end_offset=1
)
_COMMON: dict[str, Any] = {
    "partitions_def": NIGHTS,
    "group_name": "self_play",
    "kinds": {"python", "parquet"},
}


class Population(dg.Config):
    deals: int
    rules: str = "rablo"
    bots: str = "club"
    match_length: int = 0
    players: int | None = None


class NightConfig(dg.Config):
    """What is left out comes from ulti.toml."""

    simulations: list[Population] | None = None
    seed: int | None = None
    forced_hands: int | None = None
    solved_per_contract: int | None = None
    workers: int | None = None
    scheduler: str | None = None


class Night(msgspec.Struct):
    """Handed from step to step."""

    plan: self_play.Plan
    study: studies.Study
    workers: Workers


@dg.asset(partitions_def=NIGHTS, group_name="self_play", kinds={"parquet"})
def simulated_deals(
    context: dg.AssetExecutionContext, config: NightConfig, simulation_lock: WriterLock
) -> dg.Output[Night]:
    """The deals that the night lacks, played by the bots and staged as Parquet shards."""
    with reported(work_of(context.partition_key)) as folder:
        settings, day = load_settings(folder), date.fromisoformat(context.partition_key)
        overrides = config.model_dump(exclude_none=True, exclude={"workers", "scheduler"})
        nightly = convert_tables(msgspec.json.decode(msgspec.json.encode(settings.nightly)) | overrides, Nightly)
        orders = orders_for(folder, nightly.simulations, nightly.seed)
        workers = Workers(config.workers or settings.workers, config.scheduler or settings.scheduler)
        plan = self_play.make_plan(folder, orders, day)
        self_play.play(plan, workers)
    metadata: dict[str, Any] = {
        "deals": plan.deals,
        "already_stored": plan.already_stored,
        "shards": len(plan.shards),
        "populations": [f"{each.stop - each.start:,} × {each.population}, {each.rules}" for each in plan.streams],
    }
    return dg.Output(Night(plan, study_of(day, orders, nightly), workers), metadata=metadata)


@dg.asset(check_specs=check_specs("verified_deals"), partitions_def=NIGHTS, group_name="self_play", kinds={"parquet"})
def verified_deals(context: dg.AssetExecutionContext, simulated_deals: Night) -> Iterator[Any]:
    """The same deals, read back and replayed like any log."""
    with reported(work_of(context.partition_key)):
        found = self_play.verify(simulated_deals.plan, simulated_deals.workers)
    yield dg.Output(simulated_deals, metadata={"deals": simulated_deals.plan.deals})
    yield from check_results(found, work_of(context.partition_key))


@dg.asset(partitions_def=NIGHTS, group_name="self_play", kinds={"parquet"})
def simulation_statistics(context: dg.AssetExecutionContext, verified_deals: Night) -> dg.Output[Night]:
    """The night's counts, published together with its deals as one batch."""
    with reported(work_of(context.partition_key)):
        batch = self_play.publish(verified_deals.plan, verified_deals.workers)
    size = sum(file.size for file in batch.manifest.files.values()) if batch else 0
    return dg.Output(verified_deals, metadata={"batch": batch.name if batch else "nothing new", "bytes": size})


@dg.asset(partitions_def=NIGHTS, group_name="self_play", kinds={"parquet"})
def nightly_studies(context: dg.AssetExecutionContext, simulation_statistics: Night) -> dg.MaterializeResult[None]:
    """The forced-bid experiment, and a sample of each contract solved with open cards."""
    with reported(work_of(context.partition_key)) as folder:
        findings = studies.run_study(folder, simulation_statistics.study, simulation_statistics.workers)
        finish_night(folder, date.fromisoformat(context.partition_key))
    return dg.MaterializeResult(metadata=findings._asdict())
