"""Choices that live in the page's address, so that a link shows what its sender saw."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Any, TypeVar
from urllib.parse import urlencode

import streamlit as st

from dashboards.components.words import say, term

Value = TypeVar("Value")
SHARED = ("lang", "rules", "population", "since", "until", "player")  # these go along to every page


def recall(key: str, parse: Callable[[str], Any]) -> None:
    """Let the address set a widget, unless the address only repeats what we last wrote there."""
    written = st.query_params.get(key)
    if written is not None and (key not in st.session_state or written != st.session_state.get(f"written {key}")):
        with suppress(ValueError, KeyError):
            st.session_state[key] = parse(written)


def remember(key: str, value: object) -> None:
    text = st.session_state[f"written {key}"] = None if value in (None, "") else str(value)
    if text is None and key in st.query_params:
        del st.query_params[key]
    elif text is not None and st.query_params.get(key) != text:
        st.query_params[key] = text


def rewrite(keys: Sequence[str], values: Mapping[str, str]) -> None:
    """Several keys in one step of the browser's history. Those without a value are dropped."""
    wanted = {key: value for key, value in st.query_params.items() if key not in keys} | dict(values)
    if wanted != st.query_params.to_dict():
        st.query_params.from_dict(wanted)


def choice(
    key: str,
    label: str,
    options: Sequence[Value],
    default: Value | None = None,
    show: Callable[[Value], str] = term,
    widget: Callable[..., Any] = st.selectbox,
    **extra: Any,
) -> Value:
    """One of some options; by default the first."""
    recall(key, {str(option): option for option in options}.__getitem__)
    if key not in st.session_state or st.session_state[key] not in options:
        st.session_state[key] = default if default in options else options[0]
    labels = {option: show(option) for option in options}
    value: Value = widget(label, options, key=key, format_func=labels.__getitem__, **extra)
    remember(key, value)
    return value


def optional_choice(
    key: str, label: str, options: Sequence[str], nothing: str = "common.any", **extra: Any
) -> str | None:
    show = extra.pop("show", str)
    return choice(key, label, ["", *options], show=lambda each: show(each) if each else say(nothing), **extra) or None


def switch(key: str, label: str, options: Sequence[Value], show: Callable[[Value], str] = term, **extra: Any) -> Value:
    return choice(key, label, options, None, show, st.segmented_control, required=True, **extra)


def day(key: str, label: str) -> date | None:
    recall(key, date.fromisoformat)
    st.session_state.setdefault(key, None)
    value = st.date_input(label, key=key, min_value=date(1800, 1, 1), max_value=date(2200, 1, 1), format="YYYY-MM-DD")
    remember(key, value)
    return value


def parameters(**own: object) -> dict[str, str]:
    """The shared filters and some of a page's own, for its address."""
    values = {key: st.session_state.get(key) for key in SHARED} | own
    return {
        key: str(value).lower() if isinstance(value, bool) else str(value)
        for key, value in values.items()
        if value not in (None, "")
    }


def link(page: str, **own: object) -> str:
    return f"{page}?{urlencode(parameters(**own))}"
