"""Players and hands that try the coach. They know the rules, and nothing of how the coach works."""

from random import Random

from ulti_core import Action, Game, bot
from ulti_core.bots.options.menu import candidates_of, sure_bid_of
from ulti_core.game.actions import from_number
from ulti_core.game.cards import CARDS, SUITS, cards_in

CLUB = bot("club")
WITH_TRUMPS, WITHOUT_TRUMPS = "ATKOU987", "AKOUT987"


def play_out(game, players):
    while not game.is_over:
        game.apply(players[game.turn](game.view()))
    return game


def careful(view):
    """The club bot, but it doubles only what its own trumps beat for certain."""
    if view.phase != "speak" or (usual := CLUB(view)).kind in ("announce", "concede"):
        return CLUB(view)
    held = [*view.hand, *(card for seat, card in view.plays if seat == view.seat)]
    trumps = {card[1] for card in held if card[0] == view.trump and view.seat != view.declarer}
    for part, stoppers in {"ulti": "7", "40-100": "KO", "durchmars": "A", "negyasz": "A"}.items():
        if trumps & set(stoppers) and Action("kontra", part) in view.legal_actions:
            return Action("kontra", part)
    return Action("done") if usual.kind == "kontra" else usual


def slipping(rate, seed):
    """The club bot, but now and then it puts down, calls, doubles or plays anything. It bids and concedes as usual."""
    random = Random(seed)

    def decide(view):
        slips = [each for each in view.legal_actions if not each.kind.startswith(("bid", "concede"))]
        return random.choice(slips) if slips and view.phase != "bid" and random.random() < rate else CLUB(view)

    return decide


def sure_hand(random):
    """Ten cards that cannot lose a trick, two more that count nothing, and the least that the ten are worth in rablo."""
    while True:
        trump = random.choice([*SUITS, None])
        order, hand = WITH_TRUMPS if trump else WITHOUT_TRUMPS, []
        for suit in SUITS:
            tops = random.randint(2 * (suit == trump), 6)
            low = random.sample(order[tops:], random.randint(0, 2))
            # The top cards must draw all that is out, if the suit is trumps or has low cards to run.
            draws_all = 8 - tops - len(low) <= tops
            hand += [suit + rank for rank in [*order[:tops], *low * draws_all]] * (draws_all or suit != trump)
        if len(hand) == 10 and (not trump or f"{trump}A" in hand):
            break
    spare = random.sample([card for card in CARDS if card not in hand and card[1] not in "AT"], 2)
    if not trump:
        return hand, spare, 2 * 24
    has_forty = {f"{trump}K", f"{trump}O"} <= set(hand)
    return hand, spare, 2 * (12 + 4 * has_forty + 4 * (f"{trump}7" in hand)) * (1 + (trump == "H"))


def impossible_parts(hand, option):
    """Those of an advised bid that the cards kept cannot make."""
    talon = set((option.discard or "").split())
    kept, trump = set(hand) - talon, option.trump
    married = {suit for suit in SUITS if {f"{suit}K", f"{suit}O"} <= kept}
    lacks_top_trump = trump and f"{trump}A" not in kept | talon
    lost = {
        "ulti": f"{trump}7" not in kept,
        "40-100": trump not in married,
        "20-100": not married - {trump},
        "negyasz": lacks_top_trump or any(card[1] == "A" for card in talon),
        "durchmars": lacks_top_trump,
    }
    return [part for part in option.parts or () if lost.get(part)]


def plain_bidder(view):
    """The club bot, but it never feints: it bids what its ten cards are worth playing."""
    if view.phase != "bid":
        return CLUB(view)
    candidates = candidates_of(view.position, 0)
    return from_number(view.rules, int(candidates["line"]["actions"][candidates["offer"]["worth"].argmax(), 0]))


def doubles_a_sure_durchmars(name, random):
    """Whether two of these bots double any part of a sure hand's durchmars, bid closed."""
    hand, spare, _ = sure_hand(random)
    others = random.sample([card for card in CARDS if card not in hand + spare], 20)
    game = Game(dealt=[hand + spare, others[:10], others[10:]])
    sure = sure_bid_of(game.view().position)
    game.apply(f"discard {' '.join(CARDS[card] for card in cards_in(int(sure.discard)))}")
    closed = game.rules.ladder[sure.contract].name.replace("teritett ", "")
    game.apply(f"bid {'szintelen durchmars' if sure.trump < 0 else closed}", "pass", "pass", "pass")
    game.apply(*[f"name_trump {SUITS[sure.trump]}"] * (game.view().phase == "trump"))
    players = [CLUB, *[bot(name, random.getrandbits(30))] * 2]
    while not game.is_over and len(game.view().plays) < 4:
        game.apply(players[game.turn](game.view()))
    return bool(game.view(0).kontras)
