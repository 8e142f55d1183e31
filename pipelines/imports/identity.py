"""Stage the deals with cards that are in `incoming`: which are new, duplicates, corrections, or in doubt."""

import msgspec
import pyarrow as pa

from pipelines.imports.book import Book, days_around
from pipelines.imports.evenings import Answer, Doubt, Heading, Row
from pipelines.imports.runs import Run
from pipelines.imports.staging import ROWS_A_RUN, Staging
from pipelines.imports.twins import Written, twins
from pipelines.statistics.text import literal

_LINKS = pa.schema({"position": pa.int64(), "deal_id": pa.int64(), "replaces": pa.bool_()})
_UNLINKED = """
    SELECT population, match,\n{sheet_row}
    FROM (SELECT *, NULL::BIGINT AS deal_id, NULL AS raw FROM incoming) SEMI JOIN (
        FROM arrivals ANTI JOIN links USING (position) ANTI JOIN doubts USING (position) WHERE position = first_position
    ) USING (position)
    WHERE day::VARCHAR IN (SELECT unnest(?::VARCHAR[]))
    ORDER BY position
"""
_ANSWERED = """
    INSERT INTO links SELECT min(position), deal_id, true FROM doubts GROUP BY deal_id;
    DELETE FROM doubts WHERE position IN (SELECT position FROM links)
"""
# The held records that are in this file too, as they were or corrected, and whether they are just as they were.
_ASKED_BEFORE = """
    SELECT revision, any_value(version),
        bool_or(old.version_key = new.version_key AND new.position IN (SELECT position FROM doubts))
    FROM (SELECT revision, version,\n{identity} FROM {waiting} WHERE evidence = 'play') AS old
    JOIN arrivals AS new USING (cards_key)
    WHERE old.content_key = new.content_key OR old.slot_key = new.slot_key
    GROUP BY revision
"""
_SETTLED = """
    FROM incoming JOIN settled USING (position) JOIN (SELECT position, occurrence FROM arrivals) USING (position)
"""
_REPLACED = "SELECT deal_id FROM settled WHERE replaces"


def stage_deals(stage: Staging, book: Book, run: Run) -> None:
    """Leaves the table `settled`, with the id of each deal."""
    stage.run("known")
    stage.run("match_deals")
    run.is_answered = bool(run.answer and stage.ask("FROM doubts LIMIT 1"))
    if run.answer:
        stage.ask(_ANSWERED if run.answer == Answer.REPLACE else "DELETE FROM doubts")
    _link_to_sheets(stage, book)
    stage.ask("SET VARIABLE last_deal = ?::BIGINT", [stage.counters["deal"]])
    stage.run("settle")
    ((run.accepted, run.replaced, last),) = stage.ask(
        "SELECT count(*) FILTER (is_stored), count(*) FILTER (replaces), coalesce(max(deal_id), 0) FROM settled"
    )
    stage.counters["deal"] = max(stage.counters["deal"], last)
    _hold_doubts(stage, run)
    stage.add("logged", f"{_SETTLED} WHERE is_stored")
    if run.replaced:
        stage.add(
            "removed", f"SELECT shown AS batch, deal_id FROM known WHERE shown IS NOT NULL AND deal_id IN ({_REPLACED})"
        )
        book.touched.update(each for (each,) in stage.ask(f"{_REPLACED} AND deal_id IN (FROM {{sheet_deals}})"))
    if (not run.is_repeat or run.accepted) and run.duplicate:
        stage.add("copies", f"{_SETTLED} WHERE NOT is_stored")
    ((run.mismatched,),) = stage.ask(f"SELECT count(*) {_SETTLED} WHERE is_stored AND status <> 'ok'")


def _link_to_sheets(stage: Staging, book: Book) -> None:
    """A deal whose row of a sheet is stored takes that row's place."""
    days = stage.ask("SELECT DISTINCT day::VARCHAR FROM arrivals WHERE day IS NOT NULL AND has_players")
    evenings = book.on(*(each for (day,) in days for each in days_around(day)))
    on_sheets = [
        Written(version.heading.population, version.heading.name, row)
        for version in (evening.richest for evening in evenings)
        for row in version.rows
        if row.date and row.deal_id and row.deal_id not in book.with_cards
    ]
    if not on_sheets:
        return
    found = stage.ask(_UNLINKED, [sorted({each.row.date or "" for each in on_sheets})])
    pairs = list(twins((Written(population, match, Row(*row)) for population, match, *row in found), on_sheets))
    links = [{"position": deal.revision % ROWS_A_RUN, "deal_id": row.deal_id, "replaces": True} for deal, row in pairs]
    stage.sql.from_arrow(pa.Table.from_pylist(links, _LINKS)).insert_into("links")
    book.with_cards.update(row.deal_id for _, row in pairs if row.deal_id)


def _hold_doubts(stage: Staging, run: Run) -> None:
    ((run.held,),) = stage.ask("SELECT count(*) FROM doubts")
    asked = stage.ask(_ASKED_BEFORE)
    if run.is_repeat and run.held == len(asked) and all(is_same for _, _, is_same in asked):
        run.questions = sorted({version for _, version, _ in asked})
        return
    stage.add_rows("cleared", ({"reject_id": revision, "run_id": run.run_id} for revision, _, _ in asked))
    if run.held:
        run.questions = [run.base + 1]
        heading = literal(msgspec.json.encode(Heading(digest=run.digest, doubt=Doubt.CARDS)).decode())
        rows = "FROM incoming JOIN doubts USING (position)"
        stage.add("held", f"SELECT * REPLACE ({run.base + 1} AS version), {heading} AS heading {rows}")
