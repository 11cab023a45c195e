"""What stands around a table: part, lot and date, and often the name, unit and spec of its one characteristic."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np

from calc_tools.model.dates import month_in, read_date
from calc_tools.model.message import Translator
from calc_tools.model.numbers import narrow, read_quantity
from calc_tools.sheets.cells import milliseconds
from calc_tools.sheets.layout.fields import field_numbers, field_sort, with_spec
from calc_tools.sheets.layout.labels import Label, one_line, read_label, unit_in
from calc_tools.sheets.layout.loose_specs import give_specs
from calc_tools.sheets.layout.plan import Cell, Claim, Field, Layout
from calc_tools.sheets.layout.sheet import BLANK, NUMBER, SPEC, TEXT, Sheet, indexes
from calc_tools.sheets.layout.specs import Part
from calc_tools.sheets.words import FACTS, SPEC_PARTS, column_name, meaning, means, without_form_words

_FIGURES = ("mean", "sd", "cp", "cpk")
_LABELS = (*SPEC_PARTS, "part_number", *FACTS, *_FIGURES, "max", "min")
_KEYS = {"signature": "operator", "item": "characteristic"}
_PAIR = re.compile(r"([^\s:=][^:=]*?) ?[:=] ?(.*?)(?=\s{2,}|[ ,、/]+[^\s:=\d]+ ?[:=]|$)")


@dataclass(eq=False)
class TitleBlock:
    facts: dict[str, str] = field(default_factory=dict)
    parts: dict[str, tuple[Cell, Part]] = field(default_factory=dict)  # by role
    specs: list[tuple[Cell, Label, str]] = field(default_factory=list)  # with the meaning of the label, if it has one
    figures: list[tuple[str, Cell]] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)  # the last is the nearest to the table
    month: datetime | None = None
    about: datetime | None = None


def read_title_block(sheet: Sheet, cells: list[Cell], top: int) -> TitleBlock:
    """Of two facts of one kind the later counts, so `cells` end with those nearest to the table's `top`."""
    block, free, in_row = TitleBlock(), set(cells), Counter(row for row, _ in cells)
    for index, (row, column) in enumerate(cells):
        text = narrow(sheet.grid.text(row, column).replace("\u3000", "  "))
        if (row, column) not in free or sheet.sorts[row, column] != TEXT or len(text) > 300:
            continue
        if pairs := [(label, value) for label, value in _PAIR.findall(text) if value]:
            for label, value in pairs:
                what = meaning(label, _LABELS) or meaning(label.split()[-1], _LABELS)
                _add(sheet, block, what, value, (row, column))
                _add_spec(sheet, block, what, f"{label} {value}", (row, column))
        elif (place := _value_of(sheet, row, column, free)) and sheet.sorts[place] == SPEC and place[0] == row:
            what, value = meaning(text, _LABELS), f"{sheet.grid.text(*place)} {_continued(sheet, place, free)}".strip()
            _add(sheet, block, what, value, place)
            _add_spec(sheet, block, what, f"{text} {value}", place)
            free.remove(place)
        elif (what := meaning(text, _LABELS)) and (place := _value_of(sheet, row, column, free)):
            more = _continued(sheet, place, free) if what in SPEC_PARTS else ""
            _add(sheet, block, what, f"{sheet.grid.text(*place)} {more}".strip(), place)
            free.remove(place)
        elif in_row[row] <= 2 and (not index or cells[index - 1][0] != row):
            block.titles.append(one_line(sheet.grid.text(row, column)))
            _add_spec(sheet, block, "", text, (row, column))
    above = [sheet.grid.text(*cell)[:100] for cell in cells if cell[0] < top][-200:]
    # The day on which a sheet was made may be in the next month, so it does not say whose days 1 to 31 are meant.
    undated = [text for text in above if not any(map(read_date, (text, *re.split(r"[\s:：]", text))))]
    block.month = next(filter(None, map(month_in, (*undated[::-1], "".join(undated)))), None)  # or 2024 | 年 | 6 | 月
    block.about = block.month or next(filter(None, map(month_in, above)), None)
    return block


def _value_of(sheet: Sheet, row: int, column: int, free: set[Cell]) -> Cell | None:
    """To the label's right, or below it where the labels stand in a row."""
    right = next(((row, x) for x in range(column + 1, min(column + 30, sheet.grid.width)) if sheet.sorts[row, x]), None)
    if right in free and right and not means(sheet.grid.text(*right), *_LABELS, "amount"):
        return right
    below = row + 1, column
    return below if below in free and not means(sheet.grid.text(*below), *_LABELS, "amount") else None


def _continued(sheet: Sheet, place: Cell, free: set[Cell]) -> str:
    """The rest of a spec that is spread over cells: 10 | ± | 0.05."""
    row, column = place
    rest = []
    for x in range(column + 1, column + 8):
        if (row, x) in free:
            text = sheet.grid.text(row, x)
            if (
                sheet.sorts[row, x] not in (NUMBER, SPEC)
                and narrow(text) not in ("~", "±", "-", "以上", "以下")
                and not unit_in(text)
            ):
                break
            rest.append(text)
    return " ".join(rest)


