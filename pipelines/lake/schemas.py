"""The columns of each kind of Parquet file in a batch."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

TEXT, NAME = pa.string(), pa.dictionary(pa.int8(), pa.string())
MOMENT = pa.timestamp("us", "UTC")
LOG_TEXTS = ("auction", "discards", "marriages", "kontras", "play")
PAIR_SUMS = (  # sums of one measure, over the deals that count for a bot, for its baseline, and for both
    *("deals", "total", "squares"),
    *("base_deals", "base_total", "base_squares"),
    *("shared_deals", "shared_total", "shared_base_total", "products"),
)


def _by_seat(name: str, kind: Any) -> dict[str, Any]:
    return {f"{name}_{seat}": kind for seat in range(3)}


PLAYED = {
    "contract": NAME,
    "trump": pa.int8(),
    "declarer": pa.int8(),
    "ending": pa.int8(),
    "made": pa.bool_(),
    "main_made": pa.bool_(),
    "made_parts": pa.int16(),
    "hand_game": pa.bool_(),
    "forced": pa.bool_(),
    "way_out": pa.bool_(),  # null unless a bot declared
    "bids": pa.int8(),
    "robberies": pa.int8(),
    "robbers": pa.int8(),
    "card_points": pa.int8(),
    "winners": pa.int32(),
    **_by_seat("score", pa.int32()),
    **_by_seat("dealt", pa.uint32()),
    **_by_seat("hand", pa.uint32()),
    **dict.fromkeys(LOG_TEXTS, TEXT),
    "bid_path": TEXT,  # the contracts bid, a character each
    "items": pa.list_(pa.int64()),  # see `columns.ITEM_FIELDS`
}
_DEAL = {
    "deal_id": pa.int64(),
    "run_id": TEXT,
    "rules": TEXT,
    "population": TEXT,
    "day": pa.date32(),
    "match_id": pa.int64(),
    **_by_seat("player", TEXT),
    "dealer": TEXT,
    **PLAYED,
}
_IN_EVENING = {  # null outside score sheets
    "evening": pa.int64(),
    "sheet_turn": pa.int64(),  # the row's position in the evening
    "stake": pa.decimal128(18, 4),
}
_LOGGED = {  # a deal that people played; also the columns of its copies, and of one that is held
    **_DEAL,
    "revision": pa.int64(),  # orders the versions of one deal
    "file": TEXT,
    "line": pa.int64(),
    "position": pa.int64(),
    "record_id": TEXT,
    "match": TEXT,
    "played_at": MOMENT,
    "written_at": TEXT,
    "has_zone": pa.bool_(),
    "status": TEXT,
    "evidence": TEXT,
    "message": TEXT,
    "written": pa.list_(pa.int64()),
    "occurrence": pa.int64(),  # tells apart equal deals of one file
    "message_hu": TEXT,
    "board": TEXT,
    **_IN_EVENING,
    "dealer_score": pa.int32(),  # at a table where the dealer pays
    "words": TEXT,  # a contract that we do not know, or a revoke
    **dict.fromkeys(("is_penalty", "is_inferred", "is_estimate"), pa.bool_()),
    "wording": TEXT,  # the message in translatable form; older files have its Hungarian in `message_hu` instead
}
_REJECT = {
    "reject_id": pa.int64(),
    "run_id": TEXT,
    "file": TEXT,
    "line": pa.int64(),
    "position": pa.int64(),
    "record_id": TEXT,
    "status": TEXT,
    "reason": TEXT,
    "at": pa.int32(),
    "message": TEXT,
    "raw": TEXT,
    "table_key": TEXT,  # its players and date, if they can be read
    "cards_key": TEXT,  # its cards, if they are a deal
    "message_hu": TEXT,
    "evening": pa.int64(),
    "wording": TEXT,
}
_RUN = {
    "run_id": TEXT,
    "kind": TEXT,
    "finished_at": MOMENT,
    "seconds": pa.float64(),
    "night": pa.date32(),
    "what": TEXT,
    "settings": TEXT,
    **dict.fromkeys(("read", "accepted", "duplicate", "rejected", "mismatched", "replaced"), pa.int64()),
    "notes": pa.list_(TEXT),
    "sha256": TEXT,
    "held": pa.int64(),
    "notes_hu": pa.list_(TEXT),
    "forgotten": pa.bool_(),
    "wordings": pa.list_(TEXT),  # the notes in translatable form
}
_REVIEWED = {"deal_id": pa.int64(), "revision": pa.int64(), "run_id": TEXT, "bot": TEXT}  # the run is the deal's import
_STUDY = {"run_id": TEXT, "rules": TEXT, "population": TEXT, "day": pa.date32()}
KNOWN = {  # what the deciding seat of a study knows; computed by `statistics/sql/columns/known.sql`
    **dict.fromkeys(("seat", "declarer", "defender"), pa.int8()),
    "contract": TEXT,
    "value": pa.int32(),
    "bids": pa.int8(),
    **dict.fromkeys(("had_talon", "doubled"), pa.bool_()),
    **dict.fromkeys(("trump", "hand"), TEXT),
    **dict.fromkeys(("trumps", "top_trumps"), pa.int8()),
    **dict.fromkeys(("seven", "trump_ace", "trump_ten", "forty"), pa.bool_()),
    **dict.fromkeys(("twenties", "longest_side", "marriages", "side_aces", "aces", "tens", "sevens"), pa.int8()),
    **dict.fromkeys(("hearts", "voids", "gaps", "holes", "trick"), pa.int8()),
    **dict.fromkeys(("lead_card", "lead"), TEXT),
}
_SERIES = dict.fromkeys(("study", "series", "rules", "population"), TEXT)
_CHOICE = {**_SERIES, "choice": TEXT, "place": pa.int8()}

SCHEMAS = {
    "simulated": pa.schema({**_DEAL, "night": pa.date32()}),
    "logged": pa.schema(_LOGGED),
    "copies": pa.schema(_LOGGED),  # duplicates, which count once the import that came first is forgotten
    "held": pa.schema({**_LOGGED, "match_key": TEXT, "question": pa.int64()}),  # deals that wait for an answer
    "rejects": pa.schema(_REJECT),
    # Log records that a later import has replaced or resolved. A reject's id serves as its revision.
    "superseded": pa.schema({"revision": pa.int64()}),
    "placings": pa.schema({"deal_id": pa.int64(), "match_id": pa.int64(), **_IN_EVENING}),  # logged deals in a sheet
    "aliases": pa.schema({"spelling": TEXT, "player": TEXT}),
    "reviews": pa.schema({**_REVIEWED, **_by_seat("luck", pa.float64())}),
    "decisions": pa.schema(
        {
            **_REVIEWED,
            **dict.fromkeys(("seat", "step", "move"), pa.int16()),
            **dict.fromkeys(("decision", "kind", "chosen", "best"), TEXT),
            **dict.fromkeys(("loss", "loss_low", "loss_high", "unbiased_loss"), pa.float64()),
            "is_mistake": pa.bool_(),
        }
    ),
    "runs": pa.schema(_RUN),
    "ladders": pa.schema(
        {
            "rules": TEXT,
            "code": pa.int8(),
            "contract": TEXT,
            "rank": pa.int16(),
            "value": pa.int32(),
            "hearts": pa.bool_(),
            "no_trump": pa.bool_(),
            "part": TEXT,
            "part_code": pa.int8(),
            "part_value": pa.int32(),
            "part_loss": pa.int32(),
            "doubled_loss": pa.int32(),
            "gives_way": pa.bool_(),  # whether a silent 100 replaces an undoubled parti; null in format 1
        }
    ),
    "forced": pa.schema(
        {
            **_STUDY,
            "hand_id": pa.int64(),
            "contract": TEXT,
            "trump": pa.int8(),
            "hand": pa.uint32(),
            "discard": pa.uint32(),
            "made": pa.bool_(),
            "main_made": pa.bool_(),
            "declarer_score": pa.int32(),
        }
    ),
    "trials": pa.schema(
        {
            **_CHOICE,
            "run_id": TEXT,
            "deal": pa.int64(),
            "step": pa.int16(),
            "cards": pa.uint32(),
            **dict.fromkeys(("seat", "bidder", "suit", "bids", "plays", "led"), pa.int8()),
            **{name: KNOWN[name] for name in ("contract", "value", "had_talon", "doubled")},
            **dict.fromkeys(("points", "gain"), pa.int32()),
            "played": TEXT,
            **dict.fromkeys(("made", "main_made"), pa.bool_()),
        }
    ),
    "study_sums": pa.schema(  # see `statistics/sql/studies/sums.sql`
        {
            **_CHOICE,
            **KNOWN,
            **dict.fromkeys(("deals", "situations", "n_squares"), pa.int64()),
            **{name + sum_: pa.float64() for name in ("points", "gain") for sum_ in ("", "_squares", "_by_n")},
            **dict.fromkeys(("stood", "stood_squares", "made", "main_made"), pa.int64()),
        }
    ),
    "study_runs": pa.schema(
        {
            **_SERIES,
            **dict.fromkeys(("run_id", "question", "definition"), TEXT),
            "night": pa.date32(),
            "situations": pa.int64(),
            "cursor": pa.int64(),  # where the next run resumes
        }
    ),
    "solved": pa.schema(
        {
            **_STUDY,
            "deal_id": pa.int64(),
            "contract": TEXT,
            "made": pa.bool_(),
            "open_made": pa.bool_(),
            "declarer_score": pa.int32(),
            "open_score": pa.int32(),
            "declarer_loss": pa.int32(),
            "defence_loss": pa.int32(),
        }
    ),
    "leaks": pa.schema(
        {
            "run_id": TEXT,
            "rules": TEXT,
            "bot": TEXT,
            "seed": pa.int64(),
            "number": pa.int64(),
            "step": pa.int8(),
            "decision": TEXT,
            "decisions": pa.int32(),
            "gain": pa.float64(),  # of the three seats together
        }
    ),
    "pair_sums": pa.schema(
        {
            **dict.fromkeys(("rules", "population", "baseline", "contract", "measure"), TEXT),
            "day": pa.date32(),
            **dict.fromkeys(PAIR_SUMS, pa.float64()),
        }
    ),
    "duels": pa.schema(
        {
            "run_id": TEXT,
            "rules": TEXT,
            "bot": TEXT,
            "opponents": TEXT,
            "seed": pa.int64(),
            "number": pa.int64(),
            **_by_seat("score", pa.int32()),
        }
    ),
}


def write_rows(stage: Path, kind: str, rows: Iterable[Mapping[str, Any]]) -> None:
    write_table(stage, kind, pa.Table.from_pylist(list(rows), SCHEMAS[kind]))


def write_table(stage: Path, kind: str, table: Any) -> None:
    schema = SCHEMAS[kind]
    pq.write_table(table.select(schema.names).cast(schema), stage / f"{kind}.parquet", compression="zstd")
