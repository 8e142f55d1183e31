"""How each study is put to a player: what its sentence goes by, and which page asks it."""

from typing import NamedTuple

from dashboards.components import context
from pipelines.simulation.studies.files import Study, shipped_studies

HAND_QUESTIONS = ("ulti", "piros-ulti", "40-100", "20-100", "four-aces", "40-100-ulti", "betli", "silent-100")
AUCTION_QUESTIONS = ("kontra-ulti", "kontra", "rekontra-ulti", "talon", "discard", "concede", "lead")
_DECISIVE = ("trump_ace", "seven")  # cards that change an answer so much that it names them


class Breakdown(NamedTuple):
    """The sentence and the chart go `along` one column, and are `split` by a card. The reader may fix the others."""

    along: str | None
    split: str | None
    others: tuple[str, ...]

    @property
    def by(self) -> list[str]:
        return [name for name in (self.along, self.split) if name]


def breakdown_of(study: Study) -> Breakdown:
    # Contracts pay so differently that no answer holds across them, so the reader picks one.
    along = next((name for name in study.by if name != "contract"), study.by[0] if study.by else None)
    split = next((name for name in _DECISIVE if name in study.by and along == "trumps"), None)
    return Breakdown(along, split, tuple(name for name in study.by if name not in (along, split)))


def under_chosen_rules(study: Study) -> Study:
    """A shipped study follows the sidebar. A user's own names its rules."""
    selection = context.current().selection
    return study.changed(rules=selection.rules) if selection and study.is_shipped else study


def shipped(name: str) -> Study:
    return under_chosen_rules(shipped_studies()[name])
