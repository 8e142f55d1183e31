"""What the assets share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import dagster as dg

from pipelines.lake import checks, failures
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.statistics.database import prepare
from ulti_core.errors import UltiError


class WriterLock(dg.ConfigurableResource):  # type: ignore[type-arg]
    """Held for a whole run. Dagster's own pools keep the slot of a killed run for ever."""

    activity: str

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        with exclusive(prepare(DataFolder.default()), self.activity):
            yield self


@contextmanager
def reported(*works: str) -> Iterator[DataFolder]:
    """Show a failure on the dashboard too, and in Dagster without a traceback if it is the user's to put right."""
    folder = DataFolder.default()
    try:
        with failures.recording(folder, *works):
            yield folder
    except UltiError as error:
        raise dg.Failure(str(error)) from None


def check_specs(asset: str) -> list[dg.AssetCheckSpec]:
    descriptions = {
        checks.ALL_DEALS_REPLAY: "Every staged deal, read back from the disk, is legal and replays to its scores.",
        checks.COUNTS_RECONCILE: "The staged files hold as many deals as were played or accepted.",
        checks.SCORES_BALANCE: "Each deal's scores add up to zero, except in ramsch.",
    }
    return [
        dg.AssetCheckSpec(name, asset=asset, blocking=True, description=text) for name, text in descriptions.items()
    ]


def check_results(found: Iterable[checks.Check], *works: str) -> Iterator[Any]:
    for check in found:
        for work in () if check.passed else works:
            failures.record(DataFolder.default(), work, f"The check {check.name} failed: {check.finding}.")
        yield dg.AssetCheckResult(check_name=check.name, passed=check.passed, metadata={"finding": check.finding})
