"""Find the table of another file that continues one of a project's, and say how its form differs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from calc_tools.model.change import Change
from calc_tools.model.dates import read_date
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import Problem
from calc_tools.model.table import Table, date_column, text_column
from calc_tools.sheets.words import column_name, language_of
from calc_tools.workspace.changes import spec_text


def likeness(first: Table, second: Table) -> float:
    """The share of the narrower table's column names that the other has too."""
    names = [{column.name for column in table.columns} for table in (first, second)]
    return len(names[0] & names[1]) / max(1, min(map(len, names)))


def pair_tables(old: Sequence[Table], new: Sequence[Table], names_in_file: Mapping[str, str]) -> dict[str, Table]:
    """By the sheet's name, or else by the columns where one table alone fits best."""
    named = {table.name: table for table in new}
    pairs = {
        table.name: twin
        for table in old
        if (twin := named.get(names_in_file.get(table.name, table.name))) is not None and likeness(table, twin)
    }
    for table in old:
        free = [each for each in new if each not in pairs.values()]
        best = max((likeness(table, each) for each in free), default=0)
        fitting = [each for each in free if likeness(table, each) == best >= 0.5]
        if table.name not in pairs and len(fitting) == 1:
            pairs[table.name] = fitting[0]
    return pairs


def with_user_choices(new: Table, old: Table, changes: Iterable[Change]) -> Table:
    """With the names and units that the user gave the old table's columns."""
    for each in changes:
        if each.table != old.name:
            continue
        if each.kind == "renamed" and new.find(each.old) and not new.find(each.new):
            new = replace(
                new, columns=tuple(replace(c, name=each.new) if c.name == each.old else c for c in new.columns)
            )
        elif each.kind == "unit" and (column := new.find(each.column)) and column.unit == each.old:
            new = new.with_column(replace(column, unit=each.new))
    return new


def with_roles_of(new: Table, old: Table) -> Table:
    """A column is for the same thing every day, even when one day's few rows look otherwise."""
    columns = (
        replace(column, role=twin.role) if (twin := old.find(column.name)) and twin.kind == column.kind else column
        for column in new.columns
    )
    return replace(new, columns=tuple(columns))


def with_facts_as_columns(table: Table, history: Table) -> Table:
    """A report for one lot names the lot and day in its title block alone."""
    language, columns = language_of(column.name for column in history.columns), list(table.columns)
    if (day := read_date(table.facts.get("date", ""))) and all(each.kind != "date" for each in columns):
        columns.insert(0, date_column(column_name("date", language), [day] * len(table)))
    if (lot := table.facts.get("lot")) and all(each.role != "lot" for each in columns):
        columns.insert(0, replace(text_column(column_name("lot", language), [lot] * len(table)), role="lot"))
    return replace(table, columns=tuple(columns))


def another_part(old: Table, new: Table) -> Message | None:
    key = "part_number" if "part_number" in old.facts and "part_number" in new.facts else "part"
    before, now = old.facts.get(key), new.facts.get(key)
    if before and now and before != now:
        return msg("The project is for part {old}, and this file is for {new}.", old=before, new=now)
    return None


def form_differences(old: Table, new: Table) -> list[Message]:
    """Another unit stops the work, since every limit of the project would then mean something else."""
    differences = []
    if missing := tuple(column.name for column in old.columns if not new.find(column.name)):
        differences.append(msg("The file lacks these columns of the project: {names}.", names=missing))
    if added := tuple(column.name for column in new.columns if not old.find(column.name)):
        differences.append(msg("The file has columns that the project lacks: {names}.", names=added))
    for column, twin in ((column, twin) for column in old.columns if (twin := new.find(column.name))):
        if column.unit and twin.unit and column.unit != twin.unit:
            text = msg("{column} is in {new} in this file, and in {old} in the project. Convert one of them.")
            raise Problem(text.fill(column=column.name, old=column.unit, new=twin.unit))
        if column.is_characteristic and twin.kind != "number":
            differences.append(msg("{column} does not hold numbers in this file.", column=column.name))
        for before, now, text in (
            (column.spec, twin.spec, msg("The spec of {column} was {old}, and in this file is {new}.")),
            (column.house_limits, twin.house_limits, msg("In-house limits of {column} were {old}, and now are {new}.")),
        ):
            if spec_text(before) != spec_text(now):
                said = [each.in_words() if each else msg("no limits") for each in (before, now)]
                differences.append(text.fill(column=column.name, old=said[0], new=said[1]))
    return differences
