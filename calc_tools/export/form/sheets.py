"""The sheets of a form: read and write their cells, and put pictures on them."""

from dataclasses import dataclass
from xml.dom.minidom import Element, parseString

from openpyxl.formula.translate import Translator
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from calc_tools.export.form.package import (
    MAIN,
    RELATIONS,
    Package,
    add_child,
    children,
    point_to,
    set_text,
    text_of,
    within,
)
from calc_tools.export.xlsx.listing import storable
from calc_tools.model.address import cell_name

Box = tuple[int, int, int, int]  # left, top, right and bottom, counted from 1 as in the file
_OFFICE_TYPE = "application/vnd.openxmlformats-officedocument"
_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
_AFTER_DRAWING = ("legacyDrawing", "legacyDrawingHF", "drawingHF", "picture", "oleObjects", "controls",
                  "webPublishItems", "tableParts", "extLst", "AlternateContent")  # fmt: skip
_UNSET_FORMATS = ("", "0", "49")  # General and Text
_EMU_A_PIXEL = 9525
_PICTURE = f"""<oneCellAnchor xmlns="{_DRAWING}/spreadsheetDrawing" xmlns:a="{_DRAWING}/main" xmlns:r="{RELATIONS}">
<from><col>{{column}}</col><colOff>19050</colOff><row>{{row}}</row><rowOff>19050</rowOff></from>
<ext cx="{{width}}" cy="{{height}}"/>
<pic><nvPicPr><cNvPr id="{{number}}" name="Kenzan {{number}}"/><cNvPicPr/></nvPicPr>
<blipFill><a:blip r:embed="{{relation}}"/><a:stretch><a:fillRect/></a:stretch></blipFill>
<spPr><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></spPr></pic><clientData/></oneCellAnchor>"""


def box_of(reference: str) -> Box:
    left, top, right, bottom = range_boundaries(reference)
    return left or 1, top or 1, right or 16_384, bottom or 1_048_576


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    part: str
    root: Element

    @property
    def rows(self) -> list[Element]:
        return children(children(self.root, "sheetData")[0], "row")

    @property
    def cells(self) -> list[Element]:
        return [cell for row in self.rows for cell in children(row, "c")]

    @property
    def merges(self) -> list[Box]:
        groups = children(self.root, "mergeCells")
        return [box_of(each.getAttribute("ref")) for group in groups for each in children(group)]

    def pixels(self, box: Box) -> tuple[int, int]:
        left, top, right, bottom = box
        defaults = children(self.root, "sheetFormatPr")
        width = float((defaults and defaults[0].getAttribute("defaultColWidth")) or 9.14)
        height = float((defaults and defaults[0].getAttribute("defaultRowHeight")) or 15)
        widths, heights = dict.fromkeys(range(left, right + 1), width), dict.fromkeys(range(top, bottom + 1), height)
        for each in (column for group in children(self.root, "cols") for column in children(group)):
            covered = range(max(left, int(each.getAttribute("min"))), min(right, int(each.getAttribute("max"))) + 1)
            widths |= dict.fromkeys(covered, float(each.getAttribute("width") or width))
        for row in self.rows:
            if (number := int(row.getAttribute("r"))) in heights and row.getAttribute("ht"):
                heights[number] = float(row.getAttribute("ht"))
        return round(sum(widths.values()) * 7), round(sum(heights.values()) / 0.75)


