"""The merged cells of an OpenDocument workbook, which calamine does not give."""

import zipfile
from collections import defaultdict
from xml.etree import ElementTree

from calc_tools.model.grid import Box

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def merges_by_sheet(archive: zipfile.ZipFile) -> dict[str, list[Box]]:
    merges: dict[str, list[Box]] = defaultdict(list)
    if b"-spanned=" not in archive.read("content.xml"):
        return merges
    found: list[Box] = []
    row = column = 0
    with archive.open("content.xml") as content:
        for _, element in ElementTree.iterparse(content):
            tag = element.tag.removeprefix(_TABLE)
            if tag in ("table-cell", "covered-table-cell"):
                down, across = _count(element, "rows-spanned"), _count(element, "columns-spanned")
                found += [(row, column, row + down - 1, column + across - 1)] if down * across > 1 else []
                column += _count(element, "columns-repeated")
            elif tag == "table-row":
                row, column = row + _count(element, "rows-repeated"), 0
                element.clear()
            elif tag == "table":
                merges[element.get(f"{_TABLE}name", "")], found, row = found, [], 0
    return merges


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
