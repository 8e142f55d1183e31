"""Text on the page. It all goes through here as escaped HTML, so that nothing is ever read as Markdown."""

import re
from collections.abc import Iterable
from html import escape

import streamlit as st

from dashboards.components.words import catalogue, say
from ulti_core.text.languages import language


class Markup(str):
    """HTML of our own."""


def safe(text: object) -> str:
    return text if isinstance(text, Markup) else escape(str(text))


def label(text: object) -> str:
    """A user's text as the label of a widget, which Streamlit would read as Markdown."""
    return re.sub(r"[!-/:-@[-`{-~]", lambda mark: f"\u2060\\{mark[0]}", str(text))


def lead(text: str) -> None:
    st.html(f'<p class="lead">{safe(text)}</p>')


def section(key: str, **values: object) -> None:
    """A heading; then the texts `key_note`, and behind a click `key_method`, if there are such."""
    st.header(say(key, **values), anchor=False)
    for ending, draw in ("note", note), ("method", method):
        if f"{key}_{ending}" in catalogue(language()):
            draw(say(f"{key}_{ending}", **values))


def method(*paragraphs: str) -> None:
    """How a figure is made, behind a click."""
    inside = "".join(f"<p>{safe(text)}</p>" for text in paragraphs if text)
    st.html(f'<details class="note method"><summary>{safe(say("common.method"))}</summary>{inside}</details>')


def verdict(sentence: str, is_decided: bool = True, details: Iterable[str] = ()) -> None:
    """A page's answer."""
    paragraphs = "".join(f"<p>{safe(text)}</p>" for text in (sentence, *details))
    st.html(f'<div class="answer verdict{"" if is_decided else " open"}">{paragraphs}</div>')


def note(text: str) -> None:
    st.html(f'<p class="note">{safe(text)}</p>')


def observed() -> None:
    """Marks the figures below as those of players who chose their moments."""
    st.html(f'<p class="note observed"><mark>{safe(say("common.observed"))}</mark> {safe(say("common.no_advice"))}</p>')


def link(text: str, target: str) -> None:
    st.html(f'<p class="lead"><a href="{safe(target)}">{safe(text)} →</a></p>')


def notice(text: str, warning: bool = False) -> None:
    st.html(f'<div class="notice{" warning" if warning else ""}">{safe(text)}</div>')


def tiles(items: Iterable[tuple[str, str, str]]) -> None:
    """Headline figures: a label, a value and a detail for each."""
    cells = (
        f'<div class="tile"><span>{safe(label)}</span><b>{safe(value)}</b><span>{safe(detail)}</span></div>'
        for label, value, detail in items
    )
    st.html(f'<div class="tiles">{"".join(cells)}</div>')