class FormBook:
    def __init__(self, package: Package) -> None:
        self.package = package
        (self.part,) = package.related("", "officeDocument").values()
        self.root = package.root(self.part)
        parts = package.related(self.part, "worksheet")
        self.sheets = [
            Sheet(each.getAttribute("name"), part, package.root(part))
            for each in within(self.root, "sheet")
            if (part := parts.get(each.getAttributeNS(RELATIONS, "id")))
        ]
        tables = package.related(self.part, "sharedStrings").values()
        self._strings = [each for table in tables for each in children(package.root(table), "si")]
        (styles,) = package.related(self.part, "styles").values()
        self._styles = package.root(styles)
        (self._cell_formats,) = children(self._styles, "cellXfs")
        self._made_styles: dict[tuple[int, str], str] = {}
        for sheet in self.sheets:
            _spell_out(sheet)

    def runs(self, cell: Element) -> list[str]:
        """A cell's text, in pieces that may differ in font. Furigana is no part of it."""
        holders = children(cell, "is")
        if cell.getAttribute("t") == "s":
            holders = [self._strings[int(text_of(each))] for each in children(cell, "v")]
        runs = [run for holder in holders for run in (holder, *children(holder, "r"))]
        return [text_of(each) for run in runs for each in children(run, "t")]

    def write(self, cell: Element, value: float | str | None, number_format: str = "General") -> None:
        """The form's own number format stands, where it has one."""
        for child in children(cell):
            cell.removeChild(child)
        cell.setAttribute("t", "inlineStr" if isinstance(value, str) else "n")
        if isinstance(value, str):
            set_text(add_child(add_child(cell, "is"), "t", **{"xml:space": "preserve"}), storable(value))
        elif value is not None:
            set_text(add_child(cell, "v"), repr(value))
            style = int(cell.getAttribute("s") or 0)
            if children(self._cell_formats)[style].getAttribute("numFmtId") in _UNSET_FORMATS:
                cell.setAttribute("s", self._with_number_format(style, number_format))

    def _append_style(self, style: Element) -> str:
        self._cell_formats.appendChild(style)
        count = len(children(self._cell_formats))
        self._cell_formats.setAttribute("count", str(count))
        return str(count - 1)

    def _with_number_format(self, style: int, number_format: str) -> str:
        if (style, number_format) not in self._made_styles:
            known = children(self._styles, "numFmts") or [add_child(self._styles, "numFmts", children(self._styles)[0])]
            number = str(
                max([163, *(int(each.getAttribute("numFmtId")) for each in within(self._styles, "numFmt"))]) + 1
            )
            add_child(known[0], "numFmt", numFmtId=number, formatCode=number_format)
            known[0].setAttribute("count", str(len(children(known[0]))))
            copy = copy_of(children(self._cell_formats)[style])
            copy.setAttribute("numFmtId", number)
            copy.setAttribute("applyNumberFormat", "1")
            self._made_styles[style, number_format] = self._append_style(copy)
        return self._made_styles[style, number_format]

    def add_picture(self, sheet: Sheet, box: Box, png: bytes, size: tuple[int, int]) -> None:
        drawing = next(iter(self.package.related(sheet.part, "drawing").values()), None)
        if drawing is None:
            empty = f'<wsDr xmlns="{_DRAWING}/spreadsheetDrawing"/>'.encode()
            kind = f"{_OFFICE_TYPE}.drawing+xml"
            drawing, relation = self.package.add(sheet.part, "drawing", "xl/drawings/drawing{}.xml", kind, empty)
            later = next((each for each in children(sheet.root) if each.localName in _AFTER_DRAWING), None)
            point_to(add_child(sheet.root, "drawing", later), relation)
        _, relation = self.package.add(drawing, "image", "xl/media/kenzan{}.png", "image/png", png)
        root = self.package.root(drawing)
        number = max([5000, *(int(each.getAttribute("id")) for each in within(root, "cNvPr"))]) + 1
        width, height = (side * _EMU_A_PIXEL for side in size)
        xml = _PICTURE.format(
            column=box[0] - 1, row=box[1] - 1, width=width, height=height, number=number, relation=relation
        )
        anchor = parseString(xml).documentElement
        assert anchor and root.ownerDocument
        root.appendChild(root.ownerDocument.importNode(anchor, True))

    def add_sheet(self, name: str, rows: list[list[str]]) -> None:
        """Plain text: a column of labels, and one of sentences."""
        empty = (
            f'<worksheet xmlns="{MAIN}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><cols>'
            '<col min="1" max="1" width="20" customWidth="1"/><col min="2" max="2" width="90" customWidth="1"/></cols>'
            '<sheetData/><pageSetup paperSize="9" fitToHeight="0"/></worksheet>'
        )
        kind = f"{_OFFICE_TYPE}.spreadsheetml.worksheet+xml"
        part, relation = self.package.add(self.part, "worksheet", "xl/worksheets/sheet{}.xml", kind, empty.encode())
        listed = children(self.root, "sheets")[0]
        names = {each.getAttribute("name").casefold() for each in children(listed)}
        while name.casefold() in names:
            name += "_"
        number = max(int(each.getAttribute("sheetId")) for each in children(listed)) + 1
        point_to(add_child(listed, "sheet", name=name, sheetId=str(number)), relation)
        wrapped = add_child(
            self._cell_formats, "xf", numFmtId="0", fontId="0", fillId="0", borderId="0", applyAlignment="1"
        )
        add_child(wrapped, "alignment", vertical="top", wrapText="1")
        style, data = self._append_style(wrapped), children(self.package.root(part), "sheetData")[0]
        for index, texts in enumerate(rows):
            row = add_child(data, "row", r=str(index + 1))
            for column, text in enumerate(texts):
                self.write(add_child(row, "c", r=cell_name(index, column), s=style), text)

    def forget_results(self) -> None:
        """The form's formulas were last computed on placeholders. They are computed again when the copy is opened."""
        for cell in (cell for sheet in self.sheets for cell in sheet.cells if children(cell, "f")):
            cell.setAttribute("t", "n")
            for value in children(cell, "v"):
                cell.removeChild(value)
        self.package.remove(self.part, "calcChain")
        if not children(self.root, "calcPr"):
            ahead = [
                each
                for each in children(self.root)
                if each.localName in ("sheets", "functionGroups", "externalReferences", "definedNames")
            ]
            add_child(
                self.root, "calcPr", next(iter(children(self.root)[children(self.root).index(ahead[-1]) + 1 :]), None)
            )
        children(self.root, "calcPr")[0].setAttribute("fullCalcOnLoad", "1")


def copy_of(element: Element) -> Element:
    copy = element.cloneNode(True)
    assert copy
    return copy


def _spell_out(sheet: Sheet) -> None:
    """Give every row and cell its address, and every cell that shares a formula its own."""
    number, shared = 0, {}
    for row in sheet.rows:
        number, column = int(row.getAttribute("r") or number + 1), 0
        row.setAttribute("r", str(number))
        for cell in children(row, "c"):
            address = cell.getAttribute("r") or cell_name(number - 1, column)
            column = coordinate_to_tuple(address)[1]
            cell.setAttribute("r", address)
            for formula in (each for each in children(cell, "f") if each.getAttribute("t") == "shared"):
                if text_of(formula):
                    shared[formula.getAttribute("si")] = Translator(f"={text_of(formula)}", address)
                own = shared[formula.getAttribute("si")].translate_formula(address)[1:]
                cell.removeChild(formula)
                set_text(add_child(cell, "f", next(iter(children(cell)), None)), own)
