"""Print the output of `ulti advise`."""

from pipelines.cli.output import PrintedNumber, say, say_table
from ulti_core.analysis.coach.advice import Answer, behind_feint
from ulti_core.analysis.coach.answers import SELDOM, Advice
from ulti_core.analysis.coach.odds import Break
from ulti_core.game.cards import SUIT_NAMES, SUITS
from ulti_core.text.languages import capital

_OFTEN = 0.3  # a follow-up contract that comes less often than this is not presented as the plan
_WORTH_A_ROW = 0.01


def say_advice(answer: Answer) -> None:
    options = list({frozenset(each.actions): each for each in reversed(answer.options)}.values())[::-1]
    best, may_not_stand = options[0], any(each.parts and each.declares < 1 for each in options)
    if feint := behind_feint(options):
        plain, added = feint
        say(f"These cards are worth playing as {_game(plain)}, which brings {plain.if_it_stands:+.1f} if it stands.")
        say(f"A feint adds {added:.1f} to bidding openly. {_headline(best)}")
    else:
        say(_headline(best))
        say(f"Why: {' '.join(best.why)}" if best.why else "There is nothing else to consider.")
    if len(equals := [each for each in options if each.rank == 1]) > 1:
        say(f"The first {len(equals)} options cannot be told apart.")
    say()
    ranks = [each.rank for each in options]
    rows = [
        {
            "": f"{sum(rank < each.rank for rank in ranks) + 1}{'=' if ranks.count(each.rank) > 1 else ''}",
            "do": _deed(each) + _remark(each),
            "discard": each.discard,
            "points": PrintedNumber(each.ev, "+.1f"),
            "95% interval": f"{each.ev_low:+.1f} to {each.ev_high:+.1f}",
            "you play it": PrintedNumber(each.declares, ".0%") if may_not_stand and each.parts else None,
            "then": _sequel(each),
        }
        for each in options
    ]
    _say_rows(rows)
    if answer.playable:
        say()
        say("What these cards can play, if the bid stands and nobody doubles:")
        _say_rows([_playable_row(each) for each in answer.playable])
        _say_breaks(answer.playable[0].breaks, f"The other trumps, if {_game(answer.playable[0])} stands")
    elif answer.parts:
        say()
        say(f"How often the declarer then makes each part: {_chances(answer.parts)}.")
        _say_breaks(answer.breaks, "The trumps that are out" + (", the declarer's first" if not best.declares else ""))
        _say_holders(answer, best.trump)


def _say_rows(rows: list[dict[str, str | None]]) -> None:
    """Print rows as a table, leaving out the columns that are empty."""
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    say_table(columns, ([row[name] for name in columns] for row in rows))


def in_suit(contract: str, trump: str | None) -> str:
    return f"{contract} in {SUIT_NAMES[SUITS.index(trump)]}" if trump and "piros" not in contract else contract


def _game(advice: Advice) -> str:
    is_named = advice.action in ("pass", "take_talon")
    return in_suit(advice.then or "", advice.trump) if is_named else in_suit(advice.contract, advice.trump)


def _deed(advice: Advice) -> str:
    match advice.action:
        case "bid":
            return _game(advice) if advice.declares >= _WORTH_A_ROW else advice.contract
        case "bid_without_talon":
            return f"{_game(advice)}, without the talon"
        case "pass" | "take_talon":
            return advice.contract
        case "name_trump":
            return f"name {SUIT_NAMES[SUITS.index(advice.value)]}"
        case "discard":
            return "put down"
        case "done":
            return "say no more"
    words = ", ".join(each for each in advice.actions if each != "done")
    return words.replace("kontra", "rekontra") if advice.declares else words


def _remark(advice: Advice) -> str:
    applies = {
        "yours": advice.is_own,
        "a blocking bid": advice.blocks,
        "a way out": advice.way_out and advice.ruled_out,
        f"these cards cannot make {' or '.join(advice.ruled_out)}": advice.ruled_out,
    }
    remarks = [remark for remark, is_true in applies.items() if is_true]
    return f" ({'; '.join(remarks)})" if remarks else ""


def _sequel(advice: Advice) -> str | None:
    if advice.action == "pass" and advice.parts:
        return f"play {_game(advice)}"
    if advice.then is None:
        return "otherwise defend" if advice.action.startswith("bid") and advice.declares < SELDOM else None
    sequel = f"{in_suit(advice.then, advice.then_trump)} {advice.then_rate:.0%}"
    others = advice.goes_on - advice.then_rate
    if advice.goes_on < _OFTEN:
        return f"{'otherwise' if advice.parts else 'mostly'} defend" + (
            f"; {sequel}" if advice.then_rate >= _WORTH_A_ROW else ""
        )
    return sequel + (f", others {others:.0%}" if others >= _WORTH_A_ROW else "")


def _headline(best: Advice) -> str:
    deed = _deed(best)
    if best.action.startswith("bid"):
        deed = (f"put down {best.discard} and " if best.discard else "") + f"bid {deed}"
    elif best.discard:
        deed += f" {best.discard}" if best.action == "discard" else f", putting down {best.discard}"
    if best.then and best.then_rate >= _OFTEN and not (best.action == "pass" and best.parts):
        sequel = f"{'most often ' if best.then_rate < 0.5 else ''}{in_suit(best.then, best.then_trump)}"
        deed += f", then {sequel}" + (" if you get the word back" if best.action != "take_talon" else "")
    elif best.action.startswith("bid") and best.declares + best.goes_on < SELDOM:
        deed += ", and expect to be overcalled and to defend"
    return f"{capital(deed)}." + (" It is a way out: every bid loses." if best.way_out else "")


def _chances(parts: dict[str, float]) -> str:
    return ", ".join(f"{part} {chance:.0%}" for part, chance in parts.items())


def _playable_row(advice: Advice) -> dict[str, str | None]:
    return {
        "contract": _game(advice) + (" (yours)" if advice.is_own else ""),
        "discard": advice.discard,
        "points": PrintedNumber(advice.if_it_stands or 0.0, "+.1f"),
        "made": _chances((advice.parts or {}) | {f"silent {part}": chance for part, chance in advice.silent.items()}),
    }


def _say_breaks(breaks: tuple[Break, ...], title: str) -> None:
    if len(breaks) > 1 and any(chance < 1 for each in breaks for chance in each.parts.values()):
        say()
        say(f"{title}:")
        likely = (each for each in breaks if each.chance >= _WORTH_A_ROW)
        rows = (
            ("{}–{}".format(*each.split), PrintedNumber(each.chance, ".0%"), _chances(each.parts)) for each in likely
        )
        say_table(("split", "chance", "then made"), rows)


def _say_holders(answer: Answer, trump: str | None) -> None:
    cards = {card: places for card, places in answer.holders.items() if card[0] == trump or card[1] in "AT"}
    if cards:
        say()
        say("Where the unseen aces, tens and trumps are:")
        names = "seat 0", "seat 1", "seat 2", "talon"
        _say_rows(
            [
                {"card": card}
                | {
                    name: PrintedNumber(chance, ".0%") if chance else None
                    for name, chance in zip(names, places, strict=True)
                }
                for card, places in cards.items()
            ]
        )
