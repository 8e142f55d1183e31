"""What the warehouse says about a club's records."""

from ulti_core.text.languages import Catalogue

WORDS = Catalogue("pipelines")
tell = WORDS.tell
