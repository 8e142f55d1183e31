"""When a player may claim the rest of the tricks."""

from ulti_core.bots.club.facts import cannot_lose_a_trick
from ulti_core.game.cards import CARDS, cards_in
from ulti_core.game.view import View
from ulti_core.kernel.cards import ORDERS, SEVENS
from ulti_core.kernel.codes import NONE, Part
from ulti_core.kernel.needs import known_talon


def sure_rest(view: View) -> list[str]:
    """The seat's cards in an order that takes every trick however the others lie, or [] if none is certain.

    Trumps are drawn first, and the trump seven is kept for the last trick.
    """
    _, board, seat = view.position
    is_on_lead = view.phase == "play" and view.turn == view.seat and not view.trick and board.plays > 0
    if not is_on_lead or board.declarer == NONE or board.parts >> Part.BETLI & 1:
        return []
    if not cannot_lose_a_trick(seat.hand, board.played | known_talon(board, seat), board.trump):
        return []

    def place(card: int) -> tuple[int, bool, int]:
        return (board.trumps & SEVENS) >> card & 1, card >> 3 != board.trump, -ORDERS[board.order].index(card & 7)

    return [CARDS[card] for card in sorted(cards_in(int(seat.hand)), key=place)]
