"""How each study is put to a player: what its sentence goes by, and which page asks it."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from dashboards.answers.verdicts import HOLDING, BidThreshold, judge_bids
from dashboards.components import context
from pipelines.simulation.studies.files import Study, shipped_studies
from pipelines.simulation.studies.menus import fitted_to
from pipelines.simulation.studies.results import pairs, results
from ulti_core.kernel.auction import forehand_size

HAND_QUESTIONS = ("ulti", "piros-ulti", "40-100", "20-100", "four-aces", "40-100-ulti", "betli", "silent-100")
AUCTION_QUESTIONS = ("kontra-ulti", "kontra", "rekontra-ulti", "talon", "discard", "concede", "lead")
# These are answered by holding: trumps, their ace and ten, and side aces. Betli counts holes instead.
_BY_HOLDING = tuple(name for name in HAND_QUESTIONS if name != "betli")
# For each study, the choice that can only get better as the counted features of the hand grow.
_FAVOURED = {
    "kontra-ulti": "double",
    "kontra": "double",
    "rekontra-ulti": "redouble",
    "talon": "take",
    "concede": "play",
}


def goes_by_holding(study: Study) -> bool:
    return study.is_shipped and study.name in _BY_HOLDING


def bids_of(study: Study, fixed: Mapping[str, Any]) -> list[BidThreshold]:
    """The bid thresholds behind both the sentence and the bid chart. Filters on the holding itself are ignored."""
    beyond = [name for name in study.by if name not in (*HOLDING, "top_trumps")]
    known = {name: fixed[name] for name in beyond if name in fixed}
    stored = results(context.current().warehouse, study)
    return _judged(study, known, [name for name in beyond if name not in known], (study.as_toml(), stored.write_json()))


@st.cache_data(max_entries=64, show_spinner=False)
def _judged(_study: Study, known: dict[str, Any], finer: list[str], figures: tuple[str, str]) -> list[BidThreshold]:
    """`judge_bids`, cached until the study's stored `figures` change, since it reads the trials several times."""
    return judge_bids(partial(pairs, context.current().warehouse, _study, **known), finer)


def favoured_choice(study: Study) -> str | None:
    return _FAVOURED.get(study.name) if study.is_shipped else None


def under_rules(study: Study, name: str | None = None) -> Study | None:
    """Adapt a shipped study to a rule set, by default the sidebar's. None if the question does not arise under it."""
    if not study.is_shipped:  # a user's own study names its rules itself
        return study
    name, library = name or context.chosen_rules(), context.rule_library()
    return fitted_to(library.named(name), study) if name in library.names() else None


def shipped(name: str) -> Study | None:
    return under_rules(shipped_studies()[name])


def cards_in_hand(rules: str) -> int:
    """How many cards the forehand holds when opening the auction."""
    return int(forehand_size(context.rule_library().named(rules).kernel))
