"""Draws, and a tournament from its first round to its standings."""

from collections import Counter
from itertools import combinations

import pytest

from pipelines.club import boards, scores, tournaments
from pipelines.club.draw import draw_rounds
from pipelines.club.pad_score import PadAction
from pipelines.club.questions import open_questions
from pipelines.ledger.file import connected
from tests.night import create_cup
from ulti_core.errors import UltiError
from ulti_core.records.sheets import TypedRow


@pytest.mark.parametrize(
    ("players", "rounds"), [(9, 4), (12, 3), (13, 3), (15, 5), (17, 4), (27, 5), (28, 6), (100, 8)]
)
def test_nobody_meets_twice_and_seats_are_shared(players, rounds):
    names = [f"P{number}" for number in range(players)]
    for seed in range(3):
        drawn = draw_rounds(names, rounds, seed)
        tables = [table for each in drawn for table in each]
        assert all(sorted(name for table in each for name in table) == sorted(names) for each in drawn)
        assert Counter(map(len, drawn[0]))[4] == players % 3
        assert max(Counter(frozenset(pair) for table in tables for pair in combinations(table, 2)).values()) == 1
        seats = Counter((name, seat) for table in tables for seat, name in enumerate(table))
        assert (
            max(seats[name, one] - seats[name, other] for name in names for one in range(3) for other in range(3)) <= 1
        )


def test_the_command_reads_names_as_people_save_them(ulti, tmp_path):
    (file := tmp_path / "names.txt").write_bytes("Őrs\r\n\r\n Béla \r\nCili\r\nDóra\r\n".encode("utf-8-sig"))
    done = ulti("draw", file, "--rounds", 2, "--json")
    assert [(row["round"], row["table"], sorted(row["players"])) for row in done.json] == [
        (n, 1, ["Béla", "Cili", "Dóra", "Őrs"]) for n in (1, 2)
    ]
    assert "6 meetings are repeats" in done.err
    for text in "A\nB", "A\nB\nb":
        file.write_text(text)
        assert ulti("draw", file).status == 2


def set_up(folder, players, rules="rablo", deals=2, **options):
    cup = create_cup(folder, players, rules, deals, rounds=2, **options)
    tournaments.draw_next_round(folder, cup)
    return tournaments.tournaments(folder)["cup"]


def play(folder, cup, table, *wins):
    """The first player has each of these from both others."""
    score = scores.find(folder, cup.score_id(len(cup.rounds) - 1, table))
    for place, win in enumerate(wins):
        board = {"board": str(score.boards[place])} if score.boards else {}
        scores.add_deal(
            folder, PadAction(f"a{place}", score.id, place), TypedRow(board, [str(2 * win), str(-win), str(-win)])
        )
    scores.finish(folder, PadAction("end", score.id, len(wins)))


def test_seating_by_standings_with_a_late_arrival_and_a_drop_out(folder):
    cup = set_up(folder, list("ABCDEF"), seating="standings")
    (first, second), stale = cup.rounds[0], cup
    play(folder, cup, 0, 5)
    with pytest.raises(UltiError, match="must first end"):
        tournaments.draw_next_round(folder, cup)
    with pytest.raises(UltiError, match="cannot be taken back"):
        tournaments.take_back_round(folder, cup)
    play(folder, cup, 1, -1)
    tournaments.set_players(folder, cup, "Late", [first[1]])
    with pytest.raises(UltiError, match="has changed"):
        tournaments.draw_next_round(folder, stale)
    tournaments.draw_next_round(folder, tournaments.tournaments(folder)["cup"])
    cup = tournaments.tournaments(folder)["cup"]
    assert list(map(set, cup.rounds[1])) == [{first[0], *second[1:]}, {second[0], first[2], "Late"}]
    assert [(row["place"], row["total"]) for row in tournaments.standings(folder, cup)] == [
        (1, 10),
        (2, 1),
        (2, 1),
        (4, -2),
        (5, -5),
        (None, -5),
    ]


def test_duplicate_play_is_ranked_by_percentage_as_the_league_ranks_it(folder, ulti):
    cup = set_up(folder, list("ABCDEFGHI"), ranking="matchpoints", seed=7)
    for table, wins in enumerate([(20, 1), (2, 2), (1, 2)]):
        play(folder, cup, table, *wins)
    live = {row["player"]: row["matchpoints"] for row in tournaments.standings(folder, cup)}
    assert [live[table[0]] for table in cup.rounds[0]] == [(1 + 0) / 2, (0.5 + 0.75) / 2, (0 + 0.75) / 2]
    assert {row["player"]: row["matchpoints"] for row in ulti("league", "--boards", "--json").json} == live
    dealt = [boards.board(cup, number) for number in (1, 2, 3)]
    assert (
        [[len(hand) for hand in each.hands].index(12) for each in dealt]
        == [each.forehand for each in dealt]
        == [0, 1, 2]
    )
    assert all(sum(each.scores) == 0 for each in boards.played_by_bots(cup, [1, 2]))


