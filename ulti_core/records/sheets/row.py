"""One row of a score sheet, and what its words claim."""

import re
from collections.abc import Iterator
from itertools import combinations

import msgspec

from ulti_core.errors import Unreadable, quoted
from ulti_core.game.ledger import to_text
from ulti_core.kernel.codes import DEFENCE, NONE, Part
from ulti_core.kernel.judging import Outcome
from ulti_core.records.model import Claim, Deal, Players, population_of
from ulti_core.records.record import find_seat, parts_meant
from ulti_core.records.sheets.reading import STORY
from ulti_core.rules import RuleLibrary, RuleSet
from ulti_core.rules.contracts import PART_NAMES, parse_bid
from ulti_core.text.words import fold

_NOTHING = {"", "-", "–", "—", "no", "nem", "none", "nincs", "false", "0"}
_YES = {"x", "yes", "igen", "true", "1", "bukott", "failed", "kontra", "rekontra"}
_EVERYTHING = {"all", "mind", "minden"}
_CONCEDED = {"conceded", "concede", "bedobas", "bedobva", "bedobta"}
_NO_CONTRACT = {"ramsch", "pass", "all pass", "korpassz"}
_HAND_GAME = re.compile(r"\b(hand game|hand|kezbol)\b")
_BONUS = re.compile(r"\b(?:(def|ellen)[a-z]*\s*)?((?:negy|four|[24]0)[ -]?\w+|\w+)(?::\s*([^,;]+))?")
_PERSONAL = re.compile(r"([^:,;]+)(?::([^,;]+))?")


class SheetRow(msgspec.Struct):
    id: str | None
    fields: dict[str, str]
    players: tuple[str, ...]  # by column
    points: tuple[int, ...] | None  # this deal's change, by column
    sitter: int | None  # the column of the dealer who sits out
    played_at: str | None
    match: str

    def label(self) -> str | None:
        return self.id

    def as_written(self) -> dict[str, str]:
        """The row's story under the standard headers."""
        story = {name: self.fields[name] for name in (*STORY, "origin") if self.fields.get(name)}
        return story if self.sitter is None else story | {"sitter": self.players[self.sitter]}

    def own_rules(self, library: RuleLibrary) -> None:
        return None

    def spell_out(self, rules: RuleSet) -> Deal:
        seats = sorted(range(len(self.players)), key=lambda column: column == self.sitter)
        players = tuple(self.players[column] for column in seats)
        written = tuple(self.points[column] for column in seats) if self.points else None
        claim = _claim(self.fields, players, rules)
        if claim is None and written is None:
            raise Unreadable("the row has no scores, and no declarer and contract to work them out from")
        if claim and written is None and len(claim.outcomes) > 1:
            raise Unreadable("the row has no scores, and no column `failed` says how it ended")
        columns = tuple(seats.index(column) for column in range(len(seats)))
        return Deal(
            rules,
            claim,
            written,
            players,
            self.match,
            self.played_at,
            population_of(self.fields.get("origin")),
            columns=columns,
        )


def _claim(fields: dict[str, str], players: Players, rules: RuleSet) -> Claim | None:
    words, hand_game = _HAND_GAME.subn("", fold(fields.get("contract", "")))
    if words in _NOTHING | _NO_CONTRACT or fields.get("declarer", "") in ("", "-"):
        return None
    declarer = _active_seat(fields["declarer"], players)
    contract = rules.find(words)
    parts = parse_bid(words).paid_parts(rules.options.contracts.attached_parti)
    conceded = fold(fields.get("failed", "")) in _CONCEDED
    if conceded:
        failures = [parts]
    elif "failed" in fields:
        failures = [_named_parts(fields["failed"], words, parts, "failed")]
    else:
        failures = [list(some) for size in range(len(parts) + 1) for some in combinations(parts, size)]
    if stray := set(failures[0]) - set(parts):
        raise Unreadable(f"{PART_NAMES[min(stray)]} is marked as failed, but {quoted(words)} has no such part")
    ours, theirs, seven_seat, marriages = _bonuses(fields.get("silent", ""), declarer, players, rules)
    outcomes = [
        Outcome(sum(1 << part for part in parts if part not in failed), ours, theirs, seven_seat, conceded)
        for failed in failures
        if not (ours >> Part.HUNDRED & 1 and Part.PARTI in failed)
        and not (theirs >> Part.HUNDRED & 1 and Part.PARTI in parts and Part.PARTI not in failed)
    ]
    if not outcomes:
        raise Unreadable("the silent 100 is given to the side that lost the parti")
    kontras = "".join(to_text(*call) for call in _kontras(fields, words, parts, declarer, players))
    position = NONE if contract is None else contract
    return Claim(position, fields["contract"], declarer, bool(hand_game), marriages, kontras, tuple(outcomes))


