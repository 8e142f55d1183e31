"""The habits of clubs' sheets. Each sheet holds the same few deals, whose payments are worked out from the rules."""

from decimal import Decimal

import pytest

from tests.sample_sheets import DEALS, sheet
from tests.ulti_core.sheets import read

# Anna makes an ulti, Béla a betli, and Cili a 40-100; then Anna loses a piros parti.


ONE_EVENING = {
    "a form with a column of values": "Sorszám;Érték;Anna;Béla;Cili|1.;5;10;-5;-5|2.;5;-5;10;-5|3.;4;-4;-4;8|4.;2;-4;2;2|5.;;;;|6.;;;;|Összesen;;;;",
    "unknown columns of numbers": "Lfd;Anna;Béla;Cili;Wert;Bock|1;10;-5;-5;5;1|2;-5;10;-5;5;1|3;-4;-4;8;4;1|4;-4;2;2;2;1",
    "a form whose formulas give zeros": "#;Anna;Béla;Cili;Σ|1;10;-5;-5;0|2;-5;10;-5;0|3;-4;-4;8;0|4;-4;2;2;0|5;0;0;0;0|6;0;0;0;0|Σ;-3;3;0;0",
    "a form of running totals": "#;Anna;Béla;Cili|1;10;-5;-5|2;5;5;-10|3;1;1;-2|4;-3;3;0|5;-3;3;0|6;-3;3;0",
    "a form's heading": "Verseny:;Tavaszi kupa;Helyszín:;Kis Kakas;Bíró:;Dani|;Anna;Béla;Cili|1;10;-5;-5|2;-5;10;-5|3;-4;-4;8|4;-4;2;2|Aláírás;;;",
    "names under a wider header": "Osztás;Játékosok;;;Megjegyzés|;Anna;Béla;Cili;|1;10;-5;-5;|2;-5;10;-5;szép|3;-4;-4;8;|4;-4;2;2;",
    "remarks with our words": "Anna,Béla,Cili,note|10,-5,-5,a good start|-5,10,-5,total disaster|-4,-4,8,fizet|-4,2,2,50 Ft",
    "remarks without a header": "Anna;Béla;Cili|10;-5;-5;nyitó hívás az ász|-5;10;-5|-4;-4;8;kezdő|-4;2;2;az állás szoros",
    "a remark that is a label": "Anna;Béla;Cili;megjegyzés|10;-5;-5;|-5;10;-5;összes|-4;-4;8;|-4;2;2;|-3;3;0;összesen",
    "remarks first": "megjegyzés;Anna;Béla;Cili|kezdő volt Anna;10;-5;-5|;-5;10;-5|összes ász nála;-4;-4;8|;-4;2;2",
    "a line of remarks": "Anna;Béla;Cili|10;-5;-5|-5;10;-5|vacsoraszünet;;|-4;-4;8|-4;2;2|Jövő héten elmarad",
    "placings": "Round,Anna,Béla,Cili|Deal 1,10,-5,-5|Deal 2,-5,10,-5|Deal 3,-4,-4,8|Deal 4,-4,2,2|Total,-3,3,0|Rank,3rd,1st,2nd",
    "roman placings": ";Anna;Béla;Cili|1.;10;-5;-5|2.;-5;10;-5|3.;-4;-4;8|4.;-4;2;2|;III.;I.;II.",
    "placings without a label": "Anna;Béla;Cili|10;-5;-5|-5;10;-5|-4;-4;8|-4;2;2|-3;3;0|3;1;2",
    "labels that we do not know": "Kör;Anna;Béla;Cili|1;10;-5;-5|2;-5;10;-5|3;-4;-4;8|4;-4;2;2|Ennyi lett;-3;3;0|Dobogó;3;1;2|Sörök;2;4;4",
    "averages and a winner": "Kör;Anna;Béla;Cili|1;10;-5;-5|2;-5;10;-5|3;-4;-4;8|4;-4;2;2|Átlag;-1;1;0|Per deal;-0,75;0,75;0|Győztes;;x;",
    "a sum under a range": "Kör;Anna;Béla;Cili|1;10;-5;-5|2;-5;10;-5|3;-4;-4;8|4;-4;2;2|1-4;-3;3;0",
    "rounds, deals and weekdays": "Nap;Forduló;Osztás;Anna;Béla;Cili|péntek;1;1;10;-5;-5|;1;2;-5;10;-5|;1;3;-4;-4;8|;1;4;-4;2;2",
    "numbers in words": "Osztás;Anna;Béla;Cili|első;10;-5;-5|második;-5;10;-5|harmadik;-4;-4;8|negyedik;-4;2;2",
    "a balance beside the changes": "#;Anna;;Béla;;Cili;|áthozat;;20;;-10;;-10|1;10;30;-5;-15;-5;-15|2;-5;25;10;-5;-5;-20|3;-4;21;-4;-9;8;-12|4;-4;17;2;-7;2;-10",
    "a label above its row": "Anna;Béla;Cili|10;-5;-5|-5;10;-5|-4;-4;8|-4;2;2|Összesen:;;|-3;3;0",
    "standings below": "Kör;Anna;Béla;Cili|1;10;-5;-5|2;-5;10;-5|3;-4;-4;8|4;-4;2;2|Név;Pont;;|Béla;3;;|Cili;0;;|Anna;-3;;",
    "the total on top": "Kör;Anna;Béla;Cili|Összesen;-3;3;0|1;10;-5;-5|2;-5;10;-5|3;-4;-4;8|4;-4;2;2",
    "subtotals": "#,Anna,Béla,Cili|1,10,-5,-5|2,-5,10,-5|subtotal,5,5,-10|3,-4,-4,8|4,-4,2,2|subtotal,-8,-2,10|total,-3,3,0",
    "totals on the way": "#,Anna,Béla,Cili|1,10,-5,-5|2,-5,10,-5|total,5,5,-10|3,-4,-4,8|4,-4,2,2|total,-3,3,0",
    "the last running total again": "Anna;Béla;Cili|10;-5;-5|5;5;-10|1;1;-2|-3;3;0|-3;3;0",
    "everyone starts with 100": "Anna;Béla;Cili|100;100;100|110;95;95|105;105;90|101;101;98|97;103;100",
    "totals under a second header": "Kör;Anna;;Béla;;Cili;|;pont;össz;pont;össz;pont;össz|1;10;10;-5;-5;-5;-5|2;-5;5;10;5;-5;-10|3;-4;1;-4;1;8;-2|4;-4;-3;2;3;2;0",
    "named totals": "Anna,Anna total,Béla,Béla total,Cili,Cili total|10,10,-5,-5,-5,-5|-5,5,10,5,-5,-10|-4,1,-4,1,8,-2|-4,-3,2,3,2,0",
    "totals in a block": "Anna,Béla,Cili,,Anna,Béla,Cili|10,-5,-5,,10,-5,-5|-5,10,-5,,5,5,-10|-4,-4,8,,1,1,-2|-4,2,2,,-3,3,0",
    "totals first": "#;Anna;+/-;Béla;+/-;Cili;+/-|1;10;10;-5;-5;-5;-5|2;5;-5;5;10;-10;-5|3;1;-4;1;-4;-2;8|4;-3;-4;3;2;0;2",
    "totals under a sign": "#;Anna;Σ;Béla;Σ;Cili;Σ|1;10;10;-5;-5;-5;-5|2;-5;5;10;5;-5;-10|3;-4;1;-4;1;8;-2|4;-4;-3;2;3;2;0|Összesen;;-3;;3;;0",
    "an absent member's zeros": "Anna;Dani;Béla;Cili;Ede|10;0;-5;-5;-|-5;0;10;-5;-|-4;0;-4;8;-|-4;0;2;2;-",
    "unknown stories": "declarer,contract,failed,Anna,Béla,Cili|Anna,ulti,?,10,-5,-5|n/a,betli,,-5,10,-5|Cili,nem tudom,,-4,-4,8|??,??,??,-4,2,2",
    "units in the cells": "Anna (pont);Béla (pont);Cili (pont)|+10 pont;-5 pont;-5 pont|-5;+10;-5|(4);(4);8|−4;2,0;2",
    "a table in Markdown": "¦ Anna ¦ Béla ¦ Cili ¦|¦---¦---:¦:--¦|¦ 10 ¦ -5 ¦ -5 ¦|¦ -5 ¦ 10 ¦ -5 ¦|¦ -4 ¦ -4 ¦ 8 ¦|¦ -4 ¦ 2 ¦ 2 ¦",
    "the hours after midnight": "dátum;idő;Anna;Béla;Cili|2026-03-13;23:10;10;-5;-5|;23:55;-5;10;-5|;0:20;-4;-4;8|2026-03-14;1:05;-4;2;2",
    "midnight itself": "Időpont;Anna;Béla;Cili|2026. 03. 13. 23:10;10;-5;-5|2026. 03. 14. 0:00;-5;10;-5|2026. 03. 14. 2:30;-4;-4;8|2026. 03. 14. 2:40;-4;2;2",
    "a page with open tags": "<table><caption>Ulti</caption><tr><th>#<th>Anna<th>Béla<th>Cili<tr><td>1<td><b>10</b><td>&minus;5<td>-5<tr><td>2<td>-5<td>10<td>-5<tr><td>3<td>-4<td>-4<td><input value=8><tr><td>4<td>-4<td>2<td>2</table>",
    "a page with merged cells": "<html><h1>Ulti</h1><table><tr><td>Menü</td></tr></table><table><thead><tr><th>Dátum</th><th colspan=2>Anna</th><th colspan=2>Béla</th><th colspan=2>Cili</th></tr></thead><tr><td rowspan=4>2026-03-13</td><td>10</td><td>10</td><td>-5</td><td>-5</td><td>-5</td><td>-5</td></tr><tr><td>-5</td><td>5</td><td>10</td><td>5</td><td>-5</td><td>-10</td></tr><tr><td>-4</td><td>1</td><td>-4</td><td>1</td><td>8</td><td>-2</td></tr><tr><td>-4</td><td>-3</td><td>2</td><td>3</td><td>2</td><td>0</td></tr></table>",
}  # fmt: skip


