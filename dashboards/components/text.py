"""Text on the page. It all goes through here as escaped HTML, so that nothing is ever read as Markdown."""

import re
from collections.abc import Iterable
from html import escape

import streamlit as st

from dashboards.components.words import say


class Markup(str):
    """HTML of our own."""


def safe(text: object) -> str:
    return text if isinstance(text, Markup) else escape(str(text))


def label(text: object) -> str:
    """A user's text as the label of a widget, which Streamlit would read as Markdown."""
    return re.sub(r"[!-/:-@[-`{-~]", lambda mark: f"\u2060\\{mark[0]}", str(text))


def title(page: str) -> None:
    st.title(say(f"{page}.title"), anchor=False)
    st.html(f'<p class="lead">{safe(say(f"{page}.lead"))}</p>')


def section(key: str, **values: object) -> None:
    """A heading, and the explanation kept under `key_note`."""
    st.header(say(key), anchor=False)
    note(say(f"{key}_note", **values))


def note(text: str) -> None:
    st.html(f'<p class="note">{safe(text)}</p>')


def observed() -> None:
    """Marks the figures below as those of players who chose their moments."""
    st.html(f'<p class="note observed"><mark>{safe(say("common.observed"))}</mark> {safe(say("common.no_advice"))}</p>')


def link(text: str, target: str) -> None:
    st.html(f'<p class="lead"><a href="{safe(target)}">{safe(text)} →</a></p>')


def notice(text: str, warning: bool = False) -> None:
    st.html(f'<div class="notice{" warning" * warning}">{safe(text)}</div>')


def tiles(items: Iterable[tuple[str, str, str]]) -> None:
    """Headline figures: a label, a value and a detail for each."""
    cells = (
        f'<div class="tile"><span>{safe(label)}</span><b>{safe(value)}</b><span>{safe(detail)}</span></div>'
        for label, value, detail in items
    )
    st.html(f'<div class="tiles">{"".join(cells)}</div>')
