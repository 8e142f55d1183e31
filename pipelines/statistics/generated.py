"""Cache the output of `codes.py` beside the compiled engine, so that a query need not wait for numba to load."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

import ulti_core
from pipelines import lake
from pipelines.lake.disk import write_whole
from ulti_core.kernel.cache import digest_of_sources, folder_for


class Generated(msgspec.Struct):
    codes: dict[str, str]
    columns: dict[str, dict[str, str]]


@cache
def sources_digest() -> str:
    """A hash of all the source files that the generated SQL and the views depend on."""
    return digest_of_sources(*(Path(home).parent for home in (ulti_core.__file__, lake.__file__, __file__)))


@cache
def generated() -> Generated:
    folder = folder_for(__name__)
    path = folder / f"sql-{sources_digest()}.json" if folder else None
    if path:
        with suppress(OSError, msgspec.DecodeError, UnicodeError):
            return msgspec.json.decode(path.read_bytes(), type=Generated)
    from pipelines.statistics import codes

    made = Generated(codes.codes(), codes.columns())
    if path:
        with suppress(OSError):
            write_whole(path, msgspec.json.encode(made))
    return made
