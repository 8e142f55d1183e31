"""Small pieces of HTML. What is not `Markup` already is escaped."""

from collections.abc import Iterable
from html import escape

from dashboards.components.words import say
from ulti_core.text.languages import spoken


class Markup(str):
    """Trusted HTML, which `safe` does not escape."""


def safe(text: object) -> Markup:
    """Escape a text, unless it is markup already. A `Message` is put in the reader's language."""
    return text if isinstance(text, Markup) else Markup(escape(spoken(text)))


def tag(name: str, /, *content: str, kind: str = "", key: str = "", **attributes: str | bool) -> Markup:
    """An HTML element of the class `kind`. In a `Clickable`, it is recreated when its `key` changes.

    An attribute that is empty or False is left out, and `aria_label` stands for `aria-label`.
    """
    written = ""
    for attribute, value in {"class": kind, "data-key": key, **attributes}.items():
        if value:
            written += f' {attribute.replace("_", "-")}="{"" if value is True else safe(value)}"'
    return Markup(f"<{name}{written}>{joined(content)}</{name}>")


def joined(items: Iterable[str], between: str = "") -> Markup:
    return Markup(between.join(map(safe, items)))


def sentence(key: str, **values: str) -> Markup:
    """Like `say`, where a value may be markup."""
    return Markup(say(key, **{name: safe(value) for name, value in values.items()}))


def row(*items: str) -> Markup:
    return tag("div", *items, kind="chips") if any(items) else Markup()


def fold(label: str, *content: str, is_open: bool = False, key: str = "") -> Markup:
    return tag("details", tag("summary", label), *content, key=key, open=is_open) if any(content) else Markup()


def plain_table(headings: Iterable[str], rows: Iterable[Iterable[str]], kind: str) -> Markup:
    return tag("table", table_row(headings, "th"), *map(table_row, rows), kind=kind)


def table_row(cells: Iterable[str], name: str = "td", kind: str = "") -> Markup:
    """A row of the class `kind`, whose cells are elements of this `name`."""
    return tag("tr", *(tag(name, cell) for cell in cells), kind=kind)


def lines(texts: Iterable[str]) -> Markup:
    return tag("ul", *(tag("li", text) for text in texts), kind="talk")
