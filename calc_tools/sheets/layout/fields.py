"""A frame's columns as fields: names, units, specs, and the figures that the sheet gives for them."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import replace
from itertools import groupby

import numpy as np

from calc_tools.model.address import column_letters
from calc_tools.model.decimals import Floats
from calc_tools.model.grid import Indexes
from calc_tools.model.marks import read_mark
from calc_tools.model.message import msg
from calc_tools.model.spec import Spec
from calc_tools.model.spec_text import in_unit, read_nominal, shifted
from calc_tools.sheets.layout.frame import Frame
from calc_tools.sheets.layout.labels import one_line, read_label, unit_in
from calc_tools.sheets.layout.plan import Claim, Field, Layout
from calc_tools.sheets.layout.row_labels import filled_down, numbers_rows, sample_labels, through_merges
from calc_tools.sheets.layout.sheet import ABSENT, BLANK, DATE, NUMBER, SPEC, TEXT, Sheet, indexes
from calc_tools.sheets.layout.specs import Part, Setting, assemble, is_unsigned
from calc_tools.sheets.layout.survey import headers_of
from calc_tools.sheets.notes import Note
from calc_tools.sheets.words import SPEC_PARTS, STATISTICS, column_name, means

_MOST_SUMMARIES = 2000
_VAGUE = ("replicate", "shift", "verdict", *STATISTICS, *SPEC_PARTS)


def field_numbers(sheet: Sheet, field: Field, most: int | None = None) -> Floats:
    rows = field.rows[:most]
    return np.where(rows < 0, np.nan, sheet.numbers(rows, field.columns[:most]))


def field_sort(sheet: Sheet, field: Field) -> int:
    """What a field mostly holds."""
    if field.made is not None:
        return DATE if field.dated else NUMBER
    step = max(1, len(field.rows) // 1000)
    counts = np.bincount(
        sheet.sorts[field.rows[::step], field.columns[::step]][field.rows[::step] >= 0], minlength=TEXT + 1
    )
    counts[[BLANK, ABSENT]] = 0
    return int(counts.argmax())


def add_fields(frame: Frame, layout: Layout) -> None:
    sheet = frame.sheet
    usual = sheet.usual_sorts(frame.body, frame.columns)
    _settle_extremes(frame, usual)
    columns = [x for x in frame.columns if x not in frame.labels]
    headers = headers_of(sheet, frame.head, columns)
    owners = _owners(frame, columns, usual)
    parts = {owner: _parts(frame, list(owned)) for owner, owned in groupby(columns, owners.__getitem__)}
    unsigned = is_unsigned(list(parts.values()), sheet.decimal_mark)
    layout.fields = [field for x in frame.labels if (field := sample_labels(frame, x, usual[x]))]
    leading, scopes = True, _scopes(frame)
    for column, own in parts.items():
        is_listed_spec = bool(own) and not len(frame.body)
        awaits_readings = bool(headers[column]) and not sheet.grid.turned
        if not (awaits_readings or is_listed_spec or sheet.sorts[frame.body, column].any()):
            continue
        if not headers[column] and means("".join(headers.get(column - 1, [])), "reading") and usual[column] == NUMBER:
            headers[column] = headers[column - 1]  # a merge that was lost in saving as text
        has_own = all(headers[column][:-1] != headers.get(x, [])[:-1] for x in (column - 1, column + 1))
        field = _field(frame, column, headers[column], usual[column], has_own)
        is_label = usual[column] in (TEXT, DATE) or (
            not field.unit and means(field.name, "subgroup", "lot", "number", "date", "time")
        )
        counts = column == frame.columns[0] and numbers_rows(frame, column, field)
        leading = leading and (is_label or counts or usual[column] == BLANK)
        if leading:
            field = filled_down(sheet, replace(field, is_label=True, role="identifier" if counts else None))
        elif is_label:
            field = through_merges(sheet, field)
        if own and usual[column] in (NUMBER, SPEC, BLANK) and not (leading and usual[column] != BLANK):
            field = with_spec(sheet, field, own, unsigned, layout)
        layout.fields.append(field)
        if usual[column] == NUMBER and not leading:
            layout.claims += _claims(frame, column, scopes)
    layout.fields = _told_apart(layout.fields)
    about = [row for row, role in frame.roles.items() if role in SPEC_PARTS]
    units = [row for row, role in frame.roles.items() if role == "unit"]
    layout.spec_cells += [(row, x) for row in about for x in frame.columns]
    layout.header_cells += [(row, x) for row in (*frame.head, *units) for x in frame.columns]
    layout.header_cells += [(row, x) for x in frame.labels for row in frame.body.tolist()]


def _settle_extremes(frame: Frame, usual: dict[int, int]) -> None:
    """最大 and 最小 ahead of the readings are limits, unless they are the readings' own."""
    sheet, columns = frame.sheet, indexes([x for x in frame.columns if usual[x] == NUMBER and x not in frame.labels])
    has_mean = any(role == "mean" for row, role in frame.roles.items() if len(frame.body) and row < frame.body[0])
    for row, role in frame.roles.items():
        if role in ("max", "min") and (not len(frame.body) or row < frame.body[0]) and not has_mean:
            readings = sheet.numbers(frame.body[:, None], columns)
            own = (np.fmax if role == "max" else np.fmin).reduce(readings, initial=np.nan)
            given = sheet.numbers(row, columns)
            if not len(columns) or (given != own)[np.isfinite(given)].any():
                frame.roles[row] = "upper" if role == "max" else "lower"


