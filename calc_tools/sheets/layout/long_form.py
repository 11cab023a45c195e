"""Tables with limits on each row: a row for each part and characteristic, or the same limits all the way down."""

from dataclasses import replace

import numpy as np

from calc_tools.model.decimals import Ints
from calc_tools.model.message import msg
from calc_tools.sheets.layout.fields import with_spec
from calc_tools.sheets.layout.labels import read_label, unit_in
from calc_tools.sheets.layout.lines import DESCRIBING, SUMMING_UP
from calc_tools.sheets.layout.plan import Field, Layout
from calc_tools.sheets.layout.sheet import BLANK, NUMBER, SPEC, TEXT, Sheet, indexes
from calc_tools.sheets.layout.specs import Part, is_unsigned
from calc_tools.sheets.layout.survey import Survey, lists_items_again
from calc_tools.sheets.notes import Note
from calc_tools.sheets.words import SPEC_PARTS, means, split_limit_name

_MOST_ITEMS = 1000


def apply_row_limits(found: Survey, layout: Layout) -> None:
    sheet = found.frame.sheet
    fields = {int(x.columns[0]): x for x in layout.fields if len(x.rows)}
    roles = {x: found.roles[x] for x in fields}
    if {"max", "min"} <= set(roles.values()) and "nominal" in roles.values():
        roles = {x: {"max": "upper", "min": "lower"}.get(role, role) for x, role in roles.items()}
    limits = {
        x: role
        for x, role in roles.items()
        if role in SPEC_PARTS and (found.usual[x] in (NUMBER, SPEC) or role == "spec")
    }
    readings = [fields[x] for x in found.readings if x in fields and found.usual[x] == NUMBER]
    generic = bool(readings) and all(means(x.leaf, "reading", "replicate") for x in readings)
    varied = bool(limits) and not _constant(sheet, [fields[x] for x in limits])
    is_long = (found.lists_items and (generic or (bool(limits) and len(readings) == 1))) or (generic and varied)
    if (
        is_long
        and found.item in fields
        and readings
        and lists_items_again(found)
        and _spread(found, layout, fields, limits, readings)
    ):
        return
    for column, group in (_limits_by_reading(fields, limits, readings) | _limits_by_name(sheet, fields, found)).items():
        field = fields[column]
        if all(role == "nominal" for role in group.values()):
            continue
        parts = _parts(sheet, {x: fields[x] for x in group}, group, np.arange(len(field.rows)), field.name, layout)
        judged = with_spec(sheet, field, parts, False, layout) if parts else field
        layout.fields = [
            judged if x is field else replace(x, role="derived") if any(x is fields[each] for each in group) else x
            for x in layout.fields
        ]


def _limits_by_reading(
    fields: dict[int, Field], limits: dict[int, str], readings: list[Field]
) -> dict[int, dict[int, str]]:
    """Limits belong to the reading under the same header, or to the only one."""
    owned: dict[int, dict[int, str]] = {}
    repeats = len(readings) > 1 and all(means(x.leaf, "replicate") for x in readings)
    for column, role in limits.items():
        alike = [x for x in readings if x.group and x.group == fields[column].group] or (
            readings if len(readings) == 1 or repeats else []
        )
        if alike:
            owned.setdefault(int(alike[0].columns[0]), {})[column] = role
    return owned


def _limits_by_name(sheet: Sheet, fields: dict[int, Field], found: Survey) -> dict[int, dict[int, str]]:
    """WIDTH_USL and 外径上限, the same all the way down, are limits of the one reading whose name starts so."""
    numeric = {x: field for x, field in fields.items() if found.usual[x] == NUMBER and not field.is_label}
    sides = {x: side for x, field in numeric.items() if (side := split_limit_name(field.name))}
    owned: dict[int, dict[int, str]] = {}
    for column, (stem, role) in sides.items():
        alike = [x for x, field in numeric.items() if x not in sides and field.name.startswith(stem)]
        alike = [x for x in alike if numeric[x].name == stem] or alike
        if len(alike) == 1 and _constant(sheet, [numeric[column]]):
            owned.setdefault(alike[0], {})[column] = role
    return owned


def _keys(sheet: Sheet, field: Field) -> Ints:
    """A number for each different value, in the order in which they first stand."""
    codes, numbers = sheet.grid.codes[field.rows, field.columns], sheet.grid.numbers[field.rows, field.columns]
    return _ranked(np.where(codes >= -1, codes, numbers) + 1j * (codes >= -1) if (codes < -1).any() else codes)


def _ranked(values: np.ndarray) -> Ints:
    _, first, which = np.unique(values, return_index=True, return_inverse=True)
    ranks: Ints = np.argsort(np.argsort(first))[which]
    return ranks


def _paired(first: Ints, second: Ints) -> Ints:
    return _ranked(first * (int(second.max()) + 1) + second)


def _follows(keys: Ints, items: Ints) -> bool:
    """Whether each item always has the same key."""
    return bool(_paired(items, keys).max() == items.max())


def _constant(sheet: Sheet, fields: list[Field]) -> bool:
    return all(not _keys(sheet, field).any() for field in fields)


