"""The docs' examples run."""

import re
import tomllib

import pytest

from pipelines.lake.settings import Settings, load_settings
from pipelines.service.first_run import SAMPLES
from pipelines.simulation.studies import files
from pipelines.statistics.definitions import views
from tests.docs import PAGES, blocks
from tests.helpers import ROOT
from ulti_core.rules import load_rules


def test_the_sql_examples_give_rows(ulti, folder, monkeypatch):
    named = {name: study for name, study in files.shipped_studies().items() if f"'{name}'" in "".join(blocks("sql"))}
    monkeypatch.setattr(files, "shipped_studies", lambda: named)
    folder.settings.write_text(
        "[nightly]\nforced_hands = 3000\nsolved_per_contract = 1\nsimulations = [{deals = 3000}, {deals = 9, bots = 'expert'}]"
    )
    ulti("night")
    ulti("ingest", SAMPLES)
    assert len(blocks("sql")) >= 4
    for query in blocks("sql"):
        assert ulti("sql", query, "--format", "json").json, query


@pytest.mark.parametrize("code", blocks("python"), ids=range(len(blocks("python"))))
def test_the_python_examples_run(code, ulti, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    if "def decide" in code:
        (tmp_path / "mybot.py").write_text(code)
        assert ulti("duel", f"{tmp_path / 'mybot.py'}:decide", "club", "--deals", 30, "--json").json["deals"] == 30
    else:
        exec(code, {})
        assert capsys.readouterr().out


def test_the_example_files_are_accepted(ulti, folder, tmp_path):
    logs = [*blocks("json"), *blocks("csv"), *(each for each in blocks("toml") if "[[deal]]" in each)]
    for text in logs:
        (tmp_path / "example").write_text(text)
        assert (
            ulti("solve" if '"auction"' not in text and text[0] == "{" else "verify", tmp_path / "example").status == 0
        ), text
    for text in (each for each in blocks("toml") if "extends" in tomllib.loads(each)):
        (tmp_path / "ours.toml").write_text(text)
        assert load_rules(tmp_path / "ours.toml").options != load_rules().options
    (defaults,) = (each for each in blocks("toml") if "[nightly]" in each)
    folder.settings.write_text(defaults)
    assert load_settings(folder) == Settings()


def test_the_docs_name_every_view_and_option_and_their_links_lead_somewhere():
    sql, rules = ((ROOT / "docs" / f"{name}.md").read_text() for name in ("sql", "rules"))
    assert [name for name in views() if f"`{name}`" not in sql] == []
    assert [key for table in load_rules().tables().values() for key in table if f"`{key}`" not in rules] == []
    for page in PAGES:
        assert all((page.parent / target).exists() for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()))
