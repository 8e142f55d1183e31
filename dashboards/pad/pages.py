"""The handlers of the URLs in `routes`. Each returns a page, or JSON data for one."""

from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

import msgspec
from starlette.requests import Request

from dashboards.components import cards
from dashboards.components.words import catalogue, say
from dashboards.pad import state as pads
from pipelines.club import boards as duplicate
from pipelines.club import scores, tournaments
from pipelines.club.draw import names_in
from pipelines.club.pad_score import PadScore
from pipelines.club.scores import Overtaken
from pipelines.club.tournament_record import Tournament
from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import load_settings
from pipelines.lake.words import tell
from pipelines.ledger.opening import open_ledger
from pipelines.service.invitations import OWNER, Role
from pipelines.statistics.people import known_players
from ulti_core.errors import UltiError
from ulti_core.records.sheets import TypedEvening, TypedRow
from ulti_core.rules import RuleLibrary
from ulti_core.text.languages import language, spoken

_MOST_AT_A_TABLE, _LATEST = 8, 12


class PadPage(NamedTuple):
    template: str
    values: dict[str, Any]


class PadRequest:
    def __init__(self, request: Request, body: bytes) -> None:
        self.folder, self.body, self.query = DataFolder.default(), body, request.query_params
        self.id = request.path_params.get("id", "")
        self.may_score = request.scope.get("visitor", OWNER).role >= Role.SCORER
        open_ledger(self.folder)

    def score(self) -> PadScore:
        if score := scores.find(self.folder, self.id):
            return score
        raise UltiError(tell("score.gone"))

    def tournament(self) -> Tournament:
        if tournament := tournaments.tournaments(self.folder).get(self.id):
            return tournament
        raise UltiError(say("pad.no_tournament"))


class NewTable(msgspec.Struct):
    id: pads.Id
    players: Annotated[list[str], msgspec.Meta(max_length=50)]
    day: date
    rules: str
    stake: Annotated[str, msgspec.Meta(pattern=r"^(\d{1,6}([.,]\d{1,4})?)?$")]


def _texts() -> dict[str, str]:
    return {key.removeprefix("pad."): text for key, text in catalogue(language()).items() if key.startswith("pad.")}


def tables(asked: PadRequest) -> PadPage:
    folder, settings = asked.folder, load_settings(asked.folder, with_nights=False)
    listed = {status: list(scores.scores(folder, status).values()) for status in ("open", "stored", "discarded")}
    for status in "stored", "discarded":
        listed[status] = sorted(listed[status], key=lambda score: -score.changed)[:_LATEST]
    values = {
        "listed": {status: [(each, spoken(each.label)) for each in found] for status, found in listed.items()},
        "may_score": asked.may_score,
        "rule_sets": RuleLibrary(folder.rules).names(),
        "usual_rules": settings.inbox.rules,
        "today": datetime.now(settings.zone).date(),
        "data": {"texts": _texts(), "members": known_players(folder), "most": _MOST_AT_A_TABLE},
    }
    return PadPage("tables.html", values)


def begin(asked: PadRequest) -> dict[str, str]:
    table = msgspec.json.decode(asked.body, type=NewTable)
    if not 3 <= len(players := names_in("\n".join(table.players))) <= _MOST_AT_A_TABLE:
        raise UltiError(say("pad.players"))
    evening = TypedEvening(players, table.day.isoformat(), stake=Decimal(table.stake.replace(",", ".") or 0) or None)
    scores.begin(asked.folder, table.id, RuleLibrary(asked.folder.rules).named(table.rules), evening)
    return {"id": table.id}


def pad(asked: PadRequest) -> PadPage:
    score = asked.score()
    data = {
        "id": score.id,
        "players": score.heading.players,
        "boards": score.boards,
        "deals_due": score.deals_due,
        "may_score": asked.may_score,
        "form": pads.form_in_words(score.rules),
        "state": msgspec.to_builtins(pads.state_of(asked.folder, score)),
        "texts": _texts(),
    }
    wall = score.id.partition("-")[0] if score.deals_due else None
    return PadPage("pad.html", {"score": score, "wall": wall, "data": data})


def state(asked: PadRequest) -> dict[str, Any]:
    """The table's state, or an empty dict if the pad already has it."""
    score = asked.score()
    has_it = asked.query.get("has") == pads.stamp_of(asked.folder, score)
    return {} if has_it else {"state": pads.state_of(asked.folder, score)}


def command(asked: PadRequest) -> dict[str, Any]:
    outcome = {}
    try:
        pads.carry_out(asked.folder, asked.id, msgspec.json.decode(asked.body, type=pads.Command))
    except UltiError as problem:
        outcome = {"problem": spoken(problem.message), "is_overtaken": isinstance(problem, Overtaken)}
    return outcome | state(asked)


def preview(asked: PadRequest) -> dict[str, Any]:
    return pads.preview(asked.score(), msgspec.json.decode(asked.body, type=TypedRow))


def wall(asked: PadRequest) -> PadPage:
    return PadPage("wall.html", _wall(asked.folder, asked.tournament().id, asked.folder.ledger.stat().st_mtime_ns))


@lru_cache(8)
def _wall(folder: DataFolder, tournament_id: str, _changed: int) -> dict[str, Any]:
    """The data of the wall page. It is cached until the ledger changes, since every phone in the room may show it."""
    tournament = tournaments.tournaments(folder)[tournament_id]
    rounds = tournaments.progress(folder, tournament)
    return {"tournament": tournament, "rounds": rounds, "standings": tournaments.standings(folder, tournament)}


def boards(asked: PadRequest) -> PadPage:
    tournament = asked.tournament()
    rounds = range(max(tournament.planned_rounds, len(tournament.rounds)))
    printed = [[duplicate.board(tournament, number) for number in tournament.boards(each)] for each in rounds]
    values = {"tournament": tournament, "rounds": printed, "style": cards.stylesheet()}
    return PadPage("boards.html", values | {"hand": lambda names: cards.hand(cards.in_order(names))})
