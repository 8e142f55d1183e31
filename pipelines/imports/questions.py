"""Held records, as they are put to the user, and the user's answers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from rapidfuzz.distance import Levenshtein

from pipelines.imports.book import WAITING, Book
from pipelines.imports.evenings import Answer, Doubt, Row, Version, versions_of
from pipelines.imports.importer import Importer
from pipelines.imports.ingest import StagedImport, import_with
from pipelines.imports.resemblance import payments_as_in
from pipelines.imports.staging import KIND, ROWS_A_RUN, staging
from pipelines.lake import store
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.statistics.queries import Ask, Scope, asker
from pipelines.statistics.words import tell
from ulti_core.errors import UltiError, quoted
from ulti_core.text.languages import Message, joined

Found = TypeVar("Found")
_RIVAL_DEALS = """
    SELECT\n{sheet_row} FROM (SELECT *, NULL AS raw FROM {shown_logs})
    WHERE deal_id IN (SELECT deal_id FROM {waiting} WHERE evidence = 'play')
"""


class Difference(NamedTuple):
    side: str  # "stored" or "held"
    line: int | None
    row: str


@dataclass(frozen=True)
class Question:
    held: Version
    text: Message
    differences: list[Difference]
    has_rival: bool  # whether there is anything for it to replace

    @property
    def id(self) -> str:
        return label_of(self.held.number)


def label_of(number: int) -> str:
    """Its run's number, and its evening's in that file."""
    return "{}.{}".format(*divmod(number, ROWS_A_RUN))


def open_questions(scope: Scope) -> list[Question]:
    with asker(scope) as ask:
        if not ask("FROM {waiting} LIMIT 1"):
            return []
        book = Book(ask)
        return [
            _about_deals(held, ask) if held.heading.doubt == Doubt.CARDS else _about_an_evening(held, book)
            for held in book.questions.values()
        ]


def _about_deals(held: Version, ask: Ask) -> Question:
    stored = {row.deal_id: row for row in map(Row._make, ask(_RIVAL_DEALS))}
    differences = [
        Difference(side, row.line, f"{row.date or ''} {row}".strip())
        for new in held.rows
        for side, row in zip(("stored", "held"), (stored.get(new.deal_id), new), strict=True)
        if row
    ]
    text = tell("question.cards", file=held.file, count=len(held.rows))
    return Question(held, text, differences, any(row.deal_id in stored for row in held.rows))


def _about_an_evening(held: Version, book: Book) -> Question:
    heading = held.heading
    rivals = [old.current for each in heading.rivals for old in book.fetch([each])]
    named = [tell("evening.stored", evening=old.heading.label, file=old.file or "?") for old in rivals]
    others = joined(" + ", named)
    doubt = "alone" if heading.rivals and not rivals else heading.doubt
    asking = tell(f"question.{doubt}", stored=others, stake=heading.possible_stake)
    text = tell("question.evening", file=held.file, evening=heading.label, question=asking)
    if not rivals:
        return Question(held, text, [Difference("held", row.line, str(row)) for row in held.rows], False)
    whole = Version(rivals[0].number, rivals[0].file, rivals[0].heading, [row for old in rivals for row in old.rows])
    return Question(held, text, list(_differences(held, whole)), True)


def _differences(new: Version, old: Version) -> Iterator[Difference]:
    same_names = new.table == old.table
    ours, theirs = (
        ([repr(row.claim) for row in each.rows] for each in (new, old))
        if same_names and {row.evidence for row in new.rows} - {None} == {row.evidence for row in old.rows} - {None}
        else (payments_as_in(new, old), old.payments)
    )
    for step in Levenshtein.opcodes(theirs, ours):
        pairs = zip_longest(old.rows[step.src_start : step.src_end], new.rows[step.dest_start : step.dest_end])
        for stored, held in pairs if step.tag != "equal" else ():
            if stored:
                yield Difference("stored", stored.line, str(stored))
            if held:
                yield Difference("held", held.line, str(held))


def find(labelled: Mapping[str, Found], label: str) -> Found:
    if label not in labelled:
        raise UltiError(tell("error.no_question", label=quoted(label)))
    return labelled[label]


def answer(folder: DataFolder, label: str, choice: Answer | None = None, stake: int | None = None) -> StagedImport:
    """A question about money takes a `stake`, and any other a `choice`."""

    def work(importer: Importer) -> None:
        held = find({label_of(number): each for number, each in importer.book.questions.items()}, label)
        if (held.heading.doubt == Doubt.STAKE) != (stake is not None):
            raise UltiError(tell("error.needs_choice" if stake else "error.needs_stake", label=label))
        importer.add_answer(held, choice, stake)

    return import_with(folder, work)


def leave_out(folder: DataFolder, label: str) -> None:
    """The answer that the held records are not wanted. It lasts as long as the import that they came with."""
    with exclusive(folder, KIND):
        with staging(folder) as stage:
            held = find({label_of(each.number): each for each in versions_of(stage.ask(WAITING))}, label)
            stage.add_rows(
                "cleared", ({"reject_id": row.revision, "run_id": f"{KIND}-{held.run}"} for row in held.rows)
            )
        store.publish(folder, stage.path, stage.name, stage.manifest())
