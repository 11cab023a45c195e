"""The data that the results were computed from, with failing and left-out readings marked."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from calc_tools.export.cells import DAY_FORMAT, EPOCH, FIRST_DAY, MOMENT_FORMAT, number_format, reading_as_typed
from calc_tools.export.outline import source_in_words, with_unit
from calc_tools.export.xlsx.book import Book, Cell
from calc_tools.export.xlsx.listing import Cells, Listing, Strip, cell_xml, number_cells, style_index, width_for
from calc_tools.model.decimals import Floats, Ints, Mask
from calc_tools.model.message import Shown, msg
from calc_tools.model.report import Report
from calc_tools.model.spec import Spec
from calc_tools.model.table import Column, Status, Table

_LEGEND = msg("Red and bold: out of spec. Struck through: left out.")
_HOUSE_LEGEND = msg("Yellow and italic: outside the in-house limits.")


class DataSheet:
    """The chosen rows of one table: the columns that were used, and those that name the rows."""

    def __init__(self, book: Book, table: Table) -> None:
        self.book, self.table = book, table
        self.used: dict[str, Column] = {}
        self.judged: dict[str, list[tuple[Spec, Ints]]] = {}  # a result's own spec, and the rows that it judged

    def fits(self, table: Table, columns: Sequence[Column]) -> bool:
        same_rows = (table.name, table.left_out) == (self.table.name, self.table.left_out)
        return same_rows and np.array_equal(table.row_ids, self.table.row_ids) and all(map(self._agrees, columns))

    def _agrees(self, column: Column) -> bool:
        own = self.used.get(column.name, column)
        same_limits = (own.labels, own.spec, own.house_limits) == (column.labels, column.spec, column.house_limits)
        return own is column or (same_limits and np.array_equal(own.values, column.values, equal_nan=True))

    def take_in(self, report: Report) -> None:
        assert report.origin
        self.used |= {use.column.name: use.column for use in report.origin.uses}
        for each in (report, *report.parts):
            if each.spec and each.origin and each.origin.table is not None and each.origin.uses:
                judged = (each.spec, self.positions(each.origin.table.row_ids))
                self.judged.setdefault(each.origin.uses[0].column.name, []).append(judged)

    @cached_property
    def _order(self) -> Ints:
        return np.argsort(self.table.row_ids, kind="stable")

    def positions(self, row_ids: Ints) -> Ints:
        return self._order[np.searchsorted(self.table.row_ids, row_ids, sorter=self._order)]

    @cached_property
    def columns(self) -> list[Column]:
        """Fixed when first asked for, which must be after all reports are taken in."""
        naming = (each for each in self.table.columns if each.kind != "number" or each.role not in ("value", "derived"))
        wanted = {column.name: column for column in naming} | self.used
        order = {column.name: index for index, column in enumerate(self.table.columns)}
        return sorted(wanted.values(), key=lambda column: order.get(column.name, len(order)))

    @cached_property
    def listing(self) -> Listing:
        return Listing(self.book, msg("sheet::Data"), len(self.table), 3 if any(map(self._specs, self.columns)) else 1)

    def place_of(self, name: str) -> int:
        return 1 + [column.name for column in self.columns].index(name)

    def _specs(self, column: Column) -> list[tuple[Spec, Ints | slice]]:
        own = [(column.spec, slice(None))] if column.spec else []
        return [*(self.judged.get(column.name) or own)] if column.kind == "number" else []

    def write(self) -> None:
        say, head_rows = self.book.say, 3 if any(map(self._specs, self.columns)) else 1
        heads = [Cell(say(each), "head") for each in (msg("No."), msg("Upper spec limit"), msg("Lower spec limit"))]
        numbers = number_cells((self.table.row_ids + 1).astype(float), style_index(self.book, "cell"))
        strips = [Strip(heads[:head_rows], numbers, width_for(str(each.value) for each in heads[:head_rows]) + 2)]
        for column in self.columns:
            heads = [Cell(with_unit(column.name, column.unit), "head"), *map(self.book.cell, self._limits(column))]
            sample = [say(column.shown(row)) for row in range(0, len(self.table), len(self.table) // 50 + 1)]
            if column.kind != "text" and (column.status == Status.PRESENT).any():  # a number that does not fit is ####
                sample += [say(column.shown(int(end(column.values)))) for end in (np.nanargmin, np.nanargmax)]
            strips.append(Strip(heads[:head_rows], self._cells(column), width_for(sample, str(heads[0].value), 40)))
        legends = [_LEGEND, _HOUSE_LEGEND] if any(column.house_limits for column in self.columns) else [_LEGEND]
        self.listing.write(say(source_in_words(self.table)), " ".join(map(say, legends)), strips)

    def _limits(self, column: Column) -> tuple[Shown, Shown]:
        specs = {
            (spec.upper, spec.lower, spec.upper_exclusive, spec.lower_exclusive) for spec, _ in self._specs(column)
        }
        if len(specs) != 1:
            return (msg("see the results"),) * 2 if specs else (None, None)
        upper, lower, upper_exclusive, lower_exclusive = specs.pop()
        return (
            msg("under {limit}", limit=upper) if upper_exclusive else upper,
            msg("over {limit}", limit=lower) if lower_exclusive else lower,
        )

    def _styles(self, column: Column) -> tuple[list[str], Ints]:
        """The styles that cells can have, and which each row has."""
        which = np.zeros(len(self.table), np.int64)
        if column.kind == "number":
            if column.house_limits:
                which[_failing(column, column.house_limits, slice(None))] = 1
            for spec, rows in self._specs(column):
                which[rows] = np.where(_failing(column, spec, rows), 2, which[rows])
        left_out = [each.row_id for each in self.table.left_out if each.column in (None, column.name)]
        which += 3 * np.isin(self.table.row_ids, left_out)
        return [f"cell {mark} {out}" for out in ("", "left_out") for mark in ("", "in_house", "failed")], which

    def _cells(self, column: Column) -> Cells:
        styles, which = self._styles(column)
        if column.kind in ("text", "mark"):
            plain = self._text_cells(column, styles, which)
        else:
            values, look = (
                _serials(column) if column.kind == "date" else (column.values, number_format(column.decimals))
            )
            plain = number_cells(values, np.array([style_index(self.book, style, look) for style in styles])[which])
        unusual = column.status > Status.MISSING
        if column.kind == "date":
            unusual |= column.values < np.datetime64(FIRST_DAY)

        def cells(start: int, stop: int) -> list[str]:
            found = plain(start, stop)
            for row in (np.flatnonzero(unusual[start:stop]) + start).tolist():
                text = column.typed.get(int(self.table.row_ids[row])) or self.book.say(reading_as_typed(column, row))
                found[row - start] = cell_xml(self.book, Cell(text, f"{styles[which[row]]} right"))
            return found

        return cells

    def _text_cells(self, column: Column, styles: list[str], which: Ints) -> Cells:
        def cells(start: int, stop: int) -> list[str]:
            pairs = list(zip(column.values[start:stop].tolist(), which[start:stop].tolist(), strict=True))
            xml = {
                (code, style): cell_xml(self.book, Cell(column.labels[code] if code >= 0 else None, styles[style]))
                for code, style in set(pairs)
            }
            return [xml[pair] for pair in pairs]

        return cells


def _failing(column: Column, spec: Spec, rows: Ints | slice) -> Mask:
    """A censored reading fails if all that lies past its bound does."""
    failing = spec.outside(column.values[rows])
    if column.bounds is not None:
        bounds, status = column.bounds[rows], column.status[rows]
        if spec.upper is not None:
            failing |= (status == Status.ABOVE) & (bounds >= float(spec.upper))
        if spec.lower is not None:
            failing |= (status == Status.BELOW) & (bounds <= float(spec.lower))
    return failing


def _serials(column: Column) -> tuple[Floats, str]:
    days: Floats = (column.values - np.datetime64(EPOCH)) / np.timedelta64(1, "D")
    return days, MOMENT_FORMAT if (days % 1 > 0).any() else DAY_FORMAT


def data_sheets(book: Book) -> dict[int, DataSheet]:
    """By the id of each section's origin. Results of the same rows share a sheet, and parts share their parent's."""
    found: dict[int, DataSheet] = {}
    if "data" in book.document.options.withheld:
        return found
    for report in book.document.reports:
        if report.origin is None or (table := report.origin.table) is None:
            continue
        columns = [use.column for use in report.origin.uses]
        shared = (sheet for sheet in dict.fromkeys(found.values()) if sheet.fits(table, columns))
        sheet = next(shared, None) or DataSheet(book, table)
        sheet.take_in(report)
        found |= {id(each.origin): sheet for each in (report, *report.parts)}
    return found
