"""The stock of drills, and each learner's rating and review schedule."""

import hashlib
import secrets
from collections import ChainMap, Counter
from collections.abc import Collection, Iterable
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

import msgspec
from fsrs import Card, Rating, Scheduler

from pipelines.lake.folder import DataFolder
from pipelines.lake.manifests import StoredRules
from pipelines.lake.rule_sets import from_stored, to_stored
from pipelines.ledger.file import Ledger, reading, writing
from pipelines.ledger.tables import Documents
from pipelines.simulation.workers import Workers
from ulti_core.analysis.coach.puzzles import THEMES, Puzzle, find_puzzles
from ulti_core.rules import RuleSet

FIRST_RATING = 1500.0
OWN = "own"  # the theme of people's own mistakes, which only they are shown
_SOLVED_FROM = timedelta(days=30)  # a drill counts as learnt once its next review would be this far off
_FIRST_STEP, _LEAST_STEP = 120, 24  # the largest and the smallest Elo K factor
_DEALS_A_ROUND, _MOST_DEALS_A_DRILL = 24, 12


class Drill(msgspec.Struct):
    id: str
    theme: str
    stored_rules: StoredRules
    puzzle: Puzzle
    rating: float = FIRST_RATING
    tries: int = 0  # how many different people have tried it

    @classmethod
    def of(cls, theme: str, rules: RuleSet, puzzle: Puzzle) -> "Drill":
        fields = theme, to_stored(rules), puzzle
        return cls(hashlib.sha256(msgspec.json.encode(fields)).hexdigest()[:16], *fields)

    @property
    def rules(self) -> RuleSet:
        return from_stored(self.stored_rules)


class Learner(msgspec.Struct):
    id: str  # the name, in lower case
    rating: float = FIRST_RATING
    met: set[str] = set()  # the drills that have been answered
    cards: dict[str, dict[str, Any]] = {}  # the FSRS card of each drill that will be asked again
    answers: int = 0

    @property
    def coming_back(self) -> dict[str, datetime]:
        """When each drill to be repeated is due, the soonest first."""
        due = {drill: datetime.fromisoformat(card["due"]) for drill, card in self.cards.items()}
        return dict(sorted(due.items(), key=lambda each: each[1]))


def _drills(ledger: Ledger) -> Documents[Drill]:
    return Documents(ledger.connection, "drills", Drill)


def _learners(ledger: Ledger) -> Documents[Learner]:
    return Documents(ledger.connection, "learners", Learner)


def _people(ledger: Ledger) -> dict[str, str]:
    return {name.casefold(): person for each in ledger.names.where() for name, person in each.players.items()}


def person_behind(folder: DataFolder, name: str) -> str:
    """The name under which the views show someone, which differs if it has been joined to another."""
    with reading(folder) as ledger:
        return _people(ledger).get(name.casefold(), name)


def _spellings(ledger: Ledger, name: str) -> list[Learner]:
    """What is stored under each name of one person, the most used first. It stays apart, since names can be parted."""
    people, key = _people(ledger), name.casefold()
    keys = sorted(each for each, person in people.items() if person == people.get(key)) or [key]
    return sorted(filter(None, map(_learners(ledger).get, keys)), key=lambda each: -each.answers) or [Learner(key)]


def _learner(ledger: Ledger, name: str) -> Learner:
    parts = _spellings(ledger, name)
    met, cards = set[str]().union(*(each.met for each in parts)), dict(ChainMap(*(each.cards for each in parts)))
    return Learner(parts[0].id, parts[0].rating, met, cards, sum(each.answers for each in parts))


def learner(folder: DataFolder, name: str) -> Learner:
    with reading(folder) as ledger:
        return _learner(ledger, name)


def find(folder: DataFolder, drill: str) -> Drill | None:
    with reading(folder) as ledger:
        return _drills(ledger).get(drill)


def keep(folder: DataFolder, drills: Iterable[Drill]) -> None:
    with writing(folder) as ledger:
        for drill in (each for each in drills if not _drills(ledger).get(each.id)):
            _drills(ledger).put(drill)


