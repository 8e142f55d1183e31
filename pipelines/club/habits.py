"""How this club's files are read: its rule sets, words and time zone, and what it has told us of its sheets."""

from collections.abc import Mapping
from decimal import Decimal

import msgspec

from pipelines.club.pad_score import PadScore, drawn_tables
from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import load_settings
from pipelines.ledger.file import Ledger, reading
from pipelines.ledger.model import Layout
from ulti_core.records.sheets import Cells, SheetAnswer
from ulti_core.records.sheets.scoresheet import TournamentTable
from ulti_core.records.verify import Verifier
from ulti_core.rules import RuleLibrary, RuleSet
from ulti_core.text.words import TableKey

Columns = dict[str, dict[int, str]]  # by a header's key, the roles of some of its columns


def verifier_for(
    folder: DataFolder, rules: RuleSet, force: bool = False, cells: Cells | None = None, stake: Decimal | None = None
) -> Verifier:
    layouts: list[Layout] = []
    drawn: dict[TableKey, PadScore] = {}
    if folder.ledger.exists():
        with reading(folder) as ledger:
            layouts, drawn = ledger.layouts.where("true ORDER BY rowid"), drawn_tables(ledger)
    return Verifier(
        *(rules, force, RuleLibrary(folder.rules), cells),
        stake=stake,
        columns={each.key: each.columns for each in layouts if each.columns},
        remembered=answers_in(layouts),
        vocabulary=folder.words,
        zone=load_settings(folder, with_nights=False).zone,
        tournament_tables={
            key: TournamentTable(
                score.rules, tuple(score.heading.players) if score.boards else (), tuple(map(str, score.boards))
            )
            for key, score in drawn.items()
        },
    )


def answers_in(layouts: list[Layout]) -> dict[str, SheetAnswer]:
    """The remembered answers by layout key, merged so that a later answer overrides an earlier one."""
    answers: dict[str, SheetAnswer] = {}
    for each in (each for each in layouts if each.answer):
        answers[each.key] = answers.get(each.key, SheetAnswer()) | msgspec.convert(each.answer, SheetAnswer)
    return answers


def remember(
    ledger: Ledger, source: int, answers: Mapping[str, SheetAnswer], columns: Mapping[str, Mapping[int, str]] = {}
) -> None:
    """Store the user's answers and column choices for later sheets. They are deleted if the import is forgotten."""
    for key, answer in answers.items():
        ledger.layouts.put(
            Layout(id=f"{source} answer {key}", source=source, key=key, answer=msgspec.to_builtins(answer))
        )
    for key, roles in columns.items():
        ledger.layouts.put(Layout(id=f"{source} columns {key}", source=source, key=key, columns=dict(roles)))
