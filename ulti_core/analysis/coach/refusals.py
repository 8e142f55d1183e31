"""Why a position or a question is refused."""

from ulti_core.errors import UltiError
from ulti_core.text.languages import tell


class Refusal(UltiError):
    """`cause` is the key of its message in the table `refusals`."""

    def __init__(self, cause: str, /, **values: object) -> None:
        super().__init__(tell(f"refusals.{cause}", **values))
        self.cause = cause
