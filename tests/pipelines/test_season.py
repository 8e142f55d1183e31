"""A club's season: who is who, the league, the money, and a plain model of it all through random mishaps."""

from datetime import date, timedelta
from random import Random

import duckdb
import pytest

from pipelines.club.questions import open_questions
from pipelines.club.runs import Resolution
from pipelines.imports import answers
from pipelines.imports.forget import forget
from pipelines.imports.ingest import ingest
from pipelines.statistics.console import run_confined
from pipelines.statistics.snapshot import Snapshot
from tests.helpers import NASTY_NAME, beaten_seven, dated, sweep, write_records
from tests.pipelines.sheets import NAMES, payments, sheet, written
from ulti_core.records.sheets import Cells
from ulti_core.records.verify import Verifier

SEASON = """date,stake,Anna,Béla,Cili
2026-01-09,10,2,-1,-1
2026-01-09,10,-5,10,-5
2026-01-16,,-4,-4,8
2026-01-16,,4,4,-8
2026-02-06,20,-10,5,5
2026-02-06,20,-1,-1,2
"""


def test_the_league_is_the_same_through_every_door(ulti, sql, tmp_path, folder):
    done = ulti("ingest", written(tmp_path / "season.csv", SEASON), "--cells", "changes")
    assert [line for line in done.err.splitlines() if "pays" in line] == [
        "2026-02-06: Anna pays Cili 140.",
        "2026-02-06: Anna pays Béla 80.",
    ]
    columns = "place, player, evenings, deals, total, firsts, money, evenings_for_money"
    assert sql(f"SELECT {columns} FROM league ORDER BY 1") == [
        (1, "Béla", 3, 6, 13, 2, 170, 2), (2, "Cili", 3, 6, 1, 2, 80, 2), (3, "Anna", 3, 6, -14, 1, -250, 2),
    ]  # fmt: skip
    january = [("Béla", 9, 90), ("Anna", -3, -30), ("Cili", -6, -60)]
    query = "SELECT player, total, money FROM league_between(NULL, '2026-01-16') ORDER BY place"
    with duckdb.connect(folder.database, read_only=True) as client:
        assert client.execute(query).fetchall() == january
    assert sql(query) == run_confined(Snapshot(folder), query).frame.rows() == january
    rows = ulti("league", "--until", "2026-01-16", "--json").json
    assert [(row["player"], row["total"], row["money"]) for row in rows] == january
    assert [row["total"] for row in ulti("league", "--player", "cili", "--json").json] == [-6, 0, 7]
    rows = ulti("league", "--payments", "--until", "2026-01-31", "--json").json
    assert [(row["payer"], row["payee"], row["amount"]) for row in rows] == [("Cili", "Béla", 60), ("Anna", "Béla", 30)]


def test_money_is_exact_and_adds_up_whatever_the_stakes_penalties_and_guests(ulti, sql, tmp_path):
    text = "date,stake,Anna,Béla,Feri (vendég)\n2026-01-09,0.05,-5,-5,10\n,0.1,-1,2,-1\n,0.1,2,-1,-1\nbüntetés,,,-1,\n"
    ulti("ingest", written(tmp_path / "s.csv", text), "--cells", "changes")
    # Anna has -0.15, Béla -0.25 and Feri 0.3. The 0.1 of the penalty is shared out, to the cent.
    rows = [(row["place"], row["deals"], row["total"], row["money"]) for row in ulti("league", "--json").json]
    assert rows == [(1, 3, -4, -0.12), (2, 3, -5, -0.21), (None, 3, 8, 0.33)]
    assert sql("SELECT sum(money), (SELECT count(*) FROM deals) FROM league") == [(0, 3)]


def test_an_instant_falls_on_its_date_in_the_clubs_zone(ulti, sql, tmp_path, folder):
    folder.settings.write_text('timezone = "Europe/Budapest"')
    ulti("ingest", write_records(tmp_path / "log.jsonl", dated(sweep(), played_at="2026-06-30T22:20:00Z")))
    assert sql("SELECT day::VARCHAR FROM deals") == [("2026-07-01",)]


def test_the_bots_deals_as_a_sheet_give_the_figures_of_their_cards(ulti, sql, tmp_path):
    ulti("simulate", "--deals", 3600, "--seed", 1)
    deals = sql("SELECT declarer, contract, score_0, score_1, score_2 FROM deals ORDER BY deal_id")
    rows = (f"{date(2020, 1, 1) + timedelta(n // 12)},{NAMES[seat]},{','.join(map(str, rest))}\n" for n, (seat, *rest) in enumerate(deals))  # fmt: skip
    done = ulti(
        "ingest", written(tmp_path / "s.csv", f"date,declarer,contract,{','.join(NAMES)}\n{''.join(rows)}"), "--json"
    )
    assert (done.json["accepted"], done.json["mismatched"]) == (3600, 0)
    assert sql("SELECT total FROM league ORDER BY player") == [
        (sum(each[2 + seat] for each in deals),) for seat in range(3)
    ]
    figures = sql("""
        SELECT sheet.deals = cards.deals AND sheet.ev = cards.ev, cards.deals, abs(sheet.success_rate - cards.success_rate),
            sheet.estimated, sheet.covers
        FROM contract_stats AS sheet JOIN contract_stats AS cards USING (contract)
        WHERE sheet.population = 'logs' AND cards.population <> 'logs'
    """)
    assert all(is_same and covers == 1 and (gap < 0.05 or count < 50) for is_same, count, gap, _, covers in figures)
    assert sql("SELECT count(*) FROM deals WHERE made IS NULL") == [(sum(each[3] for each in figures),)]


