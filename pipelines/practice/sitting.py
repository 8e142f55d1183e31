"""One person's deal or match against two bots. It holds every card, so a page may show only its `view`."""

import secrets
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

import msgspec

from pipelines.lake.manifests import StoredRules
from pipelines.lake.rule_sets import from_stored, to_stored
from pipelines.lake.words import tell
from ulti_core.analysis.claims import sure_rest
from ulti_core.bots.seating import bot, find_bot
from ulti_core.errors import UltiError
from ulti_core.game.actions import Action
from ulti_core.game.game import Game
from ulti_core.rules import RuleSet

OPPONENTS = ("beginner", "casual", "regular", "club", "expert", "search")
_NO_CHOICE = ([Action("done")], [Action("pass")])


def _now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


class PracticeDeal(msgspec.Struct):
    dealt: list[str]
    seat: int  # the person's
    moves: list[Action]
    given: int = 0  # how many of the moves were taken from a stored deal
    seed: int = msgspec.field(default_factory=lambda: secrets.randbits(63))  # the bots'
    finished_at: datetime | None = None
    is_imported: bool = False


class Sitting(msgspec.Struct, dict=True):
    player: str
    opponent: str
    stored_rules: StoredRules
    length: int  # in deals
    is_replay: bool = False  # of a stored deal, whose cards the person may have seen
    deals: list[PracticeDeal] = []
    plays_forced: bool = False  # play a card automatically when it is the only legal one
    id: str = msgspec.field(default_factory=lambda: secrets.token_hex(8))  # unrelated to the cards
    started_at: datetime = msgspec.field(default_factory=_now)

    @classmethod
    def begin(cls, player: str, opponent: str, rules: RuleSet, length: int = 1, seat: int = 0) -> "Sitting":
        sitting = cls(player, opponent, to_stored(rules), length)
        sitting._deal(seat)
        return sitting

    @classmethod
    def take_up(
        cls, player: str, opponent: str, rules: RuleSet, dealt: Sequence[str], moves: Sequence[Action], seat: int
    ) -> "Sitting":
        """Start a sitting from a known deal, after some of its moves."""
        sitting = cls(
            player, opponent, to_stored(rules), 1, True, [PracticeDeal(list(dealt), seat, list(moves), len(moves))]
        )
        sitting.play()
        return sitting

    def __post_init__(self) -> None:
        if not self.player or self.player.casefold() in self.players[1:]:
            raise UltiError(tell("practice_table.bots_name"))

    @cached_property
    def rules(self) -> RuleSet:
        return from_stored(self.stored_rules)

    @property
    def players(self) -> list[str]:
        """The players' names in playing order, starting with the person."""
        return [self.player, f"{self.opponent} 1", f"{self.opponent} 2"]

    @property
    def deal(self) -> PracticeDeal:
        return self.deals[-1]

    @property
    def is_over(self) -> bool:
        return len(self.deals) == self.length and self.deal.finished_at is not None

    @property
    def next_seat(self) -> int:
        """The person's seat in the next deal. The forehand deals next, so everyone moves up a seat."""
        return (self.deal.seat - 1) % 3

    def names(self, deal: PracticeDeal) -> list[str]:
        """The players' names in a deal, by seat."""
        return [self.players[(seat - deal.seat) % 3] for seat in range(3)]

    def game(self, deal: PracticeDeal) -> Game:
        game = Game(self.rules, dealt=deal.dealt)
        game.apply(*deal.moves)
        return game

    def totals(self) -> dict[str, int]:
        scores = [self.scores(deal) for deal in self.deals if deal.finished_at]
        return {name: sum(each[name] for each in scores) for name in self.players}

    def play(self, *actions: Action) -> None:
        """Make the person's moves, and then the bots', until the person has a choice again."""
        deal, game, moves = self.deal, self.game(self.deal), list(actions)
        game.apply(*actions)
        opponent = bot(self.opponent, deal.seed)
        while not game.is_over and (game.turn != deal.seat or self._has_no_choice(game.legal_actions())):
            moves.append(game.legal_actions()[0] if game.turn == deal.seat else opponent(game.view()))
            game.apply(moves[-1])
        deal.moves += moves
        if game.is_over:
            deal.finished_at = _now()

    def _has_no_choice(self, actions: list[Action]) -> bool:
        return actions in _NO_CHOICE or (self.plays_forced and len(actions) == 1 and actions[0].kind == "play")

    def claim(self) -> None:
        """Play the person's remaining cards, as long as they are sure to take every trick."""
        while cards := sure_rest(self.game(self.deal).view(self.deal.seat)):
            self.play(Action("play", cards[0]))

    def scores(self, deal: PracticeDeal) -> dict[str, int]:
        return dict(zip(self.names(deal), self.game(deal).score().seats, strict=True))

    def deal_again(self) -> None:
        if self.deal.finished_at and not self.is_over:
            self._deal(self.next_seat)

    def _deal(self, seat: int) -> None:
        game = Game(self.rules)
        self.deals.append(PracticeDeal([" ".join(game.view(each).hand) for each in range(3)], seat, []))
        self.play()

    @property
    def not_imported(self) -> list[int]:
        """The places in `deals` of the finished ones that the warehouse still lacks."""
        return [number for number, deal in enumerate(self.deals) if deal.finished_at and not deal.is_imported]

    def record_id(self, number: int) -> str:
        return f"practice-{self.id}-{number + 1}"

    def record(self, number: int) -> dict[str, Any]:
        """A finished deal as a deal record."""
        deal = self.deals[number]
        heading = {
            "id": self.record_id(number),
            "origin": f"{'replay' if self.is_replay else 'practice'} against {find_bot(self.opponent).label}",
            "match": f"practice {self.started_at:%Y-%m-%d %H:%M} {self.id[:4]}" if self.length > 1 else None,
            "played_at": deal.finished_at,
            "players": self.names(deal),
        }
        return {key: value for key, value in heading.items() if value} | self.game(deal).record()
