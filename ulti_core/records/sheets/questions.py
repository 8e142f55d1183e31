"""What is asked where a table can be read in several ways, and the answers."""

from decimal import Decimal
from typing import Literal

import msgspec

from ulti_core.records.sheets.grids import Worksheet
from ulti_core.records.sheets.reading import Cells
from ulti_core.text.languages import Message, joined, tell

Order = Literal["written", "evenings", "reversed"]  # as written; the last evening first; the last deal first


class Answer(msgspec.Struct, frozen=True, omit_defaults=True):
    """How the tables of one layout are read. What is None is left to the sheet."""

    cells: Cells | None = None
    against_both: bool | None = None  # the declarer's result is what both defenders pay together
    order: Order | None = None  # of running totals whose dates run backwards
    restarts: bool | None = None  # running totals begin at zero each evening
    sums: bool | None = None  # each evening ends with its sum, which has no label
    stake: Decimal | None = None  # the cells hold this many times the points; 1 says that they are points
    in_money: bool | None = None  # the evenings in doubt are in money, each at the stake that its cells suggest

    def said(self) -> dict[str, object]:
        return {name: value for name, value in msgspec.structs.asdict(self).items() if value is not None}

    def __or__(self, other: "Answer") -> "Answer":
        """Both answers. Where they differ, the second holds."""
        return msgspec.structs.replace(self, **other.said())

    def allows(self, other: "Answer") -> bool:
        """Whether the two agree on all that both say."""
        return self | other == other | self

    def label(self) -> Message:
        labels = [tell(f"answer.{name}_{value}".lower()) for name, value in self.said().items() if name != "stake"]
        money = [tell("answer.points" if self.stake == 1 else "answer.money", stake=self.stake)] if self.stake else []
        return joined(", ", labels + money)


class Choice(msgspec.Struct):
    answer: Answer
    label: Message  # a few words for a button
    standings: dict[str, int]  # the points that it would give


class Question(msgspec.Struct):
    layout: str
    kind: str  # "cells", "against_both", "order", "restarts", "sums" or "stake"
    text: Message
    choices: list[Choice]
    rows: int  # the deals that wait for it
    worksheets: list[Worksheet]  # the whole file's, without personal data, to be read again with the answer
