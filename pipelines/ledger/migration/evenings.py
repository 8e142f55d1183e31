"""Rebuild evenings, their versions and the questions about them from the rows of the old batches."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import msgspec

from pipelines.lake.columns import ITEM_FIELDS
from pipelines.lake.words import tell
from pipelines.ledger import model
from pipelines.ledger.file import Ledger
from pipelines.ledger.model import NUMBERS_A_READING, Evening, EveningVersion, Import, PlayedRow, Question, Row
from ulti_core.game.logs import pairs_in
from ulti_core.kernel.codes import Ending, Part
from ulti_core.records.model import origin_of
from ulti_core.rules.contracts import PART_NAMES
from ulti_core.text.languages import to_store

Stored = dict[str, Any]  # a row of an old file
Fetch = Callable[[str], list[Stored]]
_LEVELS = ("kontra", "rekontra", "szubkontra")


def move_evenings(ledger: Ledger, fetch: Fetch, imports: dict[int, Import]) -> None:
    ousted = fetch("FROM ousted")
    superseded, ousters = {each["revision"] for each in ousted}, defaultdict(set)
    for each in (each for each in ousted if each["version"]):
        ousters[each["revision"]].add(each["version"])
    shown = {each["deal_id"]: each for each in fetch("FROM shown SEMI JOIN sheet_rows USING (deal_id)")}
    stored = fetch("FROM sheet_rows ORDER BY abs(evening), evening, version, revision")
    homes = {each["version"]: each["evening"] for each in stored}
    evenings: dict[int, Evening] = {}
    absorbed: dict[int, set[int]] = defaultdict(set)
    sittings: dict[object, list[int]] = defaultdict(list)
    for number, group in groupby(stored, itemgetter("evening")):
        rows = list(group)
        live = [
            each
            for each in rows
            if each["revision"] not in superseded and each["deal_id"] in (None, *shown.keys() & {each["deal_id"]})
        ]
        versions = [_version(list(its), imports) for _, its in groupby(rows, itemgetter("version"))]
        match_id = next((each["match_id"] for each in reversed(live or rows) if each["match_id"]), -number)
        evening = evenings[number] = Evening(id=number, page=0, match_id=match_id, sitting=number, versions=versions)
        if live:
            _put_last_what_counts(evening, live, shown, imports)
            pages = sittings[match_id, evening.day]
            pages.append(number)
            evening.sitting, evening.first_turn = pages[0], model.TURNS_A_PAGE * (len(pages) - 1)
            _link_cards(ledger, evening, shown)
        for version in {
            each for row in rows for each in ousters.get(row["revision"], ()) if homes.get(each, number) != number
        }:
            evening.replaced_by.add(version // NUMBERS_A_READING)
            absorbed[homes[version]].add(number)
        evening.replaced_by = set() if live else evening.replaced_by or {0}
    for evening in evenings.values():
        evening.page, evening.absorbed = ledger.page_for(len(evening.current.rows)), absorbed[evening.id]
        for number in {each.sources[0].id for each in evening.versions} | evening.replaced_by & imports.keys():
            imports[number].evenings.add(evening.id)
        ledger.evenings.put(evening)
    ledger.state.counters["evening"] = max([0, *evenings])
    _move_questions(ledger, fetch, imports, {each["revision"]: model.number_of(each["run_id"]) for each in ousted})


def _put_last_what_counts(
    evening: Evening, live: list[Stored], shown: dict[int, Stored], imports: dict[int, Import]
) -> None:
    """Make the last version the one with exactly the deals that the old views showed. Format 1 may need a new one."""
    alive = {each["deal_id"] for each in live} - {None}
    evening.versions.sort(key=lambda version: version.deal_ids == alive)
    counting = {each["deal_id"] or -each["revision"]: each for each in live}
    counting |= {
        each["deal_id"]: each
        for each in live
        if each["deal_id"] and shown[each["deal_id"]]["revision"] == each["revision"]
    }
    if evening.current.deal_ids != alive:
        evening.versions.append(_version(list(counting.values()), imports))
    rows = evening.current.rows
    for place, (row, counted) in enumerate(zip(rows, evening.rows, strict=True)):
        if row.played and sorted(counted.scores) != sorted((right := _row(counting[row.id])).scores):
            rows[place] = right


def _link_cards(ledger: Ledger, evening: Evening, shown: dict[int, Stored]) -> None:
    """Give a new id to each row that shared one with its logged deal, and record the pair in `evening.cards`."""
    new_ids = {row.id: 0 for row in evening.current.rows if row.played and shown[row.id]["evidence"] == "play"}
    for deal in new_ids:
        new_ids[deal] = ledger.take_number("deal")
        evening.cards[new_ids[deal]] = deal
    for row in (row for version in evening.versions for row in version.rows):
        row.id = new_ids.get(row.id, row.id)


def _version(rows: list[Stored], imports: dict[int, Import]) -> EveningVersion:
    last, deal = max(rows, key=itemgetter("revision")), next((each for each in rows if each["evidence"]), None)
    source = imports[model.number_of(last["run_id"])]
    heading = msgspec.json.decode(last["heading"]) if last["heading"] else _heading_of(last)
    stakes = [each["stake"] and each["stake"].normalize() + 0 for each in rows]
    is_typed = heading.get("source") == "grid"
    return EveningVersion(
        sources=[model.Source(source.id, "" if is_typed else source.file, source.digest)],
        players=tuple(heading["players"]),
        day=heading.get("day"),
        name=heading.get("name"),
        match=(deal and deal["match"]) or None,
        population=heading.get("population", "logs"),
        rules=deal["rules"] if deal else source.settings.rules,
        rows=list(map(_row, rows)),
        said_stakes=stakes if any(stakes) and not is_typed else [],
    )


def _heading_of(row: Stored) -> Stored:
    """Rebuild a heading, which format 1 lacked. There, a sheet with no match column named it after the players."""
    players = _players(row)
    is_named = not row["match"].endswith(", ".join(sorted(players)))
    day = row["day"] and row["day"].isoformat()
    return {"players": players, "day": day, "population": row["population"], "name": row["match"] if is_named else None}


def _players(row: Stored) -> tuple[str, ...]:
    return tuple(filter(None, (row["player_0"], row["player_1"], row["player_2"], row["dealer"])))


def _row(stored: Stored) -> Row:
    message = stored["message"] and (stored["message"], stored["message_hu"] or stored["message"])
    cells = msgspec.json.decode(stored["cells"]) if stored["cells"] else _story_of(stored)
    row = Row(stored["line"], stored["record_id"], stored["status"], cells, message)
    if not stored["evidence"]:
        return msgspec.structs.replace(row, reason=stored["reason"], raw=stored["raw"])
    players, moment = _players(stored), stored["written_at"]
    more = {"sitter": stored["dealer"], "board": stored["board"], "time": moment and "T" in moment and moment}
    return msgspec.structs.replace(
        row,
        cells={name: text for name, text in (cells | more).items() if text and name not in players},
        players=players,
        written=stored["written"] and tuple(stored["written"]),
        scores=(stored["score_0"], stored["score_1"], stored["score_2"]),
        played=msgspec.convert([stored[name] for name in PlayedRow.__struct_fields__], PlayedRow),
        played_at=moment,
        stake=stored["stake"] and stored["stake"].normalize() + 0,
        id=stored["deal_id"] or 0,
    )


def _story_of(deal: Stored) -> dict[str, str]:
    """Rebuild a row's cells from its stored outcome, since format 1 did not keep the words."""
    if not deal.get("contract"):
        return {}
    seats, failed, bonuses = _players(deal), list[str](), list[str]()
    for item in deal["items"]:
        part = PART_NAMES[Part(item & 15)]
        is_silent, is_theirs, is_made = (item >> ITEM_FIELDS[name] & 1 for name in ("silent", "by_defence", "made"))
        failed += [part] if not is_silent and not is_made else []
        bonuses += [("-" if not is_made else "") + ("def " if is_theirs else "") + part] if is_silent else []
    said, answers = defaultdict[str, list[str]](list), Counter[int]()
    for seat, code in pairs_in(deal["kontras"]):
        is_answer = seat == deal["declarer"]
        who = f":{seats[seat]}" if 0 <= seat < 3 and not is_answer else ""
        said[_LEVELS[min(2 * answers[code] + is_answer, 2)]].append(PART_NAMES[Part(code)] + who)
        answers[code] += is_answer
    return {level: ", ".join(parts) for level, parts in said.items()} | {
        "declarer": seats[deal["declarer"]],
        "contract": deal["contract"] + (" hand" if deal["hand_game"] else ""),
        "failed": "conceded" if deal["ending"] == Ending.CONCEDED else ", ".join(failed),
        "silent": ", ".join(bonuses),
    }