def _active_seat(name: str, players: Players) -> int:
    if name.strip().isdigit() and name.strip() not in players:
        raise Unreadable(f"{quoted(name)} is not the name of a player")
    seat = find_seat(name, players)
    if seat == 3:
        raise Unreadable(f"{quoted(name)} deals and sits this one out")
    return seat


def _named_parts(text: str, contract: str, parts: list[Part], column: str) -> list[Part]:
    if fold(text) in _NOTHING:
        return []
    if fold(text) in _EVERYTHING or (fold(text) in _YES and len(parts) == 1):
        return parts
    if fold(text) in _YES:
        raise Unreadable(f"{quoted(text)} under `{column}` does not say which part of {quoted(contract)}")
    return parts_meant(re.sub(r"\b(es|and)\b", " ", fold(text)), contract)


def _kontras(
    fields: dict[str, str], contract: str, parts: list[Part], declarer: int, players: Players
) -> Iterator[tuple[int, int]]:
    """The calls that lead to the stakes written down. Each call implies those below it."""
    levels: dict[Part, dict[int, int]] = {}
    for level, column in enumerate(("kontra", "rekontra", "szubkontra"), 1):
        for words, names in _PERSONAL.findall(re.sub(r"(:\s*\S+)\s+(?=[^\s,;:]+:)", r"\1,", fields.get(column, ""))):
            if not names and not _is_parts(words) and any(fold(words) == fold(name or "") for name in players):
                raise Unreadable(f"under `{column}`, write the part with each name, like 'betli:{words.strip()}'")
            for part in _named_parts(words, contract, parts, column):
                doubled = levels.setdefault(part, {})
                if names and DEFENCE in doubled:  # the kontra was both defenders'
                    names = ""
                for seat in [_active_seat(names, players)] if names else list(doubled) or [DEFENCE]:
                    named_self = seat == declarer and column == "rekontra"
                    doubled.update(dict.fromkeys((list(doubled) or [DEFENCE]) if named_self else [seat], level))
    for part, doubled in levels.items():
        for top in sorted(set(doubled.values()), reverse=True):
            seats = [seat for seat, level in doubled.items() if level == top]
            # Where kontra binds both, naming both is one call.
            callers = [DEFENCE] if len(seats) == 2 and declarer not in seats else seats
            for level in range(top):
                yield from ((seat, part) for seat in ([declarer] if level % 2 else callers))


def _is_parts(words: str) -> bool:
    try:
        return bool(parts_meant(words, None))
    except Unreadable:
        return False


def _bonuses(text: str, declarer: int, players: Players, rules: RuleSet) -> tuple[int, int, int, int]:
    """The declarer's and the defenders' silent bonuses, who played the last 7, and the marriages paid."""
    silent = rules.options.silent
    ours = theirs = marriages = 0
    seven_seat = NONE
    words = re.sub(r"\b(csendes|silent|es|and)\b", " ", fold(text))
    words = re.sub(r"(?<!\w)[-−–](?=\w)(?:(def|ellen)[a-z]*\s*)?", lambda lost: f"{lost[1] or ''} bukott_", words)
    words = "" if fold(text) in _NOTHING else re.sub(r"\b(bukott|failed)\s+", "bukott_", words)
    if _BONUS.sub("", words).strip(" ,;+."):
        raise Unreadable(f"{quoted(text)} is not a list of silent bonuses, like 'ulti, def 100' or '-ulti'")
    for defence, word, name in _BONUS.findall(words):
        lost = word.startswith("bukott_")
        if word in ("marriage", "20", "40"):
            marriages, ours = marriages + 1, ours | 1 << Part.MARRIAGE
            continue
        seat = _active_seat(name, players) if name else DEFENCE if defence else declarer
        for part in parts_meant(word.removeprefix("bukott_"), None):
            if part == Part.HUNDRED and (silent.hundred_40 or silent.hundred_20):
                raise Unreadable("these rules have two silent 100s; write '40-100' or '20-100'")
            if part in (Part.HUNDRED_40, Part.HUNDRED_20) and silent.hundred:
                part = Part.HUNDRED
            if part == Part.ULTI and seat == DEFENCE and silent.defender_ulti != "shared":
                raise Unreadable("a defender's silent ulti is personal under these rules; write 'ulti:Name'")
            if part == Part.ULTI:
                seven_seat = seat
            elif lost:
                raise Unreadable(f"only a silent ulti can fail, not a silent {PART_NAMES[part]}")
            ours |= (not lost and seat == declarer) << part
            theirs |= (not lost and seat != declarer) << part
    return ours, theirs, seven_seat, min(marriages, 4)