def test_names_are_joined_and_parted_for_past_deals_too(ulti, sql, tmp_path, folder):
    for number, name in enumerate(["Éva", "ÉVA", "Eva", NASTY_NAME], 1):
        text = sheet((f"2026-03-0{number}", payments(4, number)), names=(name, "Béla", "Cili"))
        ulti("ingest", written(tmp_path / f"{number}.csv", text), "--cells", "changes")

    def people():
        return dict(sql("SELECT player, deals FROM league WHERE player NOT IN ('Béla', 'Cili')"))

    assert people() == {"Éva": 8, "Eva": 4, NASTY_NAME: 4}
    assert "--join 'Éva' Eva" in ulti("players").err
    assert "one table" in ulti("players", "--join", "Éva", "béla").err
    folder.players.write_bytes("# our members\r\nKiss Éva = éva = Eva\r\n".encode("windows-1250"))
    ulti("players", "--join", "Kiss Éva", NASTY_NAME)
    assert people() == {"Kiss Éva": 16}
    ulti("players", "--part", "eva")
    assert (people(), folder.players.read_text().startswith("# our members\n")) == ({"Kiss Éva": 12, "Eva": 4}, True)
    folder.players.write_text("Béla = Cili\n")
    assert "line 1: 'Béla' and 'Cili' have sat at one table" in ulti("league").err
    assert sql("SELECT count(*) FROM league") == [(5,)]


def test_an_export_keeps_names_as_written_and_two_matches_of_one_name_apart(ulti, tmp_path, monkeypatch):
    for day, deal in ("2026-03-13", sweep()), ("2026-03-20", beaten_seven()):
        ulti("ingest", write_records(tmp_path / f"{day}.jsonl", dated(deal, match="friday", played_at=day)))
    ulti("players", "--join", "Kiss Anna", "Anna")
    ulti("export", tmp_path / "all.jsonl")
    assert ulti("ingest", tmp_path / "all.jsonl", "--json").json["duplicate"] == 2
    monkeypatch.setenv("ULTI_DATA", str(tmp_path / "other"))
    ulti("ingest", tmp_path / "all.jsonl")
    assert (
        ulti("sql", "SELECT match, deals FROM matches", "--format", "json").json
        == [{"match": "friday", "deals": 1}] * 2
    )


def test_a_result_is_set_against_the_others_on_its_board_and_seat(ulti, sql, tmp_path):
    tables = {"A,B,C": ["10,-5,-5", "-1,2,-1"], "D,E,F": ["2,-1,-1", "-1,2,-1"], "G,H,I": ["-16,8,8", "-4,8,-4"]}
    for names, rows in tables.items():
        lines = [f"date,board,{names}", *(f"2026-03-13,{board},{row}" for board, row in enumerate(rows, 1))]
        ulti("ingest", written(tmp_path / f"{names[0]}.csv", "\n".join(lines)), "--cells", "changes")
    # A: 10 against 2 and -16, then -1 against -1 and -4. H: 8 against -5 and -1, then 8 against 2 and 2.
    rows = ulti("league", "--boards", "--json").json
    assert [(row["player"], row["gain"], row["matchpoints"]) for row in rows[:2]] == [("A", 18.5, 0.875), ("H", 17, 1)]
    assert sql("SELECT count(*), round(sum(gain), 6) FROM board_results") == [(18, 0)]


