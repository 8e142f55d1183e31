"""The pages, drawn without a browser."""

from unittest.mock import patch

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from dashboards.components.words import catalogue
from pipelines.simulation import compare
from tests.helpers import ROOT

# Before each page, Streamlit would search all the installed packages for components, and ours are in none.
BidiComponentManager.discover_and_register_components = lambda *_, **__: None
PAGES = sorted(path.stem for path in (ROOT / "dashboards" / "screens").glob("[a-z]*.py"))


def draw_page(page, **address):
    app = AppTest.from_file(ROOT / "dashboards" / "app.py", default_timeout=180)
    app.query_params.update(address)
    with patch.object(compare, "USUAL_DEALS", 2000):
        app.switch_page(f"screens/{page}.py").run()
    assert not app.exception
    assert catalogue(address.get("lang", "en"))["common.error"] not in html_of(app), page
    return app


def html_of(app):
    return " ".join(each.proto.body for each in app.get("html"))


def open_page(page, **address):
    return html_of(draw_page(page, **address))
