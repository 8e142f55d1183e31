"""Moving and storing deals: the warehouse, the Dagster definitions and the command line."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl


def query(sql: str, data: str | PathLike[str] | None = None) -> "pl.DataFrame":
    """What `ulti sql` would answer, as a frame. `data` is the data folder; by default, the one that ULTI_DATA names."""
    from pipelines.statistics.frames import frame_of  # every command imports this package, and help must come at once

    return frame_of(sql, data)
