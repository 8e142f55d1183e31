"""The dashboard in headless Chromium."""

import shutil
import tempfile
from contextlib import closing, contextmanager

from playwright.sync_api import sync_playwright

_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")  # the lightest first
CHROMIUM = next(filter(None, map(shutil.which, _NAMES)), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
LOCAL_ONLY = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"]
_NO_GRAPHICS_CARD = ["--disable-gpu", "--disable-software-rasterizer"]  # to mimic one takes a third of the time
_STILL = """addEventListener("DOMContentLoaded", () => document.head.append(Object.assign(document.createElement("style"),
    {textContent: "*, ::before, ::after {transition: none !important; animation-duration: 0s !important}"})))"""
_NOTE_CHANGES = """new MutationObserver(() => window.lastChange = Date.now())
    .observe(document, {subtree: true, childList: true, attributes: true})"""
_IS_DRAWN = """quiet => Date.now() - window.lastChange > quiet
    && document.querySelector('[data-test-script-state="notRunning"] h1')
    && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]')
    && [...document.querySelectorAll('[data-testid="stPlotlyChart"]')].every(chart => chart.querySelector(".main-svg"))
    && window.lastChange"""


@contextmanager
def browser(**options):
    """Its pages share a cache, without which each would compile Streamlit's and Plotly's scripts again."""
    options = {"viewport": {"width": 1400, "height": 1000}, "args": QUIET + LOCAL_ONLY + _NO_GRAPHICS_CARD} | options
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as profile:
        context = playwright.chromium.launch_persistent_context(profile, executable_path=CHROMIUM, **options)
        context.set_default_timeout(90_000)
        context.add_init_script(_NOTE_CHANGES)
        context.add_init_script(_STILL)  # with no graphics card, animations take much of a core
        with closing(context):
            yield context


@contextmanager
def browser_page(**options):
    with browser(**options) as context:
        yield context.new_page()


def settle(page, quiet_ms=150):
    """Wait for the last chart, and say when it was drawn, in seconds since the epoch."""
    page.wait_for_timeout(quiet_ms)  # in which a click starts its run
    return page.wait_for_function(_IS_DRAWN, arg=quiet_ms, polling=50).json_value() / 1000


def visit(page, address):
    page.goto(address)
    settle(page)


def press(page, name):
    page.bring_to_front()  # behind another, it draws one frame a second, and a click waits for several
    page.get_by_role("button", name=name, exact=True).first.click()
    settle(page)


def choose(page, label, option):
    page.bring_to_front()
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)
