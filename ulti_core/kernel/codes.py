"""The named numbers of the game."""

from ulti_core.kernel.jit import Code

NONE = -1  # no seat, card, suit or contract
DEFENCE = 3  # as a seat: one of the defenders, not known which


class Part(Code):
    """What can be paid for. A set of parts is a mask of `1 << part`."""

    PARTI = 0
    HUNDRED_40 = 1
    HUNDRED_20 = 2
    ULTI = 3
    FOUR_ACES = 4
    FOUR_TENS = 5
    DURCHMARS = 6
    BETLI = 7
    SCHNEIDER = 8
    SCHWARZ = 9
    DOUBLE_ULTI = 10
    # These two are never bid.
    HUNDRED = 11
    MARRIAGE = 12


PARTS = len(Part)
BID_PARTS = PARTS - 2  # how many can be bid; they come first
HUNDREDS = 1 << Part.HUNDRED_40 | 1 << Part.HUNDRED_20


class Strain(Code):
    """What a contract says of its trumps."""

    ANY_SUIT = 0
    HEARTS = 1
    NO_TRUMP = 2


class Phase(Code):
    """What the seat whose turn it is has to decide."""

    CALL = 0  # pass, take the talon, or bid without it
    DISCARD = 1
    BID = 2  # after discarding
    TRUMP = 3
    SPEAK = 4  # marriages, kontra or a concession
    PLAY = 5
    OVER = 6


class Move(Code):
    """The kinds of action."""

    PASS = 0
    TAKE_TALON = 1
    DISCARD = 2
    BID = 3
    BID_WITHOUT_TALON = 4
    NAME_TRUMP = 5
    CONCEDE = 6
    ANNOUNCE = 7
    KONTRA = 8
    DONE = 9
    PLAY = 10


class Ending(Code):
    PLAYED = 0
    CONCEDED = 1
    REST_TO_DECLARER = 2
    REST_TO_DEFENCE = 3
    REVOKE = 4
    # A record names only the ones above; these follow from it.
    DECIDED = 5
    ALL_PASS = 6
    RAMSCH = 7


class Fault(Code):
    """Why an action or a record is illegal, in order of precedence."""

    NONE = 0
    BAD_DEAL = 1
    BAD_AUCTION = 2
    CONTRACT_NOT_ALLOWED = 3
    BID_NOT_HIGHER = 4
    BAD_DISCARD = 5
    BAD_TRUMP = 6
    BAD_MARRIAGE = 7
    BAD_KONTRA = 8
    CARD_NOT_HELD = 9
    MUST_FOLLOW = 10
    MUST_TRUMP = 11
    MUST_BEAT = 12
    KEEP_SEVEN = 13
    BAD_END = 14
    INCOMPLETE = 15
    OUT_OF_TURN = 16  # only in a live game


class TalonPoints(Code):
    DEFENDERS = 0
    DECLARER = 1
    NOBODY = 2


class KontraBinds(Code):
    BOTH_WITH_TRUMPS = 0
    BOTH = 1
    CALLER = 2


class Said(Code):
    BEFORE_FIRST_LEAD = 0
    WITH_FIRST_CARD = 1
    AFTER_FIRST_CARD = 2


class FailedUlti(Code):
    PLUS_ONE = 0
    DOUBLE = 1
    SINGLE = 2


class DefenderUlti(Code):
    SHARED = 0
    PERSONAL = 1
    ALONE = 2


class SilentParti(Code):
    REPLACE_UNDOUBLED = 0
    REPLACE = 1
    KEEP = 2


class Stop(Code):
    WHEN_DECIDED = 0
    WHEN_NO_TRUMP_IS_LOST = 1
    NEVER = 2
