"""Controls whose values live in the page's URL, so that a link shows what its sender saw."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urlencode

import streamlit as st

from dashboards.components.words import say
from pipelines.figures.words import term
from ulti_core.text.languages import language

Value = TypeVar("Value")
SHARED = ("lang", "rules", "population", "since", "until", "player")  # these go along to every page
FIRST_DAY, LAST_DAY = date(1800, 1, 1), date(2200, 1, 1)  # the reach of a date box


def _spelled(value: object) -> str:
    if isinstance(value, list):
        return ",".join(value)
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def recall(key: str, parse: Callable[[str], Any]) -> None:
    """Copy a URL parameter into the session state, unless it only repeats what we last wrote to the URL."""
    written = st.query_params.get(key)
    if written is not None and (key not in st.session_state or written != st.session_state.get(f"written {key}")):
        with suppress(ValueError, KeyError):
            st.session_state[key] = parse(written)


def remember(key: str, value: object) -> None:
    text = st.session_state[f"written {key}"] = _spelled(value) or None
    if text is None and key in st.query_params:
        del st.query_params[key]
    elif text is not None and st.query_params.get(key) != text:
        st.query_params[key] = text


def rewrite(keys: Sequence[str], values: Mapping[str, str]) -> None:
    """Replace several URL parameters in one step of the browser's history. Keys without a value are dropped."""
    wanted = {key: value for key, value in st.query_params.items() if key not in keys} | dict(values)
    if wanted != st.query_params.to_dict():
        st.query_params.from_dict(wanted)


def _control(
    key: str,
    widget: Callable[..., Any],
    read: Callable[[str], Value],
    default: Value,
    lasting: bool = False,
    follows: bool = False,
    on_change: Callable[[], None] = lambda: None,
    show: Callable[[Value], object] = lambda value: value,
    **extra: Any,
) -> Value:
    """Draw a widget that mirrors a URL parameter and return its value, which survives a reload or a new language.

    A `lasting` value also survives a visit to another page. With `follows`, the default is not written to the URL.
    """
    lasting = lasting or key in SHARED
    # A widget knows its value by its label, so each language has a widget of its own.
    mirror = f"{key} in {'any' if key == 'lang' else language()}"

    def keep(value: object) -> None:
        remember(key, value)
        if lasting:
            st.session_state[key] = value

    def take_change() -> None:
        keep(st.session_state[mirror])
        on_change()

    value = default
    if text := asked(key, lasting):
        with suppress(ValueError, KeyError):
            value = read(text)
    is_reworded = st.session_state.get(f"{mirror} shows") != show(value)
    if mirror not in st.session_state or st.session_state[mirror] != value or is_reworded:
        st.session_state[mirror], st.session_state[f"{mirror} shows"] = value, show(value)
    widget(key=mirror, on_change=take_change, **extra)
    keep(None if follows and value == default else value)
    return value


def asked(key: str, lasting: bool = True) -> str:
    """A control's raw value from the URL, or else the session if `lasting`. It may not be among the options."""
    return st.query_params.get(key, _spelled(st.session_state.get(key)) if lasting else "")


def choice(
    key: str,
    label: str,
    options: Sequence[Value],
    default: Value | None = None,
    show: Callable[[Value], str] = term,
    widget: Callable[..., Any] = st.selectbox,
    **extra: Any,
) -> Value:
    """Draw a choice among some options and return the chosen one. Without a `default`, it starts at the first."""
    labels, times = dict[Value, str](), Counter[str]()
    for option in options:  # the widget knows an option by its label, so no two may have the same
        times[shown := show(option)] += 1
        labels[option] = shown if times[shown] == 1 else f"{shown} ({times[shown]})"
    draw = partial(widget, label, options, format_func=labels.__getitem__)
    read = {_spelled(option): option for option in options}.__getitem__
    usual = next((each for each in options if each == default), options[0])
    return _control(key, draw, read, usual, show=labels.get, **extra)


def optional_choice(
    key: str, label: str, options: Sequence[Value], nothing: str = "common.any", **extra: Any
) -> Value | None:
    show = extra.pop("show", str)
    offered: list[Any] = ["", *options]
    chosen = choice(key, label, offered, show=lambda each: say(nothing) if each == "" else show(each), **extra)
    return None if chosen == "" else chosen


def switch(key: str, label: str, options: Sequence[Value], show: Callable[[Value], str] = term, **extra: Any) -> Value:
    return choice(key, label, options, show=show, widget=st.segmented_control, required=True, **extra)


def tabs(key: str, names: Sequence[str], texts: str, default: str | None = None) -> str | None:
    """Draw a row of tabs and return the chosen name, or None. Their labels come from the locale's table `texts`."""
    draw = partial(st.pills, key, names, format_func=lambda name: say(f"{texts}.{name}"), label_visibility="collapsed")
    return _control(key, draw, {name: name for name in names}.__getitem__, default, follows=True)


def several(key: str, label: str, options: Sequence[str], show: Callable[[str], str] = term, **extra: Any) -> list[str]:
    """Draw a multiselect and return the chosen options, in the order in which they were chosen."""
    labels = {option: show(option) for option in options}
    draw = partial(
        st.multiselect, label, options, format_func=labels.__getitem__, placeholder=say("common.choose"),
        select_all=False,
    )  # fmt: skip
    return _control(
        key, draw, lambda text: [each for each in dict.fromkeys(text.split(",")) if each in labels], [], **extra
    )


def toggle(key: str, label: str, default: bool = False) -> bool:
    return _control(key, partial(st.toggle, label), {"true": True, "false": False}.__getitem__, default)


def text(key: str, label: str, default: str = "", **extra: Any) -> str:
    return _control(key, partial(st.text_input, label), str, default, follows=True, **extra)


def sent_text(key: str, label: str, default: str, action: str) -> tuple[str, bool]:
    """Draw a text area with a submit button. Returns the text last submitted, and whether it was submitted just now."""
    sent = st.query_params.get(key, default)
    mirror = f"{key} {hash(sent)}"
    with st.form(key, border=False):
        st.text_area(label, sent, height=190, key=mirror, label_visibility="collapsed")
        is_sent = st.form_submit_button(
            action,
            type="primary",
            icon=":material/play_arrow:",
            on_click=lambda: remember(key, st.session_state[mirror]),
        )
    return sent, is_sent


def day(key: str, label: str) -> date | None:
    # With no default, the box can be cleared.
    draw = partial(st.date_input, label, None, FIRST_DAY, LAST_DAY, format="YYYY-MM-DD")
    return _control(key, draw, lambda text: min(max(date.fromisoformat(text), FIRST_DAY), LAST_DAY), None)


def carry(filters: Mapping[str, str]) -> None:
    """Set the filters that this page's links take along, even if the reader did not choose them."""
    st.session_state["carried"] = dict(filters)


def parameters(**own: object) -> dict[str, str]:
    """The URL parameters of a link: the shared filters, plus `own`."""
    values = {key: st.session_state.get(key) for key in SHARED} | st.session_state.get("carried", {}) | own
    return {key: spelled for key, value in values.items() if (spelled := _spelled(value))}


def link(page: str, **own: object) -> str:
    return f"{page}?{urlencode(parameters(**own))}"


def link_here(page: str, **changed: object) -> str:
    """A link to the page with its current parameters, except for those `changed`."""
    return link(page, **st.query_params.to_dict() | changed)
