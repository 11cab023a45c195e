"""The tables of the overview: the characteristics, the latest day or lot, and capability period by period."""

from collections.abc import Callable, Sequence

import numpy as np

from calc_tools.analyses.control.capability_study import GRADE_LEVELS, grade, index_name, shown_index
from calc_tools.analyses.control.samples import fitting_chart, options_for
from calc_tools.analyses.control.screen_rows import Glance, is_amount, stability_in_words
from calc_tools.analyses.control.spec_tables import entry
from calc_tools.analyses.control.specs import failure_formula, sides_of
from calc_tools.analyses.control.timeline import Latest, Slots, arrange
from calc_tools.analyses.data import Data
from calc_tools.analyses.grouping import date_column, group_rows
from calc_tools.analyses.repeating import shortened
from calc_tools.model.decimals import Ints
from calc_tools.model.display import Num
from calc_tools.model.message import Shown, Text, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import LEVELS, Level, ResultColumn, ResultTable
from calc_tools.model.request import Period, Request
from calc_tools.model.table import Status
from calc_tools.stats.capability import indices
from calc_tools.stats.subgroups import Subgroups, within_sigma

_MOST_PERIODS = 120
_MOST_NAMED = 6


def _link(data: Data, row: Glance) -> Request | None:
    """The detail that best explains the row, for the same rows of the table."""
    if row.overall is not None and row.checks == ():
        analysis = "capability"
    elif row.judged:
        analysis = "spec_check"
    elif row.stable is not None:
        analysis = "control_chart"
    elif row.n:
        analysis = "describe"
    else:
        return None
    return data.request.model_copy(update={"analysis": analysis, "params": {"value": row.column.name}})


def _formulas(data: Data, row: Glance) -> dict[str, str | None]:
    if row.moments is None:
        return {}
    use, x = data.uses[row.column.name], data.placeholder(row.column.name)
    formulas: dict[str, str | None] = {"mean": f"AVERAGE({x})", "sd": f"STDEV.S({x})"}
    if spec := row.spec:
        sides = ((spec.upper, f"{spec.upper}-AVERAGE({x})"), (spec.lower, f"AVERAGE({x})-({spec.lower})"))
        formulas["ppk"] = f"MIN({','.join(room for limit, room in sides if limit is not None)})/(3*STDEV.S({x}))"
        formulas["out_of_spec"] = None if use.left_out or use.censored else failure_formula(spec, readings=x)
    return formulas


def characteristics_table(data: Data, rows: Sequence[Glance]) -> ResultTable:
    conventions = data.conventions

    def statistic(row: Glance, value: float) -> Num:
        return Num(value, row.column.decimals + 2)

    def index(value: float | None) -> Num | None:
        return None if value is None else shown_index(value, conventions)

    cells: list[tuple[str, Text, Callable[[Glance], Shown]]] = [
        ("column", msg("Characteristic"), lambda row: row.column.name),
        ("n", "n", lambda row: row.n),
        ("mean", msg("Mean"), lambda row: statistic(row, row.moments.mean) if row.moments else None),
        (
            "sd",
            msg("Standard deviation"),
            lambda row: statistic(row, row.moments.sd()) if row.moments and row.n > 1 else None,
        ),
        (
            "sum",
            msg("Sum"),
            lambda row: (
                Num(float(row.moments.total), row.column.decimals)
                if row.moments and is_amount(row.column) and not row.repeats
                else None
            ),
        ),
        ("out_of_spec", msg("Out of spec"), lambda row: row.failed),
        ("outside_house", msg("Outside in-house limits"), lambda row: row.near),
        ("ppk", index_name("k", True, conventions), lambda row: index(row.overall)),
        ("cpk", index_name("k", False, conventions), lambda row: index(row.within)),
        ("stability", msg("Stability"), stability_in_words),
        ("spec", msg("Spec"), lambda row: row.spec.in_words() if row.spec else None),
        ("unit", msg("Unit"), lambda row: row.column.unit or None),
    ]
    formulas = [_formulas(data, row) for row in rows]
    columns = [
        ResultColumn(
            key,
            label,
            [cell(row) for row in rows],
            in_house=key == "outside_house",
            row_excel=own if any(own := [each.get(key) for each in formulas]) else None,
        )
        for key, label, cell in cells
    ]
    return ResultTable(
        "characteristics",
        msg("Characteristics, worst first"),
        tuple(column for column in columns if any(value is not None for value in column.values)),
        levels=[row.level(conventions) for row in rows],
        links=[_link(data, row) for row in rows],
        trends=[np.zeros(0) if row.trend is None else row.trend for row in rows],
    )


def latest_findings(data: Data, rows: Sequence[Glance], latest: Latest) -> list[tuple[Level, str, Glance, Shown]]:
    """The level, kind, characteristic and words of each thing that is wrong in the latest day or lot."""
    found: list[tuple[Level, str, Glance, Shown]] = []
    for row in rows:
        column = row.column
        if row.judged and len(failed := np.flatnonzero(row.judged.judgement.failed & latest.rows)):
            values = [entry(data, column, int(position), row.judged.limits) for position in failed[:_MOST_NAMED]]
            found.append(
                ("bad", "out", row, msg("out of spec ({count}): {values}", count=len(failed), values=tuple(values)))
            )
        if row.latest_signal:
            found.append(("warning", "signal", row, row.latest_signal))
        blank = np.isin(column.status, (Status.MISSING, Status.ERROR, Status.TEXT))
        # A characteristic that is measured only now and then is not missing on the other rows.
        usual = 1 - float(blank[~latest.rows].mean())
        if (count := int(np.count_nonzero(blank & latest.rows))) and (
            usual > 0.8 or (usual > 0.15 and blank[latest.rows].all() and count * usual >= 1)
        ):
            found.append(("warning", "missing", row, msg("entries missing ({count})", count=count)))
    return sorted(found, key=lambda each: -LEVELS.index(each[0]))


