"""A small inspection sheet with all that an export has to carry, and reports on it."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import numpy as np

from calc_tools.analyses.engine import run
from calc_tools.model.request import Grouping, Request
from calc_tools.model.spec import Spec
from calc_tools.model.table import LeftOut, Source, number_column, table_of, text_column

ROWS = 100
BLANK_ROW, LEFT_OUT_ROW, FAILING_ROW = 12, 30, 77
REMARK, REASON = "刃具交換", "測定ミス"
HOUSE_LIMITS = Spec(Decimal("9.9713"), Decimal("10.0287"))


def plant_table():
    random = np.random.default_rng(7)
    outer = np.round(random.normal(10.004, 0.011, ROWS), 3)
    outer[[BLANK_ROW, LEFT_OUT_ROW, FAILING_ROW]] = np.nan, 10.091, 10.062
    length = np.round(50 + random.normal(0, 0.03, ROWS) + np.nan_to_num(outer - 10) * 2, 2)
    table = table_of(
        "検査",
        {
            "日付": [date(2025, 5, 1) + timedelta(row // 5) for row in range(ROWS)],
            "ロット": replace(text_column("ロット", [f"L{row // 5 + 1:03}" for row in range(ROWS)]), role="lot"),
            "設備": [("1号機", "2号機")[row % 2] for row in range(ROWS)],
            "外径": replace(
                number_column("外径", outer, "mm"),
                spec=Spec(Decimal("9.95"), Decimal("10.05")),
                house_limits=HOUSE_LIMITS,
            ),
            "全長": replace(number_column("全長", length, "mm"), spec=Spec(Decimal("49.8"), Decimal("50.2"))),
            "備考": replace(text_column("備考", [REMARK if row == 60 else None for row in range(ROWS)]), role="remark"),
        },
    )
    rows = np.arange(1, ROWS + 1, dtype=np.int32)
    return replace(
        table,
        columns=tuple(
            replace(column, cell_rows=rows, cell_columns=np.full(ROWS, index, np.int32))
            for index, column in enumerate(table.columns)
        ),
        sources=(Source("C:\\客先A\\検査記録.xlsx", "5月"),),
        facts={"part": "シャフト", "part_number": "SH-1050"},
        left_out=(LeftOut(LEFT_OUT_ROW, "外径", REASON),),
    )


def report_of(analysis, table=None, by=(), **params):
    request = Request(analysis=analysis, params=params, by=tuple(Grouping(column=name) for name in by))
    return run([plant_table() if table is None else table], request)


def example_report(analysis):
    example = analysis.example
    tables = [table_of("t", example.columns)] if example.columns else []
    return run(tables, Request(analysis=analysis.name, params=dict(example.params)))


def plant_reports():
    return {
        "describe": report_of("describe", value="外径"),
        "by_machine": report_of("describe", by=["設備"], value="外径"),
        "scores": report_of("deviation_scores", value="外径"),
        "cosine": report_of("calculate", expression="全長 * cos(外径)"),
        "spec_check": report_of("spec_check", value="外径"),
        "capability": report_of("capability", value="外径", subgroup="ロット"),
        "imr": report_of("control_chart", value="外径", chart="imr"),
        "imr_by_machine": report_of("control_chart", by=["設備"], value="外径", chart="imr"),
        "xbar_r": report_of("control_chart", value="全長", chart="xbar_r", subgroup="ロット"),
        "xbar_s": report_of("control_chart", value="全長", chart="xbar_s", subgroup="設備"),
        "compare": report_of("compare", value="外径", group="設備"),
        "regression": report_of("regression", response="全長", predictors=["外径"]),
        "screen": report_of("screen"),
    }
