"""Check my sheet: work out the sheet's own figures and verdicts again, and name those that disagree."""

import math
from collections.abc import Iterator

import numpy as np

from calc_tools.model.decimals import Floats, shown_places
from calc_tools.model.display import Num, significant
from calc_tools.model.marks import read_mark
from calc_tools.model.message import Message, Text, msg
from calc_tools.model.spec import Spec
from calc_tools.model.table import Column, Status, Table
from calc_tools.sheets.layout.plan import Claim, Layout, Places
from calc_tools.sheets.layout.sheet import MARK, Sheet
from calc_tools.sheets.notes import Note
from calc_tools.sheets.statistics import agree, recompute
from calc_tools.sheets.words import means
from calc_tools.stats.constants import d2

_MOST_TOLD = 30
_NAMES: dict[str, Text] = {
    "mean": msg("check::the mean"),
    "sum": msg("check::the total"),
    "max": msg("check::the largest value"),
    "min": msg("check::the smallest value"),
    "range": msg("check::the range"),
    "sd": msg("check::the standard deviation"),
    "count": msg("check::the number of readings"),
    "cp": "Cp",
    "cpk": "Cpk",
}


def check_sheet(sheet: Sheet, layout: Layout, table: Table) -> list[Note]:
    """One note for each disagreement, or one that says how many figures agree."""
    checked = 0
    notes: list[Note] = []
    by_capability = any(claim.what == "cpk" for claim in layout.claims)
    for claim in layout.claims:
        if len(notes) > _MOST_TOLD:
            break
        column = _column_of(claim, layout, table) if claim.what in ("cp", "cpk", "verdict") else None
        if claim.what == "verdict":
            count, found = _verdict(sheet, claim, column, by_capability)
        else:
            count, found = _figures(sheet, claim, column.spec if column else None, layout)
        checked, notes = checked + count, notes + found
    count, found = _row_verdicts(table, layout)
    checked, notes = checked + count, notes + found
    if len(notes) > _MOST_TOLD:
        return [
            *notes[:_MOST_TOLD],
            Note(msg("More of the sheet's own figures disagree than are listed."), level="warning"),
        ]
    if checked and not notes:
        return [
            Note(
                msg(
                    "The sheet's own figures and verdicts were worked out again and agree ({count} checked).",
                    count=checked,
                ),
                level="good",
            )
        ]
    return notes


def _column_of(claim: Claim, layout: Layout, table: Table) -> Column | None:
    rows, columns = claim.scopes[0]
    if not rows.size or not columns.size:
        return None
    for field, column in zip(layout.fields, table.columns, strict=True):
        if column.is_characteristic and ((field.rows == rows.flat[0]) & (field.columns == columns.flat[0])).any():
            return column
    return None


def _readings(sheet: Sheet, scope: Places) -> Floats:
    return np.where(scope[0] < 0, np.nan, sheet.numbers(*scope))


def _worked_out(what: str, readings: Floats, spec: Spec | None, sigma: str = "sd") -> Floats:
    if what not in ("cp", "cpk"):
        return recompute(sigma if what == "sd" else what, readings)
    return _index(what, readings, spec, recompute(sigma, readings))


def _agrees_within(what: str, given: Floats, readings: Floats, spec: Spec | None, size: int) -> bool:
    """A sheet may go by the spread within its subgroups, with constants from a printed table."""
    if size and readings.size % size:
        return False
    ranges = recompute("range", readings.reshape(-1, size))[None] if size else np.abs(np.diff(readings))
    mean_range = recompute("mean", ranges)
    sigma = mean_range / d2(size or 2)
    right = mean_range if what == "range" else sigma if what == "sd" else _index(what, readings, spec, sigma)
    return any(agree(given, right * slack)[0] for slack in (0.9995, 1, 1.0005)) or bool(
        abs(given / right - 1)[0] < 5e-4
    )


