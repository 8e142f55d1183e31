"""Fill an empty warehouse, so that every page has something real to show."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from pipelines.imports import ingest
from pipelines.lake import preparing
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import folder_names
from pipelines.practice import drills
from pipelines.simulation import duels, leaks, samples, self_play
from pipelines.simulation.studies import running
from pipelines.simulation.studies.files import shipped_studies
from pipelines.simulation.workers import Workers
from pipelines.statistics.populations import ENOUGH_DEALS
from ulti_core import Game, advise, bot, review
from ulti_core.analysis.selfplay import Lineup
from ulti_core.bots.seating import BOTS
from ulti_core.records.files import files_in
from ulti_core.records.verify import Verifier
from ulti_core.rules import load_rules

_SEED = self_play.FIRST_FREE_SEED - 1
_PACKAGED = Path(__file__).parents[1] / "samples"
_IN_CHECKOUT = Path(__file__).parents[2] / "data" / "samples"
SAMPLES = _PACKAGED if _PACKAGED.exists() else _IN_CHECKOUT


class Sizes(NamedTuple):
    """The sizes of the slow parts of the first fill."""

    share_of_studies: float = 1
    search_deals: int = 30
    forced_hands: int = 10_000
    solved_per_contract: int = 20
    duel_deals: int = 600
    leak_deals: int = 30
    drills_a_theme: int = 4
    expert_deals: int = ENOUGH_DEALS


SIZES = Sizes()


def first_figures(folder: DataFolder, workers: Workers, announce: Callable[[str], None]) -> None:
    """On a first start, simulate one batch, which is the least that gives the dashboard something to show."""
    if folder.first_run.exists():
        announce("The warehouse is empty. Playing a first batch…")
        with preparing.step(folder, "deals"):
            self_play.simulate(folder, [self_play.Order(load_rules(), Lineup.of("club"), 200_000, _SEED)], workers)


def fill(folder: DataFolder, workers: Workers) -> None:
    """Add the sample logs, drills, studies and bots' measurements. If interrupted, the next start finishes it."""
    rablo, club = load_rules(), BOTS["club"]
    if folder.first_run.exists():
        with preparing.step(folder, "samples"):
            ingest.ingest(folder, files_in(SAMPLES), Verifier())
            self_play.simulate(
                folder, [self_play.Order(load_rules("basic"), Lineup.of("club"), 25_000, _SEED)], workers
            )
    if not drills.unmet_by_theme(folder).total():
        with preparing.step(folder, "drills"):
            drills.restock(folder, rablo, SIZES.drills_a_theme, workers)
    if not any(name.startswith(running.KIND) for name in folder_names(folder)):  # also needed after an upgrade
        with preparing.step(folder, "studies"):
            studies, share = shipped_studies().values(), SIZES.share_of_studies
            orders = [running.StudyOrder(each, round(share * each.definition.situations)) for each in studies]
            running.run_studies(folder, orders, workers)
    if folder.first_run.exists():
        with preparing.step(folder, "bots"):
            sizes = {"expert": SIZES.expert_deals, "search": SIZES.search_deals}
            slow_deals = [self_play.Order(rablo, Lineup.of(name), deals, _SEED) for name, deals in sizes.items()]
            self_play.simulate(folder, slow_deals, workers)
            sample = samples.SampleOrder(None, [rablo], SIZES.forced_hands, SIZES.solved_per_contract, _SEED)
            samples.take_samples(folder, sample, workers)
            duels.run_duel(folder, rablo, (club, BOTS["random"]), 5_000, _SEED, workers)
            duels.run_duel(folder, rablo, (BOTS["expert"], club), SIZES.duel_deals, _SEED, workers)
            leaks.run_leaks(folder, rablo, club, SIZES.leak_deals, _SEED, workers)
        folder.first_run.unlink()


def warm_up(folder: DataFolder) -> None:
    """Compile what the Advisor, the practice table and the review need, so that their first visitor does not wait."""
    with preparing.step(folder, "coach"):
        game, bots = Game(seed=_SEED), [bot("search"), bot("club"), bot("club")]
        advise(game.view())
        while not game.is_over:
            game.apply(bots[game.turn or 0](game.view()))
        review(game, effort=100)
