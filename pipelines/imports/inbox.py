"""Find the files in the inbox that are new and completely written. The inbox is never changed."""

import gzip
import re
import time
import zipfile
import zlib
from pathlib import Path

from ulti_core.records.files import GZIP, OLD_EXCEL, SQLITE, ZIP, files_in

PATIENCE = 20  # how many quiet periods we wait for a file that looks cut off


def signatures(inbox: Path) -> dict[str, str]:
    """For each file, its size and modification time as a text, with those of any SQLite -wal file."""
    found = {}
    for path in files_in(inbox):
        try:
            stats = [each.stat() for each in (path, path.with_name(path.name + "-wal")) if each.exists()]
        except OSError:
            continue  # it has just been moved away
        found[path.relative_to(inbox).as_posix()] = " ".join(f"{each.st_size}@{each.st_mtime_ns}" for each in stats)
    return found


class Watch:
    """Tracks how long each file has been unchanged. Its modification time cannot tell: a copy may keep an old one."""

    def __init__(self, state: dict[str, tuple[str, float, bool]]) -> None:
        self.state = state  # by name: signature, since when, and whether it has been handed over

    def ready_files(self, inbox: Path, quiet_seconds: float, now: float | None = None) -> list[str]:
        now, before, ready = now or time.time(), self.state, []
        self.state = {}
        for name, signature in signatures(inbox).items():
            old_signature, since, is_taken = before.get(name, ("", now, False))
            if old_signature != signature:
                since, is_taken = now, False
            elif not is_taken and now - since >= quiet_seconds:
                is_taken = now - since >= PATIENCE * quiet_seconds or looks_whole(inbox / name)
                ready += [name] if is_taken else []
            self.state[name] = signature, since, is_taken
        return ready


def looks_whole(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            start, size = file.read(100), file.seek(0, 2)
            file.seek(max(0, size - 4096))
            end = file.read()
        if start.startswith(GZIP):
            with gzip.open(path) as packed:
                packed.seek(1 << 32)
            return True
    except (OSError, EOFError, zlib.error):
        return False
    if start.startswith(OLD_EXCEL):
        return size % 512 == 0  # it is made of whole sectors
    if start.startswith(ZIP):
        return zipfile.is_zipfile(path)
    if start.startswith(SQLITE):
        page_size = int.from_bytes(start[16:18])
        return size >= (65536 if page_size == 1 else page_size) * int.from_bytes(start[28:32])
    if end.endswith(bytes(8)):  # some programs make a file at its full size, of zeros, before they fill it
        return False
    text = end.replace(b"\x00", b"")
    opening = start.lstrip(b"\xef\xbb\xbf \r\n")
    is_array = opening.startswith(b"[") and b"[[" not in start
    if opening.startswith(b"{") or is_array:
        return text.rstrip().endswith(b"]" if is_array else b"}")
    # Many programs end a sheet without a line break. Then its last row must look as whole as those above it.
    *above, last = re.split(rb"[\r\n]+", text)
    if not last or last.endswith(b">"):
        return True
    cells = [re.split(rb"[,;\t|]", line) for line in (*above, last)]
    may_be_blank = any(not row[-1] for row in cells[:-1])
    return bool(above) and len(cells[-1]) >= len(cells[-2]) and bool(cells[-1][-1].strip(b"-") or may_be_blank)
