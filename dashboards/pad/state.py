"""What a score pad is told of its table, and the commands that it sends back."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

import msgspec

from dashboards.components.words import say
from pipelines.club import scores
from pipelines.club.live import deals_that_count, scored_deals, season_of_tables
from pipelines.club.pad_score import PadAction, PadScore, in_its_place
from pipelines.club.score_form import form_of
from pipelines.figures.words import amount, term
from pipelines.lake.folder import DataFolder
from pipelines.ledger.file import Ledger, reading
from ulti_core.records.sheets import TypedRow, judge_typed
from ulti_core.rules import RuleSet
from ulti_core.text.languages import spoken

Id = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-z-]{1,64}$")]


class Command(msgspec.Struct):
    id: Id
    screen: Id
    version: Annotated[int, msgspec.Meta(ge=0)]
    verb: Literal["add", "mend", "remove", "restore", "finish", "reopen", "discard", "bring_back"]
    number: int = -1
    row: TypedRow = msgspec.field(default_factory=TypedRow)


def carry_out(folder: DataFolder, table: str, command: Command) -> None:
    action, number, row = PadAction(command.id, table, command.version, command.screen), command.number, command.row
    deeds: dict[str, Callable[[], object]] = {
        "add": lambda: scores.add_deal(folder, action, row),
        "mend": lambda: scores.mend_deal(folder, action, number, row),
        "remove": lambda: scores.remove_deal(folder, action, number),
        "restore": lambda: scores.bring_back_deal(folder, action, number),
        "finish": lambda: scores.finish(folder, action),
        "reopen": lambda: scores.reopen(folder, action),
        "discard": lambda: scores.discard(folder, action),
        "bring_back": lambda: scores.bring_back(folder, action),
    }
    deeds[command.verb]()


def stamp_of(folder: DataFolder, score: PadScore) -> str:
    """A text that changes when the table's state does. After its end, the organiser can change that too."""
    if score.status != "stored":
        return str(score.version)
    with reading(folder) as ledger:
        others = [each.stamp for each in in_its_place(ledger, score) or ()]
        return "-".join([str(score.version), str(_is_held(ledger, score)), *others])


def _is_held(ledger: Ledger, score: PadScore) -> bool:
    return bool(ledger.questions.select("id", "source = ? AND closed_by IS NULL", score.source))


def state_of(folder: DataFolder, score: PadScore) -> dict[str, Any]:
    rows, players = score.heading.rows, score.heading.players
    deals = scored_deals(score, rows)
    counted = [deal for number, deal in enumerate(deals) if number not in score.removed]
    additions = [
        (version, deed[0]) for version, each in enumerate(score.done) if (deed := score.deeds.get(each)) and deed[1]
    ]
    added = dict(enumerate(additions, len(rows) - len(additions)))  # the first deals of an old score have none
    state = {
        "version": score.version,
        "stamp": stamp_of(folder, score),
        "done": score.done,
        "status": score.status,
        "may_discard": score.may_be_discarded,
        "totals": {name: sum(deal.points.get(name, 0) for deal in counted) for name in players},
        "deals": [
            {"row": row, "points": deal.points, "is_removed": number in score.removed, "added": added.get(number)}
            for number, (row, deal) in enumerate(zip(rows, deals, strict=True))
        ],
    }
    return state | _ending(folder, score) if score.status == "stored" else state


def _ending(folder: DataFolder, score: PadScore) -> dict[str, Any]:
    with reading(folder) as ledger:
        is_held, is_corrected = _is_held(ledger, score), in_its_place(ledger, score) is not None
        counted = deals_that_count(ledger, score) if is_corrected else scored_deals(score)
    evening = season_of_tables(folder, [counted])
    standings = [
        [row["place"], row["player"], row["total"], None if is_held or row["money"] is None else amount(row["money"])]
        for row in evening.evenings().to_pylist()
    ]
    owed = [] if is_held else evening.payments().to_pylist()
    payments = [say("pad.pays", **row | {"amount": amount(row["amount"])}) for row in owed]
    return {"standings": standings, "payments": payments, "is_held": is_held, "is_corrected": is_corrected}


def preview(score: PadScore, row: TypedRow) -> dict[str, Any]:
    (verdict,) = judge_typed(msgspec.structs.replace(score.heading, rows=[row]), score.rules)
    if verdict.status == "ok":
        return {"points": scored_deals(score, [row])[0].points}
    return {"problem": spoken(verdict.message or "")}


def form_in_words(rules: RuleSet) -> dict[str, Any]:
    """The pad's entry form under these rules, with each contract, part and bonus named in the reader's language."""
    form = form_of(rules)
    terms = {name: term(name) for each in form["contracts"] for name in (each["name"], *each["parts"])}
    bonuses = {words: _bonus_name(words) for each in form["contracts"] for words in each["bonuses"]}
    return form | {"terms": terms, "bonus_names": bonuses}


def _bonus_name(words: str) -> str:
    if words.startswith("marriage"):
        return f"{words.count('marriage')} × {term('marriage')}"
    bonus, _, who = words.removeprefix("-").removeprefix("def ").partition(":")
    name = f"{term(bonus)}: {who}" if who else say("pad.theirs", bonus=term(bonus)) if "def " in words else term(bonus)
    return say("pad.lost", bonus=name) if words.startswith("-") else name
