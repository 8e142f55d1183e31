"""Every page, run without a browser."""

import re
from html import escape, unescape
from urllib.parse import parse_qsl

import pytest

from dashboards.components.words import catalogue
from pipelines.lake import store
from pipelines.lake.manifests import write_manifest
from pipelines.service.first_run import SAMPLES
from pipelines.statistics.definitions import statistics
from pipelines.statistics.populations import latest_version, strongest_with_enough
from tests.dashboards.pages import PAGES, draw_page, open_page
from tests.helpers import RANDOM, dated, sweep, write_records


def test_both_languages_have_every_text_with_the_same_blanks():
    def blanks(language):
        return {key: sorted(re.findall(r"\{\w+\}", text)) for key, text in catalogue(language).items()}

    assert blanks("en") == blanks("hu")


@pytest.mark.parametrize("page", ["contracts", "hands", "auction", "players", "ratings", "bidding", "deals", "bots"])
def test_an_empty_warehouse_says_what_to_do(folder, page):
    assert "There are no deals yet" in open_page(page)


def test_no_page_fails_for_any_population_or_filter(ulti, tmp_path):
    ulti("ingest", SAMPLES)
    (tmp_path / "points.csv").write_text("A,B,C\n2,-1,-1\n")
    ulti("ingest", tmp_path / "points.csv")
    ulti("simulate", "--deals", 120, "--rules", "ulti120", "--bots", "random", "--players", 4)
    addresses = [
        {"lang": "hu", "player": "Anna", "source": "hand", "versus": f"{RANDOM} · ulti120"},
        {"population": "logs"},
        {"rules": "ulti120", "source": "hand"},
        {"since": "2100-01-01", "rules": "nonsense", "step": "x", "deal": "9" * 30, "of": "nothing", "cards": "HA XX"},
    ]
    for address in addresses:
        for page in sorted(set(PAGES) - {"sql"}):
            assert open_page(page, **address)


def test_the_headline_is_that_of_the_deals_and_new_batches_appear(ulti, sql):
    for _ in range(2):
        ulti("simulate", "--deals", 700)
        ((rate, points),) = sql(
            "SELECT avg(main_made::INT), avg(declarer_score) FROM deals WHERE contract = 'ulti' AND NOT way_out"
        )
        answer = re.search("verdict.*?</div>", open_page("contracts"))[0]
        assert all(each in answer for each in ("their ulti bids", f"{rate:.0%}", f"{points:+.1f}"))


def test_the_books_deals_show_on_the_dashboard(ulti, cases):
    ulti("ingest", cases / "published.jsonl")
    assert " 11 deals" in open_page("contracts")
    assert open_page("data").count("if 20-100 is worth 6") == 4  # three deals, and the note


def test_damage_failures_and_missed_nights_show(ulti, folder):
    for _ in range(2):
        ulti("simulate", "--deals", 100)
    (folder.batches / "simulation-000001" / "runs.parquet").write_text("rubbish")
    folder.first_night.write_text("2020-01-01")
    folder.settings.write_text('[nightly]\nsimulations = [{deals = 1, rules = "nope"}]')
    assert ulti("night").status == 2
    text = open_page("contracts")
    assert all(each in text for each in ("simulation-000001", " 100 deals", "A run failed"))
    assert "nightly run is missing" in open_page("data")


def test_a_page_says_when_a_figure_lacks_pruned_deals(ulti, folder):
    ulti("simulate", "--deals", 100)
    ulti("prune", "--older-than", 0)
    (batch,) = store.batches(folder, "simulation")
    del batch.manifest.files[statistics()["main_lead"].file_name]  # as if it had been pruned before there was one
    write_manifest(batch.path, batch.manifest)
    ulti("simulate", "--deals", 50)
    assert open_page("auction", more="leads").count("main_lead_stats covers 50 of the 150 deals") == 1
    assert "covers 50" not in open_page("contracts")


def test_the_latest_version_of_a_bot_is_found_by_its_number():
    names = ["club v9", "club v10", "club v11, random v1, random v1", "logs: club v12", "search v20"]
    assert (latest_version("club", names), latest_version("random", names)) == ("club v10", None)


@pytest.mark.parametrize(
    ("expert", "search", "shown"),
    [(4_999, 30, "club v3"), (5_000, 30, "expert v1"), (500_000, 7_000, "expert v1"), (5_000, 7_000, "search v3")],
)
def test_pages_open_on_the_strongest_bot_with_enough_deals(expert, search, shown):
    assert strongest_with_enough({"club v3": 10**6, "expert v1": expert, "search v3": search, "logs": 9}) == shown


def test_the_bots_page_sets_a_stronger_bot_beside_a_weaker_one(ulti, sql):
    ulti("simulate", "--bots", "expert", "--deals", 60, "--seed", 1)
    ulti("simulate", "--bots", "club", "--deals", 60, "--seed", 1)
    rates = sql("SELECT main_rate FROM contract_stats WHERE contract = 'ulti' ORDER BY population")
    assert " → ".join(f"{rate:.1%}" for (rate,) in rates) in open_page("bots")


def test_bad_settings_show_on_every_page(folder):
    folder.settings.write_text("[nightly]\nhour = 25")
    assert "nightly.hour" in open_page("contracts")


