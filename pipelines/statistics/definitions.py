"""The statistics in sql/statistics, and the identity of what each one counts."""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import groupby

from pipelines.statistics.generated import generated
from pipelines.statistics.text import PLACEHOLDER, SQL, sql_files

FORMAT_1 = "format-1"  # stands for a definition of that format, whose files carry no identity in their names
_TOKEN = re.compile(r"""--[^\n]*|/\*.*?\*/|'(?:[^']|'')*'|"[^"]*"|[\w.]+|//|[<>=!|:&]+|\S""", re.DOTALL)


@dataclass(frozen=True)
class Statistic:
    name: str
    facts: str  # a row for each event: deal_id, rules, population, day, made, points, and the columns of `by`
    by: list[str]
    also_count: list[str] = field(default_factory=list)  # flags, beside `made`
    first_format: int = 1  # batches of earlier formats did not store what it counts
    about: str = ""  # the comment of its view, unless sql/views has one written out
    view: str = ""  # the name of its view, if that is not NAME_stats
    columns: Mapping[str, str] = field(default_factory=dict)  # comments on its view's columns
    same_as: Mapping[str, str] = field(default_factory=dict)  # for an identity, an earlier one that means the same

    @property
    def view_name(self) -> str:
        return self.view or f"{self.name}_stats"

    @property
    def counts(self) -> str:
        flags = "".join(f", count(*) FILTER ({flag}) AS {flag}" for flag in self.also_count)
        keys = ", ".join(["rules", "population", "day", *self.by])
        return f"SELECT {keys},\n{{tallies}}{flags}\nFROM {{{self.name}_facts}}\nGROUP BY ALL"

    @property
    def figure_columns(self) -> str:
        return "{main_figures}" if "main_made" in self.also_count else "{figures}"

    @property
    def figures(self) -> str:
        keys = ", ".join(["rules", "population", *self.by])
        return f"-- {self.about}\nSELECT {keys},\n{self.figure_columns}\nFROM {{{self.name}_counts}}\nGROUP BY ALL"

    @cached_property
    def _meaning(self) -> list[str]:
        """The tokens of its counting SQL, fully expanded, and of every macro that this calls."""
        words, needed = tokens(_written_out(self.counts)), set[str]()
        while called := sorted(_macro_tokens().keys() & set(words) - needed):
            needed.update(called)
            words += [word for name in called for word in _macro_tokens()[name]]
        return words

    @cached_property
    def identity(self) -> str:
        """A hash of its SQL, which changes with anything that could change a count: not comments, spacing or case."""
        return hashlib.sha256(" ".join(self._meaning).encode()).hexdigest()[:10]

    @cached_property
    def source(self) -> str:
        """The kind of stored file whose rows it counts."""
        kinds: set[str] = {name.removesuffix("_files") for name in PLACEHOLDER.findall("".join(self._meaning))}
        if len(kinds) != 1:
            raise ValueError(f"The statistic {self.name} must count one kind of file, and reads {sorted(kinds)}.")
        return kinds.pop()

    @cached_property
    def kind(self) -> str:
        """The kind of file that holds its counts. It is named by the earliest identity that means the same."""
        return self._kind_of(self._earliest(self.identity))

    @property
    def file_name(self) -> str:
        return f"{self.kind}.parquet"

    @property
    def other_kinds(self) -> list[str]:
        """The kinds of file that may hold the same counts, stored before `same_as` declared them equal."""
        earliest = self._earliest(self.identity)
        return [self._kind_of(each) for each in self.same_as if self._earliest(each) == earliest]

    def identities_in(self, kinds: Iterable[str]) -> list[str]:
        """The identities of this statistic, past or present, that have a file among these kinds."""
        parted = (kind.partition("-") for kind in kinds)
        return [identity or FORMAT_1 for name, _, identity in parted if name == f"{self.name}_counts"]

    def _earliest(self, identity: str) -> str:
        for _ in self.same_as:
            identity = self.same_as.get(identity, identity)
        return identity

    def _kind_of(self, identity: str) -> str:
        return f"{self.name}_counts" + (f"-{identity}" if identity != FORMAT_1 else "")


@cache
def statistics() -> dict[str, Statistic]:
    paths = sorted((SQL / "statistics").glob("*.toml"))
    return {path.stem: Statistic(path.stem, **tomllib.loads(path.read_text(encoding="utf-8"))) for path in paths}


@cache
def views() -> dict[str, str]:
    """The SQL of each view by name: those in sql/views, and a generated one for each statistic that has none there."""
    return dict(sorted(({each.view_name: each.figures for each in statistics().values()} | sql_files("views")).items()))


@cache
def queries() -> dict[str, str]:
    """Every query that has a name."""
    facts = {f"{name}_facts": each.facts for name, each in statistics().items()}
    return views() | facts | sql_files("facts") | sql_files("pages")


@cache
def fragments() -> dict[str, str]:
    """The codes, and the lists of columns that queries share."""
    return generated().codes | sql_files("columns")


@cache
def macros() -> str:
    return _written_out((SQL / "macros.sql").read_text(encoding="utf-8"))


def _written_out(sql: str) -> str:
    """Expand all placeholders but the kinds of files. `{stored}` omits logs, which a batch's counts never cover."""

    def meaning(match: re.Match[str]) -> str:
        name = "stored_simulations" if match[1] == "stored" else match[1]
        if name in fragments():
            return _written_out(fragments()[name])
        return f"(\n{_written_out(queries()[name])}\n)" if name in queries() else match[0]

    return PLACEHOLDER.sub(meaning, sql)


def tokens(sql: str) -> list[str]:
    """Split SQL into tokens, without comments, and in lower case except for string literals."""
    found = (token for token in _TOKEN.findall(sql) if not token.startswith(("--", "/*")))
    return [token if token.startswith("'") else token.lower() for token in found]


@cache
def _macro_tokens() -> dict[str, list[str]]:
    """The tokens of each macro, by its name."""
    statements = (list(words) for is_end, words in groupby(tokens(macros()), lambda token: token == ";") if not is_end)
    return {words[words.index("macro") + 1]: words for words in statements}
