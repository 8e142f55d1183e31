"""An asset for each step of the night, partitioned by night."""

import inspect
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

import dagster as dg
import msgspec

from pipelines.defs.resources import WarehouseResource
from pipelines.defs.results import check_specs, results_of
from pipelines.lake import failures
from pipelines.lake.checks import Listener
from pipelines.lake.settings import Nightly, Settings, load_settings
from pipelines.simulation.calendar import work_of
from pipelines.simulation.night import STEPS, Night, NightStep, run_step
from ulti_core.text.tables import convert_tables


class Population(dg.Config):
    deals: int
    rules: str = "rablo"
    bots: str = "club"
    match_length: int = 0
    players: int | None = None


class NightConfig(dg.Config):
    """Settings for this run. What is left out comes from this run's config of simulated_deals, or else ulti.toml."""

    simulations: list[Population] | None = None
    seed: int | None = None
    forced_hands: int | None = None
    solved_per_contract: int | None = None
    workers: int | None = None
    scheduler: str | None = None


def night_assets(nightly: Nightly) -> list[dg.AssetsDefinition]:
    # A night runs on its own date, so `end_offset` makes today a partition too.
    nights = dg.DailyPartitionsDefinition(start_date="2025-01-01", timezone=nightly.zone.key, end_offset=1)
    return [_asset_of(step, nights) for step in STEPS]


def _asset_of(step: NightStep, nights: dg.PartitionsDefinition[str]) -> dg.AssetsDefinition:
    @dg.asset(
        name=step.name,
        description=inspect.getdoc(step.store),
        deps=step.reads,
        check_specs=check_specs(step.name) if step.is_checked else None,
        partitions_def=nights,
        group_name="self_play",
        kinds={"parquet"},
    )
    def asset(context: dg.AssetExecutionContext, config: NightConfig, warehouse: WarehouseResource) -> Iterator[Any]:
        def store(on_checks: Listener) -> dict[str, Any]:
            folder = warehouse.prepared()
            day = date.fromisoformat(context.partition_key)
            with failures.recording(folder, work_of(day)):
                settings = _overridden(load_settings(folder), _config_of_first_step(context.run), config.model_dump())
            outcome = run_step(step, Night(folder, day, settings, on_checks=on_checks, warn=context.log.warning))
            return {"night": str(day), **outcome.stored, **outcome.details}

        yield from results_of(store)

    return asset


def _config_of_first_step(run: dg.DagsterRun) -> Mapping[str, Any]:
    """The run's config for the first step. A re-execution keeps it, even if that step is not run again."""
    config: Any = run.run_config
    for key in ("ops", STEPS[0].name, "config"):
        config = config.get(key) or {}
    return dict(config)


def _overridden(settings: Settings, *configs: Mapping[str, Any]) -> Settings:
    """Apply run configs over the settings, later ones winning, and validate the result as ulti.toml is validated."""
    tables = msgspec.json.decode(msgspec.json.encode(settings))
    for config in configs:
        for key, value in config.items():
            if value is not None:
                (tables if key in tables else tables["nightly"])[key] = value
    return convert_tables(tables, Settings)
