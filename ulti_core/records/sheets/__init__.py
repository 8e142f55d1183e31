"""Read score sheets, which have a row for each deal and a column for each player.

A file becomes `grids` of text, in which `tables` are found and their `columns` and `rows` get roles. `trial` makes a
`tally` for each way to add a table up, and keeps those that `fit` its rows; `stakes` tells points from money. If one
reading is left, each deal gets its `seating` and becomes a `row`, whose `story` is judged. Otherwise the user is asked.
"""

from ulti_core.records.sheets.grids import Worksheet
from ulti_core.records.sheets.reading import (
    COLUMN_ROLES,
    ROW_ROLES,
    STORY,
    Cells,
    Reading,
    SheetAnswer,
    SheetChoice,
    SheetQuestion,
    role_name,
)
from ulti_core.records.sheets.row import SheetRow
from ulti_core.records.sheets.sheet import SheetOptions
from ulti_core.records.sheets.typed import FIELDS, TypedEvening, TypedRow, judge_typed

__all__ = [
    "COLUMN_ROLES",
    "FIELDS",
    "ROW_ROLES",
    "STORY",
    "Cells",
    "Reading",
    "SheetAnswer",
    "SheetChoice",
    "SheetOptions",
    "SheetQuestion",
    "SheetRow",
    "TypedEvening",
    "TypedRow",
    "Worksheet",
    "judge_typed",
    "role_name",
]  # fmt: skip
