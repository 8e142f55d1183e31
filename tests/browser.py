"""The dashboard in headless Chromium."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
LOCAL_ONLY = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"]


@contextmanager
def browser_page(**options):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET + LOCAL_ONLY)
        page = browser.new_page(**{"viewport": {"width": 1400, "height": 1000}} | options)
        page.set_default_timeout(90_000)
        yield page
        browser.close()


def settle(page):
    page.wait_for_selector("h1")
    page.wait_for_timeout(400)
    page.wait_for_selector('[data-test-script-state="notRunning"]')


def visit(page, address):
    page.goto(address)
    settle(page)
