"""The Advisor's position: built by clicking, and kept in the address."""

from collections.abc import Iterator
from dataclasses import replace as with_fields
from functools import partial
from typing import NamedTuple

import msgspec
import streamlit as st
from msgspec.structs import replace

from dashboards.components import address, cards, moves, turn
from dashboards.components.clicks import Click, Clickable, button, field
from dashboards.components.felt import felt
from dashboards.components.markup import Markup, fold, joined, lines, row, tag
from dashboards.components.sketch import LACKS_CARDS, Sketch, SketchedCall
from dashboards.components.text import notice
from dashboards.components.words import say
from pipelines.figures.words import term
from ulti_core.analysis.coach.fields import write_position
from ulti_core.analysis.coach.reading import read_position
from ulti_core.analysis.coach.refusals import Refusal
from ulti_core.errors import UltiError
from ulti_core.game.actions import Action
from ulti_core.game.cards import CARDS
from ulti_core.game.spelling import read_cards
from ulti_core.game.view import View
from ulti_core.rules import RuleSet

EXAMPLE = "HA HK HO H9 H7 BA BT B8 LA L9 AU A8"
_KEYS = ("cards", "position", "over", "bidder")  # the last two are a short form, which is read but not written
_DOING = {"bid": "bid", "bid_without_talon": "bid", "name_trump": "trump", "play": "card"}


class AdvisorDraft(NamedTuple):
    sketch: Sketch
    earlier: tuple[Sketch, ...] = ()  # for undoing
    picked: tuple[str, ...] = ()  # the cards selected for the discard


def _spelled(text: str) -> str:
    held = [CARDS[card] for card in read_cards([text[:400]])[0]]
    if twice := {card for card in held if held.count(card) > 1}:
        raise UltiError(say("advisor.twice", cards=" ".join(sorted(twice))))
    return " ".join(held)


def _decoded(text: str, rules: RuleSet) -> Sketch:
    """Parse JSON as a `Sketch`, which may be unfinished, or else as any position that the coach reads."""
    try:
        return msgspec.json.decode(text, type=Sketch)
    except msgspec.ValidationError:
        view = read_position(msgspec.json.decode(text), rules)
        if view.rules != rules:
            raise UltiError(say("advisor.other_rules", rules=view.rules.name)) from None
        return msgspec.convert(write_position(view), Sketch, str_keys=True)


