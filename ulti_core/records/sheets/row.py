"""One deal of a score sheet, as a record."""

from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

import msgspec

from ulti_core.errors import Unreadable
from ulti_core.records.model import Deal, population_of
from ulti_core.records.payments import Points
from ulti_core.records.sheets.story import NOT_TOLD, Story, claim_of, standard_contract
from ulti_core.rules import RuleLibrary, RuleSet
from ulti_core.text.languages import tell


class SheetRow(msgspec.Struct, gc=False):
    id: str | None
    story: Story
    players: tuple[str, ...]  # by column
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

    def label(self) -> str | None:
        return self.id

    def own_rules(self, library: RuleLibrary) -> None:
        return None

    def as_written(self) -> dict[str, str]:
        """What is not blank, under the standard headers. `failed` is "?" where the sheet leaves that to the points."""
        sitter = "" if self.sitter is None else self.players[self.sitter]
        cells = story_cells(self.story) | {"sitter": sitter, "board": self.board, "origin": self.origin}
        cells |= {"deal": self.id or "", "stake": str(self.stake or ""), "penalty": "yes" * self.is_penalty}
        return {header: text for header, text in cells.items() if text}

    def spell_out(self, rules: RuleSet) -> Deal:
        seats, columns = _seating(self.players, self.sitter)
        claim = claim_of(self.story, seats, rules)
        if self.points is None and claim is None:
            raise Unreadable(tell("story.nothing"))
        is_open = claim and len(claim.versions) > 1 and (not claim.is_plain or self.story.failed == "failed")
        if self.points is None and is_open:
            raise Unreadable(tell("story.no_result" if self.story.failed == NOT_TOLD else "story.which_part"))
        return Deal(
            rules,
            claim,
            self._by_seat(self.points),
            seats,
            self.match,
            self.played_at,
            population_of(self.origin),
            columns=columns,
            board=self.board or None,
            meant=self._by_seat(self.meant),
        )

    def _by_seat(self, points: Points | None) -> Points | None:
        if points is None or self.sitter is None:
            return points
        return (*points[: self.sitter], *points[self.sitter + 1 :], points[self.sitter])


@lru_cache(maxsize=4096)
def story_cells(story: Story) -> dict[str, str]:
    cells: dict[str, str] = msgspec.structs.asdict(story)
    with suppress(Unreadable):
        name, hand_game = standard_contract(story.contract)
        cells["contract"] = f"{name} hand" if hand_game else name
    return cells


@lru_cache(maxsize=4096)
def _seating(players: tuple[str, ...], sitter: int | None) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """The players by seat, and the seat of each column."""
    order = sorted(range(len(players)), key=lambda column: column == sitter)
    return tuple(players[column] for column in order), tuple(map(order.index, range(len(players))))
