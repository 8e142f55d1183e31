"""Stop reading a file that is mostly not records. The same rule serves every format."""

from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

from ulti_core.errors import Unreadable
from ulti_core.records import limits
from ulti_core.records.json_reader import entry_of
from ulti_core.records.model import Entry, Line, Note
from ulti_core.records.record import Record
from ulti_core.text.languages import tell

_MOST_UNSEEN = 100  # while there is no junk, up to this many records pass unchecked between two checks
_MOST_HELD = 32 * limits.MEGABYTE


def until_mostly_junk(
    found: Iterator[Entry | Line | Note], fault_of: Callable[[Entry | Line], str | None]
) -> Iterator[Entry | Line | Note]:
    """Pass everything on, but stop at a stretch in which junk outnumbers the records by more than the limit.

    Such a stretch is held back until it ends, so that one message can stand for all of it.
    """
    random = Random(0)  # random steps cannot line up with a pattern in the file; the seed makes them repeatable
    held: list[Entry | Line | Note] = []
    excess = size = 0
    first: tuple[int | None, str | None] | None = None  # the line and fault of the first junk entry held back
    try:
        for each in found:
            held.append(each)
            if not isinstance(each, Note):
                line, text = each if isinstance(each, tuple) else (each.line, each.raw)
                fault, size = fault_of(each), size + len(text)
                excess = max(0, excess + (1 if fault else -1))
                first = first or ((line, fault) if fault else None)
            if first and excess > limits.EXCESS_OF_JUNK:
                held = [each for each in held if isinstance(each, Note)]
                raise Unreadable(tell("file.mostly_junk", line=first[0], cause=first[1], limit=limits.EXCESS_OF_JUNK))
            if not first or not excess or size > _MOST_HELD:
                yield from held
                held, size, first = [], 0, None
            if not excess and not isinstance(each, Note):
                yield from islice(found, random.randrange(_MOST_UNSEEN))
    except (Unreadable, UnicodeError):
        yield from held
        raise
    yield from held


def fault_of_deal(found: Entry | Line) -> str | None:
    """Why an entry is not a deal record at all, or None if it is one."""
    body = (entry_of(*found) if isinstance(found, tuple) else found).body
    if isinstance(body, Record) and not body.dealt and not body.hands:
        return tell("record.no_hands")
    return body.message if isinstance(body, Unreadable) else None


def fault_of_position(found: Entry | Line) -> str | None:
    text = found[1] if isinstance(found, tuple) else found.raw
    return None if "hands" in text.lower() else tell("json.missing", field="`hands`")
