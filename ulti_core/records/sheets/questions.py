"""What is asked where a table can be read in several ways, and the answers."""

from decimal import Decimal

import msgspec

from ulti_core.records.sheets.grids import Worksheet
from ulti_core.records.sheets.reading import Cells
from ulti_core.text.languages import Message


class Answer(msgspec.Struct, frozen=True, omit_defaults=True):
    """How the tables of one layout are read. What is None is left to the sheet."""

    cells: Cells | None = None
    stake: Decimal | None = None  # the cells hold this many times the points; 1 says that they are points

    def __or__(self, other: "Answer") -> "Answer":
        """Both answers. Where they differ, the second holds."""
        said = {name: value for name, value in msgspec.structs.asdict(other).items() if value is not None}
        return msgspec.structs.replace(self, **said)


class Choice(msgspec.Struct):
    answer: Answer
    label: Message  # a few words for a button
    standings: dict[str, int]  # the points that it would give


class Question(msgspec.Struct):
    layout: str
    kind: str  # the field of `Answer` that it asks for
    text: Message
    choices: list[Choice]
    rows: int  # the deals that wait for it
    worksheets: list[Worksheet]  # the whole file's, without personal data, to be read again with the answer
