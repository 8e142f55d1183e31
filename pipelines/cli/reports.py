"""What the commands for logs print: how a sheet was read, what an import did, and what it asks."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pipelines.cli.output import note, say, say_json, say_table, spoken

if TYPE_CHECKING:
    from pipelines.imports.ingest import StagedImport
    from pipelines.imports.preview import Tally
    from pipelines.imports.questions import Question

_MOST_LINES = 20


def say_reading(tally: "Tally") -> None:
    from pipelines.imports.preview import label_of
    from pipelines.statistics.words import tell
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
        stake = tell("advice.at_stake", stake=evening.stake) if evening.stake else ""
        standings = ", ".join(f"{name} {total:+}" for name, total in totals.most_common())
        say(
            tell(
                "advice.standings", evening=label_of(evening), deals=tally.deals[evening], totals=standings, stake=stake
            )
        )


def say_import(staged: "StagedImport", as_json: bool) -> None:
    from pipelines.imports.questions import open_questions
    from pipelines.imports.runs import COUNTS
    from pipelines.statistics.files import published

    for text in (text for run in staged.runs for text in run.notes):
        note(text)
    asked = {number for run in staged.runs for number in run.questions}
    for question in open_questions(published(staged.folder)) if asked else ():
        for line in _lines_of(question, _MOST_LINES) if question.held.number in asked else ():
            note(line)
    _note_payments(staged)
    if as_json:
        say_json({count: staged.total(count) for count in COUNTS})
    else:
        rows = ([run.run_id, run.file, *(getattr(run, count) for count in COUNTS)] for run in staged.runs)
        say_table(("run", "file", *COUNTS), rows)


def _note_payments(staged: "StagedImport") -> None:
    from pipelines.statistics.files import published
    from pipelines.statistics.queries import asker
    from pipelines.statistics.words import tell

    matches = [match for run in staged.runs for match in run.staked_matches]
    if not matches:
        return
    query = """
        SELECT day, payer, payee, amount FROM {settlements} WHERE match_id IN (SELECT unnest(?::BIGINT[]))
        QUALIFY dense_rank() OVER (ORDER BY day DESC) = 1 ORDER BY evening_id, amount DESC
    """
    with asker(published(staged.folder)) as ask:
        payments = ask(query, [matches])
    for day, payer, payee, amount in payments:
        note(tell("advice.pays", day=f"{day}: " if day else "", payer=payer, payee=payee, amount=amount))


def say_questions(questions: "Sequence[Question]", as_json: bool, is_whole: bool) -> None:
    from pipelines.statistics.words import tell

    if as_json:
        rows = [
            {
                "id": each.id,
                "file": each.held.file,
                "doubt": each.held.heading.doubt,
                "records": len(each.held.rows),
                "question": spoken(each.text),
                "differences": [difference._asdict() for difference in each.differences],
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


def _lines_of(question: "Question", most: int | None) -> list[str]:
    from pipelines.statistics.words import tell

    lines: list[str] = [question.text]
    shown = question.differences[:most]
    for side, line, row in shown:
        place = spoken(tell("advice.line", line=line or "?"))
        lines.append(f"  {spoken(tell(f'advice.{side}')):>6}, {place}: {row}")
    if len(shown) < len(question.differences):
        lines.append(tell("advice.more", count=len(question.differences) - len(shown), label=question.id))
    stake = question.held.heading.possible_stake
    how = "stake" if stake else "choice" if question.has_rival else "alone"
    return [*lines, tell(f"advice.{how}", label=question.id, stake=stake)]
