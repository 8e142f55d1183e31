"""A seat's own turn at the card table: its cards and its calls as buttons. Practice and the Advisor share it."""

from collections.abc import Collection, Sequence

from dashboards.components import cards, moves
from dashboards.components.clicks import Click, button
from dashboards.components.markup import Markup, joined, row, tag
from dashboards.components.words import say
from ulti_core.game.actions import Action
from ulti_core.game.view import View


def pick(picked: Sequence[str], card: str) -> tuple[str, ...]:
    """Toggle a card among those picked for the discard. A third card replaces the first."""
    return tuple(each for each in picked if each != card) if card in picked else (*picked[-1:], card)


def _discards(view: View) -> list[Action]:
    return [each for each in view.legal_actions if each.kind == "discard"]


def own_card(view: View, picked: Collection[str], advised: Collection[Action], card: str) -> Markup:
    """The markup of a card in the seat's hand. Its click has the verb `pick` while discarding, and `move` in play."""
    mark = "advised" if any(card in each.value.split() for each in advised if each.kind in ("discard", "play")) else ""
    if view.turn != view.seat or view.phase not in ("discard", "play"):
        return cards.card(card)
    if view.phase == "play":
        return cards.card_button(card, "move play", enabled=Action("play", card) in view.legal_actions, mark=mark)
    may_go = any(card in each.value.split() for each in _discards(view))
    return cards.card_button(card, "pick", card in picked, may_go, mark)


def question(view: View) -> Markup:
    """What the seat has to decide."""
    asked = view.phase
    if view.rules.kernel.one_round and asked in ("call", "discard"):
        asked += "_one_round"
    elif asked == "play" and not view.trick:
        asked = "lead"
    taken = view.talons[-1][0] if view.phase == "discard" else ()
    shown = row(say("turn.taken"), cards.inline(taken)) if taken else ""
    return joined([tag("p", say(f"turn.{asked}"), kind="ask"), shown])


def controls(
    view: View,
    picked: Collection[str],
    calls: Sequence[Action],
    advised: Collection[Action],
    words: Collection[str] | None = None,
) -> Markup:
    """The buttons of the seat's turn. `calls` follow a discard and are sent with it, so it can change until then."""
    is_ready = any(set(each.value.split()) == set(picked) for each in _discards(view))
    if view.phase != "discard":
        return moves.buttons(view.legal_actions, view, advised, words=words)
    if calls:
        return moves.buttons(calls, view, advised, enabled=is_ready, words=words)
    return row(button(say("turn.put_down"), "move", "chip main", enabled=is_ready))


def actions_of(click: Click, picked: Sequence[str]) -> list[Action]:
    """The actions of a `move` click: the discard of the picked cards, if any, and then the clicked action."""
    discard = [Action("discard", " ".join(picked))] if picked else []
    return [*discard, moves.parse(click.argument)] if click.argument else discard
