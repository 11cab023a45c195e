"""Put results in place of a form's placeholders, and say beforehand what the copy would lose."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.dom.minidom import Element
from xml.parsers.expat import ExpatError

from openpyxl.formula.tokenizer import TokenizerError

from calc_tools.export.atomic import replacing
from calc_tools.export.cells import cell_value, table_rows
from calc_tools.export.document import Document, prepare
from calc_tools.export.files import refuse_source
from calc_tools.export.form.package import NOT_A_FORM, Package, children, text_of, within
from calc_tools.export.form.placeholders import PLACEHOLDER, Placeholders, repeats
from calc_tools.export.form.repeating import Repeat, has_objects_in, repeat_rows
from calc_tools.export.form.sheets import FormBook, Sheet, box_of
from calc_tools.export.options import Drawing, ExportOptions
from calc_tools.export.outline import heading, made_with, shown_origin
from calc_tools.model.chart import Chart
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import Problem, Progress, no_progress
from calc_tools.model.report import Report

FORM_ENDINGS = (".xlsx", ".xlsm")
_CHART_SIZE = (520, 260)
_SMALLEST_CHART = (160, 90)


@dataclass(frozen=True)
class FilledForm:
    """The copy, not yet written. Show `losses` before `save`."""

    form: Path
    losses: tuple[Message, ...]
    package: Package
    reports: Sequence[Report]

    def save(self, path: Path) -> None:
        if path.exists() and self.form.exists() and path.samefile(self.form):
            raise Problem(msg("The copy needs another name than the form, which is kept as it is."))
        if path.suffix.lower() != self.form.suffix.lower():
            raise Problem(msg("The copy's name must end in {ending}, as the form's does.", ending=self.form.suffix))
        refuse_source(path, self.reports)
        with replacing(path) as draft:
            self.package.save(draft)


def fill_form(
    form: Path, reports: Sequence[Report], options: ExportOptions, drawing: Drawing, progress: Progress = no_progress
) -> FilledForm:
    """Safe to call off the GUI thread. A placeholder that cannot be filled is a Problem that names its cell."""
    if form.suffix.lower() not in FORM_ENDINGS:
        raise Problem(NOT_A_FORM.fill(file=form.name))
    package = Package(form)
    try:
        book = FormBook(package)
    except KeyError, IndexError, ValueError, ExpatError, TokenizerError:
        raise Problem(NOT_A_FORM.fill(file=form.name)) from None
    filler = _Filler(book, prepare(reports, options, progress), drawing)
    if not any(filler.names_in(cell) for sheet in book.sheets for cell in sheet.cells):
        raise Problem(
            msg("{file} has no placeholders yet. Copy some from the list into its cells, and save it.", file=form.name)
        )
    try:
        filler.fill()
    except ExpatError, TokenizerError:  # in a drawing or a formula, which are read only now
        raise Problem(NOT_A_FORM.fill(file=form.name)) from None
    return FilledForm(form, tuple(dict.fromkeys(filler.losses)), package, reports)


class _Filler:
    def __init__(self, book: FormBook, document: Document, drawing: Drawing) -> None:
        self.book, self.document, self.drawing, self.say = book, document, drawing, document.say
        self.placeholders = Placeholders(document)
        self.losses: list[Message] = []
        self.characteristic_of: dict[Element, str] = {}  # by row

    def names_in(self, cell: Element) -> list[str]:
        return PLACEHOLDER.findall("".join(self.book.runs(cell)))

    def fill(self) -> None:
        book = self.book
        addresses = {cell: cell.getAttribute("r") for sheet in book.sheets for cell in sheet.cells}
        for sheet in book.sheets:
            self._note_what_stays_unfilled(sheet)
            for repeat in self._repeats(sheet)[::-1]:
                self._repeat(repeat, addresses)
        rows = [(sheet, row) for sheet in book.sheets for row in sheet.rows]
        for index, (sheet, row) in enumerate(rows):
            self.document.progress(index / len(rows))
            for cell in filter(self.names_in, children(row, "c")):
                place = f"{sheet.name}!{addresses[cell]}"  # as in the form, before rows moved
                try:
                    self._fill_cell(sheet, cell, self.characteristic_of.get(row), place)
                except Problem as problem:
                    raise Problem(msg("{name}: {value}", name=place, value=problem.message)) from None
        for report in self.document.reports:
            if (
                self.characteristic_of
                and report.parts
                and report.tables
                and (lacking := len(report.tables[0]) - len(report.parts)) > 0
            ):
                text = msg("{title}: results that could not be calculated ({count}) will have no row.")
                self.losses.append(text.fill(title=report.title, count=lacking))
        book.forget_results()
        book.add_sheet("Kenzan", self._origin_rows())
        if any(name.startswith("_xmlsignatures/") for name in book.package.parts):
            self.losses.append(msg("The form's digital signature will not be valid in the copy."))

    def _repeats(self, sheet: Sheet) -> list[Repeat]:
        """Neighbouring rows that have repeating placeholders, with the rows that these cells are merged with."""
        bottoms = {(left, top): bottom for left, top, _, bottom in sheet.merges}
        blocks: list[list[int]] = []
        for cell in (cell for cell in sheet.cells if any(map(repeats, self.names_in(cell)))):
            left, top, _, _ = box_of(cell.getAttribute("r"))
            if not blocks or top > blocks[-1][1] + 1:
                blocks.append([top, top])
            blocks[-1][1] = max(blocks[-1][1], bottoms.get((left, top), top))
        count = len(self.placeholders.characteristics)
        return [Repeat(sheet, top, bottom, count) for top, bottom in blocks if count]

    def _repeat(self, repeat: Repeat, addresses: dict[Element, str]) -> None:
        book, name = self.book, repeat.sheet.name
        if repeat.count > 1 and has_objects_in(book, repeat):
            text = msg("{sheet}: pictures, shapes, links and notes in row {row} will not be repeated.")
            self.losses.append(text.fill(sheet=name, row=repeat.top))
        if repeat.count > 1 and any(
            "/pivotTables/" in part or "/threadedComments/" in part for part in book.package.parts
        ):
            self.losses.append(
                msg("{sheet}: pivot tables and threaded comments will not follow the added rows.", sheet=name)
            )
        copies = repeat_rows(book, repeat)
        for characteristic, rows in zip(self.placeholders.characteristics, copies, strict=True):
            for row, first in zip(rows, copies[0], strict=True):
                self.characteristic_of[row] = characteristic
                addresses |= {
                    cell: addresses[old] for cell, old in zip(children(row, "c"), children(first, "c"), strict=True)
                }

    def _note_what_stays_unfilled(self, sheet: Sheet) -> None:
        package = self.book.package
        shapes = [package.root(part) for part in package.related(sheet.part, "drawing").values()]
        texts = ["".join(text_of(each) for shape in shapes for each in within(shape, "t"))]
        texts += [text_of(each) for margins in children(sheet.root, "headerFooter") for each in children(margins)]
        if any(map(PLACEHOLDER.search, texts)):
            self.losses.append(
                msg("{sheet}: placeholders in text boxes, headers and footers will not be filled.", sheet=sheet.name)
            )

    def _fill_cell(self, sheet: Sheet, cell: Element, each: str | None, place: str) -> None:
        runs, names = self.book.runs(cell), self.names_in(cell)
        values = {name: self.placeholders.find(name, each) for name in names}
        for chart in (value for value in values.values() if isinstance(value, Chart)):
            self._place_chart(sheet, cell, chart)
        shown = {name: "" if isinstance(value, Chart) else value for name, value in values.items()}
        if len(names) == 1 and not PLACEHOLDER.sub("", "".join(runs)).strip():
            self.book.write(cell, *cell_value(shown[names[0]], self.say))
            return
        self.book.write(cell, PLACEHOLDER.sub(lambda found: self.say(shown[found[1]]), "".join(runs)))
        if len(runs) > 1:
            self.losses.append(msg("{cell} has text in several fonts or colours, and will have one.", cell=place))

    def _place_chart(self, sheet: Sheet, cell: Element, chart: Chart) -> None:
        """It fills the merged cell that it stands in, if that is large enough."""
        own = box_of(cell.getAttribute("r"))
        box = next((merge for merge in sheet.merges if merge[:2] == own[:2]), own)
        width, height = (min(side - 4, 2000) for side in sheet.pixels(box))
        size = (width, height) if width >= _SMALLEST_CHART[0] and height >= _SMALLEST_CHART[1] else _CHART_SIZE
        scale = max(1, 420 / size[0], 200 / size[1])  # a small chart is drawn larger and shrunk, lettering and all
        picture = self.drawing.png(chart, self.say, (round(size[0] * scale), round(size[1] * scale)))
        self.book.add_picture(sheet, box, picture, size)

    def _origin_rows(self) -> list[list[str]]:
        say, rows = self.say, [[self.say(msg("Made with")), made_with()]]
        for report in self.document.sections:
            rows += [[], [say(msg("Result")), say(heading(report))], *map(list, shown_origin(report, say))]
        if changes := self.document.changes:
            rows += [[], [say(changes.title)]]
            rows += [[say(row[0]), " / ".join(map(say, row[1:]))] for row in table_rows(changes, say)]
        return rows
