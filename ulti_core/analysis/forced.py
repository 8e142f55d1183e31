"""The forced-bid experiment."""

from typing import Annotated

from ulti_core.bots.club.appraisal import Prospect, worth_of_standing
from ulti_core.bots.club.facts import trumps_of
from ulti_core.bots.network.brain import Brain
from ulti_core.bots.table import Kind, Players, play_for_score, seat_all
from ulti_core.kernel.auction import trump_choices
from ulti_core.kernel.cards import DECK, has, holding
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.jit import Array, Struct, compiled, entry
from ulti_core.kernel.judging import main_parts
from ulti_core.kernel.live import hands_of
from ulti_core.kernel.native import count, local
from ulti_core.kernel.payment import Score
from ulti_core.kernel.position import impose
from ulti_core.kernel.state import Board, Rules, Table


class ForcedBid(Struct):
    hand: Annotated[int, "u4"]
    discard: Annotated[int, "u4"]
    declarer_score: Annotated[int, "i4"]
    trump: Annotated[int, "i1"]
    made: bool
    main_made: bool


@compiled
def _longest(hand: int, suits: int) -> int:
    """The longest of some suits, and of equals the one with higher cards; NONE if there are none."""
    best, strongest = NONE, -1
    for suit in range(4):
        strength = 256 * count(holding(hand, suit)) + holding(hand, suit)
        if has(suits, suit) and strength > strongest:
            best, strongest = suit, strength
    return best


@compiled
def _best_discard(rules: Rules, brain: Brain, board: Board, twelve: int) -> int:
    """For the standing contract. Trumps are kept, so that a hopeless hand does not pass for one without the 7."""
    cards, best, most = twelve & ~rules.barred_discards, 0, -1e9
    if count(cards & ~trumps_of(board.trump)) >= 2:
        cards &= ~trumps_of(board.trump)
    while cards:
        first = cards & -cards
        others = cards = cards ^ first
        while others:
            discard = first | others & -others
            others &= others - 1
            worth = worth_of_standing(rules, brain, board, Prospect(twelve ^ discard, board.trump, discard, False))
            if worth > most:
                best, most = discard, worth
    return best


@entry
def force_bids(rules: Rules, brains: Array, seed: int, first_number: int, contract: int, results: Array) -> None:
    """The forehand must play this contract in its longest suit, whatever it holds, and nobody may overcall."""
    table, players, score = local(Table), local(Players), local(Score)
    parts = rules.contracts[contract].parts
    main = main_parts(parts)
    for number in range(len(results)):
        own, second, third = hands_of(rules, seed, first_number + number)
        twelve, trump = DECK ^ second ^ third, _longest(own, trump_choices(rules, contract))
        impose(rules, table, (own, second, third), 0, contract, trump)
        discard = _best_discard(rules, brains[0], table.board, twelve)
        impose(rules, table, (twelve ^ discard, second, third), 0, contract, trump)
        seat_all(players, Kind.CLUB, seed, first_number + number)
        play_for_score(rules, brains, table, players, score)
        result = results[number]
        result.hand, result.discard, result.trump = twelve ^ discard, discard, trump
        result.declarer_score = score.seats[0]
        result.made, result.main_made = score.made_parts == parts, score.made_parts & main == main
