"""Sift out the records that are plainly written and right, a column at a time.

Each distinct value of a field is read once, by the function that reads it in a single record. A record that needs
more than that, or a message, is left to `judge`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain, count, islice
from operator import attrgetter
from threading import Lock
from typing import Any, NamedTuple

import msgspec
import numpy as np

from ulti_core.errors import UltiError
from ulti_core.game.ledger import NO_DISCARD, call_text, lengths_of, new_ledger, offsets_of, replay
from ulti_core.kernel.codes import DEFENCE, NONE
from ulti_core.kernel.jit import Array
from ulti_core.kernel.logs import CODE_ZERO, DealColumns, Head, Logs, Texts
from ulti_core.records import record as single
from ulti_core.records.columns import Column, GrowingColumn, distinct
from ulti_core.records.model import Body, Players, population_of
from ulti_core.records.record import Call, Cards, Record
from ulti_core.rules import RuleSet
from ulti_core.text.words import fold


def _as_number(text: str) -> int:
    return int.from_bytes(text.encode(), "little")


_NO_CALL = _as_number(call_text(DEFENCE, False, NONE) + NO_DISCARD)  # an outsider's pass
_MOST_CALLS, _DISCARD_SHIFT, _BID_SHIFT = 100_000, 16, 32
_PIECE = 250  # records, whose objects then stay in the processor's cache from their decoding to their end
_OF_HEADING = ("players", "match", "match_key", "board", "played_at", "origin")
_REPEATING = (*_OF_HEADING, "trump", "end", "marriages", "kontras", "scores")


class SoundDeals(NamedTuple):
    """Legal deals of one rule set, whose written scores are right."""

    rules: RuleSet
    places: Array  # among the records that were sifted
    ledger: DealColumns
    rows: Array  # in the ledger
    facts: dict[str, Column]  # `id`, and the fields of `Deal` that a record can have


def sift(records: Iterator[Record | None], rules_for: Callable[[Body], RuleSet]) -> Iterator[SoundDeals]:
    sieves: dict[object, _Sieve] = {}
    for start in count(0, _PIECE):
        if not (piece := list(islice(records, _PIECE))):
            break
        for key, places in _by_rules(piece).items():
            group: list[Any] = piece if len(places) == len(piece) else [piece[place] for place in places]
            with suppress(UltiError):
                sieve = sieves.get(key) or sieves.setdefault(key, _Sieve(rules_for(group[0])))
                sieve.add(start + np.array(places), group)
    return (deals for sieve in sieves.values() if len((deals := sieve.sound_deals()).places))


def _by_rules(records: list[Record | None]) -> dict[object, list[int]]:
    groups: dict[object, list[int]] = defaultdict(list)
    for place, record in enumerate(records):
        if record is not None and not record.talon and not isinstance(record.scores, dict):
            own = record.house_rules
            groups[record.rules if own is None else (record.rules, msgspec.json.encode(own))].append(place)
    return groups


def _owners(items: Array, offsets: Array) -> Array:
    return np.searchsorted(offsets, items, "right") - 1


class _Sieve:
    """Takes what it needs from each piece of one rule set's records, and then judges them all."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules, self._known_calls = rules, _known_calls(rules)
        if len(self._known_calls) > _MOST_CALLS:
            _known_calls.cache_clear()
        self._repeating = {name: GrowingColumn() for name in _REPEATING}
        self._lists: dict[str, list[Any]] = {name: [] for name in ("id", "dealt", "hands", "play")}
        self._pieces: list[tuple[Array, Array, Array]] = []  # their places, their numbers of calls, and the calls

    def add(self, places: Array, records: list[Record]) -> None:
        for name, column in (self._repeating | self._lists).items():
            column.extend(map(attrgetter(name), records))
        auctions = list(map(attrgetter("auction"), records))
        calls = np.fromiter(map(self._known_calls.__getitem__, chain.from_iterable(auctions)), "<i8")
        self._pieces.append((places, lengths_of(auctions), calls))

    def sound_deals(self) -> SoundDeals:
        places, call_counts, calls = map(np.concatenate, zip(*self._pieces, strict=True))
        self._is_plain = np.ones(len(places), bool)
        facts = {
            "id": Column(list(map(single.read_id, self._lists["id"])), np.arange(len(places))),
            "players": self._read(_players, "players", (), self._repeating["origin"].whole()),
            "written": self._read(_scores, "scores"),
            "match": self._read(single.read_match, "match"),
            "match_key": self._read(single.read_match_key, "match_key"),
            "board": self._read(single.read_board, "board"),
            "played_at": self._read(single.read_time, "played_at"),
            "population": self._read(population_of, "origin"),
        }
        has_scores, ledger = facts["written"].numbers(bool), new_ledger(self._rules, len(places))
        findings = replay(self._rules, self._logs(offsets_of(call_counts), calls, has_scores), ledger)
        written = facts["written"].numbers(lambda scores: (*(scores or ()), 0, 0, 0, 0)[:4])
        is_right = (written[:, :3] == findings["scores"]).all(axis=1) & (written[:, 3] == 0) | (has_scores == 0)
        is_legal = findings["fault"] == 0
        sound = np.flatnonzero(self._is_plain & is_legal & is_right)
        facts = {name: Column(values, codes[sound]) for name, (values, codes) in facts.items()}
        return SoundDeals(self._rules, places[sound], ledger, np.cumsum(is_legal)[sound] - 1, facts)

    def _read(self, read: Callable[..., Any], field: str, blank: object = None, other: Column | None = None) -> Column:
        """With `other`, `read` is also given the deal's value in that column."""
        column = self._repeating[field].whole()
        column, failed = column.beside(other).read(lambda two: read(*two), blank) if other else column.read(read, blank)
        self._is_plain[failed] = False
        return column

    def _logs(self, starts: Array, calls: Array, has_scores: Array) -> Logs:
        self._is_plain[_owners(np.flatnonzero(calls == _NO_CALL), starts)] = False
        texts = calls.view(np.uint16).reshape(-1, 4)
        auction, discards = (Texts(2 * starts, texts[:, half].copy().view(np.uint8)) for half in range(2))
        bids, heads = self._last_bids(starts, calls), np.zeros(len(has_scores), Head.dtype)
        heads["dealt"], heads["hands"] = self._hands("dealt"), self._hands("hands")
        self._is_plain &= heads["dealt"].any(axis=1) | heads["hands"].any(axis=1)
        heads["trump"] = self._read(single.read_trump, "trump", 0, bids).numbers()
        heads["ending"] = self._read(single.read_ending, "end", 0).numbers()
        heads["scores_written"] = has_scores
        play, failed = _cards(self._lists["play"])
        self._is_plain[failed] = False
        marriages = self._read(single.read_marriages, "marriages", "")
        kontras = self._read(single.read_kontras, "kontras", "", bids)
        return Logs(heads, auction, discards, marriages.texts(), kontras.texts(), play)

    def _last_bids(self, starts: Array, calls: Array) -> Column:
        bids, last = np.flatnonzero(calls >> _BID_SHIFT), np.full(len(starts) - 1, -1)
        np.maximum.at(last, _owners(bids, starts), bids)
        return Column(list(self._known_calls.bids), np.append(calls >> _BID_SHIFT, 0)[last])

    def _hands(self, name: str) -> Array:
        """Three masks a record, which are 0 where it lacks the field."""
        fields, masks = self._lists[name], np.zeros((len(self._is_plain), 3), np.int64)
        if not any(fields):
            return masks
        counts = lengths_of(fields := [each or () for each in fields])
        (offsets, cards), failed = _cards(list(chain.from_iterable(fields)))
        sums = np.append(0, np.cumsum(1 << cards.astype(np.int64) - CODE_ZERO))
        found = np.diff(sums[offsets])
        # A card that is listed twice carries over into another bit.
        broken = np.flatnonzero((np.bitwise_count(found) != np.diff(offsets)) | (found == 0))
        self._is_plain[_owners(np.append(failed, broken), offsets_of(counts))] = False
        self._is_plain &= (counts == 0) | (counts == 3)
        masks[counts == 3] = found[np.repeat(counts == 3, counts)].reshape(-1, 3)
        return masks


