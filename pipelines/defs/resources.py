"""The Dagster resource that gives every asset, schedule and sensor the data folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

import dagster as dg

from pipelines.defs.runs import sign_of_life
from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import load_settings
from pipelines.simulation.calendar import latest_night
from pipelines.simulation.night import STEPS
from pipelines.statistics.database import prepare

NIGHTLY = "nightly"  # the nightly job's name
PARTITION = "dagster/partition"


class WarehouseResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The data folder: the one that ULTI_DATA names, unless a path is given."""

    path: str | None = None

    @property
    def folder(self) -> DataFolder:
        return DataFolder(Path(self.path).expanduser().resolve()) if self.path else DataFolder.default()

    def prepared(self) -> DataFolder:
        return prepare(self.folder)

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        if context.instance is None or context.run is None:
            yield self
            return
        with sign_of_life(context.instance, context.run.run_id):
            self._choose_night(context.instance, context.run)
            yield self

    def _choose_night(self, instance: dg.DagsterInstance, run: dg.DagsterRun) -> None:
        """Tag a nightly run that has no partition, as the launchpad allows, with the latest night."""
        chosen = {key.to_user_string() for key in run.asset_selection or ()}
        is_night = run.job_name == NIGHTLY or any(step.name in chosen for step in STEPS)
        if is_night and PARTITION not in run.tags:
            tags = {PARTITION: str(latest_night(load_settings(self.folder).nightly, datetime.now(UTC)))}
            instance.add_run_tags(run.run_id, tags)
            run.tags.update(tags)  # type: ignore[attr-defined]  # the steps read this copy
