"""What `codes.py` makes, kept beside the compiled engine so that a query need not wait for numba."""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

import ulti_core
from pipelines import lake
from pipelines.lake.disk import whole_file
from ulti_core.kernel.cache import folder_for


class Generated(msgspec.Struct):
    codes: dict[str, str]
    columns: dict[str, dict[str, str]]


@cache
def generated() -> Generated:
    homes = (Path(home).parent for home in (ulti_core.__file__, lake.__file__, __file__))
    sources = b"".join(path.read_bytes() for home in homes for path in sorted(home.rglob("*.py")))
    folder = folder_for(__name__)
    path = folder / f"sql-{hashlib.sha256(sources).hexdigest()[:16]}.json" if folder else None
    if path:
        with suppress(OSError, msgspec.DecodeError, UnicodeError):
            return msgspec.json.decode(path.read_bytes(), type=Generated)
    from pipelines.statistics import codes

    made = Generated(codes.codes(), codes.columns())
    if path:
        with suppress(OSError), whole_file(path) as scratch:
            scratch.write_bytes(msgspec.json.encode(made))
    return made
