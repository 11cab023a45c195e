"""Specs that stand outside a table, in words of the form's own: 두께 규격: 2.30±0.08, 基準重量 200～206g."""

import re
from dataclasses import replace

import numpy as np

from calc_tools.model.message import msg
from calc_tools.model.spec import Spec
from calc_tools.model.spec_text import in_unit, write_spec
from calc_tools.model.units import unit_factor
from calc_tools.sheets.layout.fields import field_numbers, field_sort
from calc_tools.sheets.layout.labels import Label
from calc_tools.sheets.layout.plan import Cell, Field, Layout
from calc_tools.sheets.layout.sheet import NUMBER, Sheet
from calc_tools.sheets.notes import Note
from calc_tools.sheets.words import means

_UNUSED = msg("{cell} holds a spec ({spec}), but it is not clear for which column. Enter it to have that one judged.")


def give_specs(sheet: Sheet, layout: Layout, specs: list[tuple[Cell, Label, str]]) -> None:
    """Each goes to the one column that it names, or that a plain 規格 fits. The user is told of a 規格 that is left."""
    for place, label, what in specs:
        assert label.spec
        cell = sheet.grid.address(*place)
        values = [x for x in layout.fields if not x.is_label and not x.spec and field_sort(sheet, x) == NUMBER]
        used = any(x.house_limits and x.house_limits.source == cell for x in layout.fields)
        if used or any(x.spec and x.spec.source == cell for x in layout.fields):
            continue
        fitting = [x for x in values if _fits(sheet, x, label.spec)]
        named = [x for x in values if _names(label.name, x.name) and unit_factor(label.spec.unit, x.unit)]
        is_spec = what in ("spec", "house") or any(means(word, "spec") for word in label.name.split())
        two_sided = label.spec.lower is not None and label.spec.upper is not None
        found = [x for x in named if what or x in fitting] or (fitting if is_spec and two_sided else [])
        # Cavity 1 to 4 are one characteristic, if the spec fits them all.
        if len({x.group or (_stem(x.name) if x in fitting else x.name) for x in found}) == 1:
            spec = replace(label.spec, source=cell)
            layout.fields = [
                x if x not in found else replace(x, house_limits=spec) if what == "house" else replace(x, spec=spec)
                for x in layout.fields
            ]
            layout.spec_cells.append(place)
        elif values and (is_spec or named):
            layout.notes.append(Note(_UNUSED.fill(cell=cell, spec=write_spec(label.spec)), cell, "warning"))


def _stem(name: str) -> str:
    return re.sub(r"\W*\d+$", "", name)


def _names(label: str, name: str) -> bool:
    """膜厚規格 names 膜厚 and 膜厚1. Letters must start a word, so that the C of Critical names no carbon."""
    stem = _stem(name)
    return bool(stem and re.search(rf"(?<![a-z]){re.escape(stem)}" + "(?![a-z])" * (len(stem) < 4), label, re.I))


def _fits(sheet: Sheet, field: Field, spec: Spec) -> bool:
    """Whether the readings are in the spec's unit, and of its size."""
    values = field_numbers(sheet, field, 2000)
    if not unit_factor(spec.unit, field.unit) or not np.isfinite(values).any():
        return False
    spec, middle = in_unit(spec, field.unit), float(np.nanmedian(values))
    if spec.lower is None or spec.upper is None:
        return True
    return abs(middle - float(spec.lower + spec.upper) / 2) <= float(spec.upper - spec.lower)
