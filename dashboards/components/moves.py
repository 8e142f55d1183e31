"""Moves in words, and as buttons."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from dashboards.components import cards
from dashboards.components.bid_builder import bid_builder, price
from dashboards.components.clicks import button
from dashboards.components.markup import Markup, fold, joined, row, safe, sentence, tag
from dashboards.components.words import say
from pipelines.figures.words import term
from ulti_core.game.actions import Action
from ulti_core.game.game import Game
from ulti_core.game.view import View
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import parse_parts
from ulti_core.rules.ladder import Contract
from ulti_core.text.languages import capital

BIDS = ("bid", "bid_without_talon")
_FEW_BIDS = 12  # more than this, and the combined ones are folded away


class SeenMove(NamedTuple):
    seat: int
    action: Action
    before: View


def witnessed(game: Game, actions: Iterable[Action], seat: int) -> list[SeenMove]:
    """Apply the actions to the game, and return them as one seat saw them: the others' discards are hidden."""
    moves = []
    for action in actions:
        is_hidden = action.kind == "discard" and game.turn != seat
        moves.append(SeenMove(game.turn, Action("discard") if is_hidden else action, game.view(seat)))
        game.apply(action)
    return moves


def any_view(rules: RuleSet) -> View:
    """A placeholder view, for putting calls into words when there is no position yet."""
    return Game(rules, seed=0).view()


def in_words(action: Action, view: View) -> str:
    """An action in words, as made by the seat whose turn it is."""
    kind, value = action
    match kind:
        case "play":
            return cards.card_name(value)
        case "discard" if value:
            return say("moves.discard_these", cards=", ".join(map(cards.card_name, value.split())))
        case "name_trump":
            return say("moves.name_trump", suit=cards.suit_name(value))
        case "kontra":
            return say("moves.kontra", call=say(f"moves.doubling_{_level(value, view) + 1}"), part=term(value))
        case "bid_without_talon" if view.rules.kernel.hand_game:
            kind = "hand_game"
        case "pass" if view.turn == view.seat == view.declarer and view.contract and view.phase == "call":
            return say("moves.stand", contract=term(view.contract))
        case "announce":
            kind = f"announce_{value}"
    return say(f"moves.{kind}", contract=term(value))


def _level(part: str, view: View) -> int:
    """How often a part has been doubled, as the seat whose turn it is would count."""
    levels = view.position.board.levels[parse_parts(part)[0]]
    return int(max(levels) if view.turn == view.declarer else levels[view.turn or 0])


def shown(action: Action, view: View) -> Markup:
    """An action as markup: like `in_words`, but with the cards drawn."""
    if action.kind == "discard":
        return sentence("moves.discard_these", cards=cards.inline(action.value.split()))
    if action.kind == "play":
        name = tag("span", in_words(action, view), aria_hidden="true")  # or it is read out twice
        return tag("span", cards.inline([action.value]), " ", name, kind="named")
    return safe(in_words(action, view))


def parse(text: str) -> Action:
    return Action(*text.split(" ", 1))


def buttons(
    actions: Sequence[Action],
    view: View,
    advised: Collection[Action] = (),
    enabled: bool = True,
    verb: str = "move",
    words: Collection[str] | None = None,
) -> Markup:
    """A button for each action but plays and discards. If `words` is given, bids use the word-by-word builder."""

    def chip(action: Action, label: str = "") -> Markup:
        kind = "chip" + (" advised" if action in advised else "")
        said = in_words(action, view)
        return button(label or capital(said), f"{verb} {action}", kind, enabled=enabled, name=said if label else "")

    def bids(kind: str) -> Markup:
        if words is not None:
            return bid_builder(view.rules, [each for each in actions if each.kind == kind], words, enabled)
        offered = [contract for contract in view.rules.ladder if Action(kind, contract.name) in actions]
        chips = {each.name: chip(Action(kind, each.name), joined([term(each.name), price(each)])) for each in offered}
        folded = [each.name for each in offered if _is_combined(each) and Action(kind, each.name) not in advised]
        if len(offered) <= _FEW_BIDS or len(folded) == len(offered):
            folded = []
        more = fold(say("moves.more_bids"), row(*map(chips.pop, folded)))
        return row(*chips.values(), more)

    plain = [chip(each) for each in actions if each.kind in ("pass", "take_talon", "announce", "kontra", "done")]
    suits = (each for each in actions if each.kind == "name_trump")
    plain += [chip(each, joined([cards.suit_icon(each.value), cards.suit_name(each.value)], " ")) for each in suits]
    blind = say("moves.hand_games" if view.rules.kernel.hand_game else "moves.without_talon")
    is_advised = any(each.kind == "bid_without_talon" for each in advised)
    # Conceding takes two clicks, since it cannot be taken back.
    conceding = fold(say("moves.conceding"), chip(Action("concede"))) if Action("concede") in actions else ""
    folds = row(fold(blind, bids("bid_without_talon"), is_open=is_advised, key=str(is_advised)), conceding)
    return joined([row(*plain), bids("bid"), folds])


def _is_combined(contract: Contract) -> bool:
    return len(contract.bid.parts) > 1 or contract.bid.face_up
