"""List the choices that a seat has at a decision."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ulti_core.bots.club.appraisal import Prospect, ruled_out
from ulti_core.bots.club.bidding import cards_in_play
from ulti_core.bots.club.player import weighs_robbing
from ulti_core.bots.options.bench import Option
from ulti_core.bots.options.menu import (
    CONCEDE,
    DONE,
    PASS,
    TAKE_TALON,
    arguments_of,
    candidates_of,
    speeches,
    sure_bid_of,
)
from ulti_core.game.position import Position
from ulti_core.kernel.cards import ACES, ORDERS, SEVENS, card_points, suit_cards
from ulti_core.kernel.codes import NONE, Move, Part, Phase
from ulti_core.kernel.jit import Array
from ulti_core.kernel.needs import known_talon
from ulti_core.kernel.turns import action, open_marriages, split_action

_FAVOURITES = 14


class Choice(NamedTuple):
    """An option, and what is known of it before it is tried."""

    option: Option
    heading: int  # the action that it is listed under; of the choices under one, only the best matter
    contract: int = NONE  # the contract that the seat would declare by it
    discard: int = 0
    ruled_out: int = 0  # the parts of that contract which the seat's cards cannot make
    worth: float = 0.0  # the club bot's expected score if the contract stands
    prior: float = 0.0  # its expected score, allowing for the rest of the auction
    raised: Option | None = None  # the whole line, if the others pass this bid and the seat then raises it

    @property
    def first(self) -> int:
        return self.option.actions[0]

    @property
    def is_bid(self) -> bool:
        return self.contract != NONE and self.heading != PASS

    def odd_discards(self, trump: int) -> int:
        """How many trumps and aces it puts down, for a game in this suit."""
        return 0 if trump == NONE else (self.discard & (suit_cards(trump) | ACES)).bit_count()


def every_choice(position: Position, taken: int | None = None) -> list[Choice]:
    """List the seat's choices. In the auction, those that the club bot likes come first.

    A review names the action that was `taken`. Of the other bids, it then gets only the likely ones.
    """
    rules, board, seat = position
    legal = position.actions()
    if board.phase == Phase.SPEAK:
        return [*_speeches(position), *_singles(each for each in legal if each == CONCEDE)]
    if board.phase == Phase.PLAY:
        return _singles(legal)
    if board.phase == Phase.TRUMP:
        return [*_trumps(position), *_singles(each for each in legal if each == CONCEDE)]
    if not weighs_robbing(rules.kernel, board, seat):
        return _offers(position, taken)
    calls = _singles(each for each in legal if each in (PASS, TAKE_TALON))
    if not arguments_of(legal, Move.BID_WITHOUT_TALON):
        return calls
    # The club bot lists such bids only for a seat that has never had the talon.
    newcomer = position.copy()
    newcomer.seat.discarded, newcomer.board.talon_from = 0, NONE
    bids = {each for each in legal if split_action(each)[0] == Move.BID_WITHOUT_TALON}
    return calls + [each for each in _offers(newcomer, taken) if each.first in bids]


def _singles(actions: Iterable[int]) -> list[Choice]:
    return [Choice(Option((each,)), each) for each in actions]


def _trumps(position: Position) -> Iterator[Choice]:
    contract = int(position.board.contract)
    for suit in arguments_of(position.actions(), Move.NAME_TRUMP):
        naming = action(Move.NAME_TRUMP, suit)
        yield with_trump(position, Choice(Option((naming,)), naming, contract), suit)


def _speeches(position: Position) -> Iterator[Choice]:
    """Yield the choices for speaking: nothing, or every marriage with any set of kontras, each word first in turn."""
    rules, board, seat = position
    forties, twenties = open_marriages(rules.kernel, board, seat)
    marriages = [action(Move.ANNOUNCE, value) for value in [40] * forties + [20] * twenties]
    for speech in speeches(position.actions(), marriages):
        words = speech.actions
        for word in dict.fromkeys(words[:-1]):
            place = words.index(word)
            yield Choice(Option((word, *words[:place], *words[place + 1 :])), word)
    yield Choice(Option((DONE,)), DONE)


@lru_cache(maxsize=1024)
def _parts_ruled_out(hand: int, trump: int, talon: int, will_exchange: bool) -> int:
    return int(ruled_out(Prospect(hand, trump, talon, will_exchange)))


def with_trump(position: Position, choice: Choice, trump: int) -> Choice:
    rules, board, seat = position
    talon = choice.discard or int(known_talon(board, seat))
    hand = int(cards_in_play(board, seat)) & ~talon
    takes_talon = split_action(choice.first)[0] == Move.BID or board.call_took_talon[seat.number]
    lost = _parts_ruled_out(hand, trump, talon, bool(rules.kernel.one_round and takes_talon and not talon))
    parts = int(rules.kernel.contracts[choice.contract].parts)
    return choice._replace(option=choice.option._replace(trump=trump), ruled_out=lost & parts)


def _offers(position: Position, taken: int | None) -> list[Choice]:
    """The bids and passes as choices, best first. Only a bare parti may be raised later; other bids stay."""
    rules, board, seat = position
    candidates, choices = candidates_of(position, 0), []
    candidates = candidates if taken is None else candidates[_likely(candidates, taken)]
    parts, cards = rules.kernel.contracts["parts"].tolist(), int(cards_in_play(board, seat))  # type: ignore[call-overload]
    is_calling, one_round = bool(board.phase == Phase.CALL), bool(rules.kernel.one_round)
    own_bid = int(board.contract) if board.declarer == seat.number else NONE
    offers = candidates["offer"][
        ["contract", "trump", "discard", "takes_talon", "worth", "unopposed", "stands", "value"]
    ]
    for offer, line in zip(offers.tolist(), candidates["line"]["actions"].tolist(), strict=True):
        contract, trump, discard, takes_talon, worth, unopposed, stands, value = offer
        actions = tuple(line[: line.index(NONE)])
        heading = actions[0] if is_calling else actions[-1]
        if contract == NONE:
            choices.append(Choice(Option(actions), heading, own_bid, discard, 0, worth, value))
        elif one_round or discard or not takes_talon:
            stays = parts[contract] != 1 << Part.PARTI
            lost = parts[contract] & _parts_ruled_out(cards & ~discard, trump, discard, takes_talon and not discard)
            prior = value - stays * stands * (unopposed - worth) * (own_bid == NONE)
            choices.append(Choice(Option(actions, trump, stays=stays), heading, contract, discard, lost, worth, prior))
    return sorted([*_sure_bids(position, choices), *choices], key=lambda each: -each.prior)


def _likely(candidates: Array, taken: int) -> Array:
    """A mask of the candidates to keep: passes, favourites, each contract's best, and any that begin as `taken`."""
    offers = candidates["offer"]
    is_likely: Array = (offers["contract"] == NONE) | (candidates["line"]["actions"][:, 0] == taken)
    by_worth = np.argsort(-offers["worth"], kind="stable")
    is_likely[by_worth[np.unique(offers["contract"][by_worth], return_index=True)[1]]] = True
    is_likely[by_worth[:_FAVOURITES]] = is_likely[np.argsort(-offers["value"], kind="stable")[:_FAVOURITES]] = True
    return is_likely