def _owners(frame: Frame, columns: list[int], usual: dict[int, int]) -> dict[int, int]:
    """A column with neither a name nor readings holds the second half of its neighbour's tolerance."""
    owners: dict[int, int] = {}
    for before, column in zip([-1, *columns], columns, strict=False):
        named = any(frame.sheet.sorts[row, column] != BLANK for row in frame.head)
        owners[column] = owners[before] if before >= 0 and not named and usual[column] == BLANK else column
    return owners


def _seen(frame: Frame, row: int, column: int) -> tuple[int, int]:
    """The cell that counts for a place, through merges and ditto marks."""
    sheet = frame.sheet
    index = frame.columns.index(column)
    while index and read_mark(sheet.label(row, frame.columns[index])) == "ditto":
        index -= 1
    return sheet.anchor(row, frame.columns[index])


def _parts(frame: Frame, columns: list[int]) -> list[Part]:
    sheet, parts = frame.sheet, {}
    for row, role in sorted(frame.roles.items()):
        label = sheet.label(row, frame.labels[-1] if frame.labels else frame.columns[0])
        for column in columns if role in SPEC_PARTS else ():
            cell = _seen(frame, row, column)
            if (text := sheet.grid.text(*cell)) and not means(text, *SPEC_PARTS, "max", "min"):
                parts[cell] = Part(role, text, sheet.grid.address(*cell), read_label(label).unit)
    return list(parts.values())


def _field(frame: Frame, column: int, headers: list[str], usual: int, has_own: bool) -> Field:
    sheet = frame.sheet
    units = _units(frame, column)
    if names := [text for text in units if read_label(text).unit]:  # a unit row may also divide a header
        headers, units = headers + names, []
    labels = [read_label(text, sheet.decimal_mark) for text in headers]
    if len(labels) > 1 and unit_in(headers[-1]) and (len(headers[-1]) > 1 or not headers[-1].isupper()):
        labels, units = labels[:-1], [unit_in(headers[-1])]
    unit = next(filter(None, (*(label.unit for label in labels[::-1]), *(() if usual in (TEXT, DATE) else units))), "")
    header = sheet.anchor(frame.head[-1], column) if frame.head else None
    spec = next((replace(x.spec, source=sheet.grid.address(*header)) for x in labels[::-1] if x.spec and header), None)
    leaf, group = labels[-1].name if labels else "", " ".join(label.name for label in labels[:-1])
    columns = np.broadcast_to(np.int32(column), len(frame.body))
    name = _name(frame, column, group, leaf, has_own)
    return Field(name, frame.body, columns, unit, spec, group=group, leaf=leaf, header=header)


def _units(frame: Frame, column: int) -> list[str]:
    """From the unit rows, where any word is a unit but the row's own label."""
    texts = [frame.sheet.grid.text(*_seen(frame, row, column)) for row, role in frame.roles.items() if role == "unit"]
    texts = [text for text in texts if not read_mark(text) and not means(text, "unit", "number", "time", "date")]
    return [unit_in(text) or re.sub(r"^[(\[（](.*)[)\]）]$", r"\1", one_line(text)) for text in texts]


