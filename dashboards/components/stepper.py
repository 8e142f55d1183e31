"""Step through a stored deal at the card table, a call or a card at a time, and play on from any step."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import streamlit as st

from dashboards.components import address, cards, context, moves
from dashboards.components.clicks import Clickable, button
from dashboards.components.felt import felt
from dashboards.components.markup import row
from dashboards.components.seating import choose_opponent, choose_player, sit_down
from dashboards.components.text import link, note, notice
from dashboards.components.visitor import visitor
from dashboards.components.words import say
from pipelines.figures.words import term
from pipelines.practice.shelf import Shelf
from pipelines.practice.sitting import Sitting
from pipelines.service.invitations import OWNER
from ulti_core.game.actions import Action, from_number
from ulti_core.game.cards import spell
from ulti_core.game.game import Game
from ulti_core.game.logs import Log, calls_in
from ulti_core.game.position import Position
from ulti_core.game.retracing import turns
from ulti_core.game.stepping import Scene, scenes, steps
from ulti_core.game.view import view_of
from ulti_core.kernel.codes import NONE
from ulti_core.rules import RuleSet


class Stepper:
    def __init__(self, rules: RuleSet, log: Log, names: Sequence[str]) -> None:
        self._rules, self._log, self._names = rules, log, names
        self._story, self._turns = scenes(rules, log), turns(rules, log)
        first_hands = {int(turn.position.seat.number): turn.position.seat.hand for turn in reversed(self._turns)}
        self._dealt = [spell(first_hands[seat]) for seat in range(3)]

    def _actions_before(self, step: int) -> list[Action]:
        return [from_number(self._rules, turn.action) for turn in self._turns if turn.step < step]

    def choose_step(self) -> int:
        last = len(self._story) - 1
        # Streamlit's own buttons drop presses that come faster than the page is drawn. A click may also come with an
        # address and a slider from before the last one, so the arrows remember the step themselves.
        arrows = Clickable("arrows", 0)
        if arrows.take_clicks(lambda step, click: min(max(step + int(click.argument), 0), last)):
            st.session_state["step"] = arrows.state
        else:
            address.recall("step", int)
        st.session_state["step"] = min(max(st.session_state.get("step", 0), 0), last)
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(width=310):
                back = button(f"← {say('deals.back')}", "step -1", "chip left-arrow")
                arrows.draw(row(back, button(f"{say('deals.next')} →", "step 1", "chip main right-arrow")))
            step = st.slider(say("deals.step"), 0, last, key="step", label_visibility="collapsed")
        arrows.set(step)
        address.remember("step", step)
        return step

    def draw_table(self, step: int, front: int) -> None:
        scene, game = self._story[step], Game(self._rules, dealt=self._dealt)
        history = moves.witnessed(game, self._actions_before(step), front)
        view, played = game.view(front), step - len(calls_in(self._log))
        if played > len(view.plays):  # a no-trump game that was lost, and played on all the same
            *_, (table, _) = islice(steps(self._rules, self._log), played + 1)
            view = view_of(Position.at(self._rules, table, front))
        news = [move for move in history[len(self._actions_before(step - 1)) :] if move.action.kind != "play"]
        notice(self._describe(scene))
        hands = dict(enumerate(scene.hands))
        st.html(felt(replace(view, hand=hands[front]), self._names, news, others=hands, talon=scene.talon))

    def _describe(self, scene: Scene) -> str:
        if scene.seat == NONE:
            return say("deals.dealt")
        who = self._names[scene.seat]
        if scene.card:
            return say("deals.plays", who=who, card=cards.card_name(scene.card))
        return say("deals.bids" if scene.bid else "deals.passes", who=who, bid=term(scene.bid))

    def offer_to_take_up(self, step: int) -> None:
        if not (next_turn := next((turn for turn in self._turns if turn.step >= step), None)):
            return
        shelf, to_act = Shelf(context.current().warehouse.folder), int(next_turn.position.seat.number)
        with st.popover(say("deals.take_up"), icon=":material/play_arrow:"):
            note(say("deals.take_up_note"))
            # The seats are not offered by their players' names, which a widget would read as Markdown.
            seat = address.switch(
                "as", say("practice.seat"), range(3), lambda each: say(f"seats.{each}"), default=to_act, follows=True
            )
            note(say("deals.take_up_for", who=self._names[seat]))
            if visitor() != OWNER and not visitor().name:
                link(say("me.who"), address.link("me"))
                return
            player, opponent = choose_player(), choose_opponent()
            if st.button(say("deals.sit_down"), type="primary"):
                with st.spinner(say("common.working")):
                    before = self._actions_before(step)
                    sit_down(shelf, Sitting.take_up(player, opponent, self._rules, self._dealt, before, seat))
