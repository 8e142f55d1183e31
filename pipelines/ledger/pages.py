"""Write a page of the ledger as the Parquet files that the views read."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from pipelines.lake.inventory import IMPORT
from pipelines.lake.runs import run_row
from pipelines.lake.schemas import SCHEMAS, TEXT
from pipelines.ledger.file import NAMES_PAGE, Ledger
from pipelines.ledger.model import Evening, Import, PlayedRow, Row, Source
from ulti_core.text.languages import from_store

Shown = tuple[Evening, int, Row, Source]  # with the row's turn
_BY_SEAT = [*((f"player_{seat}", f"score_{seat}") for seat in range(3)), ("dealer", "dealer_score")]
_WITHOUT_CARDS = {  # what the engine stores where it knows no auction and no play
    **dict.fromkeys((f"{name}_{seat}" for name in ("dealt", "hand") for seat in range(3)), 0),
    **dict.fromkeys(("auction", "discards", "marriages", "play", "bid_path"), ""),
    **dict.fromkeys(("bids", "robberies", "robbers", "winners"), 0),
    "card_points": -1,
    "forced": False,
}


def write_page(ledger: Ledger, number: int, stage: Path) -> set[str]:
    """Write a page's Parquet files into `stage`. Returns the labels of the rule sets that it uses."""
    tables: dict[str, list[Any]] = defaultdict(list)
    rows: dict[str, list[Mapping[str, Any]]] = defaultdict(list)
    if number == NAMES_PAGE:
        players = (pair for names in ledger.names.where() for pair in names.players.items())
        rows["aliases"] = [{"spelling": name, "player": player} for name, player in players if name != player]
    of_page = "source IN (SELECT id FROM imports WHERE page = ?)"
    imports = ledger.imports.where("page = ?", number)
    waiting = dict.fromkeys((each.id for each in imports), 0)
    for question in ledger.questions.each(f"closed_by IS NULL AND {of_page}", number):
        waiting[question.source] += question.rows
    rows["runs"] = [_run(each, waiting[each.id]) for each in imports]
    for records in ledger.records.each(of_page, number):
        rows[records.kind] += records.rows
    for superseded in ledger.superseded.each(of_page, number):
        tables["superseded"].append(pa.table([superseded.revisions], SCHEMAS["superseded"]))
    deals: list[Shown] = []
    for evening in ledger.evenings.each("page = ?", number):
        places: dict[int, tuple[int, Decimal | None]] = {}  # the turn and stake of each hidden row
        hidden = evening.hidden
        for turn, (row, source) in enumerate(evening.shown(), evening.first_turn + 1):
            if not row.played:
                rows["rejects"].append(_reject(evening, row, source))
            elif row.id in hidden:
                places[row.id] = turn, row.stake
            else:
                deals.append((evening, turn, row, source))
        linked = {deal: row for row, deal in evening.cards.items() if row in places}
        for deal, after in (evening.beside | linked).items() if evening.is_in_force else ():
            first = evening.first_turn, next((stake for _, stake in places.values()), None)
            rows["placings"].append(_placing(evening, deal, *places.get(after, first)))
    tables["logged"] += [_table("logged", _deal_columns(deals), len(deals))] if deals else []
    for kind, each in rows.items():
        tables[kind] += [table_of(kind, each)] if each else []
    for kind, pieces in tables.items():
        if pieces:
            pq.write_table(pa.concat_tables(pieces), stage / f"{kind}.parquet", store_schema=False)
    return {each.settings.rules for each in imports} | {
        label for piece in tables["logged"] for label in piece["rules"].unique().to_pylist()
    }


def table_of(kind: str, rows: Sequence[Mapping[str, Any]]) -> Any:
    """An Arrow table of one kind of file, from rows whose dates and decimals may be text from JSON."""
    return _table(kind, {name: [row.get(name) for row in rows] for name in set().union(*rows)}, len(rows))


