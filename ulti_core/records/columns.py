"""A field of many records, with each distinct value kept, and read, only once."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from ulti_core.errors import UltiError
from ulti_core.game.logs import pack_texts
from ulti_core.kernel.jit import Array
from ulti_core.kernel.logs import Texts

Problems = dict[int, str]  # for each row that cannot be read, the reason


class Column(NamedTuple):
    """Row n has `values[codes[n]]`."""

    values: list[Any]
    codes: Array

    def rows(self) -> Iterator[Any]:
        return map(self.values.__getitem__, self.codes.tolist())

    def numbers(self, of: Callable[[Any], Any] = int) -> Array:
        return np.array(list(map(of, self.values)), np.int64)[self.codes]

    def texts(self) -> Texts:
        return pack_texts(list(self.rows()))

    def beside(self, other: "Column") -> "Column":
        """A column of pairs: each row's value here and its value in `other`."""
        width = len(other.values)
        pairs, codes = np.unique(self.codes * width + other.codes, return_inverse=True)
        return Column([(self.values[each // width], other.values[each % width]) for each in pairs.tolist()], codes)

    def read(self, read: Callable[[Any], Any], blank: object) -> tuple["Column", Problems]:
        """Apply `read` to its values, with `blank` where that fails. Also gives the rows where it failed."""
        results, failed = [blank] * len(self.values), {}
        for code, value in enumerate(self.values):
            try:
                results[code] = read(value)
            except (UltiError, ValueError) as problem:
                failed[code] = problem.message if isinstance(problem, UltiError) else str(problem)
        rows = np.flatnonzero(np.isin(self.codes, list(failed))).tolist() if failed else []
        return Column(results, self.codes), {row: failed[self.codes[row]] for row in rows}


class GrowingColumn:
    def __init__(self) -> None:
        self._seen: dict[Hashable, int] = defaultdict(count().__next__)
        self._codes: list[Array] = []

    def extend(self, values: Iterable[Hashable]) -> None:
        self._codes.append(np.fromiter(map(self._seen.__getitem__, values), np.int64))

    def whole(self) -> Column:
        return Column(list(self._seen), np.concatenate(self._codes))


def distinct(values: Iterable[Hashable]) -> Column:
    column = GrowingColumn()
    column.extend(values)
    return column.whole()
