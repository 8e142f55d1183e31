"""Follow who takes over a player's column in the middle of a table."""

import re
from collections.abc import Iterator, Mapping

from ulti_core.errors import Unreadable, quoted
from ulti_core.records import limits
from ulti_core.records.sheets.cells import CellReader
from ulti_core.records.sheets.rows import ParsedRow
from ulti_core.records.sheets.story import NO_STORY
from ulti_core.text.languages import Message, tell
from ulti_core.text.words import tidy_name, words_in

_NAME = re.compile(r"[^\W\d_]+(?:\.?[ -][^\W\d_]+){0,2}\.?")


def seat_substitutes(
    rows: list[ParsedRow], header: tuple[str, ...], begins_the_row: bool, read: CellReader, spellings: Mapping[str, str]
) -> Iterator[Message]:
    """Set each deal's players after substitutions, or its problem if they are in doubt. Yields a note per change."""
    if not any(row.scores.texts or row.role == "left_out" for row in rows):
        return
    known, players, doubt = dict(spellings), header, None
    since: ParsedRow | None = None  # a deal of the evening on which the players last changed
    above: ParsedRow | None = None
    last_deal = max((row.line for row in rows if row.role == "deal"), default=0)
    for row in rows:
        written = _names_in(row, read, known) if row.scores.texts and row.line < last_deal else {}
        unsure = [at for at, name in written.items() if not (name.casefold() in known or _is_capital(name, header))]
        # Remarks stand in the sheet's first column, where only a capital sets a name apart, and not surely.
        may_be_a_remark = begins_the_row and 0 in written and written[0].casefold() not in known
        seated = tuple(written.get(place, name) for place, name in enumerate(players)) if written else players
        if may_be_a_remark and 0 in unsure:
            written = {}
        if written and (may_be_a_remark or unsure or len(set(seated)) < len(seated)):
            row.role, doubt = "left_out", _doubt(row)
        elif written:
            changes = [(old, new) for old, new in zip(players, seated, strict=True) if old != new]
            yield from (tell("sheet.substitute", line=row.line, new=new, old=old) for old, new in changes)
            known |= {name.casefold(): name for name in seated}
            row.role, players, since = "header", seated, None
        elif row.role == "header":
            players, doubt, since = header, None, None
        elif row.role == "left_out" and "replaces" in map(read.mark, words_in(" ".join(row.cells))):
            doubt = _doubt(row)
        elif row.role == "date" and (doubt or players != header):
            since = since or above
        elif row.role in ("deal", "penalty") and (doubt or players != header):
            since = since or row
            stayed = Unreadable(tell("sheet.substitute_stayed")) if row.sitting.day != since.sitting.day else None
            row.players, row.problem = players, row.problem or stayed or doubt
        above = row if row.role == "deal" else above


def _names_in(row: ParsedRow, read: CellReader, known: Mapping[str, str]) -> dict[int, str]:
    """The names in a row's player cells, by place; empty unless all that those cells hold may be names."""
    if row.scores.cents or row.story is not NO_STORY or row.role not in ("left_out", "deal"):
        return {}
    texts = {place: tidy_name(text) for place, text in enumerate(row.scores.cells) if read.score(text).is_text}
    new = [text for text in texts.values() if text.casefold() not in known]
    are_names = all(len(text) <= limits.NAME_LENGTH and _NAME.fullmatch(text) and read.is_name(text) for text in new)
    is_a_pause = {"pause", "title"} & set(map(read.mark, words_in(" ".join(new))))
    if not are_names or is_a_pause or any(map(read.label, row.cells)):
        return {}
    return {place: known.get(text.casefold(), text) for place, text in texts.items()}


def _is_capital(text: str, header: tuple[str, ...]) -> bool:
    return text.istitle() or any(all(map(case, (text, *header))) for case in (str.isupper, str.islower))


def _doubt(row: ParsedRow) -> Unreadable:
    text = " ".join(row.scores.texts or filter(None, row.cells))
    return Unreadable(tell("sheet.substitute_in_doubt", line=row.line, text=quoted(text, 40)))
