"""A study's `where`. It sees one situation at a time and no file, in a process that can be killed."""

import json
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import product
from typing import IO, Any

import duckdb
import numpy as np

from pipelines.statistics.confinement import MEMORY_MB, SECONDS, limit_memory, lock, nodes
from pipelines.statistics.definitions import fragments
from pipelines.statistics.files import no_rows
from pipelines.statistics.queries import Scope, connect
from ulti_core.errors import UltiError, nearest, quoted

Condition = Callable[[Any], "np.ndarray[Any, Any]"]  # from an Arrow table of situations, the rows that meet it
Words = Mapping[str, Sequence[str]]  # the values that some columns can have
_ONE_EXPRESSION = "it must be one condition on a situation's columns, with no query inside it."
_COMPARING = ("COMPARE_EQUAL", "COMPARE_NOTEQUAL", "COMPARE_IN", "COMPARE_NOT_IN")


class StudyError(UltiError):
    """The study is to blame, and not the machine."""


class _Judge:
    def __init__(self, where: str, words: Words) -> None:
        self._connection = connect(memory_limit=f"{MEMORY_MB}MB", threads=1)
        lock(self._connection)
        self._known = Scope(no_rows).expand(fragments()["known"])
        blank = self._connection.sql(f"SELECT {self._known} FROM {no_rows('trials')}")
        _check_names(self._parsed(where), blank.columns, words)
        self._where = f"(\n{where}\n)"
        if str(blank.select(self._where).types[0]) != "BOOLEAN":
            raise UltiError("it must be true or false, like trumps >= 4.")

    def _parsed(self, where: str) -> dict[str, Any]:
        self._connection.extract_statements(f"SELECT {where}")  # for its message, if the syntax is wrong
        ((text,),) = self._connection.execute("SELECT json_serialize_sql(?)", [f"SELECT {where}"]).fetchall()
        tree: dict[str, Any] = json.loads(text)
        if tree["error"] or [len(each["node"].get("select_list", ())) for each in tree["statements"]] != [1]:
            raise UltiError(_ONE_EXPRESSION)
        has_source = tree["statements"][0]["node"]["from_table"]["type"] != "EMPTY"
        if has_source or any(node.get("class") in ("SUBQUERY", "STAR", "POSITIONAL_REFERENCE") for node in nodes(tree)):
            raise UltiError(_ONE_EXPRESSION)
        return tree

    def __call__(self, situations: Any) -> Any:
        self._connection.register("situations", situations)
        query = f"SELECT coalesce({self._where}, false) AS met FROM (SELECT {self._known} FROM situations)"
        met = self._connection.execute(query).fetchnumpy()["met"]
        if len(met) != situations.num_rows:
            raise UltiError(_ONE_EXPRESSION)
        return np.flatnonzero(met)


def _check_names(tree: dict[str, Any], columns: Sequence[str], words: Words) -> None:
    for node in nodes(tree):
        if (name := _column_in(node)) and name not in columns:
            raise UltiError(f"there is no column {quoted(name)}. Did you mean '{nearest(name, columns)}'?")
        if node.get("type") in _COMPARING:
            sides = node.get("children") or [node["left"], node["right"]]
            texts = [side["literal"]["text"] for side in sides if side.get("literal", {}).get("kind") == "STRING"]
            for column, text in product(words.keys() & map(_column_in, sides), texts):
                if text not in words[column]:
                    known = {word.lower(): word for word in words[column]}
                    raise UltiError(f"{column} is never {quoted(text)}. Did you mean '{known[nearest(text, known)]}'?")


def _column_in(node: dict[str, Any]) -> str:
    return ".".join(node["column_names"]).lower() if node.get("class") == "COLUMN_REF" else ""


@contextmanager
def condition_of(where: str, words: Words, is_trusted: bool = False) -> Iterator[Condition]:
    """Raises `StudyError` for a mistake in it, at once or when a situation brings that out."""
    if not where.strip():
        yield lambda situations: np.arange(situations.num_rows)
    elif is_trusted:
        yield _Judge(where, words)
    else:
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with suppress(BrokenPipeError), subprocess.Popen([sys.executable, "-m", __name__], **pipes) as process:
            try:
                _ask(process, (where, words))
                yield lambda situations: _ask(process, situations)
            finally:
                process.kill()


def _ask(process: Any, request: Any) -> Any:
    deadline = threading.Timer(SECONDS, process.kill)
    deadline.start()
    try:
        _send(process.stdin, request)
        reply = pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        raise StudyError(f"where: it was stopped at the limit of {SECONDS} seconds or {MEMORY_MB} MB.") from None
    finally:
        deadline.cancel()
    if isinstance(reply, str):
        raise StudyError(f"where: {reply}")
    return reply


def _send(pipe: IO[bytes], message: Any) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    try:
        judge = _Judge(*pickle.load(requests))
        _send(replies, None)
        while True:
            _send(replies, judge(pickle.load(requests)))
    except (duckdb.OutOfMemoryException, MemoryError, EOFError):
        pass
    except (UltiError, duckdb.Error, RecursionError) as error:
        _send(replies, str(error).split("\n\nLINE")[0][:500])


if __name__ == "__main__":
    limit_memory()
    _serve(sys.stdin.buffer, sys.stdout.buffer)