def _parts(
    sheet: Sheet, fields: dict[int, Field], roles: dict[int, str], positions: Ints, name: str, layout: Layout
) -> list[Part]:
    """The limits of some rows. Where they change on the way down, no one spec is right."""
    parts = []
    for column, role in roles.items():
        rows = fields[column].rows[positions]
        rows = rows[np.isin(sheet.sorts[rows, column], (NUMBER, SPEC, TEXT))]
        if not len(rows):
            continue
        changed = np.flatnonzero(_keys(sheet, replace(fields[column], rows=rows, columns=indexes([column]))))
        if len(changed):
            cell = sheet.grid.address(int(rows[changed[0]]), column)
            text = msg("The limits of {column} change at {cell}, so none were taken. Enter those to judge by.")
            layout.notes.append(Note(text.fill(column=name, cell=cell), cell, "warning"))
            return []
        parts.append(
            Part(
                role,
                sheet.grid.text(int(rows[0]), column),
                sheet.grid.address(int(rows[0]), column),
                fields[column].unit,
            )
        )
        layout.spec_cells += [(row, column) for row in rows[:2000].tolist()]
    return parts


def _spread(
    found: Survey, layout: Layout, fields: dict[int, Field], limits: dict[int, str], readings: list[Field]
) -> bool:
    """Give each characteristic a column, and each part a row."""
    sheet, item = found.frame.sheet, fields[found.item or 0]
    items, naming = _keys(sheet, item), [item]
    # 穴1 | X and 穴1 | Y are two characteristics where their limits differ.
    others = [
        x
        for column, x in fields.items()
        if x is not item and found.usual[column] == TEXT and found.roles[column] in ("", "item")
    ]
    bounds = [_keys(sheet, fields[column]) for column in limits] if others else []
    for other in others:
        finer = _paired(items, _keys(sheet, other))
        if (
            not all(_follows(x, items) for x in bounds)
            and all(_follows(x, finer) for x in bounds)
            and 2 * finer.max() < len(items)
        ):
            items, naming = finer, sorted((item, other), key=lambda x: x.columns[0])
    count = int(items.max()) + 1
    if count > _MOST_ITEMS:
        return False
    aside = (*DESCRIBING, *SUMMING_UP, "remark")
    labels = {
        x: _keys(sheet, x)
        for column, x in fields.items()
        if x not in naming and x not in readings and found.roles[column] not in aside and found.usual[column] != BLANK
    }
    # A label that follows from the characteristic, such as its balloon number, says nothing of the part.
    labels = {x: keys for x, keys in labels.items() if not keys.any() or not _follows(keys, items) or count == 1}
    part = np.zeros(len(items), np.int64)
    for keys in labels.values():
        if keys.max() < 0.75 * len(keys):
            part = _paired(part, keys)
    order = np.argsort(part * count + items, kind="stable")
    starts = np.diff((part * count + items)[order], prepend=-1) != 0
    repeat = np.empty(len(items), np.int64)
    repeat[order] = np.arange(len(items)) - np.flatnonzero(starts)[np.cumsum(starts) - 1]
    row_of = _paired(part, repeat)
    height = int(row_of.max()) + 1
    if height * count > 50 * len(items) + 100_000:
        return False
    places = np.full((count, height), -1, np.int32)
    places[items, row_of] = np.arange(len(items))
    firsts = indexes(np.unique(row_of, return_index=True)[1])
    spread = [replace(x.take(firsts), is_label=True) for x in labels]
    units = [column for column, role in found.roles.items() if role == "unit"]
    named = [
        read_label(
            " ".join(sheet.grid.text(int(x.rows[own[own >= 0].min()]), int(x.columns[0])) for x in naming),
            sheet.decimal_mark,
        )
        for own in places
    ]
    parts = [
        _parts(sheet, fields, limits, np.sort(own[own >= 0]), label.name, layout)
        for own, label in zip(places, named, strict=True)
    ]
    unsigned = is_unsigned(parts, sheet.decimal_mark)
    for own, label, its_parts in zip(places, named, parts, strict=True):
        unit = next((unit_in(sheet.label(int(found.frame.body[own.max()]), x)) for x in units), "") or label.unit
        for reading in readings:
            name = " ".join(filter(None, (label.name, reading.leaf * (len(readings) > 1)))) or reading.name
            field = replace(reading.take(own), name=name, group=label.name, unit=unit or reading.unit, spec=label.spec)
            spread.append(with_spec(sheet, field, its_parts, unsigned, layout) if its_parts else field)
    spread += [
        x.take(_last_filled(sheet, x, row_of, height))
        for column, x in fields.items()
        if found.roles[column] == "remark"
    ]
    layout.fields = spread
    layout.header_cells += [(row, int(item.columns[0])) for row in item.rows[:5000].tolist()]
    return True


def _last_filled(sheet: Sheet, field: Field, row_of: Ints, height: int) -> np.ndarray:
    positions, filled = np.full(height, -1, np.int32), np.flatnonzero(sheet.sorts[field.rows, field.columns])
    positions[row_of[filled]] = filled
    return positions
