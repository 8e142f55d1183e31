"""From a query to a Polars frame, for notebooks and scripts."""

import warnings
from os import PathLike
from pathlib import Path

import polars as pl

from pipelines.lake.folder import DataFolder
from pipelines.statistics.database import prepare
from pipelines.statistics.sql_command import arrow_table_of
from ulti_core.errors import UltiError


def frame_of(query: str, data: str | PathLike[str] | None) -> pl.DataFrame:
    folder = DataFolder.default() if data is None else DataFolder(Path(data).expanduser().resolve())
    if not folder.lake.is_dir():
        raise UltiError(f"There is no warehouse in {folder.root}. Name the data folder, or set ULTI_DATA.")
    return pl.DataFrame(arrow_table_of(prepare(folder), query, warnings.warn))