class PositionBuilder:
    """The editor of the Advisor's position. Once built, it has a `view`, or a `refusal` that says why not."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules, self._clickable = rules, Clickable("advisor", AdvisorDraft(Sketch(hand=EXAMPLE)))
        # Read the URL only if there was no click: a click may arrive with a URL from before the previous click.
        if not self._clickable.take_clicks(self._apply):
            self._recall()
        self.sketch, _, self._picked = self._clickable.state
        self._remember()
        self.view: View | None = None
        self.refusal: UltiError | None = None
        try:
            self.view = self.sketch.view(rules)
        except UltiError as refusal:
            self.refusal = refusal

    def _recall(self) -> None:
        given = {key: st.query_params[key] for key in _KEYS if key in st.query_params}
        if given and given != st.session_state.get("written advisor"):
            self._clickable.change(lambda _: AdvisorDraft(self._read(given)))

    def _read(self, given: dict[str, str]) -> Sketch:
        sketch = self._typed(given.get("position", "{}"))
        if over := given.get("over"):
            sketch = Sketch(seat=2 if given.get("bidder") == "next" else 1, auction=[SketchedCall(0, over)])
        return replace(sketch, hand=_spelled(given["cards"])) if "cards" in given else sketch

    def _typed(self, position: str) -> Sketch:
        try:
            return _decoded(position, self._rules)
        except (msgspec.DecodeError, RecursionError) as error:
            raise UltiError(say("advisor.not_json", problem=error)) from None

    def _remember(self) -> None:
        rest = msgspec.json.encode(replace(self.sketch, hand="")).decode()
        written = {"cards": self.sketch.hand} | ({"position": rest} if rest != "{}" else {})
        st.session_state["written advisor"] = written
        address.rewrite(_KEYS, written)

    def _apply(self, draft: AdvisorDraft, click: Click) -> AdvisorDraft:
        sketch, argument = draft.sketch, click.argument
        match click.verb, argument.split(" ", 1):
            case "hold", _:
                return AdvisorDraft(sketch.toggled(argument), draft.earlier)
            case "show", [seat, card]:
                return AdvisorDraft(sketch.toggled_open(int(seat), card), draft.earlier)
            case "pick", _:
                return draft._replace(picked=turn.pick(draft.picked, argument))
            case "move", _:
                for action in turn.actions_of(click, draft.picked):
                    sketch = sketch.after(sketch.seat, action)
            case "by", [seat, text]:
                sketch = sketch.after(int(seat), moves.parse(text))
            case "seat", _ if int(argument) != sketch.seat:
                sketch = Sketch(seat=int(argument), hand=sketch.hand)
            case "cards", _:
                sketch = replace(sketch, hand=_spelled(argument))
            case "position", _:
                sketch = self._typed(argument)
            case "clear", _:
                sketch = Sketch(seat=sketch.seat)
            case "undo", _ if draft.earlier:
                return AdvisorDraft(draft.earlier[-1], draft.earlier[:-1])
        return draft if sketch == draft.sketch else AdvisorDraft(sketch, (*draft.earlier, draft.sketch))

    def draw_what_is_missing(self) -> None:
        if missing := self._missing():
            notice(missing)
        elif self.refusal:
            notice(self.refusal.message, warning=True)

    def _missing(self) -> str | None:
        """A hint on what to enter next, or None if the position is not merely unfinished."""
        sketch, cause = self.sketch, self.refusal.cause if isinstance(self.refusal, Refusal) else None
        held = len(sketch.hand.split())
        if self.view and self.view.turn is None:
            return say("advisor.over")
        if self.view and self.view.turn != sketch.seat:
            return say("advisor.others_turn", who=say(f"seats.{self.view.turn}"))
        if cause == "must_open" and not sketch.auction:
            return say("advisor.needs_opening")
        if cause not in LACKS_CARDS or sketch.play:
            return None
        if sketch.exchange or (cause == "discard_unknown" and sketch.trump):
            return say("advisor.needs_talon", cards=held)
        is_opening = sketch.seat == 0 and not sketch.auction and not self._rules.kernel.one_round
        return say("advisor.count_opening" if is_opening else "advisor.count", cards=held)

    def draw(self) -> None:
        sketch, view = self.sketch, self.view
        seats = (button(say(f"seats.{seat}"), f"seat {seat}", "chip tab", seat == sketch.seat) for seat in range(3))
        is_choosing_cards = not sketch.has_moved or (view is None and not sketch.play)
        position = msgspec.json.format(msgspec.json.encode(sketch.position()), indent=0).decode()
        parts = [
            row(say("practice.seat"), *seats),
            fold(say("advisor.cards"), self._hand(), is_open=is_choosing_cards, key=f"hand {is_choosing_cards}"),
            tag("div", self._clickable.problem, kind="notice warning" if self._clickable.problem else ""),
            tag("div", *self._table(), kind="choices"),
            lines(self._story()),
            row(
                button(say("advisor.undo"), "undo", enabled=bool(self._clickable.state.earlier)),
                button(say("advisor.clear"), "clear"),
                fold(say("advisor.as_text"), field(say("advisor.as_text_help"), "position", position, rows=5)),
            ),
        ]
        self._clickable.draw(tag("div", *parts, kind="choices builder"))

    def _hand(self) -> Markup:
        hand = self.sketch.hand
        deck = cards.deck("hold", hand.split(), set(CARDS) - set(self.sketch.play.split()))
        return tag("div", deck, field(say("advisor.cards_help"), "cards", hand), kind="choices")

    def _table(self) -> Iterator[Markup]:
        """Yield the markup of the card table and of the controls for each move that can come next."""
        view, sketch = self.view, self.sketch
        is_played = view is not None and view.phase in ("speak", "play", "over")
        if view and is_played:
            names = [say(f"seats.{seat}") for seat in range(3)]
            yield felt(view, names, own_card=partial(turn.own_card, view, (), ()))
        offers = sketch.others_moves(self._rules, view)
        yield from (self._others_turn(seat, actions) for seat, actions in offers.items())
        if sketch.auction and any(actions[0].kind in moves.BIDS for actions in offers.values()):
            yield tag("p", say("advisor.skipped"), kind="note")
        if view and view.legal_actions:
            yield self._own_turn(view)
        for seat in sketch.open_seats(view):
            deck = cards.deck(f"show {seat}", sketch.open_hands.get(seat, "").split(), CARDS)
            yield fold(say("advisor.open_hand", who=say(f"seats.{seat}")), deck, key=f"open {seat}")

    def _others_turn(self, seat: int, actions: list[Action]) -> Markup:
        speaker = with_fields(self.view or moves.any_view(self._rules), turn=seat)
        played = {action.value for action in actions if action.kind == "play"}
        deck = cards.deck(f"by {seat} play", None, played) if played else Markup()
        offered = tag("div", moves.buttons(actions, speaker, verb=f"by {seat}"), deck, kind="choices")
        is_awaited = self.view.turn == seat if self.view else not self.sketch.auction
        label = say(f"advisor.by_{_DOING.get(actions[-1].kind, 'word')}", who=say(f"seats.{seat}"))
        return fold(label, offered, is_open=is_awaited, key=f"{seat} {is_awaited} {len(self.sketch.auction)}")

    def _own_turn(self, view: View) -> Markup:
        """The controls of the seat's own move. A discard and its bid take much room, so they start folded."""
        playing_on = with_fields(
            view, legal_actions=tuple(each for each in view.legal_actions if each.kind != "concede")
        )
        controls = turn.controls(playing_on, self._picked, self.sketch.calls_after_a_discard(view), ())
        if view.phase != "discard":
            return tag("div", turn.question(view), controls, kind="choices", key=f"own {len(self.sketch.auction)}")
        hand = tag("div", *(turn.own_card(view, self._picked, (), card) for card in view.hand), kind="hand")
        return fold(say("advisor.own_move"), tag("div", turn.question(view), hand, controls, kind="choices"), key="own")

    def _story(self) -> Iterator[Markup]:
        for call in self.sketch.auction:
            said = [term(call.bid or "pass")] if call.bid or call.passes else []
            said += [] if call.talon else [say("advisor.no_talon")]
            for key, talon in ("advisor.took", call.took), ("felt.put_down", call.discard):
                said += [joined([say(key), cards.inline(talon.split())], " ")] if talon else []
            yield joined([say(f"seats.{call.seat}"), joined(said, ", ") or say("moves.take_talon")], ": ")
        for kontra in self.sketch.kontras:
            is_answer = self.view is not None and kontra.seat == self.view.declarer
            call = say("moves.kontra", call=say(f"moves.doubling_{1 + is_answer}"), part=term(kontra.part))
            yield joined([say(f"seats.{kontra.seat}"), call], ": ")
