"""Read a file that a test has typed, and add it up."""

from collections import Counter
from typing import NamedTuple

from ulti_core.records.verify import Verifier


class Read(NamedTuple):
    verdicts: list
    notes: list
    readings: list

    @property
    def deals(self):
        return [each for each in self.verdicts if each.status in ("ok", "score_mismatch")]

    @property
    def scores(self):
        """The scores of each right record, and the message of any other."""
        return [each.scores if each.status == "ok" else each.message for each in self.verdicts]

    @property
    def totals(self):
        totals = Counter()
        for each in self.deals:
            totals.update(dict(zip(each.deal.players, (*each.seat_scores, 0), strict=False)))
        return dict(totals)

    @property
    def evenings(self):
        return list(dict.fromkeys(each.entry.evening for each in self.verdicts))

    @property
    def stakes(self):
        return [each.entry.body.stake for each in self.deals]

    @property
    def question(self):
        """The only entry must be one."""
        (verdict,) = self.verdicts
        assert verdict.entry.question, verdict.message
        return verdict.entry.question

    def says(self, words):
        return any(words in note for note in self.notes)


def read(path, data=None, **options):
    if data is not None:
        path.write_bytes(data.encode() if isinstance(data, str) else data)
    notes, readings = [], []
    return Read(
        [each for chunk in Verifier(**options).verify(path, notes, readings) for each in chunk], notes, readings
    )