def test_a_ledger_from_before_tournaments_opens_and_a_backup_holds_them(folder, ulti, tmp_path):
    with connected(folder.ledger) as connection:
        connection.execute("DROP TABLE tournaments")
    cup = set_up(folder, list("ABC"))
    ulti("backup", tmp_path / "b.zip")
    tournaments.take_back_round(folder, cup)
    ulti("restore", tmp_path / "b.zip", "--replace")
    assert tournaments.tournaments(folder) == {"cup": cup}


def paper(tmp_path, players, wins, match=""):
    rows = "".join(f"2026-03-14,{match},{2 * win},{-win},{-win}\n" for win in wins)
    (file := tmp_path / "paper.csv").write_text(f"date,match,{','.join(players)}\n{rows}")
    return file


def totals(folder, cup):
    return {row["player"]: row["total"] for row in tournaments.standings(folder, cup)}


@pytest.mark.parametrize(("answer", "won"), [("--drop", 5 + 2 + 8 + 1), ("--replace", 5 + 2)])
def test_the_standings_follow_the_choice_between_a_pad_and_its_sheet(folder, ulti, tmp_path, answer, won):
    cup = set_up(folder, list("ABC"))
    (players,) = cup.rounds[0]
    ulti("ingest", paper(tmp_path, players, [5, 2, 8, 1]), "--cells", "changes")
    play(folder, cup, 0, 5, 2)
    (question,) = open_questions(folder)
    ulti("held", question.id, answer)
    assert totals(folder, cup) == dict(zip(players, [2 * won, -won, -won], strict=True))


def test_a_table_that_was_kept_on_paper_counts_under_the_names_that_were_entered(folder, ulti, tmp_path):
    cup = set_up(folder, list("ABC"), seating="standings")
    (players,) = cup.rounds[0]
    ulti("ingest", paper(tmp_path, ["Nick", *players[1:]], [5, 2], "cup 1/1"), "--cells", "changes")
    with pytest.raises(UltiError, match="cannot be taken back"):
        tournaments.take_back_round(folder, cup)
    assert tournaments.progress(folder, cup) == [[("not_as_drawn", 0)]] and totals(folder, cup) == {}
    (folder.root / "players.txt").write_text(f"Nick = {players[0]}\n")
    ulti("players")
    tournaments.draw_next_round(folder, cup)
    assert totals(folder, cup) == dict(zip(players, [14, -7, -7], strict=True))


def test_a_table_that_was_kept_on_paper_is_scored_under_the_rules_of_its_tournament(folder, ulti, tmp_path):
    cup = set_up(folder, list("ABC"), rules="kovacs")
    rows = "2026-03-14,Cup 1/1,A,20-100,,12,-6,-6\n2026-03-14,Cup 1/1,B,durchmars,,-7,14,-7\n"
    (file := tmp_path / "paper.csv").write_text(f"date,match,declarer,contract,failed,A,B,C\n{rows}")
    ulti("ingest", file)
    assert totals(folder, cup) == {"A": 5, "B": 8, "C": -13}
    assert ulti("league").out.startswith("logs, kovacs")
    assert scores.find(folder, cup.score_id(0, 0)).status == "stored"


def test_the_rules_of_a_tournament_decide_what_the_money_on_its_sheet_is_worth(folder, ulti, tmp_path):
    cup = set_up(folder, list("ABC"), rules="kovacs")  # where a 20-100 is 6; at rablo's 8, the stake would seem 15
    deals = ["B,piros 20-100,,-240,480,-240", "B,20-100,,-120,240,-120", "C,20-100,20-100,120,120,-240"]
    deals += ["A,20-100,,240,-120,-120"]
    lines = [
        "Tét: 20 Ft",
        "date,match,declarer,contract,failed,A,B,C",
        *(f"2026-03-14,Cup 1/1,{each}" for each in deals),
    ]
    (file := tmp_path / "paper.csv").write_text("\n".join(lines))
    assert "B +36" in ulti("verify", file, "--show").out
    assert ulti("ingest", file).status == 0
    assert totals(folder, cup) == {"A": 0, "B": 36, "C": -36}
    file.write_text("\n".join([*lines, "2026-03-21,,A,ulti,,200,-100,-100"]))
    assert ulti("verify", file, "--stake", 20).out.count("its tournament is played under kovacs") == 4


