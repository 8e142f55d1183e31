"""Decode a text file whose encoding is not known."""

import codecs
import io

from ulti_core.errors import Unreadable
from ulti_core.text.languages import tell


def decoded(data: bytes) -> str:
    """Decode bytes, guessing the encoding, and turn every line ending into a newline."""
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""  # bs4 takes an empty text for a failure, and logs it
    from bs4 import UnicodeDammit  # slow to import, and JSON needs none of it

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1250"]).unicode_markup
    if text is None or "\x00" in text:
        raise Unreadable(tell("file.not_text"))
    return io.StringIO(text, newline=None).read()