def next_drill(folder: DataFolder, name: str, themes: Collection[str], fresh: Iterable[Drill] = ()) -> Drill | None:
    """Pick the next drill: one that is due, else the first new one of `fresh`, else a new one near the rating.

    If nothing new is left, a drill that is not yet due is asked early.
    """
    with reading(folder) as ledger:
        own, stock = _learner(ledger, name), _drills(ledger)
        back = [(due, each) for drill, due in own.coming_back.items() if (each := stock.get(drill))]
        new = [each for theme in set(themes) - {OWN} for each in stock.where("theme = ?", theme)]
    back = [(due, each) for due, each in back if each.theme in themes]
    if back and back[0][0] <= datetime.now(UTC):
        return back[0][1]
    new.sort(key=lambda each: (abs(each.rating - own.rating) // _FIRST_STEP, each.id))
    unmet = (each for drills in (fresh, new) for each in drills if each.id not in own.met)
    return next(unmet, back[0][1] if back else None)


def answer(folder: DataFolder, name: str, drill: Drill, is_right: bool, answers_before: int) -> bool:
    """Record an answer, and schedule the drill's review. Only a first try moves the ratings.

    Returns False and records nothing if `answers_before` is out of date, as from a stale screen.
    """
    with writing(folder) as ledger:
        own, drill = _learner(ledger, name), _drills(ledger).get(drill.id) or drill
        if own.answers != answers_before:
            return False
        if drill.id not in own.met and drill.theme != OWN:
            surprise = is_right - 1 / (1 + 10 ** ((drill.rating - own.rating) / 400))
            own.rating += surprise * _step(len(own.met))
            drill.rating, drill.tries = drill.rating - surprise * _step(drill.tries), drill.tries + 1
        if drill.id in own.cards or drill.theme == OWN or not is_right:
            _schedule(own, drill.id, is_right)
        _drills(ledger).put(drill)
        for part in _spellings(ledger, name):
            part.cards.pop(drill.id, None)
            if part.id == own.id:
                part.rating, part.met, part.answers = own.rating, part.met | {drill.id}, part.answers + 1
                part.cards |= {drill.id: own.cards[drill.id]} if drill.id in own.cards else {}
            _learners(ledger).put(part)
    return True


def _step(tries: int) -> float:
    """Elo's K, which is large while little is known."""
    return max(_FIRST_STEP / (1 + tries / 8), _LEAST_STEP)


def _schedule(own: Learner, drill: str, is_right: bool) -> None:
    stored: Any = own.cards.pop(drill, None)
    card, log = Scheduler().review_card(
        Card.from_dict(stored) if stored else Card(), Rating.Good if is_right else Rating.Again
    )
    if card.due - log.review_datetime < _SOLVED_FROM:
        own.cards[drill] = dict(card.to_dict())


def answers_given(folder: DataFolder) -> int:
    with reading(folder) as ledger:
        return sum(each.answers for each in _learners(ledger).where())


def unmet_by_theme(folder: DataFolder) -> Counter[str]:
    """For each theme, how many drills are still new to the learner who has done the most of it."""
    with reading(folder) as ledger:
        themes = dict(_drills(ledger).select("id, theme"))
        met = [Counter(themes.get(drill) for drill in each.met) for each in _learners(ledger).where()]
    stock = Counter(themes.values())
    return Counter({theme: stock[theme] - max((each[theme] for each in met), default=0) for theme in THEMES})


def restock(folder: DataFolder, rules: RuleSet, each_theme: int, workers: Workers) -> int:
    """Add drills until each theme has `each_theme` new ones, or the budget of deals is spent. Returns how many."""
    seed, found, stock = secrets.randbits(62), 0, unmet_by_theme(folder)
    for start in range(0, each_theme * _MOST_DEALS_A_DRILL, _DEALS_A_ROUND):
        if not (themes := frozenset(theme for theme in THEMES if stock[theme] < each_theme)):
            break
        search = partial(find_puzzles, rules, seed, themes=themes)
        searched = workers.run(search, range(start, start + _DEALS_A_ROUND))
        drills = [Drill.of(theme, rules, puzzle) for _, puzzles in searched for theme, puzzle in puzzles]
        keep(folder, drills)
        stock.update(each.theme for each in drills)
        found += len(drills)
    return found
