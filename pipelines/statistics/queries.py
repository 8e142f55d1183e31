"""The SQL in sql/, put together. `{name}` in a file stands for another file's query, or for stored files."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import duckdb

from pipelines.lake.folder import DataFolder

SQL = Path(__file__).with_name("sql")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@cache
def sql_files(group: str) -> dict[str, str]:
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted((SQL / group).glob("*.sql"))}


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def exact_path(path: Path) -> str:
    """A path in which DuckDB sees no wildcard."""
    return re.sub(r"[\[*?]", r"[\g<0>]", path.as_posix())


def read_parquet(patterns: Iterable[str]) -> str:
    return f"(FROM read_parquet([{', '.join(map(literal, patterns))}], hive_partitioning = false))"


def file_pattern(kind: str) -> str:
    return "simulated-*.parquet" if kind == "simulated" else f"{kind}.parquet"


def every_batch(folder: DataFolder) -> Callable[[str], str]:
    """Whatever is published when a query runs."""
    return lambda kind: read_parquet([f"{exact_path(folder.batches)}/*/{file_pattern(kind)}"])


@dataclass(frozen=True)
class Scope:
    """What the placeholders stand for.

    A name is a file in sql/views or sql/facts; or `X_counts`, a file in sql/counts, which stands for
    the counts stored with each simulated batch and the same query over the logs; or a kind of stored file,
    with `_files` after it where a view has the same name.
    """

    files: Callable[[str], str]
    # Wraps what a name expands to. This is how the dashboard filters without a second definition.
    narrow: Callable[[str, str], str] = lambda _name, query: query
    overrides: Mapping[str, str] = field(default_factory=dict)

    def expand(self, sql: str) -> str:
        return _PLACEHOLDER.sub(lambda match: self.source(match[1]), sql)

    def source(self, name: str) -> str:
        if name in self.overrides:
            return self.overrides[name]
        if name in ("figures", "tallies", "features", "identity"):  # lists of columns
            return sql_files("facts")[name]
        if name in sql_files("counts"):
            counted = f"SELECT * FROM {self.files(name)}"
            if _counted_from(name) == "simulated":
                logs = Scope(self.files, self.narrow, {**self.overrides, "stored": self.source("stored_logs")})
                counted += f" UNION ALL BY NAME SELECT * FROM ({logs.expand(sql_files('counts')[name])})"
            return self.narrow(name, f"({counted})")
        query = sql_files("views").get(name) or sql_files("facts").get(name)
        return self.narrow(name, f"(\n{self.expand(query)})" if query else self.files(name.removesuffix("_files")))


def _counted_from(counts: str) -> str:
    return "forced" if counts == "forced_counts" else "simulated"


def connect(**config: str | int) -> duckdb.DuckDBPyConnection:
    """An in-memory database with our macros. It locks nothing and downloads nothing."""
    defaults = {"autoinstall_known_extensions": "false", "temp_directory": ""}
    connection = duckdb.connect(config={**defaults, **config})
    connection.execute("SET enable_progress_bar = false")
    connection.execute(macros())
    return connection


@cache
def macros() -> str:
    return (SQL / "macros.sql").read_text(encoding="utf-8")


def write_counts(connection: duckdb.DuckDBPyConnection, stage: Path, kind: str, sources: Iterable[str]) -> None:
    """Store beside a batch's rows, which are of one kind, the counts that the statistics add up."""
    scopes = [Scope(lambda _, source=source: source) for source in sources]  # type: ignore[misc]
    scopes = [Scope(scope.files, overrides={"stored": scope.source("stored_simulations")}) for scope in scopes]
    for name, query in sql_files("counts").items():
        if _counted_from(name) == kind:
            counts = " UNION ALL ".join(f"({scope.expand(query)})" for scope in scopes)
            target = literal(stage / f"{name}.parquet")
            connection.execute(f"COPY ({counts} ORDER BY ALL) TO {target} (COMPRESSION zstd)")
