"""What the commands for logs print: how a sheet was read, what an import did, and what it asks."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pipelines.cli.output import note, plain, say, say_json, say_table
from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from ulti_core.text.languages import spoken

if TYPE_CHECKING:
    from pipelines.club.preview import SheetPreview
    from pipelines.club.questions import Asked
    from pipelines.club.runs import ImportReport

_MOST_LINES = 20


def say_reading(tally: "SheetPreview") -> None:
    from pipelines.club.preview import label_of
    from ulti_core.records.sheets import role_name

    for reading in tally.readings:
        width = max(map(len, [reading.columns, *(cells for _, _, cells in reading.rows)]))
        rows = [("", "", [spoken(role_name(role)) for role in reading.columns])]
        rows += [(str(line), spoken(role_name(role)), cells) for line, role, cells in reading.rows]
        say_table(
            [reading.title or "", "", *reading.header, *[""] * width][: width + 2],
            ([line, role, *cells, *[""] * width][: width + 2] for line, role, cells in rows),
        )
        say()
    for evening, totals in tally.totals.items():
        stakes = ", ".join(str(plain(each)) for each in tally.stakes.get(evening, ()))
        stake = tell("advice.at_stake", stake=stakes) if stakes else ""
        label, deals = label_of(evening), tally.deals[evening]
        say(tell("advice.standings", evening=label, deals=deals, totals=_standings(totals), stake=stake))


def say_import(folder: DataFolder, report: "ImportReport", as_json: bool) -> None:
    from pipelines.club.questions import open_questions
    from pipelines.club.runs import COUNTS

    for text in (text for run in report.runs for text in run.notes):
        note(text)
    asked = [number for run in report.runs for number in run.questions]
    for question in open_questions(folder, asked) if asked else ():
        for line in _lines_of(question, _MOST_LINES):
            note(line)
    is_incomplete = report.is_waiting or report.total("rejected")
    _note_payments(folder, [] if is_incomplete else report.matches)
    if as_json:
        say_json(report.totals())
    else:
        rows = ([run.source.run_id, run.source.file, *map(run.count, COUNTS)] for run in report.runs)
        say_table(("run", "file", *COUNTS), rows)


def _note_payments(folder: DataFolder, matches: list[int]) -> None:
    from pipelines.statistics.files import published
    from pipelines.statistics.queries import asker

    if not matches:
        return
    query = """
        SELECT day, payer, payee, amount FROM {settlements} WHERE match_id IN (SELECT unnest(?::BIGINT[]))
        QUALIFY dense_rank() OVER (ORDER BY day DESC) = 1 ORDER BY evening_id, amount DESC
    """
    with asker(published(folder)) as ask:
        payments = ask(query, [matches])
    for day, payer, payee, amount in payments:
        note(tell("advice.pays", day=f"{day}: " if day else "", payer=payer, payee=payee, amount=plain(amount)))


def say_questions(questions: "Sequence[Asked]", as_json: bool, is_whole: bool) -> None:
    if as_json:
        rows = [
            {
                "id": each.id,
                "file": each.file,
                "doubt": each.doubt,
                "records": each.rows,
                "question": spoken(each.text),
                "differences": [difference._asdict() for difference in each.differences],
                "options": [{"label": spoken(label), "standings": totals} for label, totals in each.options],
            }
            for each in questions
        ]
        say_json(rows)
        return
    for question in questions:
        for line in _lines_of(question, None if is_whole else _MOST_LINES):
            say(line)
    if not questions:
        say(tell("advice.none"))


def _lines_of(question: "Asked", most: int | None) -> list[str]:
    lines: list[str] = [question.text]
    shown = question.differences[:most]
    for side, line, row in shown:
        place = f", {spoken(tell('advice.line', line=line))}" if line else ""
        lines.append(f"  {spoken(tell(f'advice.side_{side}')):>6}{place}: {row}")
    if len(shown) < len(question.differences):
        lines.append(tell("advice.more", count=len(question.differences) - len(shown), label=question.id))
    for number, (label, standings) in enumerate(question.options, 1):
        lines.append(tell("advice.option", number=number, label=label, totals=_standings(standings)))
    usual = "options" if question.options else "choice" if question.has_rival else "alone"
    how = question.doubt if question.doubt in ("stake", "logged") else usual
    return [*lines, tell(f"advice.{how}", label=question.id)]


def _standings(totals: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {total:+}" for name, total in sorted(totals.items(), key=lambda each: -each[1]))
