"""`beginner`, `casual` and `regular`: the club bot with a person's faults, in an amount set by its sloppiness.

They misjudge their cards in the auction (see `club.bidding`), double too seldom, forget what has been played, and
take less care over their small cards. None of this gives away an ace or a ten at random.
"""

from ulti_core.bots.club.cardplay import CardScores, choices, rate_cards
from ulti_core.bots.club.mixing import key_of, noise
from ulti_core.bots.club.player import Mind
from ulti_core.bots.network.brain import Brain
from ulti_core.kernel.cards import COUNTERS, DECK, SEVENS, has
from ulti_core.kernel.codes import Move
from ulti_core.kernel.dice import Dice, chance, seed_dice
from ulti_core.kernel.jit import compiled, inlined
from ulti_core.kernel.native import copy, count, local
from ulti_core.kernel.state import Board, Rules, Seat
from ulti_core.kernel.turns import action, split_action

# At a sloppiness of 1:
_TIMIDITY = 0.8  # the share of deals in which it does not dare to double
_FORGETTING = 0.7  # the share of played cards that it forgets; a quarter as many of the aces and tens

# The temperature of its choice among small cards, in log-odds, for each unit of sloppiness beyond a careful player's.
_CARELESSNESS, _CAREFUL_UP_TO = 48.0, 0.51


@inlined
def _forget(board: Board, dice: Dice, sloppiness: float, recalled: Board) -> None:
    """Copy the board to `recalled`, forgetting some played cards and voids. The same dice forget the same ones."""
    copy(recalled, board)
    for card in range(32):
        is_forgotten = chance(dice) < sloppiness * _FORGETTING * (0.25 if has(COUNTERS, card) else 1.0)
        recalled.played &= ~(is_forgotten << card) | board.trick
    for other in range(3):
        recalled.lacks[other] &= 0 if chance(dice) < sloppiness * _FORGETTING else DECK


@compiled
def _card(rules: Rules, brain: Brain, board: Board, seat: Seat, mind: Mind, dice: Dice, right: int) -> int:
    """The card that the amateur plays where the club bot would play `right`."""
    precious = (COUNTERS | board.trumps & SEVENS) & ~(1 << right)
    cards, recalled, appeal = choices(rules, board, seat) & ~precious, local(Board), local(CardScores)
    if count(cards) == 1:
        return right
    _forget(board, dice, mind.sloppiness, recalled)
    rate_cards(rules, brain, recalled, seat, cards, appeal)
    carelessness = _CARELESSNESS * max(mind.sloppiness - _CAREFUL_UP_TO, 0.0)
    key, best, most = key_of(mind.seed, board, seat.hand), right, -1e30
    for card in range(32):
        if has(cards, card):
            liking = appeal.by_card[card] + carelessness * noise(key, card)
            if liking > most:
                best, most = card, liking
    return best


@compiled
def spoil(rules: Rules, brain: Brain, board: Board, seat: Seat, mind: Mind, chosen: int) -> int:
    """The action that an amateur takes in place of the club bot's."""
    move, argument = split_action(chosen)
    dice = local(Dice)
    seed_dice(dice, mind.seed, seat.hand | board.spent[seat.number], 0)
    if move == Move.KONTRA and chance(dice) < mind.sloppiness * _TIMIDITY:
        return action(Move.DONE, 0)
    if move == Move.PLAY:
        return action(Move.PLAY, _card(rules, brain, board, seat, mind, dice, argument))
    return chosen
