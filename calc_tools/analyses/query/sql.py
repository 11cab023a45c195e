"""A SELECT over the open tables. Its rows become a table that the other analyses can read."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import Analysis, Example, Param, Params, Words
from calc_tools.analyses.grouping import Names
from calc_tools.analyses.query.running import MOST_ROWS, MOST_SECONDS, like_source, run_select
from calc_tools.analyses.query.syntax import Tree, named_expressions, nodes, parse_select, tables_read
from calc_tools.model.message import Text, msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.model.table import Column, Status, Table

_LONGEST_LABEL = 60


class SqlParams(Params):
    query: Annotated[str, Param("SQL")]
    name: Annotated[str, Param(msg("Name of the new table"))] = "SQL"


@dataclass(frozen=True)
class Queried:
    tree: Tree
    read: list[Table]
    expressions: dict[str, str]
    table: Table


def compute(data: Data, params: SqlParams) -> Queried:
    if data.request.by:
        raise Problem(msg("A query cannot be repeated for each group. Write GROUP BY in it."))
    if any(table.name.lower() == params.name.lower() for table in data.tables):
        raise NeedsInput(msg("There is already a table “{name}”. Choose another name.", name=params.name), "name")
    tree = parse_select(params.query)
    read = tables_read(tree, [data.table if each.name == data.table.name else each for each in data.tables])
    if (data.request.where or data.request.selection) and data.table not in read:
        raise Problem(msg("Rows of {table} are chosen, but the query does not read that table.", table=data.table.name))
    expressions = named_expressions(tree)
    # Rows from several queries, or columns under other columns' names, may not be what their name says.
    is_mixed = any(
        each.get("setop_type") or each.get("column_name_alias") or each.get("aliases") or each.get("replace_list")
        for each in nodes(tree)
    )
    columns: dict[str, Column] = {}
    for column in run_select(params.query, read, data.progress):
        sources = [found for table in read if (found := table.find(column.name))]
        agree = len({(each.kind, each.unit, each.spec, each.house_limits) for each in sources}) == 1
        if agree and not is_mixed and column.name not in expressions:
            column = like_source(column, sources[0])
        name = column.name.replace("count_star()", "count(*)")
        while name in columns:
            name += "′"
        columns[name] = replace(column, name=name)
    rows = np.arange(len(next(iter(columns.values())).values))
    return Queried(tree, read, expressions, Table(params.name, tuple(columns.values()), rows))


def present(result: Queried, data: Data, params: SqlParams) -> Report:
    table = result.table

    def label(column: Column) -> Text:
        meant = result.expressions.get(column.name, "")
        meant = meant if len(meant) <= _LONGEST_LABEL else meant[:_LONGEST_LABEL] + "…"
        return f"{column.name} = {meant}" if meant else column.name

    shown = tuple(
        ResultColumn(
            f"column{at + 1}", label(column),
            column.values if column.kind == "number" else Names(len(table), column.shown),
            column.decimals if column.kind == "number" else None, column.unit,
        )
        for at, column in enumerate(table.columns)
    )  # fmt: skip
    figures = [Figure("rows", msg("Number of rows"), len(table))]
    verdict = msg("Rows that the query gave: {count}. They are open as “{name}”.", count=len(table), name=table.name)
    if len(table) == 1 and len(shown) <= 4 and all(each.kind == "number" for each in table.columns):
        own = [
            Figure(each.key, each.label, float(column.values[0]), each.decimals, each.unit, headline=True)
            for each, column in zip(shown, table.columns, strict=True)
        ]
        said = [msg("{name}: {value}", name=each.label, value=each.shown) for each in own]
        figures = [*own, *figures]
        verdict = msg("The query gave {values}.", values=tuple(said))
    return Report(
        verdict,
        figures=tuple(figures),
        tables=(ResultTable("rows", msg("Result"), shown),),
        checks=tuple(_checks(result)),
        method=(msg("Run by DuckDB on {tables}.", tables=tuple(each.name for each in result.read)),),
        new_table=table,
    )


def _checks(result: Queried) -> list[Check]:
    parts, checks = list(nodes(result.tree)), []
    named = {each["column_names"][-1].lower() for each in parts if each.get("column_names")}
    takes_all = any(each.get("class") == "STAR" for each in parts)
    for table in result.read:
        for column in (each for each in table.columns if takes_all or each.name.lower() in named):
            if count := int(np.count_nonzero(column.status > Status.MISSING)):
                text = msg("Cells of {column} that are unreadable or beyond the measuring range: {count}.")
                step = msg("The query takes them as blank.")
                checks.append(Check("warning", text.fill(column=column.name, count=count), step))
        if table.left_out:
            text = msg("Readings or rows of {table} that you left out, and the query did not see: {count}.")
            checks.append(Check("info", text.fill(table=table.name, count=len(table.left_out))))
    is_reordered = any(each.get("type") == "JOIN" or each.get("orders") for each in parts)
    if is_reordered and not result.tree.get("group_expressions") and len(result.table) > 1:
        text = msg("These rows may not be in the order in which they were measured.")
        checks.append(
            Check("info", text, msg("Control charts and Cpk need that order: end the query with ORDER BY on it."))
        )
    return checks


SQL = Analysis(
    name="sql",
    family="basics",
    title=msg("SQL query"),
    question=msg("What do the tables say when they are joined?"),
    words=Words(ja="SQL, クエリ", en="sql, sql query", ko="SQL, 쿼리"),
    params=SqlParams,
    compute=compute,
    present=present,
    method="One `SELECT` in DuckDB's dialect over the open tables, joins included. It can reach no file or network, "
    f"and stops at {MOST_ROWS:,} rows, {MOST_SECONDS} seconds or 1 GB. Readings of up to six decimals are exact "
    "DECIMALs. Blank, unreadable, censored and left-out readings are NULL. A column that is selected unchanged keeps "
    "its unit and limits, and a named expression is shown with its formula.",
    checked_against="SQLite on the same tables.",
    example=Example(
        {"x": [10.1, 10.3, 9.9, 10.6]}, {"query": "SELECT avg(x) FROM t WHERE x > 10"}, {"column1": 10.33333}
    ),
    makes_table=True,
)
