"""Find what is struck out in a workbook. Calamine gives only values, so it would pass for text that stands."""

import io
import re
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element, fromstring, iterparse

_MAY_BE_STRUCK = re.compile(rb'strike(?! val="(?:0|false)")[\s/>]|line-through-style="(?!none)')


def struck_rows(parts: Mapping[str, bytes]) -> dict[str, list[int]]:
    """The numbers of the rows with struck-out text, by worksheet, from the XML parts of an xlsx or ods file."""
    found: dict[str, list[int]] = {}
    if any((b"strike" in xml or b"line-through" in xml) and _MAY_BE_STRUCK.search(xml) for xml in parts.values()):
        for title, line in _in_ods(parts) if "content.xml" in parts else _in_xlsx(parts):
            found.setdefault(title, []).append(line)
    return found


def _in_xlsx(parts: Mapping[str, bytes]) -> Iterator[tuple[str, int]]:
    def has_strike(element: Element) -> bool:
        return any(line.get("val") not in ("0", "false") for line in element.iterfind(".//{*}strike"))

    def elements(part: str, path: str) -> list[Element]:
        return fromstring(parts.get(f"xl/{part}", b"<none/>")).findall(path)

    fonts = {str(at) for at, font in enumerate(elements("styles.xml", "{*}fonts/*")) if has_strike(font)}
    styles = {
        str(at) for at, style in enumerate(elements("styles.xml", "{*}cellXfs/*")) if style.get("fontId") in fonts
    }
    texts = {str(at) for at, text in enumerate(elements("sharedStrings.xml", "{*}si")) if has_strike(text)}
    paths = {each.get("Id"): each.get("Target", "") for each in elements("_rels/workbook.xml.rels", "*")}

    def is_struck(cell: Element) -> bool:
        is_in_part = has_strike(cell) or (cell.get("t") == "s" and cell.findtext("{*}v") in texts)
        return _has_text(cell) and (is_in_part or cell.get("s") in styles)

    for sheet in elements("workbook.xml", "{*}sheets/*"):
        path, line = paths[_attribute(sheet, "id")].removeprefix("/xl/"), 0
        for _, row in iterparse(io.BytesIO(parts[f"xl/{path}"])):
            if row.tag.endswith("}row"):
                line = int(row.get("r", line + 1))
                if any(map(is_struck, row)):
                    yield _attribute(sheet, "name"), line
                row.clear()  # a large worksheet does not fit into memory as a tree


def _in_ods(parts: Mapping[str, bytes]) -> Iterator[tuple[str, int]]:
    styles, line, title = set[str](), 1, ""
    for part in "styles.xml", "content.xml":
        for event, element in iterparse(io.BytesIO(parts.get(part, b"<none/>")), ("start", "end")):
            match event, element.tag.rpartition("}")[2]:
                case "end", "style":
                    own = max((_attribute(each, "text-line-through-style") for each in element), default="")
                    if own != "none" and (own or _attribute(element, "parent-style-name") in styles):
                        styles.add(_attribute(element, "name"))
                case "start", "table":
                    title, line = _attribute(element, "name"), 1
                case "end", "table-row":
                    if any(_attribute(each, "style-name") in styles and _has_text(each) for each in element.iter()):
                        yield title, line
                    line += int(_attribute(element, "number-rows-repeated") or 1)
                    element.clear()


def _has_text(element: Element) -> bool:
    return any(map(str.strip, element.itertext()))


def _attribute(element: Element, name: str) -> str:
    """An attribute's value, whatever its namespace, or ""."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")