@pytest.mark.parametrize("habit", ONE_EVENING)
def test_only_the_deals_count(tmp_path, habit):
    found = read(tmp_path / "sheet", sheet(ONE_EVENING[habit]).replace("¦", "|"))
    assert found.scores == DEALS
    assert [each.players for each in found.evenings] == [("Anna", "Béla", "Cili")]
    assert not any(found.says(words) for words in ("wrong", "should be", "cannot be checked"))


TOLD = {
    "other headers": "Szólista;Licit;Anna;Béla;Cili|Anna;ultimó;10;-5;-5|Béla;Bet;-5;10;-5|Cili;negyvenszáz;-4;-4;8|Anna;piros egyszerű játék;-4;2;2",
    "headers that only the cells explain": "Wer;Was;Wie;Anna;Béla;Cili|Anna;ulti;ok;10;-5;-5|Béla;betli;ok;-5;10;-5|Cili;40-100;ok;-4;-4;8|Anna;piros passz;lost;-4;2;2",
    "names under a wider header": "felvevő;bemondás;Játékosok;;|;;Anna;Béla;Cili|Anna;ulti;10;-5;-5|Béla;betli;-5;10;-5|Cili;40-100;-4;-4;8|Anna;piros parti;-4;2;2",
    "a result in words": "Anna,Béla,Cili,Soloist,Game,Outcome|10,-5,-5,anna,tök ulti,won|-5,10,-5,BELA,betli,made|-4,-4,8,Cili,40 100,|-4,2,2,Anna,piros,lost",
    "a result as yes or no": "Játék;Vállaló;Vállalás;Sikerült?;Anna;Béla;Cili|1;Anna;ulti és parti;igen;10;-5;-5|2;Béla;betli;IGAZ;-5;10;-5|3;Cili;40-100;✓;-4;-4;8|4;Anna;piros játszma;nem;-4;2;2",
    "a result as a sign": "felvevő;bemondás;eredmény;Anna;Béla;Cili|Anna;ulti;+;10;-5;-5|Béla;betli;+;-5;10;-5|Cili;40-100;+;-4;-4;8|Anna;piros parti;-;-4;2;2",
    "results part by part": "felvevő;bemondás;eredmény;Anna;Béla;Cili|Anna;ulti;ulti megvan, parti megvan;10;-5;-5|Béla;betli;megvolt;5;5;-10|Cili;40-100;teljesítve;1;1;-2|Anna;piros parti;a parti nem sikerült;-3;3;0",
    "no points at all": "declarer,contract,failed,Anna,Béla,Cili|Anna,ulti,,,,|Béla,betli,,,,|Cili,40-100,,,,|Anna,piros parti,parti,,,",
    "a total in the story's columns": "felvevő;bemondás;Anna;Béla;Cili|Anna;ulti;10;-5;-5|Béla;betli;-5;10;-5|Cili;40-100;-4;-4;8|Anna;piros parti;-4;2;2|;Összesen;-3;3;0|A vége;;-3;3;0",
}  # fmt: skip


