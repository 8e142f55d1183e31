"""Find and read rule sets: the shipped ones, and house rules that extend them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ulti_core.errors import RulesError, UltiError, nearest, quoted
from ulti_core.rules.options import Options
from ulti_core.rules.ruleset import RuleSet
from ulti_core.text.languages import tell
from ulti_core.text.tables import convert_tables
from ulti_core.text.toml import load_toml
from ulti_core.text.words import fold, tidy_name

DEFAULT_RULES = "rablo"
_PRESETS = {path.stem: path for path in sorted(Path(__file__).with_name("presets").glob("*.toml"))}
SHIPPED = tuple(_PRESETS)


@cache
def shipped(name: str) -> RuleSet:
    return _read(_PRESETS[name], is_root=name == DEFAULT_RULES)


def extend(base: RuleSet | None, name: str, changes: Mapping[str, Any], description: str = "") -> RuleSet:
    """A rule set that differs from another by some options, given as TOML tables."""
    tables: dict[str, Any] = base.tables() if base else {}
    for key, table in changes.items():
        tables[key] = tables.get(key, {}) | table if isinstance(table, dict) else table
    try:
        return RuleSet(name, convert_tables(tables, Options), description)
    except UltiError as error:
        raise RulesError(tell("rules.wrong", name=quoted(name), cause=error.message)) from None


def with_options(base: RuleSet, name: str, options: Mapping[str, Any]) -> RuleSet:
    """Like `extend`, but the options are given by their full names, such as `values.ulti`."""
    tables: dict[str, dict[str, Any]] = {}
    for option, value in options.items():
        if option not in (known := base.flat_options()):
            raise RulesError(tell("option.missing", name=quoted(option), meant=nearest(option, known)))
        section, _, key = option.partition(".")
        tables.setdefault(section, {})[key] = value
    return extend(base, name, tables)


def from_document(name: str, document: Mapping[str, Any]) -> RuleSet:
    """A rule set from the contents of a house rules file."""
    changes = dict(document)
    base, description = changes.pop("extends", None), str(changes.pop("description", ""))
    if base not in SHIPPED:
        meant = nearest(base or DEFAULT_RULES, SHIPPED)
        raise RulesError(tell("rules.no_base", name=quoted(name), choices=", ".join(SHIPPED), meant=meant))
    return extend(shipped(base), name, changes, description)


def to_document(rules: RuleSet) -> dict[str, Any]:
    """The shortest house rules file that gives these rules."""
    tables = rules.tables()

    def changes_from(base: str) -> dict[str, dict[str, Any]]:
        plain = shipped(base).tables()
        changed = {
            section: {key: value for key, value in table.items() if value != plain[section][key]}
            for section, table in tables.items()
        }
        return {section: table for section, table in changed.items() if table}

    base = min(("basic", "rablo", "ulti120", "ultiarena"), key=lambda name: sum(map(len, changes_from(name).values())))
    return {"extends": base, **changes_from(base)}


def is_shipped(rules: RuleSet) -> bool:
    return rules.name in SHIPPED and rules == shipped(rules.name)


def _read(path: Path, is_root: bool = False) -> RuleSet:
    try:
        document = load_toml(path)
    except UltiError as error:
        raise RulesError(tell("rules.unreadable", path=path, cause=error.message)) from None
    if is_root:
        return extend(None, path.stem, document, document.pop("description"))
    return from_document(tidy_name(path.stem), document)


class RuleLibrary:
    """The shipped rule sets, and those in one folder."""

    def __init__(self, folder: Path | None = None) -> None:
        paths = sorted(folder.glob("*.toml")) if folder else []
        self._paths = {fold(path.stem): path for path in paths}
        self._found: dict[str, RuleSet] = {}

    def names(self) -> list[str]:
        return [*SHIPPED, *(path.stem for name, path in self._paths.items() if name not in SHIPPED)]

    def named(self, name: str) -> RuleSet:
        """Find a rule set by the name that a record gives. The name cannot reach a file outside the folder."""
        if name not in self._found:
            self._found[name] = self._find(name)
        return self._found[name]

    def _find(self, name: str) -> RuleSet:
        key = fold(name).removeprefix("rules/").removesuffix(".toml")
        if key in SHIPPED and key in self._paths:
            own = _read(self._paths[key])
            if own.options != shipped(key).options:
                raise RulesError(tell("rules.name_taken", path=self._paths[key]))
        if key in SHIPPED:
            return shipped(key)
        if key in self._paths:
            return _read(self._paths[key])
        raise RulesError(tell("rules.missing", name=quoted(name), meant=nearest(name, self.names())))

    def load(self, name_or_path: str | Path) -> RuleSet:
        """The rule set that a user asks for, by name or as a TOML file."""
        path = Path(name_or_path)
        if path.suffix.lower() == ".toml" and (path.exists() or fold(path.stem) not in self._paths):
            return _read(path)
        return self.named(str(name_or_path))


def load_rules(rules: str | Path | RuleSet = DEFAULT_RULES) -> RuleSet:
    """A shipped rule set by name, or house rules from a TOML file."""
    return rules if isinstance(rules, RuleSet) else RuleLibrary().load(rules)