def test_contracts_shows_what_was_meant_apart_from_ways_out_and_bots_shows_the_leaks(ulti, sql):
    ulti("simulate", "--deals", 5000, "--seed", 1)
    ((deals,),) = sql("SELECT count(*) FROM deals WHERE contract = 'betli' AND way_out")
    assert f'<td>betli</td><td class="number">{deals:,}</td>' in open_page("contracts", more="ways_out")
    assert "ulti leaks" in open_page("bots", more="leaks")
    for rules in "rablo", "basic":
        opening = ulti("leaks", "random", "--deals", 2, "--rules", rules, "--json").json[0]
        assert f"{opening['gain']:+.2f}" in open_page("bots", more="leaks", rules=rules)
    ulti("simulate", "--deals", 100, "--bots", "random")
    assert escape(catalogue("en")["contracts.cannot_part"]) in open_page("contracts", versus=f"{RANDOM} · rablo")


def test_a_link_to_what_is_not_stored_says_what_it_shows_instead(ulti):
    ulti("simulate", "--deals", 10)
    text = open_page("contracts", rules="kovacs", population="logs", player="Anna")
    assert all(f"“{each}”" in text for each in ("kovacs", "logs", "Anna"))
    assert "instead" not in open_page("contracts", rules="rablo")


def test_a_figure_is_that_of_what_it_names(ulti, sql):
    ulti("ingest", SAMPLES)
    ((population, own),) = sql(
        "SELECT population, avg(score_0) FROM deals WHERE player_0 = 'Anna' AND evidence = 'play' AND rules = 'rablo' "
        "GROUP BY ALL ORDER BY count(*) DESC LIMIT 1"
    )
    assert f">{own:+.2f}<".replace("-", "−") in open_page("auction", population=population, player="Anna", more="seats")

    ulti("simulate", "--deals", 3000, "--seed", 1)
    of_bots = "population = current_bot('club')"
    ((gain,),) = sql(
        f"SELECT avg(gain) FROM kontras WHERE {of_bots} AND call = 'kontra' AND part = 'ulti' AND trumps = 3"
    )
    assert f">{gain:+.2f}<".replace("-", "−") in open_page("auction", more="kontras")
    ((hands, made),) = sql(
        f"SELECT count(*), avg(main_made::INT) FROM hands WHERE {of_bots} AND contract = 'ulti' AND trumps = 5 AND trump_ace AND seven"
    )
    cell = re.search(rf'href="deals\?([^"]*)"[^>]*><b>{made:.0%}</b><small>{hands}<', open_page("hands", source="hand"))
    behind = open_page("deals", **dict(parse_qsl(unescape(cell[1]))))
    assert "Trumps held: 5; Trump ace: yes; Contract: ulti; Trump 7: yes" in behind


def test_the_sql_page_keeps_a_query_and_answers_it_again_when_deals_have_come(ulti):
    ulti("simulate", "--deals", 10)
    app = draw_page("sql", query="SELECT count(*) AS deals FROM deals")
    app.switch_page("screens/advisor.py").query_params.clear()
    app.run()
    ulti("simulate", "--deals", 5)
    assert app.switch_page("screens/sql.py").run().dataframe[0].value["deals"].tolist() == [15]
    assert "the download has only these" in open_page("sql", query="FROM range(10001)")


@pytest.mark.parametrize("question", ["betli", "four-aces"])
def test_a_question_that_a_rule_set_lacks_shows_no_error(ulti, question):
    ulti("simulate", "--deals", 10, "--rules", "basic")
    assert "warning" not in open_page("hands", rules="basic", question=question).partition("<style>")[0]


def test_a_comparison_that_has_nothing_to_draw_says_so(ulti, tmp_path):
    ulti("ingest", write_records(tmp_path / "a.jsonl", sweep()))
    assert "No other players or rules" in open_page("contracts", more="compare")
    (sheet := tmp_path / "b.csv").write_text("declarer,contract,Anna,Béla,Cili\nAnna,betli,10,-5,-5\n")
    ulti("ingest", sheet, "--rules", "basic")
    assert "there is nothing to compare" in open_page("contracts", rules="rablo", more="compare")


def test_a_page_states_its_period_and_bots_follows_the_rule_set(ulti):
    for rules in "rablo", "basic":
        ulti("simulate", "--deals", 10, "--rules", rules)
    assert all(day in open_page("contracts", since="2020-01-02", until="2190-03-04") for day in ("2020", "2190"))
    assert ["basic" in open_page("bots", rules=rules) for rules in ("rablo", "basic")] == [False, True]


def test_data_quality_counts_only_the_records_that_still_wait(ulti, tmp_path):
    def held():
        label = catalogue("en")["columns.held"]
        return int(
            re.search(rf"{label} (\d+)", re.sub(r"(<[^>]*>)+", " ", open_page("data")).rpartition("Data quality")[2])[1]
        )

    ulti("ingest", write_records(tmp_path / "a.jsonl", dated(sweep(), id=1)))
    ulti("ingest", write_records(tmp_path / "a.jsonl", dated(sweep(), id=1) | {"played_at": "2020-01-01"}))
    assert held() == 1
    (question,) = ulti("held", "--json").json
    ulti("held", question["id"], "--keep-both")
    assert held() == 0
