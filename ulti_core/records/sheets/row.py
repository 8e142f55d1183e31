"""One deal of a score sheet as a record, in points and with its players seated."""

from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

import msgspec

from ulti_core.errors import Unreadable, quoted
from ulti_core.records import limits
from ulti_core.records.model import Claim, Deal, Entry, SheetEvening, population_of
from ulti_core.records.payments import Points
from ulti_core.records.sheets.cells import CENTS, amount, deal_number
from ulti_core.records.sheets.phrases import Seats, UnknownWords
from ulti_core.records.sheets.rows import Played
from ulti_core.records.sheets.seating import FULL_TABLE, SheetSeating
from ulti_core.records.sheets.story import NO_STORY, NOT_TOLD, Story, claim_of, standard_contract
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
    meant: Points | None = None  # the corrected points, where the sheet's own totals prove a typo
    stake: Decimal | None = None  # the money that a point is worth in this deal
    is_penalty: bool = False  # a penalty is not a deal, but it counts in the totals
    words: str = ""  # the contract or revoke as written, if we cannot score it and only the points count
    away: str = ""  # those who sit out, as written, where they are several
    rules: RuleSet | None = None  # of its tournament

    def label(self) -> str | None:
        return self.id

    def own_rules(self, library: RuleLibrary) -> RuleSet | None:
        return self.rules

    def as_written(self) -> dict[str, str]:
        """The row as the non-blank fields of a `TypedRow`. A "?" stands for what must be inferred from the points."""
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
        """A copy that assumes no kontra and no silent bonus where the sheet does not mention them."""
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
        written, meant = self.points, self.meant
        if self.sitter is not None:
            written, meant = _sitter_last(written, self.sitter), _sitter_last(meant, self.sitter)
        deal = Deal(rules, claim, written, seats, self.match, self.played_at, population_of(self.origin))
        deal.columns, deal.board, deal.meant, deal.is_penalty = columns, self.board or None, meant, self.is_penalty
        return deal

    def _claim(self, seats: Seats, rules: RuleSet) -> Claim | None:
        try:
            return claim_of(self.story, seats, rules)
        except UnknownWords:
            if self.points is None:
                raise
            return None


def _sitter_last(points: Points | None, sitter: int) -> Points | None:
    return points and (*points[:sitter], *points[sitter + 1 :], points[sitter])


def entry_of(
    deal: Played,
    seating: SheetSeating,
    names: tuple[str, ...],
    unit: Decimal,
    evening: SheetEvening,
    match: str,
    rules: RuleSet,
) -> Entry:
    """Build a deal's `Entry`, dividing its cells by `unit` to get points. The caller fills in the raw text."""
    row, facts, (places, sitter) = deal.row, deal.row.facts, seating
    problem, is_penalty = deal.problem, row.role == "penalty"
    try:
        points = _in_points(deal.change, places, unit)
        meant = deal.meant and _in_points(deal.meant, places, unit)
    except Unreadable as odd_amount:
        points, meant, problem = None, None, problem or odd_amount
    if sitter is None and len(places) == FULL_TABLE and points and (is_penalty or all(points)):
        sitter = min(range(FULL_TABLE), key=lambda each: abs(points[each]))  # who it was changes nobody's points
    players = tuple([names[place] for place in places])
    story = NO_STORY if is_penalty else row.story
    if len(places) > FULL_TABLE:
        problem = problem or Unreadable(tell("sheet.too_many_players", players=", ".join(map(quoted, players))))
    elif len(places) != 3 and sitter is None:
        problem = problem or Unreadable(tell("sheet.who_sits_out"))
    label = deal_number(facts.deal) if facts.deal and (not is_penalty or facts.deal[0].isdigit()) else None
    body = SheetRow(label, story, players, points, sitter, row.played_at, match, facts.origin, facts.board, meant)
    price = deal.price if deal.price != 1 else None
    body.stake, body.is_penalty = unit if unit != 1 else price or row.stake or None, is_penalty
    body.words = _words_kept(story, players, sitter, rules) if story is not NO_STORY else ""
    body.away = facts.sitter if sitter is None and len(names) > FULL_TABLE else ""
    if not problem:
        return Entry(row.line or None, "", body, evening=evening)
    # In a rejected row, show "?" for numbers that may be money or totals rather than this deal's points.
    is_in_points = unit == 1 and not deal.hides_change
    texts = [text if is_in_points or not text or text in row.scores.texts else "?" for text in row.scores.cells]
    cells = zip(players, map(str, points), strict=True) if points else zip(names, texts, strict=True)
    fields = body.as_written() | {name: text for name, text in cells if text}
    return Entry(row.line or None, "", problem, label, evening, fields)


@lru_cache(maxsize=16384)
def _in_points(cents: Points | None, places: tuple[int, ...], unit: Decimal) -> Points | None:
    for each in cents or ():
        if each % (CENTS * unit) or abs(each) > limits.SCORE * CENTS * unit:
            shown = {"text": quoted(amount(each)), "amount": amount(each), "stake": unit}
            raise Unreadable(tell("sheet.not_points" if unit == 1 else "sheet.not_a_multiple", **shown))
    return cents and tuple(int(cents[place] / (CENTS * unit)) for place in places)


def match_name(evening: SheetEvening, occasion: str | None = None) -> str:
    return evening.name or " ".join(filter(None, (evening.day or occasion, ", ".join(sorted(evening.players)))))


@lru_cache(maxsize=4096)
def _written_story(story: Story, keeps_its_words: bool) -> dict[str, str]:
    fields: dict[str, str] = msgspec.structs.asdict(story)
    with suppress(Unreadable):
        name, hand_game = standard_contract(story.contract)
        fields["contract"] = story.contract if keeps_its_words else f"{name} hand" if hand_game else name
    return {name: text for name, text in fields.items() if text}


@lru_cache(maxsize=4096)
def _words_kept(story: Story, players: tuple[str, ...], sitter: int | None, rules: RuleSet) -> str:
    """The story's text if it has words that we cannot score, so that only the points count; otherwise ""."""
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
