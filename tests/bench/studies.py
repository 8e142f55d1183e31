import resource
from functools import partial
from pathlib import Path

from dashboards.answers.questions import HAND_QUESTIONS
from dashboards.answers.verdicts import HOLDING, is_clear_gain, is_clear_loss, judge_bids
from pipelines import query
from pipelines.figures.studies import breakdown_of
from pipelines.simulation.studies.files import Study, shipped_studies
from pipelines.simulation.studies.results import pairs
from pipelines.simulation.studies.running import StudyOrder, run_studies, run_study
from pipelines.simulation.workers import Workers
from pipelines.statistics.snapshot import Snapshot
from tests.bench.tools import cost_of, scratch_folder
from tests.pipelines.studies import coverage

KONTRA = {"decision": "kontra", "by": ["trumps"], "choices": {"quiet": "done", "double": "kontra ulti"}}
OPENING = {"decision": "opening", "choices": {"parti": "bid parti", "ulti": "bid ulti"}}
CALL = {"decision": "call", "choices": {"pass": "pass", "take": "take_talon"}}
LEAD = {"decision": "lead", "choices": {"trump": "play trump", "side": "play side"}}
ULTI_HAND, DEFENDER = "BA BT BO B8 B7 LA L9 AK A9 H8", "BK BU B9 LT LO L8 AA AU H9 HO"
STUDIES = [
    ("kontra on any ulti", KONTRA),
    ("  with three given cards", KONTRA | {"hand": "BA BT B8"}),
    ("  with a fixed hand", KONTRA | {"hand": DEFENDER}),
    ("kontra on a plain ulti", KONTRA | {"where": "contract = 'ulti'"}),
    ("  with a fixed hand", KONTRA | {"where": "contract = 'ulti'", "hand": DEFENDER}),
    ("  with a fixed hand, and the ulti imposed", KONTRA | {"contract": "ulti", "hand": DEFENDER}),
    ("opening", OPENING),
    ("  with fixed twelve", OPENING | {"hand": f"{ULTI_HAND} H9 A8"}),
    ("call", CALL),
    ("  with a fixed hand", CALL | {"hand": ULTI_HAND}),
    ("lead", LEAD),
    ("  with a fixed hand that bots would keep", LEAD | {"hand": "BA BT BK BO B7 LA LT AA AT HA"}),
    ("  with one that they would seldom keep", LEAD | {"hand": ULTI_HAND}),
    ("  with a fixed hand, and an ulti imposed", LEAD | {"contract": "ulti", "hand": ULTI_HAND}),
]


def cpu_seconds(work, *arguments, who=resource.RUSAGE_CHILDREN):
    before = resource.getrusage(who)
    work(*arguments)
    return sum(resource.getrusage(who)[:2]) - sum(before[:2])


def studies():
    """The CPU time of whole commands: 100,000 situations with two choices, against 200,000 club deals."""
    with scratch_folder() as folder:
        path = Path(folder.root, "study.toml")
        path.write_text(Study.of("", KONTRA | {"situations": 10}).as_toml())
        cost_of("study", path), cost_of("simulate", "--deals", 10)  # compiled, and the views made
        deals = min(cpu_seconds(cost_of, "simulate", "--deals", 200_000) for _ in range(2))
        print(f"200,000 club deals: {deals:.1f} s")
        for name, tables in STUDIES:
            path.write_text(Study.of("", tables | {"situations": 100_000}).as_toml())
            seconds = cpu_seconds(cost_of, "study", path)
            found = query("SELECT accepted FROM runs WHERE kind = 'study' ORDER BY run_id DESC LIMIT 1").item()
            print(f"{name}: {found:,} in {seconds:.1f} s, {seconds / deals:.2f} times that", flush=True)
        run_studies(folder, [StudyOrder(shipped_studies()["lead"].changed(seed=1), 1)], Workers())
        for what, size in ("first answers", None), ("night", 10_000):
            orders = [
                StudyOrder(each.changed(seed=size or 0), size or each.definition.situations)
                for each in shipped_studies().values()
            ]
            print(
                f"the shipped studies' {what}: {cpu_seconds(run_studies, folder, orders, Workers(), who=resource.RUSAGE_SELF):.1f} s"
            )


