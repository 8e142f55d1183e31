"""How much input we take. Each limit is far above real use; docs/logs.md lists them."""

from ulti_core.kernel.state import MAX_CALLS

MEGABYTE = 1 << 20

RECORD_SIZE = MEGABYTE
NESTING = 100
LIST_LENGTH = MAX_CALLS  # calls, kontras, marriages or cards in one record
NAME_LENGTH = 200
SCORE = 10**9
JSON_DOCUMENT_SIZE = 64 * MEGABYTE  # JSON Lines has no limit
TYPED_FILE_SIZE = 8 * MEGABYTE  # TOML and CSV
WORKBOOK_SIZE = 64 * MEGABYTE  # unpacked
SHEET_COLUMNS = 64
# These hold for all the worksheets or tables of a file together.
SHEET_ROWS = 120_000  # 100,000 deals, with their headers and sums
SHEET_CELLS = 3_000_000  # that are not blank
SHEET_CHARACTERS = 32_000_000
# For the process that turns a workbook or a page into grids.
READING_MEMORY = 1024 * MEGABYTE
READING_SECONDS = 4.0
SECONDS_PER_MEGABYTE = 3.0
SECONDS_PER_UNPACKED_MEGABYTE = 0.4
UNPACKED_ALLOWANCE = 32 * MEGABYTE
UNPACKED_RATIO = 300
EXCESS_OF_JUNK = 10_000  # over the records, in any stretch of a file
KEPT_TEXT = 64 * 1024  # of a rejected record
