"""Everything that the dashboard says, in the reader's language."""

from decimal import Decimal
from pathlib import Path

import streamlit as st

from ulti_core.text.languages import Catalogue, Message, in_language

catalogue = Catalogue(Path(__file__).parent.parent / "locales").texts
_ACCENTS = {"teritett": "terített", "szintelen": "színtelen", "negyasz": "négyász", "negytizes": "négytízes"}


def language() -> str:
    return str(st.session_state.get("lang") or "en")


def say(key: str, **values: object) -> str:
    return catalogue(language())[key].format(**values)


def spoken(text: str, hungarian: str | None = None) -> str:
    """A message of the engine's or the warehouse's; or one that was stored, with its Hungarian beside it."""
    return in_language(Message(text, hungarian) if hungarian else text, language())


def term(value: object) -> str:
    """A value of ours, such as a role or a contract, as it is shown."""
    key = str(value).lower() if isinstance(value, bool) else str(value)
    return catalogue(language()).get(f"terms.{key}") or " ".join(_ACCENTS.get(word, word) for word in key.split(" "))


def column_name(column: str) -> str:
    return catalogue(language()).get(f"columns.{column}", column)


def number(value: float | Decimal | None, form: str = ",") -> str:
    if value is None:
        return "–"
    text = format(value, form).replace("-", "−")
    return text.replace(",", "\u00a0").replace(".", ",") if language() == "hu" else text


def amount(value: Decimal) -> str:
    """Money or a stake, exactly and with no trailing zeros."""
    return number(value.normalize(), ",f")


def percent(value: float | None) -> str:
    return number(value, ".1%")


def points(value: float | None) -> str:
    return number(value, "+,.2f")
