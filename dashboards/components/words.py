"""Everything that the dashboard says, in the reader's language."""

from pathlib import Path

from pipelines.lake.words import WORDS
from ulti_core.text.languages import Catalogue

_CATALOGUE = Catalogue(*WORDS.folders, Path(__file__).parent.parent / "locales")
catalogue, say = _CATALOGUE.texts, _CATALOGUE.say
