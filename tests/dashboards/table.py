"""A visitor at the card table."""

import re
from functools import cache

from dashboards.components.cards import card_name
from tests.browser import settle, visit
from ulti_core.game.cards import CARDS

_name_of = cache(card_name)
# Timed in the page, from the click until the server's answer to it is drawn.
_CLICK = """button => new Promise(answered => {
    const root = button.closest(".clickable"), started = performance.now();
    new MutationObserver(() => root.hasAttribute("aria-busy") || answered((performance.now() - started) / 1000))
        .observe(root, {attributes: true});
    button.click();
})"""


def timed_click(button):
    return button.evaluate(_CLICK)


def click(button):
    button.click()
    button.page.wait_for_selector(".clickable:not([aria-busy])")


def sit_down(page, address, name="Anna"):
    visit(page, address)
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Deal the cards").click()
    page.wait_for_selector(".felt")
    settle(page)


def make_a_move(page, press=click):
    """The first that is offered. Returns what `press` does for its last click."""
    for place in range(2 if page.locator("button[value^=pick]").count() else 0):
        press(page.locator("button[value^=pick]:enabled").nth(place))
    moves = page.locator("button[value^=move]:enabled:visible")
    while not moves.count():
        press(page.locator('button[value^=word][aria-pressed="false"]:enabled:visible').first)
    return press(moves.first)


def is_over(page):
    return page.locator(".result").count() > 0


def cards_in(text):
    codes = re.findall(r'(?<=[ "+=])[HBLA][789TUOKA](?=[ "+&\\])', text)
    return {card for card in CARDS if card in codes or _name_of(card) in text}


def hidden_from(view):
    seen = [view.hand, [card for _, card in view.plays], *view.open_hands.values(), *(put for _, put in view.talons)]
    return set(CARDS).difference(*seen)
