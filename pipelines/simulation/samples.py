"""The night's samples: hands that are made to play each contract, and stored deals solved with open cards."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

import pyarrow as pa

from pipelines.lake import store
from pipelines.lake.disk import require_space
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import Inventory
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import Batch, Manifest
from pipelines.lake.rule_sets import StoredRuleSets, to_stored
from pipelines.lake.runs import run_row
from pipelines.lake.schemas import write_rows, write_table
from pipelines.lake.stored import log_of
from pipelines.simulation.self_play import KIND as SIMULATION
from pipelines.simulation.workers import Workers
from pipelines.statistics.counting import count_stage
from pipelines.statistics.files import checked_files
from pipelines.statistics.queries import Scope, arrow_table, connect
from ulti_core.analysis.hindsight import first_position, open_card_steps
from ulti_core.analysis.studies.choices import UNNARROWED, Narrowing
from ulti_core.analysis.studies.experiment import Experiment
from ulti_core.analysis.studies.situations import StudiedDecision
from ulti_core.bots.seating import BOTS
from ulti_core.errors import UltiError
from ulti_core.game.seeds import derive_seed
from ulti_core.kernel.codes import Move
from ulti_core.rules import RuleSet

KIND = "study"
# Deals are independent, so the first `size` deals of each contract are a fair sample of it.
_SAMPLE = """
    FROM {stored_simulations}
    WHERE deal_id IN (
        SELECT unnest(min(deal_id, $size)) FROM {stored_simulations}
        WHERE contract IS NOT NULL AND population NOT LIKE '%random%' GROUP BY rules, population, contract
    )
    ORDER BY deal_id
"""


@dataclass(frozen=True)
class SampleOrder:
    """What to sample. The deals to solve are those of `night` or, if that is None, those simulated outside a night."""

    night: date | None
    rule_sets: Sequence[RuleSet]
    forced_hands: int
    solved_per_contract: int
    seed: int = 0


class Findings(NamedTuple):
    forced_bids: int
    solved_deals: int


def take_samples(folder: DataFolder, order: SampleOrder, workers: Workers) -> Findings:
    """Play the forced bids, solve the sampled deals, and store both. Work that is already stored is skipped."""
    started, labels, pool = time.time(), StoredRuleSets(folder), Workers(workers.count)
    with exclusive(folder, KIND):
        done = {topic for batch in store.batches(folder, KIND) for topic in batch.manifest.topics}
        run_id, stage = store.next_name(folder, KIND), store.fresh_stage(folder, KIND)
        common: dict[str, Any] = {"run_id": run_id, "day": order.night or date.today()}
        to_force = {
            topic: rules
            for rules in order.rule_sets
            if order.forced_hands
            and (topic := f"forced {labels.label(rules)} {BOTS['club'].label} {order.night} {order.seed}") not in done
        }
        to_solve = [
            batch
            for batch in store.batches(folder, SIMULATION)
            if batch.manifest.streams[0].night == order.night and not batch.is_pruned
            if order.solved_per_contract and _topic(batch) not in done
        ]
        if not to_force and not to_solve:
            return Findings(0, 0)
        require_space(folder, 400 * order.forced_hands * len(to_force))
        tasks = [(rules, contract) for rules in to_force.values() for contract in _single_contracts(rules)]
        if forced := pool.run_in_order(lambda task: _force(*task, order, labels, common), tasks):
            write_table(stage, "forced", pa.concat_tables(forced))
        deals = _sample(to_solve, order.solved_per_contract)
        solved = [row | common for _, row in pool.run(lambda deal: _solve(labels[deal["rules"]], deal), deals) if row]
        write_rows(stage, "solved", sorted(solved, key=lambda row: row["deal_id"]))
        with connect() as connection:
            count_stage(connection, stage)
        findings = Findings(sum(table.num_rows for table in forced), len(solved))
        settings = {
            "forced_hands": order.forced_hands,
            "solved_per_contract": order.solved_per_contract,
            "seed": order.seed,
        }
        what = f"{findings.forced_bids:,} forced bids; {findings.solved_deals:,} deals solved"
        run = run_row(run_id, KIND, started, what, settings, accepted=sum(findings), night=order.night)
        write_rows(stage, "runs", [run])
        rule_sets = {labels.label(rules): to_stored(rules) for rules in to_force.values()}
        manifest = Manifest(rule_sets=rule_sets, topics=[*to_force, *map(_topic, to_solve)])
        store.publish(folder, stage, run_id, manifest)
    return findings


def _topic(batch: Batch) -> str:
    return "solved " + " ".join(f"{stream.series}:{stream.start}" for stream in batch.manifest.streams)


def _single_contracts(rules: RuleSet) -> list[int]:
    """The ladder positions of contracts with at most one bid part. Combinations would add many rows for rare bids."""
    return [position for position, contract in enumerate(rules.ladder) if len(contract.bid.parts) <= 1]


def _force(rules: RuleSet, contract: int, order: SampleOrder, labels: StoredRuleSets, common: dict[str, Any]) -> Any:
    """Play random hands with a contract imposed, and return the rows. It runs as a lead study with no choices."""
    club, seed = BOTS["club"], derive_seed(KIND, order.seed, order.night and order.night.isoformat())
    experiment = Experiment(
        rules, club, seed, StudiedDecision.LEAD, (UNNARROWED,), imposed=Narrowing(Move.BID, contract)
    )
    situations = experiment.situations(0, order.forced_hands)
    outcomes = experiment.outcomes(situations)[:, 0]
    names = {"rules": labels.label(rules), "population": club.label, "contract": rules.ladder[contract].name}
    columns = {"hand_id": situations["deal"], "discard": situations["discarded"], "declarer_score": outcomes["points"]}
    columns |= {name: situations[name] for name in ("hand", "trump")}
    columns |= {name: outcomes[name] for name in ("made", "main_made")}
    return pa.table(
        {name: pa.repeat(value, len(situations)) for name, value in (common | names).items()}
        | {name: values.copy() for name, values in columns.items()}
    )


def _sample(batches: list[Batch], size: int) -> list[dict[str, Any]]:
    if not batches:
        return []
    with connect() as connection:
        query = Scope(checked_files(Inventory(batches))).expand(_SAMPLE)
        rows: list[dict[str, Any]] = arrow_table(connection, query, {"size": size}).to_pylist()
    return rows


def _solve(rules: RuleSet, deal: dict[str, Any]) -> dict[str, Any] | None:
    try:
        start = first_position(rules, log_of(deal))
        opening = {"open_made": start.can_make(), "open_score": start.payment()}
        steps = open_card_steps(rules, log_of(deal))
    except UltiError:  # the solver cannot be exact under some house rules
        return None
    losses = {
        "declarer_loss": sum(step.loss for step in steps if step.seat == deal["declarer"]),
        "defence_loss": sum(step.loss for step in steps if step.seat != deal["declarer"]),
    }
    return deal | opening | losses