@pytest.mark.parametrize("sheet_comes_first", [True, False])
def test_a_table_is_not_settled_while_its_pad_and_its_sheet_disagree(folder, ulti, tmp_path, sheet_comes_first):
    cup = set_up(folder, list("ABC"), seating="standings")
    steps = [
        lambda: ulti("ingest", paper(tmp_path, cup.rounds[0][0], [5, 3, 8], "Cup 1/1"), "--cells", "changes"),
        lambda: play(folder, cup, 0, 5, 2, 8),
    ]
    for step in steps if sheet_comes_first else reversed(steps):
        step()
    assert tournaments.progress(folder, cup) == [[("in_question", 3)]]
    assert totals(folder, cup) == {row["player"]: row["total"] for row in ulti("league", "--json").json}
    with pytest.raises(UltiError, match="no question about its score"):
        tournaments.draw_next_round(folder, cup)
    (question,) = open_questions(folder)
    ulti("held", question.id, "--drop")
    assert tournaments.progress(folder, cup) == [[("ended", 3)]]


def test_a_sheet_counts_on_the_wall_while_its_pad_is_still_open(folder, ulti, tmp_path):
    cup = set_up(folder, list("ABC"))
    (players,), table = cup.rounds[0], cup.score_id(0, 0)
    ulti("ingest", paper(tmp_path, players, [5, 2], "Cup 1/1"), "--cells", "changes")
    scores.add_deal(folder, PadAction("late", table, 0), TypedRow({}, ["10", "-5", "-5"]))
    assert tournaments.progress(folder, cup) == [[("also_on_paper", 1)]]
    assert totals(folder, cup) == dict(zip(players, [14, -7, -7], strict=True))


@pytest.mark.parametrize("third", ["{}", "Nick"])
def test_the_sheet_of_a_duplicate_table_is_seated_as_it_was_drawn(folder, ulti, tmp_path, third):
    cup = set_up(folder, list("ABCDEF"), ranking="matchpoints")
    play(folder, cup, 0, 2, 2)
    one, two, three = cup.rounds[0][1]
    rows = "".join(f"2026-03-14,Cup 1/2,{board},-5,-5,10\n" for board in (1, 2))
    (file := tmp_path / "paper.csv").write_text(f"date,match,board,{third.format(three)},{two},{one}\n{rows}")
    ulti("ingest", file, "--cells", "changes")
    (folder.root / "players.txt").write_text(f"{three} = Nick\n")
    ulti("players")
    live = {row["player"]: row["matchpoints"] for row in tournaments.standings(folder, cup)}
    assert [live[name] for name in (one, two, three)] == [1, 0, 0]
    assert {row["player"]: row["matchpoints"] for row in ulti("league", "--boards", "--json").json} == live


@pytest.mark.parametrize("written", [[5, 7, 11, 13], [1, 2, 3, 4]])
def test_a_sheet_is_compared_with_its_own_pad_however_like_another_table_it_is(folder, ulti, tmp_path, written):
    cup = set_up(folder, list("ABCDEFGHI"))
    play(folder, cup, 0, 5, 7, 11, 13)
    tournaments.draw_next_round(folder, cup)
    cup = tournaments.tournaments(folder)["cup"]
    table, players = next((at, each) for at, each in enumerate(cup.rounds[1]) if cup.rounds[0][0][0] in each)
    play(folder, cup, table, 5, 7)
    ulti("ingest", paper(tmp_path, players, written, f"cup 2/{table + 1}"), "--cells", "changes")
    (question,) = open_questions(folder)
    assert "1/1" not in question.text
    ulti("held", question.id, "--replace")
    expected = Counter()
    for names, won in (cup.rounds[0][0], 36), (players, sum(written)):
        expected.update(dict(zip(names, [2 * won, -won, -won], strict=True)))
    assert totals(folder, cup) == {row["player"]: row["total"] for row in ulti("league", "--json").json} == expected


def test_other_deals_than_one_evening_are_still_compared_with_their_own_table(folder, ulti, tmp_path):
    def bring(name, players, wins):
        ulti("ingest", paper(tmp_path, players, wins).rename(tmp_path / name), "--cells", "changes")

    bring("first.csv", "ADE", [5, 7, 11, 13, 17, 19])
    bring("begun.csv", "ABC", [5])
    bring("whole.csv", "ABC", [5, 7, 11, 13, 17, 19])
    for rival, answer in ("first.csv", "--keep-both"), ("begun.csv", "--replace"):
        (question,) = open_questions(folder)
        assert rival in question.text
        ulti("held", question.id, answer)
    assert {row["player"]: row["total"] for row in ulti("league", "--json").json} == {"A": 288} | dict.fromkeys(
        "BCDE", -72
    )


