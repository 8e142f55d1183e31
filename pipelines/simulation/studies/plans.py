"""Turn a study into the experiments to run, and the id of the series that their results belong to."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from pipelines.lake.folder import DataFolder
from pipelines.lake.schemas import KNOWN
from pipelines.lake.words import tell
from pipelines.simulation.studies.files import Study
from pipelines.statistics.conditions import StudyError
from pipelines.statistics.definitions import tokens
from ulti_core.analysis.studies.choices import OWN_CHOICE, UNNARROWED, Narrowing, read_choice
from ulti_core.analysis.studies.experiment import Experiment
from ulti_core.analysis.studies.situations import Afterwards, StudiedDecision
from ulti_core.bots.seating import Bot, find_bot
from ulti_core.bots.table import Kind
from ulti_core.errors import UltiError, nearest, quoted
from ulti_core.game.cards import CARDS, mask_of
from ulti_core.game.seeds import derive_seed
from ulti_core.game.spelling import read_cards
from ulti_core.kernel.codes import Move
from ulti_core.rules import RuleLibrary, RuleSet
from ulti_core.rules.library import to_document
from ulti_core.text.languages import joined, sentence

METHOD = 1  # raise it with any change in what a study's words or columns mean
_IN_AUCTION = (StudiedDecision.OPENING, StudiedDecision.CALL, StudiedDecision.OVERCALL)


class ExperimentGroup(NamedTuple):
    """Experiments that all play the situations found by the first. Gains are measured against its first choice."""

    experiments: tuple[Experiment, ...]
    names: tuple[str, ...]  # the choices' names, experiment by experiment

    @property
    def rule_sets(self) -> list[RuleSet]:
        """The rule set of each choice, in the order of `names`."""
        return [each.rules for each in self.experiments for _ in each.choices]


@dataclass(frozen=True)
class StudyPlan:
    study: Study
    series: str
    bot: Bot
    groups: tuple[ExperimentGroup, ...]


def plan_of(folder: DataFolder, study: Study) -> StudyPlan:
    """Plan a study. Raises `StudyError` for any mistake in it, except in `where`, which is checked when it runs."""
    try:
        return _plan(folder, study)
    except UltiError as error:
        raise StudyError(error.message) from None


def _plan(folder: DataFolder, study: Study) -> StudyPlan:
    asked, rule_sets = study.definition, _rule_sets(folder, study)
    check_columns(study.by)
    if not asked.choices and not study.compares_rules:
        raise UltiError(tell("study.nothing"))
    if asked.choices and asked.decision is None:
        raise UltiError(tell("study.no_decision"))
    experiments = tuple(_experiment(study, rules) for rules in rule_sets)
    if study.compares_rules:
        groups = [ExperimentGroup(experiments, tuple(rules.name for rules in rule_sets))]
    else:
        groups = [ExperimentGroup((each,), tuple(asked.choices)) for each in experiments]
    return StudyPlan(study, _series(study, experiments), experiments[0].bot, tuple(groups))


def check_columns(names: tuple[str, ...]) -> None:
    for name in names:
        if name not in KNOWN:
            raise UltiError(
                joined(": ", ["by", tell("where.no_column", name=quoted(name), meant=nearest(name, KNOWN))])
            )


def _series(study: Study, experiments: tuple[Experiment, ...]) -> str:
    """Hash all that could change a result into the series id. The question, the size and the layout are left out."""
    played = [
        (each.rules.name, to_document(each.rules), each.bot.label, each.seed, each.decision.label, each.hand)
        for each in experiments
    ]
    choices = [(_afterwards(each), each.imposed, each.choices) for each in experiments]
    asked = study.definition
    meaning = METHOD, study.key, played, choices, list(asked.choices), tokens(asked.where), sorted(study.by)
    return hashlib.sha256(msgspec.json.encode(meaning)).hexdigest()[:12]


def _afterwards(experiment: Experiment) -> str:
    """The label to hash, marked if the bot picks its bid: it may bid on, unlike in 0.2.0, so trials must not pool."""
    calls = (Move.PASS, Move.BID, Move.BID_WITHOUT_TALON)
    is_free = experiment.afterwards != Afterwards.BOTS and any(each.move not in calls for each in experiment.choices)
    return f"{experiment.afterwards.label}, but for the bot" if is_free else experiment.afterwards.label


@contextmanager
def _about(key: str) -> Iterator[None]:
    try:
        yield
    except UltiError as error:
        raise UltiError(sentence(key, error.message)) from None


def _rule_sets(folder: DataFolder, study: Study) -> list[RuleSet]:
    """Load the study's rule sets. A file of rules is looked for beside the study, and then in the data folder."""
    library, found = RuleLibrary(folder.rules), list[RuleSet]()
    homes = [*([study.path.parent] if study.path else []), folder.root]
    with _about("rules"):
        for name in study.rules:
            paths = (home / name for home in homes if name.lower().endswith(".toml"))
            found.append(library.load(next((path for path in paths if path.is_file()), name)))
        if not 0 < len(found) == len({each.name for each in found}):
            raise UltiError(tell("study.rule_sets"))
    return found


def _experiment(study: Study, rules: RuleSet) -> Experiment:
    asked = study.definition
    decision = StudiedDecision[(asked.decision or "opening").upper()]
    afterwards = Afterwards[asked.afterwards.upper().replace(" ", "_")]
    with _about("bots"):
        if (bot := find_bot(asked.bots)).kind == Kind.SEARCH:
            raise UltiError(tell("study.too_slow"))
    with _about("hand"):
        hand = _cards(study.hand)
    with _about("afterwards"):
        if asked.afterwards != "bots" and decision not in _IN_AUCTION:
            raise UltiError(tell("study.auction_over", decision=decision.label))
    with _about("contract"):
        if asked.contract and decision in _IN_AUCTION:
            raise UltiError(tell("study.imposed"))
        imposed = read_choice(rules, "opening", f"bid {asked.contract}") if asked.contract else UNNARROWED
    choices = list[Narrowing]()
    for name, text in (asked.choices or {"": OWN_CHOICE}).items():
        with _about(tell("study.the_choice", name=quoted(name))):
            choices.append(read_choice(rules, decision.label, text))
    seed = derive_seed("study", study.key, asked.seed)
    return Experiment(rules, bot, seed, decision, tuple(choices), afterwards, hand, imposed)


def _cards(text: str) -> int:
    (cards,) = read_cards([text])
    if twice := [card for card in cards if cards.count(card) > 1]:
        raise UltiError(tell("study.twice", card=CARDS[twice[0]]))
    return mask_of(cards)
