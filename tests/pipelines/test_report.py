"""The season as a file, tables as CSV, and a club's contracts beside the bots'."""

import csv
import io
import json

import openpyxl
import pytest
from bs4 import BeautifulSoup

from pipelines.service.first_run import SAMPLES
from tests.helpers import NASTY_NAME, write_records
from tests.pipelines.sheets import payments, sheet, totals, written
from tests.seasons import planted, write_season
from ulti_core.analysis.selfplay import Lineup, play
from ulti_core.game.logs import log_at
from ulti_core.game.writing import to_record
from ulti_core.rules import load_rules

NAMES = ("@Anna", NASTY_NAME, "Örs")


@pytest.fixture
def club(ulti, tmp_path):
    evenings = [("2026-03-13", payments(9, 1)), ("2026-04-10", payments(9, 2))]
    ulti("ingest", written(tmp_path / "club.csv", sheet(*evenings, names=NAMES)))
    return [rows for _, rows in evenings]


def test_the_report_has_the_sums_keeps_names_as_text_and_loads_nothing(club, ulti, tmp_path):
    ulti("report", file := tmp_path / "season.html", "--lang", "hu")
    page = BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")
    league = [[cell.text for cell in row("td")] for row in page.table("tr")[1:]]
    assert {row[1]: int(row[2].replace("−", "-")) for row in league} == totals(*club, names=NAMES)
    assert (
        "Tabella" in page.text
        and not page(["script", "img", "iframe"])
        and "x" not in [each.text for each in page("b")]
    )
    assert all(each["href"].startswith(("#", "data:")) for each in page(href=True))
    assert {each["href"][1:] for each in page("a")} <= {each["id"] for each in page(id=True)}

    ulti("report", file, "--since", "2026-04-01")
    assert "2026-03-13" not in file.read_text(encoding="utf-8")
    assert ulti("report", file, "--since", "2030-01-01").status == 2
    assert ulti("report", written(tmp_path / "mine.html", "mine")).status == 2
    assert (tmp_path / "mine.html").read_text() == "mine"


def test_the_report_of_a_large_club_is_small(ulti, tmp_path):
    ulti(
        "ingest",
        write_season(
            tmp_path,
            planted(2, evenings=334)[1],
            [f"Tag {chr(65 + n // 26)}{chr(97 + n % 26)}" for n in range(30)],
            stake=10,
        ),
        "--keep-both",
    )
    ulti("report", file := tmp_path / "season.html")
    assert 100_000 < file.stat().st_size < 3_000_000
    assert "Who pays whom" in file.read_text(encoding="utf-8")


def test_the_workbook_has_numbers_as_numbers_and_names_as_text(club, ulti, tmp_path):
    ulti("report", file := tmp_path / "league.xlsx")
    header, *rows = openpyxl.load_workbook(file)["League table"].rows
    player, total = ([cell.value for cell in header].index(name) for name in ("Player", "Total"))
    assert {row[player].value: row[total].value for row in rows} == totals(*club, names=NAMES)
    assert {row[player].data_type for row in rows} == {"s"}


@pytest.mark.parametrize(
    "command",
    ["league", "ratings", "players", "forget", "rules", "study", "leaks random --deals 2", "sql FROM\tleague"],
)
def test_a_commands_table_comes_as_csv(club, ulti, command):
    header, *rows = csv.reader(io.StringIO(ulti(*command.split(" "), "--csv").out))
    assert rows and {len(row) for row in rows} == {len(header)}
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "@", "'+", "'-"))]


def test_a_weak_players_loss_is_parted_into_bidding_and_play(ulti, tmp_path):
    rules, names = load_rules(), ["Weak", "Anna", "Béla"]
    scored = play(rules, Lineup.of("beginner,club,club"), 1, 0, 1500)
    records = [to_record(rules, log_at(scored.logs, row)) | {"id": row, "players": names} for row in range(1500)]
    ulti("ingest", write_records(tmp_path / "log.jsonl", *map(json.dumps, records)))
    ulti("simulate", "--deals", 2000)
    *contracts, whole = ulti("bidding", "--player", "weak", "--json").json
    assert whole["replayed"] == sum(row["replayed"] for row in contracts) == 1500
    assert whole["bidding_high"] < -1 and whole["play_high"] < -1
    among_bots = play(rules, Lineup.of("club"), 1, 0, 1500).results["scores"][:, 0].mean()
    assert whole["bidding"] + whole["play"] == pytest.approx(
        scored.results["scores"][:, 0].mean() - among_bots, abs=0.5
    )
    declared = (scored.results["contract"] == rules.find("ulti")) & (scored.results["declarer"] == 0)
    (ulti_row,) = (row for row in contracts if row["contract"] == "ulti")
    assert ulti_row["share"] == pytest.approx(declared.mean())
    assert ulti_row["main_rate"] == pytest.approx(scored.results["main_made"][declared].mean())


def test_the_samples_bid_and_play_like_the_bots_that_they_are(ulti, sql):
    ulti("ingest", SAMPLES)
    ((population,),) = sql("SELECT DISTINCT population FROM deals")
    said = ulti("bidding", "--population", population).err
    assert "the differences in both the bidding and the play could be luck" in said
