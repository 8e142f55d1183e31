"""The fields of a position: those of a deal record, as far as one seat knows them."""

import difflib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec

from ulti_core.analysis.coach.refusals import Refusal
from ulti_core.errors import Unreadable, quoted
from ulti_core.game.view import View
from ulti_core.kernel.codes import HUNDREDS, Phase
from ulti_core.records import limits
from ulti_core.records.record import Call, Cards, Few, Name, Record, plain_data
from ulti_core.text.decoding import decoded
from ulti_core.text.toml import parse_toml


class SeenCall(Call, frozen=True, gc=False):
    took: Cards | None = None


class Fields(Record, kw_only=True, gc=False):
    seat: int | Name
    hand: Cards
    auction: Annotated[list[SeenCall], Few] = msgspec.field(default_factory=list)  # type: ignore[assignment]
    open_hands: dict[Name, Cards] | None = None
    spoken: bool = False  # the seat has said all that it means to, so the question is its card


def load_position(path: Path) -> Any:
    """Read the raw fields of a position from a JSON or TOML file."""
    if not path.is_file() or path.stat().st_size > limits.RECORD_SIZE:
        raise Refusal("no_such_file", file=path)
    try:
        text = decoded(path.read_bytes())
        return json.loads(text) if text.lstrip().startswith("{") or path.suffix.lower() == ".json" else parse_toml(text)
    except (Unreadable, ValueError, RecursionError) as error:
        raise Refusal("unreadable_file", file=path.name, problem=getattr(error, "message", error)) from None


def fields_of(position: Mapping[str, Any]) -> Fields:
    """Validate a position's fields. As in a record, unknown ones are ignored, unless they look like a typo."""
    try:
        data = plain_data(msgspec.to_builtins(position, str_keys=True))
        fields = msgspec.convert(data, Fields, strict=False)
    except (msgspec.ValidationError, TypeError, RecursionError) as error:
        problem = str(error).replace("Object missing required field", "there is no").replace("- at `$.", "in `")
        raise Refusal("not_a_position", problem=problem[0].lower() + problem[1:]) from None
    for names, shape in [(data, Fields), *((call, SeenCall) for call in data.get("auction", ()))]:
        for name in sorted(names.keys() - set(shape.__struct_encode_fields__)):
            if near := difflib.get_close_matches(name, shape.__struct_encode_fields__, 1, 0.75):
                raise Refusal("unknown_field", field=quoted(name), nearest=near[0])
    return fields


def write_position(view: View) -> dict[str, Any]:
    """The fields from which `read_position` rebuilds this view. They do not include the rule set."""
    board = view.position.board
    position: dict[str, Any] = {"seat": view.seat, "hand": " ".join(view.hand), "auction": _calls(view)}
    if board.phase < Phase.TRUMP:
        return position | ({"trump": view.trump} if view.trump else {})
    marriages: list[dict[str, Any]] = [{"seat": seat, "value": value} for seat, value in view.marriages]
    if board.parts & HUNDREDS and all(seat != view.declarer for seat, _ in view.marriages):
        marriages.append({"seat": view.declarer, "value": 0})
    return position | {
        "trump": view.trump,
        "marriages": marriages,
        "kontras": [{"seat": seat, "part": part} for seat, part in view.kontras],
        "play": " ".join(card for _, card in view.plays),
        "open_hands": {str(seat): " ".join(hand) for seat, hand in view.open_hands.items() if seat != view.seat},
        "spoken": view.phase == "play",
    }


def _calls(view: View) -> list[dict[str, Any]]:
    took_talon, calls = view.position.board.call_took_talon, list[dict[str, Any]]()
    exchanges = [
        {name: " ".join(cards) for name, cards in zip(("took", "discard"), exchange, strict=True) if cards}
        for exchange in view.talons
    ]
    for number, (seat, bid) in enumerate(view.auction):
        call: dict[str, Any] = {"seat": seat, "bid": bid} if bid else {"seat": seat, "pass": True}
        if bid and not took_talon[number]:
            call["talon"] = False
        if seat == view.seat and took_talon[number] and exchanges:
            call |= exchanges.pop(0)
        calls.append(call)
    return calls + [{"seat": view.seat} | exchange for exchange in exchanges if exchange]
