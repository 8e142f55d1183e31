"""How a table was read, so that it can be shown before anything is stored."""

from dataclasses import dataclass, field
from enum import StrEnum

from ulti_core.text.languages import Message, tell

# What a row tells of its deal, in the order of a sheet that we write.
STORY = ("declarer", "contract", "kontra", "rekontra", "szubkontra", "failed", "silent")
COLUMN_ROLES = (
    *("player", "running_total", "date", "time", "deal", *STORY, "result", "sitter", "dealer"),
    *("match", "round", "table", "board", "stake", "origin", "remark", "personal", "left_out"),
)
SUMMARIES = ("sum", "subtotal", "money", "placing")
ROW_ROLES = ("deal", "penalty", *SUMMARIES, "balance", "date", "stake", "title", "header", "unplayed", "left_out")


class Cells(StrEnum):
    """What the players' columns hold."""

    CHANGES = "changes"
    TOTALS = "totals"
    DECLARER = "declarer"  # only the declarer's result, against one defender


@dataclass
class Reading:
    key: str  # the same for every table with this header
    title: str | None  # of its worksheet
    header: list[str]
    columns: list[str]  # a role for each
    rows: list[tuple[int, str, list[str]]] = field(default_factory=list)  # line, role and cells
    cells: Cells | None = None  # None if the table could not be read, or waits for an answer
    layout: str = ""  # like `key`, but without the players' names or number


def role_name(role: str) -> Message:
    return tell(f"role.{role}")
