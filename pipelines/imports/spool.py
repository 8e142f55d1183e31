"""A file's rows on the disk, chunk by chunk, so that memory does not grow with the file."""

import shutil
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pipelines.imports.chunks import ChunkRows, Receipt
from pipelines.lake.columns import named
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.statistics.text import exact_path, read_parquet

_QUICKLY = {"compression": "none", "write_statistics": False, "store_schema": False}


class Spool:
    def __init__(self, folder: Path, rule_sets: StoredRuleSets) -> None:
        self._folder, self._rule_sets = folder, rule_sets
        self.labels: set[str] = set()
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)

    def add(self, first: int, rows: ChunkRows) -> Receipt:
        tables = {} if rows.rejects is None else {f"refused-{first:012}": rows.rejects}
        for number, (rules, table) in enumerate(rows.deals):
            self.labels.add(label := self._rule_sets.label(rules))
            column = named(np.zeros(len(table), np.int8), [label])
            tables[f"deals-{first:012}-{number}"] = table.append_column("rules", column)
        for name, table in tables.items():
            repeating = [each.name for each in table.schema if pa.types.is_dictionary(each.type)]
            pq.write_table(table, self._folder / f"{name}.parquet", use_dictionary=repeating, **_QUICKLY)
        return rows.receipt

    def rows(self, kind: str) -> str | None:
        """The SQL for the "deals" or the "refused", if there are any."""
        return read_parquet([f"{exact_path(self._folder)}/{kind}-*"]) if any(self._folder.glob(f"{kind}-*")) else None
