"""How a table is read: the roles of its rows and columns, and what is asked where it can be read in several ways."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import Literal

import msgspec

from ulti_core.records.sheets.grids import Worksheet
from ulti_core.text.languages import Message, joined, tell

# The columns that describe a deal (its "story"), in the order in which our own sheets have them.
STORY = ("declarer", "contract", "kontra", "rekontra", "szubkontra", "failed", "silent")
COLUMN_ROLES = (
    *("player", "running_total", "date", "time", "deal", *STORY, "result", "sitter", "dealer"),
    *("match", "round", "table", "board", "stake", "origin", "remark", "personal", "left_out"),
)
SUMMARIES = ("sum", "subtotal", "money", "placing")
ROW_ROLES = ("deal", "penalty", *SUMMARIES, "balance", "date", "stake", "title", "header", "unplayed", "left_out")
Order = Literal["written", "evenings", "reversed"]  # as written; the last evening first; the last deal first


class Cells(StrEnum):
    """What the players' columns hold."""

    CHANGES = "changes"
    TOTALS = "totals"
    DECLARER = "declarer"  # only the declarer's result, against one defender


@dataclass
class Reading:
    key: str  # the normalized header, which all tables with that header share
    title: str | None  # of its worksheet
    header: list[str]
    columns: list[str]  # a role for each
    rows: list[tuple[int, str, list[str]]] = field(default_factory=list)  # line, role and cells
    cells: Cells | None = None  # None if the table could not be read, or waits for an answer
    layout: str = ""  # like `key`, but without the players' names or number


class SheetAnswer(msgspec.Struct, frozen=True, omit_defaults=True):
    """The user's answers on how to read the tables of one layout. A field that is None is worked out from the sheet."""

    cells: Cells | None = None
    against_both: bool | None = None  # the declarer's result is what both defenders pay together
    order: Order | None = None  # of running totals whose dates run backwards
    restarts: bool | None = None  # running totals begin at zero each evening
    sums: bool | None = None  # each evening ends with its sum, which has no label
    stake: Decimal | None = None  # the cells hold this many times the points; 1 says that they are points
    in_money: bool | None = None  # the evenings in doubt are in money, each at the stake that its cells suggest

    def said(self) -> dict[str, object]:
        return {name: value for name, value in msgspec.structs.asdict(self).items() if value is not None}

    def __or__(self, other: "SheetAnswer") -> "SheetAnswer":
        """Merge two answers. Where they differ, the second wins."""
        return msgspec.structs.replace(self, **other.said())

    def allows(self, other: "SheetAnswer") -> bool:
        """Whether the two agree on every field that both set."""
        return self | other == other | self

    def label(self) -> Message:
        labels = [tell(f"answer.{name}_{value}".lower()) for name, value in self.said().items() if name != "stake"]
        money = [tell("answer.points" if self.stake == 1 else "answer.money", stake=self.stake)] if self.stake else []
        return joined(", ", labels + money)


class SheetChoice(msgspec.Struct):
    answer: SheetAnswer
    label: Message  # a few words for a button
    standings: dict[str, int]  # the points that it would give


class SheetQuestion(msgspec.Struct):
    layout: str
    kind: str  # "cells", "against_both", "order", "restarts", "sums" or "stake"
    text: Message
    choices: list[SheetChoice]
    rows: int  # the number of deals that wait for the answer
    worksheets: list[Worksheet]  # the whole file's, without personal data, to be read again with the answer


def role_name(role: str) -> Message:
    return tell(f"role.{role}")
