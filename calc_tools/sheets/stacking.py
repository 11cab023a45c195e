"""Sheets or files of one form as one table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

import numpy as np

from calc_tools.model.dates import read_date
from calc_tools.model.message import Translator, msg
from calc_tools.model.problem import Problem
from calc_tools.model.spec import Spec
from calc_tools.model.table import Column, Source, Status, Table, date_column, number_column, text_column
from calc_tools.sheets.tables import unique_names
from calc_tools.sheets.words import column_name, language_of


def same_form(first: Table, second: Table) -> bool:
    """Whether to offer stacking: the two have the same characteristics, or where there are none the same columns."""
    names = [{column.name for column in table.characteristics or table.columns} for table in (first, second)]
    return names[0] == names[1]


def stack(tables: Sequence[Table]) -> Table:
    """One under another, with the sheet's or file's name as a column. Differing units or specs are refused."""
    if len(tables) == 1:
        return tables[0]
    if other := next((table for table in tables if not same_form(tables[0], table)), None):
        text = msg("{first} and {second} have different columns, so they cannot be stacked.")
        raise Problem(text.fill(first=tables[0].name, second=other.name))
    lengths = [len(table) for table in tables]
    table_of_row = np.repeat(np.arange(len(tables)), lengths)
    names = list(dict.fromkeys(column.name for table in tables for column in table.columns))
    columns = [_stacked(name, tables) for name in names]
    added = [column.take(table_of_row) for column in _origins(tables, columns)]
    titles = unique_names([*names, *(column.name for column in added)])[len(names) :]
    sources = [table.sources or (Source(),) for table in tables]
    firsts = np.cumsum([0, *map(len, sources)])
    source_of_row = [
        first + (np.zeros(len(x), int) if x.source_of_row is None else x.source_of_row)
        for first, x in zip(firsts, tables, strict=False)
    ]
    starts = np.cumsum([0, *lengths]).tolist()
    return Table(
        f"{tables[0].name} … {tables[-1].name}",
        (*(replace(column, name=title) for column, title in zip(added, titles, strict=True)), *columns),
        np.arange(sum(lengths)),
        tuple(source for each in sources for source in each),
        np.concatenate(source_of_row).astype(np.int32),
        {key: text for key, text in tables[0].facts.items() if all(x.facts.get(key) == text for x in tables)},
        tuple(
            replace(each, row_id=start + int(position))
            for start, table in zip(starts, tables, strict=False)
            for each in table.left_out
            for position in table.positions_of([each.row_id])
        ),
    )


def _origins(tables: Sequence[Table], columns: Sequence[Column]) -> list[Column]:
    """For each table its name, and the date in its title block where the rows have none."""
    language = language_of(column.name for column in columns)
    files = [PureWindowsPath(table.sources[0].file).stem if table.sources else "" for table in tables]
    by_file = len(set(files)) == len(files)
    names = (
        files
        if by_file
        else [x.name if len(set(files)) == 1 else f"{file} {x.name}" for file, x in zip(files, tables, strict=True)]
    )
    origin = text_column(column_name("file" if by_file else "sheet", language), unique_names(names))
    found = [origin if any(column.role == "lot" for column in columns) else replace(origin, role="lot")]
    days = [read_date(table.facts.get("date", "")) for table in tables]
    if all(days) and not any(column.kind == "date" for column in columns):
        found.append(date_column(column_name("date", language), days))
    return found


def _stacked(name: str, tables: Sequence[Table]) -> Column:
    own = [
        (table, column) for table in tables if (column := table.find(name)) and (column.status != Status.MISSING).any()
    ]
    own = own or [(table, table.column(name)) for table in tables if table.find(name)][:1]
    _check_alike(own)
    model = own[0][1]
    kinds = {column.kind for _, column in own}
    found = {id(table): column if len(kinds) == 1 else _as_text(column) for table, column in own}
    kind = model.kind if len(kinds) == 1 else "text"
    blank = {"number": number_column, "date": date_column}.get(kind, text_column)
    parts = [found.get(id(table)) or blank(name, [None] * len(table)) for table in tables]  # type: ignore[operator]
    if model.role == "subgroup":
        parts = _numbered_on(parts)
        kind = "number"
    code_of = {label: code for code, label in enumerate(dict.fromkeys(x for part in parts for x in part.labels))}
    values = [np.array([*map(code_of.get, x.labels), -1], np.int32)[x.values] if x.labels else x.values for x in parts]
    starts = np.cumsum([0, *map(len, tables)]).tolist()

    def joined(attribute: str, filler: np.generic) -> np.ndarray:
        return np.concatenate(
            [np.full(len(x.values), filler) if getattr(x, attribute) is None else getattr(x, attribute) for x in parts]
        )

    return replace(
        model,
        kind=kind,
        values=np.concatenate(values),
        status=np.concatenate([part.status for part in parts]),
        labels=tuple(code_of),
        decimals=max(part.decimals for part in parts),
        unit=next((part.unit for part in parts if part.unit), ""),
        spec=next((part.spec for part in parts if part.spec), None),
        bounds=joined("bounds", np.float64("nan")) if any(part.bounds is not None for part in parts) else None,
        typed={
            start + position: part.typed[row_id]
            for start, table, part in zip(starts, tables, parts, strict=False)
            for position in table.positions_of(list(part.typed)).tolist()
            for row_id in [int(table.row_ids[position])]
        },
        cell_rows=joined("cell_rows", np.int32(-1)),
        cell_columns=joined("cell_columns", np.int32(-1)),
    )


def _check_alike(own: Sequence[tuple[Table, Column]]) -> None:
    def limits(spec: Spec | None) -> Spec | None:
        return spec and replace(spec, source="", unit="", target=None)

    for what in (lambda column: column.unit, lambda column: limits(column.spec)):
        given = {what(column): table.name for table, column in own if what(column)}
        if len(given) > 1:
            text = msg("{column} has a different unit or spec in {first} and {second}, so they cannot be stacked.")
            first, second, *_ = given.values()
            raise Problem(text.fill(column=own[0][1].name, first=first, second=second))
    if own[0][1].is_characteristic and (odd := next((x for x, column in own if column.kind != "number"), None)):
        raise Problem(msg("{column} does not hold numbers in {table}.", column=own[0][1].name, table=odd.name))


def _as_text(column: Column) -> Column:
    shown = map(column.shown, range(len(column.values)))
    text = text_column(column.name, (None if each is None else Translator()(each) for each in shown))
    return replace(text, cell_rows=column.cell_rows, cell_columns=column.cell_columns)


def _numbered_on(parts: list[Column]) -> list[Column]:
    """Each sheet numbers its subgroups from 1, and they must not fall together."""
    numbered, last = [], 0
    for part in parts:
        present = part.status == Status.PRESENT
        distinct, which = np.unique(part.values[present], return_inverse=True)
        values = np.full(len(present), np.nan)
        values[present] = last + 1 + which
        numbered.append(replace(part, values=values, labels=()))
        last += len(distinct)
    return numbered