def latest_table(data: Data, latest: Latest, findings: Sequence[tuple[Level, str, Glance, Shown]]) -> ResultTable:
    columns = (
        ResultColumn("column", msg("Characteristic"), [row.column.name for _, _, row, _ in findings]),
        ResultColumn("finding", msg("Finding"), [words for *_, words in findings]),
    )
    details = {"out": "spec_check", "signal": "control_chart"}
    links = [
        data.request.model_copy(update={"analysis": details[kind], "params": {"value": row.column.name}})
        if kind in details
        else None
        for _, kind, row, _ in findings
    ]
    title = msg("Latest: {name}", name=latest.name)
    return ResultTable("latest", title, columns, levels=[level for level, *_ in findings], links=links)


def _period_index(data: Data, row: Glance, slots: Slots, positions: Ints, overall: bool) -> float | None:
    if row.spec is None or len(positions) < data.conventions.fewest_readings:
        return None
    timeline, order = arrange(slots, positions)
    groups = Subgroups(row.column.values[positions][order], timeline.sizes, timeline.follows)
    if overall:
        sigma: float | None = groups.moments.sd()
    else:
        options = options_for(fitting_chart(groups), groups, data.conventions)
        sigma = within_sigma(groups, options.method, options.printed)
    return indices(groups.moments.mean, sigma, *sides_of(row.spec)).actual if sigma else None


def period_tables(data: Data, rows: Sequence[Glance], slots: Slots, period: Period) -> list[ResultTable]:
    """Both indices and the counts behind them, with the characteristics in the sheet's order."""
    if (dates := date_column(data.table)) is None:
        raise Problem(msg("The table has no column of dates, so it cannot be split into periods."))
    periods, conventions = group_rows(dates, period=period), data.conventions
    if len(periods) > _MOST_PERIODS:
        raise Problem(
            msg("That makes more than {limit} periods. Choose a longer period or fewer rows.", limit=_MOST_PERIODS)
        )
    if not (rows := [row for row in rows if row.spec]):
        raise Problem(
            msg("No characteristic has a spec, so there is no capability to tabulate. Enter the specs first.")
        )
    members, used = periods.members(), []
    for row in rows:
        usable = np.zeros(len(data.table), bool)
        usable[data.uses[row.column.name].positions] = True
        censored = np.isin(row.column.status, (Status.BELOW, Status.ABOVE))
        used.append([(own[usable[own]], bool(censored[own].any())) for own in members])

    def table(
        key: str, title: Text, cells: Sequence[Sequence[Shown]], levels: list[Level] | None = None
    ) -> ResultTable:
        names = ResultColumn("column", msg("Characteristic"), [row.column.name for row in rows])
        columns = (
            ResultColumn(f"period{i + 1}", msg("{name}", name=name), [line[i] for line in cells])
            for i, name in enumerate(periods.names)
        )
        return ResultTable(key, title, (names, *columns), levels=levels, links=[_link(data, row) for row in rows])

    tables = []
    for overall in (True, False) if conventions.verdict_sigma == "overall" else (False, True):
        found = [
            [None if censored else _period_index(data, row, slots, positions, overall) for positions, censored in own]
            for row, own in zip(rows, used, strict=True)
        ]
        worst = [min((index for index in line if index is not None), default=None) for line in found]
        tables.append(
            table(
                "ppk_by_period" if overall else "cpk_by_period",
                msg("{index} by period", index=index_name("k", overall, conventions)),
                [[None if index is None else shown_index(index, conventions) for index in line] for line in found],
                ["info" if index is None else GRADE_LEVELS[grade(index, conventions)] for index in worst],
            )
        )
    return [*tables, table("n_by_period", msg("Readings by period"), [[len(each) for each, _ in own] for own in used])]


def contents_table(data: Data) -> ResultTable:
    """What a table without measurements holds."""
    filled, distinct, commonest = [], [], []
    for column in data.table.columns:
        groups = group_rows(column)
        counts = np.bincount(groups.codes[groups.codes >= 0], minlength=len(groups))
        top = [int(group) for group in np.argsort(-counts, kind="stable")[:3] if counts[group] > 1]
        filled.append(int(counts.sum()))
        distinct.append(len(groups))
        commonest.append(
            shortened([msg("{name} ({count})", name=groups.names[i], count=int(counts[i])) for i in top]) or None
        )
    columns = (
        ResultColumn("column", msg("Column"), [column.name for column in data.table.columns]),
        ResultColumn("n", msg("Entries"), filled, 0),
        ResultColumn("distinct", msg("Different values"), distinct, 0),
        ResultColumn("commonest", msg("Most frequent"), commonest),
    )
    return ResultTable("contents", msg("What the table holds"), columns)
