"""What ten cards are worth under each contract."""

from typing import Annotated, NamedTuple

from ulti_core.bots.brain import HAND_NETS, HAND_ROWS, Brain, Features, begin, note, output, summed
from ulti_core.bots.club.stakes import CHANCES, chances, unit_worth
from ulti_core.bots.club.traits import EVERY_TRICK, note_bidders, note_holdings, note_talon
from ulti_core.bots.lanes import Row, load, store
from ulti_core.kernel.announcements import marriages_in
from ulti_core.kernel.cards import ACES, SEVENS, TENS, has, holding, suit_cards
from ulti_core.kernel.codes import BID_PARTS, NONE, PARTS, Part, SilentParti
from ulti_core.kernel.jit import Floats, Struct, compiled, inlined
from ulti_core.kernel.judging import bonuses_beside
from ulti_core.kernel.native import count, local, lowest
from ulti_core.kernel.payment import BIGGER_PARTIS, concession
from ulti_core.kernel.state import Contract, Rules

COMPANIES = 4  # a part alone, with others, with a durchmars, or in an open game
SILENT_OUTPUTS = BID_PARTS * COMPANIES * CHANCES  # then, for each bonus, how often it is won less lost
LOST_SEVEN = SILENT_OUTPUTS + PARTS
HAND_OUTPUTS = LOST_SEVEN + 1
_HOPELESS = 0.1


class Prospect(NamedTuple):
    """A way to declare."""

    hand: int
    trump: int
    talon: int  # 0 if unseen
    will_exchange: bool  # the declarer takes the talon after the auction
    seat: int
    rivals: tuple[int, int]


class Appraisal(Struct):
    sums: Row
    net: int
    impossible: int  # parts
    hopeless: int  # those, and the parts found to be all but impossible
    win_factor: int
    known: int  # which of `units` have been worked out
    units: Annotated[Floats, float, PARTS * COMPANIES]
    bonuses: Annotated[Floats, float, PARTS + 1]  # the silent outputs


@compiled
def hand_features(rules: Rules, prospect: Prospect, features: Features) -> None:
    hand, trump = prospect.hand, prospect.trump
    begin(features, HAND_NETS + HAND_ROWS * (trump == NONE), HAND_OUTPUTS)
    note_holdings(features, hand, trump)
    note_talon(features, hand, trump, prospect.talon)
    note_bidders(features, prospect.rivals, trump)
    trumps = 0 if trump == NONE else suit_cards(trump)
    voids = (holding(hand, 0) == 0) + (holding(hand, 1) == 0) + (holding(hand, 2) == 0) + (holding(hand, 3) == 0)
    note(features, count(hand & trumps) + 9 * count(hand & ACES & ~trumps) + 45 * min(voids, 2), 135)
    talon_state = 0 if prospect.talon else 1 + prospect.will_exchange
    note(
        features,
        talon_state + 3 * (prospect.seat if rules.forehand_leads else 0) + 9 * rules.talon_points,
        27,
    )
    note(features, rules.must_beat + 2 * rules.marriage_needs_trick + 4 * rules.kontra_binds, 12)


@inlined
def company(terms: Contract, part: int) -> int:
    others = terms.parts & ~(1 << part | 1 << Part.PARTI)
    return 3 if terms.face_up else 2 if others & EVERY_TRICK else int(others != 0)


@inlined
def part_row(terms: Contract, part: int) -> int:
    return (part * COMPANIES + company(terms, part)) * CHANCES


@inlined
def impossible_parts(hand: int, trump: int, talon: int) -> int:
    trumps = 0 if trump == NONE else suit_cards(trump)
    forties, twenties = marriages_in(hand, trumps)
    return (
        (hand & trumps & SEVENS == 0) << Part.ULTI
        | (forties == 0) << Part.HUNDRED_40
        | (twenties == 0) << Part.HUNDRED_20
        | (talon & ACES != 0) << Part.FOUR_ACES
        | (talon & TENS != 0) << Part.FOUR_TENS
    )


@compiled
def appraise(rules: Rules, brain: Brain, prospect: Prospect, appraisal: Appraisal) -> None:
    features = local(Features)
    hand_features(rules, prospect, features)
    store(appraisal.sums, summed(brain, features))
    appraisal.net, appraisal.known = features.outputs, 0
    appraisal.impossible = (
        0 if prospect.will_exchange else impossible_parts(prospect.hand, prospect.trump, prospect.talon)
    )
    appraisal.hopeless = appraisal.impossible
    outputs = 0 if prospect.trump == NONE else rules.silent_parts | 1 << PARTS
    while outputs:
        bonus = lowest(outputs)
        outputs &= outputs - 1
        appraisal.bonuses[bonus] = output(brain, load(appraisal.sums), appraisal.net + SILENT_OUTPUTS + bonus)
    appraisal.win_factor = 2 if rules.hand_game and not prospect.talon and not prospect.will_exchange else 1


@inlined
def _unit(rules: Rules, brain: Brain, appraisal: Appraisal, terms: Contract, part: int) -> float:
    slot = part * COMPANIES + company(terms, part)
    if not has(appraisal.known, slot):
        made, raised_if_made, raised_if_lost = chances(brain, load(appraisal.sums), appraisal.net + slot * CHANCES)
        likely = 0.0 if has(appraisal.impossible, part) else made, raised_if_made, raised_if_lost
        appraisal.units[slot] = unit_worth(rules, part, 0, likely, appraisal.win_factor)
        appraisal.known |= 1 << slot
        appraisal.hopeless |= (made < _HOPELESS and part != Part.PARTI) << part
    return appraisal.units[slot]


@inlined
def _bonus(rules: Rules, appraisal: Appraisal, terms: Contract, part: int) -> float:
    value = rules.silent[part] * terms.factor * appraisal.win_factor
    if has(BIGGER_PARTIS, part) and rules.silent_parti != SilentParti.KEEP:
        value -= terms.values[Part.PARTI]
    lost_seven = rules.failed_silent_ulti * terms.factor * appraisal.bonuses[PARTS] * (part == Part.ULTI)
    return value * appraisal.bonuses[part] + lost_seven


@compiled
def worth_of_play(rules: Rules, brain: Brain, appraisal: Appraisal, contract: int) -> float:
    """The expected payment from each defender."""
    terms = rules.contracts[contract]
    worth, parts = 0.0, terms.parts
    while parts:
        worth += terms.values[lowest(parts)] * _unit(rules, brain, appraisal, terms, lowest(parts))
        parts &= parts - 1
    bonuses = bonuses_beside(rules, terms)
    while bonuses:
        worth += _bonus(rules, appraisal, terms, lowest(bonuses))
        bonuses &= bonuses - 1
    return worth


@inlined
def worth_of_conceding(rules: Rules, contract: int) -> float:
    terms = rules.contracts[contract]
    worth, parts = 0.0, terms.parts
    while parts:
        worth -= concession(rules, terms, lowest(parts), 1)[0]
        parts &= parts - 1
    return worth
