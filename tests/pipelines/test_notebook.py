"""`Warehouse`, and the notebook that shows it."""

import nbformat
import plotly.graph_objects as go
import pytest

import pipelines
from pipelines.figures.catalogue import CHARTS
from pipelines.service.first_run import SAMPLES
from tests.helpers import ROOT
from tests.pipelines.sheets import payments, sheet, written
from ulti_core import advise
from ulti_core.errors import UltiError


def test_the_notebook_runs(folder, monkeypatch):
    monkeypatch.chdir(ROOT / "docs")
    monkeypatch.setattr(go.Figure, "show", go.Figure.to_json)
    notebook, names = nbformat.read(ROOT / "docs" / "five-questions.ipynb", 4), {}
    nbformat.validate(notebook)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        exec(cell.source, names)
    assert len(names["ratings"]) == 4


def test_its_tables_are_the_commands(folder, ulti, tmp_path):
    warehouse = pipelines.Warehouse(folder.root)
    file = written(tmp_path / "a.csv", sheet(("2026-03-13", payments(12))))
    stored = warehouse.ingest(file)
    assert stored["accepted"].item() == 12 and stored.columns == list(ulti("ingest", file, "--json").json)
    assert warehouse.simulate(50, "basic", "club", 1).columns == list(ulti("simulate", "--deals", 1, "--json").json)
    study = {"decision": "opening", "situations": 30, "choices": {"parti": "bid parti", "ulti": "bid ulti"}}
    (folder.studies / "mine.toml").write_text(
        'decision = "opening"\nsituations = 30\n[choices]\nparti = "bid parti"\nulti = "bid ulti"'
    )
    for frame, command in (
        (warehouse.league(since="2026-01-01"), "league"),
        (warehouse.ratings(), "ratings"),
        (warehouse.compare("rablo", "basic", deals=100), "compare rablo basic --deals 100"),
        (warehouse.study("mine", study), "study mine"),
    ):
        assert frame.to_dicts() == [pytest.approx(row) for row in ulti(*command.split(), "--json").json]
    assert warehouse.query("SELECT count(*) FROM deals WHERE rules = ?", ["basic"]).item() == 50
    assert warehouse.query("SELECT $name AS name", {"name": "'; --"}).item() == "'; --"


def test_every_chart_is_a_figure_or_says_that_nothing_fits(folder, ulti):
    warehouse = pipelines.Warehouse()
    with pytest.warns(UserWarning, match="line"):
        warehouse.ingest([SAMPLES])
    warehouse.simulate(2000)
    lacking = set()
    for name in CHARTS:
        try:
            assert warehouse.chart(name, "hu", **{"player": "anna"} if name in ("roles", "skill_trend") else {}).data
        except UltiError:
            lacking.add(name)
    assert lacking == {"duels", "leaks", "card_losses", "skill_trend"}
    bars = warehouse.chart("contracts", rules="rablo")
    earns = dict(zip(bars.layout.yaxis.ticktext, bars.data[0].x, strict=True))
    assert earns["betli"] == pytest.approx(
        warehouse.query("SELECT avg(declarer_score) FROM deals WHERE contract = 'betli' AND NOT way_out").item()
    )
    with pytest.raises(UltiError, match="club v3 under rablo"):
        warehouse.chart("contracts", rules="kovacs")


def test_a_mistyped_folder_is_not_an_empty_club(tmp_path):
    with pytest.raises(UltiError, match="no warehouse"):
        pipelines.Warehouse(tmp_path / "dta").league()


def test_advice_takes_bare_cards():
    assert advise("BA BT BK BO BU B9 B8 B7 LA AA H7 H8", rules="rablo", samples=50).playable[0].parts["durchmars"] == 1
