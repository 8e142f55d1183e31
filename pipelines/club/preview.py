"""How a sheet was read, and the standings that result, before anything is stored."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from pipelines.ledger.model import evening_label
from ulti_core.records.model import SheetEvening, Verdict
from ulti_core.records.sheets import Reading, SheetQuestion, SheetRow
from ulti_core.text.languages import Message


@dataclass
class SheetPreview:
    readings: list[Reading] = field(default_factory=list)
    questions: list[SheetQuestion] = field(default_factory=list)
    totals: dict[SheetEvening, Counter[str]] = field(default_factory=dict)  # in points, as the league would count them
    deals: Counter[SheetEvening] = field(default_factory=Counter)
    stakes: dict[SheetEvening, list[Decimal]] = field(default_factory=dict)  # in the order in which they came

    def add(self, verdicts: Iterable[Verdict]) -> None:
        for verdict in verdicts:
            row, evening = verdict.entry.body, verdict.entry.evening
            self.questions += [verdict.entry.question] if verdict.entry.question else []
            if evening and verdict.deal and verdict.seat_scores and isinstance(row, SheetRow):
                totals = self.totals.setdefault(evening, Counter(dict.fromkeys(evening.players, 0)))
                totals.update(dict(zip(filter(None, verdict.deal.players), verdict.seat_scores, strict=False)))
                self.deals[evening] += not row.is_penalty
                if row.stake and row.stake not in self.stakes.setdefault(evening, []):
                    self.stakes[evening].append(row.stake)

    def overall(self) -> Counter[str]:
        totals = Counter[str]()
        for each in self.totals.values():
            totals.update(each)
        return totals


def label_of(evening: SheetEvening) -> Message:
    return evening_label(evening.players, evening.day, evening.name)
