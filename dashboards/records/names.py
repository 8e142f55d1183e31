"""Join the names of one player, and part them again."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from dashboards.components.text import note, notice, section
from dashboards.components.words import say
from dashboards.records import actions
from pipelines.lake.folder import DataFolder
from pipelines.statistics import people
from pipelines.statistics.snapshot import Snapshot
from ulti_core.text.languages import spoken

_MOST_TWINS = 5


def _joins(folder: DataFolder) -> bytes:
    return folder.players.read_bytes() if folder.players.exists() else b""


def _offer(verb: str, place: str, folder: DataFolder, change: Callable[..., None], *names: str | None) -> None:
    actions.button(
        say(f"names.{verb}"), (place, *names), _joins(folder), lambda _: change(folder, *names),
        version_now=partial(_joins, folder), disabled=not all(names),
    )  # fmt: skip


def draw_twins(warehouse: Snapshot, known: people.People, present: list[str]) -> None:
    """Offer to join names that are likely one player. It goes above the league table, which such a pair makes wrong."""
    for problem in known.problems:
        notice(f"{warehouse.folder.players.name}, {spoken(problem)}", warning=True)
    for name, other in [pair for pair in known.likely_twins() if set(pair) <= set(present)][:_MOST_TWINS]:
        with st.container(horizontal=True, vertical_alignment="center"):
            note(say("names.twins", name=name, other=other))
            _offer("join", "twins", warehouse.folder, people.join, name, other)


def draw_names(warehouse: Snapshot, known: people.People, present: list[str]) -> None:
    section("names.title")
    choose = partial(st.selectbox, index=None, placeholder=say("names.choose"), width=240)
    present = list(dict.fromkeys([*present, *sorted(known.spellings)]))  # a spelling may be in other deals than these
    with st.container(horizontal=True, vertical_alignment="bottom"):
        other = choose(say("names.other"), present, key="join_other")
        name = choose(
            say("names.name"), [each for each in present if each != other], key="join_name", accept_new_options=True
        )
        _offer("join", "form", warehouse.folder, people.join, name, other)
    joined = {
        spelling: f"{spelling} → {person}"
        for person in present
        for spelling in known.spellings.get(person, ())
        if spelling.lower() != person.lower()
    }
    if joined:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            spelling = choose(say("names.joined"), list(joined), format_func=joined.__getitem__, key="part_name")
            _offer("part", "form", warehouse.folder, people.part, spelling)
