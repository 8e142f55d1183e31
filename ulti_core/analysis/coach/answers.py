"""Advice as plain data, and the code that builds it from the trials."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from ulti_core.analysis.coach.choices import Choice
from ulti_core.analysis.coach.odds import Break, Outcomes, breaks, part_chances, silent_chances, when_standing
from ulti_core.analysis.coach.reasons import Contrast, sure_kontras
from ulti_core.analysis.coach.replaying import Example
from ulti_core.analysis.coach.weighing import Sample
from ulti_core.bots.club.offers import may_pass
from ulti_core.bots.options.bench import Bench
from ulti_core.bots.options.menu import PASS, TAKE_TALON
from ulti_core.bots.seating import BOTS
from ulti_core.game.actions import Action, from_number
from ulti_core.game.cards import SUITS
from ulti_core.game.position import Position
from ulti_core.kernel.codes import NONE, Part, Phase
from ulti_core.kernel.jit import Array
from ulti_core.rules.contracts import PART_NAMES
from ulti_core.text.languages import tell

ASSUMED_BOTS = BOTS["club"].label
SELDOM = 0.5  # for a bid that is played less often than this, say what the seat goes on to declare
_TRIFLE, _FAR_BEHIND = 0.1, 8.0  # points
_TRIFLE_IN_AUCTION = 0.5  # the smallest gap that separates ranks; larger here, as more depends on the bots' answers
_LEAST_SHOWN, _HOPELESS = 3, 0.1
_CALLS = {PASS: "pass", TAKE_TALON: "take the talon"}


@dataclass(frozen=True)
class Advice:
    """One option and its measured results. All points are those of the advised seat."""

    action: str  # with `value`, as in `Action`; for a discard and its bid, those of the bid
    value: str
    actions: tuple[str, ...]  # every action that the seat takes now, in order
    contract: str  # the one that it bids, or else the standing one; or "pass", or "take the talon"
    trump: str | None
    discard: str | None
    ev: float  # the mean points, whoever declares, against the bots or careful doublers, whichever is worse
    ev_low: float
    ev_high: float
    samples: int
    declares: float  # how often this very bid is played; for any other option, how often the seat declares
    declared_samples: int
    success_rate: float | None  # how often every part is then made
    parts: dict[str, float] | None  # for a bid: how often each part is made, if it stands
    if_it_stands: float | None  # and its points then, with no kontra
    breaks: tuple[Break, ...]
    ruled_out: tuple[str, ...]  # the parts that the seat's own cards cannot make
    rank: int = 1  # options that cannot be told apart share one
    way_out: bool = False  # the seat has to bid, and expects to lose by every bid
    then: str | None = None  # what the seat most often goes on to declare,
    then_trump: str | None = None
    then_rate: float = 0.0  # in this share of all deals;
    goes_on: float = 0.0  # and the share in which it goes on to declare anything
    is_own: bool = False  # the option that was asked about, or in a review the one taken
    silent: dict[str, float] = field(default_factory=dict)  # for a bid that stands: the likely silent bonuses
    blocks: bool = False  # a bid with a hopeless part, added to keep the others out
    why: tuple[str, ...] = ()  # reasons: the best is compared with the own or next option, others with the best
    example: Example | None = None  # for the best option only: a deal that shows why
    bots: str = ASSUMED_BOTS

    @property
    def is_feint(self) -> bool:
        """Whether this is a bid after which the seat more often declares something else."""
        return self.action.startswith("bid") and self.goes_on > self.declares

    @property
    def first_action(self) -> Action:
        return Action(*self.actions[0].split(" ", 1))


def describe(
    bench: Bench,
    sample: Sample,
    own: Choice | None,
    rival: Choice | None = None,
    playable: Collection[Choice] = (),
    blocking: Collection[Choice] = (),
) -> list[Advice]:
    """An `Advice` for each choice worth showing, by rank, blocking bids last. `own` and `rival` are always shown."""
    position, order = bench.position, sorted(sample.best_first(), key=blocking.__contains__)
    rules, board, _ = position
    is_auction = bool(board.phase < Phase.TRUMP)
    standing = when_standing(bench, [each for each in order if each.contract != NONE], len(sample.worlds))
    found = {each: _advice(position, sample, each, standing.get(each)) for each in order}
    shown = order
    if is_auction:
        found = {each: _with_sequel(position, found[each], each, sample.trials_of(each)) for each in order}
        shown = _worth_showing(found, [own, rival, *blocking], playable)
    must_bid = is_auction and not rules.kernel.one_round and not may_pass(rules.kernel, board)
    all_lose = all((each.if_it_stands or 0) < 0 for each in found.values())
    sound = [each for each in shown if each not in blocking]
    ranks = dict(zip(sound, _ranks(sample, sound, _TRIFLE_IN_AUCTION if is_auction else _TRIFLE), strict=True))
    ranks |= dict.fromkeys(blocking, len(sound) + 1)
    plainest = min(shown, key=lambda each: (ranks[each], _artifice(position, each, found[each])))
    shown.sort(key=lambda each: each != plainest)
    if sure_kontras(position, plainest):  # no option can beat a sure kontra, so cap the others' ev against noise
        found = {each: replace(advice, ev=min(advice.ev, found[plainest].ev)) for each, advice in found.items()}
    why, example = _reasons(bench, sample, shown, ranks, rival or plainest, own)
    return [
        replace(
            found[each],
            rank=ranks[each],
            way_out=bool(must_bid and (all_lose or (each.ruled_out and each != own))),
            is_own=each == own,
            blocks=each in blocking,
            why=(tell("why.blocks"),) if each in blocking else why.get(each, ()),
            example=example if each == (rival or plainest) else None,
        )
        for each in shown
    ]


def _reasons(
    bench: Bench, sample: Sample, shown: list[Choice], ranks: dict[Choice, int], best: Choice, own: Choice | None
) -> tuple[dict[Choice, tuple[str, ...]], Example | None]:
    others = [each for each in shown if each != best]
    if not others:
        return {}, None
    contrasts = {each: Contrast(bench, sample, best, each) for each in others}
    behind = (each for each in others if contrasts[each].gains.any())  # skip cards that are just as good
    next_best = own if own in contrasts else next(behind, others[0])

    def is_close(choice: Choice) -> bool:
        gap, margin = sample.points(best, over=choice)
        return gap <= margin or (ranks[choice] <= ranks[best] and choice != own)

    why: dict[Choice, tuple[str, ...]] = {each: contrasts[each].sentences(is_close(each), False) for each in others}
    why[best] = contrasts[next_best].sentences(is_close(next_best))
    return why, None if is_close(next_best) else contrasts[next_best].example()


def _artifice(position: Position, choice: Choice, advice: Advice) -> tuple[int, ...]:
    """A sort key for options of equal rank: plain bids come first, and so do kontras that cannot lose.

    What a bluff, a feint or an odd discard gains is fitted to the bots, and a partner may not double for you.
    """
    if position.board.phase >= Phase.TRUMP:
        return (-len(sure_kontras(position, choice)),)
    trump = advice.then_trump if advice.is_feint else advice.trump
    return bool(choice.ruled_out), advice.is_feint, choice.odd_discards(SUITS.index(trump) if trump else NONE)


def _worth_showing(
    found: dict[Choice, Advice], kept: list[Choice | None], playable: Collection[Choice]
) -> list[Choice]:
    """Filter the auction's options: drop the clutter, and show only one feint for each intended contract."""
    best, feints, shown = next(iter(found.values())), set[str | None](), list[Choice]()
    for place, (choice, advice) in enumerate(found.items()):
        is_repeated = advice.is_feint and advice.then in feints
        is_played = choice in playable and (advice.if_it_stands or 0) > 0 and not _has_hopeless_part(advice)
        is_played &= choice.option.stays or not is_repeated
        if choice in kept or is_played or not (is_repeated or _is_clutter(advice, best, place)):
            shown.append(choice)
            feints |= {advice.then} if advice.is_feint else set()
    return shown


