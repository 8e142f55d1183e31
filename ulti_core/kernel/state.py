"""The records that the kernel works on: a rule set, and a deal in progress."""

from collections.abc import Sequence
from typing import Annotated

from ulti_core.kernel.codes import PARTS, Strain
from ulti_core.kernel.jit import Ints, Struct

MAX_CONTRACTS = 78  # a log writes a contract as one ASCII character
MAX_CALLS = 3 * MAX_CONTRACTS + 4  # every bid, with two passes before it
MAX_EXCHANGES = MAX_CONTRACTS + 1  # of the talon, by one seat
MAX_KONTRAS = 72  # six parts doubled six times against each defender


class Terms(Struct):
    parts: int
    values: Annotated[Ints, int, PARTS]  # per defender, hearts included
    total: int
    factor: int  # 2 where hearts double the silent bonuses too
    hearts: bool
    no_trump: bool
    face_up: bool
    rank: int
    rank_without_talon: int


class Rules(Struct):
    """A rule set in the kernel's terms. `ulti_core.rules.options` explains each field."""

    contracts: Annotated[Sequence[Terms], Terms, MAX_CONTRACTS]  # by rising rank
    contract_count: int
    by_strain: Annotated[Sequence[Ints], "i1", len(Strain), MAX_CONTRACTS + 1]  # the contracts of each, and then NONE
    hearts_are_bid: bool

    one_round: bool
    closing_passes: int
    bid_without_talon: bool
    hand_game: bool
    opener_may_pass: bool
    ramsch: bool
    all_pass_cost: int
    barred_discards: int
    bids_need_cards: bool

    must_beat: bool
    keep_seven: bool
    forehand_leads: bool
    all_hands_open: bool
    full_count: bool
    talon_points: int

    marriage_needs_trick: bool
    marriages_automatic: bool
    marriages_without_parti: bool
    marriage_bonus: int

    top_level: int  # the stakes can be doubled this often
    kontra_binds: int
    said: int
    failed_ulti: int

    silent: Annotated[Ints, int, PARTS]
    silent_parts: int
    failed_silent_ulti: int
    defender_ulti: int
    silent_for_declarer_only: bool
    silent_parti: int

    may_concede: bool
    concedes_at_face_value: bool
    conceded_parti: int  # NONE for the price of any other part
    stop: int
    may_give_rest: bool
    may_call_revoke: bool


class Board(Struct):
    """All that every seat knows."""

    phase: int
    turn: int

    calls: int
    bids: int
    passes: int  # since the last bid or the opening call
    contract: int
    rank: int
    declarer: int
    hand_game: bool
    talon_from: int  # the seat that put down the talon
    exchanged: Annotated[Ints, int, 3]  # when each seat last put it down: a later time is greater, and 0 is never
    last_bids: Annotated[Ints, int, 3]  # each seat's latest contract, or NONE
    # As they were when the declarer last took the bid from another seat. Raising one's own bid changes none.
    takeovers: int  # how often that has happened, the first bid included
    earlier_bid: int  # the declarer's own before that, or NONE
    overcalled_rank: int  # or NONE

    parts: int
    trump: int
    trumps: int
    order: int
    kept_seven: int  # the card that the declarer has to keep, as a mask

    to_speak: int  # seats that are owed a word
    has_spoken: int
    forties: Annotated[Ints, int, 3]
    twenties: Annotated[Ints, int, 3]
    kontras: int
    doublers: int  # the seats that have said one
    levels: Annotated[Sequence[Ints], "i1", PARTS, 3]  # doublings, by part and defender

    plays: int
    played: int
    trick: int  # the cards on the table
    led: int
    best: int
    best_seat: int
    won: Annotated[Ints, int, 3]  # cards, by seat
    declarer_tricks: int  # bit n is set if the declarer won trick n
    winners: int  # two bits a trick
    spent: Annotated[Ints, int, 3]  # the cards that each seat has played
    lacks: Annotated[Ints, int, 3]  # the cards that its play shows it cannot hold
    shown: Annotated[Ints, int, 3]  # hands lying face up
    ending: int
    offender: int

    cards: Annotated[Ints, "i1", 30]
    players: Annotated[Ints, "i1", 30]
    call_contracts: Annotated[Ints, "i1", MAX_CALLS]  # NONE for a pass; call n is by seat n % 3
    call_took_talon: Annotated[Ints, "i1", MAX_CALLS]
    kontra_seats: Annotated[Ints, "i1", MAX_KONTRAS]
    kontra_parts: Annotated[Ints, "i1", MAX_KONTRAS]


class Seat(Struct):
    """All that one seat alone knows. With the board, this is that seat's view."""

    number: int
    hand: int
    discarded: int  # its latest discard
    exchanges: int
    talons: Annotated[Ints, "u4", MAX_EXCHANGES]  # what it took up each time; 0 for the twelve that were dealt
    discards: Annotated[Ints, "u4", MAX_EXCHANGES]


class Table(Struct):
    """The whole truth of a deal. Bots never get it."""

    board: Board
    seats: Annotated[Sequence[Seat], Seat, 3]
    talon: int
    dealt: Annotated[Ints, int, 3]  # zeros if not known
    first_hands: Annotated[Ints, int, 3]  # at the first lead
    discards: Annotated[Ints, "u4", MAX_CALLS]  # by call; zero if none or not known