def _sure_bids(position: Position, choices: list[Choice]) -> list[Choice]:
    """The bid that cannot lose a trick, as an extra choice, if the club bot did not list it in that suit."""
    sure = sure_bid_of(position)
    alike = [each for each in choices if each.is_bid and (each.contract, each.discard) == (sure.contract, sure.discard)]
    if not alike or any(each.option.trump == sure.trump for each in alike):
        return []
    worth = 2.0 * position.rules.ladder[sure.contract].total
    return [with_trump(position, alike[0], int(sure.trump))._replace(worth=worth, prior=worth)]


def stand_in(position: Position, card: int) -> int:
    """The highest card of the hand that is as good as this one: no live card lies between, and they count the same."""
    rules, board, seat = position
    gone, order = int(board.played ^ board.trick | known_talon(board, seat)), ORDERS[board.order]
    for rank in order[order.index(card & 7) + 1 :]:
        above = card & 24 | rank
        if not gone >> above & 1:
            points = {card_points(1 << each, rules.kernel.full_count) for each in (card, above)}
            has_points = board.trump != NONE or board.declarer == NONE
            is_special = (board.trumps & SEVENS) >> card & 1 or (has_points and len(points) > 1)
            return stand_in(position, above) if seat.hand >> above & 1 and not is_special else card
    return card
