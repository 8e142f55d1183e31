"""Write stored deals as records in JSON Lines, a column at a time.

Each distinct value of a column is spelled once, by the functions of `game/writing.py`, and Arrow joins the pieces.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipelines.lake.columns import LOG_COLUMNS, SCORES, SEATS, stored_logs
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.lake.schemas import SCHEMAS
from ulti_core.game import writing
from ulti_core.game.cards import CARDS, SUITS, spell
from ulti_core.game.logs import NO_DISCARD, Log, LoggedCall, calls_in, to_text
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.jit import Array
from ulti_core.kernel.logs import CODE_ZERO, Logs, Texts
from ulti_core.records.fields import HEADING
from ulti_core.records.model import origin_of

_PLAYERS = [f"player_{seat}" for seat in SEATS]
_HEADING = {name: name for name in HEADING} | {"match_key": "match_id", "played_at": "written_at"}  # field: column
RECORD_COLUMNS = ["deal_id", "population", *_HEADING.values(), *_PLAYERS, "dealer", "rules", *LOG_COLUMNS, *SCORES]
_SPACED_CARDS = np.array([f"{card} " for card in CARDS], "S3")


def json_line(row: Mapping[str, Any], rule_sets: StoredRuleSets) -> bytes:
    """One stored deal as a line of JSON."""
    schema = pa.schema([SCHEMAS["logged"].field(name) for name in RECORD_COLUMNS])
    return bytes(json_lines(pa.RecordBatch.from_pylist([row], schema), rule_sets))


def json_lines(deals: Any, rule_sets: StoredRuleSets) -> Any:
    """A buffer with a line for each row of a batch that has the `RECORD_COLUMNS`."""
    logs = stored_logs(pa.Table.from_batches([deals]))
    lines = _joined(
        *('{"id":"', _digits(deals["deal_id"]), '"'),
        *_heading(deals),
        _as_members(deals["rules"], lambda label: writing.rules_fields(rule_sets[label])),
        *_hands(logs.heads),
        *(',"auction":[', _auction(logs, deals["rules"], rule_sets), "]"),
        *(_as_members(deals[name], fields) for name, fields in writing.FIELDS.items()),
        *(',"play":"', _play(logs.play), '"'),
        *(',"scores":[', _joined(*(_digits(deals[name]) for name in SCORES), between=",")),
        pc.if_else(deals["dealer"].is_valid(), ",0]}\n", "]}\n"),
    )
    return lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()]


def _heading(deals: Any) -> list[Any]:
    def unless_blank(key: str, column: Any) -> Any:
        return _as_members(column, lambda text: {key: text} if text else {})

    match, match_id = deals["match"], _digits(deals["match_id"])
    heading = {"origin": _each(deals["population"], origin_of)} | {key: deals[name] for key, name in _HEADING.items()}
    heading |= {"match": pc.coalesce(match, match_id), "match_key": _where(match, match_id)}
    names = [deals[name] for name in (*_PLAYERS, "dealer")]
    *seated, dealer = (_each(column, _json) for column in names)
    players = _joined(',"players":[', _joined(*seated, between=","), _where(names[-1], _joined(",", dealer)), "]")
    return [*map(unless_blank, heading, heading.values()), _where(pc.coalesce(*names), players)]


def _hands(heads: Array) -> list[Any]:
    is_dealt = heads["dealt"][:, 0] != 0
    masks = np.where(is_dealt[:, None], heads["dealt"], heads["hands"]).astype("<u4", order="C")
    suits = masks.view(np.uint8).reshape(-1, len(SUITS)) + 256 * np.arange(len(SUITS))
    spaced = _run_together(_holdings().take(suits.ravel()), np.arange(0, suits.size + 1, len(SUITS)))
    by_deal = pa.ListArray.from_arrays(np.arange(0, masks.size + 1, len(SEATS)), pc.ascii_rtrim(spaced, " "))
    return [pc.if_else(is_dealt, ',"dealt":["', ',"hands":["'), pc.binary_join(by_deal, '","'), '"]']


@cache
def _holdings() -> Any:
    """The text of every possible holding in each suit, indexed by 256 * suit + ranks, with a space after it."""
    masks = (ranks << 8 * suit for suit in range(len(SUITS)) for ranks in range(256))
    return pa.array([f"{spell(mask)} " if mask else "" for mask in masks])


def _auction(logs: Logs, labels: Any, rule_sets: StoredRuleSets) -> Any:
    rules, starts = labels.dictionary_encode(), logs.auction.offsets // 2
    calls, discards = (texts.data[: 2 * starts[-1]].view("<u2") for texts in (logs.auction, logs.discards))

    def characters(pair: int) -> str:
        return pair.to_bytes(2, "little").decode()

    def opening(key: int) -> str:
        place, pair = divmod(key, 1 << 16)
        its_rules = rule_sets[rules.dictionary[place].as_py()]
        return _json(writing.call_fields(its_rules, _call(characters(pair), NO_DISCARD))).removesuffix("}")

    def closing(pair: int) -> str:
        return _members(writing.discard_field(_call(to_text(0, NONE), characters(pair)).discard)) + "},"

    keys = np.repeat(rules.indices.to_numpy().astype(np.int64), np.diff(starts)) << 16 | calls
    spelled = _joined(_each(pa.array(keys), opening), _each(pa.array(discards), closing))
    return pc.ascii_rtrim(_run_together(spelled, starts), ",")


@cache
def _call(text: str, discard: str) -> LoggedCall:
    return calls_in(Log((), text, discard, "", "", ""))[0]


def _play(play: Texts) -> Any:
    names = _SPACED_CARDS.take(play.data[: play.offsets[-1]] - CODE_ZERO)
    return pc.ascii_rtrim(_strings(play.offsets * names.itemsize, pa.py_buffer(names)), " ")


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _members(fields: Mapping[str, Any]) -> str:
    """Fields as JSON members with a leading comma, to be appended inside an object."""
    return f",{_json(fields)[1:-1]}" if fields else ""


def _as_members(column: Any, fields: Callable[[Any], Mapping[str, Any]]) -> Any:
    return _each(column, lambda value: _members(fields(value)))


def _each(column: Any, spelled: Callable[[Any], str | None]) -> Any:
    coded = column.dictionary_encode(null_encoding="encode")
    return pa.array(map(spelled, coded.dictionary.to_pylist()), pa.string()).take(coded.indices)


def _digits(numbers: Any) -> Any:
    return numbers.cast(pa.string())


def _where(present: Any, texts: Any) -> Any:
    return pc.if_else(present.is_valid(), texts, "")


def _joined(*pieces: Any, between: str = "") -> Any:
    return pc.binary_join_element_wise(*pieces, between)


def _run_together(texts: Any, starts: Array) -> Any:
    """Concatenate the strings from each start to the next. They are contiguous already, so nothing is copied."""
    _, offsets, data = texts.buffers()
    return _strings(np.frombuffer(offsets, np.int32, len(texts) + 1)[starts], data)


def _strings(offsets: Array, data: Any) -> Any:
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), data)
