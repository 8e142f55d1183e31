"""Prepare a rejected record's text for storage: remove personal data, and cut it if it is very long."""

import re

from ulti_core.records import limits

_QUOTE = r"""[\\"']*+"""  # a quote mark, also as escaped inside another JSON string or a CSV cell
_PERSONAL = "|".join("".join(rf"(?:{letter}|\\+u00{ord(letter):x})" for letter in word) for word in ("ip", "device"))
_KEY = re.compile(rf"""(?<![^\W_])(?:{_PERSONAL})(?:[\\"']++\s*+[:=]?|\s*+[:=])\s*+""", re.IGNORECASE)
_ADDRESS = re.compile(r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?![\d.])|\b(?:[0-9a-fA-F]{1,4}:{1,2}){4,7}[0-9a-fA-F]{1,4}\b")
_PLAIN_VALUE = re.compile(r"""(?:null|"(?:[^"\\\n]|\\.)*+"(?!")|'[^'\n]*+')(?=\s*+(?:[,}\n]|$))""")
_NEXT_KEY = re.compile(
    rf""",?\s*{_QUOTE}\b(?:seat|kind|user_id|agent|transcript|{_PERSONAL})[\\"']++\s*+:|\n(?=\s*\w+\s*=)"""
)


def _past_brackets(text: str, start: int) -> int:
    """The position of the bracket that closes the object or list at `start`; `start` itself if none opens there."""
    depth = 0
    for position in range(start, len(text)):
        depth += (text[position] in "[{") - (text[position] in "]}")
        if depth <= 0:
            return position
    return len(text)


def without_addresses(text: str) -> str:
    """Mask every IP address. This also catches those whose key was lost in a damaged record."""
    return _ADDRESS.sub("[address]", text)


def blank_personal_data(text: str) -> str:
    """Blank the values of `ip` and `device`, even in text too damaged to parse."""
    kept, position = [], 0
    while key := _KEY.search(text, position):
        value = _PLAIN_VALUE.match(text, key.end())
        # A value that is not a plain string or null is blanked up to the next known field.
        after = None if value else _NEXT_KEY.search(text, _past_brackets(text, key.end()))
        kept += [text[position : key.end()], "null"]
        position = value.end() if value else after.start() if after else len(text)
    return without_addresses("".join(kept) + text[position:])


def keepable(raw: str) -> str:
    text = blank_personal_data(raw[: limits.KEPT_TEXT]).encode(errors="backslashreplace").decode()
    return text if len(raw) <= limits.KEPT_TEXT else f"{text}… [cut after {limits.KEPT_TEXT:,} characters]"
