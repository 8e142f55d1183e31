"""The contracts of a rule set, generated from its parts and ranked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product

import msgspec

from ulti_core.errors import RulesError, Unreadable, nearest, quoted
from ulti_core.kernel.codes import Part
from ulti_core.rules.contracts import PART_NAMES, Bid, parse_bid, resolve_bid
from ulti_core.rules.options import Options
from ulti_core.text.languages import tell


@dataclass(frozen=True)
class Contract:
    """A rung of the ladder."""

    bid: Bid
    values: dict[Part, int]  # per defender, hearts included
    rank: int = 0
    rank_without_talon: int = 0

    @property
    def name(self) -> str:
        return self.bid.name

    @property
    def total(self) -> int:
        return sum(self.values.values())


def build_ladder(options: Options) -> tuple[Contract, ...]:
    """The contracts that can be bid, lowest first."""
    if options.contracts.ladder:
        return _explicit_ladder(options)
    contracts = [_priced(bid, options) for bid in _possible_bids(options.contracts.__getattribute__)]

    def strength(contract: Contract, factor: int) -> tuple[int, bool, int]:
        has_attached_parti = Part.PARTI in contract.values and len(contract.values) > 1
        fewer_parts = -len(contract.values) if options.contracts.fewer_parts_overcall else 0
        # An attached parti ranks lower, except in the schneider game, where every contract has one.
        return contract.total * factor, not (has_attached_parti or options.contracts.schneider), fewer_parts

    blind = 2 if options.auction.hand_game else 1
    ranks = sorted({strength(contract, factor) for contract in contracts for factor in (1, blind)})
    ranked = (
        replace(each, rank=ranks.index(strength(each, 1)), rank_without_talon=ranks.index(strength(each, blind)))
        for each in contracts
    )
    return tuple(sorted(ranked, key=lambda contract: (contract.rank, contract.name)))


def _possible_bids(exists: Callable[[str], bool]) -> Iterator[Bid]:
    def optional(*parts: Part, when: bool = True) -> list[set[Part]]:
        return [set(), *({part} for part in parts if when)]

    crowns = [(parts, False) for parts in optional(Part.FOUR_ACES, when=exists("four_aces"))]
    crowns += [({Part.FOUR_TENS}, False)] * exists("four_tens")
    for aces in optional(Part.FOUR_ACES, when=exists("four_aces") and exists("aces_with_durchmars")):
        crowns += [({Part.DURCHMARS, *aces}, False)] * exists("trump_durchmars")
        crowns += [({Part.DURCHMARS, *aces}, True)] if exists("trump_durchmars") and exists("open_durchmars") else []
    groups = [optional(Part.HUNDRED_40, Part.HUNDRED_20, when=exists("hundreds")), optional(Part.ULTI)]
    groups += [optional(part, when=exists("schneider")) for part in (Part.SCHNEIDER, Part.SCHWARZ, Part.DOUBLE_ULTI)]
    for piros, (crown, face_up) in product([False, True][: 1 + exists("piros")], crowns):
        yield from (Bid(frozenset(crown.union(*chosen)), piros, face_up) for chosen in product(*groups))
    if exists("no_trump"):
        for part, may_open in (Part.BETLI, "open_betli"), (Part.DURCHMARS, "open_durchmars"):
            plain = Bid(frozenset({part}), no_trump=True)
            yield from (plain, replace(plain, piros=True))
            if exists(may_open):
                yield replace(plain, face_up=True)


def _explicit_ladder(options: Options) -> tuple[Contract, ...]:
    ladder: dict[Bid, Contract] = {}
    in_120 = options.play.card_points == 120
    known = set(_possible_bids(lambda option: option != ("hundreds" if in_120 else "schneider")))
    for rank, rung in enumerate(options.contracts.ladder):
        for name in (rung,) if isinstance(rung, str) else rung:
            try:
                bid = resolve_bid(parse_bid(name), known)
            except Unreadable:
                bid = None
            if bid is None:
                suggestion = nearest(name, (each.name for each in known))
                raise RulesError(tell("rules.no_such_rung", name=quoted(name), meant=suggestion))
            if bid in ladder:
                raise RulesError(tell("rules.rung_twice", name=bid.name))
            if bid.piros and not bid.no_trump and not options.contracts.piros:
                raise RulesError(tell("rules.rung_needs_piros", name=bid.name))
            ladder[bid] = replace(_priced(bid, options), rank=rank, rank_without_talon=rank)
    if not ladder:
        raise RulesError(tell("rules.no_rungs"))
    return tuple(ladder.values())


def _priced(bid: Bid, options: Options) -> Contract:
    values = options.values
    if bid.no_trump:
        (part,) = bid.parts
        if part == Part.BETLI:
            plain, doubled, face_up = values.betli, values.rebetli, values.teritett_betli
        else:
            plain = values.szintelen_durchmars or values.durchmars
            doubled, face_up = values.redurchmars, values.teritett_szintelen_durchmars
        value = (face_up or 4 * plain) if bid.face_up else (doubled or 2 * plain) if bid.piros else plain
        return Contract(bid, {part: value})
    tariff = msgspec.to_builtins(values)  # each part's option has the part's name
    if bid.face_up:
        tariff["durchmars"] = values.teritett_durchmars or 2 * values.durchmars
    parts = bid.paid_parts(options.contracts.attached_parti)
    return Contract(bid, {part: tariff[PART_NAMES[part]] * (2 if bid.piros else 1) for part in parts})
