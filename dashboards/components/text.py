"""Text on the page. It all goes through here as escaped HTML, so that nothing is ever read as Markdown."""

import re
from collections.abc import Iterable

import streamlit as st

from dashboards.components.markup import tag
from dashboards.components.words import catalogue, say
from ulti_core.text.languages import language


def label(text: object) -> str:
    """Escape a user's text for a widget's label, which Streamlit would read as Markdown."""
    return re.sub(r"[!-/:-@[-`{-~]", lambda mark: f"\u2060\\{mark[0]}", str(text))


def lead(text: str) -> None:
    st.html(tag("p", text, kind="lead"))


def section(key: str, **values: object) -> None:
    """Draw a heading, followed by the texts `{key}_note` and (folded) `{key}_method` if the locale has them."""
    st.header(say(key, **values), anchor=False)
    for ending, draw in ("note", note), ("method", method):
        if f"{key}_{ending}" in catalogue(language()):
            draw(say(f"{key}_{ending}", **values))


def method(*paragraphs: str) -> None:
    """Draw a folded note on how a figure is computed."""
    inside = (tag("p", text) for text in paragraphs if text)
    st.html(tag("details", tag("summary", say("common.method")), *inside, kind="note method"))


def verdict(sentence: str, is_decided: bool = True, details: Iterable[str] = ()) -> None:
    """Draw a page's answer in a highlighted box."""
    paragraphs = (tag("p", text) for text in (sentence, *details))
    st.html(tag("div", *paragraphs, kind="answer verdict" if is_decided else "answer verdict open"))


def note(text: str) -> None:
    st.html(tag("p", text, kind="note"))


def observed() -> None:
    """Draw the caveat that the figures below are observed, not advice: the players chose when to make each move."""
    st.html(tag("p", tag("mark", say("common.observed")), " ", say("common.no_advice"), kind="note observed"))


def link(text: str, target: str) -> None:
    lead(tag("a", text, " →", href=target))


def notice(text: str, warning: bool = False) -> None:
    st.html(tag("div", text, kind="notice warning" if warning else "notice"))


def tiles(items: Iterable[tuple[str, str, str]]) -> None:
    """Headline figures: a label, a value and a detail for each."""
    cells = (
        tag("div", tag("span", label), tag("b", value), tag("span", detail), kind="tile")
        for label, value, detail in items
    )
    st.html(tag("div", *cells, kind="tiles"))