@pytest.mark.parametrize("habit", TOLD)
def test_a_story_is_checked_however_it_is_told(tmp_path, habit):
    found = read(tmp_path / "sheet", sheet(TOLD[habit]))
    assert found.scores == DEALS
    assert [[part.made for part in each.parts] for each in found.verdicts] == [[True, True], [True], [True], [False]]


TWO_DATES = {
    "lines of dates": "2026. március 13.;;|Anna;Béla;Cili|10;-5;-5|-5;10;-5|;2026. március 20., péntek;|-4;-4;8|-4;2;2",
    "dates in titles": "Pénteki ulti – 2026.03.13|#;Anna;Béla;Cili|1;10;-5;-5|2;-5;10;-5||Pénteki ulti – 2026.03.20|#;ANNA;béla;Cili|1;-4;-4;8|2;-4;2;2",
    "dates among the numbers": "Kör;Anna;Béla;Cili|13/03/2026;;;|1;10;-5;-5|2;-5;10;-5|20/03/2026;;;|1;-4;-4;8|2;-4;2;2",
    "English words": "date,Anna,Béla,Cili|Friday 13th March 2026,10,-5,-5|,-5,10,-5|March 20th,-4,-4,8|,-4,2,2",
    "roman months": "Kelt;Anna;Béla;Cili|2026.III.13;10;-5;-5|u.a.;-5;10;-5|III. 20.;-4;-4;8|-\"-;-4;2;2",
    "the year in the title": "Ultibajnokság 2026|nap;Anna;Béla;Cili|márc. 13-án;10;-5;-5|;-5;10;-5|03.20.;-4;-4;8|;-4;2;2",
    "dates without a header": ";Anna;Béla;Cili|2026-03-13;10;-5;-5|;-5;10;-5|2026-03-20;-4;-4;8|;-4;2;2",
    "rows out of order": "date,Anna,Béla,Cili|2026-03-13,10,-5,-5|2026-03-13,-5,10,-5|2026-03-20,-4,-4,8|2026-03-20,-4,2,2",
    "totals that go on": "felvevő;bemondás;Anna;Béla;Cili|2026.03.13.|;;10;-5;-5|;;5;5;-10|2026.03.20.|Cili;40-100;1;1;-2|;;-3;3;0",
    "totals that start again": "felvevő;bemondás;Anna;Béla;Cili|2026.03.13.|;;10;-5;-5|;;5;5;-10|2026.03.20.|Cili;40-100;-4;-4;8|;;-8;-2;10",
    "sums without labels": "dátum;Anna;Béla;Cili|2026-03-13;10;-5;-5|;-5;10;-5|;5;5;-10|2026-03-20;-4;-4;8|;-4;2;2|;-8;-2;10|;-3;3;0",
    "sums and a grand total": "dátum;Anna;Béla;Cili|2026-03-13;10;-5;-5|;-5;10;-5|;5;5;-10|2026-03-20;-4;-4;8|;-4;2;2|;-8;-2;10|Összesen;-3;3;0",
    "a date of printing": "2026.03.13.|Nyomtatva: 2026.04.01.|Anna;Béla;Cili|10;-5;-5|-5;10;-5|2026.03.20.|-4;-4;8|-4;2;2",
    "sums that lack a date": "dátum;Anna;Béla;Cili|2026-03-13;10;-5;-5|2026-03-13;-5;10;-5|;5;5;-10|2026-03-20;-4;-4;8|2026-03-20;-4;2;2|;-8;-2;10",
    "dated sums": "dátum;Anna;Béla;Cili|2026-03-13;10;-5;-5|;-5;10;-5|03.13. összesen;5;5;-10|2026-03-20;-4;-4;8|;-4;2;2|03.20. összesen;-8;-2;10|Mindösszesen;-3;3;0",
}  # fmt: skip


