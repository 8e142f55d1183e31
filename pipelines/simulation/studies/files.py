"""Study files: those that ship, and those in the data folder's studies/."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from pipelines.lake.disk import write_whole
from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from ulti_core.analysis.decisions import DECISIONS
from ulti_core.errors import UltiError, nearest, quoted
from ulti_core.text.languages import joined
from ulti_core.text.tables import convert_tables, toml_document
from ulti_core.text.toml import load_toml
from ulti_core.text.words import fold, tidy_name

SHIPPED = Path(__file__).with_name("shipped")
MOST_SITUATIONS = 10**8
_KEYS_THAT_STRAY = ("question", "situations", "decision", "where", "by", "rules", "bots", "margin", "seed")
_Text = Annotated[str, Meta(max_length=4000)]
_Decision = Literal[DECISIONS]  # type: ignore[valid-type]


class Definition(Struct, frozen=True, omit_defaults=True):
    """What a study file holds."""

    question: _Text = ""
    question_hu: _Text = ""
    key: _Text = ""  # identifies its deals and results, so that they survive a renaming; by default the file's name
    situations: Annotated[int, Meta(ge=1, le=MOST_SITUATIONS)] = 10_000
    margin: Annotated[float, Meta(ge=0, le=1000)] = 0.1  # nights stop once gains are known to ± this many points
    decision: _Decision | None = None
    where: _Text = ""
    by: str | tuple[str, ...] = ()
    hand: _Text | tuple[_Text, ...] = ""
    contract: _Text = ""
    afterwards: Literal["bots", "pass", "all pass"] = "bots"
    rules: str | tuple[str, ...] = "rablo"
    bots: str = "club"
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] = 0
    choices: Annotated[dict[_Text, _Text], Meta(max_length=32)] = {}
    choices_hu: dict[str, _Text] = {}


class Study(Struct, frozen=True):
    name: str
    definition: Definition
    path: Path | None = None

    @classmethod
    def of(cls, name: str, tables: Mapping[str, Any], path: Path | None = None) -> "Study":
        """Validate the keys of a study file, and build the study."""
        choices = tables.get("choices")
        for key in _KEYS_THAT_STRAY if isinstance(choices, dict) else ():
            if key in tables["choices"]:
                raise UltiError(tell("study.among_choices", name=key))
        return cls(tidy_name(name), convert_tables(tables, Definition), path)

    @property
    def is_shipped(self) -> bool:
        return self.path is not None and self.path.parent == SHIPPED

    @property
    def key(self) -> str:
        return self.definition.key or self.name

    @property
    def by(self) -> tuple[str, ...]:
        """The columns to group by, without `rules` and `choice`, by which every result is grouped anyway."""
        names = (name.strip().lower() for each in _listed(self.definition.by) for name in each.split(","))
        return tuple(dict.fromkeys(name for name in names if name not in ("", "rules", "choice")))

    @property
    def rules(self) -> tuple[str, ...]:
        return _listed(self.definition.rules)

    @property
    def compares_rules(self) -> bool:
        """Whether the rule sets are compared with each other. If there are choices, those are compared instead."""
        return len(self.rules) > 1 and len(self.definition.choices) < 2

    @property
    def hand(self) -> str:
        return " ".join(_listed(self.definition.hand))

    def question(self, language: str = "en") -> str:
        return (self.definition.question_hu if language == "hu" else "") or self.definition.question or self.name

    def choice_name(self, choice: str, language: str = "en") -> str:
        return self.definition.choices_hu.get(choice, choice) if language == "hu" else choice

    def changed(self, **keys: Any) -> "Study":
        return Study.of(self.name, self.tables() | keys, self.path)

    def tables(self) -> dict[str, Any]:
        tables: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self.definition))
        return tables

    def as_toml(self) -> str:
        return toml_document(self.tables())


def _listed(value: str | tuple[str, ...]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else value


def read_study(path: Path) -> Study:
    try:
        return Study.of(path.stem, load_toml(path), path)
    except UltiError as error:
        raise UltiError(joined(": ", [str(path), error.message])) from None


@cache
def shipped_studies() -> dict[str, Study]:
    return {path.stem: read_study(path) for path in sorted(SHIPPED.glob("*.toml"))}


def own_files(folder: DataFolder) -> dict[str, Path]:
    """The paths of the user's study files by name, without editors' hidden, backup and lock files."""
    paths = (path for path in sorted(folder.studies.glob("*")) if path.suffix.lower() == ".toml" and path.is_file())
    return {tidy_name(path.stem): path for path in paths if not path.name.startswith((".", "~", "#"))}


def all_studies(folder: DataFolder) -> tuple[list[Study], dict[str, str]]:
    """Return the studies, where a user's replaces a shipped one of its name; and the error of each unreadable file."""
    studies, mistakes = dict(shipped_studies()), dict[str, str]()
    for name, path in own_files(folder).items():
        try:
            studies[name] = read_study(path)
        except UltiError as error:
            mistakes[name] = error.message
    return list(studies.values()), mistakes


def find_study(folder: DataFolder, name_or_path: str) -> Study:
    path, own = Path(name_or_path), own_files(folder)
    if path.is_file():
        return read_study(path)
    name = tidy_name(name_or_path.removesuffix(".toml"))
    if name in own:
        return read_study(own[name])
    if name_or_path in shipped_studies():
        return shipped_studies()[name_or_path]
    guess = nearest(path.stem, [*own, *shipped_studies()])
    raise UltiError(tell("study.missing", name=quoted(name_or_path, 200), meant=quoted(guess)))


def name_for(question: str) -> str:
    """Turn a question into a safe file name."""
    return "-".join(re.findall(r"[a-z0-9]+", fold(question)))[:60].strip("-") or "study"


def save_study(folder: DataFolder, study: Study) -> Study:
    """Write a study to studies/, so that the nights add to the results already stored under its key."""
    if study.name != name_for(study.name):
        raise UltiError(tell("study.bad_name", name=quoted(study.name), meant=name_for(study.name)))
    path = own_files(folder).get(study.name, folder.studies / f"{study.name}.toml")
    if path.exists() or study.name in shipped_studies():
        raise UltiError(tell("study.name_taken", name=study.name))
    folder.studies.mkdir(exist_ok=True)
    write_whole(path, study.as_toml())
    return read_study(path)
