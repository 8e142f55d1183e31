from pathlib import Path

from pipelines import query
from pipelines.lake.folder import DataFolder
from pipelines.service import servers
from tests.browser import browser_page, visit
from tests.dashboards.pages import PAGES
from tests.dashboards.table import click, is_over, make_a_move, sit_down
from tests.helpers import ROOT, free_port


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


def has_a_choice_of_cards(page):
    return page.locator(".trick .card").count() > 3 and page.locator(".felt button[value^=move]:enabled").count() > 1


def pictures():
    """Those of the docs, from a warehouse in ULTI_DATA that has had its first fill."""
    service, images = servers.dashboard(free_port()), ROOT / "docs" / "images"
    (samples,) = query("SELECT DISTINCT 'population=' || population FROM deals WHERE file LIKE 'sample-%'").row(0)
    (deal,) = query("SELECT min(deal_id) + 11 FROM deals WHERE file = 'sample-evenings.jsonl'").row(0)
    with servers.running(DataFolder.default(), [service]):
        with browser_page() as page:
            for name, address in (
                ("contracts", ""),
                ("advisor", "advisor?cards=HA HK HO H9 H7 BA BT B8 LA L9 AU A8"),
                ("league", f"players?{samples}"),
            ):
                visit(page, f"{service.address}/{address}")
                page.screenshot(path=images / f"{name}.png")
            while not has_a_choice_of_cards(page):
                sit_down(page, f"{service.address}/practice")
                while not is_over(page) and not has_a_choice_of_cards(page):
                    make_a_move(page)
            click(page.get_by_role("button", name="Hint"))
            page.mouse.move(0, 0)
            page.wait_for_timeout(3000)  # in which the last trick is gathered up
            page.screenshot(path=images / "practice.png")
        with browser_page(color_scheme="dark") as page:
            visit(page, f"{service.address}/deals?lang=hu&{samples}&deal={deal}&step=7")
            page.screenshot(path=images / "deals.png")
