"""The Python side of `kernel.logs`: build the arrays that the kernel reads and writes, and read them back."""

from collections.abc import Iterator, Sequence, Sized
from itertools import chain, pairwise
from typing import NamedTuple

import msgspec
import numpy as np

from ulti_core.kernel.codes import NONE, PARTS, Part
from ulti_core.kernel.jit import Array
from ulti_core.kernel.logs import CODE_ZERO, TOOK_TALON, DealColumns, Head, Logs, Result, Texts
from ulti_core.kernel.payment import Item
from ulti_core.kernel.replay import Finding, replay_logs
from ulti_core.kernel.state import MAX_KONTRAS, Table
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES

Hands = tuple[int, int, int]
NO_HANDS = (0, 0, 0)
NO_DISCARD = 2 * chr(CODE_ZERO + NONE)


class Log(NamedTuple):
    """One deal in the kernel's encoding. Each text holds small numbers, one per character (see `to_text`)."""

    head: tuple[int, ...]  # the fields of `Head`, flattened
    auction: str
    discards: str
    marriages: str
    kontras: str
    play: str

    @property
    def dealt(self) -> tuple[int, ...]:
        return self.head[:3]

    @property
    def hands(self) -> tuple[int, ...]:
        return self.head[3:6]

    @property
    def trump(self) -> int:
        return self.head[6]

    @property
    def ending(self) -> int:
        return self.head[7]


class LoggedCall(NamedTuple):
    seat: int
    took_talon: bool
    contract: int  # NONE for a pass
    discard: tuple[int, ...]


class ScoredPart(msgspec.Struct, frozen=True):
    """One line of an itemised score."""

    part: str
    silent: bool
    side: str  # who attempted it: "declarer" or "defence"
    made: bool
    multiplier: int
    points: int  # what the declarer gains by it, from both defenders together

    def __str__(self) -> str:
        name = ("defenders' " if self.side == "defence" else "") + ("silent " if self.silent else "") + self.part
        stakes = f" ×{self.multiplier}" if self.multiplier > 1 else ""
        return f"{name}{stakes} {'made' if self.made else 'lost'} {self.points:+}"


def to_text(*numbers: int) -> str:
    return "".join([chr(CODE_ZERO + number) for number in numbers])


def from_text(text: str) -> list[int]:
    return [ord(character) - CODE_ZERO for character in text]


def pairs_in(text: str) -> list[tuple[int, int]]:
    numbers = from_text(text)
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def call_text(seat: int, took_talon: bool, contract: int) -> str:
    return to_text(seat + TOOK_TALON * took_talon, contract)


def calls_in(log: Log) -> list[LoggedCall]:
    return [
        LoggedCall(caller % TOOK_TALON, caller >= TOOK_TALON, contract, () if discard[0] == NONE else discard)
        for (caller, contract), discard in zip(pairs_in(log.auction), pairs_in(log.discards), strict=True)
    ]


def lengths_of(sequences: Sequence[Sized]) -> Array:
    return np.fromiter(map(len, sequences), np.int64, len(sequences))


def offsets_of(lengths: Array) -> Array:
    """Turn the lengths of consecutive pieces into offsets: where each starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def pack_texts(texts: Sequence[str]) -> Texts:
    return Texts(offsets_of(lengths_of(texts)), np.frombuffer(bytearray("".join(texts), "ascii"), np.uint8))


def pack_logs(logs: Sequence[Log]) -> Logs:
    heads, *texts = zip(*logs, strict=True)
    flat = np.fromiter(chain.from_iterable(heads), np.int64)
    return Logs(flat.view(Head.dtype), *map(pack_texts, texts))


def unpack_logs(logs: Logs) -> Iterator[Log]:
    def pieces(texts: Texts) -> list[str]:
        whole = bytes(texts.data[: texts.offsets[-1]]).decode()
        return [whole[start:end] for start, end in pairwise(texts.offsets.tolist())]

    heads = logs.heads.view(np.int64).reshape(len(logs.heads), -1).tolist()
    return map(Log, map(tuple, heads), *map(pieces, logs[1:]))


def log_at(logs: Logs, row: int) -> Log:
    head = tuple(logs.heads[row : row + 1].view(np.int64).tolist())
    return Log(head, *(bytes(each.data[each.offsets[row] : each.offsets[row + 1]]).decode() for each in logs[1:]))


def new_deal_columns(rules: RuleSet, rows: int) -> DealColumns:
    """Allocate columns for `rows` deals of the greatest possible length. Unused memory is never touched."""

    def texts(longest: int) -> Texts:
        return Texts(np.zeros(rows + 1, np.int32), np.empty(rows * longest, np.uint8))

    calls = 2 * (3 * len({contract.rank for contract in rules.ladder}) + 6)
    logs = Logs(np.empty(rows, Head.dtype), *map(texts, (calls, calls, 8, 2 * MAX_KONTRAS, 30)))
    return DealColumns(
        logs, np.zeros(rows, Result.dtype), np.zeros(rows + 1, np.int32), np.empty(rows * PARTS, Item.dtype)
    )


def replay(rules: RuleSet, logs: Logs, scored: DealColumns | None = None, table: Table | None = None) -> Array:
    """Replay logs and return a `Finding` for each. Legal ones are written to `scored`; `table` keeps the last deal."""
    findings = np.zeros(len(logs.heads), Finding.dtype)
    scored = new_deal_columns(rules, 0) if scored is None else scored
    replay_logs(rules.kernel, logs, findings, scored, Table.new() if table is None else table)
    return findings


def parts_at(scored: DealColumns, row: int) -> list[ScoredPart]:
    items = scored.items[scored.item_offsets[row] : scored.item_offsets[row + 1]]
    return [
        ScoredPart(PART_NAMES[Part(part)], silent, "defence" if by_defence else "declarer", made, multiplier, points)
        for part, silent, by_defence, made, multiplier, points in items.tolist()
    ]
