"""Parse cards as people write them. An ambiguous spelling is resolved from the whole record, or refused."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain, product
from typing import NamedTuple

from ulti_core.errors import Unreadable, quoted
from ulti_core.game.cards import CARD_NUMBERS, SUIT_NAMES
from ulti_core.kernel.cards import ACE, UNDER
from ulti_core.text.languages import Message, tell
from ulti_core.text.vocabulary import STANDARD
from ulti_core.text.words import fold

Cards = str | Sequence[str]

_RANK_NAMES = ("seven", "eight", "nine", "under", "over", "king", "ten", "ace")
_SUITS = {word: SUIT_NAMES.index(suit) for word, suit in STANDARD.words("suits").items()}
_RANKS = {word: _RANK_NAMES.index(rank) for word, rank in STANDARD.words("ranks").items()}
_FILLERS = ("of", "and", "és")
_SYMBOL_RUN = re.compile(r"([♥♡❤♦♢♠♤♣♧])((?:10|[789TUOKAJQ]){2,})")
_SEPARATORS = re.compile(r"[\s,;:./|_–—()-]+")
_WORD_OR_MARK = re.compile(r"[^\s,;:./|_–—()-]+|[,;:/|–—-]")
_RESPELLINGS: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (_SYMBOL_RUN, lambda run: " ".join([run[1], *re.findall("10|.", run[2])])),
    (re.compile(r"([♥♡❤♦♢♠♤♣♧])(?<!\S.)(?=\w+\s+(?:10|[789TUOKAJQ])(?!\S))"), r"\1 "),
    (re.compile(r"-(?<=[\dIXix]-)(?=(?i:[ea]s)\b)"), ""),
    (re.compile(r"[TAta](?= ?:)(?<!\w.)"), lambda letter: SUIT_NAMES[parse_suit(letter[0])]),  # "T:", "A:" are suits
]
_by_word = lru_cache(maxsize=4096)  # caches a function of a word; a log has few words, and repeats them
_fold = _by_word(fold)


class _Convention(NamedTuple):
    """One way to resolve a record's ambiguous spellings. An "a" or "A" may be the ace or the Under (alsó)."""

    small_a: int
    capital_a: int
    rank_first: bool  # whether the rank comes first in a pair that reads both ways, like "TA"
    lone_t_is_suit: bool  # whether T is bells (tök), not the ten, in a run like "piros A K T 7"


def parse_suit(text: str) -> int:
    if fold(text) not in _SUITS:
        raise Unreadable(tell("card.not_a_suit", text=quoted(text)))
    return _SUITS[fold(text)]


def read_cards(hands: Sequence[Cards], others: Sequence[Cards] = ()) -> list[list[int]]:
    """Parse each field of one record into card numbers, preferring the reading with the fewest repeats in `hands`."""
    texts = [field if isinstance(field, str) else " ".join(field) for field in (*hands, *others)]
    fields = [_words(text) if text else [] for text in texts]
    if all(word.upper() in CARD_NUMBERS for words in fields for word in words):
        return [[CARD_NUMBERS[word.upper()] for word in words] for words in fields]
    readings: dict[_Convention, list[list[int]]] = {}
    failure = None
    for convention in _conventions(frozenset(chain.from_iterable(fields))):
        try:
            readings[convention] = [_read_field(words, convention) if words else [] for words in fields]
        except Unreadable as error:
            failure = failure or error
    if not readings:
        raise failure or Unreadable(tell("card.unreadable"))

    def fit(reading: list[list[int]]) -> int:
        held = [card for hand in reading[: len(hands)] for card in hand]
        return 2 * len(set(held)) - len(held)

    best = max(map(fit, readings.values()))
    (first, reading), *rivals = [each for each in readings.items() if fit(each[1]) == best]
    for rival, other in rivals:
        if other != reading:
            raise Unreadable(_why_ambiguous(first, rival))
    return reading


def _why_ambiguous(first: _Convention, rival: _Convention) -> Message:
    if (first.small_a, first.capital_a) != (rival.small_a, rival.capital_a):
        return tell("card.under_or_ace")
    return tell("card.bells_or_ten")


