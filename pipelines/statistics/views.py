"""Create our views, with their comments, in any DuckDB database."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import duckdb

from pipelines.statistics.definitions import Statistic, statistics, views
from pipelines.statistics.queries import Scope
from pipelines.statistics.text import SQL, literal, sql_files

TABLE_MACROS = {"league_between": "evening_results"}  # for each macro, the view that it reads and is created with


def _words(query: str) -> set[str]:
    return {TABLE_MACROS.get(word, word) for word in re.findall(r"\w+", query.lower())}


def asks_for_catalog(query: str) -> bool:
    return any(
        word.startswith(("show", "duckdb_", "information_schema", "pragma", "sqlite_")) for word in _words(query)
    )


def views_named_in(query: str) -> set[str]:
    """The views that a user's query may need: those that it names, or all if it looks at DuckDB's catalog."""
    return set(views()) if asks_for_catalog(query) else views().keys() & _words(query)


def statistics_behind(query: str) -> list[Statistic]:
    """The statistics whose counts are read by the views that a user's query names."""
    return statistics_in(" ".join(f"{{{name}}}" for name in views().keys() & _words(query)))


def statistics_in(sql: str) -> list[Statistic]:
    """The statistics whose counts are read by SQL of our own."""
    kinds = kinds_in(sql)
    return [each for each in statistics().values() if each.kind in kinds]


def kinds_in(sql: str) -> set[str]:
    """The kinds of file that SQL of our own reads."""
    kinds = set[str]()

    def note(kind: str) -> str:
        kinds.add(kind)
        return kind

    Scope(note).expand(sql)
    return kinds


def create_views(
    connection: duckdb.DuckDBPyConnection, scope: Scope, names: Iterable[str], with_comments: bool = True
) -> None:
    for name in sorted(names):
        connection.execute(f"CREATE OR REPLACE VIEW {name} AS {scope.expand(views()[name])}")
        if with_comments:
            write_comments(connection, name, "VIEW")
        for macro in (macro for macro, view in TABLE_MACROS.items() if view == name):
            connection.execute(scope.expand(sql_files("lake")[macro]))


def write_comments(connection: duckdb.DuckDBPyConnection, name: str, kind: str) -> None:
    columns = connection.table(name).columns
    statements = [f"COMMENT ON {kind} {name} IS {literal(view_comment(name))}"]
    statements += [f'COMMENT ON COLUMN {name}."{each}" IS {literal(column_comment(name, each))}' for each in columns]
    connection.execute(";".join(statements))


def view_comment(name: str) -> str:
    """The comment that opens a view's SQL."""
    opening = re.match(r"(?:--.*\n)+", views()[name])
    return " ".join(opening[0].replace("--", "").split()) if opening else ""


def column_comment(view: str, column: str) -> str:
    """The comment on a view's column; empty if there is none, which a test forbids."""
    glossary = _glossary()
    own = glossary.get(view, {})
    shared = glossary["all"] | glossary.get(own.get("otherwise_as", ""), {})
    return own.get(column) or shared.get(re.sub(r"_[0-2]$", "_N", column), "")


@cache
def _glossary() -> dict[str, dict[str, str]]:
    """The comments on columns, by view: those in sql/comments, and then each statistic's own."""
    comments = defaultdict[str, dict[str, str]](dict)
    for path in sorted((SQL / "comments").glob("*.toml")):
        for view, columns in tomllib.loads(path.read_text(encoding="utf-8")).items():
            comments[view].update(columns)
    for each in statistics().values():
        comments[each.view_name].update(each.columns)
    return comments


def example_queries() -> dict[str, str]:
    return tomllib.loads((SQL / "examples.toml").read_text(encoding="utf-8"))