def _name(frame: Frame, column: int, group: str, leaf: str, has_own: bool) -> str:
    """The lowest header, with those above it where it says too little alone or they span no other column."""
    sheet, place = frame.sheet, int(frame.sheet.grid.columns[column])
    if not sheet.grid.turned and not leaf:
        return column_letters(place)
    if not leaf:
        return column_name("reading", sheet.habits.language) + (f" {place + 1}" if len(frame.columns) > 1 else "")
    if not group or means(group, "reading", "spec"):
        return f"No.{leaf}" if leaf.isdecimal() and sheet.grid.turned and not group else leaf
    if means(leaf, "reading"):
        return group
    return f"{group} {leaf}" if (has_own and not sheet.grid.turned) or len(leaf) == 1 or means(leaf, *_VAGUE) else leaf


def _told_apart(fields: list[Field]) -> list[Field]:
    counts = Counter(field.name for field in fields)
    return [replace(x, name=f"{x.group} {x.leaf}") if counts[x.name] > 1 and x.group else x for x in fields]


def with_spec(sheet: Sheet, field: Field, parts: list[Part], unsigned: bool, layout: Layout) -> Field:
    if not any(part.role in ("nominal", "spec") for part in parts) and (
        found := re.search(r"[φΦøØ⌀] ?[\d.]+$", field.name)
    ):
        parts = [*parts, Part("nominal", found[0], parts[0].cell)]
    values = field_numbers(sheet, field, 2000)
    middle = float(np.nanmedian(values)) if np.isfinite(values).any() else None
    spec, house = assemble(parts, Setting(sheet.decimal_mark, field.unit, middle, not (values < 0).any(), unsigned))
    stated = [part for part in parts if part.role != "nominal" or read_nominal(part.text) is None]
    unread = [
        x
        for x in stated
        if re.search(r"\d", x.text) and not re.fullmatch(r"[(（].*[)）]|.*(参考|참고|(?i:ref)).*", x.text)
    ]
    if spec is None and house is None and unread:
        text = msg(
            "The spec of {column} in {cell} (“{text}”) gives no limits that can be read. Enter them to have it judged."
        )
        shown = " ".join(part.text for part in parts)[:60]
        layout.notes.append(
            Note(text.fill(column=field.name, cell=unread[0].cell, text=shown), unread[0].cell, "warning")
        )
    spec = spec or field.spec
    if spec and spec.target and _are_deviations(in_unit(spec, field.unit), middle):
        text = msg("The readings of {column} look like deviations from {nominal}, so its limits are taken about zero.")
        layout.notes.append(Note(text.fill(column=field.name, nominal=spec.target), spec.source, "warning"))
        spec = shifted(spec, -spec.target)
    return replace(field, spec=spec, house_limits=house)


def _are_deviations(spec: Spec, middle: float | None) -> bool:
    if middle is None or spec.lower is None or spec.upper is None or spec.target is None:
        return False
    reach = float(max(abs(spec.upper - spec.target), abs(spec.lower - spec.target)))
    return abs(middle) <= 2 * reach and 10 * reach < abs(spec.target)


def _scopes(frame: Frame) -> dict[int, list[Indexes]]:
    """For each summary row, the rows that it may be of, the likelier first: those since the last summary, or all."""
    body, scopes = frame.body, {}
    summaries = sorted(row for row, role in frame.roles.items() if role in (*STATISTICS, "verdict"))
    ends = np.searchsorted(body, summaries).tolist()
    last_of = {frame.roles[row]: row for row in summaries}
    for row, end in list(zip(summaries, ends, strict=True))[-_MOST_SUMMARIES:]:
        earlier = bisect_left(ends, end)
        since, whole = body[ends[earlier - 1] if earlier else 0 : end], body[: end or None]
        is_grand = end in (0, len(body)) and last_of[frame.roles[row]] == row
        scopes[row] = [whole, since] if is_grand else [since, whole]
    return scopes


def _claims(frame: Frame, column: int, scopes: dict[int, list[Indexes]]) -> list[Claim]:
    return [
        Claim(
            frame.roles[row],
            (indexes([row]), indexes([column])),
            [(x[None], indexes([[column]])) for x in rows if len(x)],
        )
        for row, rows in scopes.items()
        if frame.roles[row] != "statistic" and frame.sheet.sorts[row, column] not in (BLANK, ABSENT)
    ]