def _add(sheet: Sheet, block: TitleBlock, what: str, value: str, place: Cell) -> None:
    if what in (*SPEC_PARTS, "max", "min"):
        if re.search(r"\d", value) and not re.match(
            r"[A-Z]{3}", value.replace("MAX", "").replace("MIN", "").replace("HR", "")
        ):
            block.parts[what] = place, Part(what, value, sheet.grid.address(*place))
    elif what in _FIGURES:
        # A typed Cpk of 1.33 is the goal, not a result.
        if sheet.sorts[place] == NUMBER and (
            place in sheet.grid.formulas or what[0] != "c" or value not in ("1", "1.33", "1.67")
        ):
            block.figures.append((what, place))
    elif what == "date":
        block.facts[what] = Translator()(
            read_date(value) or read_date(value, "ymd" if sheet.habits.language != "en" else None) or value
        )
    elif what == "unit":
        quantity = read_quantity(value)  # 測定単位 0.01mm gives the gauge's step
        block.facts[what] = unit_in(value) or (quantity.unit if quantity else one_line(value))
    elif what:
        block.facts[_KEYS.get(what, what)] = one_line(value)


def _add_spec(sheet: Sheet, block: TitleBlock, what: str, text: str, place: Cell) -> None:
    """Any words that end in a spec: 基準重量 200～206g."""
    label = read_label(text, sheet.decimal_mark)
    if label.spec and what in ("", "spec", "house", "nominal", "item"):
        block.specs.append((place, label, what))


def apply_title_block(sheet: Sheet, layout: Layout, block: TitleBlock) -> None:
    layout.facts, layout.caption = block.facts, block.titles[-1] if block.titles else ""
    layout.month, layout.about = block.month, block.about
    values = [
        x
        for x in layout.fields
        if not x.is_label
        and x.role in (None, "value")
        and field_sort(sheet, x) == NUMBER
        and not means(x.name, "number", "lot", "mean", "range", "sum")
    ]
    stated = read_label(block.facts.get("characteristic", ""), sheet.decimal_mark)
    target = (
        values[0] if len(values) == 1 else next((x for x in values if x.role == "value" or x.name == stated.name), None)
    )
    if sum(x.role == "value" for x in values) > 1:
        target = None
    has_units = any(x.unit for x in values)
    for index, each in enumerate(layout.fields):
        found = each
        if each is target:
            found = _only_characteristic(sheet, each, block, layout)
        measured = each is target or (
            each in values and not has_units and (each.spec or (field_numbers(sheet, each, 200) % 1 > 0).any())
        )
        layout.fields[index] = replace(found, unit=found.unit or block.facts.get("unit", "")) if measured else found
    give_specs(sheet, layout, block.specs)


def _only_characteristic(sheet: Sheet, own: Field, block: TitleBlock, layout: Layout) -> Field:
    stated = read_label(block.facts.get("characteristic", ""), sheet.decimal_mark)
    if not stated.name and (own.role == "value" or not own.leaf) and block.titles:
        subjects = [subject for title in block.titles if (subject := without_form_words(title)) != title]
        stated = next((read_label(x, sheet.decimal_mark) for x in subjects[::-1] if 0 < len(x) <= 40), stated)
    if stated.name and (
        not own.leaf
        or means(own.leaf, "reading")
        or own.leaf in ("x", "X")
        or (own.role == "value" and not own.group and "characteristic" in block.facts)
    ):
        own = replace(own, name=stated.name, unit=own.unit or stated.unit, spec=own.spec or stated.spec)
    parts = _limits(sheet, own, block)
    if parts and not own.spec:
        own = with_spec(
            sheet, replace(own, unit=own.unit or block.facts.get("unit", "")), list(parts.values()), False, layout
        )
        layout.spec_cells += parts
    scope = own.rows[None], own.columns[None]
    layout.claims += [
        Claim(what, (indexes([row]), indexes([column])), [scope]) for what, (row, column) in block.figures
    ]
    return own


def _limits(sheet: Sheet, own: Field, block: TitleBlock) -> dict[Cell, Part]:
    """A plain 最大 and 最小 are limits, unless they are the readings' own or stand among other figures."""
    found = dict(block.parts)
    extremes = {side: found.pop(what) for what, side in (("max", "upper"), ("min", "lower")) if what in found}
    if extremes and not block.figures:
        values = field_numbers(sheet, own)
        typed = [sheet.numbers(*place) for place, _ in extremes.values() if place not in sheet.grid.formulas]
        if typed and not np.isin(typed, (np.fmax.reduce(values), np.fmin.reduce(values))).all():
            found = {side: (place, replace(part, role=side)) for side, (place, part) in extremes.items()} | found
    return dict(found.values())


def date_days(sheet: Sheet, layout: Layout) -> None:
    """Days 1 to 31 become dates where the title names the month."""
    if layout.month:
        layout.fields = [_dated(sheet, x, layout.month, layout) if x.is_label else x for x in layout.fields]


def _dated(sheet: Sheet, own: Field, month: datetime, layout: Layout) -> Field:
    if own.made is not None or len(own.rows) > 2000 or field_sort(sheet, own) == BLANK:
        return own
    texts = [
        narrow(sheet.grid.text(row, column))
        for row, column in zip(own.rows.tolist(), own.columns.tolist(), strict=True)
    ]
    found = [re.fullmatch(r"(\d\d?)[日일]?", text) for text in texts]
    days = [int(each[1]) for each in found if each]
    counted = (
        layout.across
        and own.role == "identifier"
        and days
        and (max(days) >= 28 or not texts[0].isdecimal() or layout.has_weekdays)
    )
    if len(days) < len(texts) or days != sorted(days) or not (counted or means(own.name, "date")):
        return own
    made = np.array([milliseconds(read_date(f"{month.year}-{month.month}-{day}")) for day in days])
    name = own.name if means(own.name, "date") else column_name("date", sheet.habits.language)
    return replace(own, name=name, role=None, made=made, dated=True)
