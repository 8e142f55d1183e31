"""How each study is put to a player: what its sentence goes by, and which page asks it."""

from typing import NamedTuple

from dashboards.components import context
from pipelines.simulation.studies.files import Study, shipped_studies

HAND_QUESTIONS = ("ulti", "piros-ulti", "40-100", "20-100", "four-aces", "40-100-ulti", "betli", "silent-100")
AUCTION_QUESTIONS = ("kontra-ulti", "kontra", "rekontra-ulti", "talon", "discard", "concede", "lead")
# The two things that a player would count first. By trumps alone, the hands that are worth a 100 drown among the rest.
_COUNTED = {
    **dict.fromkeys(("ulti", "piros-ulti"), ("trumps", "side_aces")),
    **dict.fromkeys(("40-100", "20-100", "silent-100"), ("top_trumps", "side_aces")),
    "40-100-ulti": ("trumps", "top_trumps"),
    **dict.fromkeys(("four-aces", "kontra"), ("aces", "trumps")),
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


def under_chosen_rules(study: Study) -> Study:
    """A shipped study follows the sidebar. A user's own names its rules."""
    selection = context.current().selection
    return study.changed(rules=selection.rules) if selection and study.is_shipped else study


def shipped(name: str) -> Study:
    return under_chosen_rules(shipped_studies()[name])
