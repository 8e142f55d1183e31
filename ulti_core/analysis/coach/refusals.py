"""Why a position or a question is refused."""

from ulti_core.errors import UltiError
from ulti_core.text.languages import tell


class Refusal(UltiError):
    """A position or question that the coach rejects. `cause` is its message's key in the table `refusals`."""

    def __init__(self, cause: str, /, **values: object) -> None:
        super().__init__(tell(f"refusals.{cause}", **values))
        self.cause = cause
