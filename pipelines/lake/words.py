"""The catalogue of the translated messages of `pipelines`."""

from ulti_core.text.languages import Catalogue

WORDS = Catalogue("pipelines")
tell = WORDS.tell
