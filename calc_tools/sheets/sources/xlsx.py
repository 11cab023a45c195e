"""What an xlsx sheet holds besides its values: merges, formulas, hidden rows, formats, and how far it reaches."""

import html
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from xml.etree import ElementTree

import numpy as np

from calc_tools.model.address import cell_name, column_letters, column_number
from calc_tools.model.decimals import Mask
from calc_tools.model.grid import BLANK, NUMBER, Grid, Indexes
from calc_tools.model.message import msg
from calc_tools.model.problem import Progress
from calc_tools.sheets.notes import MOST_NAMED, Note, first_few
from calc_tools.sheets.sources.builder import show_as_percent, telling_format
from calc_tools.sheets.sources.limits import check_extent

Cell = tuple[int, int]
_PIECE = 1 << 22
_ROOMY = 2_000_000  # calamine keeps a full rectangle; one of this many cells costs little, however empty
LONGEST_GAP = 26  # so that columns A to Z never move
_PLACE = re.compile(rb""" r=["']([A-Z]{1,3})(\d+)["']""")
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d')
_ROW_NUMBER = re.compile(rb""" r=["'](\d+)""")
_MERGE = re.compile(rb"""mergeCell ref=["']([A-Z]+)(\d+):([A-Z]+)(\d+)""")
_HIDDEN = re.compile(rb""" hidden=["'](?:1|true)""")


@dataclass(eq=False)
class Extras:
    """All places are the sheet's own."""

    merges: list[tuple[Cell, Cell]] = field(default_factory=list)
    formulas: dict[Cell, str] = field(default_factory=dict)
    unsaved: list[Cell] = field(default_factory=list)  # formulas without a value
    hidden_rows: list[int] = field(default_factory=list)
    percents: list[Cell] = field(default_factory=list)
    padded: list[tuple[Cell, int]] = field(default_factory=list)  # whole numbers shown with leading zeros
    sparse: tuple[Indexes, Indexes] | None = None  # the rows and columns to keep of a sheet with far stray cells

    def applied(self, grid: Grid, notes: list[Note]) -> Grid:
        if self.sparse:
            grid = replace(grid, rows=self.sparse[0][grid.rows], columns=self.sparse[1][grid.columns])
        if self.unsaved:
            cells = first_few([cell_name(*cell) for cell in self.unsaved[:MOST_NAMED]], len(self.unsaved))
            text = msg("Formulas have no saved value, and count as missing: {cells}. Save the file again in Excel.")
            notes.append(Note(text.fill(cells=cells), cell_name(*self.unsaved[0]), "warning", sheet=grid.name))
        if not grid.codes.size:
            return grid
        rows, columns, inside = _located(grid, self.percents)
        show_as_percent(grid, rows[inside], columns[inside])
        texts = list(grid.texts)
        for row, column, known, (_, digits) in zip(
            *_located(grid, [x for x, _ in self.padded]), self.padded, strict=True
        ):
            if known and grid.codes[row, column] == NUMBER and grid.numbers[row, column].is_integer():
                texts.append(f"{grid.numbers[row, column]:0{digits}.0f}")
                grid.codes[row, column], grid.numbers[row, column] = len(texts) - 1, np.nan
        rows, columns, inside = _located(grid, list(self.formulas))
        places = zip(rows.tolist(), columns.tolist(), strict=True)
        formulas = {
            place: text for place, known, text in zip(places, inside, self.formulas.values(), strict=True) if known
        }
        tops, lefts, inside = _located(grid, [first for first, _ in self.merges])
        bottoms, rights, _ = _located(grid, [last for _, last in self.merges])
        boxes = np.column_stack((tops, lefts, bottoms, rights))[inside]
        hidden = np.flatnonzero(np.isin(grid.rows, self.hidden_rows))
        hidden = hidden[(grid.codes[hidden] != BLANK).any(1)]
        merges = tuple((a, b, c, d) for a, b, c, d in boxes.tolist())
        return replace(grid, texts=texts, formulas=formulas, merges=merges, hidden_rows=tuple(hidden.tolist()))


