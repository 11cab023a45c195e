"""Repeat a block of rows as Excel's "Insert Copied Cells" does: all that lies below, or points there, moves down."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.dom.minidom import Element

from openpyxl.formula.tokenizer import Token, Tokenizer
from openpyxl.formula.translate import Translator

from calc_tools.export.form.package import add_child, children, set_text, text_of, within
from calc_tools.export.form.sheets import FormBook, Sheet, box_of, copy_of

_LAST_ROW = 1_048_576
_REFERENCE = re.compile(r"(\$?[A-Z]{1,3}|(?=\$?\d+:))(\$?)(\d+)(?::(\$?[A-Z]{1,3}|)(\$?)(\d+))?")
_FORMULAS = ("f", "formula", "formula1", "formula2", "definedName")
_NOTE_PLACE = re.compile(rb"(<\w+:(Row|Anchor)>)([\s\d,]+)")


@dataclass(frozen=True)
class Repeat:
    sheet: Sheet
    top: int  # counted from 1
    bottom: int
    count: int

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    def moved(self, row: int) -> int:
        return min(_LAST_ROW, row + self.height * (self.count - 1)) if row > self.bottom else row

    def reference(self, text: str, grows: bool = True) -> str:
        """A range that takes in the whole block grows with it, as a total under a column should."""
        if not (found := _REFERENCE.fullmatch(text)):
            return text
        first = f"{found[1]}{found[2]}{self.moved(int(found[3]))}"
        if found[6] is None:
            return first
        last = int(found[6])
        takes_it_in = int(found[3]) <= self.top and last == self.bottom and (grows or bool(found[5]))
        return f"{first}:{found[4]}{found[5]}{self.moved(last + 1) - 1 if takes_it_in else self.moved(last)}"

    def formula(self, text: str, is_own: bool, grows: bool = True) -> str:
        """`is_own` says that it stands on the block's sheet, which it then need not name."""
        tokens = Tokenizer(f"={text}")
        for token in tokens.items:
            if token.type == Token.OPERAND and token.subtype == Token.RANGE:
                sheet, mark, cells = token.value.rpartition("!")
                named = sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet
                if named.casefold() == self.sheet.name.casefold() if mark else is_own:
                    token.value = sheet + mark + self.reference(cells, grows)
        return "".join(token.value for token in tokens.items)

    def areas(self, text: str) -> list[str]:
        """An area inside the block comes once for each copy."""
        _, top, _, bottom = box_of(text)
        if self.top <= top and bottom <= self.bottom:
            return [_lowered(text, copy * self.height) for copy in range(self.count)]
        return [self.reference(text)]


def _lowered(formula: str, rows: int) -> str:
    return str(Translator(f"={formula}", "A1").translate_formula(row_delta=rows))[1:]


def repeat_rows(book: FormBook, repeat: Repeat) -> list[list[Element]]:
    """Gives the rows of each copy, the first being the block itself."""
    sheet = repeat.sheet
    block = [row for row in sheet.rows if repeat.top <= int(row.getAttribute("r")) <= repeat.bottom]
    _move_formulas(book, repeat, {id(formula) for row in block for formula in within(row, "f")})
    _move_areas(repeat)
    _move_objects(book, repeat)
    below = [row for row in sheet.rows if int(row.getAttribute("r")) > repeat.bottom]
    for row in below:
        _renumber(row, repeat.moved(int(row.getAttribute("r"))))
    data, copies = children(sheet.root, "sheetData")[0], [block]
    for copy in range(1, repeat.count):
        copies.append([copy_of(row) for row in block])
        for row in copies[-1]:
            _renumber(row, int(row.getAttribute("r")) + copy * repeat.height)
            for formula in within(row, "f"):
                set_text(formula, _lowered(text_of(formula), copy * repeat.height))
            data.insertBefore(row, below[0] if below else None)
    return copies


def _renumber(row: Element, number: int) -> None:
    step = number - int(row.getAttribute("r"))
    row.setAttribute("r", str(number))
    for cell in children(row, "c"):
        cell.setAttribute("r", cell.getAttribute("r").rstrip("0123456789") + str(number))
        for array in (each for each in children(cell, "f") if each.getAttribute("ref")):
            array.setAttribute("ref", _lowered(array.getAttribute("ref"), step))


