"""Stage the evenings of a score sheet, whose rows are in `incoming` and `refused`."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from pipelines.imports.book import Book
from pipelines.imports.decisions import Decider, Decision, Effect
from pipelines.imports.evenings import Heading, Row, Version
from pipelines.imports.filing import Filed, Filer, changes_nothing, settles
from pipelines.imports.resemblance import says_the_same
from pipelines.imports.runs import Run
from pipelines.imports.staging import ROWS_A_RUN, Staging
from pipelines.statistics.words import tell

_OF_VERSIONS = pa.schema(
    dict.fromkeys(("evening", "version", "match_id", "stake", "divisor"), pa.int64())
    | dict.fromkeys(("heading", "began"), pa.string())
)
_ARRIVALS = """
    SELECT version,\n{sheet_row}
    FROM (SELECT *, NULL::BIGINT AS deal_id FROM incoming UNION ALL BY NAME FROM refused WHERE version IS NOT NULL)
    ORDER BY position
"""
_DEALS = """
    SELECT incoming.* EXCLUDE (version) REPLACE (
            coalesce(began::DATE, day) AS day,
            CASE WHEN divisor = 1 THEN written ELSE [each // divisor FOR each IN written] END AS written,
            score_0 // divisor AS score_0, score_1 // divisor AS score_1, score_2 // divisor AS score_2
        ),
        places.* EXCLUDE (position)
    FROM incoming JOIN places USING (position)
"""
_REJECTS = """
    SELECT refused.*, evening, version, heading, sheet_turn
    FROM (SELECT * EXCLUDE (evening, version, heading, sheet_turn) FROM refused) AS refused JOIN places USING (position)
"""
_MOST_NAMED = 5


def arrivals(stage: Staging, run: Run, headings: Mapping[int, Heading]) -> list[Version]:
    versions = {number: Version(run.base + number, run.file, heading, []) for number, heading in headings.items()}
    for row in stage.ask(_ARRIVALS):
        versions[row[0]].rows.append(Row._make(row[1:]))
    return list(versions.values())


def stage_evenings(stage: Staging, book: Book, run: Run, versions: Sequence[Version]) -> set[int]:
    """Gives the ids of the file's deals that count."""
    decider = Decider(book, run.file, run.answer)
    decisions = decider.decide(versions)
    missing = decider.missing(decisions)
    for evening in missing[:_MOST_NAMED]:
        run.note(tell("note.missing", evening=evening.current.heading.label))
    if missing[_MOST_NAMED:]:
        run.note(tell("note.more_missing", count=len(missing[_MOST_NAMED:])))
    for decision in [each for each in decisions if _was_left_out(each, book)]:
        decisions.remove(decision)
        run.note(tell("note.left_out", evening=decision.new.heading.label))
    if not run.is_repeat or not all(changes_nothing(decision, book) for decision in decisions):
        return stage_decisions(stage, book, run, decisions)
    for decision in decisions:
        if decision.effect == Effect.HELD:
            run.held += len(decision.new.rows)
            run.questions += [number for number, held in book.questions.items() if settles(decision.new, held)]
        else:
            run.rejected += decision.new.payments.count("")
    return set()


def _was_left_out(decision: Decision, book: Book) -> bool:
    """A season's file brings the same evening every week, and the user is asked once."""
    new = decision.new
    if decision.effect != Effect.HELD or not decision.stored:
        return False
    rivals = tuple(old.id for old in decision.stored)
    earlier = (old for old in book.left_out if (old.file, old.heading.day) == (new.file, new.heading.day))
    return any(old.heading.rivals == rivals and says_the_same(new, old) for old in earlier)


def stage_decisions(stage: Staging, book: Book, run: Run, decisions: Sequence[Decision]) -> set[int]:
    filed = Filer(stage, book).file(decisions)
    _write(stage, run, filed)
    run.accepted, run.replaced, run.held = len(filed.accepted), filed.counts["replaced"], filed.counts["held"]
    run.rejected += filed.counts["rejected"]
    wrong = {position for (position,) in stage.ask("SELECT position FROM incoming WHERE status <> 'ok'")}
    run.mismatched = len(wrong.intersection(filed.accepted))
    run.questions = [decision.new.number for decision in decisions if decision.effect == Effect.HELD]
    run.staked_matches, run.is_answered = filed.staked_matches, any(decision.is_answered for decision in decisions)
    for note in filed.notes:
        run.note(note)
    return {deal_id for version, evening in filed.placed if evening for deal_id in version.deal_ids}


def _places(placed: Sequence[tuple[Version, int | None]]) -> Any:
    """For each row of the file, its deal and its evening."""
    of_versions = [
        {
            "evening": evening,
            "version": version.number,
            "heading": msgspec.json.encode(version.heading).decode(),
            "match_id": version.heading.match_id,
            "stake": version.heading.stake,
            "began": version.heading.day,
            "divisor": version.divisor,
        }
        for version, evening in placed
    ]
    sizes = np.array([len(version.rows) for version, _ in placed], np.int64)
    places = pa.Table.from_pylist(of_versions, _OF_VERSIONS).take(np.repeat(np.arange(len(sizes)), sizes))
    of_rows = {
        "position": [row.revision % ROWS_A_RUN for version, _ in placed for row in version.rows],
        "deal_id": [row.deal_id for version, _ in placed for row in version.rows],
        "sheet_turn": [turn for size in sizes.tolist() for turn in range(1, size + 1)],
    }
    for name, values in of_rows.items():
        places = places.append_column(name, pa.array(values, pa.int64()))
    return places


def _write(stage: Staging, run: Run, filed: Filed) -> None:
    stage.sql.register("places", _places(filed.placed))
    stage.add("copies", f"{_DEALS} WHERE evening IS NOT NULL")
    if filed.counts["rejected"]:
        stage.add("rejects", f"{_REJECTS} WHERE evening IS NOT NULL")
    if filed.counts["held"]:
        stage.add("held", f"FROM ({_DEALS} UNION ALL BY NAME {_REJECTS}) WHERE evening IS NULL")
    ousted = ({"reject_id": revision, "run_id": run.run_id, "version": by} for revision, by in filed.ousted)
    stage.add_rows("cleared", ousted)