def test_ending_a_held_pad_again_answers_no_question(folder, ulti, tmp_path):
    cup = set_up(folder, list("ABC"))
    (players,), table = cup.rounds[0], cup.score_id(0, 0)
    ulti("ingest", paper(tmp_path, players, [5, 2, 8, 1, 4, 6], "Cup 1/1"), "--cells", "changes")
    play(folder, cup, 0, 5, 2, 8)
    scores.reopen(folder, PadAction("reopen", table, 4))
    scores.finish(folder, PadAction("end again", table, 5))
    league = {row["player"]: row["total"] for row in ulti("league", "--json").json}
    assert league == totals(folder, cup) == dict(zip(players, [52, -26, -26], strict=True))
    (question,) = open_questions(folder)
    ulti("held", question.id, "--drop")
    assert tournaments.progress(folder, cup) == [[("ended", 6)]]


@pytest.mark.parametrize("sheet_comes_first", [True, False])
@pytest.mark.parametrize(("number", "state"), [(2, "ended"), (3, "in_question")])
def test_paper_goes_on_from_a_pad_only_within_the_deals_of_its_round(
    folder, ulti, tmp_path, sheet_comes_first, number, state
):
    cup = set_up(folder, list("ABC"))
    (players,) = cup.rounds[0]
    (file := tmp_path / "paper.csv").write_text(
        f"date,match,deal,{','.join(players)}\n2026-03-14,Cup 1/1,{number},4,-2,-2\n"
    )
    steps = [lambda: ulti("ingest", file, "--cells", "changes"), lambda: play(folder, cup, 0, 5)]
    for step in steps if sheet_comes_first else reversed(steps):
        step()
    assert tournaments.progress(folder, cup) == [[(state, 2 if state == "ended" else 1)]]
    assert totals(folder, cup) == {row["player"]: row["total"] for row in ulti("league", "--json").json}
    assert (totals(folder, cup)[players[0]] == 14) == (state == "ended")


@pytest.mark.parametrize(
    ("rows", "state"), [(["-20,-20,40", "-10,-10,20"], "in_question"), (["4,-2,-2", "lots,1,1"], "has_rejects")]
)
def test_a_table_is_not_settled_while_some_of_its_sheet_is_unread(folder, ulti, tmp_path, rows, state):
    cup = set_up(folder, list("ABC"))
    (file := tmp_path / "paper.csv").write_text(
        "date,match,A,B,C\n" + "".join(f"2026-03-14,cup 1/1,{row}\n" for row in rows)
    )
    ulti("ingest", file, *(["--cells", "changes"] if state == "has_rejects" else []))
    ((table,),) = tournaments.progress(folder, cup)
    assert (table.state, table.is_settled) == (state, False)


def test_a_sheet_with_the_wrong_table_number_is_pointed_out_and_is_no_rival_of_that_table(folder, ulti, tmp_path):
    cup = set_up(folder, list("ABCDEF"))
    first, second = cup.rounds[0]
    done = ulti("ingest", paper(tmp_path, second, [8, 6], "Cup 1/1"), "--cells", "changes")
    assert f"at which {', '.join(first)} were drawn" in " ".join((done.out + done.err).split())
    play(folder, cup, 0, 5, 1)
    assert open_questions(folder) == []
    assert tournaments.progress(folder, cup) == [[("ended", 2), ("playing", 0)]]
    assert totals(folder, cup) == dict(zip(first, [12, -6, -6], strict=True))


def test_a_drop_out_has_no_place_in_the_league_s_ranking_of_a_duplicate_tournament(folder, ulti):
    cup = set_up(folder, list("ABCDEFGHI"), ranking="matchpoints")
    for table, wins in enumerate([(20, 9), (2, 2), (1, 3)]):
        play(folder, cup, table, *wins)
    tournaments.set_players(folder, cup, "", [best := cup.rounds[0][0][0]])
    wall = {
        row["player"]: row["place"] for row in tournaments.standings(folder, tournaments.tournaments(folder)["cup"])
    }
    assert wall[best] is None and 1 in wall.values()
    assert {
        row["player"]: row["place"] for row in ulti("league", "--boards", "--by", "matchpoints", "--json").json
    } == wall