def _index(what: str, readings: Floats, spec: Spec | None, spread: Floats) -> Floats:
    lower, upper = (math.nan if x is None else float(x) for x in ((spec.lower, spec.upper) if spec else (None, None)))
    mean = recompute("mean", readings)

    with np.errstate(all="ignore"):
        return (upper - lower) / (6 * spread) if what == "cp" else np.fmin(upper - mean, mean - lower) / (3 * spread)


def _figures(sheet: Sheet, claim: Claim, spec: Spec | None, layout: Layout) -> tuple[int, list[Note]]:
    what, given = claim.what, sheet.numbers(*claim.cells)
    readings = _readings(sheet, claim.scopes[0])
    right = _worked_out(what, readings, spec)
    comparable = np.isfinite(given) & np.isfinite(right)
    if what == "sum":  # a row of totals gives rates and means too
        comparable &= ~((given >= recompute("min", readings)) & (given <= recompute("max", readings)))
    wrong = comparable & ~agree(given, right)
    for scope in claim.scopes[1:] if wrong.any() else ():
        wrong &= ~agree(given, _worked_out(what, _readings(sheet, scope), spec))
    if (
        wrong.any()
        and len(given) == 1
        and (what in ("cp", "cpk") or (layout.subgroup_size and what in ("sd", "range")))
    ):
        wrong &= not _agrees_within(what, given, _readings(sheet, claim.scopes[-1]), spec, layout.subgroup_size)
    notes = []
    for index in np.flatnonzero(wrong)[: _MOST_TOLD + 1].tolist():
        place = int(claim.cells[0][index]), int(claim.cells[1][index])
        decimals = max(min(shown_places(readings[index, :1000]) + 2, 8), significant(right[index], 3))
        decimals = 0 if what == "count" else 3 if what in ("cp", "cpk") else decimals
        cell = sheet.grid.address(*place)
        text = msg("{cell} gives {given} as {figure}, but the readings give {right}. {cause}").fill(
            cell=cell,
            given=Num(float(given[index]), decimals),
            figure=_NAMES[what],
            right=Num(float(right[index]), decimals),
            cause=_cause(sheet, claim, index, given[index : index + 1], readings[index : index + 1], spec, layout),
        )
        notes.append(Note(text, cell, "warning"))
    return int(comparable.sum()), notes


def _cause(
    sheet: Sheet, claim: Claim, index: int, given: Floats, readings: Floats, spec: Spec | None, layout: Layout
) -> Message:
    place = int(claim.cells[0][index]), int(claim.cells[1][index])
    formulas = sheet.grid.formulas
    typed_over = (
        formulas
        and place not in formulas
        and any(
            cell in formulas
            for other in layout.claims
            if other.what == claim.what
            for cell in zip(*(x[:50].tolist() for x in other.cells), strict=True)
        )
    )
    if typed_over:
        return msg("A number was typed over the formula that its neighbours have.")
    rows, columns = (
        np.broadcast_to(side, np.broadcast_shapes(*(x.shape for x in claim.scopes[0])))[index]
        for side in claim.scopes[0]
    )
    for cause, changed, sigma in _mistakes(sheet, claim.what, readings, rows, columns):
        if agree(given, _worked_out(claim.what, changed, spec, sigma))[0]:
            return cause
    if formulas.get(place):
        return msg("Its formula is ={formula}.", formula=formulas[place][:80])
    return msg("It may have been miscopied, or worked out before a reading was changed.")


