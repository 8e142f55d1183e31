from statistics import median

from pipelines.practice.sitting import OPPONENTS
from pipelines.service import servers
from tests.bench.tools import scratch_folder
from tests.browser import browser_page, settle
from tests.dashboards.table import click, is_over, make_a_move, sit_down, timed_click
from tests.helpers import free_port


def practice(deals: int = 5):
    """From a click at the practice table until the bots' answer is in the page, in Chromium, after one deal."""
    service = servers.dashboard(free_port())
    with scratch_folder() as folder, servers.running(folder, [service]), browser_page() as page:
        for opponent in OPPONENTS:
            sit_down(page, f"{service.address}/practice?against={opponent}&length={deals + 2}")
            seconds = []
            for deal in range(deals + 1):
                while not is_over(page):
                    seconds += [make_a_move(page, timed_click)] * (deal > 0)
                page.wait_for_selector(".review")
                settle(page)
                click(page.locator("button[value=next]"))
            print(f"{opponent}: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s, of {len(seconds)} moves")