def _table(kind: str, columns: Mapping[str, Any], rows: int) -> Any:
    def column(values: Any, wanted: Any) -> Any:
        wanted = TEXT if pa.types.is_dictionary(wanted) else wanted
        if not isinstance(values, list):
            return pa.repeat(pa.scalar(values, wanted), rows)
        is_text_in_json = pa.types.is_temporal(wanted) or pa.types.is_decimal(wanted)
        return pa.array(values).cast(wanted) if is_text_in_json else pa.array(values, wanted)

    return pa.table({each.name: column(columns.get(each.name), each.type) for each in SCHEMAS[kind]})


def _run(source: Import, held: int) -> dict[str, Any]:
    counts = {name: source.counts.get(name, 0) for name in ("accepted", "rejected", "mismatched", "replaced")}
    held = source.counts.get("held", 0) if source.is_forgotten else held
    duplicate = max(0, source.counts.get("read", 0) - held)
    for name in "rejected", "accepted":  # a record that is held now may have been either when it was first read
        counts[name] = min(counts[name], duplicate)
        duplicate -= counts[name]
    row = run_row(
        *(source.run_id, IMPORT, source.started, source.file, msgspec.structs.asdict(source.settings)),
        notes=None if source.is_forgotten else [from_store(*note) for note in source.notes],
        **{"sha256": source.digest, "duplicate": duplicate, "held": held, **counts},  # type: ignore[arg-type]
    )
    seconds = source.finished_at.timestamp() - source.started
    return row | {"finished_at": source.finished_at, "seconds": seconds, "forgotten": source.is_forgotten}


def _reject(evening: Evening, row: Row, source: Source) -> dict[str, Any]:
    return {
        "reject_id": -(source.id * 10**7 + (row.line or 0)),  # negative, so that it cannot clash with a log's
        "run_id": f"{IMPORT}-{source.id}",
        "file": source.file or evening.file,
        "record_id": row.number,
        "evening": evening.sitting,
        **dict(zip(("message", "wording"), row.message or (), strict=False)),
        **{name: getattr(row, name) for name in ("line", "status", "reason", "raw")},
    }


def _placing(evening: Evening, deal: int, turn: int, stake: Decimal | None) -> dict[str, Any]:
    place = {"match_id": evening.match_id, "evening": evening.sitting, "sheet_turn": turn, "stake": stake}
    return {"deal_id": deal, **place}


def _deal_columns(deals: list[Shown]) -> dict[str, Any]:
    evenings, turns, rows, sources = map(list, zip(*deals, strict=True))
    versions, played = [each.versions[-1] for each in evenings], [row.played for row in rows]

    def of(documents: list[Any], *names: str, **renamed: str) -> Iterator[tuple[str, list[Any]]]:
        for column, name in (*zip(names, names, strict=True), *renamed.items()):
            yield column, list(map(attrgetter(name), documents))

    columns: dict[str, Any] = _WITHOUT_CARDS | dict(
        [
            *of(evenings, "match_id", evening="sitting"),
            *of(versions, "rules", "population", "day", "match"),
            *of(played, *PlayedRow.__struct_fields__),
            *of(rows, "line", "status", "written", "stake", "words", "is_penalty", "is_inferred", "is_estimate"),
            *of(rows, deal_id="id", record_id="number", written_at="played_at"),
        ]
    )
    for seat, (player, score) in enumerate(_BY_SEAT):
        columns[player] = [row.players[seat] if len(row.players) > seat else None for row in rows]
        columns[score] = [row.scores[seat] if len(row.scores) > seat else None for row in rows]
    return columns | {
        "run_id": [f"{IMPORT}-{source.id}" for source in sources],
        "file": [source.file or evening.file for evening, source in zip(evenings, sources, strict=True)],
        "sheet_turn": turns,
        "played_at": [
            row.played_at and _moment(row.played_at, each.zone) for row, each in zip(rows, versions, strict=True)
        ],
        "evidence": ["outcome" if each.contract else "points" for each in played],
        "message": [row.message and row.message[0] for row in rows],
        "wording": [row.message and row.message[1] for row in rows],
        "board": [row.cells.get("board") for row in rows],
    }


@lru_cache(maxsize=4096)
def _moment(text: str, zone: str | None) -> datetime:
    moment = datetime.fromisoformat(text)
    return (moment.replace(tzinfo=ZoneInfo(zone)) if zone and not moment.tzinfo else moment).astimezone(UTC)