def _words(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", text).replace("\ufe0f", "")
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    return list(filter(_says_something, _without_voids(_WORD_OR_MARK.findall(text))))


@_by_word
def _says_something(word: str) -> bool:
    return not _SEPARATORS.match(word) and word.lower() not in _FILLERS


@_by_word
def _is_void(word: str) -> bool:
    return STANDARD.meaning("marks", word) == "nothing" or word == ":"


def _without_voids(words: list[str]) -> list[str]:
    """Drop the suits that a hand lists as empty, like "makk: –"."""
    if not any(map(_is_void, words)):
        return words
    kept: list[str] = []
    for word, after in zip(words, [*words[1:], ";"], strict=False):
        ends_suit = after in ",;/|" or (_is_suit(after) and not _is_rank(after))
        heading = kept[-2:-1] if kept[-1:] == [":"] else kept[-1:]
        if _is_void(word) and ends_suit and heading and _is_suit(heading[0]) and not _is_rank(heading[0]):
            del kept[-1 - (kept[-1] == ":") :]
        else:
            kept.append(word)
    return kept


@lru_cache(maxsize=256)
def _conventions(words: frozenset[str]) -> list[_Convention]:
    """List the conventions worth trying: those that can change how these words are read."""
    sure = {word: splits[0] for word in words if len(splits := _splits(word)) == 1}
    orders = {rank_first for word, (_, _, rank_first) in sure.items() if word.isalnum()}
    ranks = {_fold(word) for word in words} | {_fold(rank) for _, rank, _ in sure.values()}
    # A writer who has another letter for the Under means the ace by "A".
    meanings = [(ACE, ACE)] if ranks & {"u", "j", "o", "q"} and "f" not in ranks else [(ACE, ACE), (UNDER, ACE)]
    has_accented_a = any("á" in word.lower() and len(word) <= 2 for word in words)
    if ranks & {"f", "asz", "diszno"} or has_accented_a:
        meanings.append((UNDER, UNDER))
    # A word like "LA" is one of our own card codes, unless the writer uses Hungarian rank letters (F, Á).
    in_doubt = words if "f" in ranks or has_accented_a else words.difference(CARD_NUMBERS)
    has_a = any("a" in (_fold(word), *(_fold(rank) for _, rank, _ in _splits(word))) for word in in_doubt)
    open_points = meanings if has_a else meanings[:1], sorted(orders) or [False], (True, False)[: 1 + ("t" in ranks)]
    return [_Convention(*meaning, rank_first, lone_t) for meaning, rank_first, lone_t in product(*open_points)]


@_by_word
def _is_rank(word: str) -> bool:
    return fold(word) in _RANKS or fold(word) == "a"


@_by_word
def _splits(word: str) -> list[tuple[int, str, bool]]:
    """The ways to read one word as a card: suit, rank as written, and whether the rank comes first."""
    cuts = [(word[:cut], word[cut:]) for cut in range(1, min(len(word), 20))]
    return [
        (_SUITS[fold(suit)], rank, rank_first)
        for rank_first in (False, True)
        for suit, rank in (cut[::-1] if rank_first else cut for cut in cuts)
        if _is_suit(suit) and _is_rank(rank)
    ]


@_by_word
def _is_suit(word: str) -> bool:
    return fold(word) in _SUITS and word.lower() != "á"


@_by_word
def _card(suit: int, rank: str, convention: _Convention) -> int:
    if fold(rank) != "a":
        return 8 * suit + _RANKS[fold(rank)]
    return 8 * suit + {"a": convention.small_a, "A": convention.capital_a}.get(rank, ACE)


def _read_field(words: list[str], convention: _Convention) -> list[int]:
    cards: list[int] = []
    loose: list[str] = []
    for word in words:
        if _is_suit(word) or _is_rank(word):
            loose.append(word)
            continue
        splits = sorted(_splits(word), key=lambda split: split[2] != convention.rank_first)
        if not splits:
            raise Unreadable(tell("card.not_a_card", text=quoted(word)))
        cards += [*_read_loose(loose, convention), _card(splits[0][0], splits[0][1], convention)]
        loose = []
    return cards + _read_loose(loose, convention)


def _read_loose(words: list[str], convention: _Convention) -> list[int]:
    """Parse suits and ranks that are written as separate words: in pairs, or a suit followed by its ranks."""
    orders = [(words[::2], words[1::2]), (words[1::2], words[::2])]
    for suits, ranks in orders[::-1] if convention.rank_first else orders:
        if len(suits) == len(ranks) and all(map(_is_suit, suits)) and all(map(_is_rank, ranks)):
            return [_card(_SUITS[_fold(suit)], rank, convention) for suit, rank in zip(suits, ranks, strict=True)]
    cards, suit, ranks_seen = [], None, 0
    for word in words:
        if not _is_rank(word) or (_fold(word) == "t" and convention.lone_t_is_suit):
            suit, ranks_seen = _SUITS[_fold(word)], 0
        elif suit is None:
            raise Unreadable(tell("card.no_suit", text=quoted(word)))
        else:
            cards.append(_card(suit, word, convention))
            ranks_seen += 1
    if not ranks_seen:
        raise Unreadable(tell("card.no_rank", text=quoted(words[-1])))
    return cards
