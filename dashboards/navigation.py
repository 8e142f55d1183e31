"""The pages: how the sidebar groups them, and which of its filters each one uses."""

from typing import NamedTuple

_ALL = ("rules", "population", "dates", "player")


class Page(NamedTuple):
    name: str  # of its script in screens/, its address, and its table of texts
    group: str
    filters: tuple[str, ...] = ()

    @property
    def is_about_people(self) -> bool:
        """Such a page opens on the club's own records, and any other on the bots' deals."""
        return self.group == "club"


PAGES = {
    page.name: page
    for page in (
        Page("contracts", "learn", _ALL),
        Page("hands", "learn", _ALL),
        Page("auction", "learn", _ALL),
        Page("rules", "learn"),
        Page("advisor", "play"),
        Page("practice", "play"),
        Page("players", "club", _ALL),
        Page("ratings", "club", ("rules", "population", "dates")),
        Page("bidding", "club", _ALL),
        Page("deals", "club", _ALL),
        Page("data", "data"),
        Page("studies", "data", ("rules",)),
        Page("bots", "data", ("rules",)),
        Page("sql", "data"),
    )
}