@pytest.mark.parametrize("habit", TWO_DATES)
def test_each_evening_has_its_date(tmp_path, habit):
    found = read(tmp_path / "sheet", sheet(TWO_DATES[habit]))
    assert found.scores == DEALS
    assert [each.deal.played_at for each in found.verdicts] == ["2026-03-13"] * 2 + ["2026-03-20"] * 2
    assert [each.players for each in found.evenings] == [("Anna", "Béla", "Cili")] * 2
    assert not found.says("wrong")


TWO_SITTINGS = {
    "a total between them": "dátum;Anna;Béla;Cili|2026-03-13;10;-5;-5|;-5;10;-5|összesen;5;5;-10|2026-03-13;-4;-4;8|;-4;2;2|összesen;-8;-2;10",
    "the header again": "Anna;Béla;Cili|10;-5;-5|-5;10;-5|Anna;Béla;Cili|-4;-4;8|-4;2;2",
    "the numbers begin again": "#;Anna;Béla;Cili|1;10;-5;-5|2;-5;10;-5|1;-4;-4;8|2;-4;2;2",
    "dates with no year": "Anna;Béla;Cili|március 13.;;|10;-5;-5|-5;10;-5|március 20.;;|-4;-4;8|-4;2;2",
    "the names of matches": "meccs;Anna;Béla;Cili|döntő;10;-5;-5|;-5;10;-5|visszavágó;-4;-4;8|;-4;2;2",
    "a night and the next": "date,Anna,Béla,Cili|2026-03-13 23:30,10,-5,-5|2026-03-14 00:30,-5,10,-5|2026-03-14 19:00,-4,-4,8|2026-03-14 19:10,-4,2,2",
}  # fmt: skip


