"""Every option of a rule set, with its meaning. The presets give the values."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field, inspect

from ulti_core.text.tables import bare_type

Value = Annotated[int, Meta(ge=1, le=1000)]
Bonus = Annotated[int, Meta(ge=0, le=1000)]


def _means(description: str) -> Meta:
    return Meta(description=description)


class Values(Struct, frozen=True, kw_only=True):
    """What each part is worth against each defender."""

    parti: Annotated[Value, _means("More points than the defenders")]
    hundred_40: Annotated[Value, _means("The 40 and 60 card points")] = field(name="40-100")
    hundred_20: Annotated[Value, _means("A 20 and 80 card points")] = field(name="20-100")
    ulti: Annotated[Value, _means("The last trick with the trump 7")]
    negyasz: Annotated[Value, _means("All four aces")]
    negytizes: Annotated[Value, _means("All four tens")]
    durchmars: Annotated[Value, _means("Every trick, with trumps")]
    betli: Annotated[Value, _means("No trick")]
    schneider: Annotated[Value, _means("The defenders take 30 of the 120 points or fewer")]
    schwarz: Annotated[Value, _means("Every trick, beside a parti")]
    dupla_ulti: Annotated[Value, _means("The last two tricks, both with trumps")] = field(name="dupla-ulti")
    teritett_durchmars: Annotated[Value | None, _means("If not set, twice `durchmars`")] = None
    rebetli: Annotated[Value | None, _means("If not set, twice `betli`")] = None
    teritett_betli: Annotated[Value | None, _means("If not set, four times `betli`")] = None
    szintelen_durchmars: Annotated[Value | None, _means("If not set, the same as `durchmars`")] = None
    redurchmars: Annotated[Value | None, _means("If not set, twice `szintelen_durchmars`")] = None
    teritett_szintelen_durchmars: Annotated[Value | None, _means("If not set, four times `szintelen_durchmars`")] = None


class Contracts(Struct, frozen=True):
    """Which contracts can be bid."""

    piros: Annotated[bool, _means("Hearts are bid as `piros` and pay double")]
    hundreds: Annotated[bool, _means("40-100 and 20-100")]
    four_aces: Annotated[bool, _means("Negyasz")]
    four_tens: Annotated[bool, _means("Negytizes")]
    trump_durchmars: Annotated[bool, _means("Durchmars with trumps")]
    aces_with_durchmars: Annotated[bool, _means("Negyasz may join a durchmars with trumps")]
    attached_parti: Annotated[bool, _means("A trump contract without a 100 or a durchmars includes a parti")]
    no_trump: Annotated[bool, _means("Betli and no-trump durchmars")]
    open_betli: Annotated[bool, _means("Teritett betli")]
    open_durchmars: Annotated[bool, _means("Teritett durchmars, of each kind that exists")]
    schneider: Annotated[bool, _means("Schneider, schwarz and dupla-ulti, in the game of 120")]
    fewer_parts_overcall: Annotated[bool, _means("A contract with fewer parts overcalls an equal one")]
    ladder: Annotated[
        tuple[str | tuple[str, ...], ...],
        _means("If not empty, the only contracts, lowest first; a list in it shares a rung"),
    ]


class AuctionOptions(Struct, frozen=True):
    """How the declarer is found."""

    style: Annotated[
        Literal["robbing", "one_round"],
        _means("Each bidder robs the talon, or each seat speaks once and only the declarer takes it"),
    ]
    closing_passes: Annotated[
        Literal[2, 3], _means("Passes that end a robbing auction; with 3 the last bidder may raise")
    ]
    bid_without_talon: Annotated[bool, _means("A bid may leave the talon, except the opening bid")]
    hand_game: Annotated[bool, _means("In one round, such a bid ranks double and what it wins pays double")]
    opener_may_pass: Annotated[bool, _means("The forehand of a robbing auction may discard and pass")]
    all_pass: Annotated[Literal["forehand_pays", "ramsch"], _means("What happens when nobody bids")]
    all_pass_cost: Annotated[Bonus, _means("What the forehand then pays each of the others")]
    discard_aces_and_tens: Annotated[bool, _means("Aces and tens may be put in the talon")]
    bids_need_cards: Annotated[
        bool, _means("Nobody may bid a part that their own cards rule out, such as an ulti without the trump 7")
    ]


class PlayOptions(Struct, frozen=True):
    """The tricks and their points."""

    must_beat: Annotated[bool, _means("A player must beat the best card of the trick if able")]
    keep_seven: Annotated[bool, _means("The declarer of an ulti must keep the trump 7")]
    first_lead: Annotated[Literal["declarer", "forehand"], _means("Who leads to the first trick")]
    open_hands: Annotated[Literal["all", "declarer"], _means("Whose cards lie face up in an open game")]
    card_points: Annotated[
        Literal[90, 120], _means("Aces, tens and the last trick 10 each; or A 11, 10 10, K 4, O 3, U 2")
    ]
    talon_points: Annotated[Literal["defenders", "declarer", "nobody"], _means("Who gets the card points in the talon")]


class Marriages(Struct, frozen=True):
    """King and Over of one suit."""

    need_a_trick: Annotated[bool, _means("A marriage counts only if its side wins a trick")]
    automatic: Annotated[bool, _means("Marriages cannot be withheld")]
    without_parti: Annotated[
        bool, _means("They count in every trump game; the declarer of a 100 still has only that one")
    ]
    bonus: Annotated[Bonus, _means("If not 0, only the declarer's count, each paying this in place of points")]


class KontraOptions(Struct, frozen=True):
    """Doubling."""

    ceiling: Annotated[
        Literal[1, 2, 4, 8, 16, 32, 64], _means("The highest multiplier: 1 is no kontra, 2 no rekontra, 8 szubkontra")
    ]
    binds: Annotated[Literal["both_with_trumps", "both", "caller"], _means("Which defenders a defender's kontra binds")]
    said: Annotated[
        Literal["with_first_card", "after_first_card", "before_first_lead"],
        _means("When kontra and marriages are said"),
    ]
    failed_ulti: Annotated[
        Literal["plus_one", "double", "single"],
        _means("A failed ulti costs its value × (multiplier + 1), × 2 × multiplier, or × multiplier"),
    ]


class Silent(Struct, frozen=True):
    """Bonuses for what was not bid, in trump games. A value of 0 turns one off."""

    ulti: Annotated[Bonus, _means("The trump 7 wins the last trick")]
    failed_ulti: Annotated[Bonus, _means("The cost when the trump 7 loses the last trick")]
    defender_ulti: Annotated[
        Literal["shared", "personal", "alone"],
        _means("Both defenders settle it with the declarer; only its player does; or its player, with both others"),
    ]
    hundred: Annotated[Bonus, _means("The parti won with 100 or more, all marriages counted")]
    hundred_40: Annotated[Bonus, _means("In place of `hundred`: the 40 and 60 card points")] = field(name="40-100")
    hundred_20: Annotated[Bonus, _means("In place of `hundred`: a 20 and 80 card points")] = field(name="20-100")
    durchmars: Annotated[Bonus, _means("One side wins every trick")]
    four_aces: Annotated[Bonus, _means("One side takes all four aces")]
    four_tens: Annotated[Bonus, _means("One side takes all four tens")]
    schneider: Annotated[Bonus, _means("One side leaves the other 30 of the 120 points or fewer")]
    schwarz: Annotated[Bonus, _means("One side wins every trick; the parti is paid beside it")]
    declarer_only: Annotated[bool, _means("The defenders earn no bonus")]
    parti: Annotated[
        Literal["replace_undoubled", "replace", "keep"],
        _means("A silent 100 or durchmars replaces an undoubled parti; any parti, at its stakes; or none"),
    ]


class EndingOptions(Struct, frozen=True):
    """Ending a deal early."""

    concede: Annotated[bool, _means("The declarer may give up before the first lead")]
    conceded_at: Annotated[
        Literal["kontra_price", "face_value"], _means("A concession loses every part doubled, or undoubled")
    ]
    stop: Annotated[
        Literal["when_decided", "when_no_trump_is_lost", "never"],
        _means("Play may stop once decided; must stop when a no-trump game is lost; or always goes on"),
    ]
    give_rest: Annotated[bool, _means("After the first trick, the rest may be given to one side")]
    revoke: Annotated[bool, _means("A called revoke ends the deal")]
    conceded_parti: Annotated[
        Bonus | None, _means("What a thrown-in parti costs; if not set, as `conceded_at` says")
    ] = None


class Options(Struct, frozen=True):
    values: Values
    contracts: Contracts
    auction: AuctionOptions
    play: PlayOptions
    marriages: Marriages
    kontra: KontraOptions
    silent: Silent
    ending: EndingOptions


def all_options() -> Iterator[tuple[str, str, str, tuple[Any, ...] | None]]:
    """Each option's section, name and meaning, and its values: none for a number, and None for a list."""
    for section in inspect.type_info(Options).fields:  # type: ignore[attr-defined]
        for option in section.type.fields:
            kind = bare_type(option.type)
            values = {inspect.BoolType: (True, False), inspect.IntType: ()}.get(
                type(kind), getattr(kind, "values", None)
            )
            yield section.name, option.encode_name, option.type.extra_json_schema["description"], values
