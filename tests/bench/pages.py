from pathlib import Path

from pipelines.lake.folder import DataFolder
from pipelines.service import servers
from tests.browser import browser_page, visit
from tests.dashboards.test_pages import PAGES
from tests.helpers import free_port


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
