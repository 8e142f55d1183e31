"""The data folder, as every asset, schedule and sensor gets it."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Self

import dagster as dg

from pipelines.defs.runs import sign_of_life
from pipelines.lake.folder import DataFolder
from pipelines.statistics.database import prepare


class Warehouse(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The data folder: the one that ULTI_DATA names, unless a path is given."""

    path: str | None = None

    @property
    def folder(self) -> DataFolder:
        return DataFolder(Path(self.path).expanduser().resolve()) if self.path else DataFolder.default()

    def prepared(self) -> DataFolder:
        return prepare(self.folder)

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        with sign_of_life(context.instance, context.run.run_id) if context.instance and context.run else nullcontext():
            yield self
