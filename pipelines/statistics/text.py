"""SQL as text: the files in sql/, the names in braces within them, and quoting."""

import glob
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

SQL = Path(__file__).with_name("sql")
PLACEHOLDER = re.compile(r"\{([\w.]+)\}")


@cache
def sql_files(group: str) -> dict[str, str]:
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted((SQL / group).glob("*.sql"))}


def filled(sql: str, **values: str) -> str:
    """Put SQL in place of some names in braces, and leave the others to `Scope.expand`."""
    return PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), sql)


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def literal_list(texts: Iterable[object]) -> str:
    return f"[{', '.join(map(literal, texts))}]"


def exact_path(path: Path) -> str:
    """A path with its wildcard characters escaped, so that DuckDB takes it literally."""
    return glob.escape(path.as_posix())


def read_parquet(patterns: Iterable[str], *options: str) -> str:
    return f"(FROM read_parquet({', '.join((literal_list(patterns), 'hive_partitioning = false', *options))}))"
