"""JSON Lines, JSON documents and TOML: from text to records."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from typing import IO, Any, TypeVar

import msgspec

from ulti_core.errors import Unreadable, quoted
from ulti_core.game.cards import CARDS
from ulti_core.records import limits
from ulti_core.records.model import Body, Entry, Line
from ulti_core.records.record import Record, plain_data
from ulti_core.records.standard_form import with_card_codes
from ulti_core.records.ultiarena import NESTED_FIELDS, ArenaGame
from ulti_core.text.languages import Message, tell
from ulti_core.text.toml import parse_toml
from ulti_core.text.words import fold

Shape = TypeVar("Shape")

_FIELDS = msgspec.json.Decoder(dict[str, msgspec.Raw])
_GAME = msgspec.json.Decoder(ArenaGame, strict=False)
_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?'
_STRUCTURE = re.compile(_STRING + r"|[\[\]{}]|,(?:\s*+,)*+")
_OPENING = re.compile(r'\s*(\{\s*"(?:deals?|games)"\s*:\s*)?\[')
_ID = re.compile(r"""\bid["']?\s*[:=]\s*(?:"([^"\\\n]{1,200})"|(\d{1,20}))""")
_DEAL_HEADER = re.compile(r"^[ \t]*\[\[[ \t]*deals?[ \t]*\]\]", re.MULTILINE | re.IGNORECASE)
_DEAL_TABLE = re.compile(r"^([ \t]*+\[++[ \t]*+)deals?\b", re.MULTILINE | re.IGNORECASE)
_DEPTH_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1}
_OF_ULTIARENA = '"transcript"'
_FIELD_NAME = re.compile(r"[\w $@.-]{1,100}")
_NOT_PLAIN = (msgspec.DecodeError, UnicodeError, RecursionError)
_MOST_FOREIGN_FIELDS = 32
_OURS = {*Record.__struct_fields__, "kontra"}  # to ignore that slip would halve the score


class _StrictRecord(Record, forbid_unknown_fields=True, gc=False):
    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle could not find a class that was made for one file's fields."""
        return Record, tuple(getattr(self, name) for name in Record.__struct_fields__)


def entries_of(lines: Sequence[Line]) -> list[Entry]:
    records = plain_records([text for _, text in lines])
    return [
        Entry(*line, record) if record else _decode_slowly(*line) for line, record in zip(lines, records, strict=True)
    ]


def entry_of(line: int, text: str) -> Entry:
    return entries_of([(line, text)])[0]


def _decode_slowly(line: int, text: str) -> Entry:
    try:
        return Entry(line, text, _decode(text))
    except Unreadable as problem:
        return _refused(line, text, problem)


def _refused(line: int, text: str, problem: Unreadable) -> Entry:
    label = _ID.search(text[: limits.KEPT_TEXT])
    # A new one has no traceback, whose frames would keep the whole chunk alive.
    return Entry(line, text, Unreadable(problem.message), label and (label[1] or label[2]))


def _decode(text: str) -> Body:
    if len(text) > limits.RECORD_SIZE:
        raise Unreadable(tell("json.too_large", limit=limits.RECORD_SIZE // limits.MEGABYTE))
    if _is_too_deep(text):
        raise Unreadable(tell("json.too_deep", limit=limits.NESTING))
    try:
        if _OF_ULTIARENA in text:
            with suppress(msgspec.ValidationError):
                return _GAME.decode(text)
        return _convert(msgspec.json.decode(text))
    except UnicodeError:
        raise Unreadable(tell("json.not_utf8")) from None
    except msgspec.DecodeError as error:
        cause = tell("json.cut_off") if "truncated" in str(error) else str(error).removeprefix("JSON is malformed: ")
        raise Unreadable(tell("json.invalid", cause=cause)) from None


def _is_too_deep(text: str) -> bool:
    if text.count("[") + text.count("{") <= limits.NESTING:
        return False
    return max(accumulate(_DEPTH_STEPS.get(token, 0) for token in _STRUCTURE.findall(text))) > limits.NESTING


def plain_records(texts: Iterable[str]) -> Iterator[Record | None]:
    """Decode many records quickly. None stands for a text that needs `_decode_slowly`."""
    foreign = frozenset[str]()
    decode = _decoder_ignoring(foreign).decode
    for text in texts:
        try:
            record = decode(text)
        except _NOT_PLAIN:
            record = None
            if foreign < (more := foreign | _foreign_fields(text)) and len(more) <= _MOST_FOREIGN_FIELDS:
                foreign, decode = more, _decoder_ignoring(more).decode
                with suppress(*_NOT_PLAIN):
                    record = decode(text)
        may_be_deep = record and (foreign or record.house_rules)
        yield None if len(text) > limits.RECORD_SIZE or (may_be_deep and _is_too_deep(text)) else record


def _foreign_fields(text: str) -> set[str]:
    """An unknown field is ignored, but not one of ours in another letter case."""
    with suppress(*_NOT_PLAIN):
        names = () if _OF_ULTIARENA in text else _FIELDS.decode(text)
        return {name for name in names if _FIELD_NAME.fullmatch(name) and fold(name) not in _OURS}
    return set()


@lru_cache(maxsize=256)
def _decoder_ignoring(foreign: frozenset[str]) -> "msgspec.json.Decoder[Any]":
    fields = [(f"_{place}", msgspec.Raw, msgspec.field(name=name, default=None)) for place, name in enumerate(foreign)]
    shape = msgspec.defstruct("Record", fields, bases=(_StrictRecord,), gc=False)
    return msgspec.json.Decoder(shape, strict=False)


def _convert(data: Any, shared: dict[str, Any] | None = None) -> Body:
    """Make a record of decoded data. Field names may be in any letter case, and a game may be a row from SQLite."""
    if not isinstance(data, dict):
        raise Unreadable(tell("json.not_a_record"))
    try:
        if "transcript" in data and "auction" not in data:
            texts = {key: data[key] for key in NESTED_FIELDS if isinstance(data.get(key), str)}
            nested = {key: msgspec.json.decode(text) for key, text in texts.items()}
            return msgspec.convert(data | nested, ArenaGame, strict=False)
        fields = (shared or {}) | plain_data(data)
        if fields.get("kontra") and "kontras" not in fields:
            raise Unreadable(tell("json.kontra"))
        return msgspec.convert(fields, Record, strict=False)
    except (msgspec.ValidationError, RecursionError) as error:
        raise Unreadable(_in_plain_words(str(error))) from None


def _in_plain_words(complaint: str) -> Message:
    """Turn msgspec's complaint about a field into a message for the user."""
    problem, _, place = complaint.partition(" - at `$.")
    if too_long := re.fullmatch(r"Expected `\w+` of length <= (\d+)", problem):
        cause = tell("json.too_long", limit=too_long[1])
    elif missing := re.fullmatch(r"Object missing required field (.+)", problem):
        cause = tell("json.missing", field=missing[1])
    elif types := re.fullmatch(r"Expected (`.+`), got (`.+`)", problem):
        cause = tell("json.wrong_type", expected=types[1], found=types[2])
    else:
        cause = tell("json.wrong_value", cause=problem[0].lower() + problem[1:])
    return tell("json.in_field", field=f"`{place}", cause=cause) if place else cause


def is_json_lines(start: str) -> bool:
    """Judge from the first lines whether each line is a record, even if the very first is damaged."""

    def is_whole(line: str) -> bool:
        try:
            msgspec.json.decode(line.encode(errors="replace"), type=msgspec.Raw)
        except (msgspec.DecodeError, RecursionError):
            return False
        return True

    first, *others = [line for line in start.split("\n", 200)[:200] if line.strip()] or [""]
    if _OPENING.match(start):
        return is_whole(first) and bool(others)
    if not first.lstrip().startswith("{") or is_whole(first):
        return True
    return any(line.startswith("{") and '"auction"' in line and is_whole(line) for line in others)


def lines_of(stream: IO[str]) -> Iterator[str]:
    """Lines, of which an oversized one is cut just past the limit."""
    while line := stream.readline(limits.RECORD_SIZE + 2):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = stream.readline(limits.RECORD_SIZE)
        yield line


def read_lines(lines: Iterable[str]) -> Iterator[Line]:
    return ((number, text.rstrip("\n").lstrip("\ufeff")) for number, text in enumerate(lines, 1) if not text.isspace())


def read_document(text: str) -> Iterator[Line]:
    """An array, or objects one after another. They are parted by brackets, so one bad record spoils no other."""
    opening = _OPENING.match(text)
    start = opening.end() if opening else 0
    depth, line, counted = 0, 1, 0

    def piece_up_to(end: int) -> Iterator[Line]:
        nonlocal line, counted
        piece = text[start:end].lstrip()
        if piece:
            line, counted = line + text.count("\n", counted, end - len(piece)), end - len(piece)
            yield line, piece.rstrip()

    closed = not opening
    for token in _STRUCTURE.finditer(text, start):
        depth += _DEPTH_STEPS.get(token[0], 0)
        if depth == 0 and token[0] == "}":
            yield from piece_up_to(token.end())
        elif depth < 0 or (depth == 0 and token[0][0] == ","):
            yield from piece_up_to(token.start())
            depth, closed = 0, closed or depth < 0
        else:
            continue
        start = token.end()
    yield from piece_up_to(len(text))
    if not closed and depth == 0:
        raise Unreadable(tell("json.list_cut_off"))


def is_toml(start: str) -> bool:
    return bool(_DEAL_HEADER.search(start))


def read_toml(text: str) -> Iterator[Entry]:
    """Each `[[deal]]` is read alone, so one bad record spoils no other. Fields above the first hold for all."""
    starts = [header.start() for header in _DEAL_HEADER.finditer(text)]
    if not starts:
        raise Unreadable(tell("toml.no_deal"))
    shared = {key: value for key, value in _load_toml(text[: starts[0]], 1).items() if key in Record.__struct_fields__}
    line = 1 + text.count("\n", 0, starts[0])
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        piece = text[start:end]
        try:
            tables = _load_toml(piece, line)
            if strays := tables.keys() - {"deal"}:
                raise Unreadable(tell("toml.stray_table", name=quoted(min(strays))))
            yield Entry(line, piece.rstrip(), _convert(tables["deal"][0], shared))
        except Unreadable as problem:
            yield _refused(line, piece.rstrip(), problem)
        line += piece.count("\n")


def _load_toml(text: str, first_line: int) -> dict[str, Any]:
    if len(text) > limits.RECORD_SIZE:
        raise Unreadable(tell("json.too_large", limit=limits.RECORD_SIZE // limits.MEGABYTE))
    try:
        tables: dict[str, Any] = plain_data(parse_toml(_DEAL_TABLE.sub(r"\1deal", text), first_line))
    except RecursionError:
        raise Unreadable(tell("json.too_deep", limit=limits.NESTING)) from None
    return tables


def decode_json(text: str, shape: type[Shape]) -> Shape:
    """Decode a JSON object that is not a deal record, such as a position."""
    try:
        return msgspec.convert(plain_data(msgspec.json.decode(text)), shape, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Unreadable(str(error)) from None


def played_cards(raw: str) -> list[str]:
    """The play of a record that was kept as text, as far as it can be read."""
    with suppress(Unreadable):
        body = (next(read_toml(raw)) if is_toml(raw) else entry_of(1, raw)).body
        if isinstance(body, ArenaGame):
            return [CARDS[card] for _, card, _ in body.transcript.plays]
        if isinstance(body, Record):
            return str(with_card_codes(body).play).split()
    return []
