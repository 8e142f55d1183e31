"""Players' actions as text, and their conversion to and from the kernel's action numbers."""

from typing import NamedTuple

from ulti_core.errors import Unreadable, nearest, quoted
from ulti_core.game.cards import CARDS, SUITS, mask_of, spell
from ulti_core.game.spelling import parse_suit, read_cards
from ulti_core.kernel.codes import Move, Part
from ulti_core.kernel.state import MAX_CONTRACTS
from ulti_core.kernel.turns import action, split_action
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES, parse_parts

_MOVES = {move.label: move for move in Move}


class Action(NamedTuple):
    """One move, such as `Action("play", "HA")`. As text it is `"play HA"`.

    The kinds are `pass`, `take_talon`, `discard` (two cards), `bid` and `bid_without_talon` (a contract),
    `name_trump` (a suit), `concede`, `announce` (20 or 40), `kontra` (a part; the declarer's is the
    rekontra), `done` (nothing more to say) and `play` (a card).
    """

    kind: str
    value: str = ""

    def __str__(self) -> str:
        return f"{self.kind} {self.value}".strip()


def from_number(rules: RuleSet, number: int) -> Action:
    move, argument = split_action(number)
    value = ""
    match move:
        case Move.PLAY:
            value = CARDS[argument]
        case Move.DISCARD:
            value = spell(argument)
        case Move.BID | Move.BID_WITHOUT_TALON:
            value = rules.ladder[argument].name
        case Move.NAME_TRUMP:
            value = SUITS[argument]
        case Move.ANNOUNCE:
            value = str(argument)
        case Move.KONTRA:
            value = PART_NAMES[Part(argument)]
    return Action(Move(move).label, value)


def to_number(rules: RuleSet, chosen: Action | str) -> int:
    return read_action(rules, text_of(chosen))


def text_of(chosen: Action | str) -> str:
    if not isinstance(chosen, (Action, str)):
        raise Unreadable(f"{quoted(chosen)} is not an action")
    return str(chosen)


def read_action(rules: RuleSet, text: str) -> int:
    kind, _, value = text.strip().partition(" ")
    if kind not in _MOVES:
        raise Unreadable(f"{quoted(kind)} is not a kind of action. Did you mean '{nearest(kind, _MOVES)}'?")
    return action(_MOVES[kind], _argument(rules, _MOVES[kind], value))


def one_card(text: str) -> int:
    (cards,) = read_cards([text])
    if len(cards) != 1:
        raise Unreadable(f"{quoted(text)} is not one card")
    return cards[0]


def _argument(rules: RuleSet, move: Move, value: str) -> int:
    match move:
        case Move.PLAY:
            return one_card(value)
        case Move.DISCARD:
            (cards,) = read_cards([value])
            return mask_of(cards) if len(cards) == 2 else 0
        case Move.BID | Move.BID_WITHOUT_TALON:
            contract = rules.find(value)
            return MAX_CONTRACTS if contract is None else contract
        case Move.NAME_TRUMP:
            return parse_suit(value)
        case Move.ANNOUNCE:
            return int(value) if value in ("20", "40") else 0
        case Move.KONTRA:
            if len(parts := parse_parts(value)) > 1:
                raise Unreadable("a kontra doubles one part at a time")
            return parts[0]
    if value:
        raise Unreadable(f"'{move.label}' takes no value")
    return 0
