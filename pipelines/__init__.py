"""Moving and storing deals: the warehouse, the Dagster definitions and the command line."""

from os import PathLike
from typing import TYPE_CHECKING, Any

from ulti_core.errors import UltiError

if TYPE_CHECKING:
    import polars as pl

    from pipelines.warehouse import Warehouse as Warehouse


def query(sql: str, data: str | PathLike[str] | None = None) -> "pl.DataFrame":
    """What `ulti sql` would answer, as a frame. `data` is the data folder; by default, the one that ULTI_DATA names."""
    from pipelines.warehouse import Warehouse

    warehouse = Warehouse(data)
    if not warehouse.folder.lake.is_dir():
        raise UltiError(f"There is no warehouse in {warehouse.folder.root}. Name the data folder, or set ULTI_DATA.")
    return warehouse.query(sql)


def __getattr__(name: str) -> Any:
    """Every command imports this package, and help must come at once."""
    if name != "Warehouse":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from pipelines.warehouse import Warehouse

    return Warehouse