def _is_clutter(advice: Advice, best: Advice, place: int) -> bool:
    """Whether a bid is far behind the best option, or has a hopeless part where the best has none."""
    if not advice.action.startswith("bid"):
        return False
    is_far_behind = place >= _LEAST_SHOWN and advice.ev < best.ev - max(_FAR_BEHIND, abs(best.ev) / 2)
    return is_far_behind or _has_hopeless_part(advice) > _has_hopeless_part(best)


def _has_hopeless_part(advice: Advice) -> bool:
    return any(chance < _HOPELESS for part, chance in (advice.parts or {}).items() if part != "parti")


def _ranks(sample: Sample, best_first: list[Choice], trifle: float) -> Iterator[int]:
    """Yield each choice's rank. A choice shares the rank of its group's leader unless it is clearly behind it."""
    leader, rank = best_first[0], 1
    for place, choice in enumerate(best_first, 1):
        behind = sample.points(leader, over=choice)
        if behind.mean > max(behind.margin, trifle):
            leader, rank = choice, place
        yield rank


def _advice(position: Position, sample: Sample, choice: Choice, standing: Outcomes | None) -> Advice:
    rules, board, _ = position
    (ev, margin), trials = sample.points(choice), sample.trials_of(choice)
    heading, actions = from_number(rules, choice.heading), [from_number(rules, each) for each in choice.option.actions]
    contract = board.contract if choice.contract == NONE else choice.contract
    declared = trials[trials["stood" if choice.is_bid else "declared"]]
    played = standing.trials if standing else declared
    return Advice(
        action=heading.kind,
        value=heading.value,
        actions=tuple(map(str, actions)),
        contract=_CALLS.get(choice.heading) or ("ramsch" if contract == NONE else rules.ladder[contract].name),
        trump=_suit(board.trump if choice.option.trump == NONE else choice.option.trump),
        discard=next((each.value for each in actions if each.kind == "discard"), None),
        ev=ev,
        ev_low=ev - margin,
        ev_high=ev + margin,
        samples=len(trials),
        declares=len(declared) / len(trials),
        declared_samples=len(played),
        success_rate=float(played["made"].mean()) if standing or (len(played) and choice.heading != PASS) else None,
        parts=part_chances(position, played) if standing else None,
        if_it_stands=float(played["undoubled_score"].mean()) if standing else None,
        breaks=breaks(position, standing) if standing else (),
        silent=silent_chances(played) if standing else {},
        ruled_out=tuple(PART_NAMES[part] for part in Part if choice.ruled_out >> part & 1),
    )


def _with_sequel(position: Position, advice: Advice, choice: Choice, trials: Array) -> Advice:
    is_bid = choice.heading not in _CALLS
    declared = trials[trials["declared"] & ~(trials["stood"] & is_bid)]
    if not len(declared) or (is_bid and advice.declares >= SELDOM):
        return advice
    ((contract, times),) = Counter(declared["contract"].tolist()).most_common(1)
    ((trump, _),) = Counter(declared["trump"][declared["contract"] == contract].tolist()).most_common(1)
    return replace(
        advice,
        then=position.rules.ladder[contract].name,
        then_trump=_suit(trump),
        then_rate=times / len(trials),
        goes_on=len(declared) / len(trials),
    )


def _suit(trump: int) -> str | None:
    return None if trump == NONE else SUITS[trump]
