"""What the warehouse says about a club's records."""

from pathlib import Path

from ulti_core.text.languages import Catalogue

WORDS = Catalogue(Path(__file__).parent.with_name("locales"))
tell = WORDS.tell
