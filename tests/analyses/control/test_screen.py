from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from pytest import approx

from calc_tools.analyses.engine import run
from calc_tools.model.table import table_of, text_column


@pytest.fixture
def plant(lots, measured, calm):
    failing, gappy = calm.copy(), calm.copy()
    failing[-2], gappy[-1] = 10.2, np.nan
    columns = [
        measured("fine", calm, "10±0.1"),
        measured("gappy", gappy, "10±0.09"),
        measured("tight", calm, "10±0.035"),
        measured("failing", failing, "10±0.1"),
        measured("free", calm),
    ]
    return table_of("t", lots(25) | {column.name: column for column in columns})


def test_worst_first_and_led_by_the_latest_day(ask, plant, cells, say):
    report = ask("screen", plant)
    assert cells(report, "characteristics", "column") == ["failing", "tight", "gappy", "fine", "free"]
    assert say(report.verdict).startswith(
        "Latest (2025-04-25): out of spec in failing, a control-chart signal in failing, entries missing in gappy."
    )
    assert (report.level, report.tables[0].key) == ("bad", "latest")


def test_each_row_agrees_with_the_detail_that_it_opens(ask, plant, cells):
    report = ask("screen", plant, where=[{"column": "lot", "op": "is_not", "values": ["L1"]}])
    details = [run([plant], link) for link in report.tables[-1].links]
    assert [each.origin.request.analysis for each in details] == ["capability"] * 4 + ["control_chart"]
    for key in ("ppk", "cpk", "n", "out_of_spec"):
        assert cells(report, "characteristics", key)[:4] == [each.values[key] for each in details[:4]]


def test_capability_by_month(ask, lots, measured, cells):
    x = np.round(np.random.default_rng(0).normal(10, 0.01, 315), 3)
    table = table_of("t", lots(63) | {"x": measured("x", x, "10±0.05")})
    report = ask("screen", table, period="month")
    may = ask("capability", table, where=[{"column": "date", "values": ["2025-05"]}]).values
    assert (cells(report, "ppk_by_period", "period2"), cells(report, "cpk_by_period", "period2")) == (
        [may["ppk"]],
        [may["cpk"]],
    )
    assert (cells(report, "ppk_by_period", "period3"), cells(report, "n_by_period", "period3")) == ([None], [10])


def test_one_pasted_column_shows_mean_sigma_and_a_histogram(ask, say):
    report = ask("screen", {"x": [90, 70, 40, 65]})
    assert (report.values["mean"], report.values["sd"]) == (66.25, approx(20.5649378))
    assert [say(chart.title) for chart in report.charts] == ["Histogram"]


def test_few_readings_get_no_index(ask, measured, said):
    report = ask("screen", {"x": measured("x", [9.99, 10, 10.01, 10, 10.02], "10±0.03")})
    assert "lowest_index" not in report.values
    assert (report.level, "No capability is shown" in said(report)) == ("good", True)


def test_a_defect_log_is_summed_and_not_judged(ask, cells):
    report = ask("screen", {"不良項目": list("ab" * 10), "不良数": [1, 2] * 9 + [1, 90], "Cost (USD)": [3.5] * 20})
    assert (report.level, cells(report, "characteristics", "sum")) == ("info", [118, 70])


def test_a_long_trend_keeps_its_spike(ask):
    x = np.random.default_rng(0).normal(size=5000)
    x[1234] = 50
    (trend,) = ask("screen", {"x": x}).tables[0].trends
    assert (len(trend), trend.max()) == (120, 50)


@pytest.mark.parametrize(
    ("columns", "key"),
    [
        ({}, "contents"),
        ({"who": ["a", "a", None], "day": [date(2025, 1, 1)] * 3}, "contents"),
        ({"x": [None, None]}, "characteristics"),
        ({"x": []}, "characteristics"),
        ({"x": [1]}, "characteristics"),
        ({"x": [5] * 30, "y": [1, None] * 15}, "characteristics"),
        ({"look": replace(text_column("look", ["○", "×", None]), kind="mark")}, "characteristics"),
        ({"day": [date(2025, 1, 1), None, date(2025, 1, 2)], "x": [1, 2, None]}, "characteristics"),
    ],
)
def test_any_table_gets_an_overview(ask, columns, key):
    assert ask("screen", columns).tables[-1].key == key


def test_one_faulty_spec_does_not_stop_the_rest(ask, measured, calm, said):
    good = measured("good", calm, "10±0.1")
    faulty = replace(good, name="faulty", spec=replace(good.spec, lower=good.spec.upper, upper=good.spec.lower))
    report = ask("screen", {"good": good, "faulty": faulty})
    assert ("faulty are the wrong way round" in said(report), report.values["lowest_index"] > 3) == (True, True)
