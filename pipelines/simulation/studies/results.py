"""Query a study's figures, either as stored or regrouped by other columns."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pipelines.lake.schemas import KNOWN
from pipelines.simulation.studies.files import Study
from pipelines.simulation.studies.plans import check_columns, plan_of
from pipelines.statistics.definitions import views
from pipelines.statistics.reader import Reader
from pipelines.statistics.text import filled, literal, sql_files

if TYPE_CHECKING:
    import polars as pl


def sums_query(series: str, by: Sequence[str], condition: str = "true") -> str:
    """The SQL that adds up the trials of a series into rows like those of `study_sums`."""
    return filled(
        sql_files("studies")["sums"],
        series=literal(series),
        condition=condition,
        by="".join(f'"{name}", ' for name in by),
        known=", ".join(f'"{name}"' if name in by else f'NULL AS "{name}"' for name in KNOWN),
    )


def figures_query(series: str, by: Sequence[str], source: str = "{study_stats}") -> str:
    others = ", ".join(f'"{name}"' for name in ["study", "series", "population", *KNOWN, "rules", "choice", "place"])
    groups = "".join(f'"{name}", ' for name in by)
    return (
        f"SELECT choice, {groups}* EXCLUDE ({others}), rules FROM {source} "
        f"WHERE series = {literal(series)} ORDER BY {groups}place, rules"
    )


def stored_rows(reader: Reader, study: Study) -> list[dict[str, Any]]:
    """The study's stored figures as dicts, for the commands. `results` gives them as a frame."""
    return reader.rows(figures_query(plan_of(reader.folder, study).series, study.by))


def results(reader: Reader, study: Study, by: Sequence[str] | None = None, **equal: Any) -> "pl.DataFrame":
    """A row for each choice and group of the study as it is now defined; empty if that has not been run.

    With `by`, or with column values to filter on, the figures are computed afresh from its trials.
    """
    series = plan_of(reader.folder, study).series
    if by is None and not equal:
        return reader.frame(figures_query(series, study.by))
    return reader.frame(_counted_anew(series, study.by if by is None else by, equal), **equal)


def pairs(reader: Reader, study: Study, by: Sequence[str], **equal: Any) -> "pl.DataFrame":
    """Like `results`, but with a row for each choice and each earlier `rival`, and the gain over that rival.

    Two choices often rise and fall together, so their own intervals may overlap though one is always better.
    """
    query = _counted_anew(plan_of(reader.folder, study).series, by, equal)
    paired = query.replace("{study_trials}", f"(\n{sql_files('studies')['pairs']})")
    return reader.frame(f"SELECT choice[1] AS choice, choice[2] AS rival, * EXCLUDE (choice) FROM ({paired})", **equal)


def _counted_anew(series: str, by: Sequence[str], equal: Mapping[str, Any]) -> str:
    check_columns(tuple(by))
    regrouped = views()["study_stats"].replace("{study_sums}", f"({sums_query(series, by, _matching(equal))})")
    return figures_query(series, by, f"(\n{regrouped})")


def trials(reader: Reader, study: Study, limit: int, **equal: Any) -> "pl.DataFrame":
    """The rows of `study_trials` for the first `limit` situations that have the given column values."""
    chosen = f"series = {literal(plan_of(reader.folder, study).series)} AND {_matching(equal)}"
    first = f"QUALIFY dense_rank() OVER (ORDER BY deal, step) <= {int(limit)}"
    query = f"FROM {{study_trials}} WHERE {chosen} {first} ORDER BY deal, step, place"
    return reader.frame(query, **equal)


def _matching(equal: Mapping[str, Any]) -> str:
    check_columns(tuple(name for name in equal if name not in ("choice", "rules")))
    return " AND ".join(["true", *(f'"{name}" IS NOT DISTINCT FROM ${name}' for name in equal)])
