"""Why a position or a question is refused, in English and in Hungarian."""

from pathlib import Path

from ulti_core.errors import UltiError
from ulti_core.text.languages import Catalogue, Message

_CATALOGUE = Catalogue(Path(__file__).with_name("locales"))


class Refusal(UltiError):
    def __init__(self, cause: str, /, **values: object) -> None:
        self.cause = cause
        self.message: Message = _CATALOGUE.tell(f"refusals.{cause}", **values)
        super().__init__(self.message)
