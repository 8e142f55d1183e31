"""Read TOML that a user wrote. Every fault raises `Unreadable`, and limits keep hostile input from being slow."""

import re
import tomllib
from pathlib import Path
from typing import Any

from ulti_core.errors import Unreadable
from ulti_core.text.languages import tell

NESTING = 100
_FILE_MEGABYTES = 1
# Keys with very many dotted parts are refused: tomllib's time and memory grow with the square of their number.
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}\.){{{NESTING}}}", re.MULTILINE)


def parse_toml(text: str, first_line: int = 1) -> dict[str, Any]:
    """Parse TOML text. `first_line` is the number of its first line in its file, for error messages."""
    if key := _LONG_KEY.search(text):
        raise Unreadable(tell("toml.long_key", line=first_line + text.count("\n", 0, key.start()), limit=NESTING))
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise Unreadable(tell("toml.too_deep", limit=NESTING)) from None
    except ValueError as error:
        cause = re.sub(r"at line (\d+)", lambda place: f"at line {int(place[1]) + first_line - 1}", str(error))
        raise Unreadable(tell("toml.invalid", cause=cause[:200])) from None


def load_toml(path: Path) -> dict[str, Any]:
    """Read a TOML file of settings, rules or words. Errors do not name the file, so the caller should."""
    try:
        if path.stat().st_size > _FILE_MEGABYTES << 20:
            raise Unreadable(tell("toml.too_large", limit=_FILE_MEGABYTES))
        return parse_toml(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise Unreadable(tell("toml.not_utf8")) from None
    except OSError as error:
        raise Unreadable(tell("toml.no_file", cause=error.strerror)) from None
