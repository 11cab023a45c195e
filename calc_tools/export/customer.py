"""A customer's copy: take out of reports what the plant keeps to itself, before any renderer sees them."""

from collections.abc import Sequence
from dataclasses import replace

from calc_tools.analyses.engine import run
from calc_tools.export.options import Private
from calc_tools.model.change import Change
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Report, ResultTable
from calc_tools.model.table import Table

# A chart whose control limits are the in-house limits keeps saying so, and is refused: others would change its verdict.
_HOUSE_PARAMETERS = ("house_lower", "house_upper")


def without_private(report: Report, withheld: frozenset[Private]) -> Report:
    return _filtered(_as_if_unknown(report, withheld), withheld) if withheld else report


def _as_if_unknown(report: Report, withheld: frozenset[Private]) -> Report:
    """Any sentence of a report may quote a remark or an in-house limit, so it is made again without them."""
    origin = report.origin
    if origin is None or origin.table is None:
        return report
    table = _public_table(origin.table, withheld, needed=_named_columns(report))
    params = {
        name: value
        for name, value in origin.request.params.items()
        if not ("house_limits" in withheld and name in _HOUSE_PARAMETERS)
    }
    if table.columns == origin.table.columns and params == origin.request.params:
        return report
    chosen_already = {"where": (), "selection": ()}
    try:
        request = origin.request.model_copy(update={"params": params, **chosen_already})
        again = run([table], request, origin.conventions, chosen_from=origin.whole)
    except Problem:
        text = msg("“{title}” rests on remarks or in-house limits, so it cannot go into a customer's copy.")
        raise Problem(text.fill(title=report.title)) from None
    assert again.origin
    # The sentences on how the rows were chosen come last.
    count = len(origin.request.where) + bool(origin.request.selection)
    end = len(origin.understood) - len(origin.request.by)
    chosen = origin.understood[end - count : end]

    def with_scope(each: Report) -> Report:
        assert each.origin
        return replace(each, origin=replace(each.origin, understood=(*each.origin.understood, *chosen)))

    return replace(with_scope(again), parts=tuple(map(with_scope, again.parts)))


def _named_columns(report: Report) -> set[str]:
    """A remarks column that the user asked to count or to group by is the subject, and stays."""
    assert report.origin
    request = report.origin.request
    given = [each for value in request.params.values() for each in (value if isinstance(value, list) else [value])]
    return {each for each in given if isinstance(each, str)} | {grouping.column for grouping in request.by}


def _public_table(table: Table, withheld: frozenset[Private], needed: set[str]) -> Table:
    columns = (
        replace(column, house_limits=None) if column.house_limits and "house_limits" in withheld else column
        for column in table.columns
        if not ("remarks" in withheld and column.role == "remark" and column.name not in needed)
    )
    return replace(table, columns=tuple(columns))


def _filtered(report: Report, withheld: frozenset[Private]) -> Report:
    if "data" in withheld:
        summaries = () if report.new_table is not None else (each for each in report.tables if each.row_ids is None)
        report = replace(report, tables=tuple(summaries))
    if "house_limits" in withheld:
        report = replace(
            report,
            figures=tuple(each for each in report.figures if not each.in_house),
            checks=tuple(each for each in report.checks if not each.in_house),
            tables=tuple(map(_without_house_columns, report.tables)),
            charts=tuple(
                replace(chart, marks=tuple(mark for mark in chart.marks if mark.role != "house_limit"))
                for chart in report.charts
            ),
        )
    return replace(report, parts=tuple(_filtered(part, withheld) for part in report.parts))


def _without_house_columns(table: ResultTable) -> ResultTable:
    return replace(table, columns=tuple(column for column in table.columns if not column.in_house))


def public_changes(changes: Sequence[Change], tables: Sequence[Table], withheld: frozenset[Private]) -> list[Change]:
    """Edited readings and changed specs stay listed: a customer is owed them."""
    if not withheld:
        return list(changes)
    names = {table.name for table in tables}
    remarks = {column.name for table in tables for column in table.columns if column.role == "remark"}
    known = {column.name for table in tables for column in table.columns}

    def is_private(change: Change) -> bool:
        if change.table not in names:  # it may be of another customer's part
            return True
        if "remarks" in withheld and change.column in remarks:
            return True
        if "remarks" in withheld and change.kind in ("edit", "filled") and change.column not in known:
            return True  # the column has since been renamed or removed, and may have held remarks
        return "house_limits" in withheld and change.kind == "house_limits"

    return [change for change in changes if not is_private(change)]
