"""Our own markup with buttons in it. Every click reaches the page once and in order, however fast they come."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import streamlit as st

from dashboards.components.markup import Markup, safe, tag
from ulti_core.errors import UltiError

State = TypeVar("State")
_mount = st.components.v2.component(
    "clickable", js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8"), isolate_styles=False
)


class Click(NamedTuple):
    verb: str
    argument: str
    moment: str  # identifies the state that was on the screen at the click


def button(
    label: str, value: str, kind: str = "chip", pressed: bool | None = None, enabled: bool = True, name: str = ""
) -> Markup:
    """A button's markup. `value` is a verb and its argument; `name` is for screen readers, if the label won't do."""
    state = "" if pressed is None else str(pressed).lower()
    attributes = {"type": "button", "value": value, "aria-pressed": state, "aria-label": name, "title": name}
    return tag("button", label, kind=kind, **attributes, disabled=not enabled)


def field(label: str, verb: str, text: str, rows: int = 1) -> Markup:
    """A text field that sends a click on Enter or on losing focus. What is typed stays until `text` changes."""
    common = f'name="{verb}" data-key="{safe(text)}" spellcheck="false" autocomplete="off"'
    box = (
        f'<textarea {common} rows="{rows}">{safe(text)}</textarea>'
        if rows > 1
        else f'<input {common} value="{safe(text)}">'
    )
    return Markup(f'<label class="field">{safe(label)}{box}</label>')


class Clickable(Generic[State]):
    """A state that clicks change. It lasts for the session, also while other pages are shown."""

    def __init__(self, key: str, first: State, checks_moments: bool = False) -> None:
        self._key, self.problem = key, ""
        # After a restart the browser resends its last clicks. Starting the count at the clock drops them, as their
        # numbers are lower. A page that `checks_moments` tells stale clicks itself, so it starts at 0.
        counted = 0 if checks_moments else time.time_ns() // 10**6
        self._counted, self.state = st.session_state.setdefault(f"{key} state", (counted, first))

    def set(self, state: State) -> None:
        """Store the state with the click count, in one assignment, since Streamlit may end a run between any two."""
        st.session_state[f"{self._key} state"] = self._counted, state
        self.state = state

    def change(self, change: Callable[..., State], *arguments: object) -> None:
        """Apply a function to the state. If it raises `UltiError`, the state stays and `problem` gets the message."""
        try:
            self.set(change(self.state, *arguments))
        except UltiError as problem:
            self.problem = problem.message
            self.set(self.state)

    def _uncounted(self) -> list[dict[str, Any]]:
        sent = st.session_state.get(self._key, {}).get("clicks") or ()
        return [each for each in sent if each["number"] > self._counted]

    def take_clicks(self, apply: Callable[[State, Click], State]) -> bool:
        """Apply the clicks not yet counted to the state, in order. Returns whether there were any."""
        for each in (fresh := self._uncounted()):
            self._counted = each["number"]
            verb, _, argument = each["value"].partition(" ")
            self.change(apply, Click(verb, argument, each["moment"]))
        return bool(fresh)

    def draw(self, markup: Markup, moment: str = "") -> None:
        data = {"markup": markup, "moment": moment, "counted": self._counted}
        _mount(key=self._key, data=data, on_clicks_change=lambda: None)
        if self._uncounted():  # a new session learns of them only now
            st.rerun()
