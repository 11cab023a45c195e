"""Columns such as x1 … x5 that are repeats of one characteristic become one column, with the subgroup beside it."""

import re
from dataclasses import replace
from itertools import groupby

import numpy as np

from calc_tools.model.dates import read_time
from calc_tools.model.decimals import Floats
from calc_tools.sheets.layout.appraisers import add_appraisers, appraiser_cells, level_name
from calc_tools.sheets.layout.fields import field_numbers, field_sort
from calc_tools.sheets.layout.plan import Claim, Field, Layout
from calc_tools.sheets.layout.sheet import BLANK, MARK, NUMBER, Sheet, indexes
from calc_tools.sheets.statistics import statistic_shown
from calc_tools.sheets.words import STATISTICS, column_name, meaning, means

_COMPARED = 500
_EXTREMES = ("max", "min")
_NEAREST = 6  # other columns that may be a subgroup's summaries
_LARGEST = 100  # no subgroup has more columns


def gather_subgroups(sheet: Sheet, layout: Layout, wanted: bool | None) -> None:
    """`wanted` is the user's word on it."""
    values = [
        x for x in layout.fields if not x.is_label and x.role is None and field_sort(sheet, x) in (NUMBER, BLANK, MARK)
    ]
    groups = (
        []
        if wanted is False
        else [run for run in _runs(sheet, values) if wanted or _are_repeats(sheet, run, values, layout)]
    )
    if not groups and wanted is not False:
        groups = _shown_by_summaries(sheet, values, bool(wanted))
    if not groups:
        return
    derived = [x for group in groups for x in _summaries_of(sheet, group, groups, layout)]
    appraisers = appraiser_cells(sheet, layout, groups)
    if appraisers:
        groups = [[x for group in groups for x in group]]
    size, count = max(map(len, groups)), len(groups[0][0].rows)
    repeated = np.repeat(np.arange(count, dtype=np.int32), size)
    once = np.where(np.arange(count * size) % size, np.int32(-1), repeated)
    fields = []
    for field in layout.fields:
        if group := next((each for each in groups if field in each), None):
            fields += [_gathered(sheet, group, size)] if field is group[0] else []
        elif field not in derived:
            # A second measurement or a remark that stood once must still count once.
            counts_once = not field.is_label and (field in values or means(field.name, "remark"))
            fields.append(field.take(once if counts_once else repeated))
    layout.fields = _with_subgroup(sheet, fields, repeated, max(groups, key=len), layout)
    layout.subgroup_size = size
    if appraisers:
        add_appraisers(sheet, layout, appraisers)
    if layout.across and (appraisers or _counts_repeats(sheet, layout)):
        _row_by_row(layout, size)
    if len(groups) == 1:  # a figure under x1 may be of that column or of all
        whole = next(x for x in layout.fields if x.role == "value")
        layout.claims = [
            _of_all(claim, whole)
            if len(claim.cells[0]) == 1 < count
            and any(claim.cells[1][0] == x.columns[0] or claim.cells[0][0] == x.rows[0] for x in groups[0])
            else claim
            for claim in layout.claims
        ]


def _counts_repeats(sheet: Sheet, layout: Layout) -> bool:
    """Whether a report's columns are x1, x2, x3, as against days or lots."""
    first = layout.fields[0]
    text = sheet.grid.text(int(first.rows[0]), int(first.columns[0]))
    return first.made is None and not text.isdecimal() and means(text, "replicate")


