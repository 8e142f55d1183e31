"""The SQL in sql/, put together. `{name}` in a file stands for another query, for a code, or for stored files."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import duckdb

from pipelines.lake.manifests import SIMULATED
from pipelines.statistics.definitions import Statistic, fragments, macros, queries, statistics
from pipelines.statistics.text import PLACEHOLDER, literal

warnings.filterwarnings("ignore", "Arrow output on a DB-API result", module="pipelines.statistics")

CATALOG = "catalog"
Ask = Callable[..., list[Any]]  # gives the rows of a query of our own, with any parameters
Files = Callable[[str], str]  # the query that reads a kind of file, or the catalog


@dataclass(frozen=True)
class Scope:
    """What the placeholders stand for.

    A name is a code, or a file in sql/columns, views, facts or pages; or `X_facts` or `X_counts` for a statistic X;
    or a kind of stored file, with `_files` after it where a view has the same name.
    """

    files: Files
    # Wraps what a name expands to. This is how the dashboard filters without a second definition.
    narrow: Callable[[str, str], str] = lambda _name, query: query
    overrides: Mapping[str, str] = field(default_factory=dict)

    def expand(self, sql: str) -> str:
        return PLACEHOLDER.sub(lambda match: self.source(match[1]), sql)

    def source(self, name: str) -> str:
        if name in self.overrides:
            return self.overrides[name]
        if name in fragments():
            return self.expand(fragments()[name])
        if name in queries():
            return self.narrow(name, f"(\n{self.expand(queries()[name])}\n)")
        if name == "statistics_of_deals":
            return _statistics_of_deals()
        if statistic := counted_by(name):
            return self.narrow(name, self._counts(statistic))
        kind = name.removesuffix("_files")
        return self.narrow(f"{kind}_files", self.files(kind))

    def count(self, statistic: Statistic, deals: str = "stored_simulations") -> str:
        """SQL that counts a statistic from the rows, instead of reading its stored counts."""
        scope = self
        if statistic.source == SIMULATED:
            scope = replace(self, overrides={**self.overrides, "stored": self.source(deals)})
        return f"(\n{scope.expand(statistic.counts)}\n)"

    def _counts(self, statistic: Statistic) -> str:
        """SQL for a statistic's counts: those stored in batches, plus the logs', counted now as they keep changing."""
        stored = self.files(statistic.kind)
        if statistic.source != SIMULATED:
            return stored
        return f"(SELECT * FROM {stored} UNION ALL BY NAME SELECT * FROM {self.count(statistic, 'stored_logs')})"


def counted_by(name: str) -> Statistic | None:
    """The statistic whose counts a placeholder stands for, if any."""
    return statistics().get(name.removesuffix("_counts")) if name.endswith("_counts") else None


def _statistics_of_deals() -> str:
    counted = (each for each in statistics().values() if each.source == SIMULATED)
    rows = ", ".join(f"({literal(each.view_name)}, {literal(each.kind)})" for each in counted)
    return f"(FROM (VALUES {rows}) AS each(statistic, kind))"


def arrow_table(connection: duckdb.DuckDBPyConnection, query: str, parameters: object = None) -> Any:
    """Run a query with a small result. `connection.sql` would save a copy, but binds twice, which takes longer."""
    return connection.execute(query, parameters).to_arrow_table()


@contextmanager
def asker(scope: Scope) -> Iterator[Ask]:
    with _shared().cursor() as cursor:
        yield lambda query, *parameters: cursor.execute(scope.expand(query), *parameters).fetchall()


@cache
def _shared() -> duckdb.DuckDBPyConnection:
    """One reused connection, as connecting is slower than most queries. It caches no file: staged ones reuse names."""
    return connect(enable_external_file_cache="false")


def connect(**config: str | int) -> duckdb.DuckDBPyConnection:
    """An in-memory database with our macros. It locks nothing and downloads nothing."""
    defaults = {"autoinstall_known_extensions": "false", "python_enable_replacements": "false", "temp_directory": ""}
    connection = duckdb.connect(config={**defaults, **config})
    connection.execute("SET enable_progress_bar = false")
    connection.execute(macros())
    return connection
