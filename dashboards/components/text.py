"""Text on the page. It all goes through here as escaped HTML, so that nothing is ever read as Markdown."""

import re
from collections.abc import Iterable
from html import escape

import streamlit as st

from dashboards.components.words import catalogue, say
from ulti_core.text.languages import language


class Markup(str):
    """Trusted HTML, which `safe` does not escape."""


def safe(text: object) -> str:
    return text if isinstance(text, Markup) else escape(str(text))


def label(text: object) -> str:
    """Escape a user's text for a widget's label, which Streamlit would read as Markdown."""
    return re.sub(r"[!-/:-@[-`{-~]", lambda mark: f"\u2060\\{mark[0]}", str(text))


def lead(text: str) -> None:
    st.html(f'<p class="lead">{safe(text)}</p>')


def section(key: str, **values: object) -> None:
    """Draw a heading, followed by the texts `{key}_note` and (folded) `{key}_method` if the locale has them."""
    st.header(say(key, **values), anchor=False)
    for ending, draw in ("note", note), ("method", method):
        if f"{key}_{ending}" in catalogue(language()):
            draw(say(f"{key}_{ending}", **values))


def method(*paragraphs: str) -> None:
    """Draw a folded note on how a figure is computed."""
    inside = "".join(f"<p>{safe(text)}</p>" for text in paragraphs if text)
    st.html(f'<details class="note method"><summary>{safe(say("common.method"))}</summary>{inside}</details>')


def verdict(sentence: str, is_decided: bool = True, details: Iterable[str] = ()) -> None:
    """Draw a page's answer in a highlighted box."""
    paragraphs = "".join(f"<p>{safe(text)}</p>" for text in (sentence, *details))
    st.html(f'<div class="answer verdict{"" if is_decided else " open"}">{paragraphs}</div>')


def note(text: str) -> None:
    st.html(f'<p class="note">{safe(text)}</p>')


def observed() -> None:
    """Draw the caveat that the figures below are observed, not advice: the players chose when to make each move."""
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