def _move_formulas(book: FormBook, repeat: Repeat, in_block: set[int]) -> None:
    charts = [book.package.root(name) for name in book.package.parts if re.search(r"/charts/chart\w*\.xml$", name)]
    for root in (book.root, *(sheet.root for sheet in book.sheets), *charts):
        for element in (each for name in _FORMULAS for each in within(root, name) if text_of(each).strip()):
            # A rule's formula speaks of one row, like those of the block's own cells.
            grows = id(element) not in in_block and element.localName in ("f", "definedName")
            set_text(element, repeat.formula(text_of(element), root is repeat.sheet.root, grows))


def _move_areas(repeat: Repeat) -> None:
    root = repeat.sheet.root

    def spread(areas: str) -> str:
        return " ".join(each for area in areas.split() for each in repeat.areas(area))

    for group in children(root, "mergeCells"):
        for merge in children(group):
            group.removeChild(merge)
            for area in repeat.areas(merge.getAttribute("ref")):
                add_child(group, "mergeCell", ref=area)
        group.setAttribute("count", str(len(children(group))))
    for element in within(root, "*"):
        if element.hasAttribute("sqref") and element.localName != "selection":
            element.setAttribute("sqref", spread(element.getAttribute("sqref")))
        elif element.localName == "sqref":
            set_text(element, spread(text_of(element)))
        elif element.localName in ("dimension", "autoFilter", "hyperlink"):
            grows = element.localName != "hyperlink"
            element.setAttribute("ref", repeat.reference(element.getAttribute("ref"), grows))
    for each in (each for breaks in children(root, "rowBreaks") for each in children(breaks)):
        each.setAttribute("id", str(repeat.moved(int(each.getAttribute("id")) + 1) - 1))


def _roots(book: FormBook, sheet: Sheet, kind: str) -> list[Element]:
    return [book.package.root(part) for part in book.package.related(sheet.part, kind).values()]


def _anchors(book: FormBook, sheet: Sheet) -> Iterator[list[Element]]:
    """For each picture, shape and control: the elements that hold its first and last row, counted from 0."""
    for root in (sheet.root, *_roots(book, sheet, "drawing")):
        for name in ("twoCellAnchor", "oneCellAnchor", "anchor"):
            for anchor in within(root, name):
                yield [row for end in ("from", "to") for each in children(anchor, end) for row in children(each, "row")]


def _move_objects(book: FormBook, repeat: Repeat) -> None:
    sheet, package = repeat.sheet, book.package
    for rows in _anchors(book, sheet):
        if rows and (step := repeat.moved(top := int(text_of(rows[0])) + 1) - top):  # it moves whole, or not at all
            for row in rows:
                set_text(row, str(int(text_of(row)) + step))
    for root in (*_roots(book, sheet, "comments"), *_roots(book, sheet, "table")):
        for element in (each for each in (root, *within(root, "*")) if each.hasAttribute("ref")):
            element.setAttribute("ref", repeat.reference(element.getAttribute("ref")))

    def move_note(found: re.Match[bytes]) -> bytes:
        numbers = [int(each) for each in found[3].split(b",")]
        for index in (0,) if found[2] == b"Row" else (2, 6):
            numbers[index] = repeat.moved(numbers[index] + 1) - 1
        return found[1] + ", ".join(map(str, numbers)).encode()

    for part in package.related(sheet.part, "vmlDrawing").values():  # Excel's own is not always well-formed XML
        package.parts[part] = _NOTE_PLACE.sub(move_note, package.parts[part])


def has_objects_in(book: FormBook, repeat: Repeat) -> bool:
    """Whether a picture, shape, control, link or note starts in the block. These are not repeated."""
    sheet = repeat.sheet
    tops = [int(text_of(rows[0])) + 1 for rows in _anchors(book, sheet) if rows]
    notes = [note for root in _roots(book, sheet, "comments") for note in within(root, "comment")]
    tops += [box_of(each.getAttribute("ref"))[1] for each in (*notes, *within(sheet.root, "hyperlink"))]
    return any(repeat.top <= top <= repeat.bottom for top in tops)
