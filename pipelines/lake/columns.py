"""Convert between the kernel's arrays and Arrow columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from pipelines.lake.schemas import LOG_TEXTS, PLAYED
from ulti_core.game.logs import offsets_of, replay
from ulti_core.kernel.codes import NONE, Ending
from ulti_core.kernel.jit import Array
from ulti_core.kernel.logs import CODE_ZERO, DealColumns, Head, Logs, Result, Texts
from ulti_core.rules import RuleSet

SEATS = range(3)
SCORES = [f"score_{seat}" for seat in SEATS]
LOG_COLUMNS = ["trump", "ending", *LOG_TEXTS, *(f"{name}_{seat}" for name in ("dealt", "hand") for seat in SEATS)]
# A scored item is one number, which Parquet writes five times as fast as a struct. Its fields start at these bits.
ITEM_FIELDS = {"part": 0, "silent": 4, "by_defence": 5, "made": 6, "multiplier": 7, "points": 14}
_RESULT_COLUMNS = [name for name in Result.dtype.names or () if name not in ("scores", "contract", "way_out")]


def named(codes: Array, names: Sequence[str]) -> Any:
    """A column of names from their positions; NONE becomes null."""
    return pa.DictionaryArray.from_arrays(pa.array(codes, pa.int8(), mask=codes == NONE), pa.array(names, pa.string()))


def played_columns(rules: RuleSet, scored: DealColumns, rows: int) -> dict[str, Any]:
    """The `PLAYED` columns, as Arrow arrays, for the first `rows` deals of the kernel's output."""
    heads, results = scored.logs.heads[:rows], scored.results[:rows]
    numbers = {name: results[name] for name in _RESULT_COLUMNS} | {name: heads[name] for name in ("trump", "ending")}
    for seat in SEATS:
        numbers[f"score_{seat}"] = results["scores"][:, seat]
        numbers[f"dealt_{seat}"], numbers[f"hand_{seat}"] = heads["dealt"][:, seat], heads["hands"][:, seat]
    columns = {name: pa.array(values.astype(PLAYED[name].to_pandas_dtype())) for name, values in numbers.items()}
    columns["way_out"] = pa.array(results["way_out"] == 1, mask=results["way_out"] == NONE)
    columns["contract"] = named(results["contract"].copy(), [contract.name for contract in rules.ladder])
    columns |= {name: _text_column(getattr(scored.logs, name), rows) for name in LOG_TEXTS}
    contracts = scored.logs.auction.data[1 : scored.logs.auction.offsets[rows] : 2]
    bid_paths = Texts(offsets_of(results["bids"]), contracts.compress(contracts != CODE_ZERO + NONE))
    columns["bid_path"] = _text_column(bid_paths, rows)
    items = scored.items[: scored.item_offsets[rows]]
    packed = sum(items[name].astype(np.int64) << shift for name, shift in ITEM_FIELDS.items())
    columns["items"] = pa.ListArray.from_arrays(scored.item_offsets[: rows + 1], packed)
    return columns


def _text_column(texts: Texts, rows: int) -> Any:
    data = texts.data[: texts.offsets[rows]]
    return pa.StringArray.from_buffers(rows, pa.py_buffer(texts.offsets), pa.py_buffer(data))


def stored_logs(table: Any) -> Logs:
    """Convert an Arrow table of stored deals back into the kernel's `Logs`."""
    heads = np.zeros(table.num_rows, Head.dtype)
    for seat in SEATS:
        heads["dealt"][:, seat] = table[f"dealt_{seat}"].to_numpy()
        heads["hands"][:, seat] = table[f"hand_{seat}"].to_numpy()
    endings = table["ending"].to_numpy()
    heads["trump"], heads["scores_written"] = table["trump"].to_numpy(), 1
    heads["ending"] = np.where(endings <= Ending.REVOKE, endings, Ending.PLAYED)
    return Logs(heads, *(_texts(table[name]) for name in LOG_TEXTS))


def _texts(column: Any) -> Texts:
    texts = column.cast(pa.string()).combine_chunks()
    _, offsets, data = texts.buffers()
    offsets = np.frombuffer(offsets, np.int32)[texts.offset : texts.offset + len(texts) + 1]
    return Texts(offsets.copy(), np.frombuffer(data, np.uint8).copy())


def failed_replays(rules: RuleSet, table: Any) -> list[int]:
    """The ids of stored deals that are illegal, or that replay to other scores than those stored."""
    findings = replay(rules, stored_logs(table))
    wrong = findings["fault"] != 0
    for seat, name in enumerate(SCORES):
        wrong |= findings["scores"][:, seat] != table[name].to_numpy()
    return list(map(int, table["deal_id"].to_numpy()[wrong]))


def count_unbalanced(table: Any) -> int:
    """How many stored deals have scores that do not add up to zero. Only a ramsch may."""
    sums = sum(table[name].to_numpy() for name in SCORES)
    return int(np.count_nonzero(sums * (table["ending"].to_numpy() != Ending.RAMSCH)))
