"""Where compiled code is kept.

numba misses edits in the files that a function calls into, and would keep old rules alive. So each version of the
sources has a folder of its own, named by their hash.
"""

import hashlib
import os
import shutil
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

COMPILED_LAYERS = ("kernel", "solver", "bots", "analysis", "training")  # each calls only into those before it
UNUSED_DAYS = 14  # other installations may share the cache, so a version goes only when nothing has used it
_PACKAGE = Path(__file__).parent.parent
_DIGITS = 16


def digest_of_sources(*folders: Path) -> str:
    """The key of whatever is made from the code, SQL and tables in these folders, and kept."""
    sources = sorted(
        path for folder in folders for path in folder.rglob("*") if path.suffix in (".py", ".sql", ".toml")
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:_DIGITS]


def folder_for(module: str) -> Path | None:
    """The folder for a module's compiled code, or None if it cannot be written."""
    layer = module.removeprefix(f"{_PACKAGE.name}.").partition(".")[0]
    return _folder(COMPILED_LAYERS[: COMPILED_LAYERS.index(layer) + 1] if layer in COMPILED_LAYERS else COMPILED_LAYERS)


@cache
def _folder(layers: tuple[str, ...]) -> Path | None:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    root = Path(chosen, "ulti-analytics") if chosen else platformdirs.user_cache_path("ulti-analytics")
    folder = root / digest_of_sources(*(_PACKAGE / layer for layer in layers))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        os.utime(folder)
    except OSError:
        return None
    for version in root.glob("[0-9a-f]" * _DIGITS):
        with suppress(OSError):
            if time.time() - version.stat().st_mtime > UNUSED_DAYS * 86400:
                shutil.rmtree(version)
    return folder
