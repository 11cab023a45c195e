from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from calc_tools.model.problem import NeedsInput
from calc_tools.model.table import LeftOut, Status, table_of, text_column


@pytest.mark.parametrize(
    ("spec", "reading", "failures"),
    [
        ("14.9078±0.0005", 14.9073, 0),
        ("10.1±0.2", 10.3, 0),
        ("0.05以下", 10.05 - 10, 0),
        ("5未満", 5, 1),
        ("5 이상", 4.999, 1),
    ],
)
def test_limits_are_compared_in_decimal(ask, spec, reading, failures):
    assert ask("spec_check", {"x": [reading]}, spec=spec).values["out_of_spec"] == failures


@given(st.integers(-(10**7), 10**7), st.integers(1, 50), st.integers(0, 6))
def test_agrees_with_decimal_arithmetic(ask, middle, tolerance, places):
    readings = [Decimal(middle + step).scaleb(-places) for step in range(-tolerance - 2, tolerance + 3)]
    report = ask(
        "spec_check", {"x": [float(each) for each in readings]}, lsl=f"{readings[2]:f}", usl=f"{readings[-3]:f}"
    )
    assert (report.values["below"], report.values["above"]) == (2, 2)


def test_failures_are_listed_by_lot_and_date(ask, lots, cells, say):
    report = ask("spec_check", lots(2, 2) | {"x": [10, 10.06, 9.94, 10]}, spec="10±0.05", subgroup="lot")
    assert say(report.verdict) == "x: 2 of 4 are out of spec (50.00%)."
    assert say(tuple(cells(report, "failures", "name"))) == "L1 (2025-04-01), L2 (2025-04-02)"
    assert (cells(report, "failures", "excess"), cells(report, "subgroups", "out_of_spec")) == ([0.01, -0.01], [1, 1])


@pytest.mark.parametrize(
    ("status", "bound", "spec", "outcome"),
    [
        (Status.BELOW, 0.01, "0.02以下", "passed"),
        (Status.BELOW, 0.02, "0.02未満", "passed"),
        (Status.BELOW, 0.01, "0~0.02", "passed"),
        (Status.BELOW, 0.05, "0.02以下", "unjudged"),
        (Status.BELOW, 5, "5以上", "out_of_spec"),
        (Status.BELOW, 6, "5~7", "unjudged"),
        (Status.BELOW, np.nan, "0.02以下", "unjudged"),
        (Status.ABOVE, 100, "50以下", "out_of_spec"),
        (Status.ABOVE, 100, "50以上", "passed"),
        (Status.ABOVE, 100, "50~200", "unjudged"),
    ],
)
def test_a_censored_reading_is_judged_by_its_bound(ask, measured, status, bound, spec, outcome):
    column = replace(measured("x", [None], spec), status=np.array([status], np.uint8), bounds=np.array([bound], float))
    assert ask("spec_check", {"x": column}).values[outcome] == 1


def test_it_never_says_all_pass_without_naming_what_went_unjudged(ask, measured, say):
    looks = replace(text_column("look", ["○", "OK", "△"]), kind="mark")
    report = ask("spec_check", {"a": measured("a", [1, None, 2], "5以下"), "b": [1, 2, 3], "look": looks})
    assert say(report.verdict).endswith("pass. Not judged: blank cells (1), △ or on hold (1), b (no spec).")
    assert report.level == "warning"
    assert say(ask("spec_check", {"a": measured("a", [1, 2], "5以下")}).verdict) == "a: all 2 pass."


def test_marks_fail_in_every_language(ask):
    looks = replace(text_column("look", ["×", "NG", "否", "불합격", "合", "◯"]), kind="mark")
    assert ask("spec_check", {"look": looks}).values["out_of_spec"] == 4


def test_in_house_limits_stand_beside_the_spec_and_stay_in_house(ask, measured):
    report = ask("spec_check", {"x": measured("x", [10, 10.04, 10.06], "10±0.05", "10±0.03")})
    assert (report.values["out_of_spec"], report.values["outside_house"]) == (1, 1)
    assert report.figure("outside_house").in_house
    assert all(column.in_house for column in report.tables[1].columns)


def test_a_left_out_reading_still_fails(ask):
    table = replace(table_of("t", {"x": [1, 9]}), left_out=(LeftOut(1, None, "set-up piece"),))
    assert ask("spec_check", table, usl=5).values["out_of_spec"] == 1


def test_a_typed_limit_keeps_the_other_side_and_the_source_is_shown(ask, measured, said):
    column = measured("x", [9.9, 10.08], "10±0.05")
    columns = {"x": replace(column, spec=replace(column.spec, source="C3"))}
    assert "from cell C3" in said(ask("spec_check", columns))
    typed = ask("spec_check", columns, usl=10.1)
    assert (typed.values["below"], typed.values["above"]) == (1, 0)
    assert "the table has 9.95 to 10.05" in said(typed)


def test_a_pass_against_a_spec_in_another_unit_is_doubted(ask, said):
    report = ask("spec_check", {"x": [0.011, 0.012]}, usl=10)
    assert (report.level, "another unit" in said(report)) == ("warning", True)


def test_a_limit_is_never_guessed(ask):
    with pytest.raises(NeedsInput, match="What is the spec of x"):
        ask("spec_check", {"x": [1, 2]})
    with pytest.raises(NeedsInput, match="Choose the column"):
        ask("spec_check", {"x": [1, 2], "y": [3, 4]}, usl=5)