@pytest.mark.parametrize("habit", TWO_SITTINGS)
def test_two_sittings_are_two_evenings(tmp_path, habit):
    found = read(tmp_path / "sheet", sheet(TWO_SITTINGS[habit]))
    assert found.scores == DEALS
    assert [each.entry.evening.number for each in found.verdicts] == [1, 1, 2, 2]


IN_MONEY = {
    "a row of money": ("#;Anna;Béla;Cili|1;10;-5;-5|2;-5;10;-5|3;-4;-4;8|4;-4;2;2|Forint;-150 Ft;150 Ft;0 Ft", 50),
    "what each pays": ("#,Anna,Béla,Cili|1,10,-5,-5|2,-5,10,-5|3,-4,-4,8|4,-4,2,2|Total,-3,3,0|To pay (HUF),60,-60,0", 20),
    "a multiplier as the label": ("#;Anna;Béla;Cili|1;10;-5;-5|2;-5;10;-5|3;-4;-4;8|4;-4;2;2|×20;-60;60;0", 20),
    "money without a label": ("Anna;Béla;Cili|10;-5;-5|-5;10;-5|-4;-4;8|-4;2;2|-3;3;0|-30;30;0", 10),
    "money below running totals": ("#;Anna;Béla;Cili|1;10;-5;-5|2;5;5;-10|3;1;1;-2|4;-3;3;0|Kassza;-300;300;0", 100),
    "a stake in the title": ("Tét: 20 Ft|Anna;Béla;Cili|10;-5;-5|-5;10;-5|-4;-4;8|-4;2;2", 20),
    "money at the title's stake": ("1 pont = 20 Ft|Anna;Béla;Cili|200;-100;-100|-100;200;-100|-80;-80;160|-80;40;40", 20),
    "a column of stakes": ("stake,Anna,Béla,Cili|5,10,-5,-5|5,-5,10,-5|5,-4,-4,8|5,-4,2,2", 5),
    "money that the contracts prove": ("declarer,contract,Anna (Ft),Béla (Ft),Cili (Ft)|Anna,ulti,1 000,-500,-500|Béla,betli,-500,1 000,-500|?,?,-400,-400,800|Anna,piros parti,-400,200,200", 100),
    "running totals of money": ("felvevő;bemondás;bukott;Anna;Béla;Cili|Anna;ulti;;50;-25;-25|Béla;betli;;25;25;-50|Cili;40-100;;5;5;-10|Anna;piros parti;x;-15;15;0", 5),
    "an odd stake, where there was no kontra": ("declarer,contract,kontra,silent,Anna,Béla,Cili|Anna,ulti,,,20,-10,-10|Béla,betli,,,-10,20,-10|Cili,40-100,,,-8,-8,16|Anna,piros parti,,,-8,4,4", 2),
    "cents that the contracts prove": ("declarer;contract;Anna;Béla;Cili|Anna;ulti;0,50;-0,25;-0,25|Béla;betli;-0,25;0,5;-0,25|Cili;40-100;-0,2;-0,2;0,4|Anna;piros parti;-0,2;0,1;0,1", Decimal("0.05")),
    "half a forint in the title": ("Tét: 0,5 Ft|Anna;Béla;Cili|10;-5;-5|-5;10;-5|-4;-4;8|-4;2;2", Decimal("0.5")),
    "money in euros": ("1 point = €0.05|Anna;Béla;Cili|0.50;-0.25;-0.25|-0.25;0.50;-0.25|-0.20;-0.20;0.40|-0.20;0.10;0.10", Decimal("0.05")),
    "a row of cents": ("#;Anna;Béla;Cili|1;10;-5;-5|2;-5;10;-5|3;-4;-4;8|4;-4;2;2|EUR;-0,30;0,30;0", Decimal("0.1")),
    "a stake in the first row alone": ("tét;Anna;Béla;Cili|20 Ft;10;-5;-5|;-5;10;-5|;-4;-4;8|;-4;2;2", 20),
}  # fmt: skip


