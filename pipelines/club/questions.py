"""Held records, as they are put to the user."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from pipelines.club.stored import StoredEvenings
from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from pipelines.ledger.file import reading
from pipelines.ledger.model import Doubt, Evening, Question, Row, payment_letter
from pipelines.statistics.files import published
from pipelines.statistics.queries import asker
from ulti_core.text.languages import Message, from_store, joined

_HELD_DEALS = """
    WITH held AS (FROM {waiting} WHERE question = ?)
    SELECT side, line, concat_ws(
        ' ', replace(written_at[:16], 'T', ' '),
        of_seat(declarer, player_0, player_1, player_2) || ',', contract || ':',
        printf('%s %+d, %s %+d, %s %+d', coalesce(player_0, '?'), score_0, coalesce(player_1, '?'), score_1,
            coalesce(player_2, '?'), score_2),
        CASE WHEN min(setting) OVER deal <> max(setting) OVER deal THEN '(' || setting || ')' END
    )
    FROM (
        SELECT *, 'held' AS side FROM held
        UNION ALL BY NAME
        SELECT *, 'stored' AS side FROM {shown_logs} SEMI JOIN held USING (deal_id)
    ), LATERAL (SELECT concat_ws(', ', rules, match) AS setting)
    WINDOW deal AS (PARTITION BY deal_id)
    ORDER BY deal_id, side DESC LIMIT 10000
"""


class Difference(NamedTuple):
    side: str  # "stored", "held" or "logged"
    line: int | None
    row: str


class PossibleAnswer(NamedTuple):
    """One way to read a sheet, and the standings that it would give."""

    label: Message
    standings: dict[str, int]


@dataclass(frozen=True)
class Asked:
    id: str
    file: str
    doubt: str
    rows: int
    text: Message
    state: str  # a version tag, which changes with the question or with the evenings that it is about
    differences: list[Difference] = field(default_factory=list)
    has_rival: bool = False  # whether there is anything for it to replace
    options: list[PossibleAnswer] = field(default_factory=list)  # of a question about how to read a sheet


def open_questions(folder: DataFolder, among: list[int] | None = None) -> list[Asked]:
    with reading(folder) as ledger:
        waiting = ledger.questions.where("closed_by IS NULL ORDER BY id")
        waiting = [each for each in waiting if among is None or each.id in among]
        stored = StoredEvenings(ledger) if waiting else None
        return [_asked(folder, stored, each) for each in waiting if stored]


def state_of(question: Question, rivals: list[Evening]) -> str:
    versions = " ".join(old.stamp for old in rivals)
    return f"{question.doubt} {question.rows} {versions} {sum(deal.id for _, deal, _ in question.logged)}"


def _asked(folder: DataFolder, stored: StoredEvenings, question: Question) -> Asked:
    rivals, file = stored.counting(question.rivals), question.file
    heading, state = (question.label, file, question.doubt, question.rows), state_of(question, rivals)
    if unread := question.unread:
        options = [PossibleAnswer(from_store(*each.label), each.standings) for each in unread.choices]
        text = tell("question.unread", file=file, count=question.rows, question=from_store(*unread.text))
        return Asked(*heading, text, state, options=options)
    if question.doubt == Doubt.CARDS:
        with asker(published(folder)) as ask:
            found = list(map(Difference._make, ask(_HELD_DEALS, [question.id])))
        text = tell("question.cards", file=file, count=question.rows)
        return Asked(*heading, text, state, found, any(each.side == "stored" for each in found))
    if question.doubt == Doubt.LOGGED:
        logs = ", ".join(dict.fromkeys(log for _, _, log in question.logged))
        text = tell("question.logged", file=file, count=question.rows, evening=rivals[0].current.label, log=logs)
        sides = (each for row, deal, _ in question.logged for each in (("held", row), ("logged", deal)))
        return Asked(*heading, text, state, [Difference(side, row.line, str(row)) for side, row in sides], True)
    named = (
        tell("evening.stored", evening=old.current.label, file=old.file) if old.file else old.current.label
        for old in rivals
    )
    asking = tell(
        f"question.{'alone' if question.rivals and not rivals else question.doubt}", stored=joined(" + ", named)
    )
    evenings = joined(" + ", (each.label for each in question.versions))
    text = tell("question.evening", file=file, evening=evenings, question=asking)
    if rivals and (rules := question.versions[0].rules) != rivals[0].current.rules:
        text = joined(" ", [text, tell("question.other_rules", rules=rules, stored=rivals[0].current.rules)])
    ours, theirs = [row for each in question.versions for row in each.rows], [row for old in rivals for row in old.rows]
    if question.doubt == Doubt.PAGE:
        pairs = [pair for old in rivals for pair in stored.disputed(question.versions[0], old)]
        ours, theirs = [row for row, _ in pairs], [row for _, row in pairs]
    is_same_table = bool(rivals) and stored.compare.at_one_table(question.versions[0], rivals[0].current)
    is_same_table |= question.doubt == Doubt.PAGE  # so that a name that differs is shown
    return Asked(*heading, text, state, list(_differences(stored, ours, theirs, is_same_table)), bool(rivals))


def _differences(stored: StoredEvenings, new: list[Row], old: list[Row], is_same_table: bool) -> Iterator[Difference]:
    tell_stories = all(any(row.has_story for row in rows) for rows in (new, old))
    tell_stakes = len({row.stake for row in (*new, *old) if row.played}) > 1 and any(row.stake for row in new)

    def gist(row: Row) -> str:
        said = stored.compare.claim(row) if tell_stories else stored.compare.paid(row)
        return repr((said, tell_stakes and row.stake)) if is_same_table else ""

    def shown(row: Row) -> str:
        return f"{row} (× {row.stake.normalize():f})" if tell_stakes and row.stake else str(row)

    # The payments alone set the rows side by side, since the names may be what has changed.
    payments = ([payment_letter(row) if row.played else "" for row in rows] for rows in (old, new))
    for step in Levenshtein.opcodes(*payments):
        for pair in zip_longest(old[step.src_start : step.src_end], new[step.dest_start : step.dest_end]):
            if step.tag != "equal" or gist(pair[0]) != gist(pair[1]):
                sides = zip(("stored", "held"), pair, strict=True)
                yield from (Difference(side, row.line, shown(row)) for side, row in sides if row)