def _move_questions(ledger: Ledger, fetch: Fetch, imports: dict[int, Import], closers: dict[int, int]) -> None:
    held = fetch(
        "FROM held ANTI JOIN forgotten USING (run_id) WHERE evidence IS DISTINCT FROM 'play' ORDER BY revision"
    )
    by_version, questions = defaultdict[int, list[Stored]](list), dict[object, Question]()
    for each in held:
        by_version[each["version"]].append(each)
    for number, rows in by_version.items():
        source, heading = imports[number // NUMBERS_A_READING], msgspec.json.decode(rows[0]["heading"])
        closer, rivals = closers.get(rows[0]["revision"]), heading.get("rivals", [])
        asked = Question(
            source=source.id, number=number % NUMBERS_A_READING, file=source.file, doubt=heading["doubt"], rows=0
        )
        asked.rivals, asked.closed_by, asked.is_left_out = rivals, closer, closer == source.id
        asked.last_evening = ledger.state.counters["evening"]
        # Evenings that resemble the same ones are now one question, and so are a file's that may be money.
        about = (heading.get("possible_stake") and "stake") or tuple(rivals) or number
        question = questions.setdefault((source.id, closer, about), asked)
        question.versions.append(_version(rows, imports))
        question.rows += len(rows)
        if stake := heading.get("possible_stake"):
            question.unread = _may_be_money(question.versions, stake)
    for question in questions.values():
        question.versions = [] if question.unread else question.versions
        imports[question.source].questions.add(question.number)
        ledger.questions.put(question)


def _may_be_money(versions: list[EveningVersion], stake: int) -> model.Unread:
    totals = Counter[str]()
    for row in (row for version in versions for row in version.rows):
        totals.update(dict(zip(row.players, row.scores, strict=False)))
    choices = [
        model.StoredChoice(
            {"stake": str(each)}, to_store(label), {name: total // each for name, total in totals.items()}
        )
        for each, label in ((stake, tell("question.as_money", stake=stake)), (1, tell("question.as_points")))
    ]
    grid = list(enumerate((cells for version in versions for cells in _as_sheet(version)), 1))
    return model.Unread("", to_store(tell("question.stake", stake=stake)), choices, [(grid, None)])


def _as_sheet(version: EveningVersion) -> Iterator[list[str]]:
    common = {"date": version.day, "match": version.name, "origin": origin_of(version.population)}
    rows = [
        {name: text for name, text in (common | {"deal": row.number} | row.cells).items() if text}
        | {"date": row.played_at or version.day or ""}
        | dict(zip(row.players, map(str, row.written or ()), strict=False))
        for row in version.rows
    ]
    fields = [
        name for name in dict.fromkeys(name for row in rows for name in row) if name not in (*version.players, "time")
    ]
    yield (header := [*fields, *version.players])
    yield from ([row.get(name, "") for name in header] for row in rows)
