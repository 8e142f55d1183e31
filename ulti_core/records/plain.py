"""Sift out the records that are plainly written and right, a column at a time.

Each distinct value of a field is read once, by the function that reads it in a single record. A record that needs
more than that, or a message, is left to `judge`.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, count
from operator import attrgetter
from threading import Lock
from typing import Any, NamedTuple

import msgspec
import numpy as np

from ulti_core.errors import UltiError
from ulti_core.game.ledger import NO_DISCARD, call_text, new_ledger, offsets_of, replay
from ulti_core.kernel.codes import DEFENCE, NONE
from ulti_core.kernel.jit import Array
from ulti_core.kernel.logs import CODE_ZERO, Head, Ledger, Logs, Texts
from ulti_core.records import record as single
from ulti_core.records.model import Body, Players, population_of
from ulti_core.records.record import Call, Cards, Record
from ulti_core.rules import RuleSet
from ulti_core.text.words import fold

_NO_CALL = int.from_bytes((call_text(DEFENCE, False, NONE) + NO_DISCARD).encode(), "little")  # an outsider's pass
_MOST_CALLS = 100_000


class Column(NamedTuple):
    """Row n has `values[codes[n]]`."""

    values: list[Any]
    codes: Array

    def rows(self) -> Iterator[Any]:
        return map(self.values.__getitem__, self.codes.tolist())

    def numbers(self, of: Callable[[Any], Any] = int) -> Array:
        return np.array(list(map(of, self.values)), np.int64)[self.codes]


class SoundDeals(NamedTuple):
    """Legal deals of one rule set, whose written scores are right."""

    rules: RuleSet
    places: Array  # among the records that were sifted
    ledger: Ledger
    rows: Array  # in the ledger
    facts: dict[str, Column]  # `id`, and the fields of `Deal` that a record can have


class _NotPlain(Exception):
    pass


_FAILURES = UltiError, ValueError, _NotPlain


def sift(records: Sequence[Record | None], rules_for: Callable[[Body], RuleSet]) -> Iterator[SoundDeals]:
    groups: dict[object, list[int]] = defaultdict(list)
    for place, record in enumerate(records):
        if record is not None:
            own = record.house_rules
            groups[record.rules if own is None else (record.rules, msgspec.json.encode(own))].append(place)
    for places in groups.values():
        group: list[Any] = [records[place] for place in places]
        try:
            rules = rules_for(group[0])
        except UltiError:
            continue
        if len((deals := _Sieve(group, rules).sound_deals(np.array(places))).places):
            yield deals


def distinct(values: Iterable[Hashable]) -> Column:
    if isinstance(values, list) and values and values[0] is values[-1] is None and values.count(None) == len(values):
        return Column([None], np.zeros(len(values), np.int64))
    seen: dict[Hashable, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(seen.__getitem__, values), np.int64)
    return Column(list(seen), codes)


def _each_once(read: Callable[[Any], Any], values: Iterable[Hashable], blank: object) -> tuple[Column, Array]:
    """What they read as, with `blank` for those that cannot be read; and the rows that have those."""
    seen, codes = distinct(values)
    results, has_failed = [blank] * len(seen), np.zeros(len(seen), bool)
    for code, value in enumerate(seen):
        try:
            results[code] = read(value)
        except _FAILURES:
            has_failed[code] = True
    return Column(results, codes), np.flatnonzero(has_failed[codes])


def _lengths(sequences: Sequence[Any]) -> Array:
    return np.fromiter(map(len, sequences), np.int64, len(sequences))


def _texts(column: Column) -> Texts:
    data = np.frombuffer(bytearray("".join(column.rows()), "ascii"), np.uint8)
    return Texts(offsets_of(column.numbers(len)), data)


def _owners(items: Array, offsets: Array) -> Array:
    return np.searchsorted(offsets, items, "right") - 1


class _Sieve:
    def __init__(self, records: list[Record], rules: RuleSet) -> None:
        self._records, self._rules = records, rules
        self._is_plain = np.ones(len(records), bool)

    def sound_deals(self, places: Array) -> SoundDeals:
        facts = {
            "id": Column(list(map(single.read_id, self._field("id"))), np.arange(len(places))),
            "players": self._read(_players, self._field("players"), ()),
            "written": self._read(_scores, self._scores()),
            "match": self._read(single.read_match, self._field("match")),
            "match_key": self._read(single.read_match_key, self._field("match_key")),
            "board": self._read(single.read_board, self._field("board")),
            "played_at": self._read(single.read_time, self._field("played_at")),
            "population": self._read(population_of, self._field("origin")),
        }
        has_scores = facts["written"].numbers(bool)
        ledger = new_ledger(self._rules, len(places))
        findings = replay(self._rules, self._logs(has_scores), ledger)
        written = facts["written"].numbers(lambda scores: (*(scores or ()), 0, 0, 0, 0)[:4])
        is_right = (written[:, :3] == findings["scores"]).all(axis=1) & (written[:, 3] == 0) | (has_scores == 0)
        is_legal = findings["fault"] == 0
        sound = np.flatnonzero(self._is_plain & is_legal & is_right)
        facts = {name: Column(values, codes[sound]) for name, (values, codes) in facts.items()}
        return SoundDeals(self._rules, places[sound], ledger, np.cumsum(is_legal)[sound] - 1, facts)

    def _field(self, name: str) -> list[Any]:
        return list(map(attrgetter(name), self._records))

    def _read(self, read: Callable[[Any], Any], values: Iterable[Hashable], blank: object = None) -> Column:
        column, failed = _each_once(read, values, blank)
        self._is_plain[failed] = False
        return column

    def _scores(self) -> list[Any]:
        """Scores by name are not plain, and no more is a list of none."""
        scores = self._field("scores")
        return [() if isinstance(each, dict) else each for each in scores] if dict in map(type, scores) else scores

    def _logs(self, has_scores: Array) -> Logs:
        auction, discards, bids = self._auctions()
        heads = np.zeros(len(self._records), Head.dtype)
        heads["dealt"], heads["hands"] = self._hands("dealt"), self._hands("hands")
        self._is_plain &= heads["dealt"].any(axis=1) | heads["hands"].any(axis=1)
        self._is_plain &= ~np.fromiter(map(bool, self._field("talon")), bool)
        trumps, kontras = (zip(self._field(name), bids, strict=True) for name in ("trump", "kontras"))
        heads["trump"] = self._read(lambda pair: single.read_trump(*pair), trumps, 0).numbers()
        heads["ending"] = self._read(single.read_ending, self._field("end"), 0).numbers()
        heads["scores_written"] = has_scores
        play, failed = _cards(self._field("play"))
        self._is_plain[failed] = False
        marriages = self._read(single.read_marriages, self._field("marriages"), "")
        calls = self._read(lambda pair: single.read_kontras(*pair), kontras, "")
        return Logs(heads, auction, discards, _texts(marriages), _texts(calls), play)

    def _auctions(self) -> tuple[Texts, Texts, list[str | None]]:
        """The texts of the calls and of the discards, and the words of each last bid."""
        auctions, known = self._field("auction"), _known_calls(self._rules)
        starts = offsets_of(_lengths(auctions))
        calls = np.fromiter(map(known.__getitem__, chain.from_iterable(auctions)), "<i8", starts[-1])
        if len(known) > _MOST_CALLS:
            _known_calls.cache_clear()
        self._is_plain[_owners(np.flatnonzero(calls == _NO_CALL), starts)] = False
        texts = calls.view(np.uint16).reshape(-1, 4)
        auction, discards = (Texts(2 * starts, texts[:, half].copy().view(np.uint8)) for half in range(2))
        bids, last = np.flatnonzero(calls >> 32), np.full(len(auctions), -1)
        np.maximum.at(last, _owners(bids, starts), bids)
        return auction, discards, list(Column(list(known.bids), np.append(calls >> 32, 0)[last]).rows())

    def _hands(self, name: str) -> Array:
        """Three masks a record, which are 0 where it lacks the field."""
        fields, masks = self._field(name), np.zeros((len(self._records), 3), np.int64)
        if not any(fields):
            return masks
        counts = _lengths(fields := [each or () for each in fields])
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
    lengths, whole = _lengths(texts), " ".join(filter(None, texts))
    try:
        if whole[2::3].strip(" ") or (lengths[lengths > 0] % 3 != 2).any():
            raise ValueError(whole)
        data = np.frombuffer(bytearray(single.card_text(whole)), np.uint8)
        return Texts(offsets_of((lengths + 1) // 3), data), np.zeros(0, np.int64)
    except ValueError:
        column, failed = _each_once(lambda text: single.card_text(text).decode(), texts, "")
        return _texts(column), failed


def _players(names: Players | None) -> Players:
    """Seats are read without the names, so no name may look like a seat."""
    players = single.read_players(names)
    if any(fold(name).isdigit() for name in players if name):
        raise _NotPlain
    return players


def _scores(scores: tuple[int, ...] | None) -> tuple[int, ...] | None:
    return None if scores is None else single.read_scores(scores, ())


class _Calls(dict[Call, int]):
    """Each call met so far, as a number: its text and its discard's in the low bytes, and above them its bid."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules, self._lock = rules, Lock()
        self.bids: dict[str | None, int] = {None: 0}

    def __missing__(self, call: Call) -> int:
        try:
            if fold(call.bid or "") == "passz":  # whose meaning depends on the calls before it
                raise _NotPlain
            text, discard, bid = single.read_auction([call], self._rules, ())
        except _FAILURES:
            return _NO_CALL
        with self._lock:
            number = self.bids.setdefault(bid, len(self.bids))
        return self.setdefault(call, int.from_bytes((text + discard).encode(), "little") | number << 32)


_known_calls = lru_cache(maxsize=16)(_Calls)