@pytest.mark.parametrize("is_left_out", [False, True])
@pytest.mark.parametrize("first_numbers", [(1, 2), ("", "")])
def test_a_held_sheet_counts_once_its_deals_are_numbered_on_from_the_pad(
    folder, ulti, tmp_path, first_numbers, is_left_out
):
    cup = set_up(folder, list("ABC"), deals=4)
    (players,), file = cup.rounds[0], tmp_path / "paper.csv"
    play(folder, cup, 0, 5, 3)
    for one, two in first_numbers, (3, 4):
        file.write_text(
            f"date,match,deal,{','.join(players)}\n2026-03-14,Cup 1/1,{one},4,-2,-2\n2026-03-14,Cup 1/1,{two},16,-8,-8\n"
        )
        assert ulti("ingest", file, "--cells", "changes").status == (one != 3)
        for question in open_questions(folder) if is_left_out else ():
            ulti("held", question.id, "--drop")
    assert tournaments.progress(folder, cup) == [[("ended", 4)]]
    assert totals(folder, cup) == dict(zip(players, [36, -18, -18], strict=True))


def rest_on_paper(ulti, tmp_path, players, first):
    rows = "".join(f"2026-03-14,Cup 1/1,{number},{2 * win},{-win},{-win}\n" for number, win in enumerate([2, 8], first))
    (file := tmp_path / "rest.csv").write_text(f"date,match,deal,{','.join(players)}\n{rows}")
    return ulti("ingest", file, "--cells", "changes")


@pytest.mark.parametrize("is_forgotten", [False, True])
def test_a_held_pad_counts_once_its_sheet_is_numbered_on(folder, ulti, sql, tmp_path, is_forgotten):
    cup = set_up(folder, list("ABC"), deals=4)
    (players,) = cup.rounds[0]
    rest_on_paper(ulti, tmp_path, players, 1)
    play(folder, cup, 0, 5, 3)
    assert len(open_questions(folder)) == 1
    if is_forgotten:
        ulti("forget", "rest.csv")
    assert rest_on_paper(ulti, tmp_path, players, 3).status == 0
    assert tournaments.progress(folder, cup) == [[("ended", 4)]]
    league = dict(sql("SELECT player, total FROM league WHERE evenings = 1"))
    assert league == totals(folder, cup) == dict(zip(players, [36, -18, -18], strict=True))
    assert ulti("doctor", "--quick").status == 0


def test_a_sheet_without_the_first_deals_leaves_its_pad_open_for_them(folder, ulti, tmp_path):
    cup = set_up(folder, list("ABC"), deals=4)
    done = rest_on_paper(ulti, tmp_path, cup.rounds[0][0], 3)
    assert "begins at deal 3" in " ".join((done.out + done.err).split())
    assert tournaments.progress(folder, cup) == [[("also_on_paper", 0)]] and scores.scores(folder)
    play(folder, cup, 0, 5, 3)
    assert tournaments.progress(folder, cup) == [[("ended", 4)]]


@pytest.mark.parametrize(("written", "refused"), [((3, 4), 2), (("", ""), 2), ((1, 1), 1)])
def test_a_duplicate_table_s_sheet_needs_the_boards_of_its_round(folder, ulti, tmp_path, written, refused):
    cup = set_up(folder, list("ABCDEF"), ranking="matchpoints")
    play(folder, cup, 0, 2, 2)
    for numbers, rejected in (written, refused), ((2, 1), 0):
        rows = "".join(
            f"2026-03-14,Cup 1/2,{board},{2 * win},{-win},{-win}\n" for board, win in zip(numbers, (5, 7), strict=True)
        )
        (file := tmp_path / "paper.csv").write_text(f"date,match,board,{','.join(cup.rounds[0][1])}\n{rows}")
        assert ulti("ingest", file, "--cells", "changes", "--json").json["rejected"] == rejected
        assert tournaments.progress(folder, cup)[0][1].is_settled == (not rejected)
    assert totals(folder, cup)[cup.rounds[0][1][0]] == 24


@pytest.mark.parametrize(("board", "state"), [(2, "ended"), (1, "wrong_boards")])
def test_paper_goes_on_from_a_duplicate_pad_in_any_letter_case_but_repeats_no_board(
    folder, ulti, tmp_path, board, state
):
    cup = set_up(folder, list("ABCDEF"), ranking="matchpoints")
    play(folder, cup, 0, 5)
    (file := tmp_path / "paper.csv").write_text(
        f"date,match,deal,board,{','.join(cup.rounds[0][0])}\n2026-03-14,cup 1/1,2,{board},4,-2,-2\n"
    )
    assert ulti("ingest", file, "--cells", "changes").status == 0
    assert tournaments.progress(folder, cup)[0][0].state == state
