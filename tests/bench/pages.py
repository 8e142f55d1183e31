from functools import partial
from pathlib import Path

from pipelines.lake.folder import DataFolder
from pipelines.service import servers
from pipelines.service.first_run import fill
from pipelines.simulation.self_play import Order, simulate
from pipelines.simulation.workers import Workers
from tests.bench.tools import best_seconds, scratch_folder
from tests.browser import browser_page, visit
from tests.dashboards.test_pages import PAGES, open_page
from tests.helpers import free_port
from ulti_core.analysis.selfplay import Lineup
from ulti_core.rules import load_rules


def dashboard(deals: int = 10_000_000):
    """How long each statistics page's script takes, warm, with club deals in ten batches."""
    with scratch_folder() as folder:
        folder.first_run.touch()
        fill(folder, Workers())
        for _ in range(10):
            simulate(folder, [Order(load_rules(), Lineup.of("club"), deals // 10)], Workers())
        for page in ("contracts", "hands", "auction", "studies", "players", "bots", "deals", "data"):
            print(f"{page}: {best_seconds(partial(open_page, page)):.2f} s")


def screenshots(target: Path, height: int = 1300):
    """Every page in both languages, from the warehouse in ULTI_DATA."""
    service = servers.dashboard(free_port())
    with servers.running(DataFolder.default(), [service]):
        for language, scheme in ("en", "light"), ("hu", "dark"):
            with browser_page(viewport={"width": 1400, "height": height}, color_scheme=scheme) as page:
                for name in PAGES:
                    visit(page, f"{service.address}/{name.replace('contracts', '')}?lang={language}&step=16")
                    page.wait_for_timeout(1500)
                    page.screenshot(path=target / f"{name}-{language}.png")
