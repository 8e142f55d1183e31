"""A rule set, checked and ready for the kernel."""

from functools import cached_property
from typing import Any

import msgspec

from ulti_core.errors import RulesError
from ulti_core.kernel import codes, state
from ulti_core.kernel.cards import COUNTERS
from ulti_core.kernel.codes import NONE, Part, Strain
from ulti_core.rules.contracts import parse_bid, resolve_bid
from ulti_core.rules.ladder import Contract, build_ladder
from ulti_core.rules.options import Options
from ulti_core.text.languages import tell


class RuleSet:
    """A named set of options, with its ladder of contracts. Two are equal if their names and options are."""

    def __init__(self, name: str, options: Options, description: str = "") -> None:
        _check_coherence(options)
        self.name, self.options, self.description = name, options, description
        self.ladder: tuple[Contract, ...] = build_ladder(options)
        if len(self.ladder) > state.MAX_CONTRACTS:
            raise RulesError(tell("rules.too_many", count=len(self.ladder), limit=state.MAX_CONTRACTS))
        self._positions = {contract.bid: position for position, contract in enumerate(self.ladder)}
        self._hash = hash((name, options))

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, RuleSet) and (self.name, self.options) == (other.name, other.options)
        )

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"RuleSet({self.name!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleSet, (self.name, self.options, self.description)

    def find(self, contract: str) -> int | None:
        """A contract's position on the ladder, however it is spelled; None if these rules lack it."""
        bid = resolve_bid(parse_bid(contract), self._positions)
        return None if bid is None else self._positions[bid]

    def tables(self) -> dict[str, dict[str, Any]]:
        """Every option, as the tables of a TOML file."""
        tables: dict[str, dict[str, Any]] = msgspec.json.decode(msgspec.json.encode(self.options))
        return tables

    def flat_options(self) -> dict[str, Any]:
        """Every option by its full name, such as `values.ulti`."""
        return {f"{section}.{key}": value for section, table in self.tables().items() for key, value in table.items()}

    @cached_property
    def kernel(self) -> state.Rules:
        rules = state.Rules.new()
        rules.contract_count = len(self.ladder)
        for contract, target in zip(self.ladder, rules.contracts, strict=False):
            _fill_contract(target, contract)
        strains = [_strain_of(contract) for contract in self.ladder]
        for strain in Strain:
            positions = [position for position, each in enumerate(strains) if each == strain]
            rules.by_strain[strain][: len(positions) + 1] = [*positions, NONE]
        _fill_options(rules, self.options)
        return rules


def _check_coherence(options: Options) -> None:
    contracts, auction, silent = options.contracts, options.auction, options.silent
    in_120 = options.play.card_points == 120
    silent_hundreds = silent.hundred_40 or silent.hundred_20
    conflicts = {
        "hundreds": ((contracts.hundreds or silent.hundred or silent_hundreds) and (in_120 or options.marriages.bonus)),
        "schneider": ((contracts.schneider or silent.schneider) and not in_120),
        "schwarz": (contracts.schneider and contracts.trump_durchmars),
        "silent_hundreds": silent.hundred and silent_hundreds,
        "hand_game": (auction.hand_game and (auction.style != "one_round" or contracts.ladder)),
        "bids_need_cards": auction.bids_need_cards and auction.style == "one_round",
    }
    for key, holds in conflicts.items():
        if holds:
            raise RulesError(tell(f"conflict.{key}"))


def _strain_of(contract: Contract) -> Strain:
    return Strain.NO_TRUMP if contract.bid.no_trump else Strain.HEARTS if contract.bid.piros else Strain.ANY_SUIT


def _fill_contract(target: state.Terms, contract: Contract) -> None:
    for part, value in contract.values.items():
        target.parts |= 1 << part
        target.values[part] = value
    bid = contract.bid
    target.hearts, target.no_trump, target.face_up = bid.piros and not bid.no_trump, bid.no_trump, bid.face_up
    target.total, target.factor = contract.total, 2 if bid.piros else 1
    target.rank, target.rank_without_talon = contract.rank, contract.rank_without_talon


def _fill_options(rules: state.Rules, options: Options) -> None:
    auction, play, marriages = options.auction, options.play, options.marriages
    kontra, silent, ending = options.kontra, options.silent, options.ending
    rules.hearts_are_bid = options.contracts.piros

    rules.one_round, rules.closing_passes = auction.style == "one_round", auction.closing_passes
    rules.bid_without_talon, rules.hand_game = auction.bid_without_talon, auction.hand_game
    rules.opener_may_pass = auction.opener_may_pass
    rules.ramsch, rules.all_pass_cost = auction.all_pass == "ramsch", auction.all_pass_cost
    rules.barred_discards = 0 if auction.discard_aces_and_tens else COUNTERS
    rules.bids_need_cards = auction.bids_need_cards

    rules.must_beat, rules.keep_seven = play.must_beat, play.keep_seven
    rules.forehand_leads, rules.all_hands_open = play.first_lead == "forehand", play.open_hands == "all"
    rules.full_count = play.card_points == 120
    rules.talon_points = codes.TalonPoints[play.talon_points.upper()]

    rules.marriage_needs_trick, rules.marriages_automatic = marriages.need_a_trick, marriages.automatic
    rules.marriages_without_parti, rules.marriage_bonus = marriages.without_parti, marriages.bonus

    rules.top_level = kontra.ceiling.bit_length() - 1
    rules.kontra_binds = codes.KontraBinds[kontra.binds.upper()]
    rules.said = codes.Said[kontra.said.upper()]
    rules.failed_ulti = codes.FailedUlti[kontra.failed_ulti.upper()]

    bonuses = {
        Part.ULTI: silent.ulti,
        Part.HUNDRED: silent.hundred,
        Part.HUNDRED_40: silent.hundred_40,
        Part.HUNDRED_20: silent.hundred_20,
        Part.DURCHMARS: silent.durchmars,
        Part.FOUR_ACES: silent.four_aces,
        Part.FOUR_TENS: silent.four_tens,
        Part.SCHNEIDER: silent.schneider,
        Part.SCHWARZ: silent.schwarz,
        Part.MARRIAGE: marriages.bonus,
    }
    for part, value in bonuses.items():
        rules.silent[part] = value
        rules.silent_parts |= (value > 0) << part
    rules.failed_silent_ulti = silent.failed_ulti
    rules.defender_ulti = codes.DefenderUlti[silent.defender_ulti.upper()]
    rules.silent_for_declarer_only = silent.declarer_only
    rules.silent_parti = codes.SilentParti[silent.parti.upper()]

    rules.may_concede, rules.may_give_rest = ending.concede, ending.give_rest
    rules.may_call_revoke = ending.revoke
    rules.concedes_at_face_value = ending.conceded_at == "face_value"
    rules.conceded_parti = NONE if ending.conceded_parti is None else ending.conceded_parti
    rules.stop = codes.Stop[ending.stop.upper()]
