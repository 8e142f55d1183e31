"""Positions, and the deals that a seat cannot tell from them."""

AGAINST_FORTY = {
    "seat": 2,
    "hand": "BK H9 H8 H7 L9 L8 L7 A9 A8 A7",
    "auction": [
        {"seat": 0, "bid": "parti"},
        {"seat": 2, "bid": "piros parti", "took": "A7 LO", "discard": "LO BO"},
        {"seat": 0, "bid": "40-100"},
    ],
    "trump": "B",
    "kontras": [],
    "play": "LA LU",
}


def reshuffle_unseen(table, random):
    """Deal anew what the seat to act cannot see, without regard to what anyone has shown by their play."""
    board, me = table.board, table.board.turn
    others = [seat for seat in table.seats if seat.number != me and not board.shown[seat.number]]
    talon = 0 if board.talon_from == me else int(table.talon)
    cards = [1 << card for card in range(32) if (sum(int(seat.hand) for seat in others) | talon) >> card & 1]
    random.shuffle(cards)
    for seat in others:
        seat.hand = sum(cards.pop() for _ in range(int(seat.hand).bit_count()))
        seat.discarded = seat.exchanges = seat.talons[:] = seat.discards[:] = 0
    table.talon = sum(cards) or table.talon
    table.dealt[:] = table.first_hands[:] = table.discards[:] = 0
