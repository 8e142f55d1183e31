"""Small pieces of HTML. What is not `Markup` already is escaped."""

from collections.abc import Iterable

from dashboards.components.text import Markup, safe
from dashboards.components.words import say


def tag(name: str, *content: str, kind: str = "", key: str = "") -> Markup:
    """An HTML element of the class `kind`. In a `Clickable`, it is recreated when its `key` changes."""
    attributes = (f' class="{kind}"' if kind else "") + (f' data-key="{safe(key)}"' if key else "")
    return Markup(f"<{name}{attributes}>{joined(content)}</{name}>")


def joined(items: Iterable[str], between: str = "") -> Markup:
    return Markup(between.join(map(safe, items)))


def sentence(key: str, **values: str) -> Markup:
    """Like `say`, where a value may be markup."""
    return Markup(say(key, **{name: safe(value) for name, value in values.items()}))


def row(*items: str) -> Markup:
    return tag("div", *items, kind="chips") if any(items) else Markup()


def fold(label: str, *content: str, is_open: bool = False, key: str = "") -> Markup:
    opening = f'<details data-key="{safe(key)}"{" open" if is_open else ""}>'
    return Markup(f"{opening}{tag('summary', label)}{joined(content)}</details>" if any(content) else "")


def plain_table(headings: Iterable[str], rows: Iterable[Iterable[str]], kind: str) -> Markup:
    return tag("table", table_row(headings, "th"), *map(table_row, rows), kind=kind)


def table_row(cells: Iterable[str], name: str = "td", kind: str = "") -> Markup:
    """A row of the class `kind`, whose cells are elements of this `name`."""
    return tag("tr", *(tag(name, cell) for cell in cells), kind=kind)


def anchor(text: str, target: str) -> Markup:
    return Markup(f'<a href="{safe(target)}">{safe(text)}</a>')


def lines(texts: Iterable[str]) -> Markup:
    return tag("ul", *(tag("li", text) for text in texts), kind="talk")
