"""Know the layouts that we do not read, so that each is refused once and with its cause."""

from itertools import groupby, pairwise

from ulti_core.records.sheets.cells import CellReader
from ulti_core.records.sheets.grids import Grid


def has_players_in_rows(grid: Grid, read: CellReader) -> bool:
    """Whether some rows begin with a name, and their numbers balance downwards but not across."""

    def is_a_players(cells: list[str]) -> bool:
        first = next(filter(None, cells), "")
        return read.is_name(first) and not read.label(first) and sum(map(read.is_number, cells)) >= 2

    for is_named, run in groupby((cells for _, cells in grid), key=is_a_players):
        rows = [[read.score(text).points or 0 for text in cells] for cells in run] if is_named else []
        if _balance_only_downwards(rows) or _balance_only_downwards(rows[1:]):  # the first may number the deals
            return True
    return False


def _balance_only_downwards(rows: list[list[int]]) -> bool:
    columns = [column for column in zip(*rows, strict=False) if any(column)]
    down, across = sum(not sum(column) for column in columns), sum(not sum(row) for row in rows)
    return len(rows) >= 3 and 2 * down > len(columns) and 2 * across < len(rows)


def are_side_by_side(columns: list[list[int]]) -> bool:
    """Whether the first three or four columns of points have a deal in the same rows as the others have theirs."""
    for width in (3, 4):
        if len(columns) >= width + 3:
            left, right = _deals(columns[:width]), _deals(columns[width:])
            if 2 * len(left & right) > min(len(left), len(right)):
                return True
    return False


def _deals(columns: list[list[int]]) -> set[int]:
    """The rows that balance. Running totals that stand still have no deal."""
    rows = pairwise([(), *zip(*columns, strict=True)])
    return {place for place, (above, row) in enumerate(rows) if any(row) and not sum(row) and row != above}
