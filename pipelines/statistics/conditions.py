"""Evaluate a study's `where` on each situation, with no access to files, and in a process that can be killed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from typing import Any

import numpy as np

from pipelines.lake.words import tell
from pipelines.statistics.confinement import MEMORY_MB, SECONDS, as_refusals, limit_memory, lock, nodes, syntax_tree
from pipelines.statistics.definitions import fragments
from pipelines.statistics.files import no_rows
from pipelines.statistics.queries import Scope, connect
from ulti_core.child import Child
from ulti_core.errors import UltiError, nearest, quoted
from ulti_core.text.languages import joined

Condition = Callable[[Any], "np.ndarray[Any, Any]"]  # from an Arrow table of situations, the rows that meet it
Words = Mapping[str, Sequence[str]]  # the values that some columns can have
_COMPARING = ("COMPARE_EQUAL", "COMPARE_NOTEQUAL", "COMPARE_IN", "COMPARE_NOT_IN")


class StudyError(UltiError):
    """An error caused by the study's definition, and not by the machine."""


class _SqlCondition:
    """A checked `where`. Called with a table of situations, it gives the rows that meet it."""

    def __init__(self, where: str, words: Words) -> None:
        self._connection = connect(memory_limit=f"{MEMORY_MB}MB", threads=1)
        lock(self._connection)
        self._known = Scope(no_rows).expand(fragments()["known"])
        blank = self._connection.sql(f"SELECT {self._known} FROM {no_rows('trials')}")
        _check_names(self._parsed(where), blank.columns, words)
        self._where = f"(\n{where}\n)"
        if str(blank.select(self._where).types[0]) != "BOOLEAN":
            raise UltiError(tell("where.not_a_condition"))

    def _parsed(self, where: str) -> dict[str, Any]:
        tree: dict[str, Any] = syntax_tree(self._connection, f"SELECT {where}")
        if tree["error"] or [len(each["node"].get("select_list", ())) for each in tree["statements"]] != [1]:
            raise UltiError(tell("where.one_condition"))
        has_source = tree["statements"][0]["node"]["from_table"]["type"] != "EMPTY"
        if has_source or any(node.get("class") in ("SUBQUERY", "STAR", "POSITIONAL_REFERENCE") for node in nodes(tree)):
            raise UltiError(tell("where.one_condition"))
        return tree

    def __call__(self, situations: Any) -> Any:
        self._connection.register("situations", situations)
        query = f"SELECT coalesce({self._where}, false) AS met FROM (SELECT {self._known} FROM situations)"
        met = self._connection.execute(query).fetchnumpy()["met"]
        if len(met) != situations.num_rows:
            raise UltiError(tell("where.one_condition"))
        return np.flatnonzero(met)


def _check_names(tree: dict[str, Any], columns: Sequence[str], words: Words) -> None:
    for node in nodes(tree):
        if (name := _column_in(node)) and name not in columns:
            raise UltiError(tell("where.no_column", name=quoted(name), meant=nearest(name, columns)))
        if node.get("type") in _COMPARING:
            sides = node.get("children") or [node["left"], node["right"]]
            texts = [side["literal"]["text"] for side in sides if side.get("literal", {}).get("kind") == "STRING"]
            for column, text in product(words.keys() & map(_column_in, sides), texts):
                if text not in words[column]:
                    known = {word.lower(): word for word in words[column]}
                    raise UltiError(
                        tell("where.never", column=column, text=quoted(text), meant=known[nearest(text, known)])
                    )


def _column_in(node: dict[str, Any]) -> str:
    return ".".join(node["column_names"]).lower() if node.get("class") == "COLUMN_REF" else ""


@contextmanager
def condition_of(where: str, words: Words, is_trusted: bool = False) -> Iterator[Condition]:
    """Turn `where` into a filter of situations. A mistake raises `StudyError`, here or when the filter is run."""
    if not where.strip():
        yield lambda situations: np.arange(situations.num_rows)
    elif is_trusted:
        yield _SqlCondition(where, words)
    else:
        with Child() as child:

            def ask(*request: object) -> Any:
                try:
                    return child.ask(*request, seconds=SECONDS)
                except UltiError as problem:
                    raise StudyError(joined(": ", ["where", problem.message])) from None

            ask(_confined, where, words)
            yield ask


def _confined(where: str, words: Words) -> Condition:
    limit_memory()
    with as_refusals():
        return as_refusals()(_SqlCondition(where, words))
