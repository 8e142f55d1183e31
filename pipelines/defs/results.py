"""What an asset tells Dagster: the checks that were made, and what was stored or why nothing was."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import dagster as dg

from pipelines.lake import checks
from ulti_core.errors import UltiError

_TABLE_ROWS = 20
_DESCRIPTIONS = {
    checks.ALL_DEALS_REPLAY: "Every new deal, read back from the disk, is legal and replays to its scores.",
    checks.COUNTS_RECONCILE: "The new files hold as many deals as were played or accepted.",
    checks.SCORES_BALANCE: "Each new deal's scores add up to zero, except in ramsch.",
}


def check_specs(asset: str) -> list[dg.AssetCheckSpec]:
    return [
        dg.AssetCheckSpec(name, asset=asset, blocking=True, description=text) for name, text in _DESCRIPTIONS.items()
    ]


def table_of(rows: Sequence[Mapping[str, Any]]) -> dg.TableMetadataValue | str:
    """Make a metadata table of the first few rows."""
    return dg.MetadataValue.table([dg.TableRecord(dict(row)) for row in rows[:_TABLE_ROWS]]) if rows else "none"


def results_of(store: Callable[[checks.Listener], Mapping[str, Any]]) -> Iterator[Any]:
    """Run `store` and yield its Dagster results. It reports its checks to the given listener, and returns metadata."""
    found: list[checks.Check] = []

    def check_results() -> list[dg.AssetCheckResult]:
        return [
            dg.AssetCheckResult(check_name=name, passed=passed, metadata={"finding": finding})
            for name, passed, finding in found
        ]

    try:
        metadata = store(found.extend)
    except (UltiError, OSError) as error:  # the user can fix these, so show the message and not a traceback
        yield from check_results()
        raise dg.Failure(str(error)) from None
    yield dg.MaterializeResult(metadata=metadata, check_results=check_results())
