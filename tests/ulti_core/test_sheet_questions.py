"""A reading is proved, or else it is asked about once."""

from decimal import Decimal

import msgspec
import pytest

from tests.sample_sheets import DEALS, sheet
from tests.ulti_core.sheets import read
from ulti_core.records.sheets import Cells, SheetAnswer
from ulti_core.records.verify import Verifier
from ulti_core.rules import load_rules
from ulti_core.text.languages import in_language

EITHER = "Anna;Béla;Cili|2;-1;-1|4;-2;-2"
TIMES_TWENTY = "200;-100;-100|-100;200;-100|-80;-80;160|-80;40;40"


@pytest.fixture
def typed(tmp_path):
    return lambda text, **options: read(tmp_path / "s.csv", sheet(text), **options)


def test_an_answer_survives_json_and_the_later_one_wins():
    answer = SheetAnswer(Cells.TOTALS, stake=Decimal("0.05"))
    assert msgspec.json.decode(msgspec.json.encode(answer), type=SheetAnswer) == answer
    assert answer | SheetAnswer(Cells.CHANGES) == SheetAnswer(Cells.CHANGES, stake=Decimal("0.05"))


@pytest.mark.parametrize(
    ("text", "kind", "annas"),
    [
        (EITHER, "cells", [6, 4]),
        (f"Anna;Béla;Cili|{TIMES_TWENTY}", "stake", [-60, -3]),
        (f"tét;Anna;Béla;Cili|20;{TIMES_TWENTY.replace('|', '|20;')}", "stake", [-60, -3]),
        ("Anna;Béla;Cili|10;-5;-5|-5;10;-5|-4;-4;8|1;1;-2", "sums", [2, 1]),
        ("Anna;Béla;Cili|5;;|;-5;|;;4", "cells", [0, 11]),
        ("declarer;contract;Anna;Béla;Cili|Anna;ulti;10;;|Béla;betli;;10;", "against_both", [10, 5]),
        (f"dátum;Anna;Béla;Cili|2026-03-13;{TIMES_TWENTY.replace('|', '|;')}|2026-03-20;2;-1;-1", "stake", [-58, -1]),
    ],
)
def test_each_choice_gives_the_standings_that_it_shows(typed, text, kind, annas):
    question = typed(text).question
    assert (question.kind, [each.standings.get("Anna", 0) for each in question.choices][:2]) == (kind, annas[:2])
    for choice in question.choices:
        assert in_language(choice.label, "hu") != choice.label
        assert typed(text, given={question.layout: choice.answer}).totals == choice.standings
        again = typed(text, remembered={question.layout: choice.answer})
        assert (again.totals, again.says("as you answered before")) == (choice.standings, True)


def test_a_layout_is_the_same_for_other_players_and_for_more_of_them(typed):
    texts = ["#;A;B;C;note|1;2;-1;-1;", "#;Éva;Feri;Gabi;Hugó;Note|1;2;-1;-1;;", "A;B;C|2;-1;-1"]
    three, four, other = (typed(text).readings[0].layout for text in texts)
    assert three == four != other


def test_a_remembered_answer_does_not_overrule_the_sheet(typed):
    remembered = {typed(EITHER).question.layout: SheetAnswer(Cells.TOTALS, stake=Decimal(20))}
    found = typed("Anna;Béla;Cili|10;-5;-5|-5;10;-5|-4;-4;8|-4;2;2", remembered=remembered)
    assert (found.scores, found.stakes, found.notes) == (DEALS, [None] * 4, [])


@pytest.mark.parametrize("cells", [Cells.CHANGES, Cells.TOTALS])
def test_a_remembered_answer_that_a_row_contradicts_is_asked_about_again(typed, cells):
    # The second row is no deal's points, and the third is no deal's points away from it.
    text = "A;B;C|10;-5;-5|9;-3;-6|-4;-4;8"
    assert typed(text, remembered={typed(text).question.layout: SheetAnswer(cells)}).question.kind == "cells"


def test_a_remembered_stake_that_leaves_money_is_asked_about_again(typed):
    text = "A;B;C|2000;-1000;-1000|-1000;2000;-1000|-800;-800;1600|-800;400;400"
    layout = typed(text).question.layout
    question = typed(text, remembered={layout: SheetAnswer(stake=Decimal(20))}).question
    assert [each.answer.stake for each in question.choices] == [1, 200, 20]


def test_a_question_keeps_the_file_without_its_personal_data_and_the_other_tables_are_read(typed):
    found = typed(f"ip;A;B;C|203.0.113.7;{TIMES_TWENTY.replace('|', '|203.0.113.7;')}|#;D;E;F|1;2;-1;-1|2;-5;10;-5")
    *others, waiting = found.verdicts
    question = waiting.entry.question
    assert (len(others), question.rows, "--stake" in waiting.message) == (2, 4, True)
    assert "203." not in repr(question.worksheets) + waiting.entry.raw
    verifier = Verifier(given={question.layout: SheetAnswer(stake=Decimal(20))})
    verdicts = verifier.verify_worksheets(question.worksheets, "s.csv", [])
    assert [each.scores for each in verdicts] == [*DEALS, [2, -1, -1], [-5, 10, -5]]


def test_cells_that_are_twice_their_payments_are_kontras(typed):
    rows = "A,ulti,20,-10,-10|B,betli,-10,20,-10|C,40-100,-8,-8,16|A,piros parti,-8,4,4"
    found = typed(f"declarer,contract,A,B,C|{rows}")
    assert (found.scores, found.stakes) == ([[2 * each for each in deal] for deal in DEALS], [None] * 4)


def test_a_row_that_disproves_the_likeliest_stake_raises_a_question(typed):
    rows = "A,ulti,200,-100,-100|B,betli,-100,200,-100|C,40-100,-80,-80,160|A,parti,20,-10,-10"
    assert {each.answer.stake for each in typed(f"declarer,contract,A,B,C|{rows}").question.choices} == {20, 10}


def test_where_a_deal_may_pay_in_any_shape_one_row_does_not_prove_that_totals_go_on(typed):
    # From zero, the second evening begins with an ulti that one defender doubled; carried on, with a 40-100.
    text = "date;A;B;C|2026-03-13;10;-5;-5|;1;-10;9|;6;-5;-1|2026-03-20;14;-9;-5|;13;-7;-6|;9;-11;2"
    assert typed(text, rules=load_rules("basic")).question.kind == "restarts"


def test_a_wrong_total_gives_no_stake(typed):
    found = typed("#;A;B;C|1;10;-5;-5|2;-4;-4;8|total;12;-18;6")
    assert (found.stakes, found.says("is wrong")) == ([None, None], True)


def test_a_fraction_of_money_can_be_given(typed):
    found = typed("A;B;C|5;-2,5;-2,5|-2,5;5;-2,5|-2;-2;4|-2;1;1", stake=Decimal("0.5"))
    assert (found.scores, found.stakes) == (DEALS, [Decimal("0.5")] * 4)