def _mistakes(
    sheet: Sheet, what: str, readings: Floats, rows: np.ndarray, columns: np.ndarray
) -> Iterator[tuple[Message, Floats, str]]:
    """The usual ways to go wrong, each with the readings and the sigma that it would use."""
    if what in ("sd", "cp", "cpk"):
        yield msg("It divides by n (STDEV.P), where a sample needs n−1 (STDEV.S)."), readings, "population_sd"
    present = np.flatnonzero(np.isfinite(readings[0]))
    as_text = sheet.grid.codes[rows, columns] >= 0
    if as_text[present].any() and sheet.grid.formulas:
        first = present[as_text[present]][0]
        cell = sheet.grid.address(rows[first], columns[first])
        yield (
            msg("Excel passes over numbers that are stored as text, such as {cell}.", cell=cell),
            np.where(as_text, np.nan, readings),
            "sd",
        )
    for count in range(1, min(len(present), 31 if len(present) < 10_000 else 3)):
        last, first = present[-count], present[count - 1]
        yield (
            msg("Its range stops short of {cell}.", cell=sheet.grid.address(rows[last], columns[last])),
            readings[:, :last],
            "sd",
        )
        if count < 3:
            yield (
                msg("Its range starts after {cell}.", cell=sheet.grid.address(rows[first], columns[first])),
                readings[:, first + 1 :],
                "sd",
            )
    yield msg("It counts empty cells as zero."), np.nan_to_num(readings), "sd"


def _verdict(sheet: Sheet, claim: Claim, column: Column | None, by_capability: bool) -> tuple[int, list[Note]]:
    """A verdict on all of one characteristic's readings. Under a Cpk, a fail may be for that."""
    place = int(claim.cells[0][0]), int(claim.cells[1][0])
    if column is None or column.spec is None or sheet.sorts[place] != MARK:
        return 0, []
    said, outside = sheet.grid.text(*place), np.flatnonzero(column.spec.outside(column.values))
    cell = sheet.grid.address(*place)
    if read_mark(said) == "pass" and len(outside):
        return 1, [_wrong_pass(cell, said, column, int(outside[0]))]
    if read_mark(said) == "fail" and not len(outside) and not by_capability and (column.status <= Status.MISSING).all():
        return 1, [_wrong_fail(cell, said)]
    return 1, []


def _row_verdicts(table: Table, layout: Layout) -> tuple[int, list[Note]]:
    """A column of verdicts, each on its own row or subgroup."""
    verdicts = [x for x in table.columns if x.kind == "mark" and means(x.name, "verdict", "reading")]
    judged = [(x, x.spec.outside(x.values)) for x in table.characteristics if x.spec]
    if len(verdicts) != 1 or not judged:
        return 0, []
    own, size = verdicts[0], layout.subgroup_size or 1
    starts = np.arange(0, len(table), size)
    outside = np.logical_or.reduce([each for _, each in judged])
    failing = np.logical_or.reduceat(outside, starts)
    said = np.array([*(read_mark(label) or "" for label in own.labels), ""])[own.values[starts]]
    notes = []
    for start in starts[(said == "pass") & failing][: _MOST_TOLD + 1].tolist():
        row = start + int(outside[start : start + size].argmax())
        notes.append(
            _wrong_pass(own.cell(start) or "", str(own.value(start)), next(x for x, each in judged if each[row]), row)
        )
    # A row may also fail for its looks, or for a characteristic whose spec is not on the sheet.
    if len(judged) == len(table.characteristics) and sum(x.kind == "mark" for x in table.columns) == 1:
        complete = np.logical_and.reduceat(
            np.logical_and.reduce([x.status == Status.PRESENT for x, _ in judged]), starts
        )
        rows = starts[(said == "fail") & ~failing & complete][: _MOST_TOLD + 1].tolist()
        notes += [_wrong_fail(own.cell(row) or "", str(own.value(row))) for row in rows]
    return int(np.isin(said, ("pass", "fail")).sum()), notes


def _wrong_pass(cell: str, said: str, column: Column, position: int) -> Note:
    assert column.spec
    text = msg("{cell} says “{verdict}”, but {column} in {reading} is {value}, outside its spec ({spec}).")
    return Note(
        text.fill(
            cell=cell,
            verdict=said,
            column=column.name,
            reading=column.cell(position),
            value=column.shown(position),
            spec=column.spec.in_words(),
        ),
        cell,
        "bad",
    )


def _wrong_fail(cell: str, said: str) -> Note:
    text = msg("{cell} says “{verdict}”, but the readings are within spec. A reading on a limit passes.")
    return Note(text.fill(cell=cell, verdict=said), cell, "warning")
