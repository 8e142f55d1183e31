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
SHEET_ROWS = 100_000
SHEET_COLUMNS = 64
UNPACKED_ALLOWANCE = 32 * MEGABYTE
UNPACKED_RATIO = 300
UNREADABLE_IN_A_ROW = 10_000
KEPT_TEXT = 64 * 1024  # of a rejected record
