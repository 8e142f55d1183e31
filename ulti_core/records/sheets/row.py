"""One deal of a score sheet, as a record."""

from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

import msgspec

from ulti_core.errors import Unreadable
from ulti_core.records.model import Claim, Deal, population_of
from ulti_core.records.payments import Points
from ulti_core.records.sheets.phrases import Seats, UnknownWords
from ulti_core.records.sheets.story import NOT_TOLD, Story, claim_of, standard_contract
from ulti_core.rules import RuleLibrary, RuleSet
from ulti_core.text.languages import tell


class SheetRow(msgspec.Struct, gc=False):
    id: str | None
    story: Story
    players: tuple[str, ...]  # the three or four at the table in this deal, by column
    points: Points | None  # this deal's change, by column
    sitter: int | None  # the column of the dealer who sits out
    played_at: str | None
    match: str
    origin: str = ""
    board: str = ""
    meant: Points | None = None  # what the sheet's own totals prove, where the points are mistyped
    stake: Decimal | None = None  # the money that a point is worth in this deal
    is_penalty: bool = False  # no deal, but it counts in the totals
    words: str = ""  # the contract and a revoke as written, if the row counts as points
    away: str = ""  # those who sit out, as written, where they are several

    def label(self) -> str | None:
        return self.id

    def own_rules(self, library: RuleLibrary) -> None:
        return None

    def as_written(self) -> dict[str, str]:
        """The fields of a typed row that are not blank. What the sheet leaves to the points is "?"."""
        fields = dict(_written_story(self.story, bool(self.words)))
        if self.meant:
            cells = zip(self.players, self.points or (), self.meant, strict=False)
            fields["slip"] = next((name for name, written, right in cells if written != right), "")
        if self.away or self.sitter is not None:
            fields["sitter"] = self.away or self.players[self.sitter or 0]
        time = self.played_at if self.played_at and "T" in self.played_at else ""
        others = time, self.id, self.board, self.origin, self.stake, self.is_penalty and "yes"
        for name, value in zip(("time", "deal", "board", "origin", "stake", "penalty"), others, strict=True):
            if value:
                fields[name] = str(value)
        return fields

    def at_its_word(self) -> "SheetRow":
        """The row, if there was no kontra or silent bonus that the sheet does not name."""
        untold = {name: "" for name in ("kontra", "silent") if getattr(self.story, name) == NOT_TOLD}
        return msgspec.structs.replace(self, story=msgspec.structs.replace(self.story, **untold))

    def spell_out(self, rules: RuleSet) -> Deal:
        seats, columns = _seating(self.players, self.sitter)
        claim = None if self.is_penalty else self._claim(seats, rules)
        if self.points is None and claim is None:
            raise Unreadable(tell("story.nothing"))
        is_open = claim and (not claim.is_plain or (self.story.failed == "failed" and len(claim.made) > 1))
        if self.points is None and is_open:
            raise Unreadable(tell("story.no_result" if self.story.failed == NOT_TOLD else "story.which_part"))
        written, meant, population = self._by_seat(self.points), self._by_seat(self.meant), population_of(self.origin)
        deal = Deal(rules, claim, written, seats, self.match, self.played_at, population)
        deal.columns, deal.board, deal.meant, deal.is_penalty = columns, self.board or None, meant, self.is_penalty
        return deal

    def _claim(self, seats: Seats, rules: RuleSet) -> Claim | None:
        try:
            return claim_of(self.story, seats, rules)
        except UnknownWords:
            if self.points is None:
                raise
            return None

    def _by_seat(self, points: Points | None) -> Points | None:
        if points is None or self.sitter is None:
            return points
        return (*points[: self.sitter], *points[self.sitter + 1 :], points[self.sitter])


@lru_cache(maxsize=4096)
def _written_story(story: Story, keeps_its_words: bool) -> dict[str, str]:
    fields: dict[str, str] = msgspec.structs.asdict(story)
    with suppress(Unreadable):
        name, hand_game = standard_contract(story.contract)
        fields["contract"] = story.contract if keeps_its_words else f"{name} hand" if hand_game else name
    return {name: text for name, text in fields.items() if text}


@lru_cache(maxsize=4096)
def words_kept(story: Story, players: tuple[str, ...], sitter: int | None, rules: RuleSet) -> str:
    """What a row tells, if we cannot score that and it counts as points."""
    try:
        claim_of(story, _seating(players, sitter)[0], rules)
    except Unreadable as problem:
        return story.words if isinstance(problem, UnknownWords) else ""
    return ""


@lru_cache(maxsize=4096)
def _seating(players: tuple[str, ...], sitter: int | None) -> tuple[Seats, tuple[int, ...]]:
    """The players by seat, and the seat of each column."""
    order = sorted(range(len(players)), key=lambda column: column == sitter)
    return tuple(players[column] for column in order), tuple(map(order.index, range(len(players))))
