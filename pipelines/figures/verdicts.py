"""What a club's figures say, in sentences."""

from collections.abc import Sequence
from statistics import median

from pipelines.club.ratings import Ratings
from pipelines.club.season import Season
from pipelines.figures.words import Row, say
from ulti_core.text.languages import number

_TOO_MANY_EVENINGS = 200
_SURE, LIKELY = 0.95, 0.75  # chances of being the best


def who_is_best(found: Ratings) -> str:
    """The member who is likeliest to be the best, and how sure that is."""
    chance, player = max(zip(found.chances_of_being_best(), found.players, strict=True), key=lambda each: each[0])
    key = "sure" if chance >= _SURE else "likely" if chance >= LIKELY else "open"
    own = found.means[found.players.index(player)]
    return say(f"ratings.best_{key}", player=player, rating=float(own), chance=min(chance, 0.99))


def how_far_apart(found: Ratings, season: Season, player: str, other: str) -> str:
    """Whether two members can be told apart, and if not, how many more evenings that would take."""
    better, worse = sorted((player, other), key=found.players.index)
    gap = found.gap(better, worse)
    names = {"better": better, "worse": worse, "points": number(gap.points, ".1f"), "chance": min(gap.chance, 0.99)}
    if gap.more_deals == 0:
        return say("ratings.apart", **names)
    usual = max(round(median(season.evenings()["deals"].to_pylist())), 1)
    if gap.more_deals is None or gap.more_deals > _TOO_MANY_EVENINGS * usual:
        return say("ratings.level", evenings=_TOO_MANY_EVENINGS, **names)
    return say("ratings.not_yet_apart", evenings=-(-gap.more_deals // usual), deals=usual, **names)


def head_to_head(season: Season, player: str, other: str) -> str:
    met = [row for row in season.head_to_head().to_pylist() if (row["player"], row["opponent"]) == (player, other)]
    return say("ratings.met", **met[0]) if met else say("ratings.never_met")


def where_points_go(rows: Sequence[Row], player: str | None) -> str:
    """Say whether points are won or lost in bidding and in play. `rows` are from `bidding_and_play`, the total last."""
    if not rows or not rows[-1]["replayed"] or rows[-1]["contract"] != "all":
        return say("bidding.no_cards")
    whole = rows[-1]

    def verdict(part: str) -> str:
        if whole[part] is None:
            return say("bidding.not_dealt")
        return say(f"bidding.{part}_{_outcome(whole, part)}", points=abs(whole[part]))

    if whole["bidding"] is not None and not shows_a_difference(whole):
        return say("bidding.both_level", deals=whole["replayed"])
    opening = say("bidding.of_player" if player else "bidding.of_club", player=player, deals=whole["replayed"])
    return f"{opening} {verdict('bidding')} {verdict('play')}"


def shows_a_difference(row: Row) -> bool:
    """Whether the bidding or the play differs from the bots' by more than chance."""
    return {_outcome(row, "bidding"), _outcome(row, "play")} != {"level"}


def _outcome(row: Row, part: str) -> str:
    low, high = row[f"{part}_low"], row[f"{part}_high"]
    return "level" if low is None or low <= 0 <= high else "gains" if low > 0 else "loses"
