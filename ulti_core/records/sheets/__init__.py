"""Score sheets: a row a deal, a column a player."""

from ulti_core.records.sheets.grids import read_csv, read_workbook
from ulti_core.records.sheets.sheet import Cells, SheetOptions

__all__ = ["Cells", "SheetOptions", "read_csv", "read_workbook"]