class Club:
    """What an organiser knows: the imports, each with the evenings that it settled."""

    def __init__(self, folder, root, seed):
        self.folder, self.root, self.random = folder, root, Random(seed)
        self.drafts = {}  # by evening: its file, date, names and rows, as they are on the organiser's disk
        self.history = []  # each run with the evenings that it settled, in order
        self.imports = {}  # by run: its file, and the evenings as it had them

    def expected(self):
        evenings = {}
        for run, settled in self.history:
            evenings |= settled if run in self.imports else {}
        return evenings

    def fresh_rows(self, count):
        return payments(count, self.random.random(), range(1, 10))

    def change_something(self):
        """Gives the evening, and what its organiser would say if asked."""
        random = self.random
        change = random.choice(["new", "new", "sitting", "fix", "delete", "insert", "go on", "date", "name", "sort", "rename", "repeat"])  # fmt: skip
        if change == "new" or not self.drafts:
            day = (
                f"2026-{len(self.drafts) + 1:02}-05" if len(self.drafts) < 12 else f"2027-{len(self.drafts) - 11:02}-05"
            )
            file = random.choice(["season.csv", f"{day}.csv"])
            self.drafts[len(self.drafts)] = (file, day, NAMES, self.fresh_rows(random.randint(8, 12)))
            return len(self.drafts) - 1
        evening = random.choice(list(self.drafts))
        file, day, names, rows = self.drafts[evening]
        place = random.randrange(len(rows))
        if change == "sitting":
            evening, file, rows = len(self.drafts), f"late {len(self.drafts)}.csv", self.fresh_rows(8)
        elif change in ("fix", "delete", "insert", "go on"):
            start, end, count = {"fix": (place, place + 1, 1), "delete": (place, place + 1, 0), "insert": (place, place, 2), "go on": (99, 99, 3)}[change]  # fmt: skip
            rows = rows[:start] + self.fresh_rows(count) + rows[end:]
        elif change == "date":
            day = f"{day[:8]}{random.randint(6, 28):02}"
        elif change == "name":
            names = (random.choice(["Anna", "Ana", "Kiss Anna"]), *NAMES[1:])
        elif change == "sort":
            rows = sorted(rows)
        elif change == "rename":
            file = f"copy {random.random():.6}.csv"
        self.drafts[evening] = (file, day, names, rows)
        return evening

    def bring_in(self, evening):
        file, was = self.drafts[evening][0], self.expected()
        inside = {number: draft[1:] for number, draft in self.drafts.items() if draft[0] == file}
        text = "".join(sheet((day, rows), names=names) for day, names, rows in inside.values())
        path, verifier = written(self.root / file, text), Verifier(cells=Cells.CHANGES)
        (run,) = ingest(self.folder, [path], verifier).runs
        asked = {each.id: each for each in open_questions(self.folder)}
        assert len(asked) == len(run.questions) <= 1
        counted = {number: each for number, each in inside.items() if not (asked and number == evening)}
        self.settle(run, file, counted)
        yield inside
        for label in asked:
            choice = Resolution.REPLACE if evening in was else Resolution.KEEP_BOTH
            if self.random.random() < 0.5:
                (run,) = answers.answer(self.folder, label, choice).runs
            else:
                (run,) = ingest(self.folder, [path], verifier, answer=choice).runs
            self.settle(run, file, inside)
            yield inside

    def settle(self, run, file, evenings):
        """An answer, or the same file again, belongs to the import that there is."""
        self.imports.setdefault(run.source.run_id, (file, {}))[1].update(evenings)
        self.history += [(run.source.run_id, evenings)]

    def take_back(self):
        run = self.random.choice(list(self.imports))
        touched = {number for _, settled in self.imports.values() for number in settled}
        for gone in forget(self.folder, [self.random.choice([run, self.imports[run][0]])], everything=True).runs:
            del self.imports[gone]
        for each in open_questions(self.folder):
            answers.leave_out(self.folder, each.id)
        # The organiser goes back to what is stored, and to the file that it came from.
        files = {
            number: self.imports[run][0] for run, settled in self.history if run in self.imports for number in settled
        }
        for number in touched:
            _, day, names, _ = self.drafts[number]
            stored = self.expected().get(number)
            self.drafts[number] = (files[number], *stored) if stored else (f"again {self.random.random():.6}.csv", day, names, self.fresh_rows(8))  # fmt: skip


EVENINGS = """
    SELECT any_value(day)::VARCHAR, any_value([player_0, player_1, player_2]), list([score_0, score_1, score_2] ORDER BY deal),
        list(deal_id ORDER BY deal)
    FROM deals JOIN (SELECT DISTINCT deal_id, deal FROM running_totals) USING (deal_id) GROUP BY match_id
"""


@pytest.mark.parametrize("seed", range(2))
def test_a_season_survives_edits_renames_repeats_answers_and_forgets(folder, sql, tmp_path, seed):
    club, ids = Club(folder, tmp_path, seed), {}

    def check(imported):
        found = {(day, tuple(names), tuple(map(tuple, rows))): deals for day, names, rows, deals in sql(EVENINGS)}
        expected = {number: (day, names, tuple(rows)) for number, (day, names, rows) in club.expected().items()}
        assert sorted(found) == sorted(expected.values())
        now = {number: found[each] for number, each in expected.items()}
        assert all(now[number] == ids[number] for number in now.keys() & ids.keys() - set(imported))
        ids.clear()
        ids.update(now)

    for _ in range(24):
        if club.imports and club.random.random() < 0.2:
            before = dict(club.imports)
            club.take_back()
            check({number for run in before.keys() - club.imports.keys() for number in before[run][1]})
        else:
            for imported in club.bring_in(club.change_something()):
                check(imported)