def _cards(fields: list[Cards | None]) -> tuple[Texts, Array]:
    """As the kernel's texts; and which of them are not in the canonical spelling."""
    texts: list[Any] = fields if set(map(type, fields)) == {str} else [single.one_text(each or "") for each in fields]
    lengths, whole = lengths_of(texts), " ".join(filter(None, texts))
    try:
        if whole[2::3].strip(" ") or (lengths[lengths > 0] % 3 != 2).any():
            raise ValueError(whole)
        data = np.frombuffer(bytearray(single.card_text(whole)), np.uint8)
        return Texts(offsets_of((lengths + 1) // 3), data), np.zeros(0, np.int64)
    except ValueError:
        column, failed = distinct(texts).read(lambda text: single.card_text(text).decode(), "")
        return column.texts(), failed


def _players(names: Players | None, origin: str | None) -> Players:
    """Seats are read without the names, so no name may look like a seat."""
    players = single.read_players(names, origin)
    if any(fold(name).isdigit() for name in players if name):
        raise ValueError(players)
    return players


def _scores(scores: tuple[int, ...] | None) -> tuple[int, ...] | None:
    return None if scores is None else single.read_scores(scores, ())


class _Calls(dict[Call, int]):
    """Each call met so far, as a number: its text and its discard's in the low bytes, and above them its bid."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules, self._lock, self._spoken = rules, Lock(), cache(self._read_spoken)
        self.bids: dict[str | None, int] = {None: 0}

    def __missing__(self, call: Call) -> int:
        try:
            number = self._spoken(call.seat, call.bid, call.passes, call.talon)
            number |= _as_number(single.read_discard(call.discard)) << _DISCARD_SHIFT
        except (UltiError, ValueError):
            number = _NO_CALL
        self[call] = number
        return number

    def _read_spoken(self, seat: int | str, words: str | None, passes: bool | None, talon: bool | None) -> int:
        if fold(words or "") == "passz":  # whose meaning depends on the discard, and on the calls before it
            raise ValueError(words)
        text, _, bid = single.read_auction([Call(seat, words, passes, None, talon)], self._rules, ())
        with self._lock:
            return _as_number(text) | self.bids.setdefault(bid, len(self.bids)) << _BID_SHIFT


_known_calls = lru_cache(maxsize=16)(_Calls)
