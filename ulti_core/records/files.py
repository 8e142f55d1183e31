"""Find a user's files, tell their formats apart, and read them as entries."""

import gzip
import io
import json
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from msgspec.structs import replace

from ulti_core.errors import UltiError, Unreadable
from ulti_core.records import json_reader, limits
from ulti_core.records.junk import fault_of_deal, fault_of_position, until_mostly_junk
from ulti_core.records.model import Chunk, Entry, Line, Note
from ulti_core.records.record import Record
from ulti_core.records.sheets.grids import read_text, read_workbook
from ulti_core.records.sheets.sheet import SheetOptions, read_worksheets
from ulti_core.records.ultiarena import database_lines
from ulti_core.rules import load_rules
from ulti_core.text.decoding import decoded
from ulti_core.text.languages import tell
from ulti_core.text.vocabulary import Vocabulary

Found = Entry | Line | Note
GZIP, ZIP, SQLITE, OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"SQLite format 3\x00", b"\xd0\xcf\x11\xe0"
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_SHEET_SUFFIXES = {".csv", ".tsv"}
_SCRATCH_ENDINGS = ("~", "#", ".tmp", ".temp", ".part", ".partial", ".crdownload", ".download", ".filepart")
_SCRATCH_ENDINGS += (".swp", ".lock", "-wal", "-shm", "-journal", "thumbs.db", "desktop.ini")  # type: ignore[assignment]
_PREVIEW = 2 * limits.RECORD_SIZE


def is_scratch(path: Path) -> bool:
    """Hidden files, editors' lock files and unfinished downloads."""
    return path.name.startswith((".", "~")) or path.name.lower().endswith(_SCRATCH_ENDINGS)


def files_in(folder: Path) -> list[Path]:
    found: list[Path] = []
    for path in sorted(folder.iterdir()):
        if path.is_dir() and not path.is_symlink() and not is_scratch(path):
            found += files_in(path)
        elif path.is_file() and not is_scratch(path):
            found.append(path)
    return found


def files_to_read(paths: Iterable[Path]) -> list[Path]:
    """The files that a user names, and those in the folders named. There must be at least one."""
    files: list[Path] = []
    for path in paths:
        if not path.exists():
            raise UltiError(tell("file.missing", path=path))
        if not path.is_dir() and not path.is_file():
            raise UltiError(tell("file.not_ordinary", path=path))
        files += files_in(path) if path.is_dir() else [path]
    if not files:
        raise UltiError("There are no files to read there.")
    return files


def read_file(
    path: Path, options: SheetOptions, fault_of: Callable[[Entry | Line], str | None] = fault_of_deal
) -> Iterator[Found]:
    """Every record of a file. If the rest cannot be read, that is one last, unreadable entry."""
    with path.open("rb") as file:
        packed = file.read(2) == GZIP
        file.seek(0)
        stream = io.BufferedReader(_Unpacked(file), 1 << 16) if packed else file
        try:
            yield from until_mostly_junk(_read_stream(stream, path, options, packed), fault_of)
        except Unreadable as problem:
            yield Entry(None, "", problem)
        except UnicodeError:
            yield Entry(None, "", Unreadable(tell("file.damaged_text")))


def entries_in(chunk: Chunk, own_words: Vocabulary | None) -> list[Entry]:
    """Decode a chunk's lines, and put standard words in place of a club's own."""
    decoded_lines = iter(json_reader.entries_of([each for each in chunk if isinstance(each, tuple)]))
    entries = [next(decoded_lines) if isinstance(each, tuple) else each for each in chunk]
    if own_words is None:
        return entries
    return [
        replace(each, body=each.body.respelt(own_words)) if isinstance(each.body, Record) else each for each in entries
    ]


def plain_records_in(chunk: Chunk, own_words: Vocabulary | None) -> Iterator[Record | None]:
    """Like `entries_in`, but yield only the records that are quick to decode, and None for each of the others."""
    if not isinstance(chunk[0], tuple):
        return iter(())
    records = json_reader.plain_records([each[1] if isinstance(each, tuple) else "" for each in chunk])
    return records if own_words is None else (each and each.respelt(own_words) for each in records)


def json_texts(path: Path) -> Iterator[tuple[int | None, str]]:
    """The positions of a JSON file of any layout, each with its line."""
    for found in read_file(path, SheetOptions(load_rules()), fault_of_position):
        if isinstance(found, Entry) and not found.raw:
            raise Unreadable(f"{path.name}: {found.body}.")
        if not isinstance(found, Note):
            yield (found.line, found.raw) if isinstance(found, Entry) else found


class _Unpacked(io.RawIOBase):
    """A gzip stream that refuses to grow beyond reason."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._gzip = file, gzip.GzipFile(fileobj=file)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._gzip.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        if self._gzip.tell() > limits.UNPACKED_ALLOWANCE + limits.UNPACKED_RATIO * self._file.tell():
            raise Unreadable(tell("file.unpacks_too_far", limit=limits.UNPACKED_RATIO))
        try:
            return self._gzip.readinto1(buffer)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise Unreadable(tell("file.damaged_gzip")) from None


def _preview(stream: IO[bytes]) -> bytes:
    """The start of a stream. Damage in it is met again, and reported, when the records before it are read."""
    start = b""
    try:
        while len(start) < _PREVIEW and (more := stream.read1(_PREVIEW)):  # type: ignore[attr-defined]
            start += more
    except Unreadable:
        if not start:
            raise
    stream.seek(0)
    return start


def _read_stream(stream: IO[bytes], path: Path, options: SheetOptions, packed: bool) -> Iterator[Found]:
    start = _preview(stream)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    encoding = json.detect_encoding(start)
    preview = start.decode(encoding, errors="replace").replace("\r", "\n")
    if start.startswith(SQLITE):
        yield from _read_database(stream, path, packed)
    elif start.startswith((ZIP, OLD_EXCEL)):
        worksheets, notes = read_workbook(_read_within_limit(stream, limits.WORKBOOK_SIZE))
        yield from notes
        yield from read_worksheets(worksheets, options)
    elif not preview.strip():
        yield Note(tell("file.empty"))
    elif suffix == ".toml" or json_reader.is_toml(preview):
        yield from json_reader.read_toml(_typed_text(stream))
    elif suffix in _JSON_SUFFIXES or (suffix not in _SHEET_SUFFIXES and preview.lstrip()[0] in "[{"):
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        if json_reader.is_json_lines(preview):
            yield from json_reader.read_lines(json_reader.lines_of(text))
        else:
            yield from json_reader.read_document(_read_within_limit(text, limits.JSON_DOCUMENT_SIZE))
    else:
        yield from read_worksheets(read_text(_typed_text(stream)), options)


def _read_database(stream: IO[bytes], path: Path, packed: bool) -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        if packed:
            path = Path(folder, "games.db")
            with path.open("wb") as unpacked:
                shutil.copyfileobj(stream, unpacked)
        yield from json_reader.read_lines(database_lines(path))


def _read_within_limit(stream: IO[Any], limit: int) -> Any:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise Unreadable(tell("file.too_large", limit=limit // limits.MEGABYTE))
    return data


def _typed_text(stream: IO[bytes]) -> str:
    return decoded(_read_within_limit(stream, limits.TYPED_FILE_SIZE))
