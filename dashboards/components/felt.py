"""The card table, drawn from one seat's view. It shows no card that it is not given."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from dashboards.components import cards
from dashboards.components.markup import Markup, joined, lines, tag
from dashboards.components.moves import SeenMove, in_words
from dashboards.components.words import say
from pipelines.figures.words import term
from ulti_core.game.actions import Action
from ulti_core.game.view import View
from ulti_core.rules.contracts import PART_NAMES

_UNSPOKEN = ("done", "play", "discard", "take_talon")
_PAUSE = 4  # beats for which a finished trick lies on the table


def felt(
    view: View,
    names: Sequence[str],
    news: Sequence[SeenMove] = (),
    own_card: Callable[[str], Markup] = cards.card,
    others: Mapping[int, Sequence[str]] | None = None,
    talon: Sequence[str] = (),
) -> Markup:
    """The markup of the table, with the view's seat in front and play going right. `news` are the moves just made."""
    shown = view.open_hands if others is None else others
    across = joined(
        _place(view, seat, names, news, _face_up(view, shown[seat]) if seat in shown else _face_down(view, seat))
        for seat in ((view.seat + 2) % 3, (view.seat + 1) % 3)
    )
    front = _place(view, view.seat, names, news, _face_up(view, view.hand, own_card), "wide front")
    aside = joined([cards.hand(talon), say("felt.talon")]) if talon else ""
    # A finished trick is cleared when this seat must lead, but left lying for an onlooker who steps through the deal.
    lying = len(view.trick) or (3 if view.plays and (others or view.turn != view.seat) else 0)
    gathered = (len(view.plays) - lying) // 3
    last = tag("div", _last_trick(view, names, gathered), kind="aside")
    middle = tag("div", last, _centre(view, news, gathered), tag("div", aside, kind="aside"), kind="middle wide")
    return tag("div", _contract(view), across, middle, front, kind="felt")


def playing_area(table: Markup, choices: Markup, said: Sequence[str], news: Sequence[str]) -> Markup:
    """The table with the choices beside or below it, and what has been said. A screen reader is told the news."""
    status = tag("div", ". ".join(news), kind="unseen", role="status")
    side = tag("div", choices, lines(said), kind="choices")
    return tag("div", status, tag("div", table, side, kind="beside"), kind="playing")


def describe_moves(moves: Iterable[SeenMove], names: Sequence[str]) -> list[str]:
    told = (move for move in moves if move.action not in (Action("done"), Action("discard")))
    return [f"{names[move.seat]}: {in_words(move.action, move.before)}" for move in told]


def talk(moves: Iterable[SeenMove], names: Sequence[str]) -> list[str]:
    """The table's talk as lines of text: the bids, marriages and kontras, and the seat's own discards."""
    return describe_moves((move for move in moves if move.action.kind not in ("play", "pass", "take_talon")), names)


def _contract(view: View) -> Markup:
    if view.contract is None:
        state = "ramsch" if view.phase == "play" or view.plays else "all_passed" if view.phase == "over" else "no_bid"
        return tag("div", say(f"felt.{state}"), kind="contract wide")
    board = view.position.board
    words = [term(view.contract)]
    if view.trump:
        words += [" ", cards.suit_icon(view.trump), tag("span", cards.suit_name(view.trump), kind="unseen")]
    badges = [say("felt.hand_game")] if board.hand_game else []
    badges += [
        f"{term(name)} ×{2 ** int(max(board.levels[part]))}"
        for part, name in PART_NAMES.items()
        if any(board.levels[part])
    ]
    return tag("div", *words, _badges(badges), kind="contract wide")


def _badges(texts: Iterable[str]) -> Markup:
    return joined(joined([" ", tag("span", text, kind="badge")]) for text in texts)


def _place(view: View, seat: int, names: Sequence[str], news: Sequence[SeenMove], hand: str, kind: str = "") -> Markup:
    is_bidding = view.phase in ("call", "discard", "bid") and not view.trump
    badges = [say("felt.bidder" if is_bidding else "terms.declarer")] if seat == view.declarer else []
    badges += [say("felt.announced", value=value) for holder, value in view.marriages if holder == seat]
    badges += [say("felt.tricks", tricks=int(view.position.board.won[seat]).bit_count() // 3)] if view.plays else []
    said = [each for each in news if each.seat == seat and each.action.kind not in _UNSPOKEN]
    words = ", ".join(in_words(each.action, each.before) for each in said)
    caption = tag("div", tag("b", names[seat]), _badges(badges), kind="turn" if seat == view.turn else "")
    bubble = tag("div", tag("span", words) if words else "", kind="said")
    return tag("div", caption, hand, bubble if words or not kind else "", kind=f"place {kind}")


def _face_up(view: View, hand: Iterable[str], draw: Callable[[str], Markup] = cards.card) -> Markup:
    return tag("div", *map(draw, cards.in_order(hand, view.position.board.order)), kind="hand")


def _face_down(view: View, seat: int) -> Markup:
    held = 10 - sum(player == seat for player, _ in view.plays)
    return tag("div", Markup("<i></i>" * held), kind="backs", aria_hidden="true")


def _winner(view: View, trick: int) -> int:
    """The seat that won a trick, numbered from 0; or that is winning it, if it is unfinished."""
    board = view.position.board
    return int(board.winners >> 2 * trick & 3 if trick < len(view.plays) // 3 else board.best_seat)


def _last_trick(view: View, names: Sequence[str], gathered: int) -> Markup:
    if not gathered:
        return Markup()
    winner, plays = _winner(view, gathered - 1), view.plays[3 * gathered - 3 : 3 * gathered]
    played = (cards.card(card, "winning" if seat == winner else "") for seat, card in plays)
    return joined([tag("div", *played, kind="hand small"), say("felt.last_trick", who=names[winner])])


def _centre(view: View, news: Sequence[SeenMove], gathered: int) -> Markup:
    """The markup of the trick on the table. A trick that `news` finished is animated first, until it is gathered."""
    fresh = {move.action.value for move in news if move.action.kind == "play"}
    beat, tricks = 0, []
    for trick in range(gathered + 1):
        plays, winner, laid = view.plays[3 * trick : 3 * trick + 3], _winner(view, trick), []
        if trick < gathered and plays[-1][1] not in fresh:
            continue
        for seat, card in plays:
            marks = (
                f"at-{(seat - view.seat) % 3}"
                + (" winning" if seat == winner else "")
                + (" arriving" if card in fresh else "")
            )
            laid.append(tag("span", cards.card(card, marks), style=f"--beat: {beat}"))
            beat += card in fresh
        kind = f"trick gathered at-{(winner - view.seat) % 3}" if trick < gathered else "trick"
        tricks.append(tag("div", *laid, kind=kind, style=f"--beat: {beat + _PAUSE}"))
        beat += _PAUSE + 1
    return tag("div", *tricks, kind="centre", key=str(len(view.plays)))
