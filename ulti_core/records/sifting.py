"""Find the records of a large log that are legal and rightly scored, and so need no verdict of their own."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count, islice
from typing import Any, NamedTuple

import msgspec
import numpy as np

from ulti_core.errors import UltiError
from ulti_core.game.logs import new_deal_columns, replay
from ulti_core.kernel.jit import Array
from ulti_core.kernel.logs import DealColumns
from ulti_core.records.columns import Column
from ulti_core.records.model import Body
from ulti_core.records.reader import RecordColumns, may_be_standard
from ulti_core.records.record import Record
from ulti_core.rules import RuleSet

_PIECE = 250  # records, whose objects then stay in the processor's cache from their decoding to their end


class SoundDeals(NamedTuple):
    """Legal deals of one rule set, whose written scores are right."""

    rules: RuleSet
    places: Array  # among the records that were sifted
    scored: DealColumns
    rows: Array  # in `scored`
    facts: dict[str, Column]  # `id`, and the fields of `Deal` that a record can have


def sift(records: Iterator[Record | None], rules_for: Callable[[Body], RuleSet]) -> Iterator[SoundDeals]:
    groups: dict[object, tuple[RecordColumns, list[int], list[str | None]]] = {}
    for start in count(0, _PIECE):
        piece: list[Any] = list(islice(records, _PIECE))
        if not piece:
            break
        for key, places in _by_rules(piece).items():
            group = piece if len(places) == len(piece) else [piece[place] for place in places]
            with suppress(UltiError):
                columns, all_places, ids = groups.get(key) or (RecordColumns(rules_for(group[0])), [], [])
                groups[key] = columns.add(group), all_places, ids
                all_places += [start + place for place in places]
                ids += map(Record.label, group)
    return (deals for group in groups.values() if len((deals := _sound_deals(*group)).places))


def _by_rules(records: list[Record | None]) -> dict[object, list[int]]:
    groups: dict[object, list[int]] = defaultdict(list)
    for place, record in enumerate(records):
        if record is not None and may_be_standard(record):
            own = record.house_rules
            groups[record.rules if own is None else (record.rules, msgspec.json.encode(own))].append(place)
    return groups


def _sound_deals(columns: RecordColumns, places: list[int], ids: list[str | None]) -> SoundDeals:
    (logs, facts, problems), scored = columns.read(), new_deal_columns(columns.rules, len(places))
    findings = replay(columns.rules, logs, scored)
    written = facts["written"].numbers(lambda scores: (*(scores or ()), 0, 0, 0, 0)[:4])
    is_right = (written[:, :3] == findings["scores"]).all(axis=1) & (written[:, 3] == 0)
    is_legal = findings["fault"] == 0
    is_sound = is_legal & (is_right | (logs.heads["scores_written"] == 0))
    is_sound[list(problems)] = False
    sound = np.flatnonzero(is_sound)
    facts["id"] = Column(ids, np.arange(len(ids)))
    facts = {name: Column(values, codes[sound]) for name, (values, codes) in facts.items()}
    return SoundDeals(columns.rules, np.array(places)[sound], scored, np.cumsum(is_legal)[sound] - 1, facts)
