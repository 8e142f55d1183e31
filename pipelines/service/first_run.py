"""Fill an empty warehouse, so that every page has something real to show."""

from collections.abc import Callable
from pathlib import Path

from pipelines.imports import ingest, staging
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import folder_names
from pipelines.simulation import duels, leaks, samples, self_play
from pipelines.simulation.studies import running
from pipelines.simulation.studies.files import shipped_studies
from pipelines.simulation.workers import Workers
from ulti_core.analysis.advice import advise
from ulti_core.analysis.review import review
from ulti_core.analysis.selfplay import Lineup, play
from ulti_core.bots.seating import BOTS
from ulti_core.game.ledger import log_at
from ulti_core.records.files import files_in
from ulti_core.records.verify import Verifier
from ulti_core.rules import load_rules

_SEED = self_play.FIRST_FREE_SEED - 1
_PACKAGED, _IN_CHECKOUT = (
    Path(__file__).parents[1] / "samples",
    Path(__file__).parents[2] / "data" / "samples",
)
SAMPLES = _PACKAGED if _PACKAGED.exists() else _IN_CHECKOUT


def fill_if_empty(folder: DataFolder, workers: Workers, tell: Callable[[str], None]) -> None:
    """If it is interrupted, the next start finishes it."""
    unfinished = folder.lake / "first-run"
    if not any(name.startswith((self_play.KIND, staging.KIND)) for name in folder_names(folder)):
        unfinished.touch()
    if not any(name.startswith(running.KIND) for name in folder_names(folder)):  # as after an upgrade, too
        tell("Answering the studies…")
        studies = shipped_studies().values()
        running.run_studies(folder, [running.Order(each, each.definition.situations) for each in studies], workers)
    if not unfinished.exists():
        return
    rablo, club, search = load_rules(), BOTS["club"], BOTS["search"]
    tell("The warehouse is empty. Reading the sample logs…")
    ingest.ingest(folder, files_in(SAMPLES), Verifier())
    tell("Playing a first batch…")
    orders = [
        self_play.Order(rablo, Lineup.of("club"), 200_000, _SEED),
        self_play.Order(load_rules("basic"), Lineup.of("club"), 25_000, _SEED),
        self_play.Order(rablo, Lineup.of("search"), 50, _SEED),
    ]
    self_play.simulate(folder, orders, workers)
    tell("Forcing bids, solving a sample, playing two duels and looking for leaks…")
    samples.take_samples(folder, samples.Order(None, [rablo], 10_000, 20, _SEED), workers)
    duels.run_duel(folder, rablo, (club, BOTS["random"]), 5_000, _SEED, workers)
    duels.run_duel(folder, rablo, (search, club), 30, _SEED, workers)
    leaks.run_leaks(folder, rablo, club, 30, _SEED, workers)
    unfinished.unlink()


def warm_up() -> None:
    """Compile what the Advisor and the review need, so that their first visitor does not wait."""
    rules = load_rules()
    advise("HA HT HK HO H7 BA BT B8 LA L9 AU A8", rules, samples=64)
    ledger = play(rules, Lineup.of("club"), _SEED, 0, 4)
    for row in range(4):
        review(rules, log_at(ledger.logs, row))
