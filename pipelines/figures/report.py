"""The season as one file to send: a page for a phone that loads nothing from outside, or a workbook."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

import jinja2

from pipelines.club.ratings import ratings_by_rules, ratings_table
from pipelines.club.season import Season
from pipelines.figures.verdicts import how_far_apart, who_is_best
from pipelines.figures.words import Row, amount, column_name, say, term
from pipelines.lake.disk import whole_file
from pipelines.lake.words import tell
from ulti_core.errors import UltiError
from ulti_core.text.languages import language, number

_MAKER = "Ulti Analytics"  # marks our own reports, which may be overwritten
_MOST_RECORD_HOLDERS = 3
_BIGGEST_DEALS = """
    SELECT rules, population, began AS day, player, score, contract FROM {named_seatings}
    WHERE has_played AND is_between(began, $since::DATE, $until::DATE)
    WINDOW club AS (PARTITION BY rules, population)
    QUALIFY score IN (max(score) OVER club, min(score) OVER club)
"""


def write_report(season: Season, file: Path, overwrite: bool = False) -> None:
    """Write the season's report as HTML or xlsx. An existing file needs `overwrite`, unless it is our HTML report."""
    if (ending := file.suffix.lower()) not in (".html", ".htm", ".xlsx"):
        raise UltiError(tell("report.ending"))
    if not file.parent.is_dir():
        raise UltiError(tell("report.no_folder", folder=file.parent))
    if file.exists() and file.stat().st_size and not overwrite and not _is_our_page(file):
        raise UltiError(tell("report.exists", file=file))
    content = workbook(season) if ending == ".xlsx" else page(season).encode()
    with whole_file(file) as scratch:
        scratch.write_bytes(content)


def _is_our_page(file: Path) -> bool:
    """Whether a file is an HTML report of ours. A workbook never counts, since somebody may have added to it."""
    with file.open("rb") as opened:
        return f'<meta name="generator" content="{_MAKER}">'.encode() in opened.read(1000)


def page(season: Season) -> str:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    pages.globals |= {"say": say, "heading": column_name, "number": number, "amount": amount, "term": term, "by": _by}
    parts = [_part(replace(season, rules=each.rules)) for each in season.selections()]
    if not parts:
        raise UltiError(tell("report.empty"))
    days = [evening["day"] for part in parts for evening in part["evenings"] if evening["day"]]
    period = season.since or min(days, default=None), season.until or max(days, default=None)
    parts.sort(key=lambda part: -len(part["evenings"]))
    return pages.get_template("report.html").render(
        language=language(), maker=_MAKER, period=period, parts=parts, today=date.today()
    )


def _by(rows: Iterable[Row], column: str) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


def _part(season: Season) -> dict[str, Any]:
    """All that the report says about one rule set."""
    league, results = season.league().to_pylist(), season.evenings().to_pylist()
    payments, own_results = _by(season.payments().to_pylist(), "evening_id"), _by(results, "player")
    rivals, ratings = _by(season.head_to_head().to_pylist(), "player"), ratings_by_rules(season).get(season.rules or "")
    rated = {row["player"]: row for row in ratings.rows()} if ratings else {}
    verdict = [who_is_best(ratings)] if ratings else []
    if ratings and len(rated) > 1:
        verdict.append(how_far_apart(ratings, season, *ratings.contenders[:2]))
    evenings = [
        {"day": rows[0]["day"], "month": str(rows[0]["day"] or "")[:7], "results": rows, "payments": payments[evening]}
        for evening, rows in _by(results, "evening_id").items()
    ]
    members = [
        row
        | {"rating": rated.get(row["player"]), "results": own_results[row["player"]], "rivals": rivals[row["player"]]}
        | {"curve": _curve([each["total"] for each in own_results[row["player"]]])}
        for row in league
    ]
    return {
        "rules": season.rules,
        "members": members,
        "has_money": any(row["money"] is not None for row in league),
        "ratings": list(rated.values()),
        "reach": max((abs(row[end]) for row in rated.values() for end in ("low", "high")), default=0) or 1,
        "verdict": verdict,
        "evenings": evenings[::-1],
        "records": list(_records(league, results, season.table(_BIGGEST_DEALS).to_pylist())),
    }


def _curve(totals: Sequence[int]) -> dict[str, Any]:
    """The running total, as points of a drawing that is 100 wide and 30 high."""
    running = [0, *accumulate(totals)]
    top, span = max(running), max(running) - min(running) or 1
    line = (f"{100 * step / len(totals):.1f},{30 * (top - total) / span:.1f}" for step, total in enumerate(running))
    return {"points": " ".join(line), "zero": round(30 * top / span, 1)}


def _records(league: list[Row], results: list[Row], deals: list[Row]) -> Iterator[dict[str, Any]]:
    """Yield the season's records, such as the best evening, each with its first few holders and a count of the rest."""
    streaks = [{"player": player, "wins": _longest_run(rows)} for player, rows in _by(results, "player").items()]
    for name, rows, column, extreme, form in (
        ("best_evening", results, "total", max, "+,"),
        ("worst_evening", results, "total", min, "+,"),
        ("best_deal", deals, "score", max, "+,"),
        ("worst_deal", deals, "score", min, "+,"),
        ("most_wins", league, "firsts", max, ","),
        ("longest_run", streaks, "wins", max, ","),
        ("most_evenings", league, "evenings", max, ","),
    ):
        if record := extreme((row[column] for row in rows), default=0):
            holders = [row for row in rows if row[column] == record]
            shown = holders[:_MOST_RECORD_HOLDERS]
            yield {"name": name, "value": number(record, form), "holders": shown, "others": len(holders) - len(shown)}


def _longest_run(results: Sequence[Row]) -> int:
    """The most evenings that were won in a row."""
    return max((len(list(run)) for place, run in groupby(row["place"] for row in results) if place == 1), default=0)


def workbook(season: Season) -> bytes:
    """Build an xlsx file with sheets for the league, ratings, evenings and payments. Names are always plain text."""
    import xlsxwriter

    if not len(league := season.league()):
        raise UltiError(tell("report.empty"))
    tables = {
        "league": league,
        "ratings": ratings_table(ratings_by_rules(season), season.population),
        "evenings": season.evenings().drop_columns(["evening_id", "match_id"]),
        "payments": season.payments().drop_columns(["evening_id", "match_id"]),
    }
    plain = {
        "strings_to_formulas": False,
        "strings_to_urls": False,
        "default_date_format": "yyyy-mm-dd",
        "in_memory": True,
    }
    with xlsxwriter.Workbook(file := io.BytesIO(), plain) as book:
        bold, two_places = book.add_format({"bold": True}), book.add_format({"num_format": "0.00"})
        for name, table in tables.items():
            sheet, table = book.add_worksheet(say(f"report.{name}")), table.drop_columns("population")
            for place, column in enumerate(table.column_names):
                sheet.write_string(0, place, column_name(column), bold)
                for line, value in enumerate(table[column].to_pylist(), 1):
                    write = sheet.write_string if isinstance(value, str) else sheet.write
                    write(line, place, value, two_places if isinstance(value, float) else None)
            sheet.freeze_panes(1, 0)
            sheet.autofit()
    return file.getvalue()
