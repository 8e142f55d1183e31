"""Score sheets: a row a deal, a column a player."""

from ulti_core.records.sheets.grids import read_csv, read_workbook
from ulti_core.records.sheets.reading import COLUMN_ROLES, ROW_ROLES, Cells, Reading, role_name
from ulti_core.records.sheets.row import SheetRow
from ulti_core.records.sheets.sheet import SheetOptions

__all__ = [
    "COLUMN_ROLES",
    "ROW_ROLES",
    "Cells",
    "Reading",
    "SheetOptions",
    "SheetRow",
    "read_csv",
    "read_workbook",
    "role_name",
]
