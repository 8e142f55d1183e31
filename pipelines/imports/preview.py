"""How a sheet was read, and the standings that result, before anything is stored."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from pipelines.imports.evenings import Heading
from ulti_core.records.model import Evening, Verdict
from ulti_core.records.sheets import Reading
from ulti_core.text.languages import Message


@dataclass
class Tally:
    readings: list[Reading] = field(default_factory=list)
    totals: dict[Evening, Counter[str]] = field(default_factory=dict)  # in points, by the rules
    deals: Counter[Evening] = field(default_factory=Counter)

    def add(self, verdicts: Iterable[Verdict]) -> None:
        for verdict in verdicts:
            if (evening := verdict.entry.evening) and verdict.deal and verdict.seat_scores:
                totals = self.totals.setdefault(evening, Counter(dict.fromkeys(evening.players, 0)))
                totals.update(dict(zip(filter(None, verdict.deal.players), verdict.seat_scores, strict=False)))
                self.deals[evening] += 1

    def overall(self) -> Counter[str]:
        totals = Counter[str]()
        for each in self.totals.values():
            totals.update(each)
        return totals


def label_of(evening: Evening) -> Message:
    return Heading(evening.players, evening.day, evening.name).label
