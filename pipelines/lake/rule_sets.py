"""The rule sets that stored deals were played under. Each has a label that no other ever shares."""

from collections.abc import Mapping
from itertools import count

from pipelines.lake import store
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import Manifest, StoredRules
from pipelines.lake.schemas import write_rows
from pipelines.lake.words import tell
from ulti_core.errors import RulesError
from ulti_core.kernel.codes import SilentParti
from ulti_core.kernel.payment import loss
from ulti_core.rules import DEFAULT_RULES, RuleSet
from ulti_core.rules.contracts import PART_NAMES
from ulti_core.rules.library import SHIPPED, extend, is_shipped, shipped

KIND = "rules"


def to_stored(rules: RuleSet) -> StoredRules:
    return StoredRules(rules.name, rules.tables())


def from_stored(stored: StoredRules) -> RuleSet:
    # An option that is newer than the batch takes its default.
    return extend(shipped(DEFAULT_RULES), stored.name, stored.options)


class StoredRuleSets:
    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._by_label: dict[str, RuleSet] = {}

    def remember(self, manifest: Manifest) -> None:
        for label in manifest.rule_sets.keys() - self._by_label.keys():
            self._by_label[label] = from_stored(manifest.rule_sets[label])

    def _refresh(self) -> None:
        for batch in store.batches(self._folder, KIND):
            self.remember(batch.manifest)

    def __getitem__(self, label: str) -> RuleSet:
        if label not in self._by_label:
            self._refresh()
        if label not in self._by_label:
            raise RulesError(tell("upkeep.rules_missing", label=label))
        return self._by_label[label]

    def _known(self, rules: RuleSet) -> str | None:
        return next((label for label, known in self._by_label.items() if known == rules), None)

    def label(self, rules: RuleSet) -> str:
        """A rule set's label: its name, or `name#2` if other rules have that. A new rule set is stored first."""
        if label := self._known(rules):
            return label
        with exclusive(self._folder, KIND):
            self._refresh()
            if label := self._known(rules):
                return label
            taken = {*self._by_label, *(() if is_shipped(rules) else SHIPPED)}
            labels = (rules.name if number == 1 else f"{rules.name}#{number}" for number in count(1))
            label = next(label for label in labels if label not in taken)
            _store(self._folder, label, rules)
        self._by_label[label] = rules
        return label


def restore(folder: DataFolder) -> None:
    """Store again any rule set whose own batch is gone, from the copy in a batch of its deals."""
    with exclusive(folder, KIND):
        present = {label for batch in store.batches(folder, KIND) for label in batch.manifest.rule_sets}
        used = {label: rules for batch in store.batches(folder) for label, rules in batch.manifest.rule_sets.items()}
        for label in sorted(used.keys() - present):
            _store(folder, label, from_stored(used[label]))


def adopt(folder: DataFolder, rule_sets: Mapping[str, StoredRules]) -> None:
    """Store a backup's rule sets under the labels that its records know them by."""
    with exclusive(folder, KIND):
        batches = store.batches(folder, KIND)
        present = {label: from_stored(each) for batch in batches for label, each in batch.manifest.rule_sets.items()}
        wanted = {label: from_stored(each) for label, each in sorted(rule_sets.items())}
        if clashes := [label for label, rules in wanted.items() if present.get(label, rules) != rules]:
            raise RulesError(tell("backup.other_rules", label=clashes[0]))
        for label in wanted.keys() - present.keys():
            _store(folder, label, wanted[label])


def _store(folder: DataFolder, label: str, rules: RuleSet) -> None:
    stage = store.fresh_stage(folder, KIND)
    rows = (
        {
            "rules": label,
            "code": code,
            "contract": contract.name,
            "rank": contract.rank,
            "value": contract.total,
            "hearts": contract.bid.piros and not contract.bid.no_trump,
            "no_trump": contract.bid.no_trump,
            "part": PART_NAMES[part],
            "part_code": part,
            "part_value": value,
            "part_loss": loss(rules.kernel, part, value, 1),
            "doubled_loss": loss(rules.kernel, part, value, 2),
            "gives_way": bool(rules.kernel.silent_parti != SilentParti.KEEP),
        }
        for code, contract in enumerate(rules.ladder)
        for part, value in contract.values.items()
    )
    write_rows(stage, "ladders", rows)
    store.publish(folder, stage, store.next_name(folder, KIND), Manifest(rule_sets={label: to_stored(rules)}))
