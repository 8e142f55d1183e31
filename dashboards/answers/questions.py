"""How each study is put to a player: what its sentence goes by, and which page asks it."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from dashboards.answers.verdicts import HOLDING, Bid, judge_bids
from dashboards.components import context
from pipelines.simulation.studies.files import Study, shipped_studies
from pipelines.simulation.studies.results import pairs, results

HAND_QUESTIONS = ("ulti", "piros-ulti", "40-100", "20-100", "four-aces", "40-100-ulti", "betli", "silent-100")
AUCTION_QUESTIONS = ("kontra-ulti", "kontra", "rekontra-ulti", "talon", "discard", "concede", "lead")
# These are answered by holding: trumps, their ace and ten, and side aces. Betli counts holes instead.
_BY_HOLDING = tuple(name for name in HAND_QUESTIONS if name != "betli")
# The choice that can only gain from more of what the sentence counts.
_FAVOURED = {
    "kontra-ulti": "double",
    "kontra": "double",
    "rekontra-ulti": "redouble",
    "talon": "take",
    "concede": "play",
}
# The two things that a player would count first. By trumps alone, the hands that are worth a 100 drown among the rest.
_COUNTED = {
    **dict.fromkeys(("ulti", "piros-ulti"), ("trumps", "side_aces")),
    **dict.fromkeys(("40-100", "20-100", "silent-100"), ("top_trumps", "side_aces")),
    "40-100-ulti": ("trumps", "top_trumps"),
    "four-aces": ("side_aces", "trump_ace"),
    "kontra": ("aces", "trumps"),
    **dict.fromkeys(("rekontra-ulti", "lead"), ("trumps", "trump_ace")),
    "talon": ("trumps", "seven"),
    "concede": ("aces", "marriages"),
}


class Breakdown(NamedTuple):
    """The sentence and the chart go `along` one column, and are `split` by another. The reader may fix the others."""

    along: str | None
    split: str | None
    others: tuple[str, ...]

    @property
    def by(self) -> list[str]:
        return [name for name in (self.along, self.split) if name]


def breakdown_of(study: Study) -> Breakdown:
    # Contracts pay so differently that no answer holds across them, so the reader picks one.
    along = next((name for name in study.by if name != "contract"), study.by[0] if study.by else None)
    along, split = _COUNTED[study.name] if study.is_shipped and study.name in _COUNTED else (along, None)
    return Breakdown(along, split, tuple(name for name in study.by if name not in (along, split)))


def goes_by_holding(study: Study) -> bool:
    return study.is_shipped and study.name in _BY_HOLDING


def bids_of(study: Study, fixed: Mapping[str, Any]) -> list[Bid]:
    """The verdicts behind both the sentence and the bid chart. A holding that the reader picks changes none."""
    beyond = [name for name in study.by if name not in (*HOLDING, "top_trumps")]
    known = {name: fixed[name] for name in beyond if name in fixed}
    stored = results(context.current().warehouse, study)
    return _judged(study, known, [name for name in beyond if name not in known], (study.name, stored.write_json()))


@st.cache_data(max_entries=64, show_spinner=False)
def _judged(_study: Study, known: dict[str, Any], finer: list[str], figures: tuple[str, str]) -> list[Bid]:
    """This reads the trials several times, so it is kept until the study's stored `figures` change."""
    return judge_bids(partial(pairs, context.current().warehouse, _study, **known), finer)


def favoured_choice(study: Study) -> str | None:
    return _FAVOURED.get(study.name) if study.is_shipped else None


def under_chosen_rules(study: Study) -> Study:
    """A shipped study follows the sidebar. A user's own names its rules."""
    selection = context.current().selection
    return study.changed(rules=selection.rules) if selection and study.is_shipped else study


def shipped(name: str) -> Study:
    return under_chosen_rules(shipped_studies()[name])
