"""The pages: how the sidebar groups them, which of its filters each one uses, and who may open it."""

from typing import NamedTuple

from pipelines.service.invitations import Role

_ALL = ("rules", "population", "dates", "player")


class Page(NamedTuple):
    name: str  # names its script in screens/, its URL, and its table of texts
    group: str
    filters: tuple[str, ...] = ()
    follows: str = ""  # which changes redraw it: the stored `results`, or the `scores` being kept
    role: Role = Role.MEMBER  # the lowest role that may open it

    @property
    def is_about_people(self) -> bool:
        """Whether it is a club page. Those open on the club's own records, and the others on the bots' deals."""
        return self.group == "club"


PAGES = {
    page.name: page
    for page in (
        Page("contracts", "learn", _ALL, "results"),
        Page("hands", "learn", _ALL),
        Page("auction", "learn", _ALL),
        Page("rules", "learn", role=Role.ORGANISER),
        Page("advisor", "play"),
        Page("practice", "play"),
        Page("drills", "play"),
        Page("me", "club", ("rules", "population", "dates"), "results"),
        Page("tonight", "club", (), "scores"),
        Page("tournament", "club", (), "scores"),
        Page("players", "club", _ALL, "results"),
        Page("ratings", "club", ("rules", "population", "dates"), "results"),
        Page("bidding", "club", _ALL, "results"),
        Page("deals", "club", _ALL),
        Page("data", "data", role=Role.ORGANISER),
        Page("studies", "data", ("rules",), role=Role.ORGANISER),
        Page("bots", "data", ("rules",)),
        Page("sql", "data", role=Role.ORGANISER),
    )
}