@pytest.mark.parametrize("habit", IN_MONEY)
def test_points_are_told_from_money(tmp_path, habit):
    text, stake = IN_MONEY[habit]
    found = read(tmp_path / "sheet", sheet(text))
    assert found.scores == DEALS
    assert found.stakes == [stake] * 4


FOUR_PLAYERS = {
    "a column for who sits out": "Kimaradt;Anna;Béla;Cili;Dani|Dani;10;-5;-5;0|Anna;0;0;0;0|Béla;-4;0;-4;8",
    "a column for the dealer": "dealer,declarer,contract,failed,Anna,Béla,Cili,Dani|Dani,Anna,ulti,,10,-5,-5,|Anna,Béla,40-100 ulti,40-100,,0,0,0|Béla,Dani,40-100,,-4,,-4,8",
    "a dealer who plays": "Osztó;Kimarad;Anna;Béla;Cili;Dani|Cili;Dani;10;-5;-5;0|Dani;Anna;0;0;0;0|Anna;Béla;-4;0;-4;8",
    "words in the cells": "Anna;Béla;Cili;Dani;Pont|10;-5;-5;oszt;5|oszt;0;0;0;0|-4;oszt;-4;8;4",
    "running totals": "#;Anna;Béla;Cili;Dani|1;10;-5;-5;0*|2;10*;-5;-5;0|3;6;-5*;-9;8",
    "totals beside the changes": "Anna;;Béla;;Cili;;Dani;|10;10;-5;-5;-5;-5;;0|;10;0;-5;0;-5;0;0|-4;6;;-5;-4;-9;8;8",
    "no points": "declarer,contract,failed,sitter,Anna,Béla,Cili,Dani|Anna,ulti,,Dani,,,,|Béla,40-100 ulti,40-100,Anna,,,,|Dani,40-100,,Béla,,,,",
    "among the members": "Anna;Ede;Béla;Cili;Feri;Dani|10;;-5;-5;;|;;0;0;;0|-4;;;-4;;8",
}  # fmt: skip


@pytest.mark.parametrize("habit", FOUR_PLAYERS)
def test_at_a_table_of_four_one_sits_out(tmp_path, habit):
    found = read(tmp_path / "sheet", sheet(FOUR_PLAYERS[habit]))
    assert found.scores == [[10, -5, -5, 0], [0, 0, 0, 0], [-4, 0, -4, 8]]
    assert [each.deal.players[3] for each in found.verdicts] == ["Dani", "Anna", "Béla"]


@pytest.mark.parametrize(
    "rows",
    [
        "2026-03-13;10;-5;-5;;;|;;;;2;-1;-1|;-5;10;-5;;;|;;;;-4;8;-4|összesen;5;5;-10;-2;7;-5",
        "2026-03-13;10;-5;-5;;;|;;;;2;-1;-1|;5;5;-10;;;|;;;;-2;7;-5",
    ],
    ids=["changes", "totals"],
)
def test_two_tables_on_a_sheet_of_all_the_members(tmp_path, rows):
    found = read(tmp_path / "sheet", sheet(f"dátum;A;B;C;D;E;F|{rows}"))
    assert found.scores == [[10, -5, -5], [2, -1, -1], [-5, 10, -5], [-4, 8, -4]]
    assert [each.players for each in found.evenings] == [("A", "B", "C"), ("D", "E", "F")]
    assert found.notes == []