def _located(grid: Grid, cells: list[Cell]) -> tuple[Indexes, Indexes, Mask]:
    """The nearest grid positions at or before the cells, and which of them are the cells themselves."""
    wanted = np.array(cells, np.int32).reshape(-1, 2)
    rows = np.maximum(np.searchsorted(grid.rows, wanted[:, 0], "right") - 1, 0).astype(np.int32)
    columns = np.maximum(np.searchsorted(grid.columns, wanted[:, 1], "right") - 1, 0).astype(np.int32)
    return rows, columns, (grid.rows[rows] == wanted[:, 0]) & (grid.columns[columns] == wanted[:, 1])


class Package:
    """The parts of an xlsx file. Sheets are searched as bytes, ten times as fast as they could be parsed."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        targets = {each.get("Id"): each.get("Target", "") for each in self._xml("xl/_rels/workbook.xml.rels")}
        self._paths = {
            sheet.get("name"): posixpath.normpath(posixpath.join("/xl", targets[value]))[1:].lower()
            for sheet in self._xml("xl/workbook.xml").iterfind(".//{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id") and value in targets
        }
        self._formats = self._telling_formats() if "xl/styles.xml" in self._members else {}

    @classmethod
    def of(cls, archive: zipfile.ZipFile) -> Package | None:
        """None for the other zipped kinds of workbook."""
        return cls(archive) if "xl/workbook.xml" in (x.lower().replace("\\", "/") for x in archive.namelist()) else None

    def _xml(self, path: str) -> ElementTree.Element:
        return ElementTree.fromstring(self._archive.read(self._members[path]))

    def _telling_formats(self) -> dict[bytes, int]:
        """By style number: 0 for a percentage, or the digits to which a whole number is padded."""
        styles = self._xml("xl/styles.xml")
        codes = {"9": "0%", "10": "0.00%"}
        codes |= {x.get("numFmtId", ""): x.get("formatCode", "") for x in styles.iterfind("{*}numFmts/{*}numFmt")}
        used = (telling_format(codes.get(x.get("numFmtId", ""), "")) for x in styles.iterfind("{*}cellXfs/{*}xf"))
        return {b"%d" % index: digits for index, digits in enumerate(used) if digits is not None}

    def _pieces(self, name: str) -> Iterator[tuple[bytes, bytes, float]]:
        """Whole rows of the sheet's XML, the prefix of its tags, and the share that is done."""
        member = self._archive.getinfo(self._members[self._paths[name]])
        with self._archive.open(member) as stream:
            rest, prefix = b"", None
            while piece := stream.read(_PIECE):
                if prefix is None:
                    prefix = found[1] if (found := re.search(rb"<(\w+:)worksheet", piece[:2000])) else b""
                piece = rest + piece
                cut = piece.rfind(b"<%brow " % prefix)
                cut = cut if cut > 0 else max(piece.rfind(b"<"), 0) or len(piece)
                rest = piece[cut:]
                yield piece[:cut], prefix, stream.tell() / member.file_size
            yield rest, prefix or b"", 1

    def scan(self, name: str, progress: Progress) -> Extras:
        extras, height, width, size = Extras(), 0, 26, 0
        for piece, prefix, done in self._pieces(name):
            progress(done)
            size += len(piece)
            self._add_formulas(piece, prefix, extras)
            self._add_formats(piece, extras)
            for found in _HIDDEN.finditer(piece):
                tag = piece[piece.rfind(b"<", 0, found.start()) : piece.find(b">", found.end())]
                if tag.startswith(b"<%brow " % prefix) and (number := _ROW_NUMBER.search(tag)):
                    extras.hidden_rows.append(int(number[1]) - 1)
            if b"mergeCell " in piece:
                extras.merges += [(_cell(a, b), _cell(c, d)) for a, b, c, d in _MERGE.findall(piece)]
            if number := _ROW_NUMBER.search(piece, max(piece.rfind(b"<%brow " % prefix), 0)):
                height = max(height, int(number[1]))
            width = max([width, *(column_number(x.decode()) + 1 for x in set(_FAR_COLUMN.findall(piece)))])
        if height * width > max(_ROOMY, size // 2):
            extras.sparse = self._lines_to_keep(name)
        return extras

    def _add_formulas(self, piece: bytes, prefix: bytes, extras: Extras) -> None:
        formula = rb"<%bf(?: [^>]*?)?(?:/>|>([^<]*)</%bf>)\s*(<%b(?:v>[^<]|is>))?" % (prefix, prefix, prefix)
        for found in re.finditer(formula, piece):
            start = piece.rfind(b"<", 0, found.start())
            if place := _PLACE.search(piece, start, found.start()):
                cell = _cell(*place.groups())
                extras.formulas[cell] = html.unescape((found[1] or b"").decode())
                if not found[2] and b't="str"' not in piece[start : found.start()]:
                    extras.unsaved.append(cell)

    def _add_formats(self, piece: bytes, extras: Extras) -> None:
        if not self._formats:
            return
        for found in re.finditer(rb' s="(%b)"[^>/]*>' % b"|".join(self._formats), piece):
            if place := _PLACE.search(piece, piece.rfind(b"<", 0, found.start()), found.end()):
                if digits := self._formats[found[1]]:
                    extras.padded.append((_cell(*place.groups()), digits))
                else:
                    extras.percents.append(_cell(*place.groups()))

    def _lines_to_keep(self, name: str) -> tuple[Indexes, Indexes]:
        rows: set[bytes] = set()
        columns: set[bytes] = set()
        for piece, _, _ in self._pieces(name):
            rows.update(_ROW_NUMBER.findall(piece))
            columns.update(re.findall(rb' r="([A-Z]{1,3})\d', piece))
        return _with_short_gaps({int(x) - 1 for x in rows}), _with_short_gaps(
            {column_number(x.decode()) for x in columns}
        )

    def closed_up(self, name: str, extras: Extras) -> io.BytesIO:
        """A copy in memory in which the sheet's long empty stretches are closed up."""
        assert extras.sparse
        rows, columns = ({old: new for new, old in enumerate(kept.tolist()) if old != new} for kept in extras.sparse)
        check_extent(len(extras.sparse[0]), len(extras.sparse[1]))

        def moved(found: re.Match[bytes]) -> bytes:
            row, column = _cell(*found.groups())
            return b' r="%b%d"' % (column_letters(columns.get(column, column)).encode(), rows.get(row, row) + 1)

        copy = io.BytesIO()
        with zipfile.ZipFile(copy, "w") as target:
            for path, member in self._members.items():
                if path not in self._paths.values() and path.endswith((".xml", ".rels")):
                    target.writestr(member, self._archive.read(member))
            with target.open(self._members[self._paths[name]], "w") as stream:
                for piece, prefix, _ in self._pieces(name):
                    last = _ROW_NUMBER.search(piece, max(piece.rfind(b"<%brow " % prefix), 0))
                    shifts = (last and int(last[1]) - 1 in rows) or _FAR_COLUMN.search(piece)
                    stream.write(_PLACE.sub(moved, piece) if shifts else piece)
        copy.seek(0)
        return copy


def _cell(letters: bytes, row: bytes) -> Cell:
    return int(row) - 1, column_number(letters.decode())


def _with_short_gaps(used: set[int]) -> Indexes:
    """The used rows or columns, the first ones of the sheet, and a few empty ones after each."""
    starts = np.array(sorted({0, *used}))
    lengths = np.minimum(np.diff(starts, append=starts[-1] + 1), LONGEST_GAP)
    return np.array(np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum()), np.int32)
