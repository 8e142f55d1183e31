"""Everything that the dashboard says, in the reader's language."""

from collections.abc import Mapping
from typing import Any

from ulti_core.text.languages import Catalogue, from_store, spoken

_CATALOGUE = Catalogue("pipelines", "dashboards")
catalogue, say = _CATALOGUE.texts, _CATALOGUE.say


def stored_message(row: Mapping[str, Any]) -> str:
    """The message of a stored deal or reject, in the reader's language."""
    return spoken(from_store(row["message"], row.get("wording") or row.get("message_hu")))