def _row_by_row(layout: Layout, rows: int) -> None:
    """A characteristic has a row for each cavity, lot or shift, and each of those is a subgroup."""
    order = indexes(np.arange(len(layout)).reshape(-1, rows).T.ravel())
    size = len(layout) // rows
    layout.fields = [
        replace(x, made=(np.arange(len(order)) // size + 1).astype(np.float64)) if x.made is not None else x.take(order)
        for x in layout.fields
    ]
    layout.subgroup_size = layout.subgroup_size and size


def _of_all(claim: Claim, whole: Field) -> Claim:
    scope = whole.rows[None], whole.columns[None]
    return replace(claim, scopes=[scope] if claim.what in ("cp", "cpk") else [*claim.scopes, scope])


def gather_block(sheet: Sheet, layout: Layout) -> None:
    """Columns without headers, under a title block that speaks of one characteristic."""
    values = [x for x in layout.fields if not x.is_label]
    if len(values) > 2 and not layout.across and _are_alike(_matrix(sheet, values)):
        gather_subgroups(sheet, layout, True)


def _is_repeat(leaf: str) -> bool:
    return means(leaf, "replicate", "shift") or read_time(leaf) is not None or bool(re.fullmatch(r"\d\d?[時시]", leaf))


def _runs(sheet: Sheet, values: list[Field]) -> list[list[Field]]:
    """Neighbours under one header that are only counted, or that share one merged header."""

    def key(field: Field) -> tuple[str, str] | None:
        if _is_repeat(field.leaf):
            return field.group, ""
        found = re.fullmatch(r"(.*\D)[ _-]*[(（]?([xXn]?\d\d?|[①-⑳])[)）]?(回目)?", field.leaf)
        return (
            (field.group, found[1].rstrip(" _-(（") if found else field.leaf)
            if field.leaf and not means(field.leaf, *STATISTICS)
            else None
        )

    runs = [list(run) for shared, run in groupby(values, key) if shared]
    return [run for run in runs if len(run) > 1 and any(field_sort(sheet, x) != BLANK for x in run)]


def _matrix(sheet: Sheet, group: list[Field]) -> Floats:
    return np.column_stack([field_numbers(sheet, field, _COMPARED) for field in group])


def _are_repeats(sheet: Sheet, run: list[Field], values: list[Field], layout: Layout) -> bool:
    """x1, x2, x3 beside y are predictors, and 寸法1, 寸法2 are two dimensions."""
    if len({replace(x.spec, source="") for x in run if x.spec}) > 1 or len({x.unit for x in run if x.unit}) > 1:
        return False
    counted, shared = _is_repeat(run[0].leaf), len({x.leaf for x in run}) == 1
    if counted and run[0].group:
        return True
    if not counted and len(run) > _LARGEST:
        return False
    members = set(run)
    others = [x for x in values if x not in members and field_sort(sheet, x) == NUMBER]
    summed = any(
        means(x.leaf, "mean", "range") or _shown(sheet, x, run) in ("mean", "range", meaning(x.leaf, _EXTREMES) or None)
        for x in others[:_NEAREST]
    )
    labels = [x for x in layout.fields if x.is_label]
    if not (counted and summed) and not _are_alike(_matrix(sheet, run)):
        return False
    if summed or (shared and len({x.header for x in run}) == 1):
        return True
    if not counted:
        return any(means(x.name, "subgroup") for x in labels) or (shared and means(run[0].leaf, "reading"))
    alone = all(means(x.leaf, *STATISTICS) for x in others)
    return (any(means(x.name, "subgroup", "date", "lot") for x in labels) and len(run) > 2) or (
        alone and (len(run) > 2 or bool(labels))
    )


def _are_alike(matrix: Floats) -> bool:
    columns = [column[np.isfinite(column)] for column in matrix.T if np.isfinite(column).any()]
    middles = [float(np.median(column)) for column in columns]
    if len(columns) < 2:
        return bool(columns)
    return bool(
        np.ptp(middles)
        <= max(
            4 * float(np.median([column.std() for column in columns])),
            (0.02 if len(matrix) > 3 else 0.25) * abs(middles[0]),
        )
    )


def _shown(sheet: Sheet, field: Field, group: list[Field]) -> str:
    return statistic_shown(field_numbers(sheet, field, _COMPARED), _matrix(sheet, group), 0.8)


def _shown_by_summaries(sheet: Sheet, values: list[Field], wanted: bool) -> list[list[Field]]:
    """Whatever their headers, columns whose mean and range the sheet gives for each row are a subgroup."""
    numeric = [x for x in values if field_sort(sheet, x) == NUMBER]
    plain = [x for x in numeric if not means(x.leaf, *STATISTICS)]
    for end in range(min(len(plain), 25), max(min(len(plain), 25) - 4, 1), -1):
        rest = [x for x in numeric if x not in plain[:end]][:4]
        if (
            len(rest) > 1
            and {"mean", "range"} <= {_shown(sheet, x, plain[:end]) for x in rest}
            and _are_alike(_matrix(sheet, plain[:end]))
        ):
            return [plain[:end]]
    return [plain] if wanted and len(plain) > 1 else []


def _summaries_of(sheet: Sheet, group: list[Field], groups: list[list[Field]], layout: Layout) -> list[Field]:
    """The sheet's own figures for each subgroup. They leave the table, and are checked."""
    found = []
    readings = np.column_stack([x.rows for x in group]), np.column_stack([x.columns for x in group])
    for field in layout.fields[layout.fields.index(group[-1]) + 1 :]:
        if any(field in each for each in groups):
            break
        named = meaning(field.leaf, STATISTICS)
        what = named or (_shown(sheet, field, group) if field_sort(sheet, field) == NUMBER else "")
        if what and (named or what not in _EXTREMES):
            found.append(field)
            layout.claims += [Claim(what, (field.rows, field.columns), [readings])] if what != "statistic" else []
    if len(groups) == 1:
        ahead = [
            x
            for x in layout.fields[: layout.fields.index(group[0])]
            if means(x.leaf, "mean", "range", "sum", "sd") and _shown(sheet, x, group)
        ]
        layout.claims += [Claim(meaning(x.leaf, STATISTICS), (x.rows, x.columns), [readings]) for x in ahead]
        found += ahead
    return found


def _gathered(sheet: Sheet, group: list[Field], size: int) -> Field:
    first, shape = group[0], (len(group[0].rows), size)
    rows, columns = np.full(shape, -1, np.int32), np.zeros(shape, np.int32)
    for index, field in enumerate(group):
        rows[:, index], columns[:, index] = field.rows, field.columns
    stem = (
        re.sub(r"[ _-]*[(（]?([xXn]?\d\d?|[①-⑳])[)）]?(回目)?$", "", first.leaf)
        if len({x.leaf for x in group}) > 1
        else first.leaf
    )
    own = "" if _is_repeat(first.leaf) or not all(x.leaf.startswith(stem) for x in group) else stem
    shared = first.group if first.group == group[-1].group else ""
    name = own or shared or column_name("reading", sheet.habits.language)
    unit, spec, house = (
        next(filter(None, (getattr(x, what) for x in group)), None) for what in ("unit", "spec", "house_limits")
    )
    return Field(name, rows.ravel(), columns.ravel(), unit or "", spec, house, "value", shared, name)


def _with_subgroup(
    sheet: Sheet, fields: list[Field], repeated: np.ndarray, widest: list[Field], layout: Layout
) -> list[Field]:
    language, size = sheet.habits.language, len(widest)
    labels = [x for x in fields if x.is_label]
    numbered = [
        x for x in labels if x.role == "subgroup" or means(x.name, "subgroup") or x.name.lower().strip(".") == "no"
    ]
    own = next((x for x in numbered if (np.diff(field_numbers(sheet, x)[::size]) > 0).all()), None)
    if own:
        fields = [replace(x, role="subgroup") if x is own else x for x in fields]
    else:
        made = Field(
            column_name("subgroup", language),
            indexes(repeated),
            indexes(repeated),
            role="subgroup",
            is_label=True,
            made=repeated + 1.0,
        )
        fields = [replace(x, role="identifier") if x in numbered else x for x in fields]
        fields.insert(len(labels), made)
    if all(x.header and x.leaf for x in widest) and len({x.leaf for x in widest}) == size:
        rows, columns = (
            np.tile(indexes([x.header[side] for x in widest if x.header]), len(repeated) // size) for side in (0, 1)
        )
        shift = means(widest[0].leaf, "shift")
        name = level_name(sheet, layout, (rows[0], columns[0])) if layout.across or widest[0].group else ""
        if not name or means(name, "item", "reading") or any(x.name == name for x in fields):
            name = column_name("shift" if shift else "sample", language)
        fields.insert(
            sum(x.is_label for x in fields),
            Field(name, rows, columns, role=None if shift else "identifier", is_label=True),
        )
    return fields