def coverage_of_studies():
    """How often a kontra's interval holds the gain of three million situations, in samples of several sizes."""
    study = Study.of("kontra", KONTRA | {"situations": 3_000_000})
    with scratch_folder() as folder:
        run_studies(folder, [StudyOrder(study, 3_000_000)], Workers())
        for deals, nights, margin in (200, 1, 0), (2200, 1, 0), (2200, 3, 0.6):
            rows = (row for row in coverage(folder, study, deals, nights, margin) if row[1] > 300)
            cells = (
                f"{trumps} trumps, {size:.0f} situations: {covered:.1%} of {samples}"
                for trumps, samples, size, covered in rows
            )
            print(f"{deals} deals" + f" a night, until within {margin}" * (nights > 1), *cells, sep="\n  ")


def betli():
    """How well each count of the ten cards foretells a betli that any hand must play."""
    tables = {"decision": "lead", "contract": "betli", "choices": {"play": "play"}}
    with scratch_folder() as folder:
        run_studies(folder, [StudyOrder(Study.of("any", tables), 400_000)], Workers())
        for measure in "gaps", "holes":
            rows = query(
                f"SELECT {measure}, count(*) AS n, avg(made::INT) AS rate FROM study_trials GROUP BY ALL ORDER BY ALL"
            )
            made, lost = rows["n"] * rows["rate"], rows["n"] * (1 - rows["rate"])
            ordered = (made * (lost.sum() - lost.cum_sum() + lost / 2)).sum() / made.sum() / lost.sum()
            rates = (f"{count}: {rate:.0%} of {n:,}" for count, n, rate in rows.head(9).rows())
            print(f"{measure}: a made hand has fewer than a lost one {ordered:.0%} of the time", *rates, sep="\n  ")


def weakest_advised(warehouse, study):
    """The study, narrowed to the weakest holdings with which the page advises a bid."""
    if study.name == "betli":
        return study.changed(where="holes <= 4")
    needs = {each for bid in judge_bids(partial(pairs, warehouse, study)) for each in bid.needs}
    holdings = [f"({each.trumps}, {each.top > 1}, {each.top % 2 == 1}, {each.side_aces})" for each in sorted(needs)]
    narrowed = f"{study.definition.where} AND ({', '.join(HOLDING)}) IN ({', '.join(holdings)})"
    return study.changed(where=narrowed) if needs else None


def studies_against_expert(situations: int = 1500, weakest: bool = False):
    """Each shipped study's gains as either bot plays it, and the groups of hands in which they have other signs."""
    with scratch_folder() as folder:
        for study in (each for name, each in shipped_studies().items() if name in HAND_QUESTIONS or not weakest):
            run_study(folder, study, Workers())
            columns = HOLDING if weakest and study.name != "betli" else breakdown_of(study).by
            columns = [*columns, *{"contract"} & set(study.by)]
            if not (study := weakest_advised(Snapshot(folder), study) if weakest else study):
                continue
            both = study, study.changed(bots="expert", situations=situations)
            for each in both:
                run_study(folder, each, Workers())
            for by in [[], columns] if columns else [[]]:
                ours, theirs = (pairs(Snapshot(folder), each, by) for each in both)
                for row in ours.join(theirs, ["choice", "rival", *by], suffix="_expert").to_dicts():
                    strong = {name: row[f"{name}_expert"] for name in ("situations", "gain", "gain_low", "gain_high")}
                    is_clear = strong["situations"] >= 30 and (is_clear_gain(row) or is_clear_loss(row))
                    if not by or (is_clear and row["gain"] * strong["gain"] < 0):
                        verdict = "TURNED ROUND" if by and (is_clear_gain(strong) or is_clear_loss(strong)) else ""
                        print(
                            f"{study.name}, {row['choice']} over {row['rival']}",
                            *(f"{name}={row[name]}" for name in by),
                            f"club {row['gain']:+.2f}, expert {strong['gain']:+.2f}",
                            f"({strong['gain_low']:+.2f} to {strong['gain_high']:+.2f}) {verdict}",
                            flush=True,
                        )
