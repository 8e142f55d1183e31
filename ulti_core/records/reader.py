"""Turn deal records into the kernel's logs, many at a time.

Each field is read as a column, in which each distinct value is read only once. A record that fails is rewritten in
the standard form and read again, and only then is it refused.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import chain
from operator import attrgetter
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from ulti_core.errors import UltiError, Unreadable
from ulti_core.game.logs import NO_DISCARD, call_text, lengths_of, offsets_of, unpack_logs
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.jit import Array
from ulti_core.kernel.logs import CODE_ZERO, Head, Logs, Texts
from ulti_core.records import fields
from ulti_core.records.columns import Column, GrowingColumn, Problems, distinct
from ulti_core.records.model import Deal, population_of
from ulti_core.records.record import Call, Record, one_text
from ulti_core.records.standard_form import in_standard_form
from ulti_core.rules import RuleSet

_REPEATING = (*fields.HEADING, "players", "origin", "trump", "end", "marriages", "kontras", "scores")
_MOST_CALLS, _BID_SHIFT, _UNREAD = 100_000, 32, -1
_BROKEN_HAND = 1  # no deal has a hand of one card, so the replay refuses it


class ReadRecords(NamedTuple):
    logs: Logs
    facts: dict[str, Column]  # fields of `Deal`
    problems: Problems  # the rows that these name hold nothing of use


def spell_out_all(records: Sequence[Record], rules: RuleSet) -> list[Deal | str]:
    """For each record, its deal, or the message that says why it cannot be read."""
    as_written = iter(_deals([each for each in records if may_be_standard(each)], rules))
    deals = [next(as_written) if may_be_standard(each) else "" for each in records]
    rewritten = {}
    for place, deal in enumerate(deals):
        if isinstance(deal, str):
            try:
                rewritten[place] = in_standard_form(records[place], rules)
            except UltiError as problem:
                deals[place] = problem.message
    for place, deal in zip(rewritten, _deals(list(rewritten.values()), rules), strict=True):
        deals[place] = deal
    return deals


def spell_out(record: Record, rules: RuleSet) -> Deal:
    """The deal of one record. Raises `Unreadable`."""
    (deal,) = spell_out_all([record], rules)
    if isinstance(deal, str):
        raise Unreadable(deal)
    return deal


def may_be_standard(record: Record) -> bool:
    """Whether `RecordColumns` can take it. That finds any other departure from the standard form by itself."""
    hands = record.dealt or record.hands
    if not hands or record.talon or isinstance(record.scores, dict):
        return False
    return not isinstance(hands[0], str) or hands[0][2:3] == " "  # a glance, which spares cards in words the attempt


def _deals(records: list[Record], rules: RuleSet) -> list[Deal | str]:
    if not records:
        return []
    logs, facts, problems = RecordColumns(rules).add(records).read()
    rows = zip(unpack_logs(logs), *(column.rows() for column in facts.values()), strict=True)
    return [
        problems[row] if row in problems else Deal(rules, log, **dict(zip(facts, values, strict=True)))
        for row, (log, *values) in enumerate(rows)
    ]


class RecordColumns:
    """Collects the fields of one rule set's records, so that the records need not be kept, and then reads them."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules, self._call_codes = rules, _call_codes(rules)
        if len(self._call_codes) > _MOST_CALLS:
            _call_codes.cache_clear()
        self._repeating = {name: GrowingColumn() for name in _REPEATING}
        self._cards: dict[str, list[Any]] = {name: [] for name in ("dealt", "hands", "play")}
        self._auctions: list[tuple[Array, Array]] = []  # their lengths, and their calls
        self._problems: Problems = {}

    def add(self, records: list[Record]) -> "RecordColumns":
        for name, column in (self._repeating | self._cards).items():
            column.extend(map(attrgetter(name), records))
        auctions = list(map(attrgetter("auction"), records))
        calls = np.fromiter(map(self._call_codes.__getitem__, chain.from_iterable(auctions)), "<i8")
        self._auctions.append((lengths_of(auctions), calls))
        return self

    def read(self) -> ReadRecords:
        origins = self._repeating["origin"].whole()
        facts = {"players": self._read("players", fields.read_players, (), origins)}
        logs = self._logs()
        facts["written"] = self._read("scores", fields.read_scores)
        facts["population"] = self._read("origin", population_of)
        for name, read in fields.HEADING.items():
            facts[name] = self._read(name, lambda value: None if value is None else read(value))  # noqa: B023
        logs.heads["scores_written"] = facts["written"].numbers(bool)
        return ReadRecords(logs, facts, self._problems)

    def _read(self, field: str, read: Callable[..., Any], blank: object = None, other: Column | None = None) -> Column:
        """Read a field, with `blank` where that fails. `read` also gets the record's value in `other`, if given."""
        column = self._repeating[field].whole()
        column, failed = column.beside(other).read(lambda two: read(*two), blank) if other else column.read(read, blank)
        self._problems = failed | self._problems  # a record's first problem is the one that is told
        return column

    def _refuse(self, items: Array, offsets: Array) -> None:
        """Mark the records that own these calls or hands as not in the standard form."""
        self._problems = dict.fromkeys(_owners(items, offsets).tolist(), "") | self._problems

    def _logs(self) -> Logs:
        lengths, calls = map(np.concatenate, zip(*self._auctions, strict=True))
        starts, heads = offsets_of(lengths), np.zeros(len(lengths), Head.dtype)
        self._refuse(unread := np.flatnonzero(calls == _UNREAD), starts)
        calls[unread] = _as_number(call_text(0, False, NONE) + NO_DISCARD)
        texts = calls.view(np.uint16).reshape(-1, 4)
        auction, discards = (Texts(2 * starts, texts[:, half].copy().view(np.uint8)) for half in range(2))
        bids = self._last_bids(starts, calls)
        heads["dealt"], heads["hands"] = self._hands("dealt"), self._hands("hands")
        heads["trump"] = self._read("trump", fields.read_trump, 0, bids).numbers()
        heads["ending"] = self._read("end", fields.read_ending, 0).numbers()
        play = self._card_texts(self._cards["play"], np.arange(len(lengths) + 1))
        marriages = self._read("marriages", fields.read_marriages, "")
        kontras = self._read("kontras", fields.read_kontras, "", bids)
        return Logs(heads, auction, discards, marriages.texts(), kontras.texts(), play)

    def _last_bids(self, starts: Array, calls: Array) -> Column:
        """The words of each record's last bid, or None."""
        bids, last = np.flatnonzero(calls >> _BID_SHIFT), np.full(len(starts) - 1, -1)
        np.maximum.at(last, _owners(bids, starts), bids)
        return Column(list(self._call_codes.bids), np.append(calls >> _BID_SHIFT, 0)[last])

    def _hands(self, name: str) -> Array:
        """Three masks a record, which are 0 where it lacks the field."""
        listed = self._cards[name]
        masks = np.zeros((len(listed), 3), np.int64)
        if not any(listed):
            return masks
        counts = lengths_of(listed := [each or () for each in listed])
        offsets, cards = self._card_texts(list(chain.from_iterable(listed)), offsets_of(counts))
        found = np.diff(np.append(0, np.cumsum(1 << cards.astype(np.int64) - CODE_ZERO))[offsets])
        # A card that is listed twice carries over into another bit.
        found[(np.bitwise_count(found) != np.diff(offsets)) | (found == 0)] = _BROKEN_HAND
        masks[counts > 0] = _BROKEN_HAND
        masks[counts == 3] = found[np.repeat(counts == 3, counts)].reshape(-1, 3)
        return masks

    def _card_texts(self, listed: list[Any], owners: Array) -> Texts:
        """The kernel's text for each list of cards. `owners` says where each record's lists start."""
        texts: list[str] = listed if set(map(type, listed)) == {str} else [one_text(each or "") for each in listed]
        lengths, whole = lengths_of(texts), " ".join(filter(None, texts))
        try:
            if whole[2::3].strip(" ") or (lengths[lengths > 0] % 3 != 2).any():
                raise ValueError(whole)
            return Texts(offsets_of((lengths + 1) // 3), np.frombuffer(bytearray(fields.card_text(whole)), np.uint8))
        except ValueError:
            column, failed = distinct(texts).read(lambda text: fields.card_text(text).decode(), "")
            self._refuse(np.array(list(failed)), owners)
            return column.texts()


def _owners(items: Array, offsets: Array) -> Array:
    return np.searchsorted(offsets, items, "right") - 1


def _as_number(text: str) -> int:
    return int.from_bytes(text.encode(), "little")


class _CallCodes(dict[Call, int]):
    """Each call met so far, as a number: its text, then its discard's text, then the place of its words in `bids`."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules, self._lock, self._spoken = rules, Lock(), cache(self._read_spoken)
        self.bids: dict[str | None, int] = {None: 0}

    def __missing__(self, call: Call) -> int:
        try:
            text, bid = self._spoken(replace(call, discard=None))
            self[call] = _as_number(text + fields.read_discard(call.discard)) | bid << _BID_SHIFT
        except (UltiError, ValueError):
            self[call] = _UNREAD
        return self[call]

    def _read_spoken(self, call: Call) -> tuple[str, int]:
        text, words = fields.read_call(call, self._rules), None if fields.is_pass(call) else call.bid
        with self._lock:
            return text, self.bids.setdefault(words, len(self.bids))


_call_codes = lru_cache(maxsize=16)(_CallCodes)
