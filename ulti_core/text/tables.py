"""Check a user's TOML tables against a typed structure, suggesting the nearest valid key or value. Also write TOML."""

from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from ulti_core.errors import UltiError, nearest, quoted
from ulti_core.text.languages import tell

Shape = TypeVar("Shape", bound=msgspec.Struct)
_type_info = cache(inspect.type_info)


def convert_tables(tables: Mapping[str, Any], shape: type[Shape]) -> Shape:
    _check(tables, _type_info(shape), "", shape)
    try:
        return msgspec.convert(tables, shape)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).replace("`", "").partition(" - at $.")
        raise UltiError(tell("option.wrong", cause=f"{place}: {problem}" if place else problem)) from None


def bare_type(kind: inspect.Type) -> inspect.Type:
    """A field's type without its description, and without None as an alternative."""
    if isinstance(kind, inspect.Metadata):
        return bare_type(kind.type)
    if isinstance(kind, inspect.UnionType) and kind.includes_none:
        return bare_type(kind.types[0])
    return kind


def _all_keys(kind: inspect.Type, path: str) -> list[str]:
    kind = bare_type(kind)
    if isinstance(kind, inspect.VarTupleType):
        return _all_keys(kind.item_type, path)
    if not isinstance(kind, inspect.StructType):
        return []
    keys = {path + field.encode_name: field.type for field in kind.fields}
    return [*keys, *(inner for key, field in keys.items() for inner in _all_keys(field, key + "."))]


def _check(value: Any, kind: inspect.Type, path: str, shape: type) -> None:
    kind, name = bare_type(kind), path.rstrip(".")
    if isinstance(kind, inspect.StructType) and isinstance(value, Mapping):
        fields = {field.encode_name: field.type for field in kind.fields}
        for key, inner in value.items():
            if key not in fields:
                keys = _all_keys(_type_info(shape), "")
                elsewhere = [each for each in keys if each.endswith(f".{key}")]
                suggestion = nearest(path + key, elsewhere or keys)
                raise UltiError(tell("option.missing", name=quoted(path + key), meant=suggestion))
            if inner is not None:
                _check(inner, fields[key], f"{path}{key}.", shape)
    elif isinstance(kind, inspect.VarTupleType) and isinstance(value, list):
        for item in value:
            _check(item, kind.item_type, path, shape)
    elif isinstance(kind, inspect.BoolType) and not isinstance(value, bool):
        meant = "false" if str(value).lower() in ("no", "nem", "off", "0", "false") else "true"
        raise UltiError(tell("option.not_boolean", name=name, value=quoted(value), meant=meant))
    elif isinstance(kind, inspect.LiteralType) and (value not in kind.values or isinstance(value, bool)):
        choices = [str(choice) for choice in kind.values]
        if isinstance(value, int) and isinstance(kind.values[0], int):
            meant = min(choices, key=lambda choice: abs(int(choice) - value))
        else:
            meant = nearest(value, choices)
        raise UltiError(
            tell("option.not_a_choice", name=name, choices=", ".join(choices), value=quoted(value), meant=meant)
        )


def toml_value(value: object) -> str:
    """A plain value as it is written in a TOML file."""
    return msgspec.json.encode(value).decode()


def toml_document(document: Mapping[str, Any]) -> str:
    """Plain values, and tables of plain values, as the text of a TOML file."""
    lines = [f"{key} = {toml_value(value)}" for key, value in document.items() if not isinstance(value, dict)]
    for name, table in document.items():
        if isinstance(table, dict):
            lines += ["", f"[{name}]", *(f"{toml_value(key)} = {toml_value(value)}" for key, value in table.items())]
    return "\n".join(lines).replace("\x7f", "\\u007f") + "\n"
