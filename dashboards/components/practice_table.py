"""The deal in play at a practice table. Until it is over, all that is drawn comes from the person's view."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from dashboards.components import moves, options, turn
from dashboards.components.clicks import Click, Clickable, button
from dashboards.components.felt import describe_moves, felt, playing_area, talk
from dashboards.components.markup import Markup, fold, joined, lines, row, tag
from dashboards.components.moves import SeenMove
from dashboards.components.text import notice
from dashboards.components.words import say
from pipelines.figures.words import term
from pipelines.practice.shelf import Shelf
from pipelines.practice.sitting import Sitting
from ulti_core.analysis.claims import sure_rest
from ulti_core.analysis.coach.answers import Advice
from ulti_core.game.actions import Action
from ulti_core.game.cards import names_in
from ulti_core.game.game import Game
from ulti_core.game.view import View
from ulti_core.kernel.codes import NONE, Ending
from ulti_core.kernel.live import side_points
from ulti_core.rules.contracts import PART_NAMES
from ulti_core.text.languages import number


class MoveDraft(NamedTuple):
    """What the person has chosen without making a move yet."""

    moment: str = ""
    picked: tuple[str, ...] = ()
    words: frozenset[str] = frozenset()  # the words chosen so far in the bid builder
    wants_hint: bool = False


def _moment(sitting: Sitting) -> str:
    return f"{sitting.id} {len(sitting.deals)} {len(sitting.deal.moves)}"


class PracticeTable:
    def __init__(self, shelf: Shelf, sitting: Sitting) -> None:
        self._shelf, self.sitting = shelf, sitting
        self._clickable = Clickable("practice", MoveDraft(), checks_moments=True)
        self._clickable.take_clicks(self._apply)
        self._draft = self._current(self._clickable.state)

    def _current(self, draft: MoveDraft) -> MoveDraft:
        return draft if draft.moment == _moment(self.sitting) else MoveDraft(_moment(self.sitting))

    def _apply(self, draft: MoveDraft, click: Click) -> MoveDraft:
        with self._shelf.changing(self.sitting.id) as self.sitting:
            draft = self._current(draft)
            # Ignore a stale click: one sent before the last move was drawn, or from an out-of-date window.
            if click.moment != draft.moment:
                return draft
            match click.verb:
                case "pick":
                    return draft._replace(picked=turn.pick(draft.picked, click.argument))
                case "hint":
                    return draft._replace(wants_hint=True)
                case "word":
                    return draft._replace(words=draft.words ^ {click.argument})
                case "forced":
                    self.sitting.plays_forced ^= True
                    if not self.sitting.deal.finished_at:
                        self.sitting.play()
                case "claim":
                    self.sitting.claim()
                case "next":
                    self.sitting.deal_again()
                case "move":
                    self.sitting.play(*turn.actions_of(click, draft.picked))
        return draft

    def draw(self) -> None:
        self._clickable.draw(self.markup(), self._draft.moment)
        if self._clickable.problem:
            notice(self._clickable.problem, warning=True)

    def markup(self) -> Markup:
        deal, names = self.sitting.deal, self.sitting.names(self.sitting.deal)
        game = Game(self.sitting.rules, dealt=deal.dealt)
        history = moves.witnessed(game, deal.moves, deal.seat)
        view, news = game.view(deal.seat), _since_own_move(history, deal.seat)
        if game.is_over:
            table, choices = _laid_open(game, view, names, news), self._ending(game)
        else:
            hint = options.ask(view).options if self._draft.wants_hint else []
            advised = options.actions_in(hint[0]) if hint else []
            table = felt(view, names, news, partial(turn.own_card, view, self._draft.picked, advised))
            controls = turn.controls(view, self._draft.picked, _after_a_discard(game, view), advised, self._draft.words)
            asked = [turn.question(view), tag("div", controls, kind="choices", key=self._draft.moment)]
            choices = joined([_hint(hint, view), *asked, self._helps(view, bool(hint))])
        return playing_area(table, choices, talk(history, names), describe_moves(news, names))

    def _helps(self, view: View, has_hint: bool) -> Markup:
        forced = button(say("practice.forced"), "forced", pressed=self.sitting.plays_forced)
        return row(
            button(say("practice.claim"), "claim", "chip main") if sure_rest(view) else "",
            "" if has_hint else button(say("practice.hint"), "hint"),
            forced if view.phase == "play" else "",
        )

    def _ending(self, game: Game) -> Markup:
        score = game.score().seats[self.sitting.deal.seat]
        result = tag("p", say("practice.result", points=number(score, "+" if score else "")), kind="result")
        onward = "" if self.sitting.is_over else button(say("practice.next_deal"), "next", "chip main")
        return joined(
            [
                result,
                lines(_reckoning(game, self.sitting.names(self.sitting.deal))),
                row(onward),
                tag("p", say("practice.laid_open"), kind="note"),
            ]
        )


def _reckoning(game: Game, names: Sequence[str]) -> Iterator[str]:
    """The two sides' points, and what each defender pays or is paid, so that the score can be checked."""
    board, scores = game.table.board, game.score().seats
    if board.declarer == NONE:
        return
    if board.ending == Ending.PLAYED and board.trump != NONE:
        points = side_points(game.rules.kernel, game.table)
        for side, (tricks, marriages) in ("declarer", points[:2]), ("defence", points[2:]):
            yield say(
                "practice.side_points" if marriages else "practice.card_points",
                side=term(side).capitalize(),
                tricks=tricks,
                marriages=marriages,
                total=tricks + marriages,
            )
    for seat in (each for each in range(3) if each != board.declarer):
        levels = {name: int(board.levels[part][seat]) for part, name in PART_NAMES.items()}
        doubled = "".join(f", {term(name)} ×{2**level}" for name, level in levels.items() if level)
        yield (
            say("practice.pays" if scores[seat] < 0 else "practice.is_paid", who=names[seat], points=abs(scores[seat]))
            + doubled
        )


def _hint(hint: Sequence[Advice], view: View) -> Markup:
    if not hint:
        return tag("div")
    more = fold(say("practice.options"), options.ranking(hint, view))
    return tag("div", options.verdict(hint, view), more, kind="choices")


def _since_own_move(history: Sequence[SeenMove], seat: int) -> Sequence[SeenMove]:
    """The end of the history, from the person's last real choice or card on."""
    chosen = [
        place
        for place, move in enumerate(history)
        if len(move.before.legal_actions) > 1 or (move.seat == seat and move.action.kind == "play")
    ]
    return history[chosen[-1] if chosen else 0 :]


def _after_a_discard(game: Game, view: View) -> list[Action]:
    """The calls that would be legal after a discard. It plays one on `game`, which must not be used afterwards."""
    if view.phase != "discard" or view.rules.kernel.one_round:
        return []
    game.apply(view.legal_actions[0])
    return game.legal_actions()


def _laid_open(game: Game, view: View, names: Sequence[str], news: Sequence[SeenMove]) -> Markup:
    hands = {seat: names_in(hand) for seat, hand in enumerate(game.table.first_hands)}
    return felt(replace(view, hand=hands[view.seat]), names, news, others=hands, talon=names_in(game.table.talon))