SLIPS = {
    "a digit too many": "Anna;Béla;Cili|10;-5;-5|-5;100;-5|-4;-4;8|-4;2;2",
    "a contract shows it": "declarer,contract,Anna,Béla,Cili|Anna,ulti,10,-5,-5|Béla,betli,-5,10,5|Cili,40-100,-4,-4,8|Anna,piros parti,-4,2,2",
    "the total shows it": "#;Anna;Béla;Cili|1;10;-5;-5|2;-5;10;-7|3;-4;-4;8|4;-4;2;2|Összesen;-3;3;0",
    "the totals beside it show it": "Anna;;Béla;;Cili;|10;10;-5;-5;-5;-5|-5;5;17;5;-5;-10|-4;1;-4;1;8;-2|-4;-3;2;3;2;0",
    "in a running total": "Anna;Béla;Cili|10;-5;-5|5;5;-17|1;1;-2|-3;3;0",
}  # fmt: skip


@pytest.mark.parametrize("habit", SLIPS)
def test_a_slip_is_put_right_where_that_is_certain(tmp_path, habit):
    found = read(tmp_path / "sheet", sheet(SLIPS[habit]))
    assert [each.scores for each in found.verdicts] == DEALS
    assert [each.status for each in found.verdicts] == ["ok", "score_mismatch", "ok", "ok"]


@pytest.mark.parametrize("row", ["10;-5;5", "-5;10;-7", "10;;"])
def test_points_that_do_not_balance_and_may_mean_several_things_count_nowhere(tmp_path, row):
    found = read(tmp_path / "sheet", sheet(f"Anna;Béla;Cili|10;-5;-5|{row}|-4;-4;8|-4;2;2"))
    assert [each.scores for each in found.deals] == [DEALS[0], *DEALS[2:]]
    assert "not to zero" in found.verdicts[1].message


def test_a_last_deal_that_equals_the_others_by_chance_is_a_deal_where_no_evening_has_a_sum(tmp_path):
    text = "date,A,B,C|2026-03-13,2,-1,-1|,-5,10,-5|,8,-4,-4|,5,5,-10|2026-03-20,2,-1,-1|,-4,8,-4"
    assert len(read(tmp_path / "sheet", sheet(text)).deals) == 6
    alone = read(tmp_path / "sheet", sheet(text.partition("|2026-03-20")[0]))
    assert [each.standings["C"] for each in alone.question.choices] == [-20, -10]


def test_where_evenings_end_with_sums_so_does_a_short_one_and_one_that_is_added_up_wrongly(tmp_path):
    evenings = [
        "03-13,2,-1,-1|,-5,10,-5|,-4,-4,8|,-7,5,2",
        "03-20,2,-1,-1|,2,-1,-1",
        "03-27,2,-1,-1|,-5,10,-5|,-3,8,-5",
    ]
    found = read(tmp_path / "sheet", sheet("date,A,B,C" + "".join(f"|2026-{each}" for each in evenings)))
    assert (len(found.deals), found.totals) == (6, {"A": -8, "B": 13, "C": -5})
    assert found.says("the total [-3, 8, -5] is wrong")


@pytest.mark.parametrize(
    ("rows", "stake", "expected"),
    [
        ("200;-100;-100|-100;200;-100|-80;-80;160", None, [1, 20]),
        ("200;-100;-100|-100;200;-100|-80;-80;160", 20, (10, 20)),
        ("200;-100;-100|-100;200;-100|-80;-80;160", 1, (200, None)),
        ("20 Ft;-10 Ft;-10 Ft", None, [1, 10]),
        ("20;-10;-10|-5;10;-5|-10;-10;20", None, (20, None)),
    ],
)
def test_points_alone_that_may_be_money_are_not_guessed(tmp_path, rows, stake, expected):
    found = read(tmp_path / "sheet", sheet(f"Anna;Béla;Cili|{rows}"), stake=stake)
    if isinstance(expected, list):
        assert [each.answer.stake for each in found.question.choices] == expected
    else:
        assert (found.scores[0][0], found.stakes[0]) == expected


def test_each_evening_has_its_own_stake(tmp_path):
    text = "date,declarer,contract,A,B,C|2026-03-13,A,ulti,100,-50,-50|,B,betli,-50,105,-55|,C,parti,-10,-10,20|2026-03-20,A,parti,2,-1,-1"
    found = read(tmp_path / "sheet", sheet(text))
    assert found.stakes == [10, 10, None]
    assert "105 is no whole number of points" in found.scores[1]
    assert [each.scores for each in found.deals] == [[10, -5, -5], [-1, -1, 2], [2, -1, -1]]
