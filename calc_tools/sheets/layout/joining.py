"""Blocks that belong together: a table folded to fit the page, and a list of specs beside the readings."""

import re
from dataclasses import replace

import numpy as np

from calc_tools.model.dates import LEAP_YEAR, read_date
from calc_tools.sheets.cells import milliseconds
from calc_tools.sheets.layout.fields import field_numbers, field_sort
from calc_tools.sheets.layout.plan import Field, Layout
from calc_tools.sheets.layout.sheet import DATE, TEXT, Sheet
from calc_tools.sheets.words import means

_LONGEST_WRAPPED = 12


def join_folded(sheet: Sheet, layouts: list[Layout]) -> list[Layout]:
    joined: list[Layout] = []
    for layout in layouts:
        if joined and _goes_on(sheet, joined[-1], layout):
            joined[-1] = _joined(joined[-1], layout)
        else:
            joined.append(layout)
    return joined


def _goes_on(sheet: Sheet, first: Layout, second: Layout) -> bool:
    """The same columns, with numbers or days that carry on from where the first left off."""
    if [x.name for x in first.fields] != [x.name for x in second.fields] or not len(first) or not len(second):
        return False
    if first.facts.get("lot") != second.facts.get("lot") or (
        first.caption != second.caption
        and not re.search(r"\d|[前後上下]", second.caption)
        and first.caption
        and second.caption
    ):
        return False
    for before, after in zip(first.fields, second.fields, strict=True):
        if before.is_label and before.made is None and len(last := _keys(sheet, before)):
            following = _keys(sheet, after)
            return bool(len(following) and following[0] > last[-1])
    return False


def _keys(sheet: Sheet, field: Field) -> np.ndarray:
    """Numbers, dates, or the numbers in 16日 and No.11."""
    sort = field_sort(sheet, field)
    ends = list(map(sheet.grid.text, field.rows[[0, -1]].tolist(), field.columns[[0, -1]].tolist(), strict=True))
    if sort == DATE:
        return np.array([milliseconds(day) for text in ends if (day := read_date(text, "ymd", LEAP_YEAR))])
    if sort == TEXT:
        counted = [text for text in ends if means(text, "replicate") or re.fullmatch(r"\d\d?[日일]", text)]
        return np.array([int(number) for text in counted for number in re.findall(r"\d+", text)])
    values = field_numbers(sheet, field)
    return np.compress(np.isfinite(values), values)


def _joined(first: Layout, second: Layout) -> Layout:
    fields = []
    for before, after in zip(first.fields, second.fields, strict=True):
        made = None
        if before.made is not None and after.made is not None:
            made = np.concatenate((before.made, after.made + before.made[-1]))
        rows, columns = np.concatenate((before.rows, after.rows)), np.concatenate((before.columns, after.columns))
        fields.append(replace(before, rows=rows, columns=columns, made=made, spec=before.spec or after.spec))
    return replace(
        first,
        fields=fields,
        box=(*np.minimum(first.box[:2], second.box[:2]).tolist(), *np.maximum(first.box[2:], second.box[2:]).tolist()),
        header_cells=first.header_cells + second.header_cells,
        spec_cells=first.spec_cells + second.spec_cells,
        # A summary under the last fold may be of that fold or of all, so neither is checked.
        claims=[claim for claim in first.claims + second.claims if len(claim.cells[0]) > 1],
        notes=first.notes + second.notes,
    )


def join_wrapped(sheet: Sheet, layout: Layout) -> None:
    """In a report, the samples that do not fit on a characteristic's row go on in the next, which has no name."""
    labels = [x for x in layout.fields if x.is_label]
    if len(layout) > _LONGEST_WRAPPED or any(field_sort(sheet, x) == DATE or means(x.name, "subgroup") for x in labels):
        return
    runs: list[list[Field]] = []
    for field in (x for x in layout.fields if not x.is_label):
        first = runs[-1][0] if runs else None
        if (
            first
            and (not field.leaf or field.header == first.header)
            and first.leaf
            and not means(first.leaf, "reading")
        ):
            runs[-1].append(field)
        else:
            runs.append([field])
    height = max(map(len, runs), default=1) * len(layout)
    if height == len(layout):
        return
    whole = [
        replace(run[0], rows=np.concatenate([x.rows for x in run]), columns=np.concatenate([x.columns for x in run]))
        for run in runs
    ]
    positions = np.arange(height, dtype=np.int32)
    layout.fields = [x.take(np.where(positions < len(x.rows), positions, np.int32(-1))) for x in whole]
    scopes = {int(x.rows[0]): x for x in whole}
    layout.claims = [
        replace(claim, scopes=[(own.rows[None], own.columns[None]), *claim.scopes])
        if (own := scopes.get(int(claim.cells[0][0])))
        else claim
        for claim in layout.claims
    ]


def share_specs(layouts: list[Layout]) -> None:
    """Give readings that have no spec the one that a list of specs has under their name, if it has just one."""
    listed: dict[str, list[Field]] = {}
    for field in (field for layout in layouts if not len(layout) for field in layout.fields if field.spec):
        listed.setdefault(field.name.casefold(), []).append(field)
    for layout in layouts:
        for index, field in enumerate(layout.fields):
            found = listed.get(field.name.casefold(), [])
            if (
                field.spec is None
                and len({x.spec and replace(x.spec, source="") for x in found}) == 1
                and found[0].spec
            ):
                spec = replace(found[0].spec, unit=found[0].spec.unit or found[0].unit)
                layout.fields[index] = replace(
                    field, spec=spec, house_limits=field.house_limits or found[0].house_limits
                )
