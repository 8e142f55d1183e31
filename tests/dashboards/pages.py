"""The pages, drawn without a browser."""

from streamlit.testing.v1 import AppTest

from dashboards.components.words import catalogue
from tests.helpers import ROOT

PAGES = sorted(path.stem for path in (ROOT / "dashboards" / "screens").glob("[a-z]*.py"))


def draw_page(page, **address):
    app = AppTest.from_file(ROOT / "dashboards" / "app.py", default_timeout=180)
    app.query_params.update(address)
    app.switch_page(f"screens/{page}.py").run()
    assert not app.exception
    assert catalogue(address.get("lang", "en"))["common.error"] not in html_of(app), page
    return app


def html_of(app):
    return " ".join(each.proto.body for each in app.get("html"))


def open_page(page, **address):
    return html_of(draw_page(page, **address))
