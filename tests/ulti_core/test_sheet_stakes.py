"""A stake that the sheet does not name is proved by the contracts, or else it is not used."""

from decimal import Decimal

import pytest

from tests.sample_sheets import DEALS, sheet
from tests.ulti_core.sheets import read
from ulti_core.records.sheets import SheetAnswer

STORIES = ["A;ulti", "B;betli", "C;40-100", "A;piros parti"]
FAILED = ["", "", "", "parti"]


@pytest.fixture
def at_stakes(tmp_path):
    """Read the four deals over and over, in money at a stake for each."""

    def reader(stakes, in_full=False, **options):
        lines = [f"declarer;contract;{'kontra;silent;failed;' * in_full}A;B;C"]
        for number, stake in enumerate(stakes):
            story = STORIES[number % 4] + f";;;{FAILED[number % 4]}" * in_full
            lines.append(";".join([story, *(str(stake * each) for each in DEALS[number % 4])]))
        return read(tmp_path / "s.csv", sheet("|".join(lines)), **options)

    return reader


@pytest.mark.parametrize(
    ("stakes", "in_full"),
    [
        ([10] * 8 + [20] * 4, True),
        ([10] * 4 + [20] * 4 + [50] * 4, True),
        ([1] * 4 + [10] * 4, True),
        ([50] * 4 + [20] * 4, True),
        ([20] * 4 + [50] * 8, False),
    ],
)
def test_the_contracts_prove_where_the_stake_changes(at_stakes, stakes, in_full):
    found = at_stakes(stakes, in_full)
    assert found.scores == DEALS * (len(stakes) // 4)
    assert [each or 1 for each in found.stakes] == stakes


def test_a_deal_that_may_be_at_either_stake_is_refused(at_stakes):
    found = at_stakes(stakes := [10] * 8 + [20] * 8)
    refused = [each.message for each in found.verdicts if each.status != "ok"]
    assert refused
    assert all("at 10 or at 20" in each for each in refused)
    for verdict, points, stake in zip(found.verdicts, DEALS * 4, stakes, strict=False):
        assert verdict.status != "ok" or (verdict.scores, verdict.entry.body.stake) == (points, stake)


def test_one_odd_deal_is_a_slip_and_no_new_stake(at_stakes):
    found = at_stakes([10] * 7 + [20], in_full=True)
    assert [each.status for each in found.verdicts] == ["ok"] * 7 + ["score_mismatch"]


def test_a_few_deals_that_may_all_be_doubled_do_not_prove_a_stake(tmp_path):
    text = "declarer;contract;A;B;C|A;piros parti;-40;20;20|B;betli;50;-100;50|C;parti;-10;-10;20"
    assert {each.answer.stake for each in read(tmp_path / "s.csv", sheet(text)).question.choices} >= {5, 10}


@pytest.mark.parametrize("answer", [SheetAnswer(stake=Decimal(20)), SheetAnswer(in_money=False)])
def test_a_remembered_stake_that_a_row_contradicts_is_asked_about_again(at_stakes, answer):
    stakes = [20, 20, 20, 10]
    layout = at_stakes(stakes).question.layout
    assert at_stakes(stakes, remembered={layout: answer}).question.kind == "stake"
