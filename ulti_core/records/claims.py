"""Score what a sheet claims, with the kernel's own payments."""

from functools import lru_cache

import numpy as np

from ulti_core.kernel.codes import Fault
from ulti_core.kernel.judging import Outcome
from ulti_core.kernel.payment import Score
from ulti_core.kernel.sheet import score_outcome
from ulti_core.kernel.state import Table
from ulti_core.records.model import Claim
from ulti_core.rules import RuleSet


def settle_claim(rules: RuleSet, claim: Claim, outcome: Outcome) -> tuple[Fault, Table, Score]:
    table, score = Table.new(), Score.new()
    bid = (claim.contract, claim.declarer, int(claim.hand_game), claim.marriages)
    kontras = np.frombuffer(bytearray(claim.kontras, "ascii"), np.uint8)
    return Fault(score_outcome(rules.kernel, bid, kontras, outcome, table, score)), table, score


@lru_cache(maxsize=4096)
def possible_scores(rules: RuleSet, claim: Claim) -> list[tuple[int, ...]]:
    """The scores of each of a claim's outcomes; none if it breaks a rule."""
    settled = (settle_claim(rules, claim, outcome) for outcome in claim.outcomes)
    return [tuple(map(int, score.seats)) for fault, _, score in settled if not fault]
