"""`Warehouse`: what the commands do, for notebooks and scripts.

Each method imports what it needs, as the commands do, so that a query does not wait for the engine.
"""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from pipelines.club.season import Season
from pipelines.club.tournament_record import Ranking
from pipelines.lake.folder import DataFolder
from pipelines.statistics.database import prepare
from pipelines.statistics.populations import usual_population, usual_rules
from pipelines.statistics.reader import Reader, Selection
from pipelines.statistics.sql_command import arrow_table_of
from ulti_core.errors import UltiError, quoted
from ulti_core.records import LOGS
from ulti_core.text.languages import speaking

if TYPE_CHECKING:
    from pipelines.simulation.studies.files import Study
    from pipelines.simulation.workers import Workers
    from ulti_core.rules import RuleSet

Name = str | PathLike[str]
Day = date | str | None


class Warehouse:
    """Access to a data folder, by default that of ULTI_DATA. Tables are Polars frames, and charts Plotly figures."""

    def __init__(self, data: Name | None = None) -> None:
        self.folder = DataFolder.default() if data is None else DataFolder(Path(data).expanduser().resolve())

    def __repr__(self) -> str:
        return f"Warehouse({str(self.folder.root)!r})"

    def query(self, sql: str, parameters: Sequence[Any] | Mapping[str, Any] | None = None) -> pl.DataFrame:
        """Run a query, as `ulti sql` does. A list of parameters fills in each `?`, and a dict each `$name`."""
        return pl.DataFrame(arrow_table_of(self._existing(), sql, parameters, warnings.warn))

    def ingest(
        self,
        paths: Name | Iterable[Name],
        rules: "Name | RuleSet | None" = None,
        cells: str | None = None,
        stake: Decimal | float | None = None,
    ) -> pl.DataFrame:
        """Import files like `ulti ingest`, and return one row of counts. Faults, notes and questions are warnings."""
        from pipelines.club.habits import verifier_for
        from pipelines.club.questions import open_questions
        from pipelines.imports.ingest import ingest
        from ulti_core.records.files import files_to_read
        from ulti_core.records.sheets import Cells

        files = files_to_read([Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths)))
        folder, said = prepare(self.folder), list[str]()
        chosen = self._rules(rules or "rablo"), False, Cells(cells) if cells else None
        verifier = verifier_for(folder, *chosen, Decimal(str(stake)) if stake else None)
        report = ingest(
            folder,
            files,
            verifier,
            lambda chunk: said.extend(each.message or "" for each in chunk.faults),
            keeps_rules=not rules,
        )
        asked = [number for run in report.runs for number in run.questions]
        said += [text for run in report.runs for text in run.notes]
        said += [
            f"{each.text} Answer it with `ulti held {each.id}`."
            for each in (open_questions(folder, asked) if asked else ())
        ]
        if said:
            warnings.warn("\n".join(said), stacklevel=2)
        return pl.DataFrame([report.totals()])

    def simulate(
        self, deals: int, rules: "Name | RuleSet" = "rablo", bots: str = "club", seed: int | None = None
    ) -> pl.DataFrame:
        """Simulate deals, as `ulti simulate` does, and return one row that says what was stored."""
        from pipelines.simulation.self_play import Order, simulate_once
        from ulti_core.analysis.selfplay import Lineup

        order = Order(self._rules(rules), Lineup.of(bots), deals, seed)
        return pl.DataFrame([simulate_once(prepare(self.folder), order, self._workers())])

    def study(
        self, study: Name | Mapping[str, Any], keys: Mapping[str, Any] | None = None, **changes: Any
    ) -> pl.DataFrame:
        """Run a study, as `ulti study` does: a name, a file, a dict of a study file's keys, or a new name and `keys`.

        `changes` override its keys, as in `study("ulti", situations=2000)`.
        """
        from pipelines.simulation.studies.results import results
        from pipelines.simulation.studies.running import run_study

        chosen = self._study(study, keys, **changes)
        if shortfall := run_study(prepare(self.folder), chosen, self._workers()).shortfall:
            warnings.warn(shortfall, stacklevel=2)
        return results(self._reader(), chosen)

    def compare(
        self,
        *rules: "Name | RuleSet | Sequence[Name | RuleSet]",
        vary: str | None = None,
        deals: int = 100_000,
        bots: str = "club",
        seed: int | None = None,
    ) -> pl.DataFrame:
        """Compare rule sets: `compare("rablo", "kovacs")`, or `compare("rablo", vary="values.20-100=4,6,8")`."""
        from pipelines.simulation.compare import Comparison

        listed: list[Any] = [each for some in rules for each in (some if isinstance(some, list | tuple) else [some])]
        comparison = Comparison.of(list(map(self._rules, listed)), vary, deals, bots, seed)
        for warning in comparison.warnings():
            warnings.warn(warning, stacklevel=2)
        return pl.DataFrame(comparison.run(self._workers()))

    def league(
        self,
        since: Day = None,
        until: Day = None,
        *,
        player: str | None = None,
        payments: bool = False,
        boards: bool = False,
        by: Ranking | None = None,
        population: str = LOGS,
    ) -> pl.DataFrame:
        """The league table, as `ulti league` prints it."""
        return pl.DataFrame(self._season(since, until, population).listing(player, payments, boards, by))

    def ratings(self, since: Day = None, until: Day = None, *, population: str = LOGS) -> pl.DataFrame:
        """Each member's rating, as `ulti ratings` prints it."""
        from pipelines.club.ratings import ratings_by_rules, ratings_table

        return pl.DataFrame(ratings_table(ratings_by_rules(self._season(since, until, population)), population))

    def bidding(self, **filters: Any) -> pl.DataFrame:
        """Compare bidding and play with the bots', as `ulti bidding` does, for one rule set. Filters as in `chart`."""
        from pipelines.club.bidding import bidding_and_play

        return bidding_and_play(reader := self._reader(), _selection(reader, True, **filters))

    def report(
        self, file: Name, since: Day = None, until: Day = None, *, lang: str = "en", population: str = LOGS
    ) -> None:
        """Write the season to a .html or .xlsx file, as `ulti report` does."""
        from pipelines.figures.report import write_report

        with speaking(lang):
            write_report(self._season(since, until, population), Path(file))

    def contracts(self, **filters: Any) -> pl.DataFrame:
        """The main figures of every contract, as on the Contracts page. It takes the filters of `chart`."""
        from pipelines.figures.contracts import headlines

        return headlines(reader := self._reader(), _selection(reader, False, **filters), every=True)

    def chart(self, name: str, lang: str = "en", **options: Any) -> Any:
        """One of the pages' charts.

        The filters are `rules`, `population`, `since`, `until` and `player`, with the pages' defaults. Some charts take
        more, such as `contract`. "study" takes a `study` that has been run, and "compare" a `table` from `compare`.
        """
        from plotly.graph_objects import Figure

        from pipelines.figures import studies
        from pipelines.figures.catalogue import CHARTS, OF_PEOPLE
        from pipelines.figures.sweep import sweep
        from pipelines.simulation.studies.results import results

        if name not in (names := [*CHARTS, "study", "compare"]):
            raise UltiError(f"There is no chart {quoted(name)}. There are: {', '.join(names)}.")
        with speaking(lang):
            if name == "compare":
                return Figure(sweep(options.pop("table"), **options).spec())
            reader = self._reader()
            if name == "study":
                study = self._study(
                    options.pop("study"), **{key: options.pop(key) for key in {"rules"} & options.keys()}
                )
                breakdown = studies.breakdown_of(study)
                if "contract" in breakdown.others and "contract" not in options:
                    raise UltiError(
                        "Contracts pay too differently to be drawn together. Name one, as in contract='ulti'."
                    )
                figures = studies.in_words(study, results(reader, study, breakdown.by, **options))
                plot = studies.study_chart(figures, breakdown).of(figures) if len(figures) else None
            else:
                filters = {key: options.pop(key) for key in _FILTERS if key in options}
                plot = CHARTS[name](reader, _selection(reader, name in OF_PEOPLE, **filters), **options)
            if plot is None or plot.table.is_empty():
                raise UltiError(f"Nothing that is stored fits the chart {quoted(name)}.")
            return Figure(plot.spec())

    def _existing(self) -> DataFolder:
        """Prepare the data folder, which must exist: a mistyped path must not look like a club with no records."""
        if not self.folder.root.is_dir():
            raise UltiError(f"There is no warehouse in {self.folder.root}. Name the data folder, or set ULTI_DATA.")
        return prepare(self.folder)

    def _reader(self) -> Reader:
        return Reader(self._existing())

    def _season(self, since: Day, until: Day, population: str) -> Season:
        return Season(self._reader(), _date(since), _date(until), population)

    def _rules(self, rules: "Name | RuleSet") -> "RuleSet":
        from ulti_core.rules import RuleLibrary, RuleSet

        return rules if isinstance(rules, RuleSet) else RuleLibrary(self.folder.rules).load(Path(rules))

    def _workers(self) -> "Workers":
        from pipelines.lake.settings import load_settings
        from pipelines.simulation.workers import Workers

        return Workers.asked_for(load_settings(self.folder))

    def _study(self, study: Name | Mapping[str, Any], keys: Mapping[str, Any] | None = None, **changes: Any) -> "Study":
        from pipelines.simulation.studies.files import Study, find_study
        from pipelines.simulation.studies.menus import fitted_to

        if isinstance(study, Mapping):
            study, keys = study.get("name", "study"), {key: value for key, value in study.items() if key != "name"}
        found = find_study(self.folder, str(study)) if keys is None else Study.of(str(study), keys)
        if found.is_shipped and isinstance(rules := changes.get("rules"), str):
            if not (fitted := fitted_to(self._rules(rules), found)):
                raise UltiError(f"The rules {rules} have no such question as {quoted(found.question())}.")
            found = fitted
        return found.changed(**changes)


_FILTERS = ("rules", "population", "since", "until", "player")


def _date(day: Day) -> date | None:
    try:
        return date.fromisoformat(str(day)[:10]) if day else None
    except ValueError:
        raise UltiError(f"{quoted(day)} is no date. Write it as 2026-09-01.") from None


def _selection(
    reader: Reader,
    of_people: bool,
    rules: str | None = None,
    population: str | None = None,
    since: Day = None,
    until: Day = None,
    player: str | None = None,
) -> Selection:
    stored = [row for row in reader.rows("FROM {populations}") if population in (None, row["population"])]
    rules = rules or usual_rules(stored, of_people or bool(player))
    if not (own := [row for row in stored if row["rules"] == rules]):
        known = ", ".join(
            sorted("{population} under {rules}".format(**row) for row in reader.rows("FROM {populations}"))
        )
        raise UltiError(f"No such deals are stored. There are: {known or 'none yet'}.")
    name = player and Season(reader).find_player(player)
    return Selection(rules, usual_population(own, of_people or bool(player)), _date(since), _date(until), name)
